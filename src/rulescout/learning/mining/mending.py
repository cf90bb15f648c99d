"""Mending faulty observations. An object that is missing or of another kind for a moment did not change."""

import numpy as np
from numpy.typing import NDArray

from rulescout.core.kernel import Words
from rulescout.core.observation import ID, KIND, X, Y

Owners = NDArray[np.intp]

# The longest fault that is bridged, in moments.
LAPSE = 3


def mend(table: Words, owners: Owners, episodes: Owners) -> tuple[Words, Owners, int]:
    """The objects with their faults mended, and how many faults there were. Rows filled in come last.

    `owners` gives each row's moment, and `episodes` each moment's episode.
    """
    lives = (episodes[owners] << 32) + table[:, ID]
    order = np.argsort(lives, kind="stable")
    same, kinds, waits = np.diff(lives[order]) == 0, table[order, KIND], np.diff(owners[order])
    gaps = np.flatnonzero(same & (waits > 1) & (waits <= LAPSE + 1))
    blips = same[:-1] & same[1:] & (kinds[:-2] == kinds[2:]) & (kinds[1:-1] != kinds[2:])
    if not len(gaps) and not blips.any():
        return table, owners, 0
    table, owners, life = table[order], owners[order], np.cumsum(np.append(False, ~same))
    faults = _relabel(table, life) if blips.any() else 0
    parts = [(table, owners), *_bridges(table, owners, gaps)]
    if len(gaps):
        parts += _margins(table, owners, life, episodes)
    mended, moments = np.concatenate([rows for rows, _ in parts]), np.concatenate([at for _, at in parts])
    return mended, moments, faults + len(mended) - len(table)


def _relabel(table: Words, life: Owners) -> int:
    """Give an object its usual kind wherever it has another for no longer than a lapse."""
    kinds = table[:, KIND].copy()
    votes = np.zeros((life[-1] + 1, kinds.max() + 1), np.int32)
    np.add.at(votes, (life, kinds), 1)
    usual = votes.argmax(axis=1)[life]
    run = np.cumsum((np.diff(kinds, prepend=-1) != 0) | (np.diff(life, prepend=-1) != 0))
    wrong = (kinds != usual) & (np.bincount(run)[run] <= LAPSE)
    table[wrong, KIND] = usual[wrong]
    return int(wrong.sum())


def _bridges(table: Words, owners: Owners, gaps: Owners) -> list[tuple[Words, Owners]]:
    """The objects within their gaps, on a straight line from where each was to where it is next."""
    parts = []
    for step in range(1, LAPSE + 1):
        gaps = gaps[owners[gaps] + step < owners[gaps + 1]]
        rows, span = table[gaps], owners[gaps + 1] - owners[gaps]
        rows[:, X : Y + 1] += (table[gaps + 1] - rows)[:, X : Y + 1] * step // span[:, None]
        parts.append((rows, owners[gaps] + step))
    return parts


def _margins(table: Words, owners: Owners, life: Owners, episodes: Owners) -> list[tuple[Words, Owners]]:
    """A gap at an episode's end has no far side. Fill it for kinds that are many and all but never go."""
    firsts, lasts = np.flatnonzero(np.diff(life, prepend=-1)), np.flatnonzero(np.diff(life, append=-1))
    own, kinds = episodes[owners[firsts]], table[firsts, KIND]
    late = owners[firsts] - np.searchsorted(episodes, own)
    early = np.searchsorted(episodes, own, "right") - 1 - owners[lasts]
    counts = np.bincount(kinds)
    passing = np.bincount(kinds, (late > LAPSE) | (early > LAPSE))
    lasting = ((passing <= counts / 100) & (counts > 2 * len(np.unique(own))))[kinds]
    parts = []
    for step in range(1, LAPSE + 1):
        for ends, lack, way in ((firsts, late, -1), (lasts, early, 1)):
            chosen = ends[lasting & (step <= lack) & (lack <= LAPSE)]
            parts.append((table[chosen], owners[chosen] + way * step))
    return parts
