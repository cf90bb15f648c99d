"""The items about objects: what was beside the player, what met, and what came and went.

What a collision removes is not seen to overlap anything, so an object that vanished is taken to have met
whatever lay where it was, or where its next step would have put it.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulescout.core.kernel import Words, entry, kernel, routine
from rulescout.core.observation import KIND, H, W, X, Y
from rulescout.learning.mining.items import Attribute
from rulescout.learning.nearby import Nearby, around, enlist
from rulescout.rules.layout import EDGE_KIND, NO_WAY, across, along
from rulescout.rules.tracks import BEFORE, BORN, COLUMNS, HEADING, MOVED, NEVER, follow

CODES = (Attribute.APPEARS + 1) << 12
_TOUCHES, _COLLISION = int(Attribute.TOUCHES), int(Attribute.COLLISION)
_BECOMES, _VANISHES, _APPEARS = int(Attribute.BECOMES), int(Attribute.VANISHES), int(Attribute.APPEARS)

# One party to the collisions of a tick. `dx` and `dy` are the step that it may have taken unseen.
_PARTY = np.dtype(
    [(name, "i4") for name in ("kind", "x", "y", "w", "h", "from_x", "from_y", "dx", "dy", "reach")]
    + [(name, "?") for name in ("player", "active", "mobile", "born", "gone", "explained")]
)
# How a kind has behaved. `stirred` says that it has moved, come or gone; `dx` and `dy` are its last step.
_HABIT = np.dtype([(name, "i4") for name in ("stirred", "steps", "turns", "dx", "dy")])
# A kind that turns once in so many steps is a wanderer.
_STEPS_A_TURN = 8


class Scratch(NamedTuple):
    """What `find_marks` carries from one reel to the next, and its room to work."""

    tracks: Words
    """Two tables, for the last moment and for this one in turn."""
    last: Words
    """Which of them is the last moment's, its length, and the player's row in it."""
    parties: NDArray[Any]
    marked: NDArray[np.int64]
    """For each code, the latest moment that has it."""
    habits: NDArray[Any]


def scratch(objects: int, old: Scratch | None = None) -> Scratch:
    """Room for so many objects at once."""
    tracks, parties = np.zeros((2, objects, COLUMNS), np.int32), np.zeros(2 * objects, _PARTY)
    if old is None:
        last, habits = np.array([0, 0, -1], np.int32), np.zeros(EDGE_KIND, _HABIT)
        return Scratch(tracks, last, parties, np.full(CODES, -1), habits)
    tracks[:, : old.tracks.shape[1]] = old.tracks
    return old._replace(tracks=tracks, parties=parties)


class Marks(NamedTuple):
    """Rows of moment and code, and how many are written."""

    rows: Words
    length: Words


def decode(code: int) -> tuple[Attribute, int, int]:
    """An attribute and two kinds. Only a collision has the second."""
    return Attribute(code >> 12), code >> 6 & 63, code & 63


@routine
def _mark(marks: Marks, work: Scratch, moment: int, attribute: int, kind: int, other: int) -> None:
    code = (attribute << 12) + (kind << 6) + other
    if work.marked[code] != moment:
        work.marked[code] = moment
        marks.rows[marks.length[0], 0], marks.rows[marks.length[0], 1] = moment, code
        marks.length[0] += 1


@kernel
def _sides(marks: Marks, work: Scratch, number: int, moment: Any, tracks: Words, player: int) -> None:
    me = tracks[player]
    for way in range(4):
        x, y = me[X] + across(way) * moment.cell, me[Y] + along(way) * moment.cell
        if not (0 <= x + me[W] // 2 < moment.width and 0 <= y + me[H] // 2 < moment.height):
            _mark(marks, work, number, way, EDGE_KIND, 0)
        for row in range(len(tracks)):
            dx, dy = tracks[row, X] - x, tracks[row, Y] - y
            if -tracks[row, W] < dx < me[W] and -tracks[row, H] < dy < me[H] and row != player:
                _mark(marks, work, number, way, tracks[row, KIND], 0)


@kernel
def _describe(party: Any, thing: Words, player: bool, active: bool) -> None:
    party.kind, party.x, party.y, party.w, party.h = thing[KIND], thing[X], thing[Y], thing[W], thing[H]
    party.from_x, party.from_y, party.dx, party.dy, party.reach = party.x, party.y, 0, 0, 0
    party.player, party.active, party.mobile = player, active or player, player or thing[MOVED] != NEVER
    party.born = party.gone = party.explained = False


@kernel
def _overlap(a: Any, b: Any, dx: int, dy: int) -> bool:
    """Whether `a`, shifted so, overlaps `b`."""
    return bool(-b.w < b.x - a.x - dx < a.w and -b.h < b.y - a.y - dy < a.h)


@kernel
def _met(a: Any, b: Any) -> bool:
    if not (a.gone or b.gone):
        # What has only just been made lies on its maker.
        return _overlap(a, b, 0, 0) and not (a.born or b.born)
    # A contact that was there already did not remove anything, unless the ground gave way under the player.
    touched = _overlap(a, b, a.from_x - a.x + b.x - b.from_x, a.from_y - a.y + b.y - b.from_y)
    made = (a.born or b.born) and a.kind != b.kind
    if touched and not (made or (a.player and a.gone) or (b.player and b.gone)):
        return False
    for taken in range(2):
        dx, dy = taken * a.dx, taken * a.dy
        if _overlap(a, b, dx, dy) or _overlap(a, b, dx - b.dx, dy - b.dy):
            return True
    return False


@kernel
def _within_reach(wanderer: Any, other: Any) -> bool:
    """A wanderer's last step may have gone any way. Scenery is everywhere, so it does not count here."""
    if other.mobile or other.gone:
        for way in range(4):
            if _overlap(wanderer, other, across(way) * wanderer.reach, along(way) * wanderer.reach):
                return True
    return False


