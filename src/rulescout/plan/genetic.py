"""The rolling-horizon genetic algorithm (Perez, Samothrakis, Lucas and Rohlfshagen, "Rolling horizon
evolution versus tree search for navigation in single-player real-time games", 2013).

A genome is a row of moves. Two meet, and the loser becomes a mutated cross of both. After each real move
every genome drops its first gene and gains a random last one.
"""

import numpy as np
from numba import types
from numpy.typing import NDArray

from rulescout.core.kernel import Words, kernel, typed_entry
from rulescout.core.simulator import LEGAL, STEP, WORDS, Legal, Simulator, Step
from rulescout.plan.budget import Budget
from rulescout.plan.rollouts import (
    DICE,
    HORIZON,
    ROWS,
    Dice,
    branch,
    dice_of,
    goes_on,
    legal_moves,
    payoff,
    roll,
)

_POPULATION = 8
# A gene picks among whatever moves are legal when its turn comes: it is taken modulo their number.
_GENES = 720_720
# Without this, scoring at the last move is as fit as scoring now, and the avatar never gets there.
_DISCOUNT = 0.95
_UNJUDGED = -9.0


@kernel
def _breed(winner: Words, loser: Words, dice: Dice) -> None:
    for at in range(HORIZON):
        if not roll(dice, HORIZON // 2):
            loser[at] = roll(dice, _GENES)
        elif roll(dice, 2):
            loser[at] = winner[at]


@typed_entry((STEP, LEGAL, WORDS, WORDS, WORDS, ROWS, types.float64[::1], types.int64, DICE))
def _evolve(
    step: Step,
    legal: Legal,
    tables: Words,
    root: Words,
    moves: Words,
    genomes: Words,
    fitness: NDArray[np.float64],
    steps: int,
    dice: Dice,
) -> None:
    state = np.empty_like(root)
    while steps > 0:
        child = int(fitness.argmin())
        if fitness[child] != _UNJUDGED:
            one = roll(dice, _POPULATION)
            other = (one + 1 + roll(dice, _POPULATION - 1)) % _POPULATION
            winner, child = (one, other) if fitness[one] >= fitness[other] else (other, one)
            _breed(genomes[winner], genomes[child], dice)
        branch(root, state, dice)
        made, value, fitness[child] = 0, 0.0, 0.0
        while made < HORIZON and goes_on(state):
            step(tables, state, moves[genomes[child, made] % legal(tables, state, moves)])
            fitness[child] += _DISCOUNT**made * (payoff(root, state) - value)
            made, value = made + 1, payoff(root, state)
        steps -= max(made, 1)


class Genetic:
    def __init__(self, seed: int, budget: Budget) -> None:
        self._dice, self._budget, self._random = dice_of(seed), budget, np.random.default_rng(abs(seed))
        self._genomes = self._random.integers(_GENES, size=(_POPULATION, HORIZON), dtype=np.int32)

    def choose(self, simulator: Simulator, state: Words) -> int:
        fitness, scratch = np.full(_POPULATION, _UNJUDGED), np.empty(len(simulator.actions), np.int32)
        model = simulator.step, simulator.legal, simulator.tables
        for steps in self._budget.slices():
            _evolve(*model, state, scratch, self._genomes, fitness, steps, self._dice)
        moves, gene = legal_moves(simulator, state), self._genomes[fitness.argmax(), 0]
        self._genomes[:, :-1] = self._genomes[:, 1:]
        self._genomes[:, -1] = self._random.integers(_GENES, size=_POPULATION)
        return int(moves[gene % len(moves)])
