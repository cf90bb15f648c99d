"""The influence map: goodness spread over a level, and what a search feels of it.

    IM(cell) = sum over kinds of  goodness(kind) * fade ** distance(cell, the nearest object of that kind)

Only the nearest object counts: a sum over all of them would peak in the empty middle of a ring of coins.
"""

from typing import NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray

from rulescout.core.kernel import Words, entry, routine
from rulescout.core.simulator import Objects
from rulescout.plan.terrain import BARRIER, Terrain, cell_of, cells_of, flood, terrain

Heat = NDArray[np.float64]

# A reward is worth a long walk. Harm matters only nearby, or one monster would chill the whole level.
_GOOD_FADE, _BAD_FADE = 0.9, 0.4
# About as far as a tree reaches. Scaled over the whole level, a distant goal's slope is lost in the noise.
_NEAR = 4


class Influence(NamedTuple):
    ground: Terrain
    heat: Heat
    """The map, cell by cell."""
    cargo: NDArray[np.bool_]
    """The kinds whose places count too."""
    hauls: Words
    """[kind, cell]: how many pushes such an object is from where it should be."""
    haul: int
    """Their sum over the objects as they now lie."""


def plain(ground: Terrain, heat: Heat, kinds: int) -> Influence:
    """A map that only the avatar feels."""
    return Influence(ground, heat, np.zeros(kinds, np.bool_), np.empty((0, 0), np.int32), 0)


NO_INFLUENCE = plain(terrain(np.ones((1, 1), np.int32), 1), np.empty(0), 0)
INFLUENCE = numba.typeof(NO_INFLUENCE)


@entry
def _measure(ground: Terrain, sources: Words, along_paths: bool, steps: Words, lengths: Heat) -> None:
    """`steps` is scratch."""
    columns = ground.columns
    if along_paths:
        flood(ground, sources, BARRIER - 1, steps)
        for cell in range(len(lengths)):
            lengths[cell] = steps[cell] if steps[cell] < BARRIER else np.inf
        return
    for source in sources:
        for cell in range(len(lengths)):
            across, down = source % columns - cell % columns, source // columns - cell // columns
            length = np.sqrt(across * across + down * down)
            if length < BARRIER:
                lengths[cell] = min(lengths[cell], length)


def _lengths(ground: Terrain, places: Words, along_paths: bool) -> Heat:
    """For each cell, the distance from the nearest of some rows of x and y."""
    lengths = np.full(len(ground.costs), np.inf)
    sources = cells_of(ground, places).astype(np.int32)
    _measure(ground, sources, along_paths, np.empty_like(ground.costs), lengths)
    return lengths


def spread(ground: Terrain, sources: list[tuple[float, Words]], along_paths: bool) -> Heat:
    """The map for groups of objects, each given as its goodness and its places."""
    heat = np.zeros(len(ground.costs))
    for goodness, places in sources:
        heat += goodness * (_GOOD_FADE if goodness > 0 else _BAD_FADE) ** _lengths(
            ground, places, along_paths
        )
    return heat


def normalised(ground: Terrain, heat: Heat, avatar: Words, along_paths: bool) -> Heat:
    """The map, scaled to run from 0 to 1 over the cells near the avatar, and clipped elsewhere."""
    near = heat[_lengths(ground, avatar, along_paths) <= _NEAR]
    scaled: Heat = np.clip((heat - near.min()) / (np.ptp(near) or 1), 0, 1)
    return scaled


@routine
def felt(objects: Objects, tables: Words, state: Words, influence: Influence, rows: Words) -> float:
    """The map where the avatar stands, and one more for each push that has brought cargo nearer its place."""
    count = objects(tables, state, influence.cargo, rows)
    if rows[0, 0] < 0:
        return 0.0
    haul = 0
    for row in range(1, count):
        haul += influence.hauls[rows[row, 0], cell_of(influence.ground, rows[row, 1], rows[row, 2])]
    found: float = influence.heat[cell_of(influence.ground, rows[0, 1], rows[0, 2])] + influence.haul - haul
    return found
