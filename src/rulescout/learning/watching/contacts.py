"""The contacts that footage shows, each from when it began to when it ended."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from rulescout.learning.watching.samples import AXIS_OF, SIGN_OF, Flags, Samples
from rulescout.learning.watching.solids import Solids
from rulescout.learning.watching.vicinity import Vicinity
from rulescout.rules.language import Phrase

# Games test smaller rectangles than they draw, so a graze with no outcome says nothing.
_GRAZE = 4


@dataclass
class Contact:
    row: int
    kind: int
    other: int | tuple[int, int]
    side: int
    end: int
    deep: bool
    outcomes: dict[Phrase, int] = field(default_factory=dict)
    """Each with the number of its event."""
    rebound: tuple[float | None, ...] = ()
    """The speeds that the subject took at once, along x and y."""
    offset: int = 0
    """How far the other's corner then lay to that side of the subject's."""


def _side(vicinity: Vicinity, at: int) -> int:
    """As the engine has it: the axis with the wider gap, a tick before."""
    depths = vicinity.depths[at - 1] if vicinity.follows[at] else vicinity.depths[at]
    return int(min((0, 2, 1, 3), key=lambda side: depths[side]))


def _rebound(samples: Samples, row: int, length: int) -> Iterator[int | None]:
    """Along x and along y, the row at which a sample turned round sharply during a contact."""
    rows = [
        n
        for n in range(row, min(row + min(length, 6) + 1, len(samples)))
        if samples.id[n] == samples.id[row] and samples.known[n]
    ]
    for axis in range(2):
        turns = (
            n
            for n in rows
            if samples.after[n, axis] * samples.before[row, axis] < -0.5
            and abs(samples.after[n, axis] - samples.before[row, axis]) > 2
            and abs(samples.after[n, axis]) > 1
        )
        yield next(turns, None)


def find_contacts(samples: Samples, vicinity: Vicinity, solids: Solids) -> list[Contact]:
    halts = solids.halts[vicinity.mover, vicinity.kind]
    shrunk, depth = vicinity.less(solids.margins), vicinity.depths.min(axis=1)
    touching = np.where(
        halts.any(axis=1), (shrunk.min(axis=1) >= -1) & (np.sort(shrunk)[:, 1] > 0), depth > 0
    )
    starts, found = np.flatnonzero(vicinity.onsets(touching)), []
    stops = np.append(np.flatnonzero(~(touching & vicinity.follows)), len(touching))
    for start, stop in zip(
        starts.tolist(), stops[np.searchsorted(stops, starts, "right")].tolist(), strict=True
    ):
        row, other = int(vicinity.row[start]), int(vicinity.other[start])
        deep = bool(halts[start].any() or depth[start:stop].max() > min(_GRAZE, samples.size[row].min() / 2))
        who = other if other >= -1 else (int(vicinity.place[start, 0]), int(vicinity.place[start, 1]))
        side, end = _side(vicinity, start), samples.tick[vicinity.row[stop - 1]]
        found.append(contact := Contact(row, int(vicinity.kind[start]), who, side, end, deep))
        if other > 0 and not halts[start].any():
            turns, axis = list(_rebound(samples, row, stop - start)), AXIS_OF[side]
            contact.rebound = tuple(
                None if n is None else float(samples.after[n, a]) for a, n in enumerate(turns)
            )
            at = min(start + (turns[axis] or row) - row, stop - 1)
            contact.offset = (vicinity.place[at] - samples.place[vicinity.row[at]])[axis] * SIGN_OF[side]
    return found


def jolted(samples: Samples, contacts: Sequence[Contact]) -> Flags:
    marks = np.zeros(len(samples), np.bool_)
    for contact in contacts:
        if any(speed is not None for speed in contact.rebound):
            marks[contact.row : contact.row + 5] = True
    return marks
