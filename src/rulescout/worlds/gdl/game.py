"""A GDL game as a state machine."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, TypeVar

from rulescout.core import limits
from rulescout.core.errors import InputError
from rulescout.core.kif import parse_term, read_rulesheet
from rulescout.core.logic import State
from rulescout.core.rulesheet import GOAL, Relation, Rulesheet, Term, kif
from rulescout.worlds.gdl.arithmetic import integer
from rulescout.worlds.gdl.asp import numeric_bound
from rulescout.worlds.gdl.checks import check
from rulescout.worlds.gdl.endings import PastBoundError, Playouts
from rulescout.worlds.gdl.prover import Prover
from rulescout.worlds.make import locate

if TYPE_CHECKING:
    from rulescout.worlds.gdl.engines import Engine

_WIDENING = 4

_text = lru_cache(maxsize=1 << 16)(kif)
_term = lru_cache(maxsize=1 << 16)(parse_term)

Result = TypeVar("Result")


class GdlGame:
    """A bundled game, or the game in a `.kif` file. `LogicGame` describes its methods.

    They ask the prover, so a game is ready at once. It is grounded only for searches and playouts, and only
    if that takes no more than `most_rules` rules.
    """

    def __init__(
        self, game: str | os.PathLike[str] | Rulesheet, most_rules: int = limits.GROUND_RULES
    ) -> None:
        self.rulesheet = game if isinstance(game, Rulesheet) else read_rulesheet(locate(game))
        check(self.rulesheet)
        self._prover = Prover(self.rulesheet)
        self._roles = [atom[1] for atom in self._prover.prove(("role", "?role"))]
        if not self._roles:
            raise InputError("its rules give no role, so nobody plays", self.rulesheet.source)
        self.roles = [kif(role) for role in self._roles]
        self.initial: State = frozenset(atom[1] for atom in self._prover.prove(("init", "?fluent")))
        self._most_rules, self._bound = most_rules, numeric_bound(self.rulesheet)
        self._engine: Engine | None = None

    def fluents(self, state: State) -> list[str]:
        return sorted(map(_text, state))

    def legal(self, state: State) -> list[list[str]]:
        found = self._prover.prove(("legal", "?role", "?move"), state)
        return [sorted(_text(atom[2]) for atom in found if atom[1] == role) for role in self._roles]

    def next(self, state: State, moves: Sequence[str]) -> State:
        done = self._done(moves)
        allowed = self._prover.prove(("legal", "?role", "?move"), state)
        for role, move in done:
            if ("legal", role, move) not in allowed:
                legal = ", ".join(self.legal(state)[self._roles.index(role)]) or "none"
                raise InputError(f"{kif(role)} may not play {kif(move)} now; its legal moves are {legal}")
        return frozenset(atom[1] for atom in self._prover.prove(("next", "?fluent"), state, done))

    def terminal(self, state: State) -> bool:
        return bool(self._prover.prove("terminal", state))

    def goals(self, state: State) -> list[int | None]:
        found = self._prover.prove(("goal", "?role", "?value"), state)
        return [
            max((self._value(atom) for atom in found if atom[1] == role), default=None)
            for role in self._roles
        ]

    def facts(self, name: str) -> list[Term]:
        if self.rulesheet.dynamic.intersection(self._called(name.lower())):
            raise InputError(f"'{name}' depends on the state, so it has no facts; ask what holds in a state")
        return self.holds(self.initial, name)

    def holds(self, state: State, query: Term, moves: Sequence[str] | None = None) -> list[Term]:
        done = () if moves is None else self._done(moves)
        found = (atom for each in self._queries(query) for atom in self._prover.prove(each, state, done))
        return sorted(found, key=_text)

    def playouts(self, count: int, seed: int = 0, state: State | None = None) -> Playouts:
        """Play `count` matches at random, from `state` or else from the start."""
        if count < 1:
            raise InputError("the number of playouts must be above zero")
        start = self.initial if state is None else state
        return self.with_engine(lambda engine: deque(engine.play_out(start, count, seed), maxlen=1)[0])

    def with_engine(self, use: Callable[["Engine"], Result]) -> Result:
        """Call `use` with the game's engine, and with a wider one if it runs past the numeric bound."""
        from rulescout.worlds.gdl.engines import build  # Importing the kernels is slow.

        while True:
            self._engine = self._engine or build(self, self._roles, self._bound, self._most_rules)
            try:
                return use(self._engine)
            except PastBoundError:
                if not self._bound:
                    raise InputError(
                        "no match of this game comes to that state", self.rulesheet.source
                    ) from None
                self._engine, self._bound = None, self._bound * _WIDENING

    def _value(self, goal: Term) -> int:
        if (value := integer(goal[2])) is None:
            line = self.rulesheet.definitions[GOAL][0].line
            raise InputError(f"the value in {kif(goal)} is not a whole number", self.rulesheet.source, line)
        return value

    def _called(self, name: str) -> list[Relation]:
        known = self.rulesheet.definitions.keys() | self.rulesheet.dynamic
        return [other for other in known if other[0] == name]

    def _queries(self, query: Term) -> Iterator[Term]:
        query = _term(query) if isinstance(query, str) else query
        if isinstance(query, tuple):
            yield query
            return
        for name, count in self._called(query):
            yield (name, *(f"?{place}" for place in range(count))) if count else name

    def _done(self, moves: Sequence[str]) -> list[tuple[Term, Term]]:
        if isinstance(moves, str) or len(moves) != len(self.roles):
            raise InputError(f"give a list of one move for each role: {', '.join(self.roles)}")
        return list(zip(self._roles, map(_term, moves), strict=True))
