"""What a player is shown after each move."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

Outcome = Literal["running", "win", "lose"]
OUTCOMES: tuple[Outcome, ...] = ("running", "win", "lose")
RUNNING, WIN, LOSE = range(3)

# The columns of `Observation.table`.
ID, KIND, X, Y, W, H = range(6)


class Object(NamedTuple):
    """A visible thing. `x` and `y` are its top-left corner in pixels, with y downwards."""

    id: int
    kind: str
    x: int
    y: int
    w: int = 1
    h: int = 1


@dataclass(frozen=True, eq=False)
class Observation:
    """One moment of a game."""

    table: NDArray[np.int32]
    """One row per visible object, in any order. Its kind is an index into `kinds`."""
    kinds: tuple[str, ...]
    width: int
    height: int
    cell: int = 1
    """The side of a grid cell. Like `width` and `height`, it is in pixels."""
    avatar: int | None = None
    """The id of the player's object, while it is visible."""
    facing: tuple[int, int] = (0, 0)
    resources: Mapping[str, int] = field(default_factory=dict)
    health: int = 0
    score: float = 0
    tick: int = 0
    """How many moves have been made."""
    outcome: Outcome = "running"

    @classmethod
    def of(cls, objects: Iterable[Object], **rest: Any) -> "Observation":
        """An observation of `objects`; the other fields are given by name."""
        index: dict[str, int] = {}
        rows = [(thing[0], index.setdefault(thing[1], len(index)), *thing[2:]) for thing in objects]
        return cls(np.array(rows, np.int32).reshape(-1, 6), tuple(index), **rest)

    @cached_property
    def objects(self) -> tuple[Object, ...]:
        return tuple(Object(row[ID], self.kinds[row[KIND]], *row[X:]) for row in self.table.tolist())

    def _facts(self) -> tuple[Any, ...]:
        screen = self.width, self.height, self.cell
        player = self.avatar, self.facing, dict(self.resources), self.health
        return sorted(self.objects), screen, player, self.score, self.tick, self.outcome

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Observation) and self._facts() == other._facts()
