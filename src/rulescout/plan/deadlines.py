"""Needs that run out, such as air: a loss that keeps coming at the same tick, and what puts it off."""

from collections import Counter, deque
from typing import NamedTuple

import numpy as np
from numba import types

from rulescout.core.kernel import Words, typed_entry
from rulescout.core.observation import LOSE
from rulescout.core.simulator import OBJECTS, STEP, WORDS, Objects, Simulator, Step, header, header_of
from rulescout.plan.goodness import Kinds
from rulescout.plan.probes import stroll
from rulescout.plan.rollouts import DICE, ROWS, Dice, branch, goes_on, legal_moves

_LONGEST_WALK = 100
_WALKS_KEPT = 40
# So many walks, each with its own moves and luck, do not end at one tick by accident.
_COINCIDENCE = 4


class _Walk(NamedTuple):
    end: int
    lost: bool
    touched: Kinds


@typed_entry((STEP, OBJECTS, WORDS, WORDS, WORDS, types.boolean[::1], ROWS, types.int64, types.int64, DICE))
def _wander(
    step: Step,
    objects: Objects,
    tables: Words,
    root: Words,
    moves: Words,
    touched: Kinds,
    rows: Words,
    cell: int,
    steps: int,
    dice: Dice,
) -> tuple[int, bool]:
    """Walk at random and mark the kinds touched. Returns the last tick, and whether it was a loss."""
    state, everything, action = np.empty_like(root), np.ones_like(touched), -1
    branch(root, state, dice)
    while steps and goes_on(state):
        action, steps = stroll(action, moves, dice), steps - 1
        step(tables, state, action)
        for row in range(1, objects(tables, state, everything, rows)):
            if abs(rows[row, 1] - rows[0, 1]) < cell and abs(rows[row, 2] - rows[0, 2]) < cell:
                touched[rows[row, 0]] |= rows[0, 0] >= 0
    return header(state).tick, header(state).outcome == LOSE


class Deadlines:
    def __init__(self, dice: Dice) -> None:
        self._dice, self._walks = dice, deque[_Walk](maxlen=_WALKS_KEPT)
        self._remedies: set[int] = set()

    def walk(self, simulator: Simulator, state: Words, steps: int) -> int:
        """Look far ahead along one random path of at most `steps` steps, and say how many it took."""
        touched, rows = np.zeros(len(simulator.kinds), np.bool_), np.empty((simulator.most, 3), np.int32)
        model, moves = (simulator.step, simulator.objects, simulator.tables), legal_moves(simulator, state)
        steps = min(steps, _LONGEST_WALK)
        end, lost = _wander(*model, state, moves, touched, rows, simulator.cell, steps, self._dice)
        if self._walks and len(self._walks[0].touched) != len(touched):
            self._walks.clear()
        self._walks.append(_Walk(end, lost, touched))
        return int(end - header_of(state).tick)

    def needed(self) -> list[int]:
        """The kinds that have put off a deadline, if one is in sight."""
        for deadline, count in Counter(walk.end for walk in self._walks if walk.lost).most_common(1):
            if count >= _COINCIDENCE:
                caught = [walk.touched for walk in self._walks if walk.lost and walk.end == deadline]
                spared = [walk.touched for walk in self._walks if walk.end > deadline]
                if len(spared) > 1:
                    self._remedies |= set(np.flatnonzero(np.all(spared, 0) & ~np.any(caught, 0)).tolist())
                return sorted(self._remedies)
        return []
