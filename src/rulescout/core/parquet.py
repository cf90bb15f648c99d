"""Traces as Parquet files, with one row per object per tick."""

import json
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from rulescout.core.errors import InputError
from rulescout.core.files import replacing
from rulescout.core.observation import KIND, Observation
from rulescout.core.trace import Episode, Trace
from rulescout.core.vocabulary import Vocabulary

FORMAT = 1
_OBJECT = ("id", "kind", "x", "y", "w", "h")
_AS_OBSERVED = {
    **dict.fromkeys(("tick", "width", "height", "cell", "avatar", "health"), pa.int32()),
    "score": pa.float64(),
    "outcome": pa.string(),
}
_MOMENT = pa.schema(
    {
        "episode": pa.int32(),
        "level": pa.int32(),
        "seed": pa.int64(),
        "move": pa.int32(),
        "action": pa.string(),
    }
    | _AS_OBSERVED
    | {"facing_x": pa.int8(), "facing_y": pa.int8()}
)
_RESOURCE = "resource:"


def save_trace(trace: Trace, path: Path | str) -> None:
    """Write `trace` to a Parquet file."""
    vocabulary = Vocabulary()
    moments, tables = [], []
    for number, episode in enumerate(trace.episodes):
        for move, (seen, action) in enumerate(
            zip(episode.observations, [*episode.actions, None], strict=True)
        ):
            moments.append(
                {"episode": number, "level": episode.level, "seed": episode.seed, "move": move}
                | {"action": action, "facing_x": seen.facing[0], "facing_y": seen.facing[1]}
                | {name: getattr(seen, name) for name in _AS_OBSERVED}
                | {_RESOURCE + name: amount for name, amount in seen.resources.items()}
            )
            # An empty screen still needs a row; its object columns are null.
            tables.append(
                vocabulary.translate(seen).table if len(seen.table) else np.full((1, 6), -1, np.int32)
            )
    resources = sorted({name for moment in moments for name in moment if name.startswith(_RESOURCE)})
    table = pa.Table.from_pylist(moments, pa.schema([*_MOMENT, *((name, pa.int32()) for name in resources)]))
    for name in ("action", "outcome"):
        table = table.set_column(table.column_names.index(name), name, table[name].dictionary_encode())
    table = table.take(np.repeat(np.arange(len(tables)), [len(rows) for rows in tables]))
    objects = np.concatenate([np.empty((0, 6), np.int32), *tables])
    for index, name in enumerate(_OBJECT):
        column = pa.array(objects[:, index], mask=objects[:, KIND] < 0)
        if index == KIND:
            column = pa.DictionaryArray.from_arrays(column, pa.array(vocabulary.names, pa.string()))
        table = table.append_column(name, column)
    about = {"rulescout": json.dumps({"format": FORMAT, "actions": trace.actions})}
    with replacing(Path(path)) as draft:
        pq.write_table(table.replace_schema_metadata(about), draft, compression="zstd")


def load_trace(path: Path | str) -> Trace:
    """Read a trace that `save_trace` wrote."""
    try:
        with Path(path).open("rb") as file:
            table = pq.ParquetFile(file).read()
    except (OSError, pa.ArrowException) as error:
        raise InputError(
            f"cannot be read as Parquet: {getattr(error, 'strerror', None) or error}", path
        ) from None
    about = json.loads((table.schema.metadata or {}).get(b"rulescout", "null"))
    if not about or not {*_MOMENT.names, *_OBJECT} <= set(table.column_names):
        raise InputError("is a Parquet file, but not a trace that rulescout saved", path)
    if about["format"] > FORMAT:
        raise InputError(f"is in trace format {about['format']}, which needs a newer rulescout", path)
    trace = Trace(tuple(about["actions"]))
    if not len(table):
        return trace
    kinds = table["kind"].cast(pa.string()).combine_chunks().dictionary_encode()
    names = tuple(kinds.dictionary.to_pylist())
    columns = [kinds.indices if name == "kind" else table[name] for name in _OBJECT]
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
    resources = {
        name.removeprefix(_RESOURCE): amount
        for name, amount in moment.items()
        if name.startswith(_RESOURCE) and amount is not None
    }
    facing = moment["facing_x"], moment["facing_y"]
    return Observation(
        rows, kinds, facing=facing, resources=resources, **{n: moment[n] for n in _AS_OBSERVED}
    )
