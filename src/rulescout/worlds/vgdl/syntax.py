"""A VGDL file as a tree of lines, and the values of their parameters."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rulescout.core import limits
from rulescout.core.errors import InputError, escaped, excerpt, too_many
from rulescout.core.files import read_text

_DIRECTIONS = {
    "UP": (0, -1),
    "DOWN": (0, 1),
    "LEFT": (-1, 0),
    "RIGHT": (1, 0),
    "NONE": (0, 0),
    "NIL": (-1, -1),
}
_PHYSICS = {"GRID": 0, "CONT": 1}
_WHOLE = re.compile(r"[+-]?[0-9]{1,10}")
_DECIMAL = re.compile(r"([+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)[fFdD]?")


@dataclass(eq=False)
class Line:
    """A line's words without its comment, and the lines indented under it."""

    file: Path
    number: int
    indent: int
    words: list[str]
    children: list["Line"] = field(default_factory=list)

    def fault(self, cause: str) -> InputError:
        return InputError(cause, self.file, self.number)


@dataclass(eq=False)
class Parameter:
    """A `name=text` word."""

    name: str
    text: str
    line: Line
    used: bool = False


@dataclass(frozen=True)
class Names:
    """In place of a default: the parameter names sprites."""

    required: bool = True
    many: bool = False


def read_lines(path: Path) -> list[str]:
    # A letter and its accent are one cell of a level, however the editor stored them.
    return unicodedata.normalize("NFC", read_text(path, limits.VGDL_BYTES)).split("\n")


def read_tree(path: Path) -> Line:
    """The first line of a file. Each other line hangs under the nearest earlier one that is indented less."""
    open_lines: list[Line] = []
    for number, text in enumerate(read_lines(path), 1):
        code = text.partition("#")[0]
        if not code.strip():
            continue
        line = Line(path, number, len(code) - len(code.lstrip()), code.split())
        if not open_lines and line.words[0] != "BasicGame":
            raise line.fault(f"a VGDL game starts with 'BasicGame', not {line.words[0][:40]!r}")
        if len(line.words) > limits.VGDL_WORDS:
            raise line.fault(f"this line {too_many('words', limits.VGDL_WORDS)}")
        if odd := next((word for word in line.words if escaped(word) != word), None):
            raise line.fault(f"the word '{excerpt(odd)}' holds a control character")
        if open_lines and line.indent <= open_lines[0].indent:
            raise line.fault("this line must be indented under 'BasicGame'")
        while open_lines and open_lines[-1].indent >= line.indent:
            open_lines.pop()
        if len(open_lines) == limits.VGDL_DEPTH:
            raise line.fault(f"lines are nested more than {limits.VGDL_DEPTH} deep")
        if open_lines:
            open_lines[-1].children.append(line)
        open_lines.append(line)
    if not open_lines:
        raise InputError("is empty; a VGDL game starts with 'BasicGame'", path)
    return open_lines[0]


def split_arrow(line: Line, form: str) -> tuple[list[str], list[str]]:
    """The words before and after a line's `>`."""
    if ">" not in line.words[1:]:
        raise line.fault(f"expected '{form}', with a space on each side of '>'")
    arrow = line.words.index(">", 1)
    return line.words[:arrow], line.words[arrow + 1 :]


def split_parameters(line: Line, words: list[str]) -> tuple[list[str], dict[str, Parameter]]:
    """The bare words, and the parameters by name."""
    parameters = {}
    for word in words:
        if "=" in word:
            name, text = word.split("=")[:2]
            if not name or not text:
                raise line.fault(f"expected 'name=value' with no spaces, not '{excerpt(word)}'")
            parameters[name] = Parameter(name, text, line)
    return [word for word in words if "=" not in word], parameters


def value_of(parameter: Parameter, default: Any) -> Any:
    """A parameter's value, or None if it is not of the same sort as its default: Java ignores those."""
    text = parameter.text
    if parameter.name in ("win", "hidden", "scoreChange", "scoreChangeIfKilled"):
        text = text.split(",")[0]  # These hold a value for each player.
    if isinstance(default, bool):
        return {"true": True, "false": False}.get(text.lower())
    if isinstance(default, tuple):
        return _DIRECTIONS.get(text) or _DIRECTIONS.get(text.removeprefix("D"))
    if isinstance(default, str):
        return text
    if text in _PHYSICS:
        return _PHYSICS[text]
    decimal = _DECIMAL.fullmatch(text)
    if decimal and abs(float(decimal[1])) > limits.NUMBER:
        raise parameter.line.fault(f"{parameter.name} is beyond the limit of {limits.NUMBER:,}")
    if isinstance(default, int):
        return int(text) if _WHOLE.fullmatch(text) else None
    return float(decimal[1]) if decimal else None


def plain_values(given: Mapping[str, Parameter], defaults: Mapping[str, Any]) -> dict[str, Any]:
    """The defaults that are not names, overridden by the parameters given."""
    values = {name: default for name, default in defaults.items() if not isinstance(default, Names)}
    for name in values.keys() & given.keys():
        value = value_of(given[name], values[name])
        if value is not None:
            values[name], given[name].used = value, True
    return values
