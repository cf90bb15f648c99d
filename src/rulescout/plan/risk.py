"""The chance that a move loses the game, at once or by leaving no escape."""

import numpy as np
from numba import types

from rulescout.core.kernel import Words, routine, typed_entry
from rulescout.core.observation import LOSE, WIN
from rulescout.core.simulator import STEP, WORDS, Step, clone, header, reseed

_DRAWS = 96
# Some of the draws are followed further, in search of moves that are each safe under several draws.
_FOLLOWED = 8
_DEPTH = 10
_DRAWS_A_MOVE = 6
_MOST_STEPS = 250
# How many of those draws an escape may lose in all, and the risk that needing as many stands for.
_LOSSES = np.array([0, 1, 3])
_RISKS = np.array([0.0, 0.08, 0.25, 0.7])


@routine
def _escape(
    step: Step, tables: Words, states: Words, path: Words, actions: Words, seed: int, losses: int
) -> tuple[bool, int]:
    """Whether some moves on from `states[1]` lose few enough draws, and the steps that it took to tell.

    `path` is scratch: for each depth, the actions tried and the draws lost so far.
    """
    level, steps = 1, 0
    path[level, 0] = path[level, 1] = 0
    while 0 < level < _DEPTH and steps < _MOST_STEPS:
        if path[level, 0] == len(actions):
            level -= 1
            continue
        action, lost, state = (
            actions[(seed + path[level, 0]) % len(actions)],
            path[level, 1],
            states[level + 1],
        )
        path[level, 0] += 1
        for draw in range(_DRAWS_A_MOVE):
            clone(states[level], states[0])
            reseed(states[0], (seed * _DEPTH + level) * _DRAWS_A_MOVE + draw)
            step(tables, states[0], action)
            steps += 1
            if header(states[0]).outcome == LOSE:
                lost += 1
                if lost > losses:
                    break
            elif lost - path[level, 1] == draw:
                clone(states[0], state)  # The first survivor is the one to go on from.
        if lost <= losses:
            level = _DEPTH if header(state).outcome == WIN else level + 1
            path[level, 0], path[level, 1] = 0, lost
    return level == _DEPTH, steps


@typed_entry((STEP, WORDS, WORDS, types.int64, WORDS, types.int64, types.int64))
def risk(
    step: Step, tables: Words, root: Words, action: int, actions: Words, seed: int, haste: int
) -> tuple[float, int]:
    """The risk of `action`, and the steps that it took to judge.

    A `haste` of n makes do with an nth of the draws. The same seed gives every action the same luck.
    """
    states, path = (
        np.empty((_DEPTH + 1, (len(root) + 1) // 2 * 2), np.int32),
        np.empty((_DEPTH + 1, 2), np.int32),
    )
    draws, followed = max(1, _DRAWS // haste), max(haste <= 2 * _FOLLOWED, _FOLLOWED // haste)
    lost, steps = 0.0, draws
    for draw in range(draws):
        clone(root, states[1])
        reseed(states[1], -seed - draw)
        step(tables, states[1], action)
        if header(states[1]).outcome == LOSE:
            lost += 1 / draws
        elif draw < followed:
            grade = 0
            while grade < len(_LOSSES):
                found, taken = _escape(step, tables, states, path, actions, seed + draw, _LOSSES[grade])
                steps += taken
                if found:
                    break
                grade += 1
            lost += _RISKS[grade] / followed
    return lost, steps
