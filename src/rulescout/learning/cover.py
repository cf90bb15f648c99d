"""Choosing the rule that best pays for itself in description length."""

from collections.abc import Callable, Iterable, Sequence
from math import log2
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numpy.typing import NDArray

from rulescout.core.kernel import typed_entry

Truth = NDArray[np.bool_]
Indices = NDArray[np.intp]
Counts = NDArray[np.int64]

# What it costs, in bits, to say that a rule holds only by chance. Games are mostly not like that.
_CHANCE_BITS = 12
# A rule that is right this often is taken as certain, and its misses as things not yet understood.
NEARLY_ALWAYS = 0.85
_SLIP_BITS = 4
_MOST_CONDITIONS = 3
_RIVAL_SHARE = 0.25


class Test(NamedTuple):
    """Something that may be true of each example, and the bits that it takes to say it."""

    label: Any
    cost: float
    truth: Truth


class Examples(NamedTuple):
    positive: Truth
    weight: Counts
    surprise: float
    """The bits that each positive example costs while no rule explains it."""
    events: Counts = np.zeros(0, np.int64)
    """If several examples may claim one event: the number of each one's event,"""
    room: Counts = np.zeros(0, np.int64)
    """and by that number, how many of the claims can be true."""


class Clause(NamedTuple):
    labels: tuple[Any, ...]
    cost: float
    covered: Indices
    hits: int
    misses: int
    gain: float

    @property
    def precision(self) -> float:
        return self.hits / (self.hits + self.misses)


_NUMBERS = types.int64[::1]


@typed_entry((types.boolean[::1], _NUMBERS, _NUMBERS, _NUMBERS, _NUMBERS))
def _count(
    positive: Truth, weight: Counts, events: Counts, room: Counts, covered: Indices
) -> tuple[int, int]:
    """The weight of the covered examples that are hits, and of all. It leaves `room` as it was."""
    hits = total = 0
    for row in covered:
        total += weight[row]
        if positive[row] and len(events):
            hits += min(max(room[events[row]], 0), weight[row])
            room[events[row]] -= weight[row]
        elif positive[row]:
            hits += weight[row]
    for row in covered if len(events) else covered[:0]:
        if positive[row]:
            room[events[row]] += weight[row]
    return hits, total


def _clause(examples: Examples, labels: tuple[Any, ...], cost: float, covered: Indices) -> Clause:
    hits, total = _count(examples.positive, examples.weight, examples.events, examples.room, covered)
    misses = total - hits
    noise = 0.0
    if hits and misses:
        noise = hits * log2(total / hits) + misses * log2(total / misses) + log2(total) / 2
        noise += _SLIP_BITS if hits >= NEARLY_ALWAYS * total else _CHANCE_BITS
    return Clause(labels, cost, covered, hits, misses, hits * examples.surprise - noise - cost)


def best_clause(
    examples: Examples,
    triggers: Iterable[Test],
    conditions: Callable[[Clause], Iterable[Test]],
    acceptable: Callable[[Clause], bool],
) -> Clause | None:
    """The trigger, narrowed by conditions, that saves the most bits.

    `conditions` gives the tests that might narrow a clause, each over the examples that it covers.
    """
    plain = [_clause(examples, (test.label,), test.cost, np.flatnonzero(test.truth)) for test in triggers]
    found: list[Clause] = []
    for clause in sorted(plain, key=lambda clause: -clause.hits):
        if not clause.hits or clause.hits < _RIVAL_SHARE * max((other.hits for other in found), default=0):
            break
        stages = [clause]
        while clause.misses and len(clause.labels) <= _MOST_CONDITIONS:
            narrower = (
                _clause(
                    examples,
                    (*clause.labels, test.label),
                    clause.cost + test.cost,
                    clause.covered[test.truth],
                )
                for test in conditions(clause)
            )
            better = max((c for c in narrower if c.hits), key=lambda c: c.gain, default=clause)
            if better.gain <= clause.gain:
                break
            stages.append(clause := better)
        found += [stage for stage in stages if stage.gain > 0 and acceptable(stage)][-1:]
    return best_of(found)


def best_of(clauses: Sequence[Clause]) -> Clause | None:
    """The clause that saves the most bits, unless it errs and a sizeable rival saves more on each example.

    Two clean rules are better than one that spans both and is sometimes wrong.
    """
    best = max(clauses, key=lambda clause: clause.gain, default=None)
    if best is None or not best.misses:
        return best
    rivals = (clause for clause in clauses if clause.hits >= _RIVAL_SHARE * best.hits)
    return max(rivals, key=lambda clause: clause.gain / clause.hits)
