"""The Simulator contract: compiled functions over opaque tables and one flat state.

Every state begins with the same header, so a planner clones, reseeds and scores it without a call.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, cast, runtime_checkable

import numpy as np
from numba import types
from numpy.typing import NDArray

from rulescout.core.kernel import Words, kernel, record, routine
from rulescout.core.world import World

HEADER = np.dtype(
    [("used", "i4"), ("outcome", "i4"), ("tick", "i4"), ("full", "i4"), ("score", "f8"), ("random", "i8")]
)


class Header(Protocol):
    used: int  # How many words of the state matter. A clone copies no more.
    outcome: int  # RUNNING, WIN or LOSE. A finished state does not change when stepped.
    tick: int
    full: int  # Set when an object found no room in the buffer. Such a state is wrong: drop it or grow it.
    score: float
    random: int  # The random stream. Any value is valid.


Step = Callable[[Words, Words, int], None]
Legal = Callable[[Words, Words, Words], int]
Key = Callable[[Words, Words], int]
Atoms = Callable[[Words, Words, NDArray[np.int64]], int]
Objects = Callable[[Words, Words, NDArray[np.bool_], Words], int]

WORDS = types.int32[::1]
STEP = types.FunctionType(types.none(WORDS, WORDS, types.int64))
LEGAL = types.FunctionType(types.int64(WORDS, WORDS, WORDS))
KEY = types.FunctionType(types.int64(WORDS, WORDS))
ATOMS = types.FunctionType(types.int64(WORDS, WORDS, types.int64[::1]))
OBJECTS = types.FunctionType(types.int64(WORDS, WORDS, types.boolean[::1], types.int32[:, ::1]))


@dataclass(frozen=True)
class Simulator:
    """A model of one level. Each function takes `tables` and a state first; those with `out` count rows."""

    tables: Words
    """Whatever the engine needs, scratch space included, so one thread uses it at a time."""
    actions: tuple[str, ...]
    kinds: tuple[str, ...]
    width: int
    height: int
    cell: int
    most: int
    """How many rows `atoms` and `objects` may write."""
    step: Step
    """(action): advance the state by one tick, in place."""
    legal: Legal
    """(out): the actions worth trying, as indices into `actions`."""
    key: Key
    """(): a hash that ignores the clock, the score, the random stream and the order of objects."""
    atoms: Atoms
    """(out): hashes of the state's small facts, such as a kind being in a cell, for novelty."""
    objects: Objects
    """(wanted, out): rows of kind, x, y. The avatar comes first, with kind -1 if there is none;
    then every other object whose kind is wanted, scenery included."""


@runtime_checkable
class Simulated(World, Protocol):
    """A world that can hand out its true model. Learning agents never get one."""

    def simulator(self) -> Simulator:
        """The model of the current level."""

    def state(self) -> Words:
        """A copy of the current state, with room for the objects that a search may add."""


def header_of(state: Words) -> Header:
    """A state's header, for Python. Kernels call `header`."""
    return cast(Header, record(state, HEADER))


@kernel
def header(state: Words) -> Header:
    found: Header = record(state, HEADER)
    return found


@routine
def clone(source: Words, target: Words) -> None:
    # A plain loop: slice assignment checks for overlap and is many times slower.
    for word in range(np.uint32(header(source).used)):
        target[word] = source[word]


@kernel
def mix(value: int) -> int:
    """Scramble 64 bits (the SplitMix64 finaliser). Sums of mixed values hash a set in any order."""
    bits = np.uint64(value) + np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(bits ^ (bits >> np.uint64(31)))  # type: ignore[return-value]


@kernel
def reseed(state: Words, seed: int) -> None:
    """Give a clone a future of its own; otherwise a planner would see the real one."""
    header(state).random = mix(seed)
