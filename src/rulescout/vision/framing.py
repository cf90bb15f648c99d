"""Undoing what recording did to a game's picture: bars around it, scaling, and frames shown twice."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import cv2
import numpy as np
from numpy.typing import NDArray

from rulescout.vision.reading import Frame, Source

_SURVEYED, _EVERY = 720, 45
_FEWEST_PIXELS, _MOST_PIXELS = 140, 512
_LONGEST_REPEAT = 3


@dataclass(frozen=True)
class Framing:
    recorded: tuple[int, int]
    """Width and height, like `size`."""
    bars: tuple[int, int]
    """The thickness of those at the sides, and of those above and below."""
    size: tuple[int, int]
    """In the game's own pixels."""

    @property
    def scale(self) -> float:
        return (self.recorded[1] - 2 * self.bars[1]) / self.size[1]

    def undo(self, frame: Frame) -> Frame:
        (width, height), (side, top) = self.recorded, self.bars
        # Linear resizing reads the middle of each enlarged pixel, where its colour is purest.
        return np.asarray(cv2.resize(frame[top : height - top, side : width - side], self.size), np.uint8)


def _bar(greys: NDArray[np.uint8]) -> int:
    """The columns at both sides that are all of the corner's colour, in every frame."""
    corner = int(greys[0, 0, 0])
    plain = (greys.max(axis=(0, 1)) < corner + 40) & (greys.min(axis=(0, 1)) > corner - 40)
    return int(np.argmin(plain & plain[::-1]))


def _loss(lines: NDArray[np.float32], width: int) -> float:
    """What is lost by shrinking lines to a width and enlarging them again, as a share of their contrast."""
    small = cv2.resize(lines, (width, len(lines)))
    ways = cv2.INTER_NEAREST_EXACT, cv2.INTER_LINEAR, cv2.INTER_CUBIC, cv2.INTER_AREA
    loss = min(
        ((cv2.resize(small, lines.shape[::-1], interpolation=way) - lines) ** 2).mean() for way in ways
    )
    return float((loss + 1e-3) / ((np.diff(small) ** 2).mean() + 1e-3))


def _own_width(greys: NDArray[np.uint8], likely: int = 0) -> int:
    """How many pixels wide the pictures were before they were enlarged."""
    width = greys.shape[2]
    lines = np.ascontiguousarray(greys[:, :: max(1, greys.shape[1] // 120)].reshape(-1, width), np.float32)
    widths = np.arange(_FEWEST_PIXELS, int(width / 1.4) + 1)
    candidates: set[int] = set()
    # Enlarged pixels leave a regular beat in the edges, or if they were smoothed, in the bends.
    for order in (1, 2) if len(widths) else ():
        beat = abs(np.fft.fft(abs(np.diff(lines, order)).sum(axis=0), width))[widths]
        candidates.update(widths[np.argsort(-beat)[:4]].tolist())
    for own in sorted(candidates):
        # Sparse tiles lose little at a width that fits their grid, so a small picture needs more proof.
        if _loss(lines, own) < (0.04 if width > _MOST_PIXELS else 0.025):
            return min(
                {*range(own - 4, own + 5), likely if 0 < likely < 1.5 * own else own},
                key=lambda near: _loss(lines, near),
            )
    return int(width)


def _change(frame: Frame, earlier: Frame) -> int:
    """How many pixels differ by more than compression would make them."""
    return int(np.count_nonzero(cv2.absdiff(frame, earlier) > 40))


def _repeats(changes: list[int]) -> float:
    """The share of frames that stand still in the midst of the liveliest motion."""
    if len(changes) < 8:
        return 0
    around = np.lib.stride_tricks.sliding_window_view(changes, 2 * _LONGEST_REPEAT + 1)
    bustle = np.minimum(around[:, :_LONGEST_REPEAT].max(axis=1), around[:, -_LONGEST_REPEAT:].max(axis=1))
    lively = bustle > np.percentile(bustle, 90) / 2
    share = (around[lively, _LONGEST_REPEAT] < 0.02 * bustle[lively]).mean() if lively.any() else 0
    return float(share) if share > 0.1 else 0


class Footage:
    """A source's distinct frames, in the game's own pixels. `like` is other footage of the same game."""

    def __init__(self, source: Source, like: "Footage | None" = None) -> None:
        self.source, greys, changes, earlier = source, [], list[int](), None
        for number, frame in enumerate(islice(source, _SURVEYED)):
            if number % _EVERY == 0 or number == 1:
                greys.append(cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY))
            step = max(1, len(frame) // 240)
            small = np.ascontiguousarray(frame[::step, ::step, 1])
            changes += [] if earlier is None else [_change(small, earlier)]
            earlier = small
        self._repeats = _repeats(changes)
        self.rate = source.rate * (1 - self._repeats)
        """Distinct frames a second."""
        self.framing = self._framing(np.array(greys))
        if like is not None:
            same = like.framing.recorded == self.framing.recorded
            self.framing = like.framing if same else replace(self.framing, size=like.framing.size)
        self.skip = 1
        """Only one frame in so many is shown, to match slower footage."""
        self.most: int | None = None
        """No more frames than this are shown. It may be lowered while they are."""
        self._cut = False

    @property
    def shortfall(self) -> str:
        """Why not all of the source was shown, if it was not."""
        return f"only its first {self.most:,} frames were used" if self._cut else self.source.damage

    @staticmethod
    def _framing(greys: NDArray[np.uint8]) -> Framing:
        _, height, width = greys.shape
        side, top = _bar(greys), _bar(greys.swapaxes(1, 2))
        inner = greys[:, top : height - top, side : width - side]
        across = _own_width(inner)
        size = across, _own_width(inner.swapaxes(1, 2), round(inner.shape[1] * across / inner.shape[2]))
        whole = inner.shape[2], inner.shape[1]
        if size[0] == whole[0] or size[1] == whole[1]:
            # Enlarging along one axis alone is rare. Wide pixels and stripes in a game's own art are not.
            size = size if max(whole) > 300 and not np.mod(whole, size).any() else whole
        shrink = -(-max(size) // _MOST_PIXELS)
        return Framing((width, height), (side, top), (max(1, size[0] // shrink), max(1, size[1] // shrink)))

    def __iter__(self) -> Iterator[Frame]:
        for shown, frame in enumerate(islice(self._distinct(), 0, None, self.skip)):
            self._cut = shown == self.most
            if self._cut:
                return
            yield frame

    def _distinct(self) -> Iterator[Frame]:
        earlier, shown = None, 0.0
        # Where frames come in twos, a true standstill of four frames is two ticks.
        longest = min(_LONGEST_REPEAT + 1, np.ceil(1 / (1 - min(self._repeats, 0.9)) - 0.2))
        for frame in map(self.framing.undo, self.source):
            if (
                self._repeats
                and earlier is not None
                and shown < max(2, longest)
                and _change(frame, earlier) < 6
            ):
                shown += 1
                continue
            earlier, shown = frame, 1
            yield frame
