"""A log's file as a table, whether it is CSV, JSON Lines or Parquet."""

import csv
import gzip
import json
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.csv as arrow_csv

from rulescout.core import limits
from rulescout.core.errors import InputError, too_many
from rulescout.core.files import reading
from rulescout.core.parquet_input import check_size, open_parquet
from rulescout.vision.logs.names import CSV, JSON_LINES, PARQUET, REQUIRED, candidates, suffix_of, titles_in
from rulescout.vision.logs.table import Table

_SEPARATORS = ",;\t|"
_TITLE_LINES = 50
_PIECE = 1 << 20  # No line may be longer.
_LINES_A_BATCH = 1 << 14
_WORD = pa.dictionary(pa.int32(), pa.string())


def read_table(path: Path) -> Table:
    suffix = suffix_of(path)
    if suffix not in CSV + JSON_LINES + PARQUET:
        raise InputError(f"a log's name must end in one of {', '.join(CSV + JSON_LINES + PARQUET)}", path)
    if suffix in PARQUET:
        return _read_parquet(path)
    try:
        with reading(path):
            _measure(path)
            return _read_csv(path) if suffix in CSV else _read_json_lines(path)
    except (pa.ArrowInvalid, UnicodeError, EOFError, zlib.error) as error:
        raise InputError(
            f"cannot be read as {'CSV' if suffix in CSV else 'JSON Lines'}: {error}", path
        ) from None


def _open(path: Path, mode: str, encoding: str | None = None) -> IO[Any]:
    opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
    file: IO[Any] = opener(path, mode, encoding=encoding)
    return file


def _lines(path: Path) -> Iterator[str]:
    with _open(path, "rt", "utf-8-sig") as file:
        yield from iter(partial(file.readline, _PIECE), "")


def _measure(path: Path) -> None:
    """Go through a text once without keeping it, so that one past the limits takes no memory."""
    size, unpacked, lines, blank = path.stat().st_size, 0, 0, True
    with _open(path, "rt", "utf-8-sig") as file:
        while piece := file.read(_PIECE):
            unpacked, lines, blank = (
                unpacked + len(piece),
                lines + piece.count("\n"),
                blank and piece.isspace(),
            )
            if max(size, unpacked) > limits.LOG_BYTES:
                what = "bytes" if size > limits.LOG_BYTES else "bytes, once unpacked"
                raise InputError(too_many(what, limits.LOG_BYTES), path)
            if lines > limits.LOG_ROWS:
                raise InputError(too_many("rows", limits.LOG_ROWS), path)
    if blank:
        raise InputError("is empty", path)


def _read_parquet(path: Path) -> Table:
    with open_parquet(path) as file:
        check_size(file, path)
        header = [part.name for field in file.schema_arrow for part in _parts(field)]
        columns = {title: _column(file, title, path) for title in titles_in(header, path).values()}
        rows = pa.table(columns)
        return Table(path, rows, np.arange(1, len(rows) + 1), "row")


def _parts(field: Any) -> list[Any]:
    """A column of records stands for columns with titles such as `position.x`."""
    whole = not pa.types.is_struct(field.type) or candidates([field.name], "resources")
    return [field] if whole else field.flatten()


def _column(file: Any, title: str, path: Path) -> Any:
    rows = file.read([title], use_threads=False)
    column = (rows if title in rows.column_names else rows.flatten())[title]
    if candidates([title], "resources") and (pa.types.is_struct(column.type) or pa.types.is_map(column.type)):
        texts = [None if held is None else json.dumps(dict(held), default=str) for held in column.to_pylist()]
        return pa.array(texts, pa.string())
    if pa.types.is_nested(column.type):
        raise InputError(f"the column {title!r} holds lists; it must hold one value in each row", path)
    return column


def _read_json_lines(path: Path) -> Table:
    # Numbers stay text, as in a CSV file, so that a column may mix them with words.
    decode = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str).decode
    filled = ((number, line) for number, line in enumerate(_lines(path), 1) if not line.isspace())
    titles: dict[str, Any] = {}
    batches, places = [], []
    while batch := list(islice(filled, _LINES_A_BATCH)):
        rows = []
        for number, line in batch:
            try:
                rows.append(dict(_fields(decode(line.strip()))))
            except (ValueError, AttributeError, RecursionError) as error:
                at = (
                    f" ({error.msg} at column {error.colno})"
                    if isinstance(error, json.JSONDecodeError)
                    else ""
                )
                raise InputError(
                    f"each line must hold one JSON object, and this does not{at}", path, number
                ) from None
            titles |= rows[-1]
            if len(titles) > limits.LOG_COLUMNS:
                raise InputError(too_many("different keys", limits.LOG_COLUMNS), path, number)
        batches.append(pa.Table.from_struct_array(pa.array(rows, pa.struct(dict.fromkeys(titles, _WORD)))))
        places.append(np.array([number for number, _ in batch]))
    return Table(path, pa.concat_tables(batches, promote_options="default"), np.concatenate(places), "line")


def _fields(row: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str | None]]:
    """A JSON object's values as text, with titles such as `position.x` for nested ones."""
    for key, value in row.items():
        if value is None or isinstance(value, str):
            yield prefix + key, value
        elif isinstance(value, dict) and not candidates([key], "resources"):
            yield from _fields(value, f"{prefix}{key}.")
        else:
            yield prefix + key, json.dumps(value)


def _read_csv(path: Path) -> Table:
    head = list(islice(_lines(path), _TITLE_LINES + 1))
    above, separator, header = _find_header(head[:_TITLE_LINES])
    # Columns go by their places at first, since titles may repeat.
    places = [str(place) for place in range(len(header))]
    wanted = {str(header.index(title)): title for title in titles_in(header, path).values()}
    if above + 1 == len(head):
        raise InputError("has no rows", path)
    blank: list[int] = []
    ragged: list[Any] = []

    def on_ragged(row: Any) -> str:
        if row.text.replace(separator, "").strip():
            ragged.append(row)
            return "error"
        blank.append(row.number)
        return "skip"

    with _open(path, "rb") as file:
        try:
            rows = arrow_csv.read_csv(
                file,
                arrow_csv.ReadOptions(use_threads=False, skip_rows=above + 1, column_names=places),
                arrow_csv.ParseOptions(
                    delimiter=separator,
                    newlines_in_values=True,
                    ignore_empty_lines=False,
                    invalid_row_handler=on_ragged,
                ),
                arrow_csv.ConvertOptions(
                    column_types=dict.fromkeys(wanted, _WORD), include_columns=list(wanted)
                ),
            )
        except pa.ArrowInvalid:
            for row in ragged:
                cause = f"has {row.actual_columns} values where the header has {row.expected_columns} columns"
                raise InputError(cause, path, row.number) from None
            raise
    lines = np.delete(np.arange(len(rows) + len(blank)), np.array(blank, int) - above - 2) + above + 2
    return Table(path, rows.rename_columns(list(wanted.values())), lines, "line")


def _find_header(lines: list[str]) -> tuple[int, str, list[str]]:
    """The lines above the header, its separator and its titles. It is what names most required columns."""
    found = [(0, ",", [""])]
    for number, line in enumerate(lines):
        for separator in _SEPARATORS:
            with suppress(csv.Error):
                titles = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
                found.append(
                    (number, separator, [title.strip() for title in titles[: limits.LOG_COLUMNS + 1]])
                )
    return max(found, key=lambda row: (sum(bool(candidates(row[2], name)) for name in REQUIRED), len(row[2])))
