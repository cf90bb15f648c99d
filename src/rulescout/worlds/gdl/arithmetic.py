"""The arithmetic that is built in when a rulesheet uses it without defining it. It knows only integers."""

import operator
import re
from collections.abc import Callable
from functools import lru_cache

from rulescout.core.rulesheet import Term

COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    ">": operator.gt,
    ">=": operator.ge,
    "<": operator.lt,
    "<=": operator.le,
}
OPERATIONS: dict[str, Callable[[int, int], int]] = {"+": operator.add, "-": operator.sub, "*": operator.mul}
# For an operation and the place of its unknown: how that follows from the arguments in the other places.
SOLUTIONS = {
    ("+", 0): (2, "-", 1),
    ("+", 1): (2, "-", 0),
    ("+", 2): (0, "+", 1),
    ("-", 0): (2, "+", 1),
    ("-", 1): (0, "-", 2),
    ("-", 2): (0, "-", 1),
    ("*", 2): (0, "*", 1),
}

_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,99}")


@lru_cache(maxsize=1 << 16)
def integer(term: Term) -> int | None:
    """The value of a symbol such as `7` or `-3`. Others, such as `0.5` or `07`, are only names."""
    return int(term) if isinstance(term, str) and _INTEGER.fullmatch(term) else None
