"""What a playtest found."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from rulescout.core.observation import Observation
from rulescout.core.trace import Episode
from rulescout.rules.rulebook import Rulebook
from rulescout.studies.wording import counted

Verdict = Literal["won", "impossible", "unknown"]
Sort = Literal["win", "attempt", "death", "trap", "loop", "unneeded"]
PLAYERS = ("random", "weak", "strong")
RATE_HEADER = ("level", "verdict", "moves", *(f"{player} wins" for player in PLAYERS))


class Finding(NamedTuple):
    sort: Sort
    words: str
    episode: Episode
    """It shows the finding, and was played in the real game."""


class Rate(NamedTuple):
    wins: int
    episodes: int

    def __str__(self) -> str:
        return f"{self.wins}/{self.episodes}" if self.episodes else "-"


@dataclass
class LevelTest:
    level: int
    start: Observation = field(repr=False)
    win: Episode | None = None
    """The shortest that was found."""
    least: int = 0
    """No win has fewer moves, whatever the luck."""
    proof: str | None = None
    """How it is known that there is no win,"""
    cause: str | None = None
    """and why there is none; or, for want of a proof, what the learned rules suggest."""
    rates: dict[str, Rate] = field(default_factory=dict)
    deaths: Counter[tuple[int, int]] = field(default_factory=Counter)
    """By column and row."""
    findings: list[Finding] = field(default_factory=list)

    @property
    def verdict(self) -> Verdict:
        return "won" if self.win else "impossible" if self.proof else "unknown"

    @property
    def is_shortest(self) -> bool:
        return self.win is not None and len(self.win.actions) == self.least

    @property
    def words(self) -> str:
        if self.win:
            remark = "the fewest possible" if self.is_shortest else "the fewest found"
            return f"won in {counted(len(self.win.actions), 'move')}, {remark}"
        return f"{self.verdict}: " + "; ".join(filter(None, (self.cause, self.proof)))

    def named_findings(self) -> dict[str, Finding]:
        """By the names of their replay files."""
        seen, named = Counter[str](), {}
        for finding in self.findings:
            seen[finding.sort] += 1
            number = f"-{seen[finding.sort]}" if seen[finding.sort] > 1 else ""
            named[f"level{self.level}-{finding.sort}{number}.replay"] = finding
        return named


@dataclass(repr=False)
class Playtest:
    game: str
    levels: list[LevelTest]
    rulebook: Rulebook = field(default_factory=Rulebook)
    lesson: list[Episode] = field(default_factory=list)
    """The episodes that the rulebook was learned from."""
    never_needed: list[str] = field(default_factory=list)
    """Rules that every won level in which they could apply was also won without."""
    notes: list[str] = field(default_factory=list)
    seconds: float = 0
    """CPU time."""

    @property
    def rate_rows(self) -> list[list[str]]:
        """Rows under RATE_HEADER."""
        return [
            [
                str(t.level),
                t.verdict,
                f"{len(t.win.actions):,}" if t.win else "-",
                *map(str, t.rates.values()),
            ]
            for t in self.levels
        ]

    def lines(self) -> list[str]:
        lines = []
        for test in self.levels:
            lines.append(f"Level {test.level}: {test.words}")
            lines += [f"  {f.words}" for f in test.findings if f.sort not in ("win", "attempt")]
        lines += [f"No win needs: {rule}" for rule in self.never_needed]
        return lines + self.notes

    def __str__(self) -> str:
        return "\n".join(self.lines())

    __repr__ = __str__
