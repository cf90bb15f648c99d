"""Choosing the decoder for an environment's observations."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from gymnasium import Env, Space, spaces

from rulescout.core.errors import InputError
from rulescout.core.extras import need_extra
from rulescout.worlds.gym.grids import Channels, IntegerGrid
from rulescout.worlds.gym.picture import Decoder, Picture

SUPPORTED = (
    "a grid of integers (rows by columns), a grid of boolean channels, a Dict of one such grid "
    "and of counts, MiniGrid's, and RGB pixels"
)
_ARRAYS = spaces.Box, spaces.MultiDiscrete, spaces.MultiBinary


def comes_from(env: Env[Any, Any], package: str) -> bool:
    return any(kind.__module__.split(".")[0] == package for kind in type(env.unwrapped).__mro__)


def _grid_decoder(space: Space[Any]) -> Decoder | None:
    if not isinstance(space, _ARRAYS) or len(space.shape) not in (2, 3):
        return None
    if len(space.shape) == 2 or 1 in (space.shape[0], space.shape[2]):
        return IntegerGrid()
    if isinstance(space, spaces.MultiBinary):
        return Channels()
    highest = space.high if isinstance(space, spaces.Box) else space.nvec - 1
    return Channels() if highest.max() <= 1 else None


class _WithCounts:
    """One entry of a Dict is the grid. The others are what the player holds."""

    def __init__(self, grid: str, decode: Decoder, counts: list[str]) -> None:
        self._grid, self._decode, self._counts, self.reach = grid, decode, counts, decode.reach

    @property
    def revisions(self) -> int:
        return getattr(self._decode, "revisions", 0)

    def __call__(self, observation: Mapping[str, Any], first: bool) -> Picture:
        held: dict[str, int] = {}
        for key in self._counts:
            amounts = np.ravel(observation[key]).tolist()
            held |= {f"{key}{at if len(amounts) > 1 else ''}": int(n) for at, n in enumerate(amounts)}
        return replace(self._decode(observation[self._grid], first), resources=held)


def decoder_for(env: Env[Any, Any]) -> Decoder:
    space = env.observation_space
    if comes_from(env, "minigrid"):
        from rulescout.worlds.gym.minigrid import MiniGrid  # Only where MiniGrid is installed.

        return MiniGrid(env.unwrapped)
    if comes_from(env, "minatar") and space == env.unwrapped.observation_space:
        channels = env.get_wrapper_attr("game").env.channels
        return Channels(sorted(channels, key=channels.get))
    if decode := _grid_decoder(space):
        return decode
    if isinstance(space, spaces.Box) and space.shape[2:] == (3,) and space.dtype == np.uint8:
        need_extra("video", "an environment that gives pixels")
        from rulescout.worlds.gym.pixels import Pixels

        return Pixels()
    if isinstance(space, spaces.Dict):
        grids = {key: decode for key, part in space.items() if (decode := _grid_decoder(part))}
        counts = [
            key
            for key, part in space.items()
            if part.shape is not None and len(part.shape) < 2 and np.dtype(part.dtype).kind in "biu"
        ]
        if len(grids) == 1:
            return _WithCounts(*grids.popitem(), counts)
    raise InputError(f"the observation space {space} is not supported. Supported are {SUPPORTED}")
