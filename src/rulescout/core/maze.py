"""What a model must offer, beyond a Simulator, to be searched to the last state."""

from collections.abc import Callable
from dataclasses import dataclass

from rulescout.core.kernel import Words
from rulescout.core.simulator import Simulator

Portray = Callable[[Words, Words, Words], int]
Rig = Callable[[Words, Words, int], None]


@dataclass(frozen=True)
class Maze:
    """A level whose states can be told apart. The fields after `rig` serve only to word a verdict."""

    simulator: Simulator
    portray: Portray
    """(out): in how many ways the last tick's draws could have gone, then the state's portrait.

    If two states have equal portraits, the earlier can be won whenever the later can.
    """
    rig: Rig
    """(way): have the next tick's draws go this way. The ways are numbered from 0."""
    ignored: tuple[str, ...] = ()
    """The kinds that are left out. Any win with them is a win without them."""
    goals: tuple[str, ...] = ()
    """The kinds that a win counts,"""
    means: tuple[str, ...] = ()
    """and the others that the player can do something with."""
    last_tick: int | None = None
    has_win: bool = True
