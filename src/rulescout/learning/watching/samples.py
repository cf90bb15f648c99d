"""Footage as a table with a row for each moving thing in each frame."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from rulescout.core.observation import ID, KIND, H, W, X, Y
from rulescout.learning.watching.smoothing import arcs_along, noise_of, usual_accelerations
from rulescout.vision.moments import LOOK, Moment, Setting

Numbers = NDArray[np.int64]
Flags = NDArray[np.bool_]

UP, LEFT, DOWN, RIGHT = range(4)
AXIS_OF, SIGN_OF = np.array([1, 0, 1, 0]), np.array([-1, -1, 1, 1])


class Samples:
    """Rows go by id, then by time, so the row after a `linked` one is the same thing a tick later."""

    def __init__(self, moments: Sequence[Moment], setting: Setting) -> None:
        self.moments, self.setting = moments, setting
        counts = [len(moment.things) for moment in moments]
        table, ticks = (
            np.vstack([m.things for m in moments]).astype(int),
            np.repeat(range(len(counts)), counts),
        )
        order = np.lexsort((ticks, table[:, ID]))
        self.rows_at = np.split(np.argsort(order), np.cumsum(counts)[:-1])
        """For each moment, the rows of its things."""
        table, self.tick = table[order], ticks[order]
        self.id, self.kind, self.look = table[:, ID], table[:, KIND], table[:, LOOK]
        self.place, self.size = table[:, X : Y + 1], table[:, W : H + 1]
        self.feet = self.place + self.size * [0.5, 1]
        self.scene = np.cumsum([moment.fresh for moment in moments])[self.tick]
        self.on_screen = self.place - np.array([moment.camera for moment in moments])[self.tick]
        same = (np.diff(self.id) == 0) & (np.diff(self.scene) == 0)
        self.first, self.last = np.append(True, ~same), np.append(~same, True)
        self.linked = np.append(same & (np.diff(self.tick) == 1), False)
        self.step = np.where(self.linked[:, None], np.roll(self.place, -1, axis=0) - self.place, 0)
        self.born = self._latest(self.first)
        self.since = self._latest(self.first | (self.look != np.roll(self.look, 1)))
        self.after = self.step.astype(float)
        """The speed with which it leaves."""
        self.blur = np.ones_like(self.after)
        """How far off the change of speed may be. Within a long arc it is well known."""
        self.arcs, self.noise = np.zeros(setting.movers), np.zeros(setting.movers)
        self._smooth()
        self.known = self.linked & np.roll(self.linked, 1)
        """Whether both speeds are known."""
        self.before = np.where(np.roll(self.linked, 1)[:, None], np.roll(self.after, 1, axis=0), 0)

    def __len__(self) -> int:
        return len(self.tick)

    def _latest(self, marks: Flags) -> Numbers:
        """For each row, the tick of the last marked one."""
        return np.asarray(self.tick[np.maximum.accumulate(np.where(marks, np.arange(len(self)), 0))])

    def _smooth(self) -> None:
        runs = [slice(a, b) for a, b in pairwise([0, *(np.flatnonzero(~self.linked) + 1)]) if b - a > 1]
        for kind in range(1, self.setting.movers):
            own = [run for run in runs if self.kind[run.start] == kind]
            paths = [[self.place[run, axis].astype(float) for run in own] for axis in range(2)]
            noise = self.noise[kind] = noise_of([*paths[0], *paths[1]])
            for axis, along in enumerate(paths):
                found = [arcs_along(path, noise) for path in along]
                if usual := usual_accelerations(found):
                    found = [arcs_along(path, noise, usual) for path in along]
                for run, (speeds, lengths, starts) in zip(own, found, strict=True):
                    rows = slice(run.start, run.stop - 1)
                    self.after[rows, axis] = speeds
                    self.blur[rows, axis] = np.sqrt(noise) * np.where(starts, 1, 0.1 + 4 / lengths**1.5)
                    self.arcs[kind] += starts.sum() - 1

    def in_time(self, marks: Flags) -> Callable[[int, int], Numbers]:
        """A quick way to the marked rows from one tick to another, both included."""
        rows = np.flatnonzero(marks)
        rows = rows[np.argsort(self.tick[rows], kind="stable")]
        ticks = self.tick[rows]
        return lambda first, last: rows[slice(*np.searchsorted(ticks, (first, last + 1)))]

    def at_edge(self, reach: int = 4) -> Flags:
        """Whether each is where it might leave the screen."""
        far = self.on_screen + self.size + reach >= self.setting.screen
        return np.asarray((far | (self.on_screen <= reach)).any(axis=1))
