"""What one run of learning found."""

from dataclasses import dataclass, field

from rulescout.agents.strategies.form import Strategy
from rulescout.agents.strategies.log import Experiment
from rulescout.core.trace import Episode
from rulescout.rules.rulebook import Rulebook
from rulescout.studies.accuracy import Accuracy
from rulescout.studies.standard import interval
from rulescout.studies.wording import counted

ACCURACY_HEADER = (
    "Foreseen exactly",
    "changed objects",
    "without chance",
    "whole states",
    "if nothing changed",
)


def span(levels: tuple[int, ...]) -> str:
    """Levels in words, such as "levels 0-2"."""
    if len(levels) > 1 and levels == tuple(range(levels[0], levels[-1] + 1)):
        return f"levels {levels[0]}-{levels[-1]}"
    return f"level{'s' * (len(levels) > 1)} {', '.join(map(str, levels))}"


@dataclass
class Findings:
    game: str
    rulebook: Rulebook
    levels: tuple[int, ...]
    moves: int
    seconds: float
    tests: list[Episode] = field(default_factory=list)
    accuracy: list[Accuracy] = field(default_factory=list)
    strategy: Strategy | None = None
    experiments: list[Experiment] = field(default_factory=list)

    @property
    def verdict(self) -> str:
        levels = tuple(dict.fromkeys(episode.level for episode in self.tests))
        where = f"Unseen {span(levels)}"
        if set(levels) & set(self.levels):
            where = f"No level is unseen. Fresh seeds on {span(levels)}"
        wins, played = sum(episode.won for episode in self.tests), len(self.tests)
        return "{}: won {} of {} (95% interval {:.2f}-{:.2f})".format(
            where, wins, played, *interval(wins, played)
        )

    @property
    def accuracy_rows(self) -> list[list[str]]:
        """Rows under ACCURACY_HEADER."""
        return [
            [
                f"{counted(a.ticks, 'move')} ahead",
                *(
                    "-" if share is None else f"{share:.0%}"
                    for share in (a.changed, a.changed_without_chance, a.states, a.states_baseline)
                ),
            ]
            for a in self.accuracy
        ]
