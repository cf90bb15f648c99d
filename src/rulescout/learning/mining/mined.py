"""Mining a game: its rules, its endings, and what could not be learned."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from rulescout.core.errors import InputError, unknown
from rulescout.learning.mining.associations import Association, association_rules, joined, weigh
from rulescout.learning.mining.causes import LONGEST, Causes, Question, scenery
from rulescout.learning.mining.items import CONDITIONS, EFFECTS, LOSES, RUNS, WINS, Attribute, Item
from rulescout.learning.mining.itemsets import frequent, least_count
from rulescout.learning.mining.termination import TerminationSet, termination_set
from rulescout.learning.mining.transactions import Transactions

SUPPORT, CONFIDENCE = 0.0005, 0.5
# However short the trace, one tick makes no rule, unless it ends the game or is asked about.
_FEWEST_TICKS = 2


@dataclass(frozen=True, repr=False)
class Mined:
    transactions: Transactions
    rules: tuple[Association, ...]
    termination: TerminationSet
    scenery: frozenset[str]
    notes: tuple[str, ...]
    """What could not be learned, and what was mended."""

    @property
    def endings(self) -> tuple[Association, ...]:
        return self.termination.endings

    @cached_property
    def listed(self) -> tuple[Association, ...]:
        """The rules and then the endings, each once."""
        said = {(ending.when, ending.then) for ending in self.endings}
        return *(rule for rule in self.rules if (rule.when, rule.then) not in said), *self.endings

    def expect(self, situation: Collection[Item | str]) -> dict[str, float]:
        """How possible each effect is where these items hold. They may be given in their words."""
        words = set(map(str, situation))
        known = {one for rule in self.listed for one in rule.when if str(one) in words}
        return {str(effect): degree for effect, degree in weigh(self.listed, known).items()}

    def records(self) -> list[dict[str, Any]]:
        return [
            {
                "when": list(map(str, rule.when)),
                "then": list(map(str, rule.then)),
                "support": rule.support,
                "confidence": rule.confidence,
                "ticks": rule.hits,
                "frequency": rule.frequency,
                "ending": rule in self.endings,
            }
            for rule in self.listed
        ]

    def __str__(self) -> str:
        return "\n".join([*(rule.summary for rule in self.listed), *self.notes])

    __repr__ = __str__


def check_shares(**shares: float) -> None:
    for name, share in shares.items():
        if not 0 <= share <= 1:
            raise InputError(f"{name} is a share from 0 to 1, not {share}")


def _asked(effects: Iterable[Item], then: str) -> set[Item]:
    """The effects that have all the words of `then`."""

    def words(text: str) -> list[str]:
        return re.findall(r'[^\s"]+', text.lower())

    wordings = {effect: words(str(effect)) for effect in (*effects, WINS, LOSES)}
    vocabulary = [word for wording in wordings.values() for word in wording]
    for word in words(then) or [then]:
        if word not in vocabulary:
            raise InputError(f"no tick shows that: {unknown('effect', word, vocabulary)}")
    exact = {effect for effect, wording in wordings.items() if wording == words(then)}
    return exact or {effect for effect, wording in wordings.items() if set(words(then)) <= set(wording)}


def mine_transactions(
    ticks: Transactions,
    support: float = SUPPORT,
    confidence: float = CONFIDENCE,
    then: str | None = None,
    tolerance: float = 0,
    redundant: bool = False,
) -> Mined:
    check_shares(support=support, confidence=confidence, tolerance=tolerance)
    if not len(ticks):
        note = "The trace holds no moves, so neither rules nor endings could be learned."
        return Mined(ticks, (), TerminationSet(), frozenset(), (note,))
    least = max(least_count(support, len(ticks)), _FEWEST_TICKS)
    conditions, effects = ticks.covers(CONDITIONS), ticks.covers(EFFECTS)
    effects.pop(RUNS, None)
    asked = None if then is None else _asked(effects, then)
    idle = scenery(ticks.log, Causes(conditions, ticks), effects)
    termination = termination_set(ticks, idle, tolerance)
    if redundant:
        covers = {one: c for one, c in ticks.covers(least=least).items() if idle.isdisjoint(one.kinds)}
        covers.pop(RUNS, None)
        rules = association_rules(frequent(covers, least, LONGEST), len(ticks), confidence)
        rules = [rule for rule in rules if asked is None or asked.issuperset(rule.then)]
    else:
        causes = Causes({c: cover for c, cover in conditions.items() if idle.isdisjoint(c.kinds)}, ticks)
        questions = [
            Question(effect, cover, 1 if asked or effect.attribute == Attribute.RESULT else least)
            for effect, cover in effects.items()
            if (asked is None or effect in asked) and not termination.gives_causes(effect)
        ]
        rules = joined((r for q in questions for r in causes.answer(q, confidence)), conditions | effects)
    rules.sort(
        key=lambda rule: (min(map(_place, rule.then)), len(rule.when), -rule.hits, rule.when, rule.then)
    )
    notes = _notes(ticks, effects, termination, asked)
    if asked is not None:
        termination = termination._replace(
            endings=tuple(e for e in termination.endings if e.then[0] in asked)
        )
    if not rules and not termination.endings:
        notes.append("No rule reaches the support and confidence asked for.")
    return Mined(ticks, tuple(rules), termination, idle, tuple(notes))


def _place(effect: Item) -> int:
    """The player's moves come first."""
    return max(2, EFFECTS.index(effect.attribute)) if effect.attribute in EFFECTS else len(EFFECTS)


def _notes(
    ticks: Transactions,
    effects: Collection[Item],
    termination: TerminationSet,
    asked: Collection[Item] | None,
) -> list[str]:
    notes = []
    unseen = [
        result for result in (WINS, LOSES) if result not in effects and (asked is None or result in asked)
    ]
    if len(unseen) == 2:
        notes.append("No episode ended, so no ending could be learned: neither how to win nor how to lose.")
    elif unseen:
        done = "won" if unseen == [WINS] else "lost"
        notes.append(f"No episode was {done}, so how to {unseen[0]} could not be learned.")
    if termination.unexplained and (asked is None or {WINS, LOSES} & set(asked)):
        notes.append(
            f"Nothing that was observed explains the end of {termination.unexplained:,} of the episodes."
        )
    if (ticks.before("form") < 0).all():
        notes.append("No observation names the player's object, so nothing could be learned of its moves.")
    if ticks.log.mended:
        notes.append(
            f"Mended {ticks.log.mended:,} sightings of objects that were missing or of the wrong kind."
        )
    return notes
