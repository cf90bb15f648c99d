"""What moved in one tick, and what it moved toward. This needs no rules."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from rulescout.core.kernel import Words, entry, kernel
from rulescout.core.observation import KIND, H, W, X, Y
from rulescout.learning.nearby import Nearby, around, enlist
from rulescout.learning.tally import counted
from rulescout.rules.layout import MOST_KINDS, NO_WAY, across, along, way_of
from rulescout.rules.moves import ways_between
from rulescout.rules.tracks import BEFORE, BORN, GAP, HEADING, LAUNCH, MOVED, NEVER, PRESSED

STEP = counted(
    "kind cell dx dy way gap pace age turned_at heading launch button earlier facing shovers riders path"
)
LONGEST_GAP = 100


class Step(Protocol):
    """An object that moved, or the avatar whether it moved or not."""

    kind: int
    cell: int
    dx: int
    dy: int
    way: int
    gap: int  # Ticks since its last move, or 0 if this is its first.
    pace: int  # The gap before that one.
    age: int  # Its age, if this is its first move.
    turned_at: int  # Its age, if it is young and this is a turn.
    heading: int  # Before the move.
    launch: int  # Its likely first way, if this is its first move.
    button: int  # -1 for all but the avatar.
    earlier: int  # The button of the tick before, or -1.
    facing: int  # The avatar's, after the move.
    shovers: int  # The kinds that moved just the same, into where it stood.
    riders: int  # Those of them that it overlapped already.
    path: int  # The kinds that lay in every cell that the avatar passed over.
    count: int


# `pursuits[kind, target, away]` counts moves that fit chasing or fleeing, those that do not, and the
# information in the fitting ones, in sixteenths of a bit. The target PLAYER is the avatar in any form.
FITS, MISSES, BITS = range(3)
PLAYER = MOST_KINDS
_ENOUGH_PURSUITS = 1500
_SIXTEENTHS = np.round(16 * np.log2(4 / np.array([max(1, ways.bit_count()) for ways in range(16)]))).astype(
    int
)


@kernel
def covers(one: Words, x: int, y: int, other: Words, other_x: int, other_y: int) -> bool:
    """Whether two tracked objects would overlap at these places."""
    found: bool = (
        (x < other_x + other[W]) & (other_x < x + one[W]) & (y < other_y + other[H]) & (other_y < y + one[H])
    )
    return found


@kernel
def _note_shovers(step: Step, row: int, before: Words, after: Words, movers: Nearby) -> None:
    then = before[after[row, BEFORE]]
    step.shovers = step.riders = 0
    moved = step.dx != 0 or step.dy != 0
    for index in range(
        around(movers, then[X], then[Y], then[X] + then[W], then[Y] + then[H]) if moved else 0
    ):
        other = after[movers.found[index]]
        was = before[other[BEFORE]]
        alike = other[X] - was[X] == step.dx and other[Y] - was[Y] == step.dy and movers.found[index] != row
        if alike and covers(then, then[X], then[Y], other, other[X], other[Y]):
            step.shovers |= 1 << was[KIND]
            step.riders |= (covers(then, then[X], then[Y], was, was[X], was[Y])) << was[KIND]


@kernel
def _path(step: Step, then: Words, before: Words) -> int:
    cells = abs(step.dx + step.dy) // step.cell if step.way != NO_WAY else 0
    common = -1 if cells > 1 else 0
    for passed in range(1, cells):
        x, y, kinds = (
            then[X] + across(step.way) * passed * step.cell,
            then[Y] + along(step.way) * passed * step.cell,
            0,
        )
        for row in range(len(before)):
            kinds |= covers(then, x, y, before[row], before[row, X], before[row, Y]) << before[row, KIND]
        common &= kinds
        if not common:
            break
    return common


@kernel
def _note_pursuits(
    step: Step, row: int, then: Words, after: Words, avatar: int, pursuits: NDArray[np.int64]
) -> None:
    nearest = pursuits[PLAYER]  # No mover has this kind, so its rows serve as scratch.
    for target in range(PLAYER + 1):
        nearest[target, 0, 0] = 1 << 40
    for index in range(len(after)):
        dx, dy = after[index, X] - then[X], after[index, Y] - then[Y]
        distance, target = abs(dx) + abs(dy), PLAYER if index == avatar else after[index, KIND]
        if index != row and distance <= nearest[target, 0, 0]:
            for away in range(2):
                tied = nearest[target, away, 1] if distance == nearest[target, 0, 0] else 0
                nearest[target, away, 1] = tied | ways_between(dx, dy, away == 1)
            nearest[target, 0, 0] = distance
    for target in range(PLAYER + 1):
        # Whatever walks at random seems to flee the wall beside it, since it cannot go that way.
        beside = nearest[target, 0, 0] < step.cell + abs(step.dx + step.dy) and target != PLAYER
        for away in range(2 if nearest[target, 0, 0] < 1 << 40 and not beside else 0):
            ways, tally = nearest[target, away, 1] or 0b1111, pursuits[step.kind, target, away]
            fits = ways >> step.way & 1
            tally[FITS if fits else MISSES] += 1
            # Going straight on proves nothing: anything that keeps its way would do so.
            if fits and step.way != step.heading:
                tally[BITS] += _SIXTEENTHS[ways]


@kernel
def _note_replaced_load(before: Words, after: Words, avatar: int, cell: int, step: Step) -> bool:
    """What is gone from where the avatar went, with something new one step on, was pushed there."""
    now, was = after[avatar], before[after[avatar, BEFORE]]
    dx, dy = now[X] - was[X], now[Y] - was[Y]
    heir = load = -1
    for row in range(len(after) if way_of(dx, dy) != NO_WAY else 0):
        if after[row, BEFORE] < 0 and after[row, X] == now[X] + dx and after[row, Y] == now[Y] + dy:
            heir = row
    for old in range(len(before) if heir >= 0 else 0):
        gone = before[old, X] == now[X] and before[old, Y] == now[Y]
        for row in range(len(after) if gone else 0):
            gone &= after[row, BEFORE] != old
        load = old if gone else load
    if load >= 0:
        step.kind, step.cell, step.count = before[load, KIND], cell, 1
        step.dx, step.dy, step.way = dx, dy, way_of(dx, dy)
        step.gap = step.pace = step.age = step.turned_at = step.riders = step.path = 0
        step.heading, step.button, step.facing, step.shovers = NO_WAY, -1, NO_WAY, 1 << was[KIND]
        step.earlier, step.launch = -1, NO_WAY
    return load >= 0


@kernel
def _took_part(now: Words, tick: int, steered: bool) -> bool:
    found: bool = now[BEFORE] >= 0 and (now[MOVED] == tick or steered)
    return found


@entry
def find_steps(
    before: Words,
    after: Words,
    avatar: int,
    tick: int,
    cell: int,
    button: int,
    facing: int,
    movers: Nearby,
    pursuits: NDArray[np.int64],
    out: Sequence[Step],
) -> int:
    """Write the steps between two sets of tracks, and return their number. `movers` is scratch."""
    for row in range(len(after)):
        now = after[row]
        if _took_part(now, tick, row == avatar):
            enlist(movers, row, now[X], now[Y], now[X] + now[W], now[Y] + now[H])
    count = 0
    for row in range(len(after)):
        if not _took_part(after[row], tick, row == avatar):
            continue
        step, count = out[count], count + 1
        now, then = after[row], before[after[row, BEFORE]]
        step.kind, step.cell, step.heading, step.count = then[KIND], cell, then[HEADING], 1
        step.dx, step.dy = now[X] - then[X], now[Y] - then[Y]
        step.way = way_of(step.dx, step.dy)
        step.gap = 0 if then[MOVED] == NEVER else min(tick - then[MOVED], LONGEST_GAP)
        step.pace = min(then[GAP], LONGEST_GAP) if row != avatar else 0
        step.age = min(tick - then[BORN], LONGEST_GAP) if then[MOVED] == NEVER else 0
        turned = step.heading != NO_WAY and step.way != step.heading and row != avatar
        step.turned_at = tick - then[BORN] if turned and tick - then[BORN] < LONGEST_GAP else 0
        step.button, step.facing = (button, facing) if row == avatar else (-1, NO_WAY)
        step.launch = then[LAUNCH] if then[MOVED] == NEVER else NO_WAY
        step.earlier = then[PRESSED] if row == avatar else -1
        step.path = _path(step, then, before) if row == avatar else 0
        _note_shovers(step, row, before, after, movers)
        seen = pursuits[step.kind, PLAYER, 0]
        if row != avatar and step.way != NO_WAY and seen[FITS] + seen[MISSES] < _ENOUGH_PURSUITS:
            _note_pursuits(step, row, then, after, avatar, pursuits)
    written = count
    if avatar >= 0 and after[avatar, BEFORE] >= 0:
        written += _note_replaced_load(before, after, avatar, cell, out[count])
    return written
