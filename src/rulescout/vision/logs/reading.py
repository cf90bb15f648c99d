"""From a log's file to a trace."""

import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow
from numpy.typing import NDArray

from rulescout.core.observation import ID, KIND, OUTCOMES, Observation
from rulescout.core.parquet import is_saved_trace, load_trace
from rulescout.core.trace import Episode, Trace
from rulescout.vision.avatar import with_avatar
from rulescout.vision.logs.clock import Moments, moments_of
from rulescout.vision.logs.files import read_table
from rulescout.vision.logs.player import actions_of, belongings, marked_rows, with_actions
from rulescout.vision.logs.space import space_of
from rulescout.vision.logs.table import BLANK, Table, printable
from rulescout.vision.tracker import Tracker


def read_log(path: str | os.PathLike[str]) -> Trace:
    """The trace in a CSV, JSON Lines or Parquet log, or in a file that `save_trace` wrote."""
    if is_saved_trace(Path(path)):
        return load_trace(Path(path))
    table = read_table(Path(path))
    pyarrow.default_memory_pool().release_unused()  # NumPy could not use it otherwise.
    moments = moments_of(table)
    pressed = actions_of(table, moments)
    levels, seeds = (_numbered(table, name, moments.starts) for name in ("level", "seed"))
    seen, rows = _observations(table, moments)
    episodes = [
        Episode(levels[span.start], seeds[span.start], [seen[at] for at in span]) for span in moments.episodes
    ]
    episodes = with_actions(table, episodes, [pressed[span.start : span.stop] for span in moments.episodes])
    trace = with_avatar(Trace(tuple(sorted({a for episode in episodes for a in episode.actions})), episodes))
    avatars = np.full(len(moments.starts), -1)
    for span, episode in zip(moments.episodes, trace.episodes, strict=True):
        for at, moment in zip(span, episode.observations, strict=True):
            avatars[at] = rows[at][moment.table[:, ID] == moment.avatar].max(initial=-1)
    held = belongings(table, moments, avatars)
    for span, episode in zip(moments.episodes, trace.episodes, strict=True):
        episode.observations = [
            replace(one, **held[at]) for at, one in zip(span, episode.observations, strict=True)
        ]
    return trace


def _observations(table: Table, moments: Moments) -> tuple[dict[int, Observation], list[NDArray[np.intp]]]:
    """What each moment of an episode shows, and the rows of its objects."""
    space, kinds, marked = space_of(table, moments), table["kind"], marked_rows(table, moments)
    objects = np.column_stack([_identities(table, moments), kinds.codes, space.boxes]).astype(np.int32)
    shown, names, spare = (
        np.flatnonzero(kinds.codes != BLANK),
        tuple(table.meanings("kind", printable, "")[:-1]),
        objects[:, ID].max() + 1,
    )
    rows, seen = np.split(shown, np.searchsorted(shown, moments.starts[1:])), {}
    tracked = (objects[shown, ID] == BLANK).any()
    for span in moments.episodes:
        width, height, cell = space.screens[span.start].tolist()
        tracker = Tracker(cell, (width, height))
        for at in span:
            now = objects[rows[at]]
            if tracked:
                nameless = now[:, ID] == BLANK
                now[nameless, ID] = spare + tracker.follow(now[nameless, KIND:])[:, ID]
            avatar = next(iter(now[marked[rows[at]], ID].tolist()), None)
            seen[at] = Observation(
                now, names, width, height, cell, avatar, tick=int(moments.ticks[at]),
                outcome=OUTCOMES[moments.outcomes[at]],
            )  # fmt: skip
    return seen, rows


def _identities(table: Table, moments: Moments) -> NDArray[np.int64]:
    """A number for each row that has an id. Ids may be any text, and each kind may count its own."""
    ids, kinds = table["id"].codes.astype(np.int64), table["kind"].codes
    named = np.flatnonzero(ids != BLANK)
    for key in (ids[named], np.unique(ids[named] << 32 | kinds[named], return_inverse=True)[1]):
        pairs = moments.owners[named] << 32 | key
        order = np.argsort(pairs, kind="stable")
        if not len(repeats := order[1:][np.diff(pairs[order]) == 0]):
            ids[named] = key
            return ids
    cause = "this id is given twice in one tick; if the log holds several episodes, add an episode column"
    raise table.fault(cause, named[repeats.min()])


def _numbered(table: Table, name: str, rows: NDArray[np.intp]) -> list[int]:
    """These rows' numbers in a column. Names, such as a level's, are numbered as they come."""
    words = [word.removesuffix(".0") for word in table[name].words]
    numeric = all(word.isdecimal() and len(word) < 19 for word in words)
    numbers = [int(word) if numeric else place for place, word in enumerate(words)]
    return list(np.array([*numbers, 0])[table[name].codes[rows]].tolist())
