"""The World contract: all that a game must offer to be played."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

from rulescout.core.errors import InputError
from rulescout.core.observation import Observation


@runtime_checkable
class World(Protocol):
    """A game. The same level, seed and moves always give the same observations."""

    @property
    def actions(self) -> Sequence[str]:
        """The names of the buttons."""

    @property
    def levels(self) -> Sequence[int]:
        """The numbers that `reset` accepts."""

    def reset(self, level: int = 0, seed: int = 0) -> Observation:
        """Start an episode."""

    def step(self, action: str) -> Observation:
        """Make one move."""


def check_shows_objects(world: World) -> None:
    if hasattr(world, "rulesheet"):
        raise InputError(
            "is a GDL game, whose rules are given and which shows no objects; "
            "the commands for it are strategy, play, eval --true-model and bench",
            world.rulesheet.source,
        )


def check_levels(world: World, levels: Sequence[int]) -> None:
    """Refuse to go on unless an agent can be shown the objects of each of these levels."""
    check_shows_objects(world)
    if not len(levels):
        raise InputError("no level was given to play on")
    for level in levels:
        if level not in world.levels:
            raise InputError(
                f"the game has no level {level}; its levels are {', '.join(map(str, world.levels))}"
            )
