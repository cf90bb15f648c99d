"""The random stream of `java.util.Random`, as its documentation specifies it.

A proof must try every way that chance can go, so it rigs the stream: `random` then spells out the draws of
one tick, as digits of mixed radix.
"""

from rulescout.core.kernel import kernel
from rulescout.core.simulator import mix
from rulescout.worlds.vgdl.engine.records import COUNTLESS, State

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
def _rigged(state: State, bound: int) -> int:
    digit = state.random % bound
    state.random //= bound
    state.ways = min(state.ways * bound, COUNTLESS)
    return digit


@kernel
def next_int(state: State, bound: int) -> int:
    if state.ways:
        return _rigged(state, bound)
    bits = _bits(state, 31)
    if bound & (bound - 1) == 0:
        return (bound * bits) >> 31
    while bits - bits % bound + bound > 2**31:
        bits = _bits(state, 31)
    return bits % bound


@kernel
def next_float(state: State) -> float:
    """It is only ever compared with a probability, so its least and greatest values stand for all."""
    if state.ways:
        return _rigged(state, 2) * (1 - 2.0**-24)
    return _bits(state, 24) / 16777216.0


@kernel
def next_double(state: State) -> float:
    if state.ways:
        return _rigged(state, 2) * (1 - 2.0**-53)
    high = _bits(state, 26)
    return ((high << 27) + _bits(state, 27)) / 9007199254740992.0


@kernel
def aside(state: State, salt: int) -> float:
    """A number in [0, 1) that leaves the stream alone, for the choices that Java does not seed."""
    if state.ways:
        state.ways = COUNTLESS
    return (mix(state.random + (state.tick << 48) + salt * _MULTIPLIER) & _MASK) / 281474976710656.0
