"""Keeping in view what a flat grid hides: the ground under whatever stands on it."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from rulescout.core.observation import ID, KIND, Observation, X, Y

Spot = tuple[int, int, int]
"""A kind's number, x and y."""


class Covers:
    """`ground` are the kinds known to outlast being stood on. One more joins them once it has come back."""

    def __init__(self, ground: Iterable[str] = ()) -> None:
        self._ground = set(ground)
        self._hidden: dict[Spot, list[int]] = {}
        self._ids: dict[int, int] = {}
        """For an object that came back, the id that it had before."""
        self._last: dict[Spot, list[int]] = {}

    def uncover(self, seen: Observation) -> Observation:
        """`seen` with the ground that is hidden in it. Kinds must keep their numbers."""
        if not seen.tick:
            self._hidden, self._ids, self._last = {}, {}, {}
        rows = {(row[KIND], row[X], row[Y]): row for row in seen.table.tolist()}
        shown = {row[ID] for row in self._last.values()}
        for spot in rows.keys() & self._hidden.keys():
            earlier = self._hidden.pop(spot)
            if rows[spot][ID] not in shown:
                self._ground.add(seen.kinds[spot[0]])
                self._ids[rows[spot][ID]] = self._ids.get(earlier[ID], earlier[ID])
        ids, places = {row[ID] for row in rows.values()}, {spot[1:] for spot in rows}
        self._hidden |= {
            spot: row for spot, row in self._last.items() if row[ID] not in ids and spot not in rows
        }
        self._hidden = {spot: row for spot, row in self._hidden.items() if spot[1:] in places}
        self._last = rows
        kept = [row for spot, row in self._hidden.items() if seen.kinds[spot[0]] in self._ground]
        if not kept and not self._ids:
            return seen
        table = np.vstack([seen.table, np.array(kept, np.int32).reshape(-1, seen.table.shape[1])])
        table[:, ID] = [self._ids.get(number, number) for number in table[:, ID].tolist()]
        return replace(seen, table=table)
