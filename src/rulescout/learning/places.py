"""Where each object may have been during one tick.

A blocked move looks like standing still, and an object that vanishes does not show where it went. So the
known motions give each object a set of places.
"""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from rulescout.core.kernel import Words, kernel, routine
from rulescout.core.observation import ID, KIND, H, W, X, Y
from rulescout.learning.steps import covers
from rulescout.rules.layout import (
    BUTTON,
    DIAGONAL,
    EDGE_KIND,
    FORWARD,
    NO_WAY,
    STILL,
    STRAIGHT,
    Breed,
    across,
    along,
    among,
    unwrapped,
    way_of,
    wrapped,
)
from rulescout.rules.moves import EVERY_WAY
from rulescout.rules.tracks import BEFORE, HEADING, heading_of, next_step

# An object's places: after a step in each of the four directions, then these.
START, END, _SHOVED = range(4, 7)
PLACES = np.dtype(
    [("x", "i4", 7), ("y", "i4", 7)]
    + [
        (name, "i4")
        for name in ("early", "late", "loose", "wraps", "after", "left", "top", "right", "bottom")
    ]
)


class Places(Protocol):
    x: Words
    y: Words
    early: int  # As bits, the places where it may have tried to go,
    late: int  # where it probably ended up,
    loose: int  # and where it possibly did.
    wraps: int  # The places that it would reach by coming back at the far side.
    after: int  # Its row in the later tracks, or -1.
    left: int  # A box around all of them.
    top: int
    right: int
    bottom: int


class Tick(NamedTuple):
    """Two consecutive sets of tracks."""

    before: Words
    after: Words
    avatar: int
    avatar_after: int
    moment: int
    tick: int
    button: int
    last: bool
    width: int
    height: int
    cell: int


class Roles(NamedTuple):
    """Sets of kinds."""

    lively: int  # Their contacts are looked for. Two kinds of scenery never begin or cease to touch.
    shots: int  # They strike in the tick of their making.
    mortal: int  # Their age is noted.
    walls: NDArray[np.int64]  # For each kind, what stands still and always blocks it,
    obstacles: NDArray[np.int64]  # and whatever else may.
    fires: NDArray[np.int64]  # For each button, the shots that it may make ahead of the avatar.


@kernel
def _tries(tick: Tick, row: int, breed: Breed, vanished: bool) -> int:
    """The directions, as bits, in which the rules say that an object may have stepped."""
    then = tick.before[row]
    due = next_step(then, tick.tick, breed) == tick.tick or (vanished and breed.own_pace != 0)
    if breed.style == STILL or not due:
        return 0
    if breed.style == BUTTON:
        way = breed.ways[tick.button]
        if way == FORWARD or (way == NO_WAY and breed.keeps_going):
            way = then[HEADING]
        elif way > FORWARD:
            return 0
        return 0 if way == NO_WAY or (breed.turns_first and way != then[HEADING]) else 1 << way
    way = heading_of(then, breed)
    return 1 << (way & 3) if breed.style == STRAIGHT and way != NO_WAY and breed.drop == NO_WAY else EVERY_WAY


@kernel
def _put(tick: Tick, then: Words, breed: Breed, at: Places, place: int, dx: int, dy: int) -> None:
    x, y = then[X] + dx, then[Y] + dy
    if breed.wraps and outside(tick, then, x, y):
        x, y = wrapped(x, tick.width - then[W]), wrapped(y, tick.height - then[H])
        at.wraps |= 1 << place
    at.x[place], at.y[place] = x, y


@kernel
def _last_step(tick: Tick, then: Words, breed: Breed, at: Places) -> None:
    """Read a slide as its last step: one that was blocked, or else the one that took it where it ended."""
    way = only_place(at.early)
    dx, dy = across(way) * breed.step, along(way) * breed.step
    slippery = not breed.targets or lying_at(tick, then, at.x[END], at.y[END]) & breed.targets != 0
    blocked = (slippery and not tick.last) or same_place(at, START, END)
    at.x[START], at.y[START] = at.x[END] - dx * (not blocked), at.y[END] - dy * (not blocked)
    at.x[way], at.y[way] = at.x[START] + dx, at.y[START] + dy


@kernel
def _locate(tick: Tick, row: int, breed: Breed, at: Places) -> None:
    then, at.wraps = tick.before[row], 0
    for way in range(4):
        slant = way + DIAGONAL * breed.diagonal
        _put(tick, then, breed, at, way, across(slant) * breed.step, along(slant) * breed.step)
    at.x[START], at.y[START] = then[X], then[Y]
    at.early = _tries(tick, row, breed, at.after < 0) or 1 << START
    if at.after >= 0:
        at.x[END], at.y[END] = tick.after[at.after, X], tick.after[at.after, Y]
        for way in range(4 if breed.style > BUTTON else 0):
            if same_place(at, way, END):
                at.early = 1 << way
        if breed.slides and at.early == 1 << max(0, way_of(at.x[END] - then[X], at.y[END] - then[Y])):
            _last_step(tick, then, breed, at)


