"""VGDL games as Gymnasium environments. Importing this module registers them."""

import os
import re
from functools import cached_property
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from rulescout.core.errors import InputError, unknown
from rulescout.core.observation import RUNNING, WIN, Observation
from rulescout.worlds.looks import GROUND, Looks
from rulescout.worlds.make import bundled, locate
from rulescout.worlds.painter import paint
from rulescout.worlds.vgdl.world import VgdlWorld

OBSERVATIONS = ("grid", "objects", "rgb")

_ENTRY_POINT = f"{__name__}:VgdlEnv"
_INT32 = np.iinfo(np.int32)


def _numbers(*shape: int) -> spaces.Box:
    return spaces.Box(_INT32.min, _INT32.max, shape, np.int32)


class VgdlEnv(gymnasium.Env[Any, Any]):
    """A VGDL game. The reward is the change in score, and `reset(options={"level": n})` picks a level."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": 10}  # noqa: RUF012  # Gymnasium's own form.

    def __init__(
        self,
        game: str | os.PathLike[str],
        observation: str = "grid",
        level: int | None = None,
        scale: int = 16,
        render_mode: str | None = None,
    ) -> None:
        if observation not in OBSERVATIONS:
            raise InputError(unknown("observation", observation, OBSERVATIONS))
        if render_mode not in (None, "rgb_array"):
            raise InputError(unknown("render mode", str(render_mode), ["rgb_array"]))
        if scale < 1:
            raise InputError(f"scale is pixels to a cell, so it must be 1 or more, not {scale}")
        self.world = world = VgdlWorld(locate(game))
        self.kinds, self.actions = world.visible_kinds, world.actions
        self.render_mode = render_mode
        self._observation, self._scale = observation, scale
        self._level = world.levels[0] if level is None else level
        self._looks = Looks([world.reset(number) for number in world.levels], self.kinds)
        self._score = 0.0
        # Smaller levels are padded to the largest, so that one space fits them all.
        rows = max(layout.rows for layout in world.layouts.values())
        columns = max(layout.columns for layout in world.layouts.values())
        self._planes = len(self.kinds), rows, columns
        self._pixels = rows * scale, columns * scale, 3
        self.action_space = spaces.Discrete(len(self.actions))
        self.observation_space = self._space()

    def _space(self) -> spaces.Space[Any]:
        if self._observation == "grid":
            return spaces.Box(0, 1, self._planes, np.uint8)
        if self._observation == "rgb":
            return spaces.Box(0, 255, self._pixels, np.uint8)
        return spaces.Dict(
            objects=spaces.Sequence(_numbers(6), stack=True),
            avatar=_numbers(1),
            facing=spaces.Box(-1, 1, (2,), np.int32),
            health=_numbers(1),
            resources=_numbers(len(self.world.kinds)),
        )

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        level = (options or {}).get("level", self._level)
        self.world.restart(level, int(self.np_random.integers(2**31)) if seed is None else seed)
        self._score = 0.0
        observation, *_, info = self._report()
        return observation, info

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        if not 0 <= action < len(self.actions):
            raise InputError(f"an action is a number from 0 to {len(self.actions) - 1}, not {action}")
        self.world.press(self.actions[action])
        return self._report()

    def _report(self) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        planes = np.zeros(self._planes, np.uint8)
        outcome, score = self.world.paint_planes(planes)
        reward, self._score = score - self._score, score
        observation = planes if self._observation == "grid" else self._observe(self.world.observe())
        return observation, reward, outcome != RUNNING, False, {"is_success": outcome == WIN, "score": score}

    def _observe(self, seen: Observation) -> Any:
        if self._observation == "rgb":
            return self._frame(seen)
        numbers = {
            "avatar": [-1 if seen.avatar is None else seen.avatar],
            "facing": seen.facing,
            "health": [seen.health],
            "resources": [seen.resources.get(kind, 0) for kind in seen.kinds],
        }
        return {"objects": seen.table} | {name: np.array(value, np.int32) for name, value in numbers.items()}

    @cached_property
    def _bare(self) -> NDArray[np.uint8]:
        return np.full(self._pixels, GROUND, np.uint8)

    def _frame(self, seen: Observation) -> NDArray[np.uint8]:
        image = paint(seen, self._looks, self._scale)
        frame = self._bare.copy()
        frame[: image.shape[0], : image.shape[1]] = image
        return frame

    def render(self) -> Any:
        return self._frame(self.world.observe()) if self.render_mode else None


def register(game: str | os.PathLike[str]) -> str:
    """Register a bundled game or a VGDL file as `rulescout/NAME-v0`, and return that id."""
    path = locate(game).resolve()
    name = re.sub(r"[^\w.-]", "_", path.stem)
    identifier, arguments = f"rulescout/{name}-v0", {"game": str(path)}
    known = gymnasium.registry.get(identifier)
    if known is None or known.kwargs != arguments:
        gymnasium.register(identifier, _ENTRY_POINT, kwargs=arguments)
    return identifier


gymnasium.register("rulescout/VGDL-v0", _ENTRY_POINT)
for _game in bundled():
    register(_game)
