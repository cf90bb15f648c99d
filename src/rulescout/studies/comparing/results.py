"""What a comparison found."""

from dataclasses import dataclass, field
from typing import Literal

from rulescout.core.trace import Episode


@dataclass(frozen=True)
class Change:
    sort: Literal["rule", "level", "buttons"]
    words: str
    evidence: str = ""
    """The experiment that showed it."""
    kinds: frozenset[str] = frozenset()
    episodes: tuple[Episode, Episode] | None = field(default=None, repr=False)
    """The same moves in the old build and in the new, up to the move that shows it."""


@dataclass(repr=False)
class Comparison:
    changes: list[Change] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    moves: int = 0
    """How many were made in the new build."""
    seconds: float = 0
    """CPU time."""

    def lines(self) -> list[str]:
        lines = []
        for change in self.changes:
            lines += [change.words, f"  {change.evidence}"] if change.evidence else [change.words]
        tried = f" in {self.moves:,} moves" if self.moves else ""
        return (lines or [f"No change was found{tried}."]) + self.notes

    def __str__(self) -> str:
        return "\n".join(self.lines())

    __repr__ = __str__
