"""A log's file as a table, whether it is CSV, JSON Lines or Parquet."""

import csv
from contextlib import suppress
from io import StringIO
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv as arrow_csv
import pyarrow.json as arrow_json
import pyarrow.parquet as pq

from rulescout.core.errors import InputError, read_text
from rulescout.vision.logs.names import CSV, JSON_LINES, PARQUET, REQUIRED, candidates
from rulescout.vision.logs.table import Table

LARGEST_FILE = 1_000_000_000
MOST_ROWS = 20_000_000
_SEPARATORS = ",;\t|"
_TITLE_LINES = 50


def read_table(path: Path) -> Table:
    suffix = path.suffix.lower()
    if suffix not in CSV + JSON_LINES + PARQUET:
        raise InputError(f"a log's name must end in one of {', '.join(CSV + JSON_LINES + PARQUET)}", path)
    if path.is_file() and path.stat().st_size > LARGEST_FILE:
        raise InputError(f"is larger than the {LARGEST_FILE:,} bytes that a log may take", path)
    try:
        if suffix in PARQUET:
            return _read_parquet(path)
        if not (text := read_text(path)).strip():
            raise InputError("is empty", path)
        return _read_csv(text, path) if suffix in CSV else _read_json_lines(text, path)
    except (OSError, pa.ArrowException) as error:
        form = "Parquet" if suffix in PARQUET else "CSV" if suffix in CSV else "JSON Lines"
        raise InputError(
            f"cannot be read as {form}: {getattr(error, 'strerror', None) or error}", path
        ) from None


def _read_parquet(path: Path) -> Table:
    with path.open("rb") as source:
        file = pq.ParquetFile(source)
        if file.metadata.num_rows > MOST_ROWS:
            raise InputError(f"has more than the {MOST_ROWS:,} rows that a log may have", path)
        rows = file.read().flatten()
    return Table(path, rows, np.arange(1, len(rows) + 1), "row")


def _read_json_lines(text: str, path: Path) -> Table:
    if text.lstrip().startswith("["):
        raise InputError("holds a JSON array; a log has one object on each line, with no brackets", path)
    rows = arrow_json.read_json(pa.BufferReader(text.encode())).flatten()
    lines = np.array([number for number, line in enumerate(StringIO(text), 1) if not line.isspace()])
    if len(lines) != len(rows):
        return Table(path, rows, np.arange(1, len(rows) + 1), "row")
    return Table(path, rows, lines, "line")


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
