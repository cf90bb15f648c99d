"""Footage that nothing was tuned on: the bundled platform game, on levels and with whims drawn from a seed.

python benchmarks/footage_inputs.py PATH FRAMES [SEED [WIDTH HEIGHT]]
"""

import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from random import Random

import av
import cv2
import numpy as np

from rulescout.studies.video.demonstration import Demonstration

# The game numbers its own levels from 0 to 9, but it can draw a level for any number.
UNSEEN_LEVELS = range(10, 10_000)
FEWEST_FRAMES = 900  # No level takes fewer.


def play(frames: int, seed: int) -> Iterator[np.ndarray]:
    """One unseen level after another."""
    *levels, last = Random(seed).sample(UNSEEN_LEVELS, frames // FEWEST_FRAMES + 2)
    return islice(Demonstration(levels, seed, last), frames)


def fitted(frame: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Enlarged to fill a screen of this width and height, with black bars where it cannot."""
    scale = min(size[0] / frame.shape[1], size[1] / frame.shape[0])
    large = cv2.resize(frame, None, fx=scale, fy=scale, interpolation=cv2.INTER_NEAREST_EXACT)
    wide, tall = size[0] - large.shape[1], size[1] - large.shape[0]
    bars = tall // 2, tall - tall // 2, wide // 2, wide - wide // 2
    return cv2.copyMakeBorder(large, *bars, cv2.BORDER_CONSTANT)


def write_video(path: Path | str, frames: int, seed: int = 0, size: tuple[int, int] = (256, 192)) -> None:
    """H.264 at 60 frames a second. The game's own size is the default; (1280, 720) is 720p."""
    with av.open(str(path), "w") as movie:
        stream = movie.add_stream("h264", 60, {"crf": "20", "preset": "superfast"})
        stream.width, stream.height, stream.pix_fmt = *size, "yuv420p"
        for frame in play(frames, seed):
            planes = cv2.cvtColor(fitted(frame, size), cv2.COLOR_RGB2YUV_I420)
            movie.mux(stream.encode(av.VideoFrame.from_ndarray(planes, "yuv420p")))
        movie.mux(stream.encode())


if __name__ == "__main__":
    numbers = [int(word) for word in sys.argv[2:]]
    write_video(sys.argv[1], *numbers[:2], size=tuple(numbers[2:]) or (256, 192))
