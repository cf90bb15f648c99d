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
    lying_at,
    only_place,
    outside,
    place_all,
    same_place,
)
from rulescout.learning.steps import covers
from rulescout.learning.tally import counted
from rulescout.rules.layout import (
    EDGE_KIND,
    NO_WAY,
    STRAIGHT,
    Breed,
    across,
    along,
    among,
)
from rulescout.rules.tracks import BEFORE, BORN, HEADING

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
    beyond = 0
    for place in range(7):
        beyond |= outside(tick, one, at.x[place], at.y[place]) << place
    case.early_sure |= (at.early & ~beyond == 0) << EDGE_KIND
    case.early_maybe |= (at.early & beyond != 0) << EDGE_KIND
    case.late_sure |= (at.late & ~beyond == 0) << EDGE_KIND
    case.late_maybe |= (at.loose & beyond != 0) << EDGE_KIND


@kernel
def _judge(tick: Tick, case: Case, then: Words, at: Places, breed: Breed) -> None:
    goal = only_place(at.early)
    if at.after < 0:
        case.fate = VANISHED
    elif goal >= 0 and same_place(at, goal, END):
        case.fate = IDLE if goal == START else WENT
        if goal < START and breed.style == STRAIGHT and then[HEADING] != NO_WAY:
            case.turned = goal
    elif same_place(at, START, END):
        case.fate = STAYED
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
    place_all(tick, breeds, roles, places)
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
            case.ahead = lying_at(tick, then, x, y) | _aim(tick, roles, places, x, y, out)
        eventful = case.fate >= STRAYED or case.became >= 0 or case.makes | case.leaves | case.shoots
        personal = case.steered or (case.early_maybe | case.late_maybe) & player
        case.moment = tick.moment if eventful or personal else -1
