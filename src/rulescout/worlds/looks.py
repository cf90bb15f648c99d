"""A colour and a shape for each kind, so that no two look alike."""

import colorsys
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray

from rulescout.core.observation import ID, KIND, Observation

Colour = tuple[int, int, int]

GROUND: Colour = (22, 25, 34)
COLOURS: dict[str, Colour] = {
    "orange": (255, 150, 56),
    "violet": (184, 128, 255),
    "green": (96, 204, 104),
    "red": (244, 80, 84),
    "cyan": (72, 214, 222),
    "yellow": (255, 216, 72),
    "pink": (255, 144, 200),
    "blue": (72, 140, 255),
    "brown": (188, 136, 88),
    "white": (236, 240, 246),
    "lime": (196, 236, 88),
    "grey": (148, 156, 176),
}
SHAPES = ("diamond", "triangle", "ring", "star", "cross", "hexagon", "square", "drop")
TILES = ("tile", "dotted", "striped", "waves")
_GROUNDS = (*TILES, "bricks")

# Names serve only for show: where one says what a thing is, it is drawn to suit.
_HINTS = [
    ("wall", "grey", "bricks"),
    ("water|river|lake|sky", "blue", "waves"),
    ("lava|fire|flame", "red", "drop"),
    ("hedge|grass|tree|leaf", "green", "dotted"),
    ("dirt|bridge|gate", "brown", "striped"),
    ("key", "yellow", "key"),
    ("door|exit|goal|lodge|hive", "green", "arch"),
    ("^bat|bird|butterfly", "violet", "wings"),
    ("coin|gold|lantern|nectar", "yellow", "star"),
    ("crate|box|^log", "brown", "square"),
    ("cloud|snow|drift", "white", "hexagon"),
    ("rain|drop", "cyan", "drop"),
    ("trap|snare|spike", "red", "cross"),
    ("portal|hole|burrow", "violet", "ring"),
]
_SCENERY_SHARE = 0.12  # A kind that fills this much of a level is drawn as ground.


@dataclass(frozen=True)
class Look:
    colour: Colour
    shape: str

    @property
    def is_ground(self) -> bool:
        return self.shape in _GROUNDS


def faded(colour: Colour, strength: float) -> Colour:
    """A colour mixed with the ground's."""
    red, green, blue = (
        round(dark + strength * (own - dark)) for own, dark in zip(colour, GROUND, strict=True)
    )
    return red, green, blue


class Looks:
    """A kind keeps the look that it is first given."""

    def __init__(self, samples: Iterable[Observation] = (), kinds: Iterable[str] = ()) -> None:
        """`samples` show which kinds are scenery and which are avatars. `kinds` adds any that they lack."""
        self._looks: dict[str, Look] = {}
        self._add(samples, kinds)

    def __getitem__(self, kind: str) -> Look:
        if kind not in self._looks:
            self._add((), [kind])
        return self._looks[kind]

    def stacked(self, seen: Observation) -> NDArray[np.intp]:
        """An observation's rows in the order to draw them: the ground first and the avatar last."""
        kinds = seen.table[:, KIND]
        present = np.flatnonzero(np.bincount(kinds)).tolist()
        if any(seen.kinds[kind] not in self._looks for kind in present):
            self._add([seen], ())
        raised = np.array([kind in self._looks and not self[kind].is_ground for kind in seen.kinds], np.bool_)
        return np.lexsort((raised[kinds], seen.table[:, ID] == seen.avatar))

    def _add(self, samples: Iterable[Observation], kinds: Iterable[str]) -> None:
        shares: Counter[str] = Counter()
        avatars = set()
        for seen in samples:
            areas: Counter[str] = Counter()
            for thing in seen.objects:
                areas[thing.kind] += thing.w * thing.h
            shares |= Counter({kind: area / (seen.width * seen.height) for kind, area in areas.items()})
            avatars |= {thing.kind for thing in seen.objects if thing.id == seen.avatar}
        fresh = [kind for kind in dict.fromkeys([*sorted(shares), *kinds]) if kind not in self._looks]
        hints = {kind: None if kind in avatars else _hint(kind) for kind in fresh}
        for kind in sorted(fresh, key=lambda kind: (hints[kind] is None, kind not in avatars)):
            colour, shape = hints[kind] or ("", "")
            shapes = ("face",) if kind in avatars else TILES if shares[kind] >= _SCENERY_SHARE else SHAPES
            used = Counter(look.shape for look in self._looks.values())
            shape = shape or min(shapes, key=used.__getitem__)
            self._looks[kind] = Look(self._unused_colour(colour, shape in _GROUNDS), shape)

    def _unused_colour(self, wish: str, is_ground: bool) -> Colour:
        # Ground is drawn faded, so it may share a hue with a thing.
        used = {look.colour for look in self._looks.values() if look.is_ground == is_ground}
        for colour in (COLOURS.get(wish), *COLOURS.values()):
            if colour and colour not in used:
                return colour
        return next(colour for colour in map(_spread_colour, count()) if colour not in used)


def _hint(kind: str) -> tuple[str, str] | None:
    return next(((colour, shape) for words, colour, shape in _HINTS if re.search(words, kind.lower())), None)


def _spread_colour(number: int) -> Colour:
    """Hues a golden angle apart."""
    red, green, blue = colorsys.hsv_to_rgb(number * 0.381966 % 1, 0.35 + 0.25 * (number % 3), 0.95)
    return round(255 * red), round(255 * green), round(255 * blue)
