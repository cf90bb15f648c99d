"""What is sent to a worker, and what comes back. A Dask worker imports this, so it stays light."""

import hashlib
from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import dataclass, field
from importlib.util import find_spec
from math import isfinite
from pathlib import Path
from typing import Any, Protocol

from rulescout.core.errors import InputError

TIMEOUT, MEMORY = 600.0, 8.0


@dataclass(frozen=True)
class Limits:
    timeout: float = TIMEOUT
    """The most seconds from one move to the next."""
    memory: float = MEMORY
    """The most gigabytes for a worker, with the processes that it starts."""

    def __post_init__(self) -> None:
        for name, limit in vars(self).items():
            if not (limit > 0 and isfinite(limit)):
                raise InputError(f"{name} must be a number above zero, not {limit:g}")


@dataclass(frozen=True)
class Errand:
    task: bytes
    """A pickled function, to be called with the worker's `Pulse` and its scratch folder."""
    limits: Limits
    study: str | None = None
    """Names the study if it runs a user's code, after which a process can serve no other."""
    needs: Mapping[str, str] = field(default_factory=dict)
    """The `code_of` each package that the worker must have."""


@dataclass(frozen=True)
class Reply:
    value: Any = None
    error: str | None = None
    """Why the task gave no value."""
    refusal: str | None = None
    """Why the study cannot go on. No game is to blame."""
    notes: tuple[str, ...] = ()


class Runner(Protocol):
    """A place where errands run."""

    def news(self, last: bool = False) -> list[str]:
        """What the user has yet to be told. The `last` call misses nothing."""

    def room(self) -> int:
        """How many more errands could start now."""

    def submit(self, errand: Errand) -> Future[Reply]: ...

    def close(self) -> None:
        """End whatever is still running."""


def code_of(package: str) -> str:
    """A digest of an installed package's Python source, or "none". A version number misses edits."""
    spec = find_spec(package)
    if spec is None:
        return "none"
    folders = list(map(Path, spec.submodule_search_locations or ()))
    files = {file.relative_to(home).as_posix(): file for home in folders for file in home.rglob("*.py")}
    if not folders and spec.has_location:
        files = {package: Path(str(spec.origin))}
    return digest({name: file.read_bytes().replace(b"\r\n", b"\n") for name, file in files.items()})


def digest(files: Mapping[str, bytes]) -> str:
    whole = hashlib.sha256()
    for name, content in sorted(files.items()):
        whole.update(ascii((name, len(content))).encode() + content)
    return whole.hexdigest()[:16]
