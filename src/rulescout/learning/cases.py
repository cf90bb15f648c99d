"""What each object met in one tick, and what became of it.

A blocked move looks like standing still, and an object that vanishes does not show where it went. So the
known motions give each object a set of places where it may have been. A contact is sure if it holds for
all of them, and possible if it holds for any.
"""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from rulescout.core.kernel import Words, entry, kernel, routine
from rulescout.core.observation import ID, KIND, H, W, X, Y
from rulescout.learning.steps import covers
from rulescout.learning.tally import counted
from rulescout.rules.layout import (
    BUTTON,
    EDGE_KIND,
    NO_WAY,
    STILL,
    STRAIGHT,
    Breed,
    across,
    along,
    among,
    way_of,
)
from rulescout.rules.moves import EVERY_WAY
from rulescout.rules.tracks import BEFORE, BORN, HEADING, next_step

CASE = counted(
    "kind moment steered age heading early_sure early_maybe late_sure late_maybe struck aimed met_last ahead "
    "fate turned dx dy landed became makes leaves shoots"
)
IDLE, WENT, STAYED, STRAYED, WRAPPED, VANISHED = range(6)
OLDEST = 101


class Case(Protocol):
    """One object in one tick. Sets of kinds are masks."""

    kind: int
    moment: int  # The tick's number in the evidence, or -1 if nothing happened and the avatar had no part.
    steered: int
    age: int
    heading: int
    early_sure: int  # What it met where it tried to go.
    early_maybe: int
    late_sure: int  # What it met where it ended up.
    late_maybe: int
    struck: int  # The shots that were made on top of it in this very tick.
    aimed: int  # The shots that would have been, had they not been spent at once and so never seen.
    met_last: int  # What a straight mover met at its previous step, which explains a turn seen now.
    ahead: int  # What lay one cell before the avatar.
    fate: int
    turned: int  # Where a straight mover with a known heading went.
    dx: int  # How far it strayed.
    dy: int
    landed: int  # What lay exactly where it strayed to.
    became: int  # The avatar's new form, or -1.
    makes: int  # What appeared where it ended up,
    leaves: int  # where it began,
    shoots: int  # and one cell before it.
    count: int


# An object's places: after a step in each of the four directions, then these.
_START, _END, _SHOVED = range(4, 7)
PLACES = np.dtype(
    [("x", "i4", 7), ("y", "i4", 7)]
    + [(name, "i4") for name in ("early", "late", "loose", "after", "left", "top", "right", "bottom")]
)


class Places(Protocol):
    x: Words
    y: Words
    early: int  # As bits, the places where it may have tried to go,
    late: int  # where it probably ended up,
    loose: int  # and where it possibly did.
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
def _tries(tick: Tick, row: int, breed: Breed) -> int:
    """The directions, as bits, in which the rules say that an object may have stepped."""
    then = tick.before[row]
    due = next_step(then, tick.tick, breed.period, breed.delay, breed.style == BUTTON) == tick.tick
    if breed.style == STILL or not due:
        return 0
    if breed.style == BUTTON:
        way = breed.ways[tick.button]
        if way == NO_WAY and breed.keeps_going:
            way = then[HEADING]
        return 0 if way == NO_WAY or (breed.turns_first and way != then[HEADING]) else 1 << way
    way = breed.heading if then[HEADING] == NO_WAY else then[HEADING]
    return 1 << way if breed.style == STRAIGHT and way != NO_WAY else EVERY_WAY


@kernel
def _locate(tick: Tick, row: int, breed: Breed, at: Places) -> None:
    then = tick.before[row]
    for way in range(4):
        at.x[way], at.y[way] = then[X] + across(way) * breed.step, then[Y] + along(way) * breed.step
    at.x[_START], at.y[_START] = then[X], then[Y]
    at.early = _tries(tick, row, breed) or 1 << _START
    if at.after >= 0:
        at.x[_END], at.y[_END] = tick.after[at.after, X], tick.after[at.after, Y]
        way = way_of(at.x[_END] - then[X], at.y[_END] - then[Y])
        if breed.style > BUTTON and way != NO_WAY and _same(at, way, _END):
            at.early = 1 << way


@kernel
def _same(at: Places, one: int, other: int) -> bool:
    found: bool = at.x[one] == at.x[other] and at.y[one] == at.y[other]
    return found


@kernel
def _only(places: int) -> int:
    """The one place in a set, or -1."""
    for place in range(7):
        if places == 1 << place:
            return place
    return -1


