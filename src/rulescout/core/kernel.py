"""The decorators that compile kernels, and records laid over flat buffers.

A game is data, so each kernel compiles once and is kept on disk.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import intrinsic, overload
from numpy.typing import NDArray

from rulescout.core.linking import Entry, Helper, TypedEntry

Words = NDArray[np.int32]
Function = TypeVar("Function", bound=Callable[..., Any])


def _helper(function: Function, **options: Any) -> Function:
    # No wrapper for Python and no cache entry: it is stored inside the kernels that call it.
    return cast(Function, Helper(function, **options))


def kernel(function: Function) -> Function:
    """Compile a helper that is inlined into other kernels. Python cannot call it, nor can it allocate."""
    return _helper(function, forceinline=True)


def routine(function: Function) -> Function:
    """Like `kernel`, but not forced inline: for a large helper with many callers, or a recursive one."""
    return _helper(function, forceinline=False)  # Left unset, it would follow its first caller.


def entry(function: Function) -> Function:
    """Compile, at its first call, a kernel that Python calls. It cannot allocate: no reference counts."""
    return cast(Function, Entry(function, _nrt=False))


def python_entry(function: Function) -> Function:
    """Like `entry`, for a kernel that calls back to Python in an `objmode` block."""
    return cast(Function, Entry(function))


def typed_entry(signature: Any) -> Callable[[Function], Function]:
    """Compile, at import, a kernel that may allocate, and may be passed a simulator's functions."""

    def decorate(function: Function) -> Function:
        return cast(Function, TypedEntry(function, signature))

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
