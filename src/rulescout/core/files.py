"""Saving a file whole or not at all."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rulescout.core.errors import InputError


def name_of(game: object) -> str:
    """What to call a game, given as a name, a path or an object."""
    if isinstance(game, str | os.PathLike):
        return str(game).removeprefix("gym:") if str(game).startswith("gym:") else Path(game).stem
    return str(getattr(game, "name", type(game).__name__))


def safe_name(name: str) -> str:
    """A name that any file system takes."""
    return re.sub(r'[<>:"/\\|?*]', "-", name)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft to write. It takes the place of `path` only once it is complete."""
    draft = path.with_name(f".{path.name}.draft")
    try:
        try:
            yield draft
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror or error}", path) from None
