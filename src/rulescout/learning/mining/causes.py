"""A game's rules: which conditions go with each effect, and which kinds are mere scenery."""

from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import NamedTuple

from rulescout.learning.mining.associations import Association, improves, joint, without_shadows
from rulescout.learning.mining.items import CONTACTS, MOVES, SIDES, Attribute, Item, item
from rulescout.learning.mining.itemsets import Cover, frequent
from rulescout.learning.mining.recorder import Log
from rulescout.learning.mining.transactions import Transactions
from rulescout.rules.language import DIRECTIONS

LONGEST = 3
_SCENERY_CONFIDENCE = 0.5


class Question(NamedTuple):
    """What brings about `effect`, in at least `least` ticks?"""

    effect: Item
    cover: Cover
    least: int


def way_of_step(dx: float, dy: float) -> str | None:
    if bool(dx) == bool(dy):
        return None
    return DIRECTIONS[(1 if dx < 0 else 3) if dx else (0 if dy < 0 else 2)]


class Causes:
    """Finds rules from `conditions`, and remembers the counts that all effects share."""

    def __init__(self, conditions: Mapping[Item, Cover], ticks: Transactions) -> None:
        self.conditions, self._total = conditions, len(ticks)
        self._tries = {frozenset[Item](): len(ticks)}
        steps = ticks.log.steps.values()
        self.strides = {item(axis, cells) for step in steps for axis, cells in zip(MOVES, step, strict=False)}
        """The player's usual moves."""

    def _count(self, when: frozenset[Item]) -> int:
        if when not in self._tries:
            self._tries[when] = joint(self.conditions, when).bit_count()
        return self._tries[when]

    def rule(self, when: frozenset[Item], effect: Item, hits: int) -> Association:
        return Association(tuple(sorted(when)), (effect,), hits, self._count(when), self._total)

    def answer(self, question: Question, confidence: float) -> list[Association]:
        """The rules for one effect, less the redundant."""
        effect, cover, least = question
        fitting = {c: ticks & cover for c, ticks in self.conditions.items() if self._may_cause(c, effect)}
        hits = {frozenset[Item](): cover.bit_count(), **frequent(fitting, least, LONGEST)}
        rules = []
        for when, count in hits.items():
            if when and (rule := self.rule(when, effect, count)).confidence >= confidence:
                parts = (frozenset(part) for size in range(len(when)) for part in combinations(when, size))
                if improves(rule, (hits[part] / self._count(part) for part in parts)):
                    rules.append(rule)
        return without_shadows(rules, self.conditions, cover, confidence)

    def _may_cause(self, condition: Item, effect: Item) -> bool:
        # What lies around can stop a move, but a wall behind the player is not why it went ahead.
        if effect in self.strides:
            return condition.attribute in (Attribute.ACTION, Attribute.FACING)
        # A thing's first contacts come of its appearing.
        if effect.attribute == Attribute.APPEARS:
            return condition.attribute not in CONTACTS or effect.values[0] not in condition.values
        return not (
            condition.attribute == Attribute.COLLISION and effect.attribute in (*MOVES, Attribute.GONE)
        )


def approaches(log: Log, conditions: Mapping[Item, Cover]) -> Iterator[frozenset[Item]]:
    """Each pair of a kind on one side and the button that leads there."""
    for action, step in log.steps.items():
        if (way := way_of_step(*step)) and (pressed := item(Attribute.ACTION, action)) in conditions:
            side = SIDES[DIRECTIONS.index(way)]
            yield from (frozenset((c, pressed)) for c in conditions if c.attribute == side)


def scenery(log: Log, causes: Causes, effects: Mapping[Item, Cover]) -> frozenset[str]:
    """The kinds that never change, and that have no effect of their own when touched or walked into."""
    conditions, acting = causes.conditions, set[str]()
    meetings = [frozenset((c,)) for c in conditions if c.attribute in CONTACTS]
    walks = list(approaches(log, conditions))
    for effect, cover in effects.items():
        if effect in causes.strides:  # To be walked over is to do nothing.
            continue
        rules = []
        for when in walks if effect.attribute in MOVES else meetings + walks:
            rule = causes.rule(when, effect, (joint(conditions, when) & cover).bit_count())
            buttons = [conditions[c] for c in when if c.attribute == Attribute.ACTION]
            usual = [(ticks & cover).bit_count() / ticks.bit_count() for ticks in buttons]
            if rule.confidence >= _SCENERY_CONFIDENCE and improves(rule, usual):
                rules.append(rule)
        # What changes is the likelier cause, so a still kind must explain something more.
        lively = [rule for rule in rules if not any(log.still.intersection(c.kinds) for c in rule.when)]
        explained = 0
        for rule in without_shadows(lively, conditions, cover, _SCENERY_CONFIDENCE):
            explained |= joint(conditions, rule.when)
        rest = {condition: ticks & ~explained for condition, ticks in conditions.items()}
        for rule in without_shadows(rules, rest, cover, _SCENERY_CONFIDENCE):
            acting.update(kind for condition in rule.when for kind in condition.kinds)
    return log.still - acting
