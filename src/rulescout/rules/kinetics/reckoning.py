"""Foreseeing the next frame from earlier ones alone.

A frame shows neither speeds, nor parts of pixels, nor the buttons. So there is one guess at them for each
action, made on the assumption that this action is being held, and each is mended by what then happens.
"""

import numpy as np
from numpy.typing import NDArray

from rulescout.core.kernel import Words
from rulescout.core.observation import ID, X, Y
from rulescout.rules.kinetics.body import BODY_WORDS, UNIT
from rulescout.rules.kinetics.stage import (
    BODY,
    REST_X,
    REST_Y,
    SHOWN,
    SINCE,
    THING_ID,
    THING_X,
    THING_Y,
    VX,
    VY,
    Stage,
    controls,
)
from rulescout.rules.rulebook import Rulebook
from rulescout.vision.moments import LOOK, Moment, Setting

_SPEED, _REST = slice(VX, VY + 1), slice(REST_X, REST_Y + 1)
# How much of a small miss is put down to the speed, and how far into the pixel a mended guess is put.
_GAIN, _INSET = 0.25, 0.15
_FORGETTING = 0.7
_PATIENCE = 12
# In choosing the best action, a camera that is off by a pixel counts as this many more things that are.
_CAMERA_WEIGHT = 4


class Reckoner:
    """Each frame is `ticks` ticks of the rules."""

    def __init__(
        self, rulebook: Rulebook, setting: Setting, actions: tuple[str, ...] = (), ticks: int = 1
    ) -> None:
        self.actions, self._ticks = actions or controls(rulebook), ticks
        self.stage = Stage(rulebook, setting, self.actions)
        self.tick = 0
        self.places: Words
        """By action and by thing of the last moment: where it will be, in the scene."""
        self.bodies: Words
        """Likewise, the body that it will have."""
        self.there: NDArray[np.bool_]
        """Likewise, whether it will still be there."""
        self.misfits = np.zeros(len(self.actions))
        """By action, how far off its guess at the last moment was."""
        self._errors = np.zeros(len(self.actions))
        self._moment: Moment | None = None
        self._now: Words
        self._born: Words
        self._lost: dict[int, tuple[int, int, Words]] = {}

    @property
    def held(self) -> int:
        """The action that best explains the last few frames."""
        return int(self._errors.argmin())

    def best(self, after: Moment) -> tuple[int, NDArray[np.intp], NDArray[np.intp]]:
        """The action that best foresaw the next moment, and the old and new rows of what is in both."""
        assert self._moment is not None
        _, old, new = np.intersect1d(self._moment.things[:, ID], after.things[:, ID], return_indices=True)
        errors = abs(self.places[:, old] - after.things[new, X : Y + 1]).max(axis=2)
        costs = errors.sum(axis=1) + _CAMERA_WEIGHT * errors[:, 0]
        return int((2 * costs - (np.arange(len(costs)) == self.held)).argmin()), old, new

    def state(self, action: int, stage: Stage | None = None) -> Words:
        """The last moment as a state, with the guess that goes with an action."""
        assert self._moment is not None
        return (stage or self.stage).load(self._moment, self.tick, self._born, self._now[action])

    def see(self, moment: Moment, action: int | None = None) -> None:
        """Take in a frame, and foresee the next. `action` is the one that led to it, if that is known."""
        things, self.tick = moment.things, self.tick + self._ticks
        now = np.zeros((len(self.actions), len(things), BODY_WORDS), np.int32)
        now[..., _REST], now[..., SINCE], born = (
            UNIT // 2,
            self.tick,
            np.full(len(things), self.tick, np.int32),
        )
        if self._moment is not None and not moment.fresh:
            before = self._moment.things
            _, old, new = np.intersect1d(before[:, ID], things[:, ID], return_indices=True)
            born[new] = self._born[old]
            now[:, new] = self._mended(old, things[new], before[old], action)
            self._recall(before, old, things, now, born)
        now[..., SHOWN] = things[:, LOOK]
        self._moment, self._now, self._born = moment, now, born
        self._foresee(moment)

    def _recall(self, before: Words, found: NDArray[np.intp], things: Words, now: Words, born: Words) -> None:
        """What was missed for a moment comes back with the speed and the age that it had."""
        self._lost = {key: lost for key, lost in self._lost.items() if lost[0] > self.tick - _PATIENCE}
        for row in np.setdiff1d(np.arange(len(before)), found) if len(found) < len(before) else ():
            self._lost[before[row, ID]] = self.tick, self._born[row], self.bodies[:, row]
        for row, key in enumerate(things[:, ID].tolist() if self._lost else ()):
            if key in self._lost:
                _, born[row], now[:, row] = self._lost.pop(key)

    def _mended(self, rows: NDArray[np.intp], things: Words, before: Words, action: int | None) -> Words:
        bodies, places = self.bodies[:, rows].copy(), things[:, X : Y + 1]
        steps, misses = (places - before[:, X : Y + 1]) / self._ticks, places - self.places[:, rows]
        speeds, rests = bodies[..., _SPEED] / UNIT, bodies[..., _REST] / UNIT
        inset = np.where(misses > 0, _INSET, 1 - _INSET)
        errors = np.where(misses == 0, 0, misses + inset - rests)
        self.misfits = np.minimum(abs(errors[:, 1:]), 3).sum(axis=(1, 2))
        self._errors = _FORGETTING * self._errors + self.misfits
        # A young thing's speed is hardly known, so its misses count for more.
        gain = np.maximum(_GAIN, self._ticks / (self.tick - self._born[rows]))[:, None] / self._ticks
        near = abs(misses) <= 1
        speeds = np.where(near, speeds + gain * errors, steps)
        rests = np.where(misses == 0, rests, np.where(near, inset, 0.5))
        # A guess that has gone far astray starts again from the best.
        best = abs(errors).argmin(axis=0)[None] if action is None else np.full_like(misses[:1], action)
        astray = ~near if action is None else np.ones_like(near)
        speeds, rests = (
            np.where(astray, np.take_along_axis(part, best, 0), part) for part in (speeds, rests)
        )
        speeds[:, 0] = steps[0]  # The camera's steps are whole.
        bodies[..., _SPEED], bodies[..., _REST] = (speeds * UNIT).round(), rests * UNIT
        bodies[..., SINCE] = np.where(
            things[:, LOOK] == before[:, LOOK], self._now[:, rows, SINCE], self.tick
        )
        return bodies

    def _foresee(self, moment: Moment) -> None:
        ids, start = moment.things[:, ID], self.state(0)
        self.places = np.repeat(moment.things[None, :, X : Y + 1], len(self.actions), axis=0)
        self.bodies, self.there = self._now.copy(), np.zeros(self._now.shape[:2], np.bool_)
        model = self.stage.model.simulator
        for action in range(len(self.actions)):
            state = start.copy()
            self.stage.things(state)[: len(ids), BODY] = self._now[action]
            for _ in range(self._ticks):
                model.step(model.tables, state, action)
            things = self.stage.things(state)
            things = things[things[:, THING_ID] >= 0]
            rows = np.searchsorted(ids, things[:, THING_ID])
            self.places[action, rows] = things[:, [THING_X, THING_Y]] + moment.camera
            self.bodies[action, rows], self.there[action, rows] = things[:, BODY], True
