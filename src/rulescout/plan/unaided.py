"""Scout's search with no rulebook: probes of the simulator stand in for the rules as its guide."""

import numpy as np

from rulescout.core.kernel import Words
from rulescout.core.simulator import Simulator
from rulescout.plan.budget import Budget
from rulescout.plan.goodness import Impressions
from rulescout.plan.guide import Guide
from rulescout.plan.hunches import hunch
from rulescout.plan.pilot import Pilot
from rulescout.plan.probes import shows_chance
from rulescout.plan.rollouts import dice_of, legal_moves

_SURVEY_MOVES = 20
_FIRST_SURVEY = 3  # It starts from nothing, so it is this many times as long as the others.
_MOST_PROBED, _CAMPS = 25_000, 512
_CHANCE_STEPS = 400


class UnaidedScout:
    def __init__(self, seed: int, budget: Budget) -> None:
        self._dice, self._probed = dice_of(seed), min(budget.steps // 2, _MOST_PROBED)
        self._pilot = Pilot(seed, budget.steps - self._probed // _SURVEY_MOVES)
        self._seen = Impressions(self._dice)
        self._guide: Guide | None = None
        self._calm, self._moves, self._stalled, self._best = True, 0, 0, -float("inf")

    def choose(self, simulator: Simulator, state: Words) -> int:
        return self._steer(simulator, state, self._orient(simulator, state))

    def _orient(self, simulator: Simulator, state: Words) -> Guide:
        # A rulebook's model gains a kind whenever one is first seen.
        self._surveyed = not self._moves % _SURVEY_MOVES or len(self._seen.counts) != len(simulator.kinds)
        if self._guide is None or self._surveyed:
            self._guide = self._survey(simulator, state)
        self._moves += 1
        return self._guide

    def _steer(self, simulator: Simulator, state: Words, guide: Guide) -> int:
        worth = self._pilot.worth(simulator, state, guide)
        self._best, self._stalled = (
            (worth, 0) if worth > self._best + 0.5 else (self._best, self._stalled + 1)
        )
        daring = 0 if guide.idle >= 0 else min(0.15, 0.025 * (self._stalled // 50))
        return self._pilot.choose(simulator, state, guide, self._calm, daring)

    def _survey(self, simulator: Simulator, state: Words) -> Guide:
        self._seen.look(simulator, state)
        self._seen.probe(self._probed * (1 if self._moves else _FIRST_SURVEY), _CAMPS)
        model, moves = (simulator.step, simulator.key, simulator.tables), legal_moves(simulator, state)
        self._calm = not shows_chance(*model, state, moves, _CHANCE_STEPS, self._dice)
        old, guide = self._guide, hunch(self._seen, simulator, state)
        if old and not np.array_equal(old.worth, guide.worth):
            self._best = -float("inf")
        return guide
