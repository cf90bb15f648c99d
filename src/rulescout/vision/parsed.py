"""Footage that someone else has parsed: a table of frame, spritename, x, y, w and h, in screen pixels."""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from rulescout.core.errors import InputError
from rulescout.core.kernel import Words
from rulescout.vision.cast import alike
from rulescout.vision.eyes import Sighting
from rulescout.vision.kinds import Pairs, cast_sprites, close_pairs
from rulescout.vision.logs.files import read_table
from rulescout.vision.logs.table import BLANK, whole
from rulescout.vision.sheet import Look, Sheet, similar_sizes

_LARGEST, _MOST_NAMES = 4096, 1000
# How many pixels a parser's places wobble, and for how many frames it may miss a piece of scenery.
_WOBBLE, _PATIENCE = 3, 30
_LATER = 4


class Parsed(NamedTuple):
    path: Path
    sizes: dict[str, tuple[int, int]]
    frames: list[tuple[list[str], Words]]
    """The names of each frame's sprites, and their places."""
    screen: tuple[int, int]


def read_parsed(path: Path) -> Parsed:
    table = read_table(path)
    if "w" not in table or "h" not in table:
        raise InputError("a table of sprites needs the columns frame, spritename, x, y, w and h", path)
    numbers = np.column_stack([table.numbers(name, whole) for name in ("tick", "x", "y", "w", "h")])
    table.refuse(np.isnan(numbers).any(axis=1) | (table["kind"].codes == BLANK), "a value is missing")
    table.refuse((numbers[:, 3:] < 1).any(axis=1), "a sprite's width and height must be at least 1")
    table.refuse((abs(numbers[:, 1:]) > _LARGEST).any(axis=1), f"a place or size is over {_LARGEST} pixels")
    order = np.argsort(numbers[:, 0], kind="stable")
    rows, codes = numbers[order].astype(np.int32), table["kind"].codes[order]
    names = [word.rpartition(".")[0] or word for word in table["kind"].words]
    if len(names) > _MOST_NAMES:
        raise InputError(f"names {len(names):,} sprites; the most is {_MOST_NAMES:,}", path)
    cuts = np.flatnonzero(np.diff(rows[:, 0])) + 1
    frames = [
        ([names[c] for c in some], own[:, 1:3])
        for some, own in zip(np.split(codes, cuts), np.split(rows, cuts), strict=True)
    ]
    sizes = {names[code]: (w, h) for code, (w, h) in zip(codes.tolist(), rows[:, 3:].tolist(), strict=True)}
    width, height = (rows[:, 1:3] + rows[:, 3:]).max(axis=0).clip(1).tolist()
    return Parsed(path, sizes, frames, (width, height))


def akin(looks: Sequence[Look]) -> Pairs:
    """With no colours to go by, looks may be of one kind if their sizes and their names are like."""
    pairs, names = similar_sizes([look.size for look in looks]), [look.name.lower() for look in looks]
    for one, other in np.argwhere(np.triu(pairs, 1)).tolist():
        shared = SequenceMatcher(None, names[one], names[other]).find_longest_match().size
        pairs[one, other] = pairs[other, one] = shared >= min(4, len(names[one]), len(names[other]))
    return pairs


def _numbered(parsed: Parsed, looks: Sequence[Look]) -> Iterator[Words]:
    """Each frame's rows of look, x and y, for these looks alone."""
    numbers = {look.name: number for number, look in enumerate(looks)}
    for names, places in parsed.frames:
        rows = np.column_stack([[numbers.get(name, -1) for name in names], places]).astype(np.int32)
        yield rows[rows[:, 0] >= 0]


def _camera(known: Words, rows: Words, last: Words, reach: int) -> Words | None:
    """The camera's place that lays the most rows on known ones. Common sprites count for less."""
    old, new = close_pairs(known, rows + np.array([0, *last]), reach)
    places, weights = known[old, 1:3] - rows[new, 1:], 1 / np.sqrt(np.bincount(rows[:, 0])[rows[new, 0]])
    spots, shape = tuple((places - last + reach).T), (2 * reach + 1,) * 2

    def agreeing(amounts: NDArray[np.float64]) -> NDArray[np.float64]:
        """For each place, the sum over those within a pixel of it."""
        votes = np.bincount(np.ravel_multi_index(spots, shape), amounts, shape[0] ** 2).reshape(shape)
        sums = cv2.boxFilter(votes, -1, (3, 3), normalize=False, borderType=cv2.BORDER_CONSTANT)
        return np.asarray(sums[spots], np.float64)

    if not len(places) or agreeing(np.ones(len(places))).max() < 0.25 * len(rows):
        return None
    best = places[(agreeing(weights) - 0.02 * abs(places - last).sum(axis=1)).argmax()]
    return np.asarray(np.median(places[abs(places - best).max(axis=1) <= 1], axis=0).round(), np.int32)


