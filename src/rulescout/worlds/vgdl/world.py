"""A VGDL game as a World."""

import operator
import warnings
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulescout.core import limits
from rulescout.core.errors import InputError, escaped, excerpt, too_many, unknown
from rulescout.core.files import name_of
from rulescout.core.kernel import Words, words
from rulescout.core.observation import KIND, OUTCOMES, Observation, Y
from rulescout.core.simulator import HEADER, Simulator, header_of
from rulescout.worlds.vgdl.description import Description
from rulescout.worlds.vgdl.engine import tick, views
from rulescout.worlds.vgdl.engine.chance import seeded
from rulescout.worlds.vgdl.level import Level, level_files, read_level
from rulescout.worlds.vgdl.tables import Tables

ACTIONS = ("up", "down", "left", "right", "use", "nil")

_SPARE_SLOTS = 128
_MOST_NAMED = 30


class _Stage:
    """A level's tables, with the buffers for playing it."""

    def __init__(self, number: int, level: Level, actions: tuple[str, ...]) -> None:
        self.number = number
        self.tables = tables = Tables(level, actions)
        self.screen = level.columns * level.cell, level.rows * level.cell, level.cell
        self.grows = bool(level.created) or any(rule.delayed for rule in level.rules)
        # Memory that is never touched costs nothing.
        self.state = np.zeros(len(tables.start) + self.grows * limits.LIVE_SLOTS * tables.stride, np.int32)
        self.header = self.state[: words(HEADER)].view(HEADER)
        self.full = self.header["full"]
        self.most_sprites = tables.tile_count + limits.LIVE_SPRITES if self.grows else len(level.placed)
        self.rows = np.zeros((self.most_sprites, 6), np.int32)
        self.summary = np.zeros(views.HELD + len(tables.resources), np.int32)


class VgdlWorld:
    """A game file and the levels beside it. Until it is reset, it is at its first level with seed 0."""

    def __init__(self, path: Path) -> None:
        game = Description(path)
        self.path = path
        self.name = name_of(path)
        self.kinds = tuple(game.types)
        self.layouts = {number: read_level(game, file) for number, file in level_files(path).items()}
        self.levels = tuple(self.layouts)
        names = {name for level in self.layouts.values() for name in level.present}
        present = [sprite for sprite in game.types.values() if sprite.name in names]
        self.visible_kinds = tuple(sprite.name for sprite in present if not sprite.values["hidden"])
        buttons = {"nil"}.union(*(sprite.sprite_class.buttons.split() for sprite in present))
        self.actions = tuple(action for action in ACTIONS if action in buttons)
        self._numbers = {name: self.actions.index(name if name in buttons else "nil") for name in ACTIONS}
        planes = {name: plane for plane, name in enumerate(self.visible_kinds)}
        self._plane_of = np.array([planes.get(name, -1) for name in self.kinds], np.int32)
        self._stages: dict[int, _Stage] = {}
        idle = game.without_effect()
        idle += [part for level in self.layouts.values() for part in level.without_effect()]
        if idle:
            more = f" and {len(idle) - _MOST_NAMED:,} more" if len(idle) > _MOST_NAMED else ""
            note = f"{path}: these have no effect: {', '.join(map(excerpt, idle[:_MOST_NAMED]))}{more}"
            warnings.warn(escaped(note), stacklevel=2)

    @cached_property
    def _stage(self) -> _Stage:
        self.restart(self.levels[0], 0)
        return self._stages[self.levels[0]]

    def reset(self, level: int = 0, seed: int = 0) -> Observation:
        self.restart(level, seed)
        return self.observe()

    def restart(self, level: int, seed: int) -> None:
        """Like `reset`, without the observation."""
        if level not in self._stages:
            if level not in self.layouts:
                numbers = ", ".join(map(str, self.levels))
                raise InputError(f"has no level {level}; its levels are {numbers}", self.path)
            self._stages[level] = _Stage(level, self.layouts[level], self.actions)
        self._stage = stage = self._stages[level]
        stage.state[: len(stage.tables.start)] = stage.tables.start
        stage.header["random"] = seeded(operator.index(seed))

    def step(self, action: str) -> Observation:
        self.press(action)
        return self.observe()

    def press(self, action: str) -> None:
        """Like `step`, without the observation."""
        if action not in self._numbers:
            raise InputError(unknown("action", str(action), ACTIONS))
        stage = self._stage
        tick.step(stage.tables.words, stage.state, self._numbers[action])
        if stage.full[0]:
            raise InputError(too_many("sprites and timers at once", limits.LIVE_SLOTS), self.path)

    def observe(self) -> Observation:
        """What the player sees now."""
        stage = self._stage
        rows = views.observe(stage.tables.words, stage.state, False, stage.rows, stage.summary)
        _, outcome, moves, _, score, _ = stage.header.item()
        avatar, dx, dy, health, *held = stage.summary.tolist()
        return Observation(
            stage.rows[:rows].copy(),
            self.kinds,
            *stage.screen,
            avatar=avatar if avatar >= 0 else None,
            facing=(dx, dy),
            resources={name: n for name, n in zip(stage.tables.resources, held, strict=True) if n},
            health=health,
            score=score,
            tick=moves,
            outcome=OUTCOMES[outcome],
        )

    def paint_planes(self, planes: NDArray[np.uint8]) -> tuple[int, float]:
        """Set `planes[visible kind, row, column]` for each sprite. Returns the outcome and the score."""
        stage = self._stage
        return views.paint_planes(stage.tables.words, stage.state, self._plane_of, planes)

    def sprites(self) -> list[tuple[str, int, int]]:
        """The kind and the pixel position of every live sprite, hidden ones too."""
        stage = self._stage
        rows = views.observe(stage.tables.words, stage.state, True, stage.rows, stage.summary)
        return [(self.kinds[kind], x, y) for kind, x, y in stage.rows[:rows, KIND : Y + 1].tolist()]

    def simulator(self) -> Simulator:
        stage = self._stage
        return Simulator(
            stage.tables.words,
            self.actions,
            self.kinds,
            *stage.screen,
            most=stage.most_sprites + len(stage.summary),
            step=tick.step,
            legal=views.legal,
            key=views.key,
            atoms=views.atoms,
            objects=views.objects,
        )

    def state(self) -> Words:
        stage = self._stage
        used = int(header_of(stage.state).used)
        copy = np.zeros(used + stage.grows * (used + _SPARE_SLOTS * stage.tables.stride), np.int32)
        copy[:used] = stage.state[:used]
        return copy

    def restore(self, state: Words) -> Observation:
        """Go back to a state of the current level, as `state` gave it."""
        used = header_of(state).used
        self._stage.state[:used] = state[:used]
        return self.observe()

    def __getstate__(self) -> dict[str, Any]:
        # The tables are large, and quick to write again.
        return vars(self) | {"_stages": {}, "_stage": (self._stage.number, self.state())}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        vars(self).update(saved)
        level, state = saved["_stage"]
        self.restart(level, 0)
        self.restore(state)
