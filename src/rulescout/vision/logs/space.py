"""A log's positions and sizes, in any unit and from any origin, as pixels on a screen."""

import warnings
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulescout.core import limits
from rulescout.core.errors import InputError, too_many
from rulescout.vision.logs.clock import Moments, shared
from rulescout.vision.logs.table import BLANK, Reals, Table

# Fractions are made whole by the least scale that does it. Failing one, a cell becomes this many pixels.
_SCALES, _FINE_CELL = range(1, 101), 100
_EXACT = 2e-3
_TILED = 6


class Space(NamedTuple):
    boxes: NDArray[np.int32]
    """For each row: x, y, w and h."""
    screens: NDArray[np.int32]
    """For each moment: the width, the height and the side of a cell."""


def space_of(table: Table, moments: Moments) -> Space:
    shown = table["kind"].codes != BLANK
    places = np.column_stack([table.numbers("x"), table.numbers("y")])
    table.refuse(shown & np.isnan(places).any(axis=1), "an object has no x or no y")
    table.refuse(~shown & ~np.isnan(places).all(axis=1), "an object has no kind")
    if not shown.any():
        raise InputError("has no objects", table.path)
    size_names, screen_names = _extents(table, places)
    sizes = np.column_stack([table.numbers(name) for name in size_names])
    screens = np.column_stack(
        [shared(table, n, table.numbers(n), moments.starts) for n in (*screen_names, "cell")]
    )
    table.refuse((sizes <= 0).any(axis=1), "an object's size must be above zero")
    table.refuse(
        (screens[moments.owners] <= 0).any(axis=1), "the screen's and a cell's size must be above zero"
    )
    opening = shown & np.isin(moments.owners, [episode.start for episode in moments.episodes] or [0])
    opening = opening if opening.any() else shown
    cell = _commonest(screens[:, 2]) or _commonest(sizes[shown]) or _spacing(table, places, opening)
    scale = _scale(np.concatenate([(places - places[opening][0]).ravel(), sizes.ravel(), [cell]]), cell)
    screens[:, 2] = np.nan_to_num(screens[:, 2], nan=cell)
    sizes = np.where(np.isnan(sizes), screens[moments.owners, 2:], sizes)
    # What leaves a screen of known size may have a negative place, but what is there at first may not.
    framed = not np.isnan(screens).any()
    places -= _origin(places[opening], places[opening if framed else shown], cell, framed)
    if not framed:
        screens[:, :2] = np.where(
            np.isnan(screens[:, :2]), _reach(table, moments, places + sizes), screens[:, :2]
        )
    boxes, screens = np.nan_to_num(np.column_stack([places, sizes]) * scale), np.maximum(screens * scale, 1)
    cause = f"this position or size is too far out: a screen may be {limits.SCREEN_PIXELS:,} pixels across"
    table.refuse((np.abs(boxes) > limits.SCREEN_PIXELS).any(axis=1), cause)
    if (
        screens.max() > limits.SCREEN_PIXELS
        or (screens[:, 0] * screens[:, 1] / screens[:, 2] ** 2).max() > limits.SCREEN_CELLS
    ):
        cause = f"its screen {too_many('cells', limits.SCREEN_CELLS)}"
        raise InputError(f"{cause}; give the size of a tile in a cell column", table.path)
    boxes[:, 2:] = np.maximum(boxes[:, 2:], 1)
    return Space(np.round(boxes).astype(np.int32), np.round(screens).astype(np.int32))


def _extents(table: Table, places: Reals) -> tuple[tuple[str, str], tuple[str, str]]:
    """The columns of an object's size, and those of the screen's. `width` and `height` may be either."""
    size, either, screen = ("w", "h"), ("width", "height"), ("screen_width", "screen_height")
    if "width" not in table or "screen_width" in table:
        return size if "w" in table else either, screen
    spread = np.nanmax(places[:, 0]) - np.nanmin(places[:, 0])
    return (
        (size, either) if "w" in table or np.nanmin(table.numbers("width")) > spread / 2 else (either, screen)
    )


def _commonest(values: Reals) -> float:
    """It is 0 if all are blank."""
    found, counts = np.unique(values[~np.isnan(values)].round(6), return_counts=True)
    return float(found[counts.argmax()]) if len(found) else 0


def _spacing(table: Table, places: Reals, opening: NDArray[np.bool_]) -> float:
    """The side of a cell, from how the commonest kind is tiled, or else from the grid that all start on."""
    kinds = table["kind"].codes
    tiles = places[opening & (kinds == np.bincount(kinds[opening]).argmax())]
    gaps = np.concatenate([np.diff(np.unique(axis.round(6))) for axis in tiles.T]).round(6)
    if np.count_nonzero(gaps == (gap := _commonest(gaps))) >= max(_TILED, 0.8 * len(gaps)):
        return gap
    offsets = np.unique((places - places[opening][0])[kinds != BLANK])
    scale = _scale(offsets, 1)
    grain = (
        max(1, int(np.gcd.reduce(np.round(np.clip(offsets * scale, -1e15, 1e15)).astype(np.int64)))) / scale
    )
    if np.ptp(offsets) > 100 * grain:
        cause = "objects lie on no grid, so each is taken for a point; add the columns w and h"
        warnings.warn(f"{table.path}: {cause}", stacklevel=2)
    return grain


def _scale(values: Reals, cell: float) -> float:
    values = np.unique(values[~np.isnan(values)])
    fitting = (
        s for s in _SCALES if cell * s >= 1 and np.abs(values * s - np.round(values * s)).max() < _EXACT
    )
    return next(fitting, _FINE_CELL / cell)


def _origin(first: Reals, places: Reals, cell: float, framed: bool) -> Reals:
    """The corner of the screen. It puts most objects on whole cells, and none of `places` below zero."""
    least = places.min(axis=0)
    if framed and (least >= 0).all():
        return np.zeros(2)
    phase = np.array([_commonest((axis / cell).round(4) % 1) * cell for axis in first.T])
    cells = np.floor(((least - phase) / cell).round(4))
    # A level far from the origin is brought to it. One that is near keeps its coordinates.
    corner: Reals = phase + cell * np.where((cells < 0) | (cells > 100), cells, 0)
    return corner


def _reach(table: Table, moments: Moments, corners: Reals) -> Reals:
    """For each moment, how far right and down the objects of its level ever reach."""
    levels = np.maximum.reduceat(table["level"].codes, moments.starts) + 1
    farthest = np.zeros((levels.max() + 1, 2))
    np.fmax.at(farthest, levels, np.fmax.reduceat(corners, moments.starts))
    return farthest.take(levels, axis=0)