@kernel
def same_place(at: Places, one: int, other: int) -> bool:
    found: bool = at.x[one] == at.x[other] and at.y[one] == at.y[other]
    return found


@kernel
def only_place(places: int) -> int:
    """The one place in a set, or -1."""
    for place in range(7):
        if places == 1 << place:
            return place
    return -1


@kernel
def _shove(tick: Tick, breeds: Sequence[Breed], roles: Roles, places: Sequence[Places]) -> None:
    before, again = tick.before, True
    while again:
        again = False
        for row in range(len(before)):
            shoves, mover = breeds[before[row, KIND]].shoves, places[row]
            goal = only_place(mover.early) if shoves else -1
            for other in range(len(before) if goal >= 0 and goal != START else 0):
                load, then = places[other], before[other]
                idle = among(then[KIND], shoves) and load.early == 1 << START
                if idle and covers(before[row], mover.x[goal], mover.y[goal], then, then[X], then[Y]):
                    there = lying_at(tick, before[row], mover.x[goal], mover.y[goal])
                    if there & roles.walls[before[row, KIND]] and not same_place(mover, goal, END):
                        continue
                    dx = unwrapped(mover.x[goal] - mover.x[START], tick.width)
                    dy = unwrapped(mover.y[goal] - mover.y[START], tick.height)
                    _put(tick, then, breeds[then[KIND]], load, _SHOVED, dx, dy)
                    load.early, again = 1 << _SHOVED, True


@kernel
def _bound(at: Places, width: int, height: int) -> None:
    at.left = at.top = 1 << 30
    at.right = at.bottom = -(1 << 30)
    for place in range(7):
        if (at.early | at.loose | 1 << START) >> place & 1:
            at.left, at.right = min(at.left, at.x[place]), max(at.right, at.x[place] + width)
            at.top, at.bottom = min(at.top, at.y[place]), max(at.bottom, at.y[place] + height)


@kernel
def outside(tick: Tick, thing: Words, x: int, y: int) -> bool:
    found: bool = x < 0 or y < 0 or x + thing[W] > tick.width or y + thing[H] > tick.height
    return found


@routine
def lying_at(tick: Tick, thing: Words, x: int, y: int) -> int:
    """The kinds that an object would have overlapped at a place, as the tick began."""
    kinds = outside(tick, thing, x, y) << EDGE_KIND
    for row in range(len(tick.before)):
        other = tick.before[row]
        kinds |= (other[ID] != thing[ID] and covers(thing, x, y, other, other[X], other[Y])) << other[KIND]
    return kinds


@routine
def has_heir(tick: Tick, roles: Roles, at: Places) -> bool:
    """Whether something new lies just where an object was sure to go, away from its start."""
    goal = only_place(at.early)
    for row in range(len(tick.after) if goal >= 0 and goal != START else 0):
        born = tick.after[row]
        fresh = born[BEFORE] < 0 and not among(born[KIND], roles.shots)
        if fresh and born[X] == at.x[goal] and born[Y] == at.y[goal]:
            return True
    return False


@kernel
def _guess_end(tick: Tick, roles: Roles, then: Words, at: Places) -> None:
    """An object that vanished did so where it tried to go, unless it was blocked and left no heir there."""
    at.late = at.loose = at.early
    if has_heir(tick, roles, at):
        return
    at.late = at.loose = 0
    for place in range(7):
        if at.early >> place & 1:
            there = lying_at(tick, then, at.x[place], at.y[place])
            at.late |= 1 << (START if there & roles.walls[then[KIND]] else place)
            at.loose |= at.late | (there & roles.obstacles[then[KIND]] != 0) << START


@kernel
def place_all(tick: Tick, breeds: Sequence[Breed], roles: Roles, places: Sequence[Places]) -> None:
    before, after = tick.before, tick.after
    for row in range(len(before)):
        places[row].after = -1
    for row in range(len(after)):
        if after[row, BEFORE] >= 0:
            places[after[row, BEFORE]].after = row
    for row in range(len(before)):
        _locate(tick, row, breeds[before[row, KIND]], places[row])
    _shove(tick, breeds, roles, places)
    for row in range(len(before)):
        at = places[row]
        at.late = at.loose = 1 << END
        if at.after < 0:
            _guess_end(tick, roles, before[row], at)
            # A slow mover that was blocked may have lost its beat.
            at.loose |= (breeds[before[row, KIND]].period > 1) << START
        _bound(at, before[row, W], before[row, H])
