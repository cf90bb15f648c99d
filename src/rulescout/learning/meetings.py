"""Which objects met in one tick.

A contact is sure if it holds in all the places where the two may have been, and possible if it does in any.
"""

from collections.abc import Sequence

from rulescout.core.kernel import Words, kernel, routine
from rulescout.core.observation import KIND, H, W, X, Y
from rulescout.learning.case import Case
from rulescout.learning.nearby import Nearby, around, enlist
from rulescout.learning.places import (
    START,
    Places,
    Roles,
    Tick,
    lying_at,
    outside,
)
from rulescout.learning.steps import covers
from rulescout.rules.layout import (
    EDGE_KIND,
    NO_WAY,
    across,
    along,
    among,
    way_of,
)
from rulescout.rules.tracks import BEFORE, HEADING

# New objects turn up beside a kind this common by mere chance.
_COMMON = 20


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
    beyond = at.wraps
    for place in range(7):
        beyond |= outside(tick, one, at.x[place], at.y[place]) << place
    case.early_sure |= (at.early & ~beyond == 0) << EDGE_KIND
    case.early_maybe |= (at.early & beyond != 0) << EDGE_KIND
    beyond &= ~at.wraps
    case.late_sure |= (at.late & ~beyond == 0) << EDGE_KIND
    case.late_maybe |= (at.loose & beyond != 0) << EDGE_KIND


@routine
def _is_common(tick: Tick, kind: int) -> bool:
    count = 0
    for row in range(len(tick.before)):
        count += tick.before[row, KIND] == kind
    return count >= _COMMON


@kernel
def _witness(tick: Tick, case: Case, then: Words, at: Places, born: Words, shot: bool) -> None:
    """Note where a new object lies, as seen from an old one."""
    bit = 1 << born[KIND]
    way = then[HEADING] if at.after < 0 else tick.after[at.after, HEADING]
    for place in range(7):
        dx, dy = born[X] - at.x[place], born[Y] - at.y[place]
        if place == START and dx == 0 and dy == 0:
            case.leaves |= bit
        if at.loose >> place & 1:
            if shot and covers(then, at.x[place], at.y[place], born, born[X], born[Y]):
                case.struck |= bit
            if dx == 0 and dy == 0:
                case.makes |= bit
            elif way != NO_WAY and dx == across(way) * tick.cell and dy == along(way) * tick.cell:
                case.shoots |= bit
            side = way_of(dx, dy)
            if side != NO_WAY and abs(dx + dy) == tick.cell and not _is_common(tick, then[KIND]):
                case.up |= bit * (side == 0)
                case.left |= bit * (side == 1)
                case.down |= bit * (side == 2)
                case.right |= bit * (side == 3)


@kernel
def meet_all(tick: Tick, roles: Roles, places: Sequence[Places], index: Nearby, out: Sequence[Case]) -> None:
    before = tick.before
    for row in range(len(before)):
        enlist(index, row, places[row].left, places[row].top, places[row].right, places[row].bottom)
    for row in range(len(before)):
        at = places[row]
        if not among(before[row, KIND], roles.lively):
            continue
        _meet_edge(tick, out[row], before[row], at)
        for found in range(around(index, at.left, at.top, at.right, at.bottom)):
            other = index.found[found]
            if _near(at, places[other]) and other != row:
                _meet(out[row], before[row], at, before[other], places[other])
                if not among(before[other, KIND], roles.lively):
                    _meet(out[other], before[other], places[other], before[row], at)
    for later in range(len(tick.after)):
        born = tick.after[later]
        if born[BEFORE] >= 0 or later == tick.avatar_after:
            continue
        x, y, cell = born[X], born[Y], tick.cell
        for found in range(around(index, x - cell, y - cell, x + born[W] + cell, y + born[H] + cell)):
            row = index.found[found]
            _witness(tick, out[row], before[row], places[row], born, among(born[KIND], roles.shots))


@kernel
def face(tick: Tick, roles: Roles, places: Sequence[Places], out: Sequence[Case]) -> None:
    """Mark what lay before the avatar, and what may have been in the way of a shot made there."""
    avatar, own = tick.before[tick.avatar], out[tick.avatar]
    x = avatar[X] + across(avatar[HEADING]) * tick.cell
    y = avatar[Y] + along(avatar[HEADING]) * tick.cell
    own.ahead = lying_at(tick, avatar, x, y)
    stood, shots = places[tick.avatar].early == 1 << START, roles.fires[tick.button]
    for row in range(len(tick.before) if stood or shots else 0):
        at, other = places[row], tick.before[row]
        if stood and row != tick.avatar and covers(avatar, x, y, other, other[X], other[Y]):
            out[row].ahead = 1 << avatar[KIND]
        for place in range(7 if shots else 0):
            if at.loose >> place & 1 and covers(avatar, x, y, other, at.x[place], at.y[place]):
                out[row].aimed = shots * (at.after < 0)
                own.ahead |= 1 << other[KIND]


@kernel
def sweep(tick: Tick, at: Places, out: Sequence[Case]) -> None:
    """Mark what the avatar slid over as touched."""
    avatar, own = tick.before[tick.avatar], out[tick.avatar]
    left, right = min(avatar[X], at.x[START]), max(avatar[X], at.x[START]) + avatar[W]
    top, bottom = min(avatar[Y], at.y[START]), max(avatar[Y], at.y[START]) + avatar[H]
    for row in range(len(tick.before)):
        other = tick.before[row]
        within = (
            other[X] < right
            and left < other[X] + other[W]
            and other[Y] < bottom
            and top < other[Y] + other[H]
        )
        if within and not covers(avatar, avatar[X], avatar[Y], other, other[X], other[Y]):
            out[row].late_sure |= 1 << avatar[KIND]
            out[row].late_maybe |= 1 << avatar[KIND]
            own.late_sure |= 1 << other[KIND]
            own.late_maybe |= 1 << other[KIND]
