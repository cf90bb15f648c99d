"""Traces as Parquet files, with one row per object per tick."""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from rulescout.core import limits
from rulescout.core.errors import InputError, too_many, too_new
from rulescout.core.files import replacing
from rulescout.core.interrupts import uninterrupted
from rulescout.core.observation import KIND, Observation
from rulescout.core.parquet_input import check_size, open_parquet
from rulescout.core.trace import Episode, Trace
from rulescout.core.trace_checks import check_rows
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
_SCHEMA = pa.schema([*_MOMENT, *_OBJECT])
# An empty screen still needs a row. Its object columns are null.
_NOTHING = np.full((1, len(_OBJECT)), -1, np.int32)
_MOVES_A_GROUP, _ROWS_A_BATCH = 500, 1 << 17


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
    schema, written = _SCHEMA.with_metadata(about), 0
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
                        with suppress(OSError):  # Nor leave the rules without room.
                            os.truncate(draft, 0)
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


class Stretch(NamedTuple):
    """Whole moments of a saved trace, checked."""

    rows: Any
    starts: NDArray[np.intp]
    """The first row of each moment."""


def _actions(file: Any, path: Path) -> tuple[str, ...]:
    try:
        about = json.loads((file.schema_arrow.metadata or {})[b"rulescout"])
        newer = about["format"] > FORMAT
        actions = () if newer else msgspec.convert(about["actions"], tuple[str, ...])
    except (KeyError, TypeError, ValueError, RecursionError, msgspec.MsgspecError):
        raise InputError("is a Parquet file, but not a trace that rulescout saved", path) from None
    if newer:
        raise InputError(too_new("trace", about["format"], FORMAT), path)
    if missing := set(_SCHEMA.names) - set(file.schema_arrow.names):
        raise InputError(f"lacks some of the columns of a trace: {', '.join(sorted(missing))}", path)
    return actions


def is_saved_trace(path: Path) -> bool:
    """Whether a file is a trace as `save_trace` writes it, and not a log or one that has lost columns."""
    with suppress(ValueError, TypeError, KeyError, RecursionError), open_parquet(path) as file:
        about = json.loads((file.schema_arrow.metadata or {})[b"rulescout"])
        return bool(about["format"] > FORMAT or set(_SCHEMA.names) <= set(file.schema_arrow.names))
    return False


def read_stretches(path: Path) -> tuple[tuple[str, ...], Iterator[Stretch]]:
    """A saved trace's actions, and its rows, a few at a time. Its length has no limit."""
    with open_parquet(path) as file:
        return _actions(file, path), _stretches(path)


def _stretches(path: Path) -> Iterator[Stretch]:
    with open_parquet(path) as file:
        waiting, due, unread = _SCHEMA.empty_table(), 0, file.metadata.num_rows
        batches = file.iter_batches(_ROWS_A_BATCH, columns=_SCHEMA.names, use_threads=False)
        for batch in chain(batches, [None]):
            fresh = [] if batch is None else [pa.Table.from_batches([batch]).cast(_SCHEMA)]
            rows = pa.concat_tables([waiting, *fresh])
            episode, move = (rows[name].fill_null(0).to_numpy() for name in ("episode", "move"))
            starts = np.flatnonzero(np.diff(episode, prepend=episode[:1] - 1) | np.diff(move, prepend=0))
            # The last moment may go on in the next batch, unless it is too long already.
            goes_on = fresh and len(starts) and len(rows) - starts[-1] <= limits.TICK_OBJECTS
            whole = int(starts[-1]) if goes_on else len(rows)
            stretch, waiting = Stretch(rows.slice(0, whole), starts[starts < whole]), rows.slice(whole)
            if whole:
                unread -= whole
                try:
                    due = check_rows(*stretch, due)
                except InputError as error:
                    raise InputError(str(error), path) from None
                yield stretch
        if unread:  # Some versions of PyArrow skip a damaged page in silence.
            raise InputError("is damaged: some of its rows cannot be read", path)
        if due:
            raise InputError("rows are missing at its end: its last action leads to no moment", path)


def load_trace(path: Path | str) -> Trace:
    """Read a trace that `save_trace` wrote."""
    actions, stretches = read_stretches(path := Path(path))
    with open_parquet(path) as file:
        check_size(file, path)
    trace, numbers, ticks = Trace(actions), dict[str, int](), 0
    moments: list[tuple[dict[str, Any], NDArray[np.int32]]] = []
    for rows, starts in stretches:
        if (ticks := ticks + len(starts)) > limits.LOG_TICKS:
            raise InputError(too_many("ticks", limits.LOG_TICKS), path)
        objects, shown = _objects(rows, numbers), rows["kind"].is_valid().to_numpy()
        tables = np.split(objects[shown], np.cumsum(shown)[starts[1:] - 1])
        moments += zip(rows.select(_MOMENT.names).take(starts).to_pylist(), tables, strict=True)
    kinds = tuple(numbers)
    for moment, table in moments:
        if moment["move"] == 0:
            trace.episodes.append(Episode(moment["level"], moment["seed"], []))
        trace.episodes[-1].observations.append(_observation(moment, table, kinds))
        if moment["action"] is not None:
            trace.episodes[-1].actions.append(moment["action"])
    return trace


def _objects(rows: Any, numbers: dict[str, int]) -> NDArray[np.int32]:
    """The rows as in an observation's table. Kinds are added to `numbers` as they come."""
    kinds = rows["kind"].combine_chunks()
    codes, names = kinds.indices.dictionary_encode(), kinds.dictionary
    known = [numbers.setdefault(name, len(numbers)) for name in names.take(codes.dictionary).to_pylist()]
    columns = [
        pa.array(known, pa.int32()).take(codes.indices) if name == "kind" else rows[name]
        for name in _OBJECT.names
    ]
    return np.column_stack([column.fill_null(-1).to_numpy() for column in columns])


def _observation(moment: dict[str, Any], rows: Any, kinds: tuple[str, ...]) -> Observation:
    resources = json.loads(moment["resources"])
    facing = moment["facing_x"], moment["facing_y"]
    return Observation(
        rows, kinds, facing=facing, resources=resources, **{n: moment[n] for n in _AS_OBSERVED}
    )
