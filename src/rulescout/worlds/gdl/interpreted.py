"""The engine of a game that is too large to ground: the planners' kernels call back to the prover.

Fluents and moves are numbered as they come to light, so a simulator offers the moves known when it was made.
"""

# ruff: noqa: RET504  # A value leaves an objmode block only by name.

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import count as numbers
from itertools import islice
from random import Random
from weakref import WeakValueDictionary, finalize

import numpy as np
from numba import objmode

from rulescout.core import limits
from rulescout.core.errors import InputError
from rulescout.core.joint import JointSimulator
from rulescout.core.kernel import Words, python_entry
from rulescout.core.logic import LogicGame, State, is_win
from rulescout.core.observation import LOSE, RUNNING, WIN
from rulescout.core.rulesheet import Term
from rulescout.core.simulator import Simulator, header_of
from rulescout.worlds.gdl.bits import WORD, packed, unpacked
from rulescout.worlds.gdl.endings import Playouts, never_ends, stuck
from rulescout.worlds.gdl.states import FLUENTS, ROLE, simulator_of, state_of

_SPARE_FLUENTS = 2048
_SURVEY_MOVES = 200
_REMEMBERED = 20_000
_ENGINES: WeakValueDictionary[int, "Interpreted"] = WeakValueDictionary()
_HANDLES = numbers()


class Interpreted:
    grounded = strayed = False

    def __init__(self, game: LogicGame) -> None:
        self._game, self._handle = game, next(_HANDLES)
        _ENGINES[self._handle] = self
        self._fluents: list[Term] = []
        self._numbers: dict[Term, int] = {}
        self._actions: list[dict[str, int]] = [{} for _ in game.roles]
        self._look = lru_cache(_REMEMBERED)(self._look_afresh)
        self._next = lru_cache(_REMEMBERED)(self._next_afresh)
        self._decoded = lru_cache(_REMEMBERED)(self._decode_afresh)
        with suppress(InputError):  # A match will say so, if it meets the same fault.
            list(islice(self.play_out(game.initial, _SURVEY_MOVES, 0), _SURVEY_MOVES))

    def encode(self, state: State, role: int) -> Words:
        encoded = state_of([], len(self._fluents) + len(state) + _SPARE_FLUENTS, role)
        self._store(state, encoded)
        return encoded

    def decode(self, state: Words) -> State:
        return self._decoded(state[FLUENTS : header_of(state).used].tobytes())

    def simulator(self, role: int) -> Simulator:
        actions, most = tuple(self._actions[role]), 2 * (len(self._fluents) + _SPARE_FLUENTS)
        return simulator_of(self._tables(len(actions)), actions, most, _step, _legal)

    def joint(self) -> JointSimulator:
        return JointSimulator(self._tables(), len(self._actions), _choices, _advance, _goal)

    def _tables(self, *rest: int) -> Words:
        """They name this engine by a number, so they must also keep it alive."""
        tables = np.array([self._handle, *rest], np.int32)
        finalize(tables, id, self)
        return tables

    def play_out(self, state: State, count: int, seed: int) -> Iterator[Playouts]:
        chance, moves, totals = Random(seed), 0, [0] * len(self._actions)
        for begun in range(1, count + 1):
            now, first = state, moves
            while not self._game.terminal(now):
                if not all(legal := self._noted(self._game.legal(now))):
                    raise stuck(self._game.rulesheet)
                if moves - first == limits.MATCH_MOVES:
                    raise never_ends(self._game.rulesheet)
                now, moves = self._game.next(now, [chance.choice(own) for own in legal]), moves + 1
                yield Playouts(begun, moves, totals)
            totals = [total + (goal or 0) for total, goal in zip(totals, self._game.goals(now), strict=True)]
            yield Playouts(begun, moves, totals)

    def legal(self, state: Words, offered: int, out: Words) -> int:
        """With no move known beforehand, the first action stands for a legal one."""
        actions = (self._actions[state[ROLE]][move] for move in self._moves(state)[state[ROLE]])
        known = [action for action in actions if action < offered] or [0]
        out[: len(known)] = known
        return len(known)

    def step(self, state: Words, action: int) -> None:
        top, legal, role = header_of(state), self._moves(state), state[ROLE]
        if top.outcome == RUNNING and not top.full:
            chance = Random(int(top.random))
            picks, top.random = [chance.randrange(len(own)) for own in legal], chance.getrandbits(63)
            actions = [self._actions[role][move] for move in legal[role]]
            picks[role] = actions.index(action) if action in actions else action % len(actions)
            self.advance(state, np.array(picks, np.int32))

    def advance(self, state: Words, picks: Words) -> None:
        top = header_of(state)
        if top.outcome == RUNNING and not top.full:
            moves = tuple(own[pick] for own, pick in zip(self._moves(state), picks.tolist(), strict=True))
            self._store(self._next(self.decode(state), moves), state)
            top.tick += 1

    def choices(self, state: Words, role: int) -> int:
        return len(self._moves(state)[role])

    def goal(self, state: Words, role: int) -> int:
        return self._look(self.decode(state))[2][role] or 0

    def _moves(self, state: Words) -> list[list[str]]:
        return self._look(self.decode(state))[0]

    def _noted(self, legal: list[list[str]]) -> list[list[str]]:
        for known, own in zip(self._actions, legal, strict=True):
            for move in own:
                known.setdefault(move, len(known))
        return legal

    def _look_afresh(self, state: State) -> tuple[list[list[str]], bool, list[int | None]]:
        return self._noted(self._game.legal(state)), self._game.terminal(state), self._game.goals(state)

    def _next_afresh(self, state: State, moves: tuple[str, ...]) -> State:
        return self._game.next(state, moves)

    def _decode_afresh(self, bits: bytes) -> State:
        return frozenset(self._fluents[number] for number in unpacked(np.frombuffer(bits, np.int32)))

    def _store(self, state: State, encoded: Words) -> None:
        for fluent in sorted(state.difference(self._numbers), key=str):
            self._numbers[fluent] = len(self._fluents)
            self._fluents.append(fluent)
        top, held = header_of(encoded), [self._numbers[fluent] for fluent in state]
        (legal, ended, goals), room = self._look(state), (top.used - FLUENTS) * WORD
        top.full = max(held, default=0) >= room or not (ended or all(legal))
        top.score = goals[encoded[ROLE]] or 0
        encoded[FLUENTS : top.used] = packed([number for number in held if number < room], room)
        if not top.full:
            top.outcome = (WIN if is_win(goals, encoded[ROLE]) else LOSE) if ended else RUNNING


def _call(method: str, tables: Words, *arguments: object) -> int:
    return getattr(_ENGINES[tables[0]], method)(*arguments) or 0


@python_entry
def _step(tables: Words, state: Words, action: int) -> None:
    with objmode():
        _call("step", tables, state, action)


@python_entry
def _legal(tables: Words, state: Words, out: Words) -> int:
    with objmode(count="int64"):
        count = _call("legal", tables, state, tables[1], out)
    return count


@python_entry
def _choices(tables: Words, state: Words, role: int) -> int:
    with objmode(count="int64"):
        count = _call("choices", tables, state, role)
    return count


@python_entry
def _advance(tables: Words, state: Words, picks: Words) -> None:
    with objmode():
        _call("advance", tables, state, picks)


@python_entry
def _goal(tables: Words, state: Words, role: int) -> int:
    with objmode(value="int64"):
        value = _call("goal", tables, state, role)
    return value
