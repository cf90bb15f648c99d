"""The error that bad input raises, and the wording of its messages."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path

# What a terminal would obey, and the lone surrogates of a file name that is not UTF-8.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_LONGEST_WORD = 80


class InputError(ValueError):
    """Something a user supplied is wrong. The message is complete, so no traceback is needed."""

    def __init__(self, cause: str, file: Path | str | None = None, line: int | None = None) -> None:
        place = ":".join(str(part) for part in (file, line) if part is not None)
        super().__init__(escaped(f"{place}: {cause}" if place else cause))


def escaped(text: str) -> str:
    """`text` with its control characters spelled out, but for tabs and line ends."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def excerpt(word: str) -> str:
    """As much of a user's word as a message should quote."""
    return word if len(word) <= _LONGEST_WORD else f"{word[:_LONGEST_WORD]}..."


def unknown(what: str, word: str, valid: Iterable[str]) -> str:
    """Say that `word` is no known `what`, and name the nearest valid word."""
    word, spelled = excerpt(word), {excerpt(name).lower(): excerpt(name) for name in valid}
    nearest = get_close_matches(word.lower(), spelled, n=1, cutoff=0)
    hint = f"; the nearest valid word is '{spelled[nearest[0]]}'" if nearest else ""
    return f"unknown {what} '{word}'{hint}"


def too_many(what: str, limit: int) -> str:
    """Say that an input is past one of `core.limits`."""
    return f"has more than the limit of {limit:,} {what}"


def too_new(what: str, found: object, known: int) -> str:
    """Say that a file is in a later format than this version writes."""
    return f"is in {what} format {found}, which needs a newer rulescout; this one reads up to format {known}"
