"""Scenery as a grid of tiles: finding the grid, the distinct tiles, and which tile a cell shows."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from rulescout.core.kernel import Words, entry
from rulescout.vision.colours import CHANGED, between, gaps, joined
from rulescout.vision.mosaic import Mosaic
from rulescout.vision.reading import Frame
from rulescout.vision.sheet import Look

UNKNOWN = -1
_SIDES, _USUAL_SIDE = range(8, 33), 8
_MOST_TILES, _MOST_KEPT = 400, 120
# The backdrop and the grid are found from a few mosaics. A tile must show once in so many.
_FEW, _MOSAICS_A_TILE = 16, 32
# The most that the mean gap may be between two sights of one tile, in clean mosaics and in any frame.
_SAME, _RECOGNISED = 3, 16


@entry
def _name_cells(picture: Frame, corners: Words, tiles: Frame, limit: int, out: Words) -> None:
    """For each cell, the nearest tile if it is within a mean gap of `limit`."""
    side = tiles.shape[1]
    for cell in range(len(corners)):
        left, top, least, out[cell] = corners[cell, 0], corners[cell, 1], limit * side * side, UNKNOWN
        for number in range(len(tiles)):
            total, tile = 0, tiles[number]
            for y in range(side):
                for x in range(side):
                    total += between(picture, top + y, left + x, tile, y, x)
                if total >= least:
                    break
            if total < least:
                least, out[cell] = total, number


def recognise(picture: Frame, corners: Words, tiles: Frame, limit: int = _RECOGNISED) -> Words:
    names = np.empty(len(corners), np.int32)
    _name_cells(picture, np.ascontiguousarray(corners, np.int32), tiles, limit, names)
    return names


def grid(left: int, top: int, right: int, bottom: int, side: int) -> Words:
    """The corners of the whole cells in a rectangle, by row and column."""
    xs, ys = np.meshgrid(np.arange(left, right - side + 1, side), np.arange(top, bottom - side + 1, side))
    return np.dstack([xs, ys]).astype(np.int32)


def find_phase(picture: Frame, view: tuple[int, int], tiles: Frame) -> tuple[int, int]:
    """Where on the screen the grid lies: where the most cells show a known tile other than the backdrop."""
    side = tiles.shape[1]

    def merit(phase: tuple[int, int]) -> float:
        corners = grid(phase[0], view[0] + phase[1], picture.shape[1], view[1], side).reshape(-1, 2)
        names = recognise(picture, corners, tiles, _RECOGNISED * 2 // 3)
        return float(np.count_nonzero(names > 0) - np.count_nonzero(names == UNKNOWN))

    x, y = max(((x, y) for y in range(side) for x in range(side)), key=merit)
    return x, view[0] + y


def _backdrop(mosaics: Sequence[Mosaic]) -> Frame:
    few = mosaics[:: -(-len(mosaics) // _FEW)]
    pixels = np.vstack([mosaic.picture[::3, ::3][mosaic.known[::3, ::3]] for mosaic in few])
    shades = (pixels >> 4).astype(int) @ [256, 16, 1]
    return np.asarray(np.median(pixels[shades == np.bincount(shades).argmax()], axis=0), np.uint8)


def _side(mosaics: Sequence[Mosaic], solid: Sequence[NDArray[np.bool_]]) -> int:
    """The shortest shift, across and down, that lays the most edges in the scenery onto their like."""
    fits = np.zeros((2, len(_SIDES)))
    for mosaic, figure in zip(mosaics[:8], solid, strict=False):
        for axis, fit in enumerate(fits):
            light, there = (part.swapaxes(0, axis) for part in (mosaic.picture[..., 0], figure))
            rises = light[1:].astype(np.int16) - light[:-1]
            edges = np.sign(rises) * ((abs(rises) > CHANGED) & there[1:] & there[:-1])
            fit += [(edges[side:] * edges[:-side]).sum() for side in _SIDES]
    fit = fits.sum(axis=0)
    if fit.max() < 50:
        return _USUAL_SIDE
    return _SIDES[int(np.argmax(fit > 0.8 * fit.max()))]


def _phase(mosaics: Sequence[tuple[Mosaic, NDArray[np.bool_]]], side: int) -> tuple[int, int]:
    """Where the grid of one scene lies: straight outlines against the backdrop mostly follow it."""
    votes = np.zeros((2, side))
    for mosaic, figure in mosaics:
        for axis, start in enumerate((mosaic.y, mosaic.x)):
            there, known = figure.swapaxes(0, axis), mosaic.known.swapaxes(0, axis)
            outline = (there[1:] != there[:-1]) & known[1:] & known[:-1]
            straight = outline[:, :-4] & outline[:, 2:-2] & outline[:, 4:]
            np.add.at(votes[axis], (start + 1 + np.arange(len(outline))) % side, straight.sum(axis=1))
    y, x = votes.argmax(axis=1).tolist()
    return x, y


def _cells(
    mosaics: Sequence[Mosaic], solid: Sequence[NDArray[np.bool_]], side: int
) -> Iterator[tuple[Mosaic, int, int]]:
    """The corner of each whole cell."""
    for _, group in groupby(zip(mosaics, solid, strict=True), lambda pair: pair[0].scene):
        scene = list(group)
        left, top = _phase(scene, side)
        for m, _ in scene:
            corners = grid((left - m.x) % side, (top - m.y) % side, m.known.shape[1], len(m.known), side)
            for x, y in corners.reshape(-1, 2).tolist():
                if m.known[y : y + side, x : x + side].all():
                    yield m, x, y


def find_tiles(mosaics: Sequence[Mosaic], noise: float) -> tuple[Look, ...]:
    """The backdrop, then the tiles from the commonest down."""
    backdrop = _backdrop(mosaics)
    solid = [
        (gaps(m.picture, np.broadcast_to(backdrop, m.picture.shape)) > CHANGED) & m.known for m in mosaics
    ]
    side = _side(mosaics, solid)
    tiles, counts = np.zeros((_MOST_TILES, side, side, 3), np.uint8), np.zeros(_MOST_TILES, int)
    tiles[0], sums, used = backdrop, np.zeros(tiles.shape), 1
    for mosaic, x, y in _cells(mosaics, solid, side):
        (number,) = recognise(mosaic.picture, np.array([[x, y]]), tiles[:used], round(_SAME + 1.5 * noise))
        if number == UNKNOWN and used < _MOST_TILES:
            number, used = used, used + 1
        if number > 0:
            sums[number] += mosaic.picture[y : y + side, x : x + side]
            counts[number] += 1
            tiles[number] = (sums[number] / counts[number]).round()
    common = np.count_nonzero(counts > len(mosaics) // _MOSAICS_A_TILE)
    order = [0, *np.argsort(-counts, kind="stable")[: min(common, _MOST_KEPT)]]
    return tuple(Look(joined(tiles[number]), np.ones((side, side), np.bool_)) for number in order)
