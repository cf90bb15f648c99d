"""Where things that are pushed should go, and the dead ends from which they never can."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from rulescout.core.kernel import Words
from rulescout.plan.goodness import Impressions, Kinds, goodness_of
from rulescout.plan.notes import SEEN
from rulescout.plan.terrain import Terrain, cells_of

# Further than any real haul, so that no gain makes up for a push into a dead end.
DEAD_END = 99


def _pushes(cell: int, columns: int, cells: int) -> Iterator[tuple[int, int]]:
    """For each way through a cell, the cell behind it and the cell ahead."""
    for stride, inside in (
        (1, 0 < cell % columns < columns - 1),
        (columns, columns <= cell < cells - columns),
    ):
        if inside:
            yield cell - stride, cell + stride
            yield cell + stride, cell - stride


@lru_cache(maxsize=16)
def _hauls(depots: frozenset[int], walls: frozenset[int], columns: int, cells: int) -> Words:
    """The fewest pushes from each cell to a depot. A push needs a free cell behind the cargo to stand in."""
    leads_to: dict[int, list[int]] = {}
    for cell in set(range(cells)) - walls:
        for behind, ahead in _pushes(cell, columns, cells):
            if behind not in walls:
                leads_to.setdefault(ahead, []).append(cell)
    hauls, queue = np.full(cells, DEAD_END, np.int32), list(depots)
    hauls[queue] = 0
    for ahead in queue:
        for cell in leads_to.get(ahead, ()):
            if hauls[cell] > hauls[ahead] + 1:
                hauls[cell] = hauls[ahead] + 1
                queue.append(cell)
    return hauls


def _cells(seen: Impressions, ground: Terrain, kinds: Kinds) -> frozenset[int]:
    return frozenset(cells_of(ground, seen.places(kinds)).tolist())


def depots_of(seen: Impressions, cargo: int) -> Kinds:
    """The kinds that it has paid to push this one into, or else those that it has yet to meet."""
    tally, there = seen.notes.contacts[cargo], (seen.counts > 0) & ~seen.cargo
    paying: Kinds = there & (goodness_of(tally) > 1)
    return paying if paying.any() else there & (tally[:, SEEN] == 0) & ~seen.solid & ~seen.roaming


def hauls_of(seen: Impressions, ground: Terrain) -> tuple[Kinds, Words]:
    """The kinds that have somewhere to go, and for each kind and cell how many pushes away that is."""
    bound, hauls = np.zeros_like(seen.cargo), np.zeros((len(seen.counts), len(ground.costs)), np.int32)
    for kind in np.flatnonzero(seen.cargo & (seen.counts > 0)).tolist():
        if depots := _cells(seen, ground, depots_of(seen, kind)):
            walls = _cells(seen, ground, seen.solid) - depots
            bound[kind], hauls[kind] = True, _hauls(depots, walls, ground.columns, len(ground.costs))
    return bound, hauls


def stances(seen: Impressions, ground: Terrain, bound: Kinds, hauls: Words) -> Words:
    """The x and y of each place from which a push brings cargo nearer."""
    rows, taken = seen.rows[bound[seen.rows[:, 0]]], _cells(seen, ground, bound)
    blocked = taken | _cells(seen, ground, seen.solid)
    found = [
        (behind % ground.columns, behind // ground.columns)
        for kind, cell in zip(rows[:, 0].tolist(), cells_of(ground, rows[:, 1:]).tolist(), strict=True)
        for behind, ahead in _pushes(cell, ground.columns, len(ground.costs))
        if hauls[kind, ahead] < hauls[kind, cell] and ahead not in taken and behind not in blocked
    ]
    return np.array(found, np.int32).reshape(-1, 2) * np.int32(ground.cell)
