"""A candidate engine for one thing that can change, such as a kind's speed along x, and what it costs.

The cost is in bits: those that write the rules down, the buttons that they need, and what they still miss.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulescout.core.kernel import entry
from rulescout.learning.watching.facts import Fact
from rulescout.learning.watching.samples import Flags, Numbers
from rulescout.rules.language import Phrase

Singles = NDArray[np.float32]
Forecast = Callable[[Phrase], tuple[Singles, Singles]]
"""For each sample: the value that an effect gives, and the bits by which that misses."""

KEEP = Phrase("keeps")
RULE_BITS, KNOWN_RULE_BITS = 24, 4
_SWITCH_BITS = 1.5
# A control that could be used costs this much for each pixel a tick that it would change. Otherwise nothing
# would tell that one can jump only from the ground.
IDLE_BITS = 0.015
_WRONG_WAY_BITS = 3
SIGNS = 0, -1, 1


class Clause(NamedTuple):
    """A rule: indices of facts, an effect, and a button, which is 0 for none or an index of `SIGNS`."""

    conditions: tuple[int, ...]
    effect: Phrase
    button: int = 0


Engine = tuple[Clause, ...]


class Verdict(NamedTuple):
    cost: float
    misses: Singles
    """By sample, with the best control."""
    buttons: Numbers
    deciders: NDArray[np.int8]
    """By sample, the index of the rule that decides, or -1."""


@entry
def _best_buttons(misses: Singles, starts: Flags, back: Numbers, path: Numbers) -> float:
    """The cheapest way to hold and let go of the buttons (Viterbi). `misses` is by button and sample."""
    none = minus = plus = 0.0
    for n in range(len(path)):
        least = min(none, minus, plus)
        best, switch = (
            0 if least == none else 1 if least == minus else 2,
            least + _SWITCH_BITS * (not starts[n]),
        )
        back[0, n], back[1, n], back[2, n] = (
            best * (none > switch),
            1 if minus <= switch else best,
            2 if plus <= switch else best,
        )
        none, minus, plus = (
            min(none, switch) + misses[0, n],
            min(minus, switch) + misses[1, n],
            min(plus, switch) + misses[2, n],
        )
    least = min(none, minus, plus)
    button = 0 if least == none else 1 if least == minus else 2
    for n in range(len(path) - 1, -1, -1):
        path[n], button = button, back[button, n]
    return least


@dataclass
class Channel:
    facts: Sequence[Fact]
    truth: Flags
    """By fact and sample."""
    starts: Flags
    """The samples that do not follow the one before."""
    forecast: Forecast
    effects: list[Phrase]
    """Those worth trying."""
    unbidden: Callable[[Phrase], bool] = lambda _: True
    """Whether an effect may come about with no button."""
    oddness: Callable[[Clause], float] = lambda _: 0
    """The bits that a rule costs beyond its length, for being unlike those of most games."""
    buttons: tuple[int, ...] = ()
    known: set[Clause] = field(default_factory=set)
    """Rules that other kinds have, which cost little to extend to this one."""
    openings: list[Engine] = field(default_factory=lambda: [()])
    """The engines from which to search."""

    def __post_init__(self) -> None:
        self._forecasts: dict[Phrase, tuple[Singles, Singles]] = {}
        self.prices = np.array([fact.price for fact in self.facts], np.float32)

    def outcome(self, effect: Phrase) -> tuple[Singles, Singles]:
        if effect not in self._forecasts:
            self._forecasts[effect] = self.forecast(effect)
        return self._forecasts[effect]

    def where(self, conditions: Sequence[int]) -> Flags:
        return np.asarray(self.truth[list(conditions)].all(axis=0))

    def judge(self, engine: Engine) -> Verdict:
        count, steered = len(self.starts), any(clause.button for clause in engine)
        values, misses = (np.tile(part, (1 + 2 * steered, 1)) for part in self.outcome(KEEP))
        deciders, cost = np.full(values.shape, -1, np.int8), 0.0
        for number, clause in enumerate(engine):
            where, under = self.where(clause.conditions), clause.button or slice(None)
            for table, part in zip((values, misses), self.outcome(clause.effect), strict=True):
                np.copyto(table[under], part, where=where)
            np.copyto(deciders[under], number, where=where)
            written = RULE_BITS + self.prices[list(clause.conditions)].sum()
            cost += KNOWN_RULE_BITS if clause in self.known else written + self.oddness(clause)
        path, every = np.zeros(count, np.int64), np.arange(count)
        if not steered:
            return Verdict(cost + float(misses.sum()), misses[0], path, deciders[0])
        pushes = (values - values[0]) * np.array(SIGNS, np.float32)[:, None]
        misses += _WRONG_WAY_BITS * (pushes < -1e-3)
        cost += IDLE_BITS * float(abs(values - self.outcome(KEEP)[0])[pushes != 0].sum())
        cost += _best_buttons(misses, self.starts, np.empty((3, count), np.int64), path)
        return Verdict(cost, misses[path, every], path, deciders[path, every])
