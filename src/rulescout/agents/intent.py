"""What scout had in mind when it made a move."""

from typing import NamedTuple

from rulescout.agents.experiments import EARN, GROPE, SURVIVE, WIN, Goal
from rulescout.plan.subgoals import Aim
from rulescout.rules.printer import conditions, either
from rulescout.rules.rulebook import Rulebook


class Intent(NamedTuple):
    rulebook: Rulebook
    """The rules as they then stood."""
    goal: Goal | None = None
    aim: Aim | None = None
    otherwise: str = "Roam, with no goal in hand"

    @property
    def words(self) -> str:
        if self.goal is None or self.aim is None:
            return self.otherwise
        steps = ", then ".join(self.aim.steps)
        if self.goal is WIN:
            return f"Win: {steps}" if steps else "Win"
        if self.goal.keys == SURVIVE.keys:
            return "Experiment: outlast the game"
        if self.goal is EARN:
            return "Play for points, since no win is known"
        if self.goal is GROPE:
            return "Search for a win that no reasoning leads to"
        trials = [
            f"{either(r.subjects)} {r.trigger} {either(r.others)}" if r.others else conditions(r.conditions)
            for r in self.goal.contacts
        ]
        trials += [conditions(ending.conditions) for ending in self.goal.endings]
        return f"Experiment: what happens when {', or '.join(trials)}?" if trials else f"Experiment: {steps}"
