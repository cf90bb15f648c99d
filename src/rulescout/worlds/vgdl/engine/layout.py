"""Record layouts derived from annotated classes, so that each field is declared once."""

from collections.abc import Callable
from typing import Annotated, Any, cast, get_args, get_origin, get_type_hints

import numba
import numpy as np
from numba.extending import intrinsic

Long = Annotated[int, "i8"]
Short = Annotated[int, "i2"]
Byte = Annotated[int, "i1"]

# As an index, an unsigned number spares Numba's test for counting from the end.
unsigned = cast(Callable[[int], int], np.uint32)

_SCALARS: dict[type, str] = {int: "i4", float: "f8", bool: "?"}


def layout(fields: type) -> np.dtype[Any]:
    """The record type of a class. `Annotated[list[T], n]` is an array, and a class is a nested record."""
    hints = get_type_hints(fields, include_extras=True)
    return np.dtype([(name, _field(hint)) for name, hint in hints.items()], align=True)


def _field(hint: Any) -> Any:
    if get_origin(hint) is Annotated:
        plain, detail = get_args(hint)
        return (_field(get_args(plain)[0]), detail) if get_origin(plain) is list else detail
    return _SCALARS.get(hint) or layout(hint)


@intrinsic  # type: ignore[untyped-decorator]
def inside(typing: Any, outer: Any, inner: Any, word: Any) -> Any:
    """In a kernel: the record of layout `inner` that starts `word` words after the start of `outer`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        start = builder.bitcast(values[0], context.get_value_type(numba.int32).as_pointer())
        return builder.bitcast(builder.gep(start, [values[2]]), context.get_value_type(inner.dtype))

    return inner.dtype(outer, inner, numba.intp), generate