@kernel
def _mark_meeting(marks: Marks, work: Scratch, number: int, a: Any, b: Any) -> None:
    if a.player or b.player:
        _mark(marks, work, number, _TOUCHES, b.kind if a.player else a.kind, 0)
    else:
        _mark(marks, work, number, _COLLISION, min(a.kind, b.kind), max(a.kind, b.kind))


@kernel
def _sweep(party: Any) -> tuple[int, int, int, int]:
    """A box that holds wherever a party may have been."""
    wide, tall = abs(party.dx) + party.reach, abs(party.dy) + party.reach
    return party.x - wide, party.y - tall, party.x + party.w + wide, party.y + party.h + tall


@routine
def _near(index: Nearby, party: Any) -> int:
    left, top, right, bottom = _sweep(party)
    return around(index, left, top, right, bottom)


@kernel
def _collide(marks: Marks, work: Scratch, index: Nearby, number: int, count: int) -> None:
    for square in range(len(index.heads)):
        index.heads[square] = -1
    for first in range(count):
        left, top, right, bottom = _sweep(work.parties[first])
        enlist(index, first, left, top, right, bottom)
    for first in range(count):
        a = work.parties[first]
        for at in range(_near(index, a) if a.active else 0):
            b = work.parties[index.found[at]]
            if (index.found[at] > first or not b.active) and _met(a, b):
                _mark_meeting(marks, work, number, a, b)
                if a.kind != b.kind and b.active:
                    a.explained = b.explained = True
    for first in range(count):
        a = work.parties[first]
        for at in range(_near(index, a) if a.reach and not a.explained else 0):
            if index.found[at] != first and _within_reach(a, work.parties[index.found[at]]):
                _mark_meeting(marks, work, number, a, work.parties[index.found[at]])


@kernel
def _note_step(habit: Any, then: Words, now: Words) -> None:
    dx, dy = now[X] - then[X], now[Y] - then[Y]
    if (dx or dy) and abs(dx) + abs(dy) <= max(now[W], now[H]):
        habit.steps, habit.dx, habit.dy = habit.steps + 1, dx, dy
        habit.turns += then[HEADING] != NO_WAY and then[HEADING] != now[HEADING]


@kernel
def _guess_step(party: Any, thing: Words, habit: Any) -> None:
    stride = abs(habit.dx) + abs(habit.dy)
    if habit.turns * _STEPS_A_TURN > habit.steps:
        party.reach = stride
    elif thing[HEADING] == NO_WAY:
        party.dx, party.dy = habit.dx, habit.dy
    else:
        party.dx, party.dy = across(thing[HEADING]) * stride, along(thing[HEADING]) * stride


@kernel
def _compare(
    marks: Marks, work: Scratch, number: int, then: Words, now: Words, player: int, step: Words
) -> int:
    """Mark what came and went, list the parties, and count them. It strikes the survivors out of `then`."""
    for row in range(len(then)):
        then[row, BORN] = 0
    for row in range(len(now)):
        kind, before = now[row, KIND], now[row, BEFORE]
        changed = before >= 0 and then[before, KIND] != kind
        stirred = before < 0 or changed or then[before, X] != now[row, X] or then[before, Y] != now[row, Y]
        _describe(work.parties[row], now[row], row == player, stirred)
        work.habits[kind].stirred |= stirred
        if before >= 0:
            work.parties[row].from_x, work.parties[row].from_y = then[before, X], then[before, Y]
            _note_step(work.habits[kind], then[before], now[row])
        if row == player and changed:
            _mark(marks, work, number, _BECOMES, kind, 0)
        elif row != player and (before < 0 or changed):
            _mark(marks, work, number, _APPEARS, kind, 0)
            work.parties[row].born = True
        if before >= 0 and (row == player or not changed):
            then[before, BORN] = NEVER
    count = len(now)
    for row in range(len(then)):
        if then[row, BORN] != NEVER:
            thing, party, mine = then[row], work.parties[count], row == work.last[2]
            _describe(party, thing, mine, True)
            party.gone, work.habits[thing[KIND]].stirred, count = True, True, count + 1
            if mine:
                party.dx, party.dy = step[0], step[1]
            else:
                _mark(marks, work, number, _VANISHES, thing[KIND], 0)
                _guess_step(party, thing, work.habits[thing[KIND]])
    return count


@entry
def find_marks(
    moments: NDArray[Any],
    table: Words,
    starts: NDArray[np.intp],
    players: NDArray[np.intp],
    steps: Words,
    start: int,
    offset: int,
    work: Scratch,
    index: Nearby,
    marks: Marks,
) -> int:
    """Mark the ticks that end in the moments from `start` on, until `marks` is nearly full. Returns the next.

    A moment's rows are sorted by id. `players` has the player's among them, and `steps` the way it was sent.
    """
    for at in range(start, len(moments)):
        if marks.length[0] + CODES > len(marks.rows):
            return at
        moment, which, length = moments[at], work.last[0], starts[at + 1] - starts[at]
        then, now = work.tracks[which, : work.last[1] * moment.follows], work.tracks[1 - which, :length]
        for row in range(length):
            for column in range(BORN):
                now[row, column] = table[starts[at] + row, column]
        follow(then, work.last[2] if moment.follows else -1, now, players[at], offset + at, moment.cell)
        if moment.follows:
            if work.last[2] >= 0:
                _sides(marks, work, offset + at, moment, then, work.last[2])
            count = _compare(marks, work, offset + at, then, now, players[at], steps[at])
            _collide(marks, work, index, offset + at, count)
        work.last[0], work.last[1], work.last[2] = 1 - which, length, players[at]
    return len(moments)
