"""Sprites from blobs: what differs from the mosaic is cut out, and cuts that are alike are averaged."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from rulescout.core.kernel import Words, entry, kernel
from rulescout.vision.colours import CHANGED, UNLIKE, between, gap, gaps, joined
from rulescout.vision.matching import Mask
from rulescout.vision.reading import Frame
from rulescout.vision.sheet import Look

_LARGEST, _PLAY = 64, 2
_SIDE = _LARGEST + 4 * _PLAY
_MOST_PILES = 600
_ALIKE = 3
_LEAST_TRAVEL = 6
_GHOSTLY = 0.2
# The columns of a pile: its first blob's size, and how many blobs it holds.
_WIDTH, _HEIGHT, _COUNT = range(3)


class Blob(NamedTuple):
    box: tuple[int, int, int, int]
    """Left, top, right and bottom in the scene."""
    picture: Frame
    outline: Mask
    hue: tuple[float, ...]
    """Its mean colour."""


@entry
def _ghostly(frame: Frame, scenery: Frame, outline: Mask, left: int, top: int) -> float:
    """The share of a blob's border that is an edge in the scenery and none in the frame.

    Such a blob is a hole: the mosaic holds something, such as a gem, that has since been taken.
    """
    border = hollow = 0
    for y in range(len(outline)):
        for x in range(outline.shape[1]):
            for way in range(4 if outline[y, x] else 0):
                down, right = y + (way == 0) - (way == 1), x + (way == 2) - (way == 3)
                if not (0 <= down < len(outline) and 0 <= right < outline.shape[1] and outline[down, right]):
                    now = between(frame, top + y, left + x, frame, top + down, left + right)
                    then = between(scenery, top + y, left + x, scenery, top + down, left + right)
                    border, hollow = border + 1, hollow + (2 * now < CHANGED < then)
    return hollow / border


def blobs(frame: Frame, scenery: Frame, known: NDArray[np.bool_], camera: tuple[int, int]) -> Iterator[Blob]:
    """Each whole thing that stands before the scenery."""
    scenery = np.ascontiguousarray(scenery)
    apart = ((gaps(frame, scenery) > CHANGED) & known).astype(np.uint8)
    knit = cv2.dilate(apart, np.ones((2, 2), np.uint8))
    for contour in cv2.findContours(knit, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, w, h = cv2.boundingRect(contour)
        inside = x > 0 and y > 0 and x + w < frame.shape[1] and y + h < frame.shape[0]
        if inside and w * h >= 12 and 1 < min(w, h) <= max(w, h) <= _LARGEST:
            box, own = np.s_[y : y + h - 1, x : x + w - 1], np.zeros((h - 1, w - 1), np.uint8)
            cv2.drawContours(own, [contour], 0, (1,), cv2.FILLED, offset=(-x, -y))
            outline = apart[box] & own
            whole = known[y - 1 : y + h + 1, x - 1 : x + w + 1].all() and outline.sum() >= max(4, w * h // 6)
            if whole and _ghostly(frame, scenery, outline, x, y) < _GHOSTLY:
                left, top = x + camera[0], y + camera[1]
                yield Blob(
                    (left, top, left + w, top + h),
                    frame[box].copy(),
                    outline,
                    cv2.mean(frame[box], outline)[:3],
                )


def travellers(frames: Iterable[Iterable[Blob]]) -> Iterator[Blob]:
    """The blobs that get somewhere. Blinking scenery and the flicker of compression stay where they are."""
    chains: list[list[Blob]] = []
    recent: list[tuple[int, list[Blob]]] = []
    for number, found in enumerate(frames):
        recent = [(seen, chain) for seen, chain in recent if seen >= number - 3]
        ends = np.array([chain[-1].box for _, chain in recent]).reshape(-1, 4)
        hues = np.array([chain[-1].hue for _, chain in recent]).reshape(-1, 3)
        for blob in found:
            distances = abs(ends - blob.box).max(axis=1) + abs(hues - blob.hue).sum(axis=1) / 3
            at = int(distances.argmin()) if len(ends) else 0
            if len(ends) and distances[at] <= 18 and recent[at][0] < number:
                recent[at] = number, recent[at][1]
                recent[at][1].append(blob)
            else:
                chains.append([blob])
                recent.append((number, chains[-1]))
    for chain in chains:
        boxes = np.array([blob.box for blob in chain])
        # One that merely grows or shrinks keeps a side where it was.
        low, high = np.percentile(boxes, [10, 90], axis=0)
        if len(chain) >= 6 and (high - low).reshape(2, 2).min(axis=0).max() >= _LEAST_TRAVEL:
            yield from chain


@kernel
def _distance(blob: Frame, outline: Mask, pile: Words, size: Words, x: int, y: int, limit: int) -> int:
    """The summed gaps with the blob's corner at x, y. A pixel that only one of them owns counts as unlike."""
    total, count = 0, size[_COUNT]
    for row in range(_PLAY, max(2 * _PLAY + size[_HEIGHT], y + len(blob)) + 1):
        for column in range(_PLAY, max(2 * _PLAY + size[_WIDTH], x + blob.shape[1]) + 1):
            owners, down, right = pile[row, column, 3], row - y, column - x
            inside = 0 <= down < len(blob) and 0 <= right < blob.shape[1]
            if 2 * owners <= count:
                total += UNLIKE * (inside and outline[down, right])
            elif inside:
                light, red, blue = pile[row, column, 0], pile[row, column, 1], pile[row, column, 2]
                total += gap(blob, down, right, light // owners, red // owners, blue // owners)
            else:
                total += UNLIKE
        if total >= limit:
            break
    return total


@entry
def _file(blob: Frame, outline: Mask, piles: Words, sizes: Words, spare: int, alike: int) -> int:
    """Add a blob to the pile that it is most like, or else begin pile `spare` with it."""
    height, width = outline.shape
    best, left, top, least = spare, 2 * _PLAY, 2 * _PLAY, 0
    for owned in outline.flat:
        least += alike * int(owned)
    for number in range(len(sizes)):
        size = sizes[number]
        if size[_COUNT] and abs(size[_WIDTH] - width) <= _PLAY and abs(size[_HEIGHT] - height) <= _PLAY:
            for y in range(_PLAY, 3 * _PLAY + 1):
                for x in range(_PLAY, 3 * _PLAY + 1):
                    distance = _distance(blob, outline, piles[number], size, x, y, least)
                    if distance < least:
                        best, left, top, least = number, x, y, distance
    pile, size = piles[best], sizes[best]
    if not size[_COUNT]:
        size[_WIDTH], size[_HEIGHT] = width, height
    size[_COUNT] += 1
    for y in range(height):
        for x in range(width):
            for channel in range(4 if outline[y, x] else 0):
                pile[top + y, left + x, channel] += blob[y, x, channel] if channel < 3 else 1
    return best


class Piles:
    """A bounded number of piles of blobs. Each sums its blobs' colours and counts who owns each pixel."""

    def __init__(self) -> None:
        self._piles = np.zeros((_MOST_PILES, _SIDE, _SIDE, 4), np.int32)
        self._sizes = np.zeros((_MOST_PILES, 3), np.int32)

    def add(self, blob: Blob, noise: float) -> None:
        counts = self._sizes[:, _COUNT]
        if counts.all():
            rare = counts <= np.median(counts)
            self._piles[rare] = self._sizes[rare] = 0
        alike = round(_ALIKE + 3.5 * noise)
        _file(blob.picture, blob.outline, self._piles, self._sizes, int(counts.argmin()), alike)

    def looks(self, fewest: int) -> list[tuple[Look, int]]:
        """The mean and the size of each pile of at least so many blobs, the largest pile first."""
        found, counts = [], self._sizes[:, _COUNT]
        for number in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= fewest)]:
            pile = self._piles[number]
            colours = (pile[..., :3] / np.maximum(pile[..., 3:], 1)).round().astype(np.uint8)
            if (mask := 2 * pile[..., 3] > counts[number]).any():
                found.append((Look(joined(colours), mask).trimmed(), int(counts[number])))
        return found
