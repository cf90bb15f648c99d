"""What each object met in one tick, and what became of it.

A contact is sure if it holds in all the places where the two may have been, and possible if it does in any.
"""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from rulescout.core.kernel import Words, entry, kernel, routine
from rulescout.core.observation import KIND, H, W, X, Y
from rulescout.learning.places import (
    END,
    START,
    Places,
    Roles,
    Tick,
    has_heir,
    lying_at,
    only_place,
    outside,
    place_all,
    same_place,
)
from rulescout.learning.steps import covers
from rulescout.learning.tally import counted
from rulescout.rules.layout import (
    DIAGONAL,
    EDGE_KIND,
    NO_WAY,
    STRAIGHT,
    Breed,
    across,
    along,
    among,
    rims,
    way_of,
)
from rulescout.rules.tracks import BEFORE, BORN, HEADING, HOME_X, HOME_Y

CASE = counted(
    "kind moment steered age heading early_sure early_maybe late_sure late_maybe struck aimed met_last "
    "ahead trodden fate turned dx dy landed became marks makes leaves shoots up left down right"
)
IDLE, WENT, STAYED, GLANCED, REBOUNDED, STRAYED, WRAPPED, VANISHED = range(8)
# The bits of `marks`. The first four are the directions in which it was as far as the screen goes.
OFF_SIDE, OFF_END, SLANTED, PASSED, HOME, STOOD = (1 << bit for bit in range(4, 10))
# New objects turn up beside a kind this common by mere chance.
_COMMON = 20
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
    ahead: int  # What lay one cell before the avatar; for that, the avatar if it stood still.
    trodden: int  # The movers that lay where the avatar went, before they moved.
    fate: int
    turned: int  # Where a straight mover with a known heading went.
    dx: int  # How far it strayed.
    dy: int
    landed: int  # What lay exactly where it strayed to.
    became: int  # The avatar's new form, or -1.
    marks: int
    makes: int  # What appeared where it ended up,
    leaves: int  # where it began,
    shoots: int  # one cell before it,
    up: int  # and one cell to each side.
    left: int
    down: int
    right: int
    count: int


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


@kernel
def _judge(tick: Tick, case: Case, then: Words, at: Places, breed: Breed) -> None:
    goal = only_place(at.early)
    if at.after < 0:
        case.fate = VANISHED
    elif goal >= 0 and same_place(at, goal, END):
        case.fate = IDLE if goal == START else WRAPPED if at.wraps >> goal & 1 else WENT
        if goal < START and breed.style == STRAIGHT and case.heading != NO_WAY and breed.drop == NO_WAY:
            case.turned = goal
    elif same_place(at, START, END):
        # Until a straight mover has shown its way, standing still tells nothing of what blocks it.
        case.fate = IDLE if goal < 0 and breed.style == STRAIGHT else STAYED
    elif breed.diagonal and goal >= 0 and at.x[END] == then[X] and at.y[END] == at.y[goal]:
        case.fate = GLANCED
    elif breed.diagonal and goal >= 0 and at.y[END] == then[Y] and at.x[END] == at.x[goal]:
        case.fate = REBOUNDED
    else:
        case.fate, case.dx, case.dy = STRAYED, at.x[END] - then[X], at.y[END] - then[Y]
        far = 2 * abs(case.dx) >= tick.width - then[W] or 2 * abs(case.dy) >= tick.height - then[H]
        if far and among(EDGE_KIND, case.early_maybe):
            case.fate = WRAPPED
        for row in range(len(tick.after)):
            other = tick.after[row]
            if row != at.after and other[X] == at.x[END] and other[Y] == at.y[END]:
                case.landed |= 1 << other[KIND]


@kernel
def _mark(tick: Tick, roles: Roles, case: Case, then: Words, at: Places, breed: Breed) -> None:
    goal, last_x, last_y = only_place(at.early), tick.width - then[W], tick.height - then[H]
    # The avatar may be sent home from where it tried to go.
    place = goal if case.steered or at.after < 0 else END
    if place >= 0:
        case.marks |= rims(at.x[place], at.y[place], last_x, last_y)
    if breed.diagonal and goal >= 0:
        case.marks |= SLANTED | OFF_SIDE * (not 0 <= at.x[goal] <= last_x)
        case.marks |= OFF_END * (not 0 <= at.y[goal] <= last_y)
    if at.after < 0:
        case.marks |= PASSED * has_heir(tick, roles, at)
    elif case.steered:
        case.marks |= HOME * (at.x[END] == then[HOME_X] and at.y[END] == then[HOME_Y])
    went = END if at.after >= 0 and case.fate != STRAYED else goal
    if case.steered and went >= 0:
        case.trodden = lying_at(tick, then, at.x[went], at.y[went]) & roles.lively
    case.marks |= STOOD * (case.steered and goal == START)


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
def _face(tick: Tick, roles: Roles, places: Sequence[Places], out: Sequence[Case]) -> None:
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
def _sweep(tick: Tick, at: Places, out: Sequence[Case]) -> None:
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
    place_all(tick, breeds, roles, places)
    _meet_all(tick, roles, places, out)
    player = 1 << tick.before[tick.avatar, KIND] if tick.avatar >= 0 else 0
    if player and tick.before[tick.avatar, HEADING] != NO_WAY:
        _face(tick, roles, places, out)
    if player and breeds[tick.before[tick.avatar, KIND]].slides:
        _sweep(tick, places[tick.avatar], out)
    for row in range(len(tick.before)):
        case, then, at = out[row], tick.before[row], places[row]
        breed = breeds[then[KIND]]
        case.kind, case.steered, case.count = then[KIND], row == tick.avatar, 1
        case.heading, case.turned, case.became = (
            then[HEADING] if then[HEADING] < DIAGONAL else NO_WAY,
            NO_WAY,
            -1,
        )
        if breed.diagonal:
            case.heading = NO_WAY
        if among(then[KIND], roles.mortal):
            case.age = min(tick.tick - then[BORN], OLDEST)
        _judge(tick, case, then, at, breed)
        lively = among(then[KIND], roles.lively)
        if lively or at.after < 0:
            _mark(tick, roles, case, then, at, breed)
        if at.after >= 0:
            met_after[at.after] = met_before[row] if case.fate == IDLE else case.early_sure
            if tick.after[at.after, KIND] != then[KIND]:
                case.became = tick.after[at.after, KIND]
        if case.turned != NO_WAY:
            case.met_last = met_before[row]
        eventful = case.fate >= STRAYED or case.became >= 0 or case.makes | case.leaves | case.shoots
        eventful = eventful or case.up | case.left | case.down | case.right or (tick.last and lively)
        personal = case.steered or (case.early_maybe | case.late_maybe | case.ahead) & player
        case.moment = tick.moment if eventful or personal else -1
