"""What an object's history tells that one observation cannot: its age, its heading and its rhythm."""

import numpy as np

from rulescout.core.kernel import Words, entry, kernel
from rulescout.core.observation import ID, H, Observation, W, X, Y
from rulescout.rules.layout import (
    BUTTON,
    DIAGONAL,
    NO_WAY,
    STRAIGHT,
    Breed,
    across,
    along,
    rims,
    slant_of,
    way_of,
)

# Tracks are an observation's table, sorted by id, with these further columns.
# SIDEWAYS is its last heading to the left or right.
# GAP is the ticks between its last two steps, or 0. LAUNCH is its likely first way: the avatar's if it was
# born beside that, or inward from a rim.
# HOME is where it was first seen. PRESSED is the last button, for the avatar, or -1.
BORN, MOVED, STRIDE, HEADING, SIDEWAYS, GAP, LAUNCH, HOME_X, HOME_Y, PRESSED, BEFORE = range(6, 17)
COLUMNS = 17
NEVER = -1
FACINGS = {(0, -1): 0, (-1, 0): 1, (0, 1): 2, (1, 0): 3}


def track(
    seen: Observation, earlier: Words | None = None, earlier_avatar: int = -1, button: int = -1
) -> tuple[Words, int]:
    """The tracks of `seen` and the avatar's row in them, or -1. BEFORE is each one's row in `earlier`."""
    tracks = np.empty((len(seen.table), COLUMNS), np.int32)
    tracks[:, :BORN] = seen.table[np.argsort(seen.table[:, ID], kind="stable")]
    avatar = -1
    if seen.avatar is not None:
        avatar = int(np.searchsorted(tracks[:, ID], seen.avatar))
        avatar = avatar if avatar < len(tracks) and tracks[avatar, ID] == seen.avatar else -1
    follow(tracks[:0] if earlier is None else earlier, earlier_avatar, tracks, avatar, seen.tick, seen.cell)
    if avatar >= 0 and seen.facing in FACINGS:
        tracks[avatar, HEADING] = FACINGS[seen.facing]
    if avatar >= 0 and earlier is not None:
        _launch(tracks, avatar, seen.cell, seen.width, seen.height)
        tracks[avatar, PRESSED] = button
    return tracks, avatar


@entry
def _launch(tracks: Words, avatar: int, cell: int, width: int, height: int) -> None:
    way = np.int64(tracks[avatar, HEADING])
    for row in range(len(tracks)):
        born = tracks[row]
        dx, dy = born[X] - tracks[avatar, X], born[Y] - tracks[avatar, Y]
        for side in range(4 if born[BEFORE] < 0 else 0):
            if rims(born[X], born[Y], width - born[W], height - born[H]) == 1 << side:
                born[LAUNCH] = side ^ 2
        if (
            born[BEFORE] < 0
            and abs(dx) + abs(dy) <= cell
            and way != NO_WAY
            and way_of(dx, dy) in (way, NO_WAY)
        ):
            born[LAUNCH] = way


@kernel
def _heading(then: Words, dx: int, dy: int, cell: int, steered: bool) -> int:
    """Where an object heads after a step."""
    way, stride, old = way_of(dx, dy), abs(dx) + abs(dy), int(then[HEADING])
    if abs(dx) == abs(dy):
        habit = old == NO_WAY or old >= DIAGONAL or stride == then[STRIDE]
        return slant_of(dx, dy) if habit and abs(dx) <= cell and not steered else old
    if old >= DIAGONAL and way != NO_WAY and 2 * stride == then[STRIDE]:
        # The half of a diagonal step that is missing was a bounce.
        return slant_of(dx or -across(old), dy or -along(old))
    # A long leap is a teleport or a wrap, unless it is this object's habit.
    return way if way != NO_WAY and (stride <= cell or stride == then[STRIDE]) else old


@entry
def follow(earlier: Words, earlier_avatar: int, tracks: Words, avatar: int, tick: int, cell: int) -> None:
    cursor = 0
    for row in range(len(tracks)):
        now = tracks[row]
        while cursor < len(earlier) and earlier[cursor, ID] < now[ID]:
            cursor += 1
        before = cursor if cursor < len(earlier) and earlier[cursor, ID] == now[ID] else -1
        # The avatar stays itself when it changes form.
        if row == avatar and before < 0:
            before = earlier_avatar
        now[BORN], now[MOVED], now[STRIDE], now[HEADING], now[BEFORE] = tick, NEVER, 0, NO_WAY, before
        now[GAP], now[LAUNCH], now[HOME_X], now[HOME_Y], now[PRESSED] = 0, NO_WAY, now[X], now[Y], -1
        now[SIDEWAYS] = NO_WAY
        if before < 0:
            continue
        then = earlier[before]
        for column in range(BORN, BEFORE):
            now[column] = then[column]
        dx, dy = now[X] - then[X], now[Y] - then[Y]
        if dx or dy:
            now[MOVED], now[STRIDE] = tick, abs(dx) + abs(dy)
            now[GAP] = 0 if then[MOVED] == NEVER else tick - then[MOVED]
            now[HEADING] = _heading(then, dx, dy, cell, row == avatar)
            now[SIDEWAYS] = then[SIDEWAYS] if dy else now[HEADING]


@kernel
def period_of(thing: Words, breed: Breed) -> int:
    return int(thing[GAP]) if breed.own_pace and thing[GAP] else int(breed.period)


@kernel
def heading_of(thing: Words, breed: Breed) -> int:
    """Where a tracked object heads, as far as its history and its kind tell."""
    way = int(thing[HEADING])
    if way == NO_WAY or (way >= DIAGONAL) != breed.diagonal:
        way = int(breed.heading)
    if breed.drop != NO_WAY and way == breed.drop:
        return int(thing[SIDEWAYS]) ^ 2 if thing[SIDEWAYS] != NO_WAY else NO_WAY
    aimed = way == NO_WAY and breed.style == STRAIGHT and not breed.diagonal
    return int(thing[LAUNCH]) if aimed else way


@kernel
def next_step(thing: Words, tick: int, breed: Breed) -> int:
    """The first tick from `tick` on at which a tracked object may step."""
    period = period_of(thing, breed)
    start: int = thing[BORN] + breed.delay if thing[MOVED] == NEVER else thing[MOVED] + period
    if start >= tick:
        return start
    # An object that moves itself keeps its rhythm while blocked. One that is steered waits for the button.
    overdue = breed.style == BUTTON or breed.own_pace or period == 1
    return tick if overdue else tick + (start - tick) % period
