"""The chance that a move loses the game, at once or by leaving no escape."""

import numpy as np
from numba import types

from rulescout.core.kernel import Words, kernel, typed_entry
from rulescout.core.observation import LOSE, WIN
from rulescout.core.simulator import STEP, WORDS, Step, clone, header, reseed

# Most draws look only two ticks ahead, where the danger is sharpest. A few look further, for traps.
_DRAWS, _DEEP_DRAWS = 40, 8
_SHALLOW, _DEEP = 2, 8
_MOST_STEPS = 80


@kernel
def _escape(step: Step, tables: Words, states: Words, tried: Words, actions: Words, seed: int, depth: int) -> int:
    """Look for moves that outlive `states[1]` up to `depth`. Returns the steps taken, negated if there are none."""
    level, steps = 1, 1
    tried[level] = 0
    while 0 < level < depth and steps < _MOST_STEPS:
        if tried[level] == len(actions):
            level -= 1
            continue
        state = states[level + 1]
        clone(states[level], state)
        reseed(state, seed + level)
        step(tables, state, actions[(seed // 64 + tried[level]) % len(actions)])
        tried[level] += 1
        steps += 1
        if header(state).outcome == WIN:
            return steps
        if header(state).outcome != LOSE:
            level += 1
            tried[level] = 0
    return steps if level == depth else -steps


@typed_entry((STEP, WORDS, WORDS, types.int64, WORDS, types.int64))
def risk(step: Step, tables: Words, root: Words, action: int, actions: Words, seed: int) -> tuple[float, int]:
    """The risk of `action`, and the steps that it took to judge. The same seed gives every action the same luck."""
    states, tried = np.empty((_DEEP + 1, (len(root) + 1) // 2 * 2), np.int32), np.empty(_DEEP + 1, np.int32)
    lost, steps = 0.0, 0
    for draw in range(_DRAWS):
        luck, deep = (seed + draw) * 64, draw < _DEEP_DRAWS
        clone(root, states[1])
        reseed(states[1], luck)
        step(tables, states[1], action)
        if header(states[1]).outcome == LOSE:
            lost, steps = lost + 1, steps + 1
            continue
        taken = _escape(step, tables, states, tried, actions, luck, _DEEP if deep else _SHALLOW)
        steps += abs(taken)
        # A trap may yet be avoided or misjudged, so a sure loss now must always look worse.
        lost += 0.9 * (taken < 0)
    return lost / _DRAWS, steps
