"""Every tick that a learner has seen, kept small: most objects are just as they were a tick before."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulescout.core.kernel import Words
from rulescout.learning.places import Tick
from rulescout.rules.tracks import BEFORE, COLUMNS


class _Change(NamedTuple):
    start: Words | None
    """The tracks before the tick, if it begins an episode."""
    sources: Words
    """For each later track, its earlier row."""
    rows: NDArray[np.intp]
    changed: Words
    rest: tuple[Any, ...]


def _unchanged(before: Words, sources: Words) -> Words:
    """The later tracks, if nothing had happened to any. The rows of new objects mean nothing."""
    after = before.take(sources, axis=0) if len(before) else np.zeros((len(sources), COLUMNS), np.int32)
    after[:, BEFORE] = sources
    return after


class Ticks:
    def __init__(self) -> None:
        self._changes: list[_Change] = []
        self._latest: Tick | None = None
        self.tracks = 0
        """How many tracks they began with, in all."""

    def __len__(self) -> int:
        return len(self._changes)

    def add(self, tick: Tick) -> None:
        follows = self._latest is not None and self._latest.after is tick.before
        sources = tick.after[:, BEFORE].copy()
        rows = np.flatnonzero((tick.after != _unchanged(tick.before, sources)).any(axis=1))
        self._changes.append(
            _Change(None if follows else tick.before, sources, rows, tick.after[rows], tick[2:])
        )
        self._latest, self.tracks = tick, self.tracks + len(tick.before)

    def since(self, first: int) -> Iterator[tuple[Tick, bool]]:
        """The ticks from one on, each with whether it follows on from the one before."""
        if self._latest is None or first == len(self):
            return
        if first == len(self) - 1:
            yield self._latest, self._changes[first].start is None
            return
        start = next(at for at in range(first, -1, -1) if self._changes[at].start is not None)
        after = self._latest.after
        for at, change in enumerate(self._changes[start:], start):
            before = after if change.start is None else change.start
            after = _unchanged(before, change.sources)
            after[change.rows] = change.changed
            if at >= first:
                yield Tick(before, after, *change.rest), change.start is None
