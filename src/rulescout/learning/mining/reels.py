"""A trace in stretches of plain arrays, so that one of any length is mined in little memory."""

import json
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulescout.core.errors import InputError, unknown
from rulescout.core.kernel import Words
from rulescout.core.observation import KIND, OUTCOMES, Observation
from rulescout.core.trace import Episode
from rulescout.rules.language import HEALTH
from rulescout.rules.layout import NO_WAY
from rulescout.rules.tracks import FACINGS

_ROWS = 1 << 18
_MOST_MOMENTS = 1 << 14
_PLAIN = ("tick", "width", "height", "cell", "score")

# `action` is the one that followed the moment. Like `avatar`, it is -1 where there is none.
MOMENT = np.dtype(
    [(name, "i4") for name in ("tick", "width", "height", "cell", "avatar", "action")]
    + [("score", "f8"), ("outcome", "i1"), ("facing", "i1"), ("first", "?")]
)


class Reel(NamedTuple):
    """Consecutive moments. A reel may start and end anywhere in an episode."""

    moments: NDArray[Any]
    table: Words
    """The objects of all moments, as in an observation."""
    owners: NDArray[np.intp]
    """The moment of each row. They ascend."""
    kinds: Sequence[str]
    held: dict[str, Words]


def reels_of(episodes: Iterable[Episode], actions: Sequence[str]) -> Iterator[Reel]:
    """Each episode is let go once it is read, so `episodes` may make them as they are asked for."""
    numbers = {action: number for number, action in enumerate(actions)}
    seen: list[Observation] = []
    pressed: list[int] = []
    firsts: list[bool] = []
    rows = 0
    for episode in episodes:
        moves = [*map(numbers.__getitem__, episode.actions), -1]
        for move, (observation, action) in enumerate(zip(episode.observations, moves, strict=True)):
            seen.append(observation)
            pressed.append(action)
            firsts.append(not move)
            rows += len(observation.table)
            if rows >= _ROWS or len(seen) == _MOST_MOMENTS:
                yield _reel(seen, pressed, firsts)
                seen, pressed, firsts, rows = [], [], [], 0
    if seen:
        yield _reel(seen, pressed, firsts)


def _reel(seen: list[Observation], pressed: list[int], firsts: list[bool]) -> Reel:
    moments = np.empty(len(seen), MOMENT)
    for field in _PLAIN:
        moments[field] = list(map(attrgetter(field), seen))
    moments["avatar"] = [-1 if one.avatar is None else one.avatar for one in seen]
    moments["outcome"] = [OUTCOMES.index(one.outcome) for one in seen]
    moments["facing"] = [FACINGS.get(one.facing, NO_WAY) for one in seen]
    moments["action"], moments["first"] = pressed, firsts
    lengths = [len(one.table) for one in seen]
    table = np.concatenate([one.table for one in seen], dtype=np.int32)
    # Observations need not agree on their kinds, so each list of them gets its own run of numbers.
    kinds: list[str] = []
    offsets: dict[tuple[str, ...], int] = {}
    for listed in dict.fromkeys(one.kinds for one in seen):
        offsets[listed] = len(kinds)
        kinds += listed
    if len(offsets) > 1:
        table[:, KIND] += np.repeat([offsets[one.kinds] for one in seen], lengths)
    held = {HEALTH: np.array([one.health for one in seen], np.int32)}
    for resource in dict.fromkeys(resource for one in seen for resource in one.resources):
        held[resource] = np.array([one.resources.get(resource, 0) for one in seen], np.int32)
    return Reel(moments, table, np.repeat(np.arange(len(seen)), lengths), kinds, held)


def read_reels(path: Path) -> tuple[tuple[str, ...], Iterator[Reel]]:
    """The actions and the reels of a file that `save_trace` wrote."""
    from rulescout.core.parquet import read_stretches  # Importing PyArrow is slow.

    actions, stretches = read_stretches(path)
    return actions, (_from_rows(rows, starts, actions) for rows, starts in stretches)


def _words(column: Any) -> tuple[Words, list[str]]:
    """A column of text as numbers, with -1 for null, and the word of each number."""
    coded = column.dictionary_encode().combine_chunks()
    return coded.indices.fill_null(-1).to_numpy(), coded.dictionary.to_pylist()


def _numbered(column: Any, valid: Sequence[str]) -> Words:
    numbers, words = _words(column)
    for word in set(words).difference(valid):
        raise InputError(f"the trace has an {unknown('action', word, valid)}")
    return np.array([*map(valid.index, words), -1], np.int32)[numbers]


def _from_rows(rows: Any, starts: NDArray[np.intp], actions: Sequence[str]) -> Reel:
    heads, moments = rows.take(starts), np.empty(len(starts), MOMENT)
    for field in (*_PLAIN, "avatar"):
        moments[field] = heads[field].fill_null(-1).to_numpy()
    moments["first"], moments["facing"] = heads["move"].to_numpy() == 0, NO_WAY
    moments["action"] = _numbered(heads["action"], actions)
    moments["outcome"] = _numbered(heads["outcome"], OUTCOMES)
    for (dx, dy), way in FACINGS.items():
        moments["facing"][(heads["facing_x"].to_numpy() == dx) & (heads["facing_y"].to_numpy() == dy)] = way
    numbers, kinds = _words(rows["kind"])
    columns = [rows[field].fill_null(-1).to_numpy() for field in ("id", "x", "y", "w", "h")]
    table = np.column_stack([columns[0], numbers, *columns[1:]]).astype(np.int32)
    owners = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(rows)))
    held, (codes, texts) = {HEALTH: heads["health"].fill_null(0).to_numpy()}, _words(heads["resources"])
    holdings = list(map(json.loads, texts))
    for resource in dict.fromkeys(resource for holding in holdings for resource in holding):
        held[resource] = np.array([holding.get(resource, 0) for holding in holdings], np.int32)[codes]
    return Reel(moments, table[numbers >= 0], owners[numbers >= 0], kinds, held)
