"""Which rows of a log make a moment, and which moments an episode."""

import warnings
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulescout.core import limits
from rulescout.core.errors import InputError, too_many
from rulescout.core.observation import LOSE, RUNNING, WIN
from rulescout.vision.logs.table import BLANK, Indices, Reals, Table

_OUTCOMES = {
    **dict.fromkeys(("running", "playing", "ongoing", "none"), RUNNING),
    **dict.fromkeys(("win", "won", "victory"), WIN),
    **dict.fromkeys(("lose", "lost", "loss", "defeat", "dead", "game over"), LOSE),
}
# A clock is regular if this share of its steps are about equal. Only then does a longer step mean a gap.
_REGULAR = 0.8


class Moments(NamedTuple):
    starts: Indices
    """The first row of each."""
    owners: Indices
    """The moment of each row."""
    ticks: NDArray[np.int64]
    outcomes: NDArray[np.int64]
    episodes: list[range]


def moments_of(table: Table) -> Moments:
    """Put the table's rows in order of time, and divide them."""
    times = table.numbers("tick")
    table.refuse(np.isnan(times), f"the column {table['tick'].title!r} is empty")
    attempts = _attempts(table, times)
    order = np.lexsort((times, attempts))
    table.keep(order)
    times, attempts = times[order], attempts[order]
    begins = (np.diff(attempts, prepend=-1) != 0) | (np.diff(times, prepend=times[0]) != 0)
    starts, owners = np.flatnonzero(begins), np.cumsum(begins) - 1
    if len(starts) > limits.LOG_TICKS:
        raise InputError(too_many("ticks", limits.LOG_TICKS), table.path)
    if (sizes := np.diff(starts, append=len(times))).max() > limits.TICK_OBJECTS:
        raise table.fault(f"this tick {too_many('objects', limits.TICK_OBJECTS)}", starts[sizes.argmax()])
    outcomes = np.nan_to_num(shared(table, "outcome", table.numbers("outcome", _outcome), starts)).astype(
        np.int64
    )
    # A game that has ended is begun again by the next moment in which it is running.
    firsts = (np.diff(attempts[starts], prepend=-1) != 0) | (np.roll(outcomes, 1) != RUNNING)
    ticks, gaps = _ticks(times[starts], firsts)
    if gaps.any():
        cause = (
            f"ticks are missing before this row, and in {gaps.sum():,} places in all; no move is read across"
        )
        warnings.warn(str(table.fault(f"{cause} a gap", starts[gaps.argmax()])), stacklevel=2)
    spans = np.split(np.arange(len(starts)), np.flatnonzero(firsts | gaps)[1:])
    episodes = [range(span[0], span[-1] + 1) for span in spans if outcomes[span[0]] == RUNNING]
    return Moments(starts, owners, ticks, outcomes, episodes)


def extremes(values: Reals, starts: Indices) -> tuple[Reals, Reals]:
    """The least and the greatest value in each moment. They are NaN where all its rows are blank."""
    return np.fmin.reduceat(values, starts), np.fmax.reduceat(values, starts)


def shared(table: Table, name: str, values: Reals, starts: Indices) -> Reals:
    """The one value that the rows of each moment give. Some or all of them may leave it blank."""
    least, greatest = extremes(values, starts)
    if (differs := least < greatest).any():
        cause = f"the rows of this tick differ in {table[name].title!r}; give it alike in all, or in only one"
        raise table.fault(cause, starts[differs.argmax()])
    return least


def _outcome(word: str) -> int:
    if word.lower() not in _OUTCOMES:
        raise ValueError("is not running, win or lose")
    return _OUTCOMES[word.lower()]


def _attempts(table: Table, times: Reals) -> Indices:
    """For each row, a number that rises with each fresh episode or level."""
    levels = _filled(table["level"].codes)
    if "episode" in table:
        pairs = _filled(table["episode"].codes).astype(np.int64) << 32 | (levels + 1)
        _, firsts, inverse = np.unique(pairs, return_index=True, return_inverse=True)
        return firsts[inverse]
    restarts = np.diff(times, prepend=times[0]) < 0
    runs = np.flatnonzero(restarts | (np.arange(len(times)) == 0))
    least, greatest = extremes(table["kind"].codes.astype(float), runs)
    if (least == greatest).all() and len(table["kind"].words) > 1:
        return levels.astype(np.intp) + 1  # The log is sorted by object, not by tick.
    moments = np.count_nonzero(np.diff(times)) + 1
    if len(runs) > 1 and moments < 3 * len(runs):
        table.refuse(restarts, "the ticks are out of order; sort the rows by tick, or add an episode column")
    return np.cumsum(restarts | (np.diff(levels, prepend=levels[0]) != 0))


def _filled(codes: NDArray[np.int32]) -> NDArray[np.int32]:
    """A blank stands for the value above it."""
    return codes[np.maximum.accumulate(np.where(codes == BLANK, 0, np.arange(len(codes))))]


def _ticks(times: Reals, firsts: NDArray[np.bool_]) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    """How many moves into its episode each moment is, and which moments come after a gap."""
    steps, moves = np.diff(times, prepend=times[0]), np.ones(len(times))
    if len(within := steps[~firsts]):
        stride = np.median(within)
        if (np.abs(within - stride) <= stride / 4).mean() >= _REGULAR:
            moves = np.where(firsts, 1, np.clip(np.round(steps / stride), 1, 1000))
    total = np.cumsum(moves)
    return (total - np.maximum.accumulate(np.where(firsts, total, 0))).astype(np.int64), moves > 1