def _steadied(
    frames: Iterator[Words], screen: tuple[int, int], patience: int
) -> Iterator[tuple[bool, Words, Words]]:
    """For each frame: whether a scene begins, the camera, and the sprites as first seen, gaps filled."""
    known, camera, shown = np.empty((0, 4), np.int32), np.zeros(2, np.int32), np.empty((0, 3), np.int32)
    for number, rows in enumerate(frames):
        found = _camera(known, rows, camera, screen[0] // 12) if len(rows) and len(known) else camera
        fresh = found is None or not number
        camera, known = (np.zeros(2, np.int32), known[:0]) if found is None else (found, known)
        rows = rows + np.array([0, *camera], np.int32)
        old, new = close_pairs(known, rows, _WOBBLE)
        same = abs(known[old, 1:3] - rows[new, 1:]).sum(axis=1) <= _WOBBLE
        known[:, 3] += 1
        known[old[same], 3] = 0
        kept = (known[:, 3] <= patience) & (known[:, 1] >= camera[0]) & (known[:, 1] < camera[0] + screen[0])
        known = np.vstack([known[kept], np.pad(np.delete(rows, new[same], axis=0), ((0, 0), (0, 1)))])
        shown = shown if np.array_equal(shown, known[:, :3]) else known[:, :3].copy()
        yield fresh, camera, shown


def _blank(name: str, size: tuple[int, int]) -> Look:
    return Look(np.full((size[1], size[0], 3), 128, np.uint8), np.ones(size[::-1], np.bool_), name)


def sheet_of(tables: Sequence[Parsed]) -> Sheet:
    """Blank looks, sorted into those that move and those that are scenery."""
    looks = [
        _blank(*pair) for pair in {n: size for table in tables for n, size in table.sizes.items()}.items()
    ]
    sightings = []
    for table in tables:
        frames = list(_numbered(table, looks))
        for rows, (fresh, camera, _) in zip(frames, _steadied(iter(frames), table.screen, 0), strict=True):
            sightings.append(Sighting(fresh, (0, 0), rows + np.array([0, *camera], np.int32), rows[:0]))
    sizes = np.array([look.size for look in looks], np.int32)
    kinds = cast_sprites(sightings, sizes, akin(looks), alike(looks), ()).kinds
    # A parser's scenery wobbles and slides too, but it is mostly found again in the same place.
    groups = np.where(kinds < 0, len(looks) + np.arange(len(looks)), kinds)
    stays, seen = np.zeros((2, 2 * len(looks)))
    for now, later in zip(sightings, sightings[_LATER:], strict=False):
        one, other = (np.column_stack([groups[s.sprites[:, 0]], s.sprites[:, 1:]]) for s in (now, later))
        np.add.at(stays, one[np.unique(close_pairs(one, other, _WOBBLE)[0]), 0], 1)
        np.add.at(seen, one[:, 0], 1)
    still = stays[groups] > 0.5 * seen[groups]
    names = Counter(name for table in tables for names, _ in table.frames for name in names)
    cell = min(tables[0].sizes.get(names.most_common(1)[0][0], (8, 8)))
    moving = tuple(looks[n] for n in np.flatnonzero(~still & (kinds >= 0)))
    return Sheet(moving, (_blank("", (cell, cell)), *(looks[n] for n in np.flatnonzero(still))))


def sightings_of(parsed: Parsed, sheet: Sheet) -> Iterator[Sighting]:
    scenery = _steadied(_numbered(parsed, sheet.tiles), parsed.screen, _PATIENCE)
    pairs, sizes = akin(sheet.sprites), np.array([look.size for look in sheet.sprites]).reshape(-1, 2)
    for rows, (fresh, camera, tiles) in zip(_numbered(parsed, sheet.sprites), scenery, strict=True):
        # A parser may report one thing twice, in two like poses.
        twins = pairs[rows[:, None, 0], rows[:, 0]] & (
            abs(rows[:, None, 1:] - rows[:, 1:]) < sizes[rows[:, 0]] / 3
        ).all(axis=2)
        rows = rows[~np.triu(twins, 1).any(axis=0)] + np.array([0, *camera], np.int32)
        yield Sighting(fresh, (int(camera[0]), int(camera[1])), rows, tiles)
