"""The JointSimulator contract: a game in which several roles move at once, seen from no role's side.

Its states begin with the same header as a Simulator's. A move is picked by its place among the legal ones.
"""

from collections.abc import Callable
from dataclasses import dataclass

from numba import types

from rulescout.core.kernel import Words
from rulescout.core.simulator import WORDS

OfRole = Callable[[Words, Words, int], int]
Advance = Callable[[Words, Words, Words], None]

OF_ROLE = types.FunctionType(types.int64(WORDS, WORDS, types.int64))
ADVANCE = types.FunctionType(types.none(WORDS, WORDS, WORDS))


@dataclass(frozen=True)
class JointSimulator:
    """Each function takes `tables` and a state first."""

    tables: Words
    roles: int
    choices: OfRole
    """(role): how many legal moves it has. While the game goes on, that is at least one."""
    advance: Advance
    """(picks): make each role's picked move, in place."""
    goal: OfRole
    """(role): its goal value, or 0 if it has none."""
