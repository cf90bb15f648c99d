"""A log's columns, found by name, with errors that say where a value is wrong."""

import math
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, TypeVar
from unicodedata import normalize

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from rulescout.core.errors import InputError
from rulescout.vision.logs.names import REQUIRED, titles_in

Indices = NDArray[np.intp]
Reals = NDArray[np.float64]
Value = TypeVar("Value")

BLANK = -1
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_NOTHING = "nan", "null", "none", "na", "n/a"
_DECIMAL_COMMA, _THOUSANDS = re.compile(r"[-+]?\d+,\d+"), re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


class Column(NamedTuple):
    title: str
    codes: NDArray[np.int32]
    """For each row, an index into `words`, or BLANK."""
    words: list[str]


class Table:
    """The rows of a log, without the empty ones. `places` are their numbers in the file, in `unit`s."""

    def __init__(self, path: Path, rows: Any, places: Indices, unit: str) -> None:
        self.path, self._places, self._unit = path, places, unit
        titles = titles_in(rows.column_names, path)
        self._columns = {name: _coded(rows, title) for name, title in titles.items()}
        self.resources = {name.partition(":")[2]: name for name in titles if name.startswith("resource:")}
        """The column of each resource."""
        self.keep(np.flatnonzero(np.any([self[name].codes != BLANK for name in REQUIRED], axis=0)))
        if not len(self):
            raise InputError("has no rows", path)
        self._columns = {n: c for n, c in self._columns.items() if n in REQUIRED or c.codes.max() != BLANK}

    def __len__(self) -> int:
        return len(self._places)

    def __contains__(self, name: str) -> bool:
        """Whether the log has this column, with something in it."""
        return name in self._columns

    def __getitem__(self, name: str) -> Column:
        return self._columns.get(name) or Column(name, np.full(len(self), BLANK, np.int32), [])

    def keep(self, rows: Indices) -> None:
        """Go on with only these rows, in this order."""
        if len(rows) == len(self) and (np.diff(rows) > 0).all():
            return
        self._places = self._places[rows]
        self._columns = {name: c._replace(codes=c.codes[rows]) for name, c in self._columns.items()}

    def fault(self, cause: str, row: int | np.integer) -> InputError:
        if self._unit == "line":
            return InputError(cause, self.path, int(self._places[row]))
        return InputError(f"row {self._places[row]}: {cause}", self.path)

    def refuse(self, wrong: NDArray[np.bool_] | np.bool_, cause: str) -> None:
        """Raise at the first row that is `wrong`, if one is."""
        if wrong.any():
            raise self.fault(cause, wrong.argmax())

    def meanings(self, name: str, read: Callable[[str], Value], blank: Value) -> list[Value]:
        """What each code of a column means. `read` raises a ValueError that says how a word is wrong."""
        column, meanings = self[name], [blank] * (len(self[name].words) + 1)
        for code in np.flatnonzero(np.bincount(column.codes + 1)[1:]).tolist():
            try:
                meanings[code] = read(column.words[code])
            except ValueError as error:
                cause = f"{column.words[code][:60]!r} in the column {column.title!r} {error}"
                raise self.fault(cause, (column.codes == code).argmax()) from None
        return meanings

    def numbers(self, name: str, read: Callable[[str], float] | None = None) -> Reals:
        """A column's values, with NaN where it is blank."""
        return np.array(self.meanings(name, read or number, math.nan), float)[self[name].codes]


def _coded(rows: Any, title: str) -> Column:
    """Only a column's different values are made text. They are numbered in the order in which they come."""
    values = rows[rows.column_names.index(title)].dictionary_encode().combine_chunks()
    trimmed = pc.utf8_trim_whitespace(values.dictionary.cast(pa.large_string()))
    if not pc.all(pc.string_is_ascii(trimmed), min_count=0).as_py():  # An accent can be typed in two ways.
        trimmed = pa.array([word and normalize("NFC", word) for word in trimmed.to_pylist()], trimmed.type)
    words = pc.if_else(pc.equal(trimmed, ""), None, trimmed).dictionary_encode()
    codes = words.indices.take(values.indices).dictionary_encode()
    used = words.dictionary.take(codes.dictionary)
    return Column(title, codes.indices.fill_null(BLANK).to_numpy(), used.to_pylist())


def printable(name: str) -> str:
    """A name that is safe to show in a terminal and to write in a rulebook."""
    if _CONTROL.search(name):
        raise ValueError("holds a control character")
    return name


def number(word: str) -> float:
    """A number with a decimal point or a decimal comma. NaN stands for a blank."""
    if word.lower() in _NOTHING:
        return math.nan
    if _THOUSANDS.fullmatch(word):
        raise ValueError("is ambiguous; write it with a decimal point and no mark between thousands")
    try:
        value = float(word.replace(",", ".") if _DECIMAL_COMMA.fullmatch(word) else word)
    except ValueError:
        raise ValueError("is not a number") from None
    if not math.isfinite(value):
        raise ValueError("is not a finite number")
    return value


def whole(word: str) -> float:
    """A number that an observation can hold as an integer. It is rounded."""
    if abs(value := number(word)) >= 2**31:
        raise ValueError("is too large")
    return float(np.round(value))
