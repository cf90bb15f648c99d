"""What a decoder makes of one observation of an environment."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Picture:
    """Objects without identities. The other fields are those of an observation."""

    rows: NDArray[np.int32]
    """Kind, x, y, w and h."""
    kinds: tuple[str, ...]
    """A kind keeps its number from one picture to the next."""
    width: int
    height: int
    cell: int = 1
    facing: tuple[int, int] = (0, 0)
    resources: Mapping[str, int] = field(default_factory=dict)
    avatar: int | None = None
    """The row of the player's object, if the format itself tells it."""
    flat: bool = False
    """Whether a cell shows only what lies on top."""


class Decoder(Protocol):
    reach: int
    """How many pixels an object may move in a tick."""

    def __call__(self, observation: Any, first: bool) -> Picture:
        """`first` says that an episode begins with this observation."""


def cells(kinds: NDArray[Any], x: NDArray[Any], y: NDArray[Any]) -> NDArray[np.int32]:
    """The rows of objects that fill one cell each."""
    rows = np.ones((len(kinds), 5), np.int32)
    rows[:, 0], rows[:, 1], rows[:, 2] = kinds, x, y
    return rows
