"""Things that vanish or become others, deaths and changes of level, as footage shows them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from rulescout.learning.watching.samples import Samples
from rulescout.rules.language import Phrase
from rulescout.vision.moments import Moment

_SHORTEST_LIFE, _SHORTEST_SCENE, _LONGEST_ABSENCE = 6, 10, 19
_SAME_PLACE = 0.9

Tiles = set[tuple[int, int, int]]


class Event(NamedTuple):
    tick: int
    """The last at which things were as before."""
    kind: int
    who: int | tuple[int, int]
    """A thing's id, or the place of a piece of scenery."""
    effect: Phrase
    row: int = -1


def _tiles(moments: Sequence[Moment]) -> Tiles:
    return {(kind, x, y) for moment in moments[::8] for kind, x, y in moment.scenery[:, 1:4].tolist()}


def _same_place(earlier: Tiles, later: Tiles, first: Tiles) -> bool:
    """Whether the later scene lies within the earlier one. Kinds count alike, as ground is everywhere."""
    if not earlier or not first:
        return True
    counts = np.bincount([kind for kind, _, _ in earlier], minlength=max(later)[0] + 1)
    marks = sorted((tile for tile in first if counts[tile[0]]), key=lambda tile: counts[tile[0]])[:3]
    shifts = {(0, 0), *((x - left, y - top) for mark, left, top in marks for k, x, y in earlier if k == mark)}
    low, high = np.array(list(earlier))[:, 1:].min(axis=0), np.array(list(earlier))[:, 1:].max(axis=0)
    filled = {(x, y) for _, x, y in earlier}  # By whatever kind, since scenery may blink.
    for dx, dy in sorted(shifts)[:200]:
        found = defaultdict(list)
        for kind, x, y in later:
            if (low[0] <= x + dx <= high[0] and low[1] <= y + dy <= high[1]) or (kind, x, y) in first:
                found[kind].append((x + dx, y + dy) in filled)
        weights = [min(3, len(there)) for there in found.values()]  # A lone tile may be a misreading.
        if np.average([np.mean(there) for there in found.values()], weights=weights) >= _SAME_PLACE:
            return True
    return False


def endings(samples: Samples, players: tuple[int, ...], breaks: Sequence[int]) -> Iterator[Event]:
    """A cut back to a place that was just played is a death. A cut to a new place is a level won.

    `breaks` are the ticks at which another video begins.
    """
    rows = np.flatnonzero(np.isin(samples.kind, players))
    rows = rows[np.argsort(samples.scene[rows], kind="stable")]
    played = np.split(rows, np.flatnonzero(np.diff(samples.scene[rows])) + 1)
    played = [own for own in played if len(own) >= _SHORTEST_SCENE]
    spans = [samples.moments[samples.tick[own].min() : samples.tick[own].max() + 1] for own in played]
    for (own, then), (next_own, now) in pairwise(zip(played, spans, strict=True)):
        row = int(own[samples.tick[own].argmax()])
        if not any(samples.tick[row] < tick <= samples.tick[next_own].min() for tick in breaks):
            outcome = "lose" if _same_place(_tiles(then), _tiles(now), _tiles(now[:1])) else "win"
            yield Event(samples.tick[row], samples.kind[row], samples.id[row], Phrase(outcome), row)


def departures(samples: Samples) -> Iterator[Event]:
    """Things that go from the middle of the screen. One that is replaced on the spot has become the other."""
    ends = np.zeros(samples.scene.max() + 1, int)
    np.maximum.at(ends, samples.scene, samples.tick)
    lives = np.bincount(samples.id)[samples.id] >= _SHORTEST_LIFE
    gone = (
        samples.last
        & lives
        & ~samples.at_edge()
        & (samples.tick < ends[samples.scene] - 4)
        & (samples.kind > 0)
    )
    arrivals, feet = samples.in_time(samples.first & lives), samples.feet
    for row in np.flatnonzero(gone).tolist():
        starts = arrivals(samples.tick[row], samples.tick[row] + _LONGEST_ABSENCE)
        waits, apart = samples.tick[starts] - samples.tick[row], abs(feet[starts] - feet[row]).max(axis=1)
        same = samples.kind[starts] == samples.kind[row]
        if (same & (waits > 0) & (apart <= 8 + 2 * waits)).any():
            continue  # It was only lost from sight.
        heirs = starts[~same & (waits <= 3) & (apart <= 6) & (samples.kind[starts] > 0)]
        names = tuple(samples.setting.kinds[kind] for kind in samples.kind[heirs[:1]])
        yield Event(
            samples.tick[row],
            samples.kind[row],
            samples.id[row],
            Phrase("becomes" if names else "vanishes", names),
            row,
        )


def repaints(samples: Samples) -> Iterator[Event]:
    """Scenery that vanishes or becomes other scenery in plain view, and stays so."""
    moments, (width, height), cell = samples.moments, samples.setting.screen, samples.setting.cell

    def kinds(moment: Moment) -> dict[tuple[int, int], int]:
        return {(x, y): kind for kind, x, y in moment.scenery[:, 1:4].tolist()}

    def shows(moment: Moment, x: int, y: int) -> bool:
        left, top = moment.camera.tolist()
        return bool(left + 4 <= x <= left + width - cell - 4 and top <= y <= top + height - cell)

    for tick, (before, after) in enumerate(pairwise(moments)):
        if before.scenery is not after.scenery and not after.fresh:
            now, later = kinds(after), kinds(moments[min(tick + 16, len(moments) - 1)])
            for place, kind in kinds(before).items() - now.items():
                if shows(after, *place) and later.get(place) != kind:
                    names = (samples.setting.kinds[now[place]],) if place in now else ()
                    yield Event(tick, kind, place, Phrase("becomes" if names else "vanishes", names))
