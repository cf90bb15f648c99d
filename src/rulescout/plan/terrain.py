"""Path distances over a level, worked out from each cell only when they are asked for."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulescout.core.kernel import Words, entry, kernel, routine
from rulescout.rules.layout import across, along

# The cost of crossing what cannot be crossed. It is finite, so that a walled-off goal still has a direction.
BARRIER = 1000
FAR = 1 << 30
# Distances are kept from this many cells at a time, so that memory grows with a level's area, not its square.
_MOST_SOURCES = 1024


class Terrain(NamedTuple):
    cell: int
    reciprocal: int
    """2**32 / cell, rounded up, to spare a division."""
    rows: int
    columns: int
    ways: int
    """As bits, the directions in which the avatar can go: up, left, down, right."""
    costs: Words
    """What it costs to leave each cell. Arriving is free, so a goal may itself be a barrier."""
    jumps: Words
    """Rows of a cell and a cell that it leads to."""
    distances: Words
    sources: Words
    """For each row of distances: the cell that it is from, and up to what length it is filled in."""
    queue: Words
    pushed: bool
    """The paths are for something that is pushed, so each step needs room behind it."""


def terrain(costs: Words, cell: int, ways: int = 0b1111, jumps: Words | None = None) -> Terrain:
    """The terrain of a grid of costs."""
    kept = min(costs.size, _MOST_SOURCES)
    return Terrain(
        cell,
        -(-(1 << 32) // cell),
        costs.shape[0],
        costs.shape[1],
        ways,
        costs.ravel(),
        np.empty((0, 2), np.int32) if jumps is None else jumps,
        np.empty((kept, costs.size), np.int32),
        np.full((kept, 2), -1, np.int32),
        np.zeros((2, costs.size), np.int32),
        False,
    )


def for_pushing(ground: Terrain) -> Terrain:
    """The same ground, as something that is pushed over it finds it."""
    fresh = terrain(ground.costs.reshape(ground.rows, ground.columns), ground.cell, ground.ways)
    return fresh._replace(pushed=True)


def cells_of(ground: Terrain, places: Words) -> NDArray[np.intp]:
    """The cell of each row of x and y."""
    out = np.empty(len(places), np.intp)
    _cells_of(ground, np.ascontiguousarray(places), out)
    return out


@entry
def _cells_of(ground: Terrain, places: Words, out: NDArray[np.intp]) -> None:
    for row in range(len(places)):
        out[row] = cell_of(ground, places[row, 0], places[row, 1])


@kernel
def cell_of(ground: Terrain, x: int, y: int) -> int:
    """The cell nearest to an object at this place."""
    half = ground.cell >> 1
    column = min((max(x + half, 0) * ground.reciprocal) >> 32, ground.columns - 1)
    row = min((max(y + half, 0) * ground.reciprocal) >> 32, ground.rows - 1)
    return row * ground.columns + column


@kernel
def _beside(ground: Terrain, cell: int, way: int) -> int:
    """The next cell in a direction, or -1."""
    column, row = cell % ground.columns + across(way), cell // ground.columns + along(way)
    return row * ground.columns + column if 0 <= column < ground.columns and 0 <= row < ground.rows else -1


@kernel
def _offer(ground: Terrain, distances: Words, cell: int, length: int, reach: int, tail: int) -> int:
    if length >= distances[cell] or length > reach:
        return tail
    distances[cell] = length
    if ground.queue[1, cell]:
        return tail
    ground.queue[0, tail % len(distances)], ground.queue[1, cell] = cell, 1
    return tail + 1


@routine
def flood(ground: Terrain, sources: Words, reach: int, distances: Words) -> None:
    """Fill in each cell's distance from the nearest source, or FAR if that is beyond `reach`."""
    for cell in range(len(distances)):
        distances[cell] = FAR
    head = tail = 0
    for source in sources:
        tail = _offer(ground, distances, source, 0, reach, tail)
    starts = tail
    while head < tail:
        cell = ground.queue[0, head % len(distances)]
        ground.queue[1, cell] = 0
        head += 1
        toll = 1 if head <= starts else ground.costs[cell]
        for jump in range(len(ground.jumps)):
            if ground.jumps[jump, 0] == cell:
                tail = _offer(ground, distances, ground.jumps[jump, 1], distances[cell], reach, tail)
                toll = 1 if head <= starts else BARRIER
        for way in range(4):
            ahead, behind = _beside(ground, cell, way), _beside(ground, cell, way ^ 2)
            cramped = ground.pushed and (behind < 0 or ground.costs[behind] >= BARRIER)
            against = BARRIER if cramped or not ground.ways >> way & 1 else 0
            if ahead >= 0:
                tail = _offer(ground, distances, ahead, distances[cell] + toll + against, reach, tail)


@kernel
def distance(ground: Terrain, source: int, target: int, reach: int = FAR) -> int:
    """Beyond `reach` it may be given as FAR. A short reach spares searching all of a large level."""
    kept = source & (_MOST_SOURCES - 1)
    if ground.sources[kept, 0] != source or ground.sources[kept, 1] < reach:
        ground.sources[kept, 0], ground.sources[kept, 1] = source, reach
        flood(ground, ground.sources[kept, :1], reach, ground.distances[kept])
    found: int = ground.distances[kept, target]
    return found


def distances(ground: Terrain, start: Words, places: Words) -> Words:
    """The distance from one place to each of many. A place is an x and a y."""
    out = np.empty(len(places), np.int32)
    _measure(ground, start[0], start[1], np.ascontiguousarray(places), out)
    return out


@entry
def _measure(ground: Terrain, x: int, y: int, places: Words, out: Words) -> None:
    for row in range(len(places)):
        out[row] = distance(ground, cell_of(ground, x, y), cell_of(ground, places[row, 0], places[row, 1]))
