"""Decoding grids of integers, and of boolean channels."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import binary_dilation

from rulescout.core.errors import InputError
from rulescout.worlds.gym.picture import Picture, cells


def _whole(observation: Any) -> NDArray[np.int64]:
    grid = np.asarray(observation)
    if (grid != np.round(grid)).any():
        raise InputError("the environment's observation holds fractions; a grid must hold whole numbers")
    return grid.astype(np.int64)


def _guess_floor(grid: NDArray[np.int64]) -> int:
    """The common value that most rare things lie beside. Zero is likelier, and a level's fence less so."""
    values, counts = np.unique(grid, return_counts=True)
    least = min(counts.max() / 5, np.sort(counts)[-2:][0])
    common = values[((counts >= least) | (values == 0)) & (counts > 1)]
    if not len(common):
        return 0
    rare = ~np.isin(grid, common)
    fence = np.concatenate([grid[0], grid[-1], grid[:, 0], grid[:, -1]])

    def merit(value: int) -> tuple[float, ...]:
        own = grid == value
        beside = (binary_dilation(own) & rare).sum() / max(1, rare.sum())
        fenced = (fence == value).all()
        return beside - 0.3 * fenced + 0.6 * (value == 0 and not fenced), own.sum()

    return int(max(common.tolist(), key=merit))


class IntegerGrid:
    """Each value is a kind, but for the floor: the value that movers leave behind them."""

    reach = 2

    def __init__(self) -> None:
        self._numbers: dict[int, int] = {}
        self._floor: int | None = None
        self.revisions = 0
        """1 once the floor is no longer a guess."""
        self._last: NDArray[np.int64]

    def __call__(self, observation: Any, first: bool) -> Picture:
        grid = _whole(observation).squeeze()
        grid = grid[None] if grid.ndim == 1 else grid
        if self._floor is None:
            self._floor = _guess_floor(grid)
        elif not self.revisions and not first:
            self._check_floor(self._last, grid)
        self._last = grid
        y, x = np.nonzero(grid != self._floor)
        values, which = np.unique(grid[y, x], return_inverse=True)
        kinds = np.array([self._numbers.setdefault(v, len(self._numbers)) for v in values.tolist()], int)
        names = tuple(f"tile{value}" for value in self._numbers)
        return Picture(cells(kinds[which], x, y), names, grid.shape[1], grid.shape[0], flat=True)

    def _check_floor(self, before: NDArray[np.int64], after: NDArray[np.int64]) -> None:
        """The first step of something that is alone of its kind settles it, by what it leaves behind."""
        for value in np.unique(before[before != after]):
            left = after[before == value][0]
            if (before == value).sum() == (after == value).sum() == 1 < (after == left).sum():
                self._floor, self.revisions = int(left), 1


def _channel_axis(grid: NDArray[np.int64]) -> int:
    """First or last. A square pair are the sides; else channels are the slices that differ most in count."""
    first, middle, last = grid.shape
    if middle in (first, last):
        return 2 if middle == first else 0

    def spread(axis: int) -> float:
        counts = np.moveaxis(grid, axis, 0).sum(axis=(1, 2))
        return float(counts.std() / max(counts.mean(), 1e-9))

    return max((2, 0), key=spread)


class Channels:
    """Each channel is a kind. One that marks most cells, and only those that no other does, is the floor."""

    reach = 2

    def __init__(self, names: Sequence[str] = ()) -> None:
        self._names = tuple(names)
        self._axis: int | None = None
        self._shown: NDArray[np.bool_]

    def __call__(self, observation: Any, first: bool) -> Picture:
        grid = _whole(observation)
        fresh = self._axis is None
        self._axis = _channel_axis(grid) if self._axis is None else self._axis
        grid = np.moveaxis(grid, self._axis, 0)
        if fresh:
            self._names = self._names or tuple(f"channel{number}" for number in range(len(grid)))
            self._shown = np.ones((len(grid), 1, 1), np.bool_)
            if (grid.sum(axis=0) == 1).all():
                self._shown[_guess_floor(grid.argmax(axis=0))] = False
        kinds, y, x = np.nonzero(grid * self._shown)
        return Picture(
            cells(kinds, x, y), self._names, grid.shape[2], grid.shape[1], flat=not self._shown.all()
        )
