"""Drawing an observation, with no display and no image files."""

import math
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from rulescout.core.kernel import entry
from rulescout.core.observation import ID, KIND, H, Observation, W, X, Y
from rulescout.worlds.looks import GROUND, Look, Looks, faded

_SIDE = 100  # Shapes are drawn on a square of this side, then scaled.

Frame = NDArray[np.uint8]
Points = list[tuple[float, float]]


def _around(corners: int, *radii: float) -> Points:
    """A regular polygon, or a star if there are two radii."""
    steps = corners * len(radii)
    rays = [(radii[step % len(radii)], 2 * math.pi * step / steps) for step in range(steps)]
    return [(50 + radius * math.sin(angle), 50 - radius * math.cos(angle)) for radius, angle in rays]


def _mirrored(*left: tuple[float, float]) -> Points:
    return [*left, *((_SIDE - x, y) for x, y in reversed(left))]


_POLYGONS = {
    "diamond": _around(4, 42),
    "triangle": _mirrored((50, 12), (10, 84)),
    "star": _around(5, 45, 21),
    "hexagon": _around(6, 42),
    "cross": _mirrored((50, 36), (27, 13), (13, 27), (36, 50), (13, 73), (27, 87), (50, 64)),
    "wings": _mirrored(
        (50, 38), (41, 24), (38, 42), (4, 22), (10, 62), (24, 54), (32, 70), (42, 64), (50, 82)
    ),
}


def _draw_ground(pen: ImageDraw.ImageDraw, look: Look) -> None:
    base, mark = faded(look.colour, 0.42), faded(look.colour, 0.6)
    pen.rectangle((0, 0, _SIDE, _SIDE), base)
    match look.shape:
        case "tile":
            pen.rounded_rectangle((7, 7, 92, 92), 8, mark)
        case "bricks":
            for box in [(3, 3, 96, 46), (-9, 53, 46, 96), (53, 53, 109, 96)]:
                pen.rounded_rectangle(box, 6, faded(look.colour, 0.52))
        case "dotted":
            for x, y in [(25, 25), (75, 25), (50, 50), (25, 75), (75, 75)]:
                pen.ellipse((x - 10, y - 10, x + 10, y + 10), mark)
        case "striped":
            for x in (6, 39, 72):
                pen.rectangle((x, 0, x + 22, _SIDE), mark)
        case "waves":
            for y in (27, 77):
                pen.line([(x, y + 5 * math.sin(x * math.pi / 25)) for x in range(-2, 104, 2)], mark, 5)


def _draw_thing(pen: ImageDraw.ImageDraw, look: Look, facing: tuple[int, int]) -> None:
    colour = look.colour
    match look.shape:
        case "face":
            pen.ellipse((9, 9, 91, 91), colour, "white", 5)
            for side in (-14, 14):
                x, y = 50 + side + 13 * facing[0], 46 + 15 * facing[1]
                pen.ellipse((x - 6, y - 10, x + 6, y + 10), GROUND)
        case "ring":
            pen.ellipse((13, 13, 87, 87), None, colour, 15)
        case "square":
            pen.rounded_rectangle((14, 14, 86, 86), 10, faded(colour, 0.7), colour, 9)
        case "drop":
            pen.ellipse((24, 38, 76, 90), colour)
            pen.polygon(_mirrored((50, 8), (27, 52)), colour)
        case "key":
            pen.ellipse((6, 30, 46, 70), None, colour, 11)
            for box in [(42, 44, 94, 55), (66, 50, 75, 70), (85, 50, 94, 74)]:
                pen.rectangle(box, colour)
        case "arch":
            pen.rounded_rectangle((16, 8, 84, 96), 33, colour, corners=(True, True, False, False))
            pen.ellipse((62, 52, 75, 65), GROUND)
        case shape:
            pen.polygon(_POLYGONS[shape], colour)


@lru_cache(maxsize=4096)
def stamp(look: Look, width: int, height: int, facing: tuple[int, int] = (0, 0)) -> Image.Image:
    """A picture of one kind, on a clear background. It is shared, so do not draw on it."""
    image = Image.new("RGBA", (_SIDE, _SIDE), (*look.colour, 0))
    if look.is_ground:
        _draw_ground(ImageDraw.Draw(image), look)
    else:
        _draw_thing(ImageDraw.Draw(image), look, facing)
    return image.resize((width, height), Image.Resampling.BOX)


@lru_cache(maxsize=4096)
def _pixels(look: Look, width: int, height: int, facing: tuple[int, int]) -> Frame:
    return np.array(stamp(look, width, height, facing))


@entry
def _lay(frame: Frame, picture: Frame, places: NDArray[np.int64]) -> None:
    """Blend a picture into the frame at each x and y."""
    for place in range(len(places)):
        left, top = places[place, 0], places[place, 1]
        for y in range(max(0, -top), min(len(picture), len(frame) - top)):
            for x in range(max(0, -left), min(picture.shape[1], frame.shape[1] - left)):
                cover = np.int64(picture[y, x, 3])
                for channel in range(3):
                    under = frame[top + y, left + x, channel] * (255 - cover)
                    frame[top + y, left + x, channel] = (picture[y, x, channel] * cover + under + 127) // 255


def paint(seen: Observation, looks: Looks, scale: int) -> Frame:
    """An observation at `scale` pixels to a cell."""
    width, height = (round(side * scale / seen.cell) for side in (seen.width, seen.height))
    frame = np.empty((height, width, 3), np.uint8)
    frame[:1] = GROUND
    frame[1:] = frame[:1]  # Far quicker than repeating one pixel.
    rows = seen.table[looks.stacked(seen)].astype(np.int64)
    places, sides = rows[:, X : Y + 1], rows[:, W : H + 1]
    rows = rows[((-sides < places) & (places < (seen.width, seen.height))).all(axis=1)]
    rows[:, X:] = np.round(rows[:, X:] * scale / seen.cell)
    rows[:, W:] = rows[:, W:].clip(1, 2 * max(width, height))
    rows[:, ID] = rows[:, ID] == seen.avatar
    # Neighbours in the stack that look alike are laid together.
    alike = rows[:, [ID, KIND, W, H]]
    starts = np.flatnonzero(np.diff(alike, axis=0, prepend=-1).any(axis=1)).tolist()
    places = np.ascontiguousarray(rows[:, X : Y + 1])
    for (start, end), (steered, kind, w, h) in zip(
        pairwise([*starts, len(rows)]), alike[starts].tolist(), strict=True
    ):
        look = looks[seen.kinds[kind]]
        picture = (
            _pixels(Look(look.colour, "face"), w, h, seen.facing) if steered else _pixels(look, w, h, (0, 0))
        )
        _lay(frame, picture, places[start:end])
    return frame