@kernel
def _shove(tick: Tick, breeds: Sequence[Breed], places: Sequence[Places]) -> None:
    before, again = tick.before, True
    while again:
        again = False
        for row in range(len(before)):
            shoves, mover = breeds[before[row, KIND]].shoves, places[row]
            goal = _only(mover.early) if shoves else -1
            for other in range(len(before) if goal >= 0 and goal != _START else 0):
                load, then = places[other], before[other]
                idle = among(then[KIND], shoves) and load.early == 1 << _START
                if idle and covers(before[row], mover.x[goal], mover.y[goal], then, then[X], then[Y]):
                    load.x[_SHOVED] = then[X] + mover.x[goal] - mover.x[_START]
                    load.y[_SHOVED] = then[Y] + mover.y[goal] - mover.y[_START]
                    load.early, again = 1 << _SHOVED, True


@kernel
def _bound(at: Places, width: int, height: int) -> None:
    at.left = at.top = 1 << 30
    at.right = at.bottom = -(1 << 30)
    for place in range(7):
        if (at.early | at.loose) >> place & 1:
            at.left, at.right = min(at.left, at.x[place]), max(at.right, at.x[place] + width)
            at.top, at.bottom = min(at.top, at.y[place]), max(at.bottom, at.y[place] + height)


@routine
def _overlaps(
    one: Words, at: Places, here: int, other: Words, other_at: Places, there: int, surely: bool
) -> bool:
    """Whether two objects overlap in all pairs of their places, or in any."""
    for place in range(7):
        for other_place in range(7 if here >> place & 1 else 0):
            if there >> other_place & 1:
                met = covers(
                    one, at.x[place], at.y[place], other, other_at.x[other_place], other_at.y[other_place]
                )
                if met != surely:
                    return met
    return surely


@routine
def _meet(case: Case, one: Words, at: Places, other: Words, other_at: Places) -> None:
    kind, there = other[KIND], other_at.early
    case.early_sure |= (_overlaps(one, at, at.early, other, other_at, there, True)) << kind
    there |= other_at.loose
    case.early_maybe |= (_overlaps(one, at, at.early, other, other_at, there, False)) << kind
    case.late_sure |= (_overlaps(one, at, at.late, other, other_at, other_at.late, True)) << kind
    case.late_maybe |= (_overlaps(one, at, at.loose, other, other_at, other_at.loose, False)) << kind


@kernel
def _near(one: Places, other: Places) -> bool:
    return (
        (one.left < other.right)
        & (other.left < one.right)
        & (one.top < other.bottom)
        & (other.top < one.bottom)
    )


@kernel
def _meet_edge(tick: Tick, case: Case, one: Words, at: Places) -> None:
    outside = 0
    for place in range(7):
        outside |= _outside(tick, one, at.x[place], at.y[place]) << place
    case.early_sure |= (at.early & ~outside == 0) << EDGE_KIND
    case.early_maybe |= (at.early & outside != 0) << EDGE_KIND
    case.late_sure |= (at.late & ~outside == 0) << EDGE_KIND
    case.late_maybe |= (at.loose & outside != 0) << EDGE_KIND


@kernel
def _judge(tick: Tick, case: Case, then: Words, at: Places, breed: Breed) -> None:
    goal = _only(at.early)
    if at.after < 0:
        case.fate = VANISHED
    elif goal >= 0 and _same(at, goal, _END):
        case.fate = IDLE if goal == _START else WENT
        if goal < _START and breed.style == STRAIGHT and then[HEADING] != NO_WAY:
            case.turned = goal
    elif _same(at, _START, _END):
        case.fate = STAYED
    else:
        case.fate, case.dx, case.dy = STRAYED, at.x[_END] - then[X], at.y[_END] - then[Y]
        far = 2 * abs(case.dx) >= tick.width - then[W] or 2 * abs(case.dy) >= tick.height - then[H]
        if far and among(EDGE_KIND, case.early_maybe):
            case.fate = WRAPPED
        for row in range(len(tick.after)):
            other = tick.after[row]
            if row != at.after and other[X] == at.x[_END] and other[Y] == at.y[_END]:
                case.landed |= 1 << other[KIND]


@kernel
def _witness(tick: Tick, case: Case, then: Words, at: Places, born: Words, shot: bool) -> None:
    """Note where a new object lies, as seen from an old one."""
    bit = 1 << born[KIND]
    way = then[HEADING] if at.after < 0 else tick.after[at.after, HEADING]
    for place in range(7):
        dx, dy = born[X] - at.x[place], born[Y] - at.y[place]
        if place == _START and dx == 0 and dy == 0:
            case.leaves |= bit
        if at.loose >> place & 1:
            if shot and covers(then, at.x[place], at.y[place], born, born[X], born[Y]):
                case.struck |= bit
            if dx == 0 and dy == 0:
                case.makes |= bit
            elif way != NO_WAY and dx == across(way) * tick.cell and dy == along(way) * tick.cell:
                case.shoots |= bit


@kernel
def _outside(tick: Tick, thing: Words, x: int, y: int) -> bool:
    found: bool = x < 0 or y < 0 or x + thing[W] > tick.width or y + thing[H] > tick.height
    return found


