"""Learning goals, and the log of the experiments that pursue them."""

from dataclasses import dataclass
from typing import Literal

LearningGoal = Literal[
    "effect of an action",
    "applicability",
    "contextual conditions",
    "affordances of an entity",
    "source of a trend",
    "decomposition",
    "win the game",
]

# The model that each learning goal helps to complete, from the bottom up.
MODELS: dict[LearningGoal, str] = {
    "effect of an action": "action",
    "applicability": "action",
    "contextual conditions": "action",
    "affordances of an entity": "physics",
    "source of a trend": "physics",
    "decomposition": "tactics",
    "win the game": "strategy",
}


@dataclass
class Experiment:
    """What was tried, why, and what it showed."""

    trial: int
    """The trial or episode, from 1."""
    move: int
    """How many moves of that trial had been made when it began."""
    goal: LearningGoal
    tried: str
    why: str
    showed: str = ""

    @property
    def model(self) -> str:
        return MODELS[self.goal]

    def note(self, finding: str) -> None:
        if finding not in self.showed.split("; "):
            self.showed += f"; {finding}" if self.showed else finding

    def __str__(self) -> str:
        return (
            f"Trial {self.trial}, move {self.move}: {self.tried} [{self.model}: {self.goal}]\n"
            f"  why: {self.why}\n  showed: {self.showed or 'nothing new'}"
        )
