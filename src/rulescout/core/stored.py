"""Reading the JSON files that rulescout saves."""

import json
from pathlib import Path
from typing import TypeVar

import msgspec

from rulescout.core import limits
from rulescout.core.errors import InputError, too_new
from rulescout.core.files import read_text

Stored = TypeVar("Stored")


def read_stored(path: Path | str, what: str, known: int, shape: type[Stored]) -> Stored:
    """The `shape` in a JSON file whose key `{what}_format` holds a number from 1 to `known`."""
    text = read_text(Path(path), limits.STORED_BYTES)
    try:
        stored = json.loads(text)  # Unlike msgspec, it takes the name of any file.
        found = stored.get(f"{what}_format") if isinstance(stored, dict) else None
        if not isinstance(found, int) or found < 1:
            raise ValueError(f"it has no '{what}_format' number")
        if found <= known:
            return msgspec.convert(stored, shape)
    except (ValueError, msgspec.MsgspecError, RecursionError) as error:
        raise InputError(f"is not a {what} file: {error}", path) from None
    raise InputError(too_new(what, found, known), path)
