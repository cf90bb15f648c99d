"""Saving an episode as a GIF or an MP4."""

import math
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, repeat
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from rulescout.core.errors import InputError
from rulescout.core.extras import need_extra
from rulescout.core.files import replacing
from rulescout.core.observation import Observation
from rulescout.report.pictures import captioned, fitting_scale, picture
from rulescout.studies.wording import status
from rulescout.worlds.looks import Looks

_MOST_FPS = 50  # Browsers slow down a faster GIF.


def check_movie_path(path: str | os.PathLike[str]) -> None:
    """Refuse a file name that `save_movie` would, so that a caller can find out before playing."""
    suffix = Path(path).suffix.lower()
    if suffix not in _WRITERS:
        raise InputError("a movie's name must end in .gif or .mp4", Path(path))
    if suffix == ".mp4":
        need_extra("video", "saving an MP4")


def save_movie(
    observations: Sequence[Observation],
    path: str | os.PathLike[str],
    fps: int = 8,
    scale: int | None = None,
    heats: Sequence[ArrayLike | None] | None = None,
) -> None:
    """Save a frame for each observation, and hold the last for a second. `heats` has a map for each."""
    check_movie_path(path)
    if not observations:
        raise InputError("a movie needs at least one observation", Path(path))
    if not 1 <= fps <= _MOST_FPS:
        raise InputError(f"a movie runs at 1 to {_MOST_FPS} frames a second, not {fps}")
    if heats is not None and len(heats) != len(observations):
        raise InputError(f"there are {len(heats)} heat maps for {len(observations)} observations")
    frames = _frames(
        observations,
        [None] * len(observations) if heats is None else heats,
        scale or min(map(fitting_scale, observations)),
    )
    with replacing(Path(path)) as draft:
        _WRITERS[Path(path).suffix.lower()](_holding_last(frames, fps), draft, fps)


def _frames(
    observations: Sequence[Observation], heats: Sequence[ArrayLike | None], scale: int
) -> Iterator[Image.Image]:
    looks = Looks(observations[:1])
    # Video codecs need even sides.
    width = 2 * max(math.ceil(seen.width * scale / seen.cell / 2) for seen in observations)
    height = 2 * max(math.ceil(seen.height * scale / seen.cell / 2) for seen in observations)
    for seen, heat in zip(observations, heats, strict=True):
        # A copy, or each observation would keep its objects cached.
        image = picture(replace(seen), looks, scale, heat)
        yield captioned(image, status(seen), (width, height))


def _holding_last(frames: Iterator[Image.Image], times: int) -> Iterator[Image.Image]:
    for frame in frames:
        yield frame
    yield from repeat(frame, times)


def _write_gif(frames: Iterator[Image.Image], path: Path, fps: int) -> None:
    indexed = (frame.quantize(method=Image.Quantize.FASTOCTREE) for frame in frames)
    next(indexed).save(path, "GIF", save_all=True, append_images=indexed, duration=1000 / fps, loop=0)


def write_mp4(
    frames: Iterator[Image.Image | NDArray[np.uint8]], path: Path, fps: int, preset: str = "veryfast"
) -> None:
    import av

    raw = (av.VideoFrame.from_ndarray(np.asarray(frame), "rgb24") for frame in frames)
    first = next(raw)
    with path.open("wb") as file, av.open(file, "w", format="mp4") as movie:
        stream = movie.add_stream("h264", fps, {"preset": preset})
        stream.width, stream.height, stream.pix_fmt = first.width, first.height, "yuv420p"
        for frame in chain([first], raw):
            movie.mux(stream.encode(frame))
        movie.mux(stream.encode())


_WRITERS: dict[str, Callable[[Iterator[Image.Image], Path, int], None]] = {
    ".gif": _write_gif,
    ".mp4": write_mp4,
}
