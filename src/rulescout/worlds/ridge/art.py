"""Ridge's pictures, drawn from boxes, ovals and triangles."""

from functools import cache

import numpy as np
from PIL import Image, ImageDraw

from rulescout.vision.sheet import Look
from rulescout.worlds.ridge.engine import TALL, WIDE
from rulescout.worlds.ridge.levels import CELL

SKY_COLOUR, BAR_COLOUR = (170, 215, 235), (30, 35, 60)
_EARTH = (
    "box #7a5230 0 0 15 15; box #4d3018 2 3 5 4; box #4d3018 9 10 13 11;"
    "box #b08850 10 2 11 3; box #b08850 3 11 4 13"
)
_TILES = (
    "",
    _EARTH,
    f"{_EARTH}; box #3f9b3a 0 0 15 4; box #1d5c22 0 5 15 5; box #a5e06a 2 0 4 1; box #a5e06a 10 0 13 1",
    "box #3c4048 0 0 15 15; box #80858f 1 1 14 14; box #c4c8d0 2 2 13 3; box #50545c 4 8 9 9",
    "box #5a3010 0 0 15 5; box #e0a040 1 1 14 4; box #5a3010 2 6 3 9; box #5a3010 12 6 13 9",
    "peak #502060 0 15 3 3 6 15; peak #802880 5 15 8 1 11 15; peak #502060 10 15 13 4 15 15",
    "peak #c01848 3 8 8 2 12 8; peak #701030 3 8 8 14 12 8; box #ffffff 7 5 8 6",
    "box #202020 4 0 11 15; box #ffffff 4 0 7 7; box #ffffff 8 8 11 15",
    "oval #2f7d5a 0 6 9 17; oval #58b070 6 3 15 17; box #f0f090 9 7 10 8",
    "oval #ffffff 0 6 9 12; oval #ffffff 5 3 15 12; box #90a8d0 3 12 12 12",
)
_HERO = (
    "box #203080 2 6 9 10; oval #f8e0a0 2 1 10 6; box #e02020 1 0 9 1; box #101010 8 3 8 4;"
    "box #f8d020 0 7 3 8"
)
_LEGS = (
    "3 11 4 13; box #101010 7 11 8 13",
    "0 11 3 13; box #101010 8 11 11 12",
    "4 11 7 13",
    "0 10 2 13; box #101010 9 9 11 11",
)
_BEETLE = "oval #281838 0 1 11 12; oval #e87818 3 0 11 10; box #281838 7 1 7 10; box #ffffff 1 4 2 5"
_FEET = ("1 12 3 13; box #281838 8 12 10 13", "4 12 7 13")
STANDING, STRIDING, PASSING, LEAPING = range(len(_LEGS))


def _drawn(shapes: str, size: tuple[int, int]) -> Look:
    picture = Image.new("RGBA", size)
    pen = ImageDraw.Draw(picture)
    for shape, colour, *numbers in map(str.split, filter(None, shapes.split(";"))):
        draw = pen.rectangle if shape == "box" else pen.ellipse if shape == "oval" else pen.polygon
        draw([int(number) for number in numbers], fill=colour)
    pixels = np.array(picture)
    return Look(pixels[..., :3], pixels[..., 3] > 0)


@cache
def tile(cell: int) -> Look:
    return _drawn(_TILES[cell], (CELL, CELL))


@cache
def walker(hero: bool, pose: int, turned: bool) -> Look:
    shapes = f"{_HERO}; box #101010 {_LEGS[pose]}" if hero else f"{_BEETLE}; box #281838 {_FEET[pose]}"
    look = _drawn(shapes, (WIDE, TALL))
    return Look(look.picture[:, ::-1], look.mask[:, ::-1]) if turned else look


@cache
def status_bar(level: int, score: int, width: int) -> Look:
    picture = Image.new("RGB", (width, CELL), BAR_COLOUR)
    pen = ImageDraw.Draw(picture)
    pen.fontmode = "1"
    pen.text((8, 2), f"RIDGE {level}", "#ffffff")
    pen.text((width - 64, 2), f"SCORE {score:03}", "#f8d020")
    return Look(np.array(picture), np.ones((CELL, width), np.bool_))
