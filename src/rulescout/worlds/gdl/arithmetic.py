"""The arithmetic that is built in when a rulesheet uses it without defining it. It knows only integers."""

import operator
import re
from collections.abc import Callable
from functools import lru_cache

from rulescout.core.rulesheet import Term

LARGEST = 10**9

COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    ">": operator.gt,
    ">=": operator.ge,
    "<": operator.lt,
    "<=": operator.le,
}
# For an operation and the place of its unknown: what gives the unknown from the other two, in their order.
SOLUTIONS: dict[tuple[str, int], Callable[[int, int], int]] = {
    ("+", 0): lambda b, c: c - b,
    ("+", 1): lambda a, c: c - a,
    ("+", 2): operator.add,
    ("-", 0): operator.add,
    ("-", 1): operator.sub,
    ("-", 2): operator.sub,
    ("*", 2): operator.mul,
}

_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,99}")


@lru_cache(maxsize=1 << 16)
def integer(term: Term) -> int | None:
    """The value of a symbol such as `7` or `-3`. Others, such as `0.5` or `07`, are only names."""
    return int(term) if isinstance(term, str) and _INTEGER.fullmatch(term) else None
