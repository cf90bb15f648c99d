"""What the avatar senses: one kind in each cell around it, and the way it faces."""

import numpy as np

from rulescout.core.kernel import Words, entry, kernel
from rulescout.core.observation import ID, KIND, H, Observation, W, X, Y

SIDES = ("above", "left", "below", "right")
NOTHING, OFF_SCREEN = -1, -2


@kernel
def _cells_away(offset: int, cell: int) -> tuple[int, bool]:
    """An offset in whole cells, and whether it is within a third of a cell of that."""
    cells = (2 * offset + cell) // (2 * cell)
    return cells, 3 * abs(offset - cells * cell) <= cell


@kernel
def _paint(table: Words, avatar: int, width: int, height: int, cell: int, counts: Words, grid: Words) -> None:
    """Fill a square grid whose middle cell is the avatar's. Where kinds share a cell, the rarest shows."""
    me, reach = table[avatar], len(grid) // 2
    x, y = me[X] + me[W] // 2, me[Y] + me[H] // 2
    for row in range(len(grid)):
        for column in range(len(grid)):
            inside = 0 <= x + (column - reach) * cell < width and 0 <= y + (row - reach) * cell < height
            grid[row, column] = NOTHING if inside else OFF_SCREEN
    for kind in range(len(counts)):
        counts[kind] = 0
    for index in range(len(table)):
        counts[table[index, KIND]] += 1
    for index in range(len(table)):
        dx, dy = table[index, X] + table[index, W] // 2 - x, table[index, Y] + table[index, H] // 2 - y
        if index == avatar or max(abs(dx), abs(dy)) > reach * cell + cell // 3:
            continue
        (across, in_column), (down, in_row) = _cells_away(dx, cell), _cells_away(dy, cell)
        if in_column and in_row:
            kind, shown = table[index, KIND], grid[reach + down, reach + across]
            if shown < 0 or (counts[kind], kind) < (counts[shown], shown):
                grid[reach + down, reach + across] = kind


@entry
def look(table: Words, avatar: int, width: int, height: int, cell: int, counts: Words, grid: Words) -> int:
    """Paint the grid around the object whose id is `avatar`, and return its row, or -1."""
    for index in range(len(table)):
        if table[index, ID] == avatar:
            _paint(table, index, width, height, cell, counts, grid)
            return index
    return -1


@entry
def sense(
    table: Words, avatar: int, width: int, height: int, cell: int, counts: Words, grid: Words
) -> tuple[bool, int, int, tuple[int, int, int, int]]:
    """Whether the avatar is there, its x and y, and the kinds beside it. The grid is three cells wide."""
    row = look(table, avatar, width, height, cell, counts, grid)
    beside = grid[0, 1], grid[1, 0], grid[2, 1], grid[1, 2]
    return row >= 0, table[row, X] if row >= 0 else 0, table[row, Y] if row >= 0 else 0, beside


def arguments(seen: Observation) -> tuple[Words, int, int, int, int, Words]:
    """What `look` and `sense` take before their grid."""
    avatar = -1 if seen.avatar is None else seen.avatar
    return seen.table, avatar, seen.width, seen.height, seen.cell, np.empty(len(seen.kinds), np.int32)
