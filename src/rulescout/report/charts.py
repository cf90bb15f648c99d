"""Curves, laid out for a page to draw."""

from collections.abc import Sequence
from math import ceil, floor, log10
from typing import NamedTuple

import numpy as np

_MOST_POINTS = 240


class Chart(NamedTuple):
    """Places are percentages of the plot, from its top left."""

    title: str
    across: str
    points: str
    x_marks: list[tuple[float, str]]
    y_marks: list[tuple[float, str]]
    dots: list[tuple[float, float]]
    summary: str


def _marks(low: float, high: float, whole: bool) -> list[float]:
    """Up to five round numbers that span a range."""
    rough = (high - low or 1) / 4
    power = 10.0 ** floor(log10(rough))
    step = next(
        size * power
        for size in (1, 2, 2.5, 5, 10)
        if size * power >= rough and not (whole and size * power == 2.5)
    )
    step = max(step, 1) if whole else step
    first = floor(low / step)
    return [step * n for n in range(first, max(ceil(high / step - 1e-9), first + 1) + 1)]


def chart(
    title: str,
    across: str,
    xs: Sequence[float],
    ys: Sequence[float],
    unit: str = "",
    dotted: Sequence[int] = (),
) -> Chart:
    """A curve, with a dot on each of the `dotted` points."""
    whole = not unit and all(float(y).is_integer() for y in ys)
    y_marks = _marks(min(0, *ys), 100 if unit == "%" else max(ys), whole)
    last = max(xs[-1], xs[0] + 1)

    def place(x: float, y: float) -> tuple[float, float]:
        down = (y_marks[-1] - y) / (y_marks[-1] - y_marks[0])
        return round(100 * (x - xs[0]) / (last - xs[0]), 2), round(100 * down, 2)

    picked = np.unique(np.linspace(0, len(xs) - 1, _MOST_POINTS).round().astype(int))
    return Chart(
        title,
        across,
        " ".join("{},{}".format(*place(xs[n], ys[n])) for n in picked),
        [(place(x, 0)[0], f"{x:,.0f}") for x in _marks(xs[0], last, True) if xs[0] <= x <= last],
        [(place(0, y)[1], f"{y:,g}{unit}") for y in y_marks],
        [place(xs[n], ys[n]) for n in dotted],
        f"{title}: from {ys[0]:.3g}{unit} to {ys[-1]:.3g}{unit}",
    )


def rolling(values: Sequence[bool], window: int) -> list[float]:
    """The percentage that are true among the latest so many."""
    totals = np.r_[0, np.cumsum(values)]
    ends = np.arange(1, len(totals))
    starts = np.maximum(ends - window, 0)
    return list((100 * (totals[ends] - totals[starts]) / (ends - starts)).tolist())
