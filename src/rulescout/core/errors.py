"""The error that bad input raises."""

from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path


class InputError(ValueError):
    """Something a user supplied is wrong. The message is complete, so no traceback is needed."""

    def __init__(self, cause: str, file: Path | str | None = None, line: int | None = None) -> None:
        place = ":".join(str(part) for part in (file, line) if part is not None)
        super().__init__(f"{place}: {cause}" if place else cause)


def unknown(what: str, word: str, valid: Iterable[str]) -> str:
    """Say that `word` is no known `what`, and name the nearest valid word."""
    spelled = {name.lower(): name for name in valid}
    nearest = get_close_matches(word.lower(), spelled, n=1, cutoff=0)
    hint = f"; the nearest valid word is '{spelled[nearest[0]]}'" if nearest else ""
    return f"unknown {what} '{word}'{hint}"


def read_text(path: Path) -> str:
    """The text of a user's file."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", path) from None
    except UnicodeDecodeError:
        raise InputError("is not UTF-8 text; save it as UTF-8", path) from None
