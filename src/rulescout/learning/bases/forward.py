"""The approximate forward model: a base each for movement, score and winning."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from rulescout.core.observation import Observation, Outcome
from rulescout.core.trace import Trace
from rulescout.learning.bases.extraction import State, extract, frequencies
from rulescout.learning.bases.hierarchy import KnowledgeBase
from rulescout.learning.bases.sensors import SIDES, arguments, sense
from rulescout.rules.language import DIRECTIONS, EDGE
from rulescout.rules.tracks import FACINGS

FACING, ACTION = "facing", "action"
SENSORS = (*SIDES, FACING, ACTION)
_WAYS = {facing: DIRECTIONS[way] for facing, way in FACINGS.items()}
_NEARLY_ALWAYS = 0.9


class Move(NamedTuple):
    """The avatar's change of place, in cells."""

    dx: float
    dy: float

    def __str__(self) -> str:
        return f"move {self.dx:g},{self.dy:g}" if self.dx or self.dy else "stay"


class Gain(NamedTuple):
    points: float

    def __str__(self) -> str:
        return f"score {self.points:+g}"


class _Reading(NamedTuple):
    """What the sensors tell of one tick."""

    beside: tuple[str | None, ...]
    facing: str | None
    action: str
    move: Move | None
    gain: Gain
    outcome: Outcome
    then_facing: str | None


@cache
def _move(dx: int, dy: int, cell: int) -> Move:
    return Move(round(dx / cell, 1) + 0.0, round(dy / cell, 1) + 0.0)


def _readings(observations: Sequence[Observation], actions: Sequence[str]) -> Iterator[tuple[_Reading, int]]:
    """The distinct readings of an episode's ticks, each with its count. An unseen avatar senses nothing."""
    grid = np.empty((3, 3), np.int32)
    sensed = ((seen, *sense(*arguments(seen), grid)) for seen in observations)
    # Counting plain tuples first, and naming only the distinct ones, is several times quicker.
    ticks = Counter(
        (seen.kinds, kinds, seen.facing, action, (x1 - x, y1 - y, seen.cell) if stays else None,
         then.score - seen.score, then.outcome, then.facing)
        for ((seen, there, x, y, kinds), (then, stays, x1, y1, _)), action
        in zip(pairwise(sensed), actions, strict=True)
        if there
    )  # fmt: skip
    for (names, kinds, facing, action, step, points, outcome, then_facing), count in ticks.items():
        beside = tuple(map((*names, EDGE, None).__getitem__, kinds))
        changes = step and _move(*step), Gain(round(points, 6)), outcome
        yield _Reading(beside, _WAYS.get(facing), action, *changes, _WAYS.get(then_facing)), count


def _base(readings: Counter[_Reading], aspect: str) -> KnowledgeBase:
    """One base for each side, merged."""
    bases = []
    for at, side in enumerate(SIDES):
        counts: dict[State, Counter[Hashable]] = defaultdict(Counter)
        for reading, count in readings.items():
            if (conclusion := getattr(reading, aspect)) is not None:
                counts[reading.beside[at], reading.facing, reading.action][conclusion] += count
        bases.append(extract((side, FACING, ACTION), frequencies(counts), ACTION))
    return KnowledgeBase(SENSORS).merge(*bases)


def _turns(readings: Counter[_Reading]) -> dict[str, str]:
    after: dict[str, Counter[str | None]] = defaultdict(Counter)
    for reading, count in readings.items():
        if reading.move is not None:
            after[reading.action][reading.then_facing] += count
    return {
        action: way
        for action, ways in after.items()
        for way, count in ways.items()
        if way and count >= _NEARLY_ALWAYS * ways.total()
    }


@dataclass(frozen=True)
class ForwardModel:
    movement: KnowledgeBase
    score: KnowledgeBase
    winning: KnowledgeBase
    turns: dict[str, str]
    """The way that the avatar faces after each action that sets it."""

    @classmethod
    def of(cls, trace: Trace) -> "ForwardModel":
        readings = Counter[_Reading]()
        for episode in trace.episodes:
            for reading, count in _readings(episode.observations, episode.actions):
                readings[reading] += count
        return cls(
            _base(readings, "move"), _base(readings, "gain"), _base(readings, "outcome"), _turns(readings)
        )

    @property
    def bases(self) -> dict[str, KnowledgeBase]:
        return {"movement": self.movement, "score": self.score, "winning": self.winning}

    def copy(self) -> "ForwardModel":
        return ForwardModel(self.movement.merge(), self.score.merge(), self.winning.merge(), self.turns)

    def revise(self, seen: Observation, action: str, then: Observation) -> bool:
        """Revise each base that did not foresee what followed `action`, and say whether any changed."""
        changed = False
        for reading, _ in _readings((seen, then), (action,)):
            state = dict(zip(SENSORS, (*reading.beside, reading.facing, action), strict=True))
            facts = reading.move, reading.gain, reading.outcome
            for base, fact in zip(self.bases.values(), facts, strict=True):
                changed |= fact is not None and base.revise(state, fact) is not None
        return changed

    def lines(self) -> list[str]:
        """The rules of all three bases."""
        return [str(rule) for base in self.bases.values() for rule in base.rules]

    def __str__(self) -> str:
        return "\n\n".join(f"{title}\n{base}" for title, base in self.bases.items())
