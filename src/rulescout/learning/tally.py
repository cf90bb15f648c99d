"""Counting equal records. A long trace holds few different ones, so fitting stays quick."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulescout.core.kernel import entry
from rulescout.core.simulator import mix

_ODD = np.random.default_rng(0).integers(1 << 62, size=64) * 2 + 1

Records = Any
"""An array of records. NumPy's types say nothing of their fields."""


def counted(fields: str) -> np.dtype[np.void]:
    """A record type of 64-bit fields, the last of which is its count."""
    return np.dtype([(name, "i8") for name in (*fields.split(), "count")])


class Tally:
    """Distinct records of a `counted` type, in the order of their first coming."""

    def __init__(self, layout: np.dtype[np.void]) -> None:
        self._layout, self._width = layout, layout.itemsize // 8
        self._clear(1024)

    def _clear(self, room: int) -> None:
        self._rows = np.zeros((room, self._width), np.int64)
        self._slots = np.full(2 * room, -1, np.int32)
        self._length = 0

    @property
    def records(self) -> Records:
        return self._rows[: self._length].reshape(-1).view(self._layout)

    def add(self, records: Records) -> None:
        while self._length + len(records) > len(self._rows):
            kept = self.records
            self._clear(4 * len(self._rows))
            self.add(kept)
        rows = records.view(np.int64).reshape(-1, self._width)
        self._length = _add(self._rows, self._slots, self._length, rows)


@entry
def _add(kept: NDArray[np.int64], slots: NDArray[np.int32], length: int, rows: NDArray[np.int64]) -> int:
    count = rows.shape[1] - 1
    for row in range(len(rows)):
        digest = 0
        for column in range(count):
            digest += rows[row, column] * _ODD[column]
        digest = mix(digest)
        while True:
            slot = digest & (len(slots) - 1)
            if slots[slot] < 0:
                slots[slot] = length
                for column in range(count):
                    kept[length, column] = rows[row, column]
                length += 1
            same = True
            for column in range(count):
                same &= kept[slots[slot], column] == rows[row, column]
            if same:
                kept[slots[slot], count] += rows[row, count]
                break
            digest += 1
    return length
