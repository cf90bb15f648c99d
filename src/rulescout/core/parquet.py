"""Traces as Parquet files, with one row per object per tick."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from rulescout.core.errors import InputError
from rulescout.core.files import replacing
from rulescout.core.interrupts import uninterrupted
from rulescout.core.observation import KIND, Observation
from rulescout.core.trace import Episode, Trace
from rulescout.core.vocabulary import Vocabulary

FORMAT = 1
_WORD = pa.dictionary(pa.int32(), pa.string())
_AS_OBSERVED = {
    **dict.fromkeys(("tick", "width", "height", "cell", "avatar", "health"), pa.int32()),
    "score": pa.float64(),
    "outcome": _WORD,
}
_MOMENT = pa.schema(
    {"episode": pa.int32(), "level": pa.int32(), "seed": pa.int64(), "move": pa.int32(), "action": _WORD}
    | _AS_OBSERVED
    | {"facing_x": pa.int8(), "facing_y": pa.int8(), "resources": _WORD}
)
_OBJECT = pa.schema(
    {name: _WORD if name == "kind" else pa.int32() for name in ("id", "kind", "x", "y", "w", "h")}
)
# An empty screen still needs a row. Its object columns are null.
_NOTHING = np.full((1, len(_OBJECT)), -1, np.int32)
_MOVES_A_GROUP = 500


def _rows(episodes: Sequence[Episode], first: int) -> list[Any]:
    """The columns for some episodes, numbered from `first`."""
    vocabulary, moments, tables = Vocabulary(), [], []
    for number, episode in enumerate(episodes, first):
        for move, (seen, action) in enumerate(
            zip(episode.observations, [*episode.actions, None], strict=True)
        ):
            moments.append(
                {"episode": number, "level": episode.level, "seed": episode.seed, "move": move}
                | {"action": action, "facing_x": seen.facing[0], "facing_y": seen.facing[1]}
                | {name: getattr(seen, name) for name in _AS_OBSERVED}
                | {"resources": json.dumps(dict(seen.resources), ensure_ascii=False, default=int)}
            )
            tables.append(vocabulary.translate(seen).table if len(seen.table) else _NOTHING)
    repeats = np.repeat(np.arange(len(tables)), [len(table) for table in tables])
    objects = np.concatenate(tables)
    columns = [pa.array(column, mask=objects[:, KIND] < 0) for column in objects.T]
    columns[KIND] = pa.DictionaryArray.from_arrays(columns[KIND], pa.array(vocabulary.names, pa.string()))
    return [*pa.Table.from_pylist(moments, _MOMENT).take(repeats).columns, *columns]


@contextmanager
def recording(trace: Trace, path: Path) -> Iterator[Callable[[], None]]:
    """Save a trace that is still growing. Call what this yields now and then, to leave little for the end."""
    about = {"rulescout": json.dumps({"format": FORMAT, "actions": trace.actions})}
    schema, written = pa.schema([*_MOMENT, *_OBJECT], about), 0
    faults: list[OSError] = []
    with (
        replacing(path) as draft,
        draft.open("wb") as sink,
        pq.ParquetWriter(sink, schema, compression="zstd", write_page_checksum=True) as file,
    ):

        def write(finished: bool = False) -> None:
            nonlocal written
            episodes = trace.episodes[written : None if finished else -1]
            if faults or not episodes:
                return
            if finished or sum(len(episode.actions) for episode in episodes) >= _MOVES_A_GROUP:
                with uninterrupted():
                    try:
                        file.write_table(pa.Table.from_arrays(_rows(episodes, written), schema=schema))
                    except OSError as error:  # A full disk must not stop the play that is recorded.
                        faults.append(error)
                    written += len(episodes)

        yield write
        write(finished=True)
        if faults:
            raise faults[0]


def save_trace(trace: Trace, path: Path | str) -> None:
    """Write `trace` to a Parquet file."""
    growing = Trace(trace.actions)
    with recording(growing, Path(path)) as write:
        for episode in trace.episodes:
            growing.episodes.append(episode)
            write()


@contextmanager
def opened(path: Path | str) -> Iterator[tuple[Any, tuple[str, ...]]]:
    """A saved trace's Parquet file and its actions. A fault met while reading it is an InputError."""
    try:
        with Path(path).open("rb") as source:
            file = pq.ParquetFile(source, pre_buffer=False)
            about = json.loads((file.schema_arrow.metadata or {}).get(b"rulescout", "null"))
            if not about:
                raise InputError("is a Parquet file, but not a trace that rulescout saved", path)
            if about["format"] > FORMAT:
                raise InputError(f"is in trace format {about['format']}, which needs a newer rulescout", path)
            if missing := {*_MOMENT.names, *_OBJECT.names} - set(file.schema_arrow.names):
                raise InputError(f"lacks some of the columns of a trace: {', '.join(sorted(missing))}", path)
            yield file, tuple(about["actions"])
    except (OSError, pa.ArrowException) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot be read as Parquet: {cause}", path) from None


def is_saved_trace(path: Path) -> bool:
    """Whether a file is a trace as `save_trace` wrote it, and not a log or one that has lost columns."""
    try:
        with path.open("rb") as source:
            schema = pq.read_schema(source)
    except (OSError, pa.ArrowException):
        return False
    return b"rulescout" in (schema.metadata or {}) and {*_MOMENT.names, *_OBJECT.names} <= set(schema.names)


def load_trace(path: Path | str) -> Trace:
    """Read a trace that `save_trace` wrote."""
    with opened(path) as (file, actions):
        table, trace = file.read(), Trace(actions)
    if not len(table):
        return trace
    kinds = table["kind"].cast(pa.string()).combine_chunks().dictionary_encode()
    names = tuple(kinds.dictionary.to_pylist())
    columns = [kinds.indices if name == "kind" else table[name] for name in _OBJECT.names]
    objects = np.column_stack([column.fill_null(-1).to_numpy() for column in columns]).astype(np.int32)
    clock = np.column_stack([table["episode"].to_numpy(), table["move"].to_numpy()])
    starts = np.flatnonzero(np.diff(clock, axis=0, prepend=-1).any(axis=1))
    for moment, (start, end) in zip(
        table.take(starts).to_pylist(), pairwise([*starts, len(table)]), strict=True
    ):
        if moment["move"] == 0 or not trace.episodes:
            trace.episodes.append(Episode(moment["level"], moment["seed"], []))
        rows = objects[start:end]
        trace.episodes[-1].observations.append(_observation(moment, rows[rows[:, KIND] >= 0], names))
        if moment["action"] is not None:
            trace.episodes[-1].actions.append(moment["action"])
    return trace


def _observation(moment: dict[str, Any], rows: Any, kinds: tuple[str, ...]) -> Observation:
    resources = json.loads(moment["resources"])
    facing = moment["facing_x"], moment["facing_y"]
    return Observation(
        rows, kinds, facing=facing, resources=resources, **{n: moment[n] for n in _AS_OBSERVED}
    )
