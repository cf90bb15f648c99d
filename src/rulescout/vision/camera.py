"""The camera's motion from frame to frame, cuts, and the status bars that do not move with it."""

import cv2
import numpy as np
from numpy.typing import NDArray

from rulescout.core.kernel import entry, kernel
from rulescout.vision.reading import Frame

Grey = NDArray[np.uint8]
Step = tuple[int, int]

_REACH = 20
_LINES = 3
_NOISE, _CAP = 8, 48
_CUT = 0.16
# A step must explain more than one sprite could, or on a bare backdrop the camera would follow that sprite.
_ONE_SPRITE = 2000


@kernel
def _line_cost(now: Grey, then: Grey, y: int, dx: int, dy: int, margin: int) -> int:
    total = np.int32(0)
    line, source = now[y, margin : now.shape[1] - margin], then[y + dy, margin + dx :]
    for x in range(len(line)):
        apart = int(abs(np.int16(line[x]) - np.int16(source[x])))
        total += np.int32(min(max(apart, _NOISE), _CAP) - _NOISE)
    return int(total)


@entry
def _best_step(now: Grey, then: Grey, top: int, bottom: int, step: NDArray[np.int64]) -> float:
    """Improve `step` along x, y and x again. Returns how unlike the frames still are, from 0 to 1."""
    reach = min(_REACH, now.shape[1] // 4, (bottom - top) // 4)
    least, last_x, last_y = 1 << 60, step[0], step[1]
    for turn in range(4):
        axis, start_x, start_y = turn & 1 ^ 1, step[0], step[1]
        for tried in range(-reach, reach + 1) if turn else range(2):
            dx, dy = (start_x, tried) if axis else (tried, start_y)
            if not turn:
                dx, dy = start_x * tried, start_y * tried
            # Where the picture repeats itself or is bare, the camera most likely goes on as it did.
            cost, lines = 8 * (abs(dx - last_x) + abs(dy - last_y) + abs(dx) + abs(dy)), 0
            cost += _ONE_SPRITE * (dx != 0 or dy != 0)
            first, last = max(top, top - dy), min(bottom, bottom - dy)
            for y in range(first, last, _LINES):
                cost, lines = cost + _line_cost(now, then, y, dx, dy, reach), lines + 1
                if cost >= least:
                    break
            else:
                cost = cost * (bottom - top) // (last - first)
            if cost < least:
                least, step[0], step[1] = cost, dx, dy
    return float(least * _LINES / ((bottom - top) * (now.shape[1] - 2 * reach) * (_CAP - _NOISE)))


@entry
def _vote(now: Grey, then: Grey, dx: int, dy: int, votes: NDArray[np.int64]) -> None:
    """Add, for each line, what holding it still costs and what moving it costs."""
    for y in range(max(0, -dy), min(len(now), len(now) - dy)):
        votes[0, y] += _line_cost(now, then, y, 0, 0, abs(dx))
        votes[1, y] += _line_cost(now, then, y, dx, dy, abs(dx))


class Camera:
    """`view` is the span of lines that move with the camera. If none is given, it is found on the way."""

    def __init__(self, height: int, view: tuple[int, int] | None = None) -> None:
        self.view = view or (0, height)
        self._votes = None if view else np.zeros((2, height), np.int64)
        self._then: Grey | None = None
        self._step = np.zeros(2, np.int64)

    def cut(self) -> None:
        """Take the next frame as the start of a scene."""
        self._then = None

    def follow(self, frame: Frame) -> Step | None:
        """How far the camera has moved since the last frame, or None if a scene begins."""
        now, then = np.ascontiguousarray(frame[..., 0]), self._then
        self._then = now
        if then is None or _best_step(now, then, *self.view, self._step) > _CUT:
            self._step[:] = 0
            return None
        dx, dy = self._step.tolist()
        if self._votes is not None and (dx or dy):
            _vote(now, then, dx, dy, self._votes)
            self.view = _moving_lines(*self._votes)
        return dx, dy


def _moving_lines(still: NDArray[np.int64], moved: NDArray[np.int64]) -> tuple[int, int]:
    """The span between the status bars: the outer lines that are best held still."""
    gain, third = moved - still, len(still) // 3
    gain = np.where(np.minimum(moved, still) * 2 < np.maximum(moved, still), gain, 0) - moved.max() // 200 - 1
    top, bottom = (int(np.argmax(np.cumsum([0, *side[:third]]))) for side in (gain, gain[::-1]))
    return top, len(still) - bottom


def shifted(picture: Frame, step: Step, view: tuple[int, int]) -> Frame:
    """What the camera shows after a step. The unseen strip repeats the old picture's edge."""
    (dx, dy), out, lines = step, picture.copy(), picture[view[0] : view[1]]
    if dx or dy:
        height, width = lines.shape[:2]
        pads = max(0, -dy), max(0, dy), max(0, -dx), max(0, dx)
        wide = cv2.copyMakeBorder(lines, *pads, cv2.BORDER_REPLICATE)
        out[view[0] : view[1]] = wide[pads[1] : pads[1] + height, pads[3] : pads[3] + width]
    return out
