"""How alike two pixels are. Frames are compared in brightness and chroma, which compression treats apart."""

import cv2
import numpy as np
from numpy.typing import NDArray

from rulescout.core.kernel import entry, kernel
from rulescout.vision.reading import Frame

# Pixels further apart than this are simply different, so that a few of them cannot outweigh the rest.
UNLIKE = 60
CHANGED = 30
_NAMES = {
    "black": (0, 0, 0), "grey": (128, 128, 128), "white": (245, 245, 245), "red": (200, 30, 30),
    "orange": (235, 130, 40), "brown": (130, 70, 25), "yellow": (230, 215, 60), "green": (50, 160, 40),
    "teal": (40, 160, 160), "blue": (60, 90, 220), "purple": (130, 60, 170), "pink": (240, 160, 180),
}  # fmt: skip


def split(frame: Frame) -> Frame:
    """From red, green and blue to brightness and two chromas."""
    return np.asarray(cv2.cvtColor(frame, cv2.COLOR_RGB2YCrCb), np.uint8)


def joined(frame: Frame) -> Frame:
    return np.asarray(cv2.cvtColor(frame, cv2.COLOR_YCrCb2RGB), np.uint8)


def colour_name(pixels: Frame) -> str:
    """The everyday name of the commonest colour among some red, green and blue pixels."""
    distances = ((pixels.reshape(-1, 1, 3).astype(int) - list(_NAMES.values())) ** 2).sum(axis=2)
    return list(_NAMES)[np.bincount(distances.argmin(axis=1), minlength=1).argmax()]


@kernel
def gap(frame: Frame, y: int, x: int, light: int, red: int, blue: int) -> int:
    """Chroma counts for less, since video stores it at half the resolution."""
    row, column = np.uint32(y), np.uint32(x)
    chroma = abs(np.int64(frame[row, column, 1]) - red) + abs(np.int64(frame[row, column, 2]) - blue)
    return min(UNLIKE, int(abs(np.int64(frame[row, column, 0]) - light) + (3 * chroma >> 3)))


@kernel
def between(frame: Frame, y: int, x: int, other: Frame, other_y: int, other_x: int) -> int:
    row, column = np.uint32(other_y), np.uint32(other_x)
    light, red, blue = other[row, column, 0], other[row, column, 1], other[row, column, 2]
    return gap(frame, y, x, int(np.int64(light)), int(np.int64(red)), int(np.int64(blue)))


@entry
def _gaps(frame: Frame, other: Frame, out: NDArray[np.uint8]) -> None:
    for y in range(out.shape[0]):
        for x in range(out.shape[1]):
            out[y, x] = between(frame, y, x, other, y, x)


def gaps(frame: Frame, other: Frame) -> NDArray[np.uint8]:
    """How far apart two pictures are at each pixel."""
    out = np.empty(frame.shape[:2], np.uint8)
    _gaps(np.ascontiguousarray(frame), np.ascontiguousarray(other), out)
    return out
