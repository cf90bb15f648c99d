"""Compiled kernels on disk: one file each, whole and checked, so that no accident costs more than a compile.

Numba's own cache notices neither an edited callee in another file nor the bounds-check flag. It also trusts
damaged files, fails on a full disk, and has an index that two processes can get wrong.
"""

import hashlib
import logging
import os
import pickle
import re
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any
from uuid import uuid4

import numba
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys
from numba.core.serialize import dumps
from numba.core.sigutils import normalize_signature
from platformdirs import user_cache_path

_SOURCE = Path(__file__).parents[2]
_IMPORT = re.compile(r"\nfrom (rulescout[\w.]*) import (\w*)")
_SEAL = hashlib.sha256().digest_size
# What the kernels of some packages are for, in a user's words.
_USES = {
    "vgdl": "VGDL games",
    "gdl": "GDL games",
    "plan": "search",
    "bases": "knowledge bases",
    "mining": "mining",
    "playtesting": "playtesting",
    **dict.fromkeys(("vision", "watching", "ridge"), "video"),
}
_said: set[str] = set()


def cache_root() -> Path:
    """Where compiled kernels are kept."""
    return Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("rulescout"))


def _digest(*things: object) -> str:
    return hashlib.sha256(repr(things).encode()).hexdigest()[:16]


@cache
def _read(file: Path) -> tuple[str, frozenset[Path]]:
    """A digest of a source file, and the files of this package that it imports."""
    text = file.read_text(encoding="utf-8")
    names = [name for module, first in _IMPORT.findall("\n" + text) for name in (module, f"{module}.{first}")]
    return _digest(text), frozenset(filter(None, map(_file_of, names)))


@cache
def _file_of(module: str) -> Path | None:
    file = _SOURCE / (module.replace(".", "/") + ".py")
    return file if file.is_file() else None


@cache
def _fingerprint(*files: Path) -> str:
    reached, waiting = set(files), list(files)
    while waiting:
        fresh = _read(waiting.pop())[1] - reached
        reached |= fresh
        waiting += fresh
    sources = sorted(_read(source)[0] for source in reached)
    return _digest(sources, numba.config.BOUNDSCHECK, numba.__version__, sys.implementation.cache_tag)


def cache_folder(*files: Path) -> Path:
    """Where to keep what is compiled from `files`. It changes with them, and with all that they import."""
    return cache_root() / f"{files[0].stem}-{_fingerprint(*files)}"


def _say_once(message: str, *details: object) -> None:
    if message not in _said:
        _said.add(message)
        logging.getLogger("rulescout").warning(message, *details)


def announce(what: str) -> None:
    """Say that there will be a wait."""
    _say_once("Compiling kernels for %s. This takes a little while, and only the first time.", what)


def store(file: Path, content: bytes) -> bool:
    """Whether it could be kept. If not, the user is told, and the work goes on."""
    draft = file.with_name(uuid4().hex)
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(hashlib.sha256(content).digest() + content)
            draft.replace(file)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        _say_once(
            "Kernels cannot be kept in %s (%s), so each run compiles them. "
            "Set NUMBA_CACHE_DIR to a folder that can be written.",
            cache_root(),
            error.strerror,
        )
        return False
    return True


def fetch(file: Path) -> bytes | None:
    """What `store` kept, unless it is missing or damaged."""
    try:
        sealed = file.read_bytes()
    except OSError:
        return None
    content = sealed[_SEAL:]
    return content if hashlib.sha256(content).digest() == sealed[:_SEAL] else None


class KernelCache(NullCache):  # type: ignore[misc]
    """The compiled forms of one function."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def _file(self, signature: Any, codegen: Any) -> Path:
        # By argument types alone, so that a call from Python and one from a planner share a file.
        code, arguments = self._function.__code__, normalize_signature(signature)[0]
        variant = _digest(list(map(str, arguments)), code.co_firstlineno, codegen.magic_tuple())
        return cache_folder(Path(code.co_filename)) / f"{code.co_name}-{variant}"

    def load_overload(self, signature: Any, context: Any) -> Any:
        content = fetch(self._file(signature, context.codegen()))
        if content is None:
            packages = self._function.__module__.split(".")
            announce(next((_USES[name] for name in packages if name in _USES), "learning and playing"))
            return None
        # Numba would also load all of its compiler here, which takes longer than the kernels do.
        rtsys.initialize(context)
        return CompileResult._rebuild(context, *pickle.loads(content))

    def save_overload(self, signature: Any, result: Any) -> None:
        assert not result.library.has_dynamic_globals, f"{self._function} holds an address of this process"
        store(self._file(signature, result.codegen), dumps(result._reduce()))
