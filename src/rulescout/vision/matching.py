"""Finding known sprites in a frame."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from rulescout.core.kernel import Words, entry, kernel
from rulescout.vision.colours import CHANGED, UNLIKE, between, gap
from rulescout.vision.reading import Frame
from rulescout.vision.sheet import Look

Mask = NDArray[np.uint8]
# The columns of what is found.
LOOK, LEFT, TOP, MISFIT = range(4)
# The columns of a stencil, and of its pixels.
_FIRST, _RIM, _END, _WIDTH, _HEIGHT = range(5)
_ROW, _COLUMN, _LIGHT, _RED, _BLUE = range(5)
# Mean gaps between pixels: the most for a match, for a loose one, and what a pixel must beat to be of use.
CLOSE, _LOOSE, _WORTH = 19, 44, 30
_NO_MATCH = 1 << 20
_MOST_CANDIDATES = 20_000


def _pixels(look: Look) -> tuple[Words, int]:
    """A look's pixels, shuffled so that a mismatch shows early. A plain look is followed by its rim.

    A patch of one colour fits anywhere inside a larger one, unless its rim is required to differ.
    """
    places = np.random.default_rng(0).permutation(np.argwhere(look.mask))
    colours = look.colours[tuple(places.T)]
    pixels = np.hstack([places, colours])
    middle = np.median(colours, axis=0)
    tiles = look.name and look.mask.all() and min(look.size) >= 8  # It may well lie among its like.
    if not tiles and np.percentile(abs(colours[:, 0] - middle[0]), 70) < CHANGED:
        padded = np.pad(look.mask, 1).astype(np.uint8)
        rim = np.argwhere(cv2.dilate(padded, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))) > padded) - 1
        pixels = np.vstack([pixels, np.hstack([rim, np.tile(middle, (len(rim), 1))])])
    return pixels.astype(np.int32), len(places)


@kernel
def _open(taken: Mask, y: int, x: int) -> bool:
    return 0 <= y < taken.shape[0] and 0 <= x < taken.shape[1] and not taken[np.uint32(y), np.uint32(x)]


@kernel
def _misfit(frame: Frame, taken: Mask, pixels: Words, stencil: Words, x: int, y: int, limit: int) -> int:
    """The mean gap, in sixteenths, over the pixels that are on the screen and that nothing else has taken."""
    total = used = 0
    for index in range(stencil[_FIRST], stencil[_RIM]):
        row, column = y + pixels[index, _ROW], x + pixels[index, _COLUMN]
        if _open(taken, row, column):
            total += gap(frame, row, column, pixels[index, _LIGHT], pixels[index, _RED], pixels[index, _BLUE])
            used += 1
            if total > limit * used + 3 * UNLIKE:
                return _NO_MATCH
    if 5 * used < 2 * (stencil[_RIM] - stencil[_FIRST]):
        return _NO_MATCH
    blurred = 0
    for index in range(stencil[_RIM], stencil[_END]):
        row, column = y + pixels[index, _ROW], x + pixels[index, _COLUMN]
        if _open(taken, row, column):
            light, red, blue = pixels[index, _LIGHT], pixels[index, _RED], pixels[index, _BLUE]
            blurred += max(0, CHANGED - gap(frame, row, column, light, red, blue))
    misfit = 16 * total // used + 64 * blurred // max(1, stencil[_END] - stencil[_RIM])
    return misfit if misfit <= 16 * limit else _NO_MATCH


@kernel
def _take(taken: Mask, pixels: Words, stencil: Words, x: int, y: int) -> None:
    for index in range(stencil[_FIRST], stencil[_RIM]):
        row, column = y + pixels[index, _ROW], x + pixels[index, _COLUMN]
        if _open(taken, row, column):
            taken[row, column] = 1


@kernel
def _stirring(sums: Words, left: int, top: int, right: int, bottom: int) -> int:
    return int(sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left])


@entry
def _scan(
    frame: Frame, taken: Mask, pixels: Words, stencils: Words, sums: Words, spans: Words, out: Words
) -> int:
    """Try looks wherever they cover enough stirring pixels, whose running sums are `sums`.

    A span is a look, and the first and last x and y at which to try it.
    """
    count, height, width = 0, frame.shape[0], frame.shape[1]
    for span in spans:
        stencil = stencils[span[LOOK]]
        w, h, least = stencil[_WIDTH], stencil[_HEIGHT], 1 + (stencil[_RIM] - stencil[_FIRST]) // 10
        left, right = min(width, max(0, span[LEFT])), max(0, min(width, span[LEFT + 2] + w))
        top, bottom = min(height, max(0, span[TOP])), max(0, min(height, span[TOP + 2] + h))
        if _stirring(sums, left, top, right, bottom) < least:
            continue
        for y in range(max(span[TOP], -h // 2), min(span[TOP + 2] + 1, height - h // 3)):
            top, bottom = max(0, y), min(height, y + h)
            for x in range(max(span[LEFT], -w // 2), min(span[LEFT + 2] + 1, width - w // 3)):
                left, right = max(0, x), min(width, x + w)
                if _stirring(sums, left, top, right, bottom) < least:
                    continue
                misfit = _misfit(frame, taken, pixels, stencil, x, y, CLOSE)
                if misfit != _NO_MATCH and count < len(out):
                    out[count, LOOK], out[count, LEFT], out[count, TOP] = span[LOOK], x, y
                    out[count, MISFIT] = misfit
                    count += 1
    return count


@entry
def _choose(frame: Frame, taken: Mask, pixels: Words, stencils: Words, candidates: Words) -> int:
    """Keep, at the front, each candidate in turn that still fits where those before it have left room."""
    count = 0
    for index in range(len(candidates)):
        look, x, y = candidates[index, LOOK], candidates[index, LEFT], candidates[index, TOP]
        misfit = _misfit(frame, taken, pixels, stencils[look], x, y, CLOSE)
        if misfit != _NO_MATCH:
            _take(taken, pixels, stencils[look], x, y)
            candidates[count, LOOK], candidates[count, LEFT], candidates[count, TOP] = look, x, y
            candidates[count, MISFIT] = misfit
            count += 1
    return count


@entry
def _grope(
    frame: Frame, backdrop: Frame, taken: Mask, pixels: Words, stencils: Words, looks: Words, around: Words
) -> bool:
    """Replace `around`, which is a look, a place and a reach, with the best loose match near it."""
    was, reach, best = stencils[around[LOOK]], around[MISFIT], 0
    middle, foot = around[LEFT] + was[_WIDTH] // 2, around[TOP] + was[_HEIGHT]
    for look in looks:
        stencil = stencils[look]
        for dy in range(-reach, reach + 1):
            for dx in range(-reach, reach + 1):
                x, y = middle - stencil[_WIDTH] // 2 + dx, foot - stencil[_HEIGHT] + dy
                misfit = _misfit(frame, taken, pixels, stencil, x, y, _LOOSE)
                if misfit == _NO_MATCH:
                    continue
                # It must explain the frame better than the backdrop does, or it could settle on any scenery.
                apart = used = 0
                for index in range(stencil[_FIRST], stencil[_RIM]):
                    row, column = y + pixels[index, _ROW], x + pixels[index, _COLUMN]
                    if _open(taken, row, column):
                        apart, used = apart + between(frame, row, column, backdrop, row, column), used + 1
                merit = apart - used * misfit // 16 - 8 * (abs(dx) + abs(dy))
                if merit > max(best, 6 * used):
                    best, around[LOOK], around[LEFT], around[TOP], around[MISFIT] = merit, look, x, y, misfit
    if best:
        _take(taken, pixels, stencils[around[LOOK]], around[LEFT], around[TOP])
    return best > 0


class Matcher:
    def __init__(self, looks: Sequence[Look]) -> None:
        parts = [_pixels(look) for look in looks]
        starts = np.cumsum([0, *(len(pixels) for pixels, _ in parts)])
        self._pixels = np.vstack([np.empty((0, 5), np.int32), *(pixels for pixels, _ in parts)])
        rows = [(starts[n], starts[n] + parts[n][1], starts[n + 1], *k.size) for n, k in enumerate(looks)]
        self._stencils = np.array(rows, np.int32).reshape(-1, 5)
        self._candidates = np.empty((_MOST_CANDIDATES, 4), np.int32)
        self.taken: Mask
        """The pixels of the last frame that belong to what was found in it."""

    @property
    def plain(self) -> NDArray[np.bool_]:
        """For each look, whether it is nearly of one colour."""
        return np.asarray(self._stencils[:, _END] > self._stencils[:, _RIM])

    def find(
        self,
        frame: Frame,
        stirring: Mask | None = None,
        hidden: NDArray[np.bool_] | None = None,
        likely: Words | None = None,
    ) -> Words:
        """Rows of look, x, y and misfit, the surest first. Only where pixels stir is anything looked for.

        `likely` are spans to try first. What they account for need not be searched with every look.
        """
        self.taken = np.zeros(frame.shape[:2], np.uint8) if hidden is None else hidden.astype(np.uint8)
        stirring = 1 - self.taken if stirring is None else stirring
        first = np.empty((0, 4), np.int32)
        if likely is not None and len(likely):
            first = self._within(frame, stirring, likely)
            stirring = np.asarray(stirring > cv2.dilate(self.taken, np.ones((3, 3), np.uint8)), np.uint8)
        outlines, _ = cv2.findContours(
            cv2.dilate(stirring, np.ones((3, 3), np.uint8)), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
        )
        boxes = np.array([cv2.boundingRect(outline) for outline in outlines], np.int32).reshape(-1, 4)
        boxes, sizes = boxes[boxes[:, 2] * boxes[:, 3] > 12, None], self._stencils[:, _WIDTH:]
        spans = np.empty((len(boxes), len(sizes), 5), np.int32)
        spans[..., LOOK], spans[..., 1:3] = np.arange(len(sizes)), boxes[..., :2] - sizes + 1
        spans[..., 3:] = boxes[..., :2] + boxes[..., 2:4] - 1
        return np.vstack([first, self._within(frame, stirring, spans.reshape(-1, 5))])

    def _within(self, frame: Frame, stirring: Mask, spans: Words) -> Words:
        if not len(spans):
            return self._candidates[:0]
        shared, sums = (
            (frame, self.taken, self._pixels, self._stencils),
            np.asarray(cv2.integral(stirring), np.int32),
        )
        found = self._candidates[: _scan(*shared, sums, spans, self._candidates)]
        areas = (self._stencils[:, _RIM] - self._stencils[:, _FIRST])[found[:, LOOK]]
        found = found[np.argsort(areas * (found[:, MISFIT] - 16 * _WORTH), kind="stable")]
        return found[: _choose(*shared, found)]

    def grope(self, frame: Frame, backdrop: Frame, around: Words, looks: Words) -> bool:
        """After `find`, look for something that is half hidden or in a pose that the sheet lacks."""
        return _grope(frame, backdrop, self.taken, self._pixels, self._stencils, looks, around)
