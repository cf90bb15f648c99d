"""A value of 512 bits for kernels, a bit for each playout. LLVM fits it to the processor's vectors."""

import operator
from typing import Any, Protocol

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, overload, register_model
from numpy.typing import NDArray

PARTS = 8
LANES = 64 * PARTS
_VECTOR = ir.VectorType(ir.IntType(64), PARTS)
_WHOLE = ir.IntType(LANES)

Rows = NDArray[np.int64]
"""An array of such values, each a row of PARTS numbers."""
ROWS = types.int64[:, ::1]


class Lanes(Protocol):
    def __and__(self, other: "Lanes") -> "Lanes": ...
    def __or__(self, other: "Lanes") -> "Lanes": ...
    def __xor__(self, other: "Lanes") -> "Lanes": ...
    def __invert__(self) -> "Lanes": ...


class _LanesType(types.Type):  # type: ignore[misc]
    pass


_TYPE = _LanesType("Lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def rows_of(count: int) -> Rows:
    """Rows of zeros, each on a cache line of its own."""
    room = np.zeros((count + 1) * PARTS, np.int64)
    skipped = -room.ctypes.data // room.itemsize % PARTS
    return room[skipped : skipped + count * PARTS].reshape(count, PARTS)


def _instruction(signature: Any, emit: Any) -> Any:
    """A function for kernels. `emit` takes LLVM's builder and the arguments, with rows as a pointer."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        if signature.args[0] == ROWS:
            data = context.make_array(ROWS)(context, builder, values[0]).data
            values = builder.gep(builder.bitcast(data, _VECTOR.as_pointer()), [values[1]]), *values[2:]
        return emit(builder, *values) or context.get_dummy_value()

    typers = (
        lambda typing, a: (signature, generate),
        lambda typing, a, b: (signature, generate),
        lambda typing, a, b, c: (signature, generate),
    )
    return intrinsic(typers[len(signature.args) - 1])


def _spread(builder: Any, number: Any) -> Any:
    first = builder.insert_element(_VECTOR(None), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), PARTS)(None))


def _population(builder: Any, lanes: Any) -> Any:
    return builder.trunc(builder.ctpop(builder.bitcast(lanes, _WHOLE)), ir.IntType(64))


def _write(builder: Any, row: Any, lanes: Any) -> None:
    builder.store(lanes, row, align=8)


read = _instruction(_TYPE(ROWS, types.int64), lambda builder, row: builder.load(row, align=8))
"""(rows, index): that row. The index is not checked."""
write = _instruction(types.none(ROWS, types.int64, _TYPE), _write)
spread = _instruction(_TYPE(types.int64), _spread)
"""(number): it in each part, so 0 gives no lane and -1 all."""
population = _instruction(types.int64(_TYPE), _population)
some = _instruction(
    types.boolean(_TYPE),
    lambda builder, lanes: builder.icmp_unsigned("!=", builder.bitcast(lanes, _WHOLE), _WHOLE(0)),
)


def _define(function: Any, instruction: str) -> None:
    apply = _instruction(_TYPE(_TYPE, _TYPE), lambda builder, a, b: getattr(builder, instruction)(a, b))
    overload(function, inline="always")(lambda a, b: (lambda a, b: apply(a, b)) if a == b == _TYPE else None)


for _name, _instruction_name in (("and", "and_"), ("or", "or_"), ("xor", "xor")):
    _define(getattr(operator, f"__{_name}__"), _instruction_name)
    _define(getattr(operator, f"__i{_name}__"), _instruction_name)
overload(operator.invert, inline="always")(lambda a: (lambda a: a ^ spread(-1)) if a == _TYPE else None)
