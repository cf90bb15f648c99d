"""How matches end, and the ways in which they can fail to."""

from typing import NamedTuple

from rulescout.core import limits
from rulescout.core.errors import InputError
from rulescout.core.rulesheet import LEGAL, TERMINAL, Rulesheet


class Playouts(NamedTuple):
    """What came of random playouts."""

    begun: int
    moves: int
    """Joint moves, in all."""
    totals: list[int]
    """For each role, the sum of its goal values."""


class PastBoundError(Exception):
    """Arithmetic has run past what was grounded."""


def never_ends(sheet: Rulesheet) -> InputError:
    cause = f"the game never ends: terminal still does not hold after {limits.MATCH_MOVES:,} moves"
    return InputError(cause, sheet.source, sheet.definitions[TERMINAL][0].line)


def stuck(sheet: Rulesheet, role: str = "a role") -> InputError:
    cause = f"the game never ends: {role} has no legal move in a state that is not terminal"
    return InputError(cause, sheet.source, sheet.definitions[LEGAL][0].line)
