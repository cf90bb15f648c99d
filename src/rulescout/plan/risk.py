"""The chance that a move loses the game, at once or by leaving no escape."""

from typing import NamedTuple

import numpy as np
from numba import types

from rulescout.core.kernel import Words, routine, typed_entry
from rulescout.core.observation import LOSE, WIN
from rulescout.core.simulator import STEP, WORDS, Step, clone, header, reseed
from rulescout.plan.best_first import surcharge

# A tempting move is judged again at every tick, so a rare trap must be caught nearly every time.
# Hence all draws get a glance ahead, though only a few can be followed far.
_DRAWS, _FOLLOWED = 96, 8
_DEPTH = 10
_MOST_STEPS = 250
# How many draws a long escape may lose in all, and the risk that needing as many stands for.
_LOSSES = np.array([0, 1, 3])
_RISKS = np.array([0.0, 0.08, 0.25, 0.7])
_TRAPPED = 0.5


class _Escape(NamedTuple):
    """Moves up to `depth`, each tried under `draws` draws, that lose no more than `losses` of them in all."""

    depth: int
    draws: int
    losses: int
    seed: int


@routine
def _find(
    step: Step, tables: Words, states: Words, path: Words, actions: Words, escape: _Escape
) -> tuple[bool, int]:
    """Whether there is such an escape from `states[1]`, and the steps that it took to tell.

    `path` is scratch: for each depth, the actions tried and the draws lost so far.
    """
    level, steps = 1, 0
    path[level, 0] = path[level, 1] = 0
    while 0 < level < escape.depth and steps < _MOST_STEPS:
        if path[level, 0] == len(actions):
            level -= 1
            continue
        action, lost = actions[(escape.seed + path[level, 0]) % len(actions)], path[level, 1]
        path[level, 0] += 1
        for draw in range(escape.draws):
            # The first survivor is the one to go on from.
            state = states[level + 1 if lost - path[level, 1] == draw else 0]
            clone(states[level], state)
            reseed(state, (escape.seed * _DEPTH + level) * escape.draws + draw)
            step(tables, state, action)
            steps += 1 + surcharge(states[1], state)
            lost += header(state).outcome == LOSE
            if lost > escape.losses:
                break
        if lost <= escape.losses:
            level = escape.depth if header(states[level + 1]).outcome == WIN else level + 1
            path[level, 0], path[level, 1] = 0, lost
    return level == escape.depth, steps


@typed_entry((STEP, WORDS, WORDS, types.int64, WORDS, types.int64, types.int64))
def risk(
    step: Step, tables: Words, root: Words, action: int, actions: Words, seed: int, haste: int
) -> tuple[float, int]:
    """The risk of `action`, and the steps that it took to judge.

    A `haste` of n makes do with an nth of the draws. The same seed gives every action the same luck.
    """
    states = np.empty((_DEPTH + 1, (len(root) + 1) // 2 * 2), np.int32)
    path = np.empty((_DEPTH + 1, 2), np.int32)
    draws, followed = max(1, _DRAWS // haste), max(haste <= 2 * _FOLLOWED, _FOLLOWED // haste)
    lost, steps = 0.0, draws
    for draw in range(draws):
        clone(root, states[1])
        reseed(states[1], -seed - draw)
        step(tables, states[1], action)
        if header(states[1]).outcome == LOSE:
            lost += 1 / draws
        elif draw < followed:
            grade, found = -1, False
            while not found and grade + 1 < len(_LOSSES):
                grade += 1
                found, taken = _find(
                    step, tables, states, path, actions, _Escape(_DEPTH, 6, _LOSSES[grade], seed + draw)
                )
                steps += taken
            lost += _RISKS[grade + (not found)] / followed
        elif followed:
            found, taken = _find(step, tables, states, path, actions, _Escape(4, 3, 0, seed + draw))
            lost, steps = lost + _TRAPPED * (not found) / draws, steps + taken
    return lost, steps
