"""Identities for objects that come with none, such as the cells of a grid or the rows of a log."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulescout.core.observation import ID, KIND, X, Y

Rows = NDArray[np.int32]
Indices = NDArray[np.intp]

# Of a kind this common, whatever has not moved is taken to be itself, which keeps matching quick.
_CROWD = 100
_FORMATION = 4
_UNMATCHED = 8  # The cost of taking one object to have gone, and another to have come.
_PLACE = slice(X, Y + 1)
# Beside an observation's columns: the last step taken, whether it was taken in the last tick, and for how
# many ticks the object has been missing.
_STEP, _MOVING, _MISSED = slice(6, 8), 8, 9


def _walked_over(old: Rows, now: Rows) -> tuple[list[int], list[int]]:
    """Where one kind stepped from one of another onto the next: the rows that it covered and laid bare."""
    were, are = (
        {(x, y): (k, at) for at, (k, x, y) in enumerate(r[:, KIND : Y + 1].tolist())} for r in (old, now)
    )
    changes = [
        (were[place], are[place]) for place in were.keys() & are.keys() if were[place][0] != are[place][0]
    ]
    pairs = {(before[0], after[0]) for before, after in changes}
    counts = np.bincount(old[:, KIND])
    swaps = [(before, after) for before, after in changes if (after[0], before[0]) in pairs]
    # Of the two, the ground is the commoner.
    covered = [before[1] for before, after in swaps if counts[before[0]] > counts[after[0]]]
    return covered, [after[1] for before, after in swaps if counts[after[0]] > counts[before[0]]]


class Tracker:
    """Follows one episode. An object moves at most `reach` pixels a tick, unless it was always alone.

    Given the `screen`'s width and height, what leaves at one edge may come back at the other. With
    `patience`, an object that is not seen for up to so many ticks is expected to go on as it went, and none
    ever leaps.
    """

    def __init__(self, reach: int, screen: tuple[int, int] | None = None, patience: int = 0) -> None:
        self._reach, self._screen, self._patience = reach, screen, patience
        self._known: Rows = np.empty((0, _MISSED + 1), np.int32)
        self._ids = 0
        self._loners: set[int] | None = None
        """The kinds that have had just one object all along."""

    def follow(self, rows: Rows, flat: bool = False) -> Rows:
        """From rows of kind, x, y, w and h, the table of an observation. The rows keep their order.

        `flat` says that a place shows only what lies on top.
        """
        old, now = self._known, np.zeros((len(rows), _MISSED + 1), np.int32)
        now[:, ID], now[:, KIND : _STEP.start] = -1, rows
        kinds, counts = np.unique(now[:, KIND], return_counts=True)
        alone = set() if self._patience else set(kinds[counts == 1].tolist())
        self._loners = loners = alone if self._loners is None else self._loners & alone
        covered, bared = _walked_over(old, now) if flat else ([], [])
        if not covered and np.array_equal(old[:, KIND], now[:, KIND]):
            # Most kinds lie just as they did, and need no matching.
            stirred = (old[:, _PLACE] != now[:, _PLACE]).any(axis=1) | old[:, _MOVING:].any(axis=1)
            busy = np.bincount(now[:, KIND], stirred) > 0
            quiet, kinds = ~busy[now[:, KIND]], kinds[busy[kinds]]
            now[quiet, ID], now[quiet, _STEP] = old[quiet, ID], old[quiet, _STEP]
        for kind in kinds.tolist():
            then, here = np.flatnonzero(old[:, KIND] == kind), np.flatnonzero(now[:, KIND] == kind)
            if covered and kind not in loners:
                then, here = np.setdiff1d(then, covered), np.setdiff1d(here, bared)
            earlier, later = self._match(old[then], now[here], kind in loners)
            then, here = then[earlier], here[later]
            step = self._steps(old[then, _PLACE], now[here, _PLACE])
            step = np.where(old[then, _MISSED, None] > 0, old[then, _STEP], step)
            moved = step.any(axis=1)
            now[here, ID], now[here, _MOVING] = old[then, ID], moved
            now[here, _STEP] = np.where(np.expand_dims(moved, 1), step, old[then, _STEP])
        fresh = np.flatnonzero(now[:, ID] < 0)
        now[fresh, ID] = self._ids + np.arange(len(fresh))
        self._known, self._ids = now, self._ids + len(fresh)
        if self._patience:
            missed = old[(old[:, _MISSED] < self._patience) & ~np.isin(old[:, ID], now[:, ID])]
            missed[:, _PLACE] += missed[:, _STEP] * missed[:, _MOVING, None]
            missed[:, _MISSED] += 1
            self._known = np.vstack([now, missed])
        return now[:, : _STEP.start].copy()

    def _steps(self, start: Rows, end: Rows) -> Rows:
        steps = end - start
        if self._screen is None:
            return steps
        size = np.array(self._screen, np.int32)
        return (steps + size // 2) % size - size // 2

    def _match(self, old: Rows, now: Rows, alone: bool) -> tuple[Indices, Indices]:
        """Pairs of rows that are the same object."""
        if len(old) == len(now) and (
            alone or (np.array_equal(old[:, _PLACE], now[:, _PLACE]) and not old[:, _MOVING].any())
        ):
            return np.arange(len(old)), np.arange(len(old))
        if len(old) <= _CROWD:
            return self._assign_in_step(old, now)
        places = [(rows[:, X].astype(np.int64) << 32) + rows[:, Y] for rows in (old, now)]
        _, earlier, later = np.intersect1d(places[0], places[1], return_indices=True)
        left, come = np.setdiff1d(np.arange(len(old)), earlier), np.setdiff1d(np.arange(len(now)), later)
        gone, found = self._assign(old[left], now[come])
        return np.concatenate([earlier, left[gone]]), np.concatenate([later, come[found]])

    def _assign_in_step(self, old: Rows, now: Rows) -> tuple[Indices, Indices]:
        """If most took one step, expect it of all. Else a gap in their row would seem to be at its end."""
        earlier, later = self._assign(old, now)
        if len(earlier) < _FORMATION or len(old) == len(now):
            return earlier, later
        steps, counts = np.unique(now[later, _PLACE] - old[earlier, _PLACE], axis=0, return_counts=True)
        if 2 * counts.max() <= len(earlier) or not steps[counts.argmax()].any():
            return earlier, later
        expected = old.copy()
        expected[:, _STEP], expected[:, _MOVING] = steps[counts.argmax()], 1
        return self._assign(expected, now)

    def _assign(self, old: Rows, now: Rows) -> tuple[Indices, Indices]:
        if len(old) > _CROWD:
            return self._assign_crowd(old, now)
        from scipy.optimize import linear_sum_assignment  # Slow to import, and seldom needed.

        costs = self._costs(old[:, None], now[None, :])
        earlier, later = linear_sum_assignment(costs)
        kept = costs[earlier, later] != _UNMATCHED
        return earlier[kept], later[kept]

    def _assign_crowd(self, old: Rows, now: Rows) -> tuple[Indices, Indices]:
        """The same, weighing only the pairs that are within reach, since all of them would be too many."""
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import min_weight_full_bipartite_matching
        from scipy.spatial import KDTree

        screen = self._screen
        were, are = (
            KDTree(r[:, _PLACE] % screen if screen else r[:, _PLACE], boxsize=screen) for r in (old, now)
        )
        pairs = were.sparse_distance_matrix(are, self._furthest(self._patience), np.inf, "ndarray")
        costs = self._costs(old[pairs["i"]], now[pairs["j"]])
        pairs, costs, each = pairs[costs != _UNMATCHED], costs[costs != _UNMATCHED], np.arange(len(old))
        # Each may instead match a column of its own. Whole numbers above 0 keep the solver from circling.
        weights = np.round(1000 * np.concatenate([costs, np.full(len(old), _UNMATCHED)])) + 1
        ends = np.concatenate([[pairs["i"], pairs["j"]], [each, len(now) + each]], axis=1, dtype=np.int32)
        earlier, later = min_weight_full_bipartite_matching(csr_array((weights, tuple(ends))))
        return earlier[later < len(now)], later[later < len(now)]

    def _furthest(self, missed: Any) -> Any:
        return self._reach * (1 + missed / 4)

    def _costs(self, old: Rows, now: Rows) -> NDArray[np.float64]:
        """How unlikely it is that each old row is the same object as the new one set against it."""
        # Squares, so that a row which shifts as one is not read as its last member leaping to the front.
        steps, last = self._steps(old[..., _PLACE], now[..., _PLACE]).astype(float), old[..., _STEP]
        length, swerve = (steps**2).sum(axis=-1), ((steps - last) ** 2).sum(axis=-1)
        moving = old[..., _MOVING] == 1
        costs = np.minimum(length + 0.1 * moving, swerve + 0.1 * ~moving) / self._reach**2
        near = abs(steps).max(axis=-1, initial=0) <= self._furthest(old[..., _MISSED])
        # Only what may have been heading for an edge comes back at the far one.
        wraps = (steps != now[..., _PLACE] - old[..., _PLACE]).any(axis=-1)
        near &= ~wraps | (swerve == 0) | (~last.any(axis=-1) & (length == 1))
        if self._screen is not None:
            # What leaves the screen is not what enters it nearby in the same tick.
            onward = old[..., _PLACE] + last
            leaving = ((onward < 0) | (onward >= self._screen)).any(axis=-1)
            near &= ~leaving | (swerve == 0) | (length <= (last**2).sum(axis=-1))
        return np.where(near, costs, _UNMATCHED)
