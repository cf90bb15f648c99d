"""Association rules: making them from item sets, dropping the redundant, weighing them and wording them."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import reduce
from itertools import combinations
from math import log
from operator import and_
from typing import Any, NamedTuple

from rulescout.learning.mining.items import CONTACTS, MOVES, Attribute, Item
from rulescout.learning.mining.itemsets import Cover, T

# How much likelier, in nats, a rule must make what was seen. So many are tried that some fit by chance.
_EVIDENCE = 9.0
# That a contact has an effect is likely from the start.
_CONTACT_EVIDENCE = 3.0
_ALWAYS, _USUALLY = 0.99, 0.7


class Association(NamedTuple):
    when: tuple[Any, ...]
    then: tuple[Any, ...]
    hits: int
    """The transactions that hold both sides."""
    tries: int
    """Those that hold `when`."""
    total: int

    @property
    def support(self) -> float:
        return self.hits / self.total

    @property
    def confidence(self) -> float:
        return self.hits / self.tries if self.tries else 0.0

    @property
    def frequency(self) -> str:
        if self.confidence >= _ALWAYS:
            return "always"
        return "usually" if self.confidence >= _USUALLY else "sometimes"

    @property
    def summary(self) -> str:
        return f"{self.frequency}, when {' and '.join(map(str, self.when))}: {', '.join(map(str, self.then))}"

    def __str__(self) -> str:
        return f"{', '.join(map(str, self.when))} -> {', '.join(map(str, self.then))}"


def association_rules(sets: Mapping[frozenset[T], int], total: int, confidence: float) -> list[Association]:
    """Every split of a frequent set into two sides that has this confidence, over `total` transactions."""
    rules = []
    for whole, hits in sets.items():
        items = sorted(whole, key=lambda item: item if isinstance(item, Item) else str(item))
        for when in (part for size in range(1, len(items)) for part in combinations(items, size)):
            # With faults allowed, a set may have more support than its part, which may then not be frequent.
            tries = max(hits, sets.get(frozenset(when), hits))
            if hits / tries >= confidence:
                rules.append(Association(when, tuple(i for i in items if i not in when), hits, tries, total))
    return rules


def joint(covers: Mapping[T, Cover], items: Iterable[T]) -> Cover:
    """The transactions that hold all of some items."""
    return reduce(and_, map(covers.__getitem__, items))


def surprise(hits: int, tries: int, expected: float) -> float:
    """The log likelihood ratio of so many hits against the share `expected`; 0 if they are no more."""
    if hits <= expected * tries:
        return 0.0
    misses = tries - hits
    missing = misses and misses * log(misses / tries / (1 - expected))
    return hits * log(hits / tries / max(expected, 1e-9)) + missing


def _bar(rule: Association) -> float:
    plain = len(rule.when) == 1 and rule.when[0].attribute in CONTACTS and rule.then[0].attribute not in MOVES
    return _CONTACT_EVIDENCE if plain else _EVIDENCE


def improves(rule: Association, general: Iterable[float]) -> bool:
    """Whether a rule is surer than each of the confidences of its generalisations, beyond chance."""
    return all(surprise(rule.hits, rule.tries, confidence) >= _bar(rule) for confidence in general)


def without_shadows(
    rules: Sequence[Association], covers: Mapping[Item, Cover], effect: Cover, confidence: float
) -> list[Association]:
    """Of rules for one effect, drop each that is right only where a better one, as sure, applies too."""
    usual = effect.bit_count() / rules[0].total if rules else 0

    def worth(rule: Association) -> tuple[float, tuple[Any, ...]]:
        return round(
            2 * _bar(rule) * len(rule.when) / 3 - surprise(rule.hits, rule.tries, usual), 6
        ), rule.when

    kept: list[tuple[Association, Cover]] = []
    for rule in sorted(rules, key=worth):
        whole = rest = joint(covers, rule.when)
        weaker = [usual]
        for other, cover in kept:
            shared = whole & cover
            if surprise((shared & effect).bit_count(), shared.bit_count(), other.confidence) < _EVIDENCE:
                rest &= ~cover
            elif shared == whole:
                weaker.append(other.confidence)
        left = rule._replace(hits=(rest & effect).bit_count(), tries=rest.bit_count())
        if left.confidence >= confidence and 4 * left.hits >= rule.hits and improves(left, weaker):
            kept.append((rule, whole))
    return [rule for rule, _ in kept]


def joined(rules: Iterable[Association], covers: Mapping[Item, Cover]) -> list[Association]:
    """One rule for all the effects that follow one condition in the very same ticks."""
    groups: dict[Hashable, Association] = {}
    for rule in rules:
        key = rule.when, joint(covers, rule.when + rule.then)
        groups[key] = (
            rule._replace(then=tuple(sorted(groups[key].then + rule.then))) if key in groups else rule
        )
    return list(groups.values())


def _matter(effect: Hashable) -> Hashable:
    """Effects about the same matter exclude each other."""
    if not isinstance(effect, Item):
        return effect
    if effect.attribute in (*MOVES, Attribute.GONE):
        return MOVES
    return effect.attribute if effect.attribute in (Attribute.SCORE_CHANGE, Attribute.RESULT) else effect


def weigh(rules: Iterable[Association], situation: Collection[Any]) -> dict[Any, float]:
    """How possible each effect is, from 0 to 1, where the items of `situation` are known to hold.

    Rules about one matter vote with their odds of being right, so a sure exception outweighs its default.
    If none applies in full, those that come nearest vote, and count for as much of them as applies.
    """

    def fitting() -> Iterator[tuple[Association, Any, float]]:
        for rule in rules:
            if fit := sum(item in situation for item in rule.when) / len(rule.when):
                yield from ((rule, effect, fit) for effect in rule.then)

    votes = list(fitting())
    best = max((fit for _, _, fit in votes), default=0)
    cast: dict[Hashable, float] = Counter()  # type: ignore[assignment]
    won: dict[Any, float] = Counter()  # type: ignore[assignment]
    for rule, effect, fit in votes:
        if fit == best:
            odds = (rule.hits + 1) / (rule.tries - rule.hits + 1)
            cast[_matter(effect)] += odds
            won[effect] += odds * rule.confidence * fit
    return dict(sorted(((e, w / cast[_matter(e)]) for e, w in won.items()), key=lambda pair: -pair[1]))
