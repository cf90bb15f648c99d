"""A simulator's state of a GDL game: the header, the role that it is seen by, and a bit for each fluent."""

import numpy as np
from numpy.typing import NDArray

from rulescout.core.kernel import Words, entry, words
from rulescout.core.simulator import HEADER, Legal, Simulator, Step, header, header_of, mix
from rulescout.worlds.gdl.bits import WORD, first_from, packed

ROLE = words(HEADER)
FLUENTS = ROLE + 1


def state_of(fluents: list[int], room: int, role: int) -> Words:
    """A state in which these fluents hold, with room for `room` of them."""
    length = (room + WORD - 1) // WORD | 1  # With the role, that keeps a following header aligned.
    state = np.concatenate([np.zeros(FLUENTS, np.int32), packed(fluents, length * WORD)])
    header_of(state).used, state[ROLE] = len(state), role
    return state


def simulator_of(tables: Words, actions: tuple[str, ...], most: int, step: Step, legal: Legal) -> Simulator:
    """A simulator of such states. For planners that look at a map, it has one cell and one absent kind."""
    return Simulator(tables, actions, ("piece",), 1, 1, 1, most, step, legal, key, atoms, objects)


@entry
def key(tables: Words, state: Words) -> int:
    total = 0
    for place in range(FLUENTS, header(state).used):
        if state[place]:
            total += mix((place << 32) + state[place])
    return total


@entry
def atoms(tables: Words, state: Words, out: NDArray[np.int64]) -> int:
    count, end = 0, (header(state).used - FLUENTS) * WORD
    fluent = first_from(state, FLUENTS, 0, end)
    while fluent < end:
        out[count], count = mix(fluent), count + 1
        fluent = first_from(state, FLUENTS, fluent + 1, end)
    return count


@entry
def objects(tables: Words, state: Words, wanted: NDArray[np.bool_], out: Words) -> int:
    """There are no objects, and so there is no avatar."""
    out[0, 0], out[0, 1], out[0, 2] = -1, 0, 0
    return np.int64(1)  # type: ignore[return-value]
