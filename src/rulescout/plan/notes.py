"""Tallies of what simulated steps did: what touched what, what came and went, and what came of it.

A step is known only by the objects before and after it, the score and the outcome. Nothing here knows a
cause, so each tally is a count of coincidences, and whoever reads it asks how often they held.
"""

from typing import NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray

from rulescout.core.kernel import Words, kernel, routine
from rulescout.core.observation import LOSE, WIN

Tally = NDArray[np.float64]

# The columns of any tally: how often its event was seen, the score then gained, and how often the game ended.
SEEN, GAIN, WINS, LOSSES = range(4)
# Further columns of a contact: the mover got onto it, or it vanished, gave way, or changed the mover's form.
ENTERED, TAKEN, PUSHED, CHANGED = range(4, 8)
# A kind's events: some went, the last went, some came, some came beside the avatar, some moved untouched.
WENT, EMPTIED, CAME, MADE, STIRRED = range(5)
# And: some went as the score rose, and nothing else went but the avatar's shots.
BOUNTY = 5
# The columns of an action: its presses, the sums of the signs of the avatar's moves, and the objects made.
PRESSES, ACROSS, DOWN, SHOTS = range(4)

# A kind is of the avatar's own making if this share of it appears beside the avatar.
OWN = 0.8

# The columns of a census.
_COUNT, _PLACES, _BEFORE, _AFTER, _AHEAD, _CLOSE, _BESIDE = range(7)


class Notes(NamedTuple):
    cell: int
    contacts: Tally
    """[mover, kind, column]. A mover is a form of the avatar, or a kind that it pushes."""
    events: Tally
    """[kind, event, column]."""
    presses: Tally
    """[action, column]."""
    ticks: Tally
    """For each kind, how many steps began with some of it there."""
    census: NDArray[np.int64]
    """Scratch space: [before or after, kind, column]."""


def blank(kinds: int, actions: int, cell: int) -> Notes:
    tallies = np.zeros((kinds, kinds, 8)), np.zeros((kinds, 6, 4)), np.zeros((actions, 4)), np.zeros(kinds)
    return Notes(cell, *tallies, np.zeros((2, kinds, 7), np.int64))


NOTES = numba.typeof(blank(1, 1, 1))


class Sequel(NamedTuple):
    """What a step led to."""

    gain: float
    outcome: int


@kernel
def _add(tally: Tally, sequel: Sequel) -> None:
    tally[SEEN] += 1
    tally[GAIN] += sequel.gain
    tally[WINS] += sequel.outcome == WIN
    tally[LOSSES] += sequel.outcome == LOSE


@kernel
def _within(row: Words, x: int, y: int, reach: int) -> bool:
    near: bool = abs(row[1] - x) < reach and abs(row[2] - y) < reach
    return near


@kernel
def _heading(notes: Notes, action: int) -> tuple[int, int]:
    """A cell's length in the direction in which an action mostly moves the avatar, if it has one."""
    across, down = notes.presses[action, ACROSS], notes.presses[action, DOWN]
    if 8 * max(abs(across), abs(down)) <= notes.presses[action, PRESSES]:
        return 0, 0
    if abs(across) > abs(down):
        return notes.cell if across > 0 else -notes.cell, 0
    return 0, notes.cell if down > 0 else -notes.cell


