"""Footage once it has been seen: tracked objects, frame by frame."""

from dataclasses import dataclass

from rulescout.core.kernel import Words
from rulescout.core.observation import H, X

# The camera is kind 0 and has the id 0. Scenery has ids below -1.
CAMERA = "camera"
LOOK = H + 1


@dataclass(frozen=True)
class Moment:
    """One frame as objects. Places are in the scene."""

    fresh: bool
    things: Words
    """An observation's columns and the look. The camera comes first."""
    scenery: Words
    """An observation's columns. Moments share one array for as long as it holds."""

    @property
    def camera(self) -> Words:
        return self.things[0, X : X + 2]


@dataclass(frozen=True)
class Setting:
    """What all the moments of a game share."""

    kinds: tuple[str, ...]
    """The camera, the other kinds that move, then the scenery's."""
    movers: int
    """How many kinds move, the camera included."""
    screen: tuple[int, int]
    cell: int
