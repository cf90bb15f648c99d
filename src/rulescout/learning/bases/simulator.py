"""A forward model as a simulator. Only the avatar moves: all else stays where it was last seen."""

from collections.abc import Hashable, Sequence
from math import copysign
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from rulescout.core.kernel import Words, entry, kernel, record, words
from rulescout.core.observation import OUTCOMES, RUNNING, WIN, Observation
from rulescout.core.simulator import HEADER, Header, Simulator, mix
from rulescout.learning.bases.forward import ACTION, FACING, SENSORS, ForwardModel, Gain, Move
from rulescout.learning.bases.hierarchy import WeightedRule
from rulescout.learning.bases.sensors import NOTHING, OFF_SCREEN, arguments, look
from rulescout.rules.language import DIRECTIONS, EDGE
from rulescout.rules.tracks import FACINGS

_ANY, _ABSENT = -3, -4
_MOVEMENT, _SCORE, _WINNING = range(3)

_STATE = np.dtype([*HEADER.descr, *((name, "i4") for name in ("row", "column", "facing", "greedy"))])
_RULE = np.dtype(
    [("premise", "i4", len(SENSORS)), *((n, "i4") for n in ("dx", "dy", "outcome")), ("points", "f4")]
)
_RULE_WORDS = words(_RULE)
# The tables are this record, the turn of each action, the grid, and the rules of each base for each action.
_INDEX = np.dtype([(name, "i4") for name in ("actions", "side", "grid_at", "lists_at")])
_TURNS_AT = words(_INDEX)


class _State(Header, Protocol):
    row: int
    column: int
    facing: int
    greedy: int  # If set, the first gain in score counts as a win.


@kernel
def _reason(tables: Words, base: int, action: int, sensed: tuple[int, ...]) -> Any:
    """The first rule that fits. Each list ends with one that always does."""
    index = record(tables, _INDEX)
    at = tables[index.lists_at + base * index.actions + action]
    while True:
        rule, fits = record(tables, _RULE, at), True
        for sensor in range(len(sensed)):
            fits &= rule.premise[sensor] == _ANY or rule.premise[sensor] == sensed[sensor]
        if fits:
            return rule
        at += _RULE_WORDS


@entry
def _step(tables: Words, state: Words, action: int) -> None:
    me: _State = record(state, _STATE)
    if me.outcome != RUNNING:
        return
    index = record(tables, _INDEX)
    side, at = index.side, index.grid_at + me.row * index.side + me.column
    sensed = tables[at - side], tables[at - 1], tables[at + side], tables[at + 1], me.facing
    move, points = _reason(tables, _MOVEMENT, action, sensed), _reason(tables, _SCORE, action, sensed).points
    me.outcome = _reason(tables, _WINNING, action, sensed).outcome
    me.score, me.tick = me.score + points, me.tick + 1
    if me.greedy and points > 0 and me.outcome == RUNNING:
        me.outcome = WIN
    row, column = me.row + move.dy, me.column + move.dx
    if (
        min(row, column) > 0
        and max(row, column) < side - 1
        and tables[at + move.dy * side + move.dx] != OFF_SCREEN
    ):
        me.row, me.column = row, column
    if tables[_TURNS_AT + action] != NOTHING:
        me.facing = tables[_TURNS_AT + action]


@entry
def _legal(tables: Words, state: Words, out: Words) -> int:
    actions = record(tables, _INDEX).actions
    for action in range(actions):
        out[action] = action
    return int(np.int64(actions))


@entry
def _key(tables: Words, state: Words) -> int:
    """State pruning: all ways to the same place, score and outcome lead to one state."""
    me: _State = record(state, _STATE)
    place = (me.row << 32) + (me.column << 8) + (me.facing + 1 << 2) + me.outcome
    return mix(mix(place) + int(me.score * 1024))


def _unoffered(*_: Any) -> int:
    raise TypeError("a forward model of knowledge bases offers neither atoms nor objects")


def _fast_forward(cells: float) -> int:
    """A step of less than a cell stands for as many as it takes to cross one."""
    return int(copysign(max(1, round(abs(cells))), cells)) if cells else 0


def greedy(state: Words) -> Words:
    """A copy of `state` in which any gain wins, so that the shortest win is the way to the nearest points."""
    copy = state.copy()
    copy.view(_STATE)["greedy"] = 1
    return copy


class Approximation:
    """Runs a forward model from an observation, and keeps up with its revisions."""

    def __init__(self, model: ForwardModel, actions: Sequence[str]) -> None:
        self.model, self._actions = model, tuple(actions)
        self._shape: Hashable = None
        self.simulator: Simulator

    def revise(self, seen: Observation, action: str, then: Observation) -> None:
        if self.model.revise(seen, action, then):
            self._shape = None

    def load(self, seen: Observation) -> Words | None:
        """The state that `seen` shows, if it shows the avatar. Earlier states no longer hold."""
        shape = seen.kinds, seen.width, seen.height, seen.cell
        if shape != self._shape:
            self._shape = shape
            self._build(seen)
        if look(*arguments(seen), self._grid) < 0:
            return None
        middle, facing = len(self._grid) // 2, FACINGS.get(seen.facing, NOTHING)
        fields = words(_STATE), RUNNING, seen.tick, 0, seen.score, 0, middle, middle, facing, 0
        return np.array([fields], _STATE).view(np.int32)

    def _build(self, seen: Observation) -> None:
        side, count = 2 * (max(seen.width, seen.height) // seen.cell + 2) + 1, len(self._actions)
        grid_at = _TURNS_AT + count
        lists_at = grid_at + side * side
        lists = []
        for base in self.model.bases.values():
            rules = self._rows([*base.rules, WeightedRule((), None, 0)], seen.kinds)
            asked = rules["premise"][:, SENSORS.index(ACTION)]
            lists += [rules[(asked == action) | (asked == _ANY)].view(np.int32) for action in range(count)]
        starts = lists_at + len(lists) + np.cumsum([0, *map(len, lists[:-1])])
        turns = [
            DIRECTIONS.index(way) if (way := self.model.turns.get(a)) else NOTHING for a in self._actions
        ]
        index = count, side, grid_at, lists_at
        tables = np.concatenate(
            [index, turns, np.zeros(side * side, np.int32), starts, *lists], dtype=np.int32
        )
        self._grid = tables[grid_at:lists_at].reshape(side, side)
        screen = seen.width, seen.height, seen.cell
        self.simulator = Simulator(
            tables, self._actions, seen.kinds, *screen, 0, _step, _legal, _key, _unoffered, _unoffered
        )

    def _rows(self, rules: Sequence[WeightedRule], kinds: Sequence[str]) -> NDArray[Any]:
        def numbered(names: Sequence[str]) -> dict[Hashable, int]:
            return {None: NOTHING, **{name: number for number, name in enumerate(names)}}

        codes = dict.fromkeys(SENSORS, numbered(kinds) | {EDGE: OFF_SCREEN})
        codes |= {FACING: numbered(DIRECTIONS), ACTION: numbered(self._actions)}
        rows = []
        for pairs, what, _ in rules:
            premise = dict(pairs)
            values = [codes[s].get(premise[s], _ABSENT) if s in premise else _ANY for s in SENSORS]
            dx, dy = map(_fast_forward, what) if isinstance(what, Move) else (0, 0)
            outcome = OUTCOMES.index(what) if what in OUTCOMES else RUNNING
            rows.append((values, dx, dy, outcome, what.points if isinstance(what, Gain) else 0))
        return np.array(rows, _RULE)
