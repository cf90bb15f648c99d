"""What an object's history tells that one observation cannot: its age, its heading and its rhythm."""

import numpy as np

from rulescout.core.kernel import Words, entry, kernel
from rulescout.core.observation import ID, Observation, X, Y
from rulescout.rules.layout import NO_WAY, way_of

# Tracks are an observation's table, sorted by id, with these further columns.
BORN, MOVED, STRIDE, HEADING, BEFORE = range(6, 11)
COLUMNS = 11
NEVER = -1
FACINGS = {(0, -1): 0, (-1, 0): 1, (0, 1): 2, (1, 0): 3}


def track(seen: Observation, earlier: Words | None = None, earlier_avatar: int = -1) -> tuple[Words, int]:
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
    return tracks, avatar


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
        if before < 0:
            continue
        then = earlier[before]
        for column in range(BORN, BEFORE):
            now[column] = then[column]
        dx, dy = now[X] - then[X], now[Y] - then[Y]
        if dx or dy:
            now[MOVED], now[STRIDE] = tick, abs(dx) + abs(dy)
            # A long leap is a teleport or a wrap, unless it is this object's habit.
            if way_of(dx, dy) != NO_WAY and (now[STRIDE] <= cell or now[STRIDE] == then[STRIDE]):
                now[HEADING] = way_of(dx, dy)


@kernel
def next_step(thing: Words, tick: int, period: int, delay: int, steered: bool) -> int:
    """The first tick from `tick` on at which a tracked object may step."""
    start: int = thing[BORN] + delay if thing[MOVED] == NEVER else thing[MOVED] + period
    if start >= tick:
        return start
    # An object that moves itself keeps its rhythm while blocked. One that is steered waits for the button.
    return tick if steered or period == 1 else tick + (start - tick) % period
