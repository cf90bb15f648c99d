"""A goal in hand, and how it is going."""

from dataclasses import dataclass

from rulescout.agents.experiments import Goal
from rulescout.plan.guide import Guide
from rulescout.rules.model import Model


@dataclass
class Pursuit:
    goal: Goal
    model: Model
    guide: Guide
    waits: bool
    """The goal will come of itself, so a lack of progress means nothing."""
    stalled: int = 0
    """Moves since it came nearer,"""
    dry: int = 0
    """since a whole step of it was done,"""
    lost: int = 0
    """and since there was a plan that led anywhere."""
    best: float = float("-inf")
    latest: float = float("inf")

    def note(self, worth: float, calm: bool) -> None:
        leapt = worth > self.latest + self.guide.leap * 0.7
        self.dry = 0 if leapt else self.dry + 1
        # Things may be arriving by chance faster than they go, so a leap counts even if it sets no record.
        if worth > self.best + 0.5 or (leapt and not calm):
            self.best, self.stalled = worth, -1
        self.latest, self.stalled = worth, self.stalled + 1

    @property
    def daring(self) -> float:
        """Waiting for a quite safe moment can take for ever, and that loses too."""
        return 0 if self.waits else min(0.15, 0.02 * (self.stalled // 200))
