"""What was seen and done, episode by episode."""

from dataclasses import dataclass, field
from typing import Any

from rulescout.core.display import Displayed
from rulescout.core.observation import Observation


@dataclass
class Episode(Displayed):
    """One attempt at a level. Stepping `actions` after `reset(level, seed)` repeats it."""

    level: int
    seed: int
    observations: list[Observation] = field(repr=False)
    """The first is from before any move, so there is one more than there are actions."""
    actions: list[str] = field(default_factory=list, repr=False)
    intents: list[Any] = field(default_factory=list, repr=False, compare=False)
    """What the player meant by each of the last so many moves, if it said. They are not stored."""

    @property
    def won(self) -> bool:
        return self.observations[-1].outcome == "win"

    @property
    def score(self) -> float:
        return self.observations[-1].score


@dataclass
class Trace:
    """Episodes of one game."""

    actions: tuple[str, ...]
    episodes: list[Episode] = field(default_factory=list)

    @property
    def moves(self) -> int:
        return sum(len(episode.actions) for episode in self.episodes)

    @property
    def moves_to_first_win(self) -> int | None:
        moves = 0
        for episode in self.episodes:
            moves += len(episode.actions)
            if episode.won:
                return moves
        return None
