"""Loops: moves that can be repeated for more score each time."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from rulescout.core.observation import Observation
from rulescout.core.trace import Episode
from rulescout.studies.playtesting.results import Finding
from rulescout.studies.wording import at, every, place_of

_LONGEST_LAP, _MOST_TRIES = 60, 8
# A true cycle of states need only be shown. One that merely looks like it must outlast any likely supply.
SHOWN_LAPS, _TESTED_LAPS = 5, 25


class Loop(NamedTuple):
    seed: int
    way: list[str]
    lap: list[str]
    laps: int


def _situation(seen: Observation) -> object:
    return place_of(seen), seen.facing, len(seen.table)


def glimpsed(episodes: Iterable[Episode]) -> Iterator[Loop]:
    """Stretches of play that scored and came back to where they began, with nothing used up."""
    tried = set()
    for episode in episodes:
        seen, moves = episode.observations, episode.actions
        for end in range(1, len(seen)):
            if seen[end].score > seen[end - 1].score and seen[end].outcome == "running":
                here, starts = _situation(seen[end]), range(end - 1, max(end - _LONGEST_LAP, 0) - 1, -1)
                start = next((s for s in starts if _situation(seen[s]) == here), None)
                if start is not None and seen[start].score < seen[end].score and here not in tried:
                    tried.add(here)
                    yield Loop(episode.seed, moves[:start], moves[start:end], _TESTED_LAPS)


def find_loop(candidates: Iterable[Loop], play: Callable[[int, list[str]], Episode]) -> list[Finding]:
    """The first that pays on every lap in the real game."""
    for seed, way, lap, laps in islice(candidates, _MOST_TRIES):
        episode = play(seed, way + lap * laps)
        marks = episode.observations[len(way) :: len(lap)]
        if len(marks) <= laps or len(marks[-1].table) < len(marks[0].table) - laps // 2:
            continue
        if all(later.score > earlier.score for earlier, later in pairwise(marks)):
            gain, place = (marks[-1].score - marks[0].score) / laps, place_of(marks[0])
            words = f"Score loop: {gain:+.3g} {every(len(lap), 'move')}"
            return [Finding("loop", words + (f", from {at(place)}" if place else ""), episode)]
    return []
