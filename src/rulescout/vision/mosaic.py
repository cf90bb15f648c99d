"""The scenery without what moves in front of it: the median of frames laid where the camera was."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from rulescout.core.kernel import Words, entry
from rulescout.vision.camera import Camera
from rulescout.vision.colours import split
from rulescout.vision.reading import Frame

# A stretch is all that is held in memory. Its mosaic needs few of its frames, but well spread.
_STRETCH, _LAYERS, _FEWEST_LAYERS = 240, 31, 5
_WIDEST_TRAVEL = 1000


@dataclass
class Stretch:
    """Consecutive frames of one scene, in brightness and chroma."""

    scene: int
    frames: list[Frame] = field(default_factory=list)
    cameras: list[tuple[int, int]] = field(default_factory=list)


@dataclass(frozen=True)
class Mosaic:
    picture: Frame
    known: NDArray[np.bool_]
    """The pixels that enough frames showed."""
    x: int
    y: int
    """Its corner in the scene."""
    scene: int

    def behind(self, camera: tuple[int, int], frame: Frame) -> tuple[slice, slice]:
        x, y = camera[0] - self.x, camera[1] - self.y
        return np.s_[y : y + frame.shape[0], x : x + frame.shape[1]]


def stretches(frames: Iterable[Frame], camera: Camera) -> Iterator[Stretch]:
    stretch, x, y = Stretch(-1), 0, 0
    for frame in map(split, frames):
        step = camera.follow(frame)
        x, y = (0, 0) if step is None else (x + step[0], y + step[1])
        far = step and abs(x - stretch.cameras[0][0]) + abs(y - stretch.cameras[0][1]) > _WIDEST_TRAVEL
        if step is None or far or len(stretch.frames) == _STRETCH:
            if len(stretch.frames) >= _FEWEST_LAYERS:
                yield stretch
            stretch = Stretch(stretch.scene + (step is None))
        stretch.frames.append(frame)
        stretch.cameras.append((x, y))
    if len(stretch.frames) >= _FEWEST_LAYERS:
        yield stretch


@entry
def _median(
    layers: Frame, corners: Words, top: int, bottom: int, keys: Words, out: Frame, depth: Words
) -> None:
    for y in range(out.shape[0]):
        for x in range(out.shape[1]):
            count = 0
            for layer in range(len(layers)):
                row, column = y - corners[layer, 1], x - corners[layer, 0]
                if top <= row < bottom and 0 <= column < layers.shape[2]:
                    # Sorted by brightness first, so that the median is a colour that was really there.
                    key, at = 0, count
                    for channel in range(3):
                        key = key << 8 | layers[layer, row, column, channel]
                    while at and keys[at - 1] > key:
                        keys[at], at = keys[at - 1], at - 1
                    keys[at], count = key, count + 1
            depth[y, x] = count
            for channel in range(3 if count else 0):
                out[y, x, channel] = keys[count // 2] >> 8 * (2 - channel) & 255


def mosaic_of(stretch: Stretch, view: tuple[int, int]) -> Mosaic:
    chosen = np.unique(np.linspace(0, len(stretch.frames) - 1, _LAYERS).astype(int))
    cameras = np.array(stretch.cameras, np.int32)
    corner = cameras.min(axis=0)
    shape = np.add(stretch.frames[0].shape[:2], np.ptp(cameras, axis=0)[::-1])
    picture, depth = np.zeros((*shape, 3), np.uint8), np.zeros(shape, np.int32)
    layers = np.array([stretch.frames[at] for at in chosen])
    _median(layers, cameras[chosen] - corner, *view, np.empty(_LAYERS, np.int32), picture, depth)
    return Mosaic(picture, depth >= _FEWEST_LAYERS, int(corner[0]), int(corner[1]), stretch.scene)
