"""Pictures of a moment in a game."""

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw, ImageFont

from rulescout.core.errors import InputError
from rulescout.core.observation import Observation
from rulescout.worlds.looks import COLOURS, GROUND, Looks
from rulescout.worlds.painter import paint

_WIDEST, _LARGEST_CELL = 720, 40
_CAPTION_HEIGHT = 28
_COLD, _HOT = np.array([40, 70, 220, 40]), np.array([255, 110, 20, 150])


def fitting_scale(seen: Observation) -> int:
    """Pixels to a cell that make a picture of a comfortable size."""
    return max(1, min(_LARGEST_CELL, _WIDEST * seen.cell // max(seen.width, seen.height)))


def picture(
    seen: Observation, looks: Looks | None = None, scale: int | None = None, heat: ArrayLike | None = None
) -> Image.Image:
    """Draw an observation. Pictures that share `looks` draw a kind alike.

    `heat[row, column]` tints each cell, from blue at the least value to orange at the greatest. NaN is clear.
    """
    image = Image.fromarray(paint(seen, looks or Looks(), scale or fitting_scale(seen)))
    if heat is not None:
        tint = _tint(seen, heat).resize(image.size, Image.Resampling.NEAREST)
        image.paste(tint, mask=tint)
    return image


def _tint(seen: Observation, heat: ArrayLike) -> Image.Image:
    values, cells = np.asarray(heat, float), (-(-seen.height // seen.cell), -(-seen.width // seen.cell))
    if values.shape != cells:
        raise InputError(
            f"the heat map has shape {values.shape}, but the level's rows and columns are {cells}"
        )
    known = np.isfinite(values)
    tint = np.zeros((*cells, 4), np.uint8)
    if known.any():
        warmth = (values[known] - values[known].min()) / (np.ptp(values[known]) or 1)
        tint[known] = _COLD + np.outer(warmth, _HOT - _COLD)
    return Image.fromarray(tint)


def captioned(image: Image.Image, text: str, size: tuple[int, int]) -> Image.Image:
    """A picture padded to `size`, with a line of text under it."""
    framed = Image.new("RGB", (size[0], size[1] + _CAPTION_HEIGHT), GROUND)
    framed.paste(image)
    place = 8, size[1] + _CAPTION_HEIGHT // 2
    ImageDraw.Draw(framed).text(place, text, COLOURS["white"], ImageFont.load_default(15), anchor="lm")
    return framed
