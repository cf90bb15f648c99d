"""Finding the objects near a place without going through them all."""

from math import isqrt
from typing import NamedTuple

import numpy as np

from rulescout.core.kernel import Words, kernel, routine


class Nearby(NamedTuple):
    """Boxes, each listed under the square of the screen that holds its top-left corner."""

    span: int
    """The side of a square. Boxes larger than that share one more list, which every search goes through."""
    columns: int
    rows: int
    heads: Words
    links: Words
    found: Words


def nearby(count: int, width: int, height: int, cell: int) -> Nearby:
    """Empty, with room for `count` boxes."""
    span = max(2 * cell, isqrt(width * height // (count + 1)))
    columns, rows = width // span + 1, height // span + 1
    heads = np.full(columns * rows + 1, -1, np.int32)
    return Nearby(span, columns, rows, heads, np.empty(count, np.int32), np.empty(count, np.int32))


@kernel
def _band(index: Nearby, pixel: int, bands: int) -> int:
    return min(max(pixel, 0) // index.span, bands - 1)


@kernel
def enlist(index: Nearby, number: int, left: int, top: int, right: int, bottom: int) -> None:
    square = _band(index, top, index.rows) * index.columns + _band(index, left, index.columns)
    if max(right - left, bottom - top) > index.span:
        square = len(index.heads) - 1
    index.links[number], index.heads[square] = index.heads[square], number


@kernel
def _collect(index: Nearby, square: int, count: int) -> int:
    number = index.heads[square]
    while number >= 0:
        index.found[count] = number
        number, count = index.links[number], count + 1
    return count


@routine
def around(index: Nearby, left: int, top: int, right: int, bottom: int) -> int:
    """Put in `found` every box that overlaps this one, with some that do not, and count them."""
    count = _collect(index, len(index.heads) - 1, 0)
    first, last = _band(index, left - index.span, index.columns), _band(index, right - 1, index.columns)
    for row in range(_band(index, top - index.span, index.rows), _band(index, bottom - 1, index.rows) + 1):
        for column in range(first, last + 1):
            count = _collect(index, row * index.columns + column, count)
    return count