@routine
def _count(census: NDArray[np.int64], rows: Words, old: Words, x: int, y: int, cell: int) -> None:
    """Count each kind: in all, where the avatar was, where it went, a cell further on, and next to it."""
    census.fill(0)
    ahead_x, ahead_y = x + np.sign(x - old[1]) * cell, y + np.sign(y - old[2]) * cell
    for index in range(1, len(rows)):
        row = rows[index]
        counts = census[row[0]]
        counts[_COUNT] += 1
        counts[_PLACES] += row[1] * 4099 + row[2]
        if _within(row, x, y, 2 * cell + 1):
            counts[_BEFORE] += _within(row, old[1], old[2], cell)
            counts[_AFTER] += _within(row, x, y, cell)
            counts[_AHEAD] += _within(row, ahead_x, ahead_y, cell)
            counts[_CLOSE] += _within(row, x, y, cell + cell // 2)
            counts[_BESIDE] += 1


@kernel
def _note_events(notes: Notes, kind: int, action: int, sequel: Sequel) -> None:
    was, now, events = notes.census[0, kind], notes.census[1, kind], notes.events[kind]
    notes.ticks[kind] += was[_COUNT] > 0
    if now[_COUNT] < was[_COUNT]:
        _add(events[WENT], sequel)
        if not now[_COUNT]:
            _add(events[EMPTIED], sequel)
    elif now[_COUNT] > was[_COUNT]:
        _add(events[CAME], sequel)
        if now[_BESIDE] > was[_BESIDE]:
            _add(events[MADE], sequel)
            notes.presses[action, SHOTS] += 1
    elif now[_PLACES] != was[_PLACES] and not was[_AFTER]:
        _add(events[STIRRED], sequel)


@kernel
def _is_own(notes: Notes, kind: int) -> bool:
    own: bool = notes.events[kind, MADE, SEEN] > OWN * notes.events[kind, CAME, SEEN]
    return own


@kernel
def _note_bounty(notes: Notes, sequel: Sequel) -> None:
    gone, last = 0, 0
    for kind in range(len(notes.events)):
        if notes.census[1, kind, _COUNT] < notes.census[0, kind, _COUNT] and not _is_own(notes, kind):
            gone, last = gone + 1, kind
    if gone == 1:
        _add(notes.events[last, BOUNTY], sequel)


@kernel
def _armed(notes: Notes) -> bool:
    """Whether something of the avatar's making is beside it, and so may be what removed a neighbour."""
    for kind in range(len(notes.events)):
        if _is_own(notes, kind) and notes.census[0, kind, _BESIDE] + notes.census[1, kind, _BESIDE]:
            return True
    return False


@kernel
def _note_cargo(notes: Notes, cargo: int, sequel: Sequel) -> None:
    """A pushed object touches whatever lay beyond it."""
    for kind in range(len(notes.contacts)):
        if notes.census[0, kind, _AHEAD]:
            _add(notes.contacts[cargo, kind], sequel)


@routine
def note(notes: Notes, before: Words, after: Words, action: int, again: bool, sequel: Sequel) -> None:
    """Tally one step. `again` says that the action was also the last, so the avatar had no need to turn."""
    old, new = before[0], after[0]
    if old[0] < 0:
        return
    alive, moved = new[0] >= 0, new[1] != old[1] or new[2] != old[2]
    x, y = new[1], new[2]
    if alive:
        press = notes.presses[action]
        press[PRESSES] += 1
        press[ACROSS] += np.sign(x - old[1])
        press[DOWN] += np.sign(y - old[2])
    # An avatar that is dead, blocked or carried far away touched what it was heading for.
    arrived = alive and _within(old, x, y, 2 * notes.cell) and (moved or not again)
    if not arrived:
        across, down = _heading(notes, action)
        x, y = old[1] + across, old[2] + down
    _count(notes.census[0], before, old, x, y, notes.cell)
    _count(notes.census[1], after, old, x, y, notes.cell)
    if sequel.gain > 0:
        _note_bounty(notes, sequel)
    for kind in range(len(notes.contacts)):
        was, now, contact = notes.census[0, kind], notes.census[1, kind], notes.contacts[old[0], kind]
        _note_events(notes, kind, action, sequel)
        left = was[_AFTER] > now[_AFTER]
        # What runs into the avatar and vanishes is never seen to overlap it.
        taken = now[_COUNT] < was[_COUNT] and (left or (was[_CLOSE] > now[_CLOSE] and not _armed(notes)))
        pushed = left and arrived and moved and now[_AHEAD] > was[_AHEAD]
        if now[_AFTER] or taken or pushed or (not alive and now[_BEFORE]):
            _add(contact, sequel)
            contact[ENTERED] += alive and (moved or arrived) and now[_AFTER] > 0
            contact[TAKEN] += taken
            contact[PUSHED] += pushed
            contact[CHANGED] += alive and new[0] != old[0]
        if pushed or (taken and moved and contact[PUSHED]):
            _note_cargo(notes, kind, sequel)
