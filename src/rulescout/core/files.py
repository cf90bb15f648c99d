"""Reading a user's file within a limit, and saving one whole or not at all."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO, TextIOWrapper
from pathlib import Path

from rulescout.core.errors import InputError, escaped, too_many

_LONGEST_NAME = 200  # In bytes. File systems take 255, and a run's folder adds a few words.


class WriteError(InputError):
    """A file could not be saved."""


def name_of(game: object) -> str:
    """What to call a game, given as a name, a path or an object."""
    if isinstance(game, str | os.PathLike):
        return escaped(str(game).removeprefix("gym:") if str(game).startswith("gym:") else Path(game).stem)
    return str(getattr(game, "name", type(game).__name__))


def safe_name(name: str) -> str:
    """A name that any file system takes, and that leads nowhere else."""
    plain = re.sub(r'[<>:"/\\|?*\x00-\x1f]|[. ]$', "-", name)
    plain = re.sub(r"(?i)^(con|prn|aux|nul|com[1-9]|lpt[1-9])(?=\.|$)", r"\1-", plain)  # Devices, on Windows.
    return plain.encode(errors="replace")[:_LONGEST_NAME].decode(errors="ignore").replace("?", "-")


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn a failure to read `path` into an InputError."""
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror or error}", path) from None
    except UnicodeDecodeError:
        raise InputError("is not UTF-8 text; save it as UTF-8", path) from None


def read_text(path: Path, limit: int) -> str:
    """The text of a user's file of at most `limit` bytes. A pipe will do."""
    with reading(path), path.open("rb") as file:
        if len(data := file.read(limit + 1)) > limit:
            raise InputError(too_many("bytes", limit), path)
        return TextIOWrapper(BytesIO(data), "utf-8-sig").read()


@contextmanager
def _drafting(path: Path) -> Iterator[tuple[Path, Path]]:
    """The file that `path` leads to, and a name beside it that is gone afterwards."""
    try:
        target = Path(os.path.realpath(path))
        if target.exists() and not target.is_file():
            raise WriteError(f"is a {'folder' if target.is_dir() else 'device or a pipe'}, not a file", path)
        draft = target.with_name(f".rulescout-{os.urandom(6).hex()}.draft")
        try:
            yield target, draft
        finally:
            with suppress(OSError):
                draft.unlink()
    except OSError as error:
        # PyArrow wraps the system's message in its own.
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error
        raise WriteError(f"cannot be written: {cause}", path) from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft to write. It takes the place of `path` only once it is complete and on the disk."""
    with _drafting(path) as (target, draft):
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        with suppress(OSError):  # A private file stays private, if there is one.
            draft.chmod(target.stat().st_mode)
        draft.replace(target)


def write_text(path: Path, text: str) -> None:
    """Save text as UTF-8, with the same line ends on any system."""
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", errors="backslashreplace", newline="\n")


def make_folder(path: Path) -> None:
    """Make a folder, with those above it, unless it exists."""
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        cause = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise WriteError(f"cannot be made a folder: {cause}", path) from None


def check_writable(path: Path) -> None:
    """Find out before any work is done that `path` is on a full or read-only disk."""
    with _drafting(path) as (_, draft):
        draft.write_bytes(b"?")
