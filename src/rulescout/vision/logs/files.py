"""A log's file as a table, whether it is CSV, JSON Lines or Parquet."""

import csv
import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from io import StringIO
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv as arrow_csv
import pyarrow.parquet as pq

from rulescout.core.errors import InputError
from rulescout.core.files import read_text
from rulescout.vision.logs.names import CSV, JSON_LINES, PARQUET, REQUIRED, candidates, suffix_of
from rulescout.vision.logs.table import Table

LARGEST_FILE = 1_000_000_000
MOST_ROWS = 20_000_000
_SEPARATORS = ",;\t|"
_MOST_COLUMNS = 500
_TITLE_LINES = 50
_PIECE = 1 << 20


def read_table(path: Path) -> Table:
    suffix = suffix_of(path)
    if suffix not in CSV + JSON_LINES + PARQUET:
        raise InputError(f"a log's name must end in one of {', '.join(CSV + JSON_LINES + PARQUET)}", path)
    if path.is_file() and path.stat().st_size > LARGEST_FILE:
        raise InputError(f"is larger than the {LARGEST_FILE:,} bytes that a log may take", path)
    try:
        if suffix in PARQUET:
            return _read_parquet(path)
        if not (
            text := _unpacked(path) if path.suffix.lower() == ".gz" else read_text(path, LARGEST_FILE)
        ).strip():
            raise InputError("is empty", path)
        return _read_csv(text, path) if suffix in CSV else _read_json_lines(text, path)
    except (OSError, UnicodeError, pa.ArrowException) as error:
        form = "Parquet" if suffix in PARQUET else "CSV" if suffix in CSV else "JSON Lines"
        raise InputError(
            f"cannot be read as {form}: {getattr(error, 'strerror', None) or error}", path
        ) from None


def _unpacked(path: Path) -> str:
    with path.open("rb") as file, pa.CompressedInputStream(file, "gzip") as stream:
        data = b"".join(islice(iter(lambda: stream.read(_PIECE), b""), LARGEST_FILE // _PIECE + 1))
    if len(data) > LARGEST_FILE:
        raise InputError(f"unpacks to more than the {LARGEST_FILE:,} bytes that a log may take", path)
    try:
        return "\n".join(data.decode("utf-8-sig").splitlines())
    except UnicodeDecodeError:
        raise InputError("is not UTF-8 text; save it as UTF-8", path) from None


def _read_parquet(path: Path) -> Table:
    with path.open("rb") as source:
        file = pq.ParquetFile(source)
        if file.metadata.num_rows > MOST_ROWS:
            raise InputError(f"has more than the {MOST_ROWS:,} rows that a log may have", path)
        rows = file.read()
    for place, field in enumerate(rows.schema):
        if candidates([field.name], "resources") and (
            pa.types.is_struct(field.type) or pa.types.is_map(field.type)
        ):
            texts = [
                None if held is None else json.dumps(dict(held), default=str)
                for held in rows[place].to_pylist()
            ]
            rows = rows.set_column(place, field.name, pa.array(texts, pa.string()))
    return Table(path, rows.flatten(), np.arange(1, len(rows) + 1), "row")


def _read_json_lines(text: str, path: Path) -> Table:
    # Numbers stay text, as in a CSV file, so that a column may mix them with words.
    decode = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str).decode
    columns: dict[str, list[str | None]] = defaultdict(list)
    lines: list[int] = []
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            fields = dict(_fields(decode(line.strip())))
        except (ValueError, AttributeError, RecursionError) as error:
            cause = (
                f" ({error.msg} at column {error.colno})" if isinstance(error, json.JSONDecodeError) else ""
            )
            raise InputError(
                f"each line must hold one JSON object, and this does not{cause}", path, number
            ) from None
        for title, value in fields.items():
            column = columns[title]
            column += [None] * (len(lines) - len(column))
            column.append(value)
        if len(columns) > _MOST_COLUMNS:
            raise InputError(f"the log has more than {_MOST_COLUMNS} different keys", path, number)
        lines.append(number)
    padded = {title: [*column, *[None] * (len(lines) - len(column))] for title, column in columns.items()}
    return Table(path, pa.table(padded), np.array(lines), "line")


def _fields(row: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str | None]]:
    """A JSON object's values as text, with titles such as `position.x` for nested ones."""
    for key, value in row.items():
        if value is None or isinstance(value, str):
            yield prefix + key, value
        elif isinstance(value, dict) and not candidates([key], "resources"):
            yield from _fields(value, f"{prefix}{key}.")
        else:
            yield prefix + key, json.dumps(value)


def _read_csv(text: str, path: Path) -> Table:
    above, separator, header = _find_header(text)
    blank: list[int] = []
    ragged: list[Any] = []

    def on_ragged(row: Any) -> str:
        if row.text.replace(separator, "").strip():
            ragged.append(row)
        blank.append(row.number)
        return "skip"

    # Columns go by their places at first, since titles may repeat.
    places = [str(place) for place in range(len(header))]
    rows = arrow_csv.read_csv(
        pa.BufferReader(text.rstrip("\n").encode() + b"\n"),
        arrow_csv.ReadOptions(use_threads=False, skip_rows=above + 1, column_names=places),
        arrow_csv.ParseOptions(
            delimiter=separator,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=on_ragged,
        ),
        arrow_csv.ConvertOptions(column_types=dict.fromkeys(places, pa.string())),
    )
    lines = np.setdiff1d(np.arange(len(rows) + len(blank)) + above + 2, blank, assume_unique=True)
    table = Table(path, rows.rename_columns(header), lines, "line")
    for row in ragged:
        cause = f"has {row.actual_columns} values where the header has {row.expected_columns} columns"
        raise InputError(cause, path, row.number)
    return table


def _find_header(text: str) -> tuple[int, str, list[str]]:
    """The lines above the header, its separator and its titles. It is what names most required columns."""
    found = [(0, ",", [""])]
    for number, line in enumerate(islice(StringIO(text), _TITLE_LINES)):
        for separator in _SEPARATORS:
            with suppress(csv.Error):
                titles = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
                found.append((number, separator, [title.strip() for title in titles]))
    return max(found, key=lambda row: (sum(bool(candidates(row[2], name)) for name in REQUIRED), len(row[2])))
