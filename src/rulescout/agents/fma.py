"""The agent of forward model approximation: random training, then search on its knowledge bases."""

from random import Random

import numpy as np

from rulescout.agents.chance import roam
from rulescout.agents.view import View
from rulescout.learning.bases.forward import ForwardModel
from rulescout.learning.bases.simulator import Approximation, greedy
from rulescout.plan.budget import Budget
from rulescout.plan.discounted import ShortestWin, returns
from rulescout.plan.rollouts import dice_of

_BREADTH_FIRST_STEPS = 5000


def learn(view: View, moves: int, seed: int) -> ForwardModel:
    return ForwardModel.of(roam(view, moves, seed))


def play(view: View, model: ForwardModel, level: int, seed: int) -> None:
    """Play until the game ends. Revisions last only for the episode."""
    approximation, seen = Approximation(model.copy(), view.actions), view.reset(level)
    random, dice, nearest = Random(seed), dice_of(seed), ShortestWin(seed, Budget(_BREADTH_FIRST_STEPS))
    while seen.outcome == "running":
        state = approximation.load(seen)
        if state is None:
            choice = random.randrange(len(view.actions))
        else:
            values = returns(approximation.simulator, state, dice)
            choice = random.choice(np.flatnonzero(values == values.max()).tolist())
            if values.max() <= 0:
                found = nearest.first_move(approximation.simulator, greedy(state))
                choice = choice if found is None else found
        before, seen = seen, view.step(view.actions[choice])
        approximation.revise(before, view.actions[choice], seen)
