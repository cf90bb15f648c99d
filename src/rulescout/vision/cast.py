"""The kinds of a game by name, and footage as tracked objects of those kinds."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from rulescout.core.kernel import Words
from rulescout.core.observation import ID
from rulescout.vision.colours import CHANGED, colour_name, gaps
from rulescout.vision.eyes import Sighting
from rulescout.vision.kinds import Casting, Pairs, cast_sprites, cast_tiles
from rulescout.vision.moments import CAMERA, LOOK, Moment, Setting
from rulescout.vision.sheet import Look, Sheet, kinship, resemble
from rulescout.vision.tracker import Tracker

_MOST_MOVERS, _MOST_KINDS = 20, 62
_PATIENCE = 8


@dataclass(frozen=True)
class Cast(Setting):
    sprites: Casting
    tiles: Casting


def _stem(name: str) -> str:
    """A picture's name without the number of its frame: `walk_2` and `walk3b` are both `walk`."""
    return re.sub(r"[\W_]*\d+[A-Za-z]?$", "", name) or name


def _shared_name(names: Sequence[str]) -> str:
    """The longest part that most of the names have."""
    stems = [_stem(name) for name in names]
    common = Counter(stems).most_common(1)[0][0]
    parts = {common[a:b] for a in range(len(common)) for b in range(a + 3, len(common) + 1)}
    shared = (p for p in parts if sum(p.lower() in stem.lower() for stem in stems) > 0.8 * len(stems))
    best = max(sorted(shared), key=len, default=common)
    return best.strip("_- ") or common


def alike(looks: Sequence[Look], sprites: bool = False) -> Pairs:
    """Looks that are surely of one kind: mirror images, files named alike, and sprites that resemble."""
    keys = np.array(
        [_stem(look.name) or f"#{n if look.mirrors < 0 else look.mirrors}" for n, look in enumerate(looks)]
    )
    pairs = np.asarray(keys[:, None] == keys)
    for one, other in combinations([n for n, look in enumerate(looks) if sprites and not look.name], 2):
        pairs[one, other] = pairs[other, one] = pairs[one, other] or resemble(looks[one], looks[other])
    return pairs


def _names(looks: Sequence[Look], casting: Casting, noun: str, backdrop: Look | None = None) -> Iterable[str]:
    for kind in range(casting.kinds.max(initial=-1) + 1):
        members = [looks[look] for look in casting.members(kind)]
        named = [look.name for look in members if look.name]
        own = (
            members[0].mask
            if named or backdrop is None
            else gaps(members[0].colours, backdrop.colours) > CHANGED
        )
        yield _shared_name(named) if named else f"{colour_name(members[0].picture[own])}_{noun}"


def _unique(names: Iterable[str]) -> tuple[str, ...]:
    found: list[str] = []
    for name in names:
        found.append(next(text for n in range(1, 99) if (text := name + str(n) * (n > 1)) not in found))
    return tuple(found)


def cast_of(
    sightings: Sequence[Sighting], sheet: Sheet, screen: tuple[int, int], akin: Pairs | None = None
) -> Cast:
    sizes = [
        np.array([k.size for k in looks], np.int32).reshape(-1, 2) for looks in (sheet.sprites, sheet.tiles)
    ]
    sprites = cast_sprites(
        sightings,
        sizes[0],
        kinship(sheet.sprites) if akin is None else akin,
        alike(sheet.sprites, sprites=True),
        [look.mirrors for look in sheet.sprites],
    )
    sprites.kinds[sprites.kinds >= _MOST_MOVERS] = -1
    movers = [CAMERA, *_names(sheet.sprites, sprites, "sprite")]
    tiles = cast_tiles(sightings, sizes[1], alike(sheet.tiles), _MOST_KINDS - len(movers))
    kinds = _unique([*movers, *_names(sheet.tiles, tiles, "tile", *sheet.tiles[:1])])
    return Cast(kinds, len(movers), screen, sheet.cell, sprites, tiles)


@dataclass
class Follower:
    """Turns each sighting into a moment."""

    cast: Cast
    _tracker: Tracker = field(init=False)
    _tiles: Words | None = None
    _scenery: Words = field(init=False)
    _ids: int = 1
    _first_id: int = 1

    def follow(self, sighting: Sighting) -> Moment:
        cast, casting = self.cast, self.cast.sprites
        if sighting.fresh:
            self._tracker, self._first_id = Tracker(max(16, cast.cell), patience=_PATIENCE), self._ids
        rows = sighting.sprites[casting.kinds[sighting.sprites[:, 0]] >= 0]
        looks, kinds = rows[:, 0], casting.kinds[rows[:, 0]]
        things = np.empty((len(rows) + 1, LOOK + 1), np.int32)
        things[0] = 0, 0, *sighting.camera, *cast.screen, 0
        boxes = np.column_stack([kinds + 1, rows[:, 1:] - casting.offsets[looks], casting.sizes[looks]])
        things[1:, :LOOK] = self._tracker.follow(boxes)
        things[1:, ID] += self._first_id
        things[1:, LOOK] = [
            casting.members(kind).index(look) for kind, look in zip(kinds, looks, strict=True)
        ]
        self._ids = max(self._ids, int(things[:, ID].max()) + 1)
        if sighting.tiles is not self._tiles:
            self._tiles, rows = sighting.tiles, sighting.tiles[cast.tiles.kinds[sighting.tiles[:, 0]] >= 0]
            ids, kinds = -2 - np.arange(len(rows)), cast.tiles.kinds[rows[:, 0]] + cast.movers
            columns = ids, kinds, rows[:, 1:], cast.tiles.sizes[rows[:, 0]]
            self._scenery = np.column_stack(columns).astype(np.int32)
        return Moment(sighting.fresh, things[np.argsort(things[:, ID])], self._scenery)


def look_of(cast: Cast, kind: int, look: int) -> int:
    """The number on the sheet of the picture that is a kind's look."""
    members = cast.sprites.members(kind - 1)
    return members[min(look, len(members) - 1)]
