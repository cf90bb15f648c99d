"""From reels to a log: a few numbers for each moment, and the marks of each tick."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulescout.core.kernel import Words
from rulescout.core.observation import ID, KIND, Y
from rulescout.learning.mining.marks import CODES, Marks, find_marks, scratch
from rulescout.learning.mining.mending import LAPSE, Owners, mend
from rulescout.learning.mining.reels import MOMENT, Reel
from rulescout.learning.nearby import nearby
from rulescout.rules.compiler import check_count
from rulescout.rules.layout import MOST_KINDS

_LOGGED = np.dtype(
    [
        *MOMENT.descr,
        ("form", "i1"),  # The player's kind, or -1.
        ("follows", "?"),  # It makes a transaction with the moment before.
        ("doubtful", "?"),  # An object may be missing from it, too near an end to be mended.
        ("x", "i4"),
        ("y", "i4"),
        ("present", "i8"),  # A bit for each kind.
    ]
)
# A step is a button's doing if it is this many times likelier with it. Otherwise the player only drifted.
_STEERING_ODDS = 3


class Log(NamedTuple):
    actions: tuple[str, ...]
    kinds: tuple[str, ...]
    moments: NDArray[Any]
    held: dict[str, Words]
    marks: Words
    """Rows of moment and code."""
    still: frozenset[str]
    """The kinds that never moved, came or went."""
    steps: dict[str, tuple[float, float]]
    """The usual step of each button that has one, in cells."""
    mended: int


class _Recorder:
    def __init__(self, actions: Sequence[str]) -> None:
        self.actions, self.kinds, self.mended = tuple(actions), list[str](), 0
        self.moments, self.marks = [np.zeros(0, _LOGGED)], [np.zeros((0, 2), np.int32)]
        self.held: list[dict[str, Words]] = [{}]
        self.work, self._count = scratch(0), 0
        self._moves: dict[int, Counter[tuple[float, float]]] = defaultdict(Counter)
        self._latest = np.zeros(1, _LOGGED)
        self._latest["action"] = -1

    def steps(self) -> dict[int, tuple[float, float]]:
        found, every = {}, sum(self._moves.values(), Counter[tuple[float, float]]())
        for action, moves in self._moves.items():
            step = max((step for step in moves if any(step)), key=moves.__getitem__, default=None)
            others = every - moves
            if step and moves[step] * others.total() >= _STEERING_ODDS * others[step] * moves.total():
                found[action] = step
        return found

    def add(self, reel: Reel) -> None:
        moments = np.zeros(len(reel.moments), _LOGGED)
        moments[list(MOMENT.names or ())] = reel.moments
        table, owners, filled = self._objects(reel)
        starts = np.searchsorted(owners, np.arange(len(moments) + 1))
        shown = np.flatnonzero(np.diff(starts))
        bits = 1 << table[:, KIND].astype(np.int64)
        moments["present"][shown] = np.bitwise_or.reduceat(bits, starts[shown])
        rows = np.flatnonzero(table[:, ID] == self._avatars(reel)[owners])
        players, mine = np.full(len(moments), -1), owners[rows]
        players[mine], moments["form"] = rows - starts[mine], -1
        moments["form"][mine], moments["x"][mine], moments["y"][mine] = table[rows, KIND : Y + 1].T
        before = np.concatenate([self._latest, moments[:-1]])
        # Where an observation was lost, two moves lie between its neighbours, and neither can be blamed.
        adjacent = moments["tick"] - before["tick"] <= 1
        moments["follows"] = ~moments["first"] & (before["action"] >= 0) & adjacent
        if self.mended:
            _doubt(moments, mine[filled[rows]])
        self._mark(moments, table, starts, players, self._sent(before, moments))
        self.moments.append(moments)
        self.held.append(reel.held)
        self._latest, self._count = moments[-1:], self._count + len(moments)

    def _mark(
        self, moments: NDArray[Any], table: Words, starts: Owners, players: Owners, steps: Words
    ) -> None:
        if (most := int(np.diff(starts).max())) > self.work.tracks.shape[1]:
            self.work = scratch(2 * most, self.work)
        screen = (int(moments[field].max()) for field in ("width", "height", "cell"))
        done, index = 0, nearby(2 * self.work.tracks.shape[1], *screen)
        while done < len(moments):
            marks = Marks(np.empty((CODES + 16 * len(moments), 2), np.int32), np.zeros(1, np.int32))
            done = find_marks(
                moments, table, starts, players, steps, done, self._count, self.work, index, marks
            )
            self.marks.append(marks.rows[: marks.length[0]].copy())

    def _objects(self, reel: Reel) -> tuple[Words, Owners, NDArray[np.bool_]]:
        """A reel's rows in this log's kinds, sorted by moment and id; their moments; which were filled in."""
        table, owners = reel.table, reel.owners
        shown = (reel.kinds[kind] for kind in np.flatnonzero(np.bincount(table[:, KIND])).tolist())
        self.kinds += [kind for kind in dict.fromkeys(shown) if kind not in self.kinds]
        check_count("kinds of object", self.kinds, MOST_KINDS)
        numbers = np.array([self.kinds.index(k) if k in self.kinds else -1 for k in reel.kinds], np.int32)
        table[:, KIND] = numbers[table[:, KIND]]
        table, owners, faults = mend(table, owners, np.cumsum(reel.moments["first"]))
        self.mended += faults
        order = np.argsort((owners << 32) + table[:, ID], kind="stable")
        return table.take(order, axis=0), owners[order], order >= len(reel.table)

    def _avatars(self, reel: Reel) -> Words:
        """Where a moment names no avatar, the last one named is still the player if its object is there."""
        named, first = reel.moments["avatar"], reel.moments["first"]
        latest = np.maximum.accumulate(np.where((named >= 0) | first, np.arange(len(named)), 0))
        found: Words = named[latest]
        return found

    def _sent(self, before: NDArray[Any], moments: NDArray[Any]) -> Words:
        """Note how the player moved, and give the usual step of the button before each moment, in pixels."""
        told = moments["follows"] & (before["form"] >= 0) & (moments["form"] >= 0)
        dx, dy = (
            np.round((moments[axis] - before[axis]) / moments["cell"], 2)[told].tolist() for axis in "xy"
        )
        for (action, *step), count in Counter(
            zip(before["action"][told].tolist(), dx, dy, strict=True)
        ).items():
            self._moves[action][step[0], step[1]] += count
        usual = np.zeros((len(self.actions) + 1, 2))
        for action, way in self.steps().items():
            usual[action] = way
        sent: Words = np.rint(usual[before["action"]] * moments["cell"][:, None]).astype(np.int32)
        return sent


def _doubt(moments: NDArray[Any], guessed: Owners) -> None:
    """Note where mending cannot reach, and leave out the moves to and from a guessed place of the player."""
    ends = np.flatnonzero(moments["first"] | (moments["action"] < 0))
    near = np.add.outer([0, *ends, len(moments) - 1], np.arange(-LAPSE, LAPSE + 1))
    moments["doubtful"][near.clip(0, len(moments) - 1)] = True
    moves = np.concatenate([guessed, guessed + 1]).clip(0, len(moments) - 1)
    moments["follows"][moves[moments["action"][moves] >= 0]] = False


def record(reels: Iterable[Reel], actions: Sequence[str]) -> Log:
    recorder = _Recorder(actions)
    for reel in reels:
        recorder.add(reel)
    parts = list(zip(recorder.held, recorder.moments, strict=True))
    held = {
        name: np.concatenate([own.get(name, np.zeros(len(moments), np.int32)) for own, moments in parts])
        for name in dict.fromkeys(name for own in recorder.held for name in own)
    }
    return Log(
        recorder.actions,
        tuple(recorder.kinds),
        np.concatenate(recorder.moments),
        held,
        np.concatenate(recorder.marks),
        frozenset(
            kind for number, kind in enumerate(recorder.kinds) if not recorder.work.habits["stirred"][number]
        ),
        {actions[action]: step for action, step in recorder.steps().items()},
        recorder.mended,
    )
