"""A GDL game as a state machine."""

import os
from collections.abc import Sequence
from functools import lru_cache

from rulescout.core.errors import InputError
from rulescout.core.kif import parse_term, read_rulesheet
from rulescout.core.logic import State
from rulescout.core.rulesheet import Relation, Rulesheet, Term, kif
from rulescout.worlds.gdl.arithmetic import integer
from rulescout.worlds.gdl.checks import check
from rulescout.worlds.gdl.prover import Prover
from rulescout.worlds.make import locate

_text = lru_cache(maxsize=1 << 16)(kif)
_term = lru_cache(maxsize=1 << 16)(parse_term)


class GdlGame:
    """The game in a `.kif` file. See `LogicGame` for the methods."""

    def __init__(self, game: str | os.PathLike[str] | Rulesheet) -> None:
        self.rulesheet = game if isinstance(game, Rulesheet) else read_rulesheet(locate(game))
        check(self.rulesheet)
        self._prover = Prover(self.rulesheet)
        self._roles = [atom[1] for atom in self._prover.prove(("role", "?role"))]
        self.roles = [kif(role) for role in self._roles]
        self.initial: State = frozenset(atom[1] for atom in self._prover.prove(("init", "?fluent")))

    def fluents(self, state: State) -> list[str]:
        return sorted(map(_text, state))

    def legal(self, state: State) -> list[list[str]]:
        found = self._prover.prove(("legal", "?role", "?move"), state)
        return [sorted(_text(atom[2]) for atom in found if atom[1] == role) for role in self._roles]

    def next(self, state: State, moves: Sequence[str]) -> State:
        found = self._prover.prove(("next", "?fluent"), state, self._done(moves))
        return frozenset(atom[1] for atom in found)

    def terminal(self, state: State) -> bool:
        return bool(self._prover.prove("terminal", state))

    def goals(self, state: State) -> list[int | None]:
        found = self._prover.prove(("goal", "?role", "?value"), state)
        return [
            max((integer(atom[2]) or 0 for atom in found if atom[1] == role), default=None)
            for role in self._roles
        ]

    def facts(self, name: str) -> list[Term]:
        if self.rulesheet.dynamic.intersection(self._called(name)):
            raise InputError(f"'{name}' depends on the state, so it has no facts; ask what holds in a state")
        return sorted(
            (atom for query in self._queries(name) for atom in self._prover.prove(query)), key=_text
        )

    def holds(self, state: State, query: Term, moves: Sequence[str] | None = None) -> list[Term]:
        done = () if moves is None else self._done(moves)
        found = (atom for each in self._queries(query) for atom in self._prover.prove(each, state, done))
        return sorted(found, key=_text)

    def _called(self, name: str) -> list[Relation]:
        known = self.rulesheet.definitions.keys() | self.rulesheet.dynamic
        return [other for other in known if other[0] == name]

    def _queries(self, query: Term) -> list[Term]:
        if not isinstance(query, str) or not isinstance(query := _term(query), str):
            return [query]
        return [
            (query, *(f"?{n}" for n in range(count))) if count else query for _, count in self._called(query)
        ]

    def _done(self, moves: Sequence[str]) -> list[tuple[Term, Term]]:
        if isinstance(moves, str) or len(moves) != len(self.roles):
            raise InputError(f"give a list of one move for each role: {', '.join(self.roles)}")
        return list(zip(self._roles, map(_term, moves), strict=True))
