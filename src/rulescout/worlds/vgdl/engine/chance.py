"""The random stream of `java.util.Random`, as its documentation specifies it."""

from rulescout.core.kernel import kernel
from rulescout.core.simulator import mix
from rulescout.worlds.vgdl.engine.records import State

_MULTIPLIER = 0x5DEECE66D
_MASK = 2**48 - 1


def seeded(seed: int) -> int:
    """The stream that `new Random(seed)` starts."""
    return (seed ^ _MULTIPLIER) & _MASK


@kernel
def _bits(state: State, count: int) -> int:
    state.random = (state.random * _MULTIPLIER + 11) & _MASK
    return state.random >> (48 - count)


@kernel
def next_int(state: State, bound: int) -> int:
    bits = _bits(state, 31)
    if bound & (bound - 1) == 0:
        return (bound * bits) >> 31
    while bits - bits % bound + bound > 2**31:
        bits = _bits(state, 31)
    return bits % bound


@kernel
def next_float(state: State) -> float:
    return _bits(state, 24) / 16777216.0


@kernel
def next_double(state: State) -> float:
    high = _bits(state, 26)
    return ((high << 27) + _bits(state, 27)) / 9007199254740992.0


@kernel
def aside(state: State, salt: int) -> float:
    """A number in [0, 1) that leaves the stream alone, for the choices that Java does not seed."""
    return (mix(state.random + (state.tick << 48) + salt * _MULTIPLIER) & _MASK) / 281474976710656.0
