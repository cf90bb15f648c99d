"""Random numbers, random play and the value of its result, for the planners that sample."""

from random import Random

import numpy as np
from numba import types
from numpy.typing import NDArray

from rulescout.core.kernel import Words, kernel, routine, typed_entry
from rulescout.core.observation import LOSE, RUNNING, WIN
from rulescout.core.simulator import (
    STEP,
    WORDS,
    Legal,
    Simulator,
    Step,
    clone,
    header,
    header_of,
    mix,
    reseed,
)

Dice = NDArray[np.int64]
DICE = types.int64[::1]
ROWS = types.int32[:, ::1]

# How many moves ahead the sampling planners look.
HORIZON = 10


def dice_of(seed: int) -> Dice:
    """A random stream that kernels can draw on."""
    return np.array([Random(seed).getrandbits(60)], np.int64)


def legal_moves(simulator: Simulator, state: Words) -> Words:
    moves = np.empty(len(simulator.actions), np.int32)
    return moves[: simulator.legal(simulator.tables, state, moves)]


def room_for(states: int, like: Words) -> Words:
    """Scratch states. Their length is even, so that each header is aligned."""
    return np.empty((states, (len(like) + 1) // 2 * 2), np.int32)


@kernel
def roll(dice: Dice, sides: int) -> int:
    dice[0] += 1
    return ((mix(dice[0]) & 0x7FFFFFFF) * sides) >> 31


@kernel
def branch(source: Words, target: Words, dice: Dice) -> None:
    """Clone a state, and give the clone luck of its own."""
    clone(source, target)
    dice[0] += 1
    reseed(target, dice[0])


@kernel
def goes_on(state: Words) -> bool:
    return header(state).outcome == RUNNING and not header(state).full


@kernel
def payoff(root: Words, state: Words) -> float:
    """1 for a win, -1 for a loss, and otherwise the gain in score, squeezed to within a half."""
    if header(state).outcome == WIN:
        return 1.0
    if header(state).outcome == LOSE:
        return -1.0
    gain = header(state).score - header(root).score
    return 0.5 * gain / (abs(gain) + 1)


@routine
def roll_out(
    step: Step, legal: Legal, tables: Words, state: Words, most: int, moves: Words, dice: Dice
) -> int:
    """Make up to `most` random moves, and say how many. `moves` is scratch space."""
    made = 0
    while made < most and goes_on(state):
        step(tables, state, moves[roll(dice, legal(tables, state, moves))])
        made += 1
    return made


@typed_entry((STEP, WORDS, WORDS, WORDS, DICE))
def _follow(step: Step, tables: Words, root: Words, plan: Words, dice: Dice) -> Words:
    state = np.empty_like(root)
    branch(root, state, dice)
    for action in plan:
        step(tables, state, action)
    return state


def after(simulator: Simulator, state: Words, plan: Words, dice: Dice) -> Words:
    """The state that a plan leads to, under one draw of chance."""
    return _follow(simulator.step, simulator.tables, state, plan, dice)


def wins(simulator: Simulator, state: Words, plan: Words, dice: Dice) -> bool:
    return bool(header_of(after(simulator, state, plan, dice)).outcome == WIN)
