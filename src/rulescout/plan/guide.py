"""How good a state looks to a search, judged by where its objects are."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray

from rulescout.core.kernel import Words, kernel, routine
from rulescout.core.simulator import Objects, header, mix
from rulescout.plan.terrain import BARRIER, FAR, Terrain, cell_of, distance, for_pushing, terrain

# What a kind is to the search, as bits.
SOUGHT, CARGO, DEPOT, PLACED = 1, 2, 4, 8
# How far to look for the nearest goal, until one is found.
_REACHES = (12, 40, BARRIER - 1, FAR)


class Guide(NamedTuple):
    worth: NDArray[np.float64]
    """For each kind, the progress that one more of it stands for."""
    roles: Words
    """SOUGHT: get near it. CARGO: bring it to a DEPOT. PLACED: its place makes a situation new."""
    wanted: NDArray[np.bool_]
    ground: Terrain
    haulage: Terrain
    leap: float
    """What a unit of progress is worth, in steps."""
    greed: float
    """What a point of score is worth, in steps."""
    stake: float
    """The progress that a point of score stands for."""
    idle: int
    """If the task is to stay alive, the action that does nothing; otherwise -1."""


def guide(
    kinds: tuple[str, ...],
    ground: Terrain,
    worth: Mapping[str, float],
    roles: Mapping[int, Iterable[str]],
    greed: float,
    idle: int = -1,
    stake: float = 0,
) -> Guide:
    worths = np.array([worth.get(kind, 0) for kind in kinds], np.float64)
    bits = np.array([sum(role for role, names in roles.items() if kind in names) for kind in kinds], np.int32)
    # Progress must outweigh the longer walk to the next goal that it leaves.
    leap = 2.0 * (ground.columns + ground.rows)
    return Guide(
        worths,
        bits,
        (worths != 0) | (bits != 0),
        ground,
        for_pushing(ground),
        leap,
        float(greed),
        float(stake),
        idle,
    )


def same_aim(one: Guide, other: Guide) -> bool:
    return np.array_equal(one.worth, other.worth) and np.array_equal(one.roles, other.roles)


GUIDE = numba.typeof(guide((), terrain(np.ones((1, 1), np.int32), 1), {}, {}, 0))


class Appraisal(NamedTuple):
    value: float
    progress: float
    situation: int
    """A hash of the avatar's cell and of what the guide cares about."""


@kernel
def _nearest(guide: Guide, rows: Words, count: int, start: int, role: int) -> float:
    """The steps from one object to the nearest that has a role, or 0 if none has."""
    ground, x, y = guide.haulage if role == DEPOT else guide.ground, rows[start, 1], rows[start, 2]
    source, least, nearest = cell_of(ground, x, y), FAR, -1
    for reach in _REACHES:
        for row in range(1, count):
            if guide.roles[rows[row, 0]] & role and row != start:
                length = distance(ground, source, cell_of(ground, rows[row, 1], rows[row, 2]), reach)
                if length < least:
                    least, nearest = length, row
        if nearest >= 0:
            break
    if nearest < 0:
        return 0.0
    # Pixels break ties within a cell, which matters to slow movers.
    pixels: float = (abs(rows[nearest, 1] - x) + abs(rows[nearest, 2] - y)) / ground.cell
    # Cargo in a dead end undoes any progress. A goal beyond a wall may yet be shot, or come out.
    walls = guide.leap * (least >= BARRIER) if role == DEPOT else 2 * (least // BARRIER)
    return least % BARRIER + walls + pixels / 8


@routine
def appraise(objects: Objects, tables: Words, state: Words, guide: Guide, rows: Words) -> Appraisal:
    """`rows` is scratch space for the simulator's objects."""
    count = objects(tables, state, guide.wanted, rows)
    progress, steps = header(state).score * guide.stake, 0.0
    situation = mix((rows[0, 0] << 32) + cell_of(guide.ground, rows[0, 1], rows[0, 2]))
    for row in range(0 if rows[0, 0] >= 0 else 1, count):
        kind = rows[row, 0]
        progress += guide.worth[kind]
        place = (rows[row, 1] << 20) + rows[row, 2] if guide.roles[kind] & PLACED else 0
        situation += mix((place << 12) + kind) if guide.worth[kind] or guide.roles[kind] & PLACED else 0
        if guide.roles[kind] & CARGO:
            steps += 2 * _nearest(guide, rows, count, row, DEPOT)
    if rows[0, 0] >= 0:
        steps += _nearest(guide, rows, count, 0, SOUGHT)
    return Appraisal(progress * guide.leap + header(state).score * guide.greed - steps, progress, situation)
