"""The frames of a video, a GIF or a folder of pictures, one at a time and as they were saved."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

import numpy as np
from numpy.typing import NDArray
from PIL import Image, UnidentifiedImageError

from rulescout.core.errors import InputError

if TYPE_CHECKING:
    from av.container import InputContainer

Frame = NDArray[np.uint8]
"""Rows by columns by three colours."""

_PICTURES = (".png", ".jpg", ".jpeg", ".bmp", ".gif", ".webp", ".tif", ".tiff", ".ppm")
# Formats in which FFmpeg follows links to other files and addresses, or draws a text file as a picture.
_NO_VIDEOS = ("tty", "hls", "concat", "dash", "bin", "idf", "xbin", "adf")
_USUAL_RATE = 60.0


class Source(Protocol):
    """Something that can be played any number of times."""

    name: str
    rate: float
    """Frames a second."""
    damage: str
    """Why it could not be read to its end, once that is known."""

    def __iter__(self) -> Iterator[Frame]:
        """In red, green and blue."""


def pictures_in(folder: Path) -> list[Path]:
    """The pictures in a folder, with `2.png` before `10.png`."""
    files = (f for f in folder.iterdir() if f.suffix.lower() in _PICTURES and not f.name.startswith("."))
    return sorted(files, key=lambda f: re.sub(r"\d+", lambda digits: digits[0].zfill(20), f.name))


def read_picture(file: Path, mode: str) -> Frame:
    try:
        with Image.open(file) as picture:
            return np.array(picture.convert(mode))
    except (UnidentifiedImageError, OSError, Image.DecompressionBombError):
        raise InputError("cannot be read as a picture", file) from None


class Folder:
    def __init__(self, path: Path) -> None:
        self.name, self.rate, self.damage = str(path), _USUAL_RATE, ""
        self._files = pictures_in(path)
        if not self._files:
            raise InputError(f"holds no pictures ({', '.join(_PICTURES)})", path)
        self._shape = read_picture(self._files[0], "RGB").shape

    def __iter__(self) -> Iterator[Frame]:
        for number, file in enumerate(self._files):
            try:
                frame = read_picture(file, "RGB")
            except InputError:
                self.damage = f"{file.name} cannot be read, so only the {number:,} frames before it were used"
                return
            if frame.shape != self._shape:
                raise InputError(f"differs in size from {self._files[0].name}", file)
            yield frame


class Video:
    def __init__(self, path: Path) -> None:
        import av

        self.name, self.damage, self._path = str(path), "", path
        try:
            with self._opened() as movie:
                if movie.format.name in _NO_VIDEOS or not movie.streams.video:
                    raise InputError("is not a video", path)
                stream = movie.streams.video[0]
                self.rate = float(stream.average_rate or stream.guessed_rate or _USUAL_RATE)
                lasts = movie.duration / av.time_base if movie.duration else 0
                self._promised = stream.frames or (len(movie.streams) == 1) * round(lasts * self.rate)
        except av.FFmpegError:
            cause = "is not a video that can be read"
            if path.suffix.lower() in (".mp4", ".mov"):
                cause += ". If it was cut off, it has lost the index that an MP4 keeps at its end"
            raise InputError(cause, path) from None
        except OSError as error:
            raise InputError(f"cannot be read: {error.strerror}", path) from None

    @contextmanager
    def _opened(self) -> Iterator["InputContainer"]:
        import av

        with (
            self._path.open("rb") as file,
            av.open(file, "r", options={"protocol_whitelist": "none"}) as movie,
        ):
            yield movie

    def __iter__(self) -> Iterator[Frame]:
        import av
        from av.video.reformatter import VideoReformatter

        count, broken, size, time, converter = 0, False, None, 0.0, VideoReformatter()
        with self._opened() as movie:
            movie.streams.video[0].thread_type = "FRAME"  # It decodes ahead while a frame is studied.
            try:
                for frame in movie.decode(video=0):
                    size = size or (frame.width, frame.height)
                    yield np.asarray(
                        converter.reformat(frame, *size, "rgb24", threads=1).to_ndarray(), np.uint8
                    )
                    count, time = count + 1, frame.time or 0
            except av.FFmpegError:
                broken = True
        if not count:
            raise InputError("holds no frame that can be read", self._path)
        # With a variable rate there are fewer frames than the rate promises, but they last as long.
        if broken or max(count, time * self.rate) < 0.98 * self._promised - 2:
            self.damage = f"it is cut off or damaged, so only its first {count:,} frames were used"


def open_source(path: Path) -> Source:
    if not path.exists():
        raise InputError("no such file or folder", path)
    if path.is_file() and not path.stat().st_size:
        raise InputError("is not a video: it is empty", path)
    return Folder(path) if path.is_dir() else Video(path)
