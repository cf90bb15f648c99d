"""Ridge's levels. Each is a row of pieces, drawn by its number."""

from random import Random

import numpy as np

from rulescout.core.kernel import Words

CELL, ROWS = 16, 11
# Bare sky, soil, turf, a stone, a plank, thorns, a gem, the goal, a shrub and a cloud. `b` is a beetle.
MARKS = ".#=SP^*Gsc"
SKY, SOIL, TURF, STONE, PLANK, THORNS, GEM, GOAL, SHRUB, CLOUD = range(len(MARKS))
LEVELS = tuple(range(10))

# Rows from the top down, ending with the ground.
_START = "..c..... ........ ........ ........ .s....s. ========"
_END = "......G... ......G... ......G... ......G... ......G... ..s...G... =========="
_PIECES = (
    "...**... ........ ........ ===..===",
    "....*.... ......... .s....... ===...===",
    ".S.....S.. .S..b..S.. ==========",
    "...*... ....... ...^..s =======",
    "....**.... ...PPPP... .......... ...^^^.... ==========",
    "....==... ...=##... ..=###.s. ==####===",
    "...SSS..... ........... ........... .s......b.S ===========",
    "..*..*..... ..PP..PP... ........... ==.......==",
)
_PIECES_A_LEVEL = 12


def _drawn(piece: str, random: Random) -> list[str]:
    rows = piece.split()
    rows.append(rows[-1].replace("=", "#"))
    rows = ["." * len(rows[0])] * (ROWS - len(rows)) + rows
    height, at = random.randrange(3), random.randrange(len(rows[0]))
    rows[height] = f"{rows[height][:at]}c{rows[height][at + 1 :]}"
    return rows


def layout(level: int) -> tuple[Words, list[tuple[int, int]]]:
    """A level's cells by row and column, and the column and row of each beetle."""
    random = Random(level)
    middle = random.sample(_PIECES * 2, _PIECES_A_LEVEL)
    rows = [
        "".join(parts) for parts in zip(*(_drawn(p, random) for p in (_START, *middle, _END)), strict=True)
    ]
    beetles = [(x, y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark == "b"]
    return np.array([[max(0, MARKS.find(mark)) for mark in row] for row in rows], np.int32), beetles
