"""True speeds from whole pixels: a path is cut into arcs of rest, of one speed or of one acceleration."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_LONGEST = 72
_ROUNDING = 1 / 12
# In variances of the noise, the price of an arc of each degree.
_PRICES, _USUAL_PRICE = (10, 13, 21), 14
_MOST_USUAL = 4


@cache
def _basis(points: int) -> Floats:
    """Orthonormal polynomials of degree 0, 1 and 2, as far as the points allow."""
    basis = np.zeros((points, 3))
    basis[:, :points] = np.linalg.qr(np.vander(np.linspace(-1, 1, points), min(3, points), True))[0]
    return basis


def _errors(path: Floats, points: int) -> tuple[Floats, Floats]:
    """For each window of so many points: the squared error that a fit of each degree leaves, and its bend."""
    windows = sliding_window_view(path, points)
    windows = windows - windows[:, :1]
    parts = windows @ _basis(points)
    return (windows**2).sum(axis=1, keepdims=True) - (parts**2).cumsum(axis=1), parts[:, 2]


def noise_of(paths: list[Floats]) -> float:
    """The variance of a measured place: at least that of rounding."""
    errors = [_errors(path, 6)[0][:, 2] / 3 for path in paths if len(path) >= 6]
    moving = np.concatenate([[_ROUNDING], *errors])
    return max(_ROUNDING, float(np.median(moving[moving > 1e-6])))


class Arcs(NamedTuple):
    speeds: Floats
    """From each point to the next."""
    lengths: Floats
    """For each of those steps, the length of its arc."""
    starts: NDArray[np.bool_]


@cache
def _bend(points: int) -> float:
    """How much of the polynomial of degree 2 there is in a path with an acceleration of 1."""
    return float(_basis(points)[:, 2] @ np.arange(points) ** 2 / 2)


def usual_accelerations(paths: list[Arcs]) -> list[float]:
    """Games have few. Arcs that have one of them need not pay for a number of their own."""
    inner = [(np.diff(arcs.speeds), arcs.lengths[1:], ~arcs.starts[1:]) for arcs in paths]
    changes, lengths, within = (
        np.concatenate([np.empty(0), *(parts[n] for parts in inner)], dtype=np.float64) for n in range(3)
    )
    sure = (within > 0) & (lengths >= 7) & (abs(changes) > 0.01)
    changes, lengths, usual = changes[sure], lengths[sure], list[float]()
    while len(changes) > 30 and len(usual) < _MOST_USUAL:
        tried = np.unique(changes.round(3))
        near = abs(changes / tried[:, None] - 1) < 0.1
        members = near[(near @ lengths).argmax()]
        if members.sum() < 30:
            break
        usual.append(float(np.average(changes[members], weights=lengths[members] ** 2)))
        changes, lengths = (part[abs(changes / usual[-1] - 1) > 0.2] for part in (changes, lengths))
    return usual


def arcs_along(path: Floats, noise: float, usual: Sequence[float] = ()) -> Arcs:
    steps = len(path) - 1
    longest = min(_LONGEST, steps)
    costs, shapes = np.full((steps + 1, longest + 1), np.inf), np.zeros((steps + 1, longest + 1), int)
    prices = np.array([*_PRICES, *[_USUAL_PRICE] * len(usual)])
    for length in range(1, longest + 1):
        errors, bends = _errors(path, length + 1)
        forced = errors[:, 2:] + (bends[:, None] - _bend(length + 1) * np.array(usual)) ** 2
        priced = np.hstack([errors, forced]) / noise + prices
        costs[length:, length], shapes[length:, length] = priced.min(axis=1), priced.argmin(axis=1)
    totals, lengths = np.zeros(longest + steps + 1), np.zeros(steps + 1, int)
    for end in range(1, steps + 1):
        options = totals[end : end + longest + 1][::-1] + costs[end]
        lengths[end] = options.argmin()
        totals[end + longest] = options[lengths[end]]
    arcs, end = Arcs(np.zeros(steps), np.zeros(steps), np.zeros(steps, np.bool_)), steps
    while end:
        start, shape, basis = end - lengths[end], shapes[end, lengths[end]], _basis(lengths[end] + 1)
        parts = (path[start : end + 1] - path[start]) @ basis * (np.arange(3) <= shape)
        parts[2] = parts[2] if shape < 3 else usual[shape - 3] * _bend(len(basis))
        arcs.speeds[start:end], arcs.lengths[start:end] = np.diff(basis @ parts).round(6), end - start
        arcs.starts[start], end = True, start
    return arcs
