"""Decoding MiniGrid: the whole grid, as its FullyObsWrapper shows it, and what the agent has in hand."""

from typing import Any

import numpy as np
from minigrid.core.constants import DIR_TO_VEC, IDX_TO_COLOR, IDX_TO_OBJECT, OBJECT_TO_IDX, STATE_TO_IDX

from rulescout.worlds.gym.picture import Picture, cells

_STATES = {number: state for state, number in STATE_TO_IDX.items()}
_PLAIN = ("wall", "lava", "goal", "floor")


def _name(thing: int, colour: int, state: int) -> str:
    what = IDX_TO_OBJECT[thing]
    words = [_STATES[state]] * (what == "door") + [IDX_TO_COLOR[colour]] * (what not in _PLAIN)
    return "_".join([*words, what])


class MiniGrid:
    """Each object, colour and state is a kind. What is carried is a resource, and counts under `carried`."""

    reach = 1

    def __init__(self, env: Any) -> None:
        self._env = env
        self._numbers = {"agent": 0}

    def __call__(self, observation: Any, first: bool) -> Picture:
        env = self._env
        image = env.grid.encode()
        x, y = np.nonzero(image[..., 0] != OBJECT_TO_IDX["empty"])
        names = (_name(*code) for code in image[x, y].tolist())
        kinds = [0, *(self._numbers.setdefault(name, len(self._numbers)) for name in names)]
        rows = cells(np.array(kinds), np.append(env.agent_pos[0], x), np.append(env.agent_pos[1], y))
        held = {"carried": 1, _name(*env.carrying.encode()): 1} if env.carrying else {}
        across, down = DIR_TO_VEC[env.agent_dir].tolist()
        return Picture(rows, tuple(self._numbers), env.width, env.height, 1, (across, down), held, avatar=0)
