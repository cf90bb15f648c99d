"""A VGDL game as a World."""

import operator
import warnings
from pathlib import Path
from typing import Any

import numpy as np

from rulescout.core.errors import InputError, unknown
from rulescout.core.kernel import Words
from rulescout.core.observation import KIND, OUTCOMES, Observation, Y
from rulescout.core.simulator import HEADER, Simulator, header_of
from rulescout.worlds.vgdl.description import Description
from rulescout.worlds.vgdl.engine import tick, views
from rulescout.worlds.vgdl.engine.chance import seeded
from rulescout.worlds.vgdl.engine.records import MAX_RESOURCES, MAX_SLOTS
from rulescout.worlds.vgdl.level import level_files, read_level
from rulescout.worlds.vgdl.tables import Tables

ACTIONS = ("up", "down", "left", "right", "use", "nil")

_REAL_SLOTS = 4 * MAX_SLOTS  # Timers take slots too. Memory that is never touched costs nothing.
_SPARE_SLOTS = 128


class VgdlWorld:
    """A game file and the levels beside it. Until it is reset, it is at its first level with seed 0."""

    def __init__(self, path: Path) -> None:
        game = Description(path)
        self.path = path.resolve()
        self.name = path.stem
        self.kinds = tuple(game.types)
        self._levels = {number: read_level(game, file) for number, file in level_files(path).items()}
        self.levels = tuple(self._levels)
        present = {name for level in self._levels.values() for name in level.present}
        buttons = {"nil"}.union(*(game.types[name].sprite_class.buttons.split() for name in present))
        self.actions = tuple(action for action in ACTIONS if action in buttons)
        self._numbers = {
            action: self.actions.index(action if action in buttons else "nil") for action in ACTIONS
        }
        self._tables: dict[int, Tables] = {}
        self._summary = np.zeros(views.HELD + MAX_RESOURCES, np.int32)
        self._level: int | None = None
        self._screen: tuple[int, int, int]
        idle = game.without_effect()
        for level in self._levels.values():
            idle += [
                f"'{character}' in {level.file.name} (not in the LevelMapping)"
                for character in sorted(level.unmapped)
            ]
        if idle:
            warnings.warn(f"{path}: these have no effect: {', '.join(idle)}", stacklevel=2)

    def reset(self, level: int = 0, seed: int = 0) -> Observation:
        self.restart(level, seed)
        return self.observe()

    def restart(self, level: int, seed: int) -> None:
        """Like `reset`, without the observation."""
        if level != self._level:
            self._enter(level)
        self._state[: len(self._current.start)] = self._current.start
        header_of(self._state).random = seeded(operator.index(seed))

    def _enter(self, level: int) -> None:
        if level not in self._levels:
            raise InputError(
                f"has no level {level}; its levels are {', '.join(map(str, self.levels))}", self.path
            )
        if level not in self._tables:
            self._tables[level] = Tables(self._levels[level], self.actions)
        self._level, self._current = level, self._tables[level]
        shape = self._levels[level]
        self._screen = shape.columns * shape.cell, shape.rows * shape.cell, shape.cell
        self._state = np.zeros(len(self._current.start) + _REAL_SLOTS * self._current.stride, np.int32)
        self._header = self._state[: HEADER.itemsize // 4].view(HEADER)
        self._rows = np.zeros((self._current.tile_count + MAX_SLOTS, 6), np.int32)

    def step(self, action: str) -> Observation:
        if action not in self._numbers:
            raise InputError(unknown("action", str(action), ACTIONS))
        tick.step(self._tables_now().words, self._state, self._numbers[action])
        return self.observe()

    def _tables_now(self) -> Tables:
        if self._level is None:
            self.restart(self.levels[0], 0)
        return self._current

    def observe(self) -> Observation:
        """What the player sees now."""
        tables = self._tables_now()
        rows = views.observe(tables.words, self._state, False, self._rows, self._summary)
        _, outcome, moves, full, score, _ = self._header.item()
        if full:
            raise InputError(f"has over {_REAL_SLOTS:,} sprites and timers at once", self.path)
        avatar, dx, dy, health, *held = self._summary[: views.HELD + len(tables.resources)].tolist()
        resources = {name: amount for name, amount in zip(tables.resources, held, strict=True) if amount}
        player = (avatar if avatar >= 0 else None), (dx, dy), resources, health
        return Observation(
            self._rows[:rows].copy(), self.kinds, *self._screen, *player, score, moves, OUTCOMES[outcome]
        )

    def sprites(self) -> list[tuple[str, int, int]]:
        """The kind and the pixel position of every live sprite, hidden ones too."""
        rows = views.observe(self._tables_now().words, self._state, True, self._rows, self._summary)
        return [(self.kinds[kind], x, y) for kind, x, y in self._rows[:rows, KIND : Y + 1].tolist()]

    def simulator(self) -> Simulator:
        tables = self._tables_now()
        sprites = MAX_SLOTS if tables.level.created else len(tables.level.placed)
        most = tables.tile_count + sprites + len(tables.resources) + 3
        functions = tick.step, views.legal, views.key, views.atoms, views.objects
        return Simulator(tables.words, self.actions, self.kinds, *self._screen, most, *functions)

    def state(self) -> Words:
        tables = self._tables_now()
        used = int(header_of(self._state).used)
        grows = tables.level.created or any(rule.delayed for rule in tables.level.rules)
        return np.pad(self._state[:used], (0, used + _SPARE_SLOTS * tables.stride if grows else 0))

    def restore(self, state: Words) -> Observation:
        """Go back to a state of the current level that `state` gave."""
        self._tables_now()
        used = header_of(state).used
        self._state[:used] = state[:used]
        return self.observe()

    def __getstate__(self) -> dict[str, Any]:
        """The description and the state. The tables are large and are quick to write again."""
        kept = ("path", "name", "kinds", "levels", "actions", "_levels", "_numbers", "_summary")
        playing = None if self._level is None else (self._level, self.state())
        return {name: getattr(self, name) for name in kept} | {"playing": playing}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        playing = saved.pop("playing")
        vars(self).update(saved, _tables={}, _level=None)
        if playing:
            self._enter(playing[0])
            self.restore(playing[1])
