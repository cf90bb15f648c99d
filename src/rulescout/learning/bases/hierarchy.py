"""Exception-tolerant hierarchical knowledge bases: reasoning, merging and revision."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import Literal, NamedTuple

from rulescout.core.errors import InputError, unknown
from rulescout.rules.printer import name

Premise = tuple[tuple[str, Hashable], ...]
"""Pairs of sensor and value, in the order of the base's sensors."""


class WeightedRule(NamedTuple):
    premise: Premise
    conclusion: Hashable
    weight: float

    @property
    def level(self) -> int:
        """Level 1 has the empty premise."""
        return len(self.premise) + 1

    def __str__(self) -> str:
        when = " and ".join(f"{name(sensor)} {_worded(value)}" for sensor, value in self.premise)
        return f"{when and f'{when} -> '}{_worded(self.conclusion)} [{self.weight:.3f}]"


def _worded(value: Hashable) -> str:
    return "nothing" if value is None else name(value) if isinstance(value, str) else str(value)


def parts(premise: Premise) -> Iterator[Premise]:
    """Every part of a premise, from the whole of it down to the empty one."""
    for size in range(len(premise), -1, -1):
        yield from combinations(premise, size)


class KnowledgeBase:
    """Rules on levels, each level holding the exceptions to those above. An action is one more sensor."""

    def __init__(self, sensors: Sequence[str], rules: Iterable[WeightedRule] = ()) -> None:
        """Of rules with the same premise and conclusion, the smallest weight is kept."""
        self.sensors = tuple(sensors)
        self._weights: dict[Premise, dict[Hashable, float]] = {}
        for premise, conclusion, weight in rules:
            rivals = self._weights.setdefault(self._ordered(dict(premise)), {})
            rivals[conclusion] = min(weight, rivals.get(conclusion, weight))

    def _ordered(self, state: Mapping[str, Hashable]) -> Premise:
        for sensor in state:
            if sensor not in self.sensors:
                raise InputError(unknown("sensor", str(sensor), self.sensors))
        return tuple((sensor, state[sensor]) for sensor in self.sensors if sensor in state)

    def _at(self, premise: Premise) -> list[WeightedRule]:
        return [WeightedRule(premise, *rule) for rule in self._weights.get(premise, {}).items()]

    def _rank(self, rule: WeightedRule) -> tuple[int, float, list[int]]:
        return -rule.level, -rule.weight, [self.sensors.index(sensor) for sensor, _ in rule.premise]

    @property
    def rules(self) -> list[WeightedRule]:
        """In the order in which reasoning tries them: the most specific first, and of those the heaviest."""
        return sorted((rule for premise in self._weights for rule in self._at(premise)), key=self._rank)

    def level(self, number: int) -> list[WeightedRule]:
        return [rule for rule in self.rules if rule.level == number]

    def reason(self, state: Mapping[str, Hashable]) -> WeightedRule | None:
        """The rule that decides in `state`, which may leave sensors out."""
        whole = self._ordered(state)
        if 1 << len(whole) <= 4 * len(self._weights):
            fitting = [premise for premise in parts(whole) if premise in self._weights]
        else:
            fitting = [premise for premise in self._weights if all(pair in whole for pair in premise)]
        return min((rule for premise in fitting for rule in self._at(premise)), key=self._rank, default=None)

    def revise(self, state: Mapping[str, Hashable], outcome: Hashable) -> Literal["added", "exchanged", None]:
        """Make the base conclude `outcome` in this complete state, and say what became of its exception."""
        if missing := [sensor for sensor in self.sensors if sensor not in state]:
            raise InputError(f"revision needs a complete state, and this one lacks {', '.join(missing)}")
        rule, whole = self.reason(state), self._ordered(state)
        if rule and rule.conclusion == outcome:
            return None
        if rule and rule.premise == whole:
            self._weights[whole] = {outcome: rule.weight}
            return "exchanged"
        self._weights[whole] = {outcome: 1.0}
        return "added"

    def merge(self, *others: "KnowledgeBase") -> "KnowledgeBase":
        """A new base with the sensors and the rules of all."""
        bases = self, *others
        sensors = dict.fromkeys(sensor for base in bases for sensor in base.sensors)
        return KnowledgeBase(tuple(sensors), (rule for base in bases for rule in base.rules))

    def __str__(self) -> str:
        lines = []
        for number in sorted({len(premise) + 1 for premise in self._weights}):
            lines += [f"{'' if at else f'R{number}':4}{rule}" for at, rule in enumerate(self.level(number))]
        return "\n".join(lines) or "(no rules)"
