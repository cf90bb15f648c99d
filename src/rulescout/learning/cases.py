"""What became of each object in one tick."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from rulescout.core.kernel import Words, entry, kernel
from rulescout.core.observation import KIND, H, W, X, Y
from rulescout.learning.case import (
    GLANCED,
    HOME,
    IDLE,
    OFF_END,
    OFF_SIDE,
    OLDEST,
    PASSED,
    REBOUNDED,
    SLANTED,
    STAYED,
    STOOD,
    STRAYED,
    VANISHED,
    WENT,
    WRAPPED,
    Case,
)
from rulescout.learning.meetings import face, meet_all, sweep
from rulescout.learning.nearby import Nearby
from rulescout.learning.places import (
    END,
    START,
    Places,
    Roles,
    Tick,
    has_heir,
    lying_at,
    only_place,
    place_all,
    same_place,
)
from rulescout.rules.layout import (
    DIAGONAL,
    EDGE_KIND,
    NO_WAY,
    STRAIGHT,
    Breed,
    among,
    rims,
)
from rulescout.rules.tracks import BORN, HEADING, HOME_X, HOME_Y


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


@entry
def find_cases(
    tick: Tick,
    breeds: Sequence[Breed],
    roles: Roles,
    met_before: NDArray[np.int64],
    met_after: NDArray[np.int64],
    places: Sequence[Places],
    index: Nearby,
    out: Sequence[Case],
) -> None:
    """Fill in one zeroed case for each earlier track. `places` and `index` are scratch.

    `met_before` and `met_after` carry, for each track, what it met at its latest step.
    """
    place_all(tick, breeds, roles, places)
    meet_all(tick, roles, places, index, out)
    player = 1 << tick.before[tick.avatar, KIND] if tick.avatar >= 0 else 0
    if player and tick.before[tick.avatar, HEADING] != NO_WAY:
        face(tick, roles, places, out)
    if player and breeds[tick.before[tick.avatar, KIND]].slides:
        sweep(tick, places[tick.avatar], out)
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
