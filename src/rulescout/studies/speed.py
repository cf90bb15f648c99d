"""How fast a simulator runs on one core, in random rollouts of up to 100 steps from one state."""

import time
from dataclasses import dataclass

import numpy as np
from numba import types

from rulescout.core.kernel import Words, typed_entry
from rulescout.core.observation import RUNNING
from rulescout.core.simulator import LEGAL, STEP, WORDS, Legal, Simulator, Step, clone, header, mix, reseed

ROLLOUT = 100
_SLICE_SECONDS = 0.05  # A kernel does not see Ctrl-C.


@dataclass(frozen=True)
class Speed:
    """Rates per second of CPU time."""

    steps_per_second: float
    """It includes choosing each move and the one clone that starts a rollout."""
    clone_steps_per_second: float
    """With a clone before every step."""


@typed_entry(types.int64(STEP, LEGAL, WORDS, WORDS, *[types.int64] * 3, types.boolean))
def _roll(
    step: Step, legal: Legal, tables: Words, start: Words, actions: int, first: int, count: int, cloning: bool
) -> int:
    """Play `count` rollouts, seeded from `first` on, and return how many steps they took."""
    state, spare, moves = start.copy(), start.copy(), np.zeros(actions, np.int32)
    steps = 0
    for seed in range(first, first + count):
        clone(start, state)
        reseed(state, seed)
        for move in range(ROLLOUT):
            if cloning:
                clone(state, spare)
                state, spare = spare, state
            chance = mix(seed * ROLLOUT + move) & 0xFFFFFFFF
            step(tables, state, moves[chance * legal(tables, state, moves) >> 32])
            steps += 1
            if header(state).outcome != RUNNING or header(state).full:
                break
    return steps


def steps_per_second(model: Simulator, start: Words, seconds: float = 1.0, cloning: bool = False) -> float:
    """Roll out for about `seconds` of CPU time. Compiling is not counted."""

    def roll(first: int, count: int) -> int:
        return _roll(model.step, model.legal, model.tables, start, len(model.actions), first, count, cloning)

    roll(0, 1)
    steps, rollouts, batch, spent = 0, 0, 1, 0.0
    while spent == 0 or spent < seconds:  # On Windows the clock moves only every 16 ms.
        began = time.thread_time()
        steps += roll(rollouts, batch)
        took = time.thread_time() - began
        rollouts, spent = rollouts + batch, spent + took
        batch *= 2 if took < _SLICE_SECONDS else 1
    return steps / spent


def measure(model: Simulator, start: Words, seconds: float = 1.0) -> Speed:
    """Both rates, each over about `seconds` of CPU time."""
    return Speed(
        steps_per_second(model, start, seconds), steps_per_second(model, start, seconds, cloning=True)
    )
