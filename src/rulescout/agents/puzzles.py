"""Thinking a goal through before moving. Where nothing is left to chance, a hopeful move can spoil all."""

from collections import Counter
from collections.abc import Hashable
from typing import TYPE_CHECKING

from rulescout.agents.experiments import SECOND_CONTACT
from rulescout.agents.pursuit import Pursuit
from rulescout.core.kernel import Words
from rulescout.plan.budget import Budget
from rulescout.plan.pilot import STEPS_A_MOVE, Pilot
from rulescout.rules.model import Model

if TYPE_CHECKING:
    from rulescout.plan.patient import Patient

# A learner's moves are dear, so it thinks on the spot: for this many steps, and more when that has failed.
_FIRST_THOUGHT, _LONGEST_THOUGHT, _ALL_THOUGHT = 100_000, 800_000, 8_000_000
# A player has only so long for a move, so it waits while it thinks. Such moves get more steps.
_MOST_WAITS, _DEPTH = 400, 4


class Puzzles:
    def __init__(self, seed: int, steps: int) -> None:
        self._seed, self._budget = seed, Budget(_DEPTH * max(steps, STEPS_A_MOVE // 2))
        self._thinker: Patient
        self._model: Model | None = None
        self._failures = Counter[Hashable]()
        self._given_up: set[Hashable] = set()
        self._thought = self._waits = 0

    def begin(self) -> None:
        self._given_up, self._waits, self._model = set(), 0, None

    def _thinker_for(self, model: Model) -> "Patient":
        from rulescout.plan.patient import Patient  # It compiles on import, and most games never need it.

        if model is not self._model:
            self._seed += 1
            self._model, self._thinker = model, Patient(self._seed, self._budget)
        return self._thinker

    def think(self, pursuit: Pursuit, state: Words, pilot: Pilot) -> None:
        """Hand the pilot a way to the goal, if one search of some length finds it."""
        keys, attempt = pursuit.goal.keys, (pursuit.goal.keys, pursuit.model.rulebook)
        if attempt in self._given_up or self._thought > _ALL_THOUGHT or pursuit.goal.tier <= SECOND_CONTACT:
            return
        steps = min(_FIRST_THOUGHT << self._failures[keys], _LONGEST_THOUGHT)
        self._thought += steps
        plan = self._thinker_for(pursuit.model).solve(
            pursuit.model.simulator, state, pursuit.guide.worth, steps
        )
        if len(plan):
            pilot.adopt(plan)
        else:
            self._given_up.add(attempt)
            self._failures[keys] += 1

    def bide(self, pursuit: Pursuit, state: Words, pilot: Pilot) -> int | None:
        """A move with which to wait, or None if the pilot is to move, perhaps with a win now in hand."""
        if self._waits >= _MOST_WAITS or pursuit.goal.contacts:
            return None
        self._waits += 1
        plan, idle = self._thinker_for(pursuit.model).bide(
            pursuit.model.simulator, state, pursuit.guide.worth
        )
        if len(plan):
            pilot.adopt(plan)
        return None if len(plan) else idle
