"""Counting steps, and telling their usual length."""

from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulescout.learning.tally import Records
from rulescout.rules.language import pixels
from rulescout.rules.layout import NO_WAY


def in_cells(lengths: dict[int, int]) -> float:
    """The roundest number of cells that gives these lengths in pixels, by cell size."""
    cell, length = max(lengths.items())
    for parts in (1, 10, 20, 100, 1000, 10_000):
        guess = float(np.sign(length)) * -(-abs(length) * parts // cell) / parts
        if all(pixels(guess, size) == pixel for size, pixel in lengths.items()):
            return guess
    return in_cells({cell: length}) if len(lengths) > 1 else round(length / cell, 8)


def total(steps: Records) -> int:
    return int(steps["count"].sum())


def tally_of(values: NDArray[Any], steps: Records) -> Counter[int]:
    votes = Counter[int]()
    for value, count in zip(values.tolist(), steps["count"].tolist(), strict=True):
        votes[value] += count
    return votes


def strides_of(steps: Records) -> NDArray[np.int64]:
    strides: NDArray[np.int64] = abs(steps["dx"]) + abs(steps["dy"])
    return strides


def regular_steps(steps: Records, speed: float) -> Records:
    """The steps that are of this length and along one axis."""
    length = np.maximum(1, (speed * steps["cell"] * (1 + 1e-9)).astype(int))
    return steps[(steps["way"] != NO_WAY) & (strides_of(steps) == length)]


def speed_of(steps: Records) -> float:
    steps = steps[steps["way"] != NO_WAY]
    by_cell = {cell: steps[steps["cell"] == cell] for cell in set(steps["cell"].tolist())}
    lengths = {cell: tally_of(strides_of(own), own).most_common(1)[0][0] for cell, own in by_cell.items()}
    return in_cells(lengths) if lengths else 1.0
