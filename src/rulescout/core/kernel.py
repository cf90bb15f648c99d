"""The decorators that compile kernels, and records laid over flat buffers.

A game is data, so each kernel compiles once and is cached on disk. Numba notices neither an edited
callee in another file nor the bounds-check flag, so the cache folder is named by a hash of both.
"""

import hashlib
import os
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.registry import CPUDispatcher
from numba.extending import intrinsic, overload
from numpy.typing import NDArray
from platformdirs import user_cache_path

from rulescout.core.interrupts import uninterrupted
from rulescout.core.linking import ArgumentCache, Helper

Words = NDArray[np.int32]
Function = TypeVar("Function", bound=Callable[..., Any])

_SOURCE = Path(__file__).parents[2]
_IMPORT = re.compile(r"^from (rulescout[\w.]*) import (\w*)", re.MULTILINE)


def cache_root() -> Path:
    """Where compiled kernels are kept."""
    return Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("rulescout"))


@cache
def _read(file: Path) -> tuple[str, frozenset[Path]]:
    """A source file's text, and the files of this package that it imports."""
    text = file.read_text(encoding="utf-8")
    names = [name for module, first in _IMPORT.findall(text) for name in (module, f"{module}.{first}")]
    files = (_SOURCE / (name.replace(".", "/") + ".py") for name in names)
    return text, frozenset(file for file in files if file.is_file())


@cache
def cache_folder(*files: Path) -> Path:
    """Where to keep what is compiled from `files`. It changes with them, and with all that they import."""
    reached, waiting = set(files), list(files)
    while waiting:
        fresh = _read(waiting.pop())[1] - reached
        reached |= fresh
        waiting += fresh
    texts = [_read(source)[0] for source in sorted(reached)]
    digest = hashlib.sha256(repr((texts, numba.config.BOUNDSCHECK, numba.__version__)).encode())
    return cache_root() / f"{files[0].stem}-{digest.hexdigest()[:16]}"


def _compile(function: Function, signature: Any = None, **options: Any) -> Function:
    usual = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(cache_folder(Path(function.__code__.co_filename)))
    try:
        decorate = numba.njit(signature, cache=True, error_model="numpy", **options)
        compiled = decorate(function)
        compiled._cache = ArgumentCache(function)
        return cast(Function, compiled)
    finally:
        numba.config.CACHE_DIR = usual


def _helper(function: Function, **options: Any) -> Function:
    # No wrapper for Python and no cache entry: it is stored inside the kernels that call it.
    return cast(Function, Helper(function, error_model="numpy", _nrt=False, **options))


def kernel(function: Function) -> Function:
    """Compile a helper that is inlined into other kernels. Python cannot call it, nor can it allocate."""
    return _helper(function, forceinline=True)


def routine(function: Function) -> Function:
    """Like `kernel`, but not forced inline: for a large helper with many callers, or a recursive one."""
    return _helper(function, forceinline=False)  # Left unset, it would follow its first caller.


def entry(function: Function) -> Function:
    """Compile, at its first call, a kernel that Python calls. It cannot allocate: no reference counts."""
    return _compile(function, _nrt=False)


def python_entry(function: Function) -> Function:
    """Like `entry`, for a kernel that calls back to Python in an `objmode` block."""
    return _compile(function)


class _Shielded(CPUDispatcher):  # type: ignore[misc]
    """Numba runs Python code to pass a function to a kernel, and crashes if that code is interrupted."""

    def __call__(self, *arguments: Any) -> Any:
        with uninterrupted():
            return super().__call__(*arguments)


def typed_entry(signature: Any) -> Callable[[Function], Function]:
    """Compile, at import, a kernel that is passed a simulator's functions. It may allocate."""

    def decorate(function: Function) -> Function:
        compiled = _compile(function, signature)
        compiled.__class__ = _Shielded
        return compiled

    return decorate


def record(buffer: Words, layout: np.dtype[Any], start: int = 0) -> Any:
    """The record of type `layout` that begins at word `start` of `buffer`. It works in Python and in kernels.

    In a kernel this is a bare pointer, and the record's last array may be declared longer than the buffer.
    """
    return buffer[start : start + words(layout)].view(layout).view(np.recarray)[0]


def words(layout: np.dtype[Any]) -> int:
    """How many words a record takes."""
    return layout.itemsize // 4


@intrinsic  # type: ignore[untyped-decorator]
def _point(typing: Any, buffer: Any, layout: Any, start: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data = context.make_array(buffer)(context, builder, values[0]).data
        return builder.bitcast(builder.gep(data, [values[2]]), context.get_value_type(layout.dtype))

    return layout.dtype(buffer, layout, numba.intp), generate


@overload(record, jit_options={"forceinline": True, "_nrt": False})
def _record(buffer, layout, start=0):  # type: ignore[no-untyped-def]  # Numba compares the two signatures.
    return lambda buffer, layout, start=0: _point(buffer, layout, start)