@routine
def _lying_at(tick: Tick, thing: Words, x: int, y: int) -> int:
    """The kinds that an object would have overlapped at a place, as the tick began."""
    kinds = _outside(tick, thing, x, y) << EDGE_KIND
    for row in range(len(tick.before)):
        other = tick.before[row]
        kinds |= (other[ID] != thing[ID] and covers(thing, x, y, other, other[X], other[Y])) << other[KIND]
    return kinds


@kernel
def _guess_end(tick: Tick, roles: Roles, then: Words, at: Places) -> None:
    """An object that vanished did so where it tried to go, unless it was blocked."""
    at.late = at.loose = 0
    for place in range(7):
        if at.early >> place & 1:
            there = _lying_at(tick, then, at.x[place], at.y[place])
            at.late |= 1 << (_START if there & roles.walls[then[KIND]] else place)
            at.loose |= at.late | (there & roles.obstacles[then[KIND]] != 0) << _START


@kernel
def _place_all(tick: Tick, breeds: Sequence[Breed], roles: Roles, places: Sequence[Places]) -> None:
    before, after = tick.before, tick.after
    for row in range(len(before)):
        places[row].after = -1
    for row in range(len(after)):
        if after[row, BEFORE] >= 0:
            places[after[row, BEFORE]].after = row
    for row in range(len(before)):
        _locate(tick, row, breeds[before[row, KIND]], places[row])
    _shove(tick, breeds, places)
    for row in range(len(before)):
        at = places[row]
        at.late = at.loose = 1 << _END
        if at.after < 0:
            _guess_end(tick, roles, before[row], at)
        _bound(at, before[row, W], before[row, H])


@kernel
def _meet_all(tick: Tick, roles: Roles, places: Sequence[Places], out: Sequence[Case]) -> None:
    before = tick.before
    for row in range(len(before)):
        if not among(before[row, KIND], roles.lively):
            continue
        _meet_edge(tick, out[row], before[row], places[row])
        for other in range(len(before)):
            if _near(places[row], places[other]) and other != row:
                _meet(out[row], before[row], places[row], before[other], places[other])
                if not among(before[other, KIND], roles.lively):
                    _meet(out[other], before[other], places[other], before[row], places[row])
    for index in range(len(tick.after)):
        born = tick.after[index]
        if born[BEFORE] >= 0 or index == tick.avatar_after:
            continue
        for row in range(len(before)):
            _witness(tick, out[row], before[row], places[row], born, among(born[KIND], roles.shots))


@kernel
def _aim(tick: Tick, roles: Roles, places: Sequence[Places], x: int, y: int, out: Sequence[Case]) -> int:
    """Mark what may have been in the way of a shot made at this place, and return its kinds."""
    kinds = 0
    for row in range(len(tick.before) if roles.fires[tick.button] else 0):
        at, other = places[row], tick.before[row]
        for place in range(7):
            if at.loose >> place & 1 and covers(
                tick.before[tick.avatar], x, y, other, at.x[place], at.y[place]
            ):
                out[row].aimed = roles.fires[tick.button] * (at.after < 0)
                kinds |= 1 << other[KIND]
    return kinds


@entry
def find_cases(
    tick: Tick,
    breeds: Sequence[Breed],
    roles: Roles,
    met_before: NDArray[np.int64],
    met_after: NDArray[np.int64],
    places: Sequence[Places],
    out: Sequence[Case],
) -> None:
    """Fill in one zeroed case for each earlier track. `places` is scratch.

    `met_before` and `met_after` carry, for each track, what it met at its latest step.
    """
    _place_all(tick, breeds, roles, places)
    _meet_all(tick, roles, places, out)
    player = 1 << tick.before[tick.avatar, KIND] if tick.avatar >= 0 else 0
    for row in range(len(tick.before)):
        case, then, at = out[row], tick.before[row], places[row]
        breed = breeds[then[KIND]]
        case.kind, case.steered, case.count = then[KIND], row == tick.avatar, 1
        case.heading, case.turned, case.became = then[HEADING], NO_WAY, -1
        if among(then[KIND], roles.mortal):
            case.age = min(tick.tick - then[BORN], OLDEST)
        _judge(tick, case, then, at, breed)
        if at.after >= 0:
            met_after[at.after] = met_before[row] if case.fate == IDLE else case.early_sure
            if tick.after[at.after, KIND] != then[KIND]:
                case.became = tick.after[at.after, KIND]
        if case.turned != NO_WAY:
            case.met_last = met_before[row]
        if case.steered and then[HEADING] != NO_WAY:
            x, y = then[X] + across(then[HEADING]) * tick.cell, then[Y] + along(then[HEADING]) * tick.cell
            case.ahead = _lying_at(tick, then, x, y) | _aim(tick, roles, places, x, y, out)
        eventful = case.fate >= STRAYED or case.became >= 0 or case.makes | case.leaves | case.shoots
        personal = case.steered or (case.early_maybe | case.late_maybe) & player
        case.moment = tick.moment if eventful or personal else -1
