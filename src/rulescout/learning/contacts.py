"""Finding what blocks, turns, removes and makes objects."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import gcd, log2

import numpy as np
from numpy.typing import NDArray

from rulescout.learning.cases import STAYED, STRAYED, VANISHED, WRAPPED
from rulescout.learning.cover import (
    NEARLY_ALWAYS,
    Clause,
    Examples,
    Indices,
    Test,
    Truth,
    best_clause,
    best_of,
)
from rulescout.learning.evidence import Evidence
from rulescout.learning.reading import (
    FORM,
    applied,
    contacts,
    held,
    names_in,
    occurred,
    of_kinds,
    possible_conditions,
)
from rulescout.learning.strides import in_cells
from rulescout.learning.tally import Records
from rulescout.rules.language import (
    BIRTHS,
    CHANGES,
    DETOURS,
    DIRECTIONS,
    EDGE,
    Phrase,
    Rule,
    Support,
    Trigger,
)
from rulescout.rules.layout import NO_WAY
from rulescout.rules.rulebook import Rulebook

# The bits that an event costs while unexplained. A new object costs more: its place must be told too.
_EVENT_BITS = 13
_BIRTH_BITS = 14


@dataclass
class _Option:
    """One effect on one group of subjects, which might explain some events."""

    subjects: tuple[str, ...]
    effect: Phrase
    cases: Records
    positive: Truth
    events: NDArray[np.int64]
    """For each case, the number of the event that it would explain. Births in one tick share a number."""
    spent: Truth
    """Which of the subjects' cases have explained an event already."""
    rows: Indices
    """Where `cases` stand among those."""
    surprise: float = _EVENT_BITS
    cost: float = 0
    fades: bool = False
    """Whether the subjects may be said to vanish by sheer chance."""

    def settle(self, covered: Indices, unexplained: NDArray[np.int64]) -> None:
        """Strike off the events that a rule over these cases explains."""
        fresh = covered[self.positive[covered] & ~self.spent[self.rows[covered]]]
        np.subtract.at(unexplained, self.events[fresh], 1)
        self.spent[self.rows[fresh]] = True


class Contacts:
    """Explains events one rule at a time, best first, leaving out those that `known` rules explain."""

    def __init__(self, evidence: Evidence, cases: Records, known: Sequence[Rule], motions: Rulebook) -> None:
        self._predictable = motions.predictable
        self._still = {EDGE, *(kind for kind, motion in motions.motion_of.items() if motion.style == "still")}
        self._evidence, self._known = evidence, known
        self._forms = tuple(evidence.forms)
        groups = [self._forms, *((kind,) for kind in evidence.kinds if kind not in self._forms)]
        self._groups = {group: cases[of_kinds(evidence, cases, group)] for group in groups if group}
        self.rules: list[Rule] = []

    def fit(self) -> list[Rule]:
        born = self._evidence.moments["born"].astype(np.int64)
        for subjects, cases in self._groups.items():
            for effects in self._rival_effects(cases):
                unexplained = np.ones(len(cases), np.int64)
                options = [self._option(subjects, *choice) for choice in effects]
                self._explain(options, unexplained)
                left = (unexplained > 0) & (cases["fate"] == VANISHED)
                if effects[0][0].word == "vanishes" and subjects != self._forms and left.any():
                    unexplained[
                        np.isin(cases["moment"], self._explain_clearing(subjects[0], cases[left], born))
                    ] = 0
                    options[0].fades = True
                    self._choose(options, unexplained)
        for number in np.flatnonzero(born.any(axis=0)):
            self._explain(list(self._births(self._evidence.kinds[number])), born[:, number].copy())
        return self.rules

    def _explain_clearing(self, kind: str, vanished: Records, born: NDArray[np.int64]) -> Indices:
        """Look for a contact that removed or changed all of a kind, and return the moments explained."""
        evidence = self._evidence
        vanished = vanished[occurred(evidence, Phrase("clears", (kind,)), vanished)[1]]
        if not len(vanished):
            return np.empty(0, np.intp)
        heirs = names_in(evidence, np.bitwise_and.reduce(vanished["makes"], keepdims=True))
        effect = Phrase("converts", (kind, heirs[0])) if heirs else Phrase("clears", (kind,))
        options = [
            self._option(subjects, effect, 2 * (subjects != self._forms) + 1, 0)
            for subjects in self._groups
            if subjects != (kind,)
        ]
        for option in options:
            option.events = option.cases["moment"]
        unexplained = np.zeros(len(born), np.int64)
        unexplained[vanished["moment"]] = 1
        self._explain(options, unexplained)
        explained: Indices = vanished["moment"][unexplained[vanished["moment"]] <= 0]
        if heirs:
            born[explained, evidence.kinds.index(heirs[0])] = 0
        return explained

    def _rival_effects(self, cases: Records) -> Iterator[Sequence[tuple[Phrase, float, float]]]:
        """Lists of effects that compete for the same events, each with its cost in all and per event."""
        evidence, fate = self._evidence, cases["fate"]
        for shown, word in ((STAYED, "blocked"), (WRAPPED, "wraps"), (VANISHED, "vanishes")):
            if (fate == shown).any():
                yield [(Phrase(word), 0, 0)]
        if len(strayed := cases[fate == STRAYED]):
            moments = evidence.moments[strayed["moment"]]
            crowd = moments["counts"].mean(axis=0)
            exits = names_in(evidence, strayed["landed"])
            leaps = np.column_stack([moments["cell"], strayed["dx"], strayed["dy"]])
            leaps, counts = np.unique(leaps, axis=0, return_counts=True)
            common = leaps[np.argsort(-counts)[:3]].tolist()
            yield [
                (Phrase("jumps", (kind,)), 1, log2(max(1, crowd[evidence.kinds.index(kind)])))
                for kind in exits
            ] + [
                (Phrase("shifts", (), (in_cells({cell: dx}), in_cells({cell: dy}))), 12, 0)
                for cell, dx, dy in common
            ]
        if len(turned := cases[(cases["turned"] != NO_WAY) & (cases["turned"] != cases["heading"])]):
            ways = np.unique(turned["turned"])
            yield [(Phrase("reverses"), 0, 0), *((Phrase("turns", (DIRECTIONS[way],)), 2, 0) for way in ways)]
        for form in np.unique(cases["became"][cases["became"] >= 0]):
            yield [(Phrase("becomes", (evidence.kinds[form],)), 0, 0)]

    def _option(self, subjects: tuple[str, ...], effect: Phrase, cost: float, doubt: float) -> _Option:
        cases = self._groups[subjects]
        telling, positive = occurred(self._evidence, effect, cases)
        if effect.word == "turns":  # Going on as before is neither for nor against it.
            telling &= ~positive | (cases["turned"] != cases["heading"])
        events = np.flatnonzero(telling)
        return _Option(
            subjects,
            effect,
            cases[events],
            positive[events],
            events,
            np.zeros(len(cases), np.bool_),
            events,
            _EVENT_BITS - doubt,
            cost,
        )

    def _births(self, kind: str) -> Iterator[_Option]:
        # A shot into something that destroys it is never seen, yet it was fired.
        removals = (
            r
            for r in (*self._known, *self.rules)
            for e in r.effects
            if e.word == "vanishes" and kind in r.party(e)
        )
        fatal = self._evidence.mask(
            other for rule in removals for other in rule.subjects + rule.others if other != kind
        )
        bit = self._evidence.mask([kind])
        for subjects, cases in self._groups.items():
            spent = np.zeros(len(cases), np.bool_)
            for cost, word in enumerate(("makes", "leaves", "shoots")):
                positive = cases[word] & bit != 0
                same = word == "leaves" and (positive == (cases["makes"] & bit != 0)).all()
                if positive.any() and not same:
                    telling = positive | (cases["ahead"] & fatal == 0) | (word != "shoots")
                    kept = cases[telling]
                    effect = Phrase(word, (kind,))
                    # What vanishes on the spot is the likelier source.
                    lasting = 2 * (cases["fate"][positive] != VANISHED).mean()
                    yield _Option(
                        subjects,
                        effect,
                        kept,
                        positive[telling],
                        kept["moment"],
                        spent,
                        np.flatnonzero(telling),
                        _BIRTH_BITS,
                        cost / 4 + lasting,
                    )

    def _explain(self, options: list[_Option], unexplained: NDArray[np.int64]) -> None:
        self._total = int(unexplained.sum())
        for option in options:
            for rule in self._known:
                for effect in rule.effects:
                    if _implies(effect, option.effect) and set(rule.party(effect)) & set(option.subjects):
                        covered = applied(self._evidence, rule, effect, option.cases, option.positive)
                        option.settle(np.flatnonzero(covered), unexplained)
        self._choose(options, unexplained)

    def _choose(self, options: list[_Option], unexplained: NDArray[np.int64]) -> None:
        while True:
            found = [(self._best(option, unexplained), option) for option in options]
            options = [option for clause, option in found if clause]
            clause = best_of([clause for clause, _ in found if clause])
            if not clause:
                return
            option = next(option for other, option in found if other is clause)
            option.settle(clause.covered, unexplained)
            self.rules.append(self._rule(option, clause))

    def _best(self, option: _Option, unexplained: NDArray[np.int64]) -> Clause | None:
        cases, positive = option.cases, option.positive
        # An event that is explained already neither helps nor harms another rule.
        counts = ~positive | ((unexplained[option.events] > 0) & ~option.spent[option.rows])
        if not (counts & positive).any():
            return None
        examples = Examples(positive, cases["count"] * counts, option.surprise)
        if option.effect.word in BIRTHS:
            # But a birth has one cause, and a second rule for it would make twins.
            counts = ~option.spent[option.rows]
            examples = Examples(
                positive, cases["count"] * counts, option.surprise, option.events, unexplained
            )

        total = int(cases["count"][positive].sum())

        def conditions(clause: Clause) -> Iterator[Test]:
            _, others = clause.labels[0]
            if option.effect.word in ("reverses", "turns") or clause.hits < self._least(
                option, others, total
            ):
                return
            if option.effect.word in BIRTHS and others and not set(self._forms) & {*others, *option.subjects}:
                return
            own, shown = cases[clause.covered], positive[clause.covered]
            for condition, cost in possible_conditions(self._evidence, own, shown):
                if condition.word in ("on", "off"):
                    fits = others and condition.names not in (others, option.subjects)
                elif condition.word == "pressed":
                    # A button whose direction is still unknown may have led into something deadly.
                    fits = option.effect.word != "vanishes" or clause.hits >= 8
                else:
                    fits = condition.word != "old" or not others
                if fits:
                    yield Test(condition, cost, held(self._evidence, condition, own, shown))

        def acceptable(clause: Clause) -> bool:
            (trigger, others), *tests = clause.labels
            words = {test.word for test in tests}
            if words and clause.hits < self._least(option, others, total):
                return False
            if option.effect.word in DETOURS:
                return clause.precision >= 0.5
            if clause.precision >= NEARLY_ALWAYS:
                return True
            # Chance is the explanation of last resort: it wants more than a few examples, and no excuses.
            if words - {FORM, "pressed", "has", "lacks"}:
                return False
            if option.effect.word in ("clears", "converts"):
                return False
            if trigger != "always" or words - {FORM}:
                return clause.precision >= 0.2
            events = len(np.unique(option.events[clause.covered[positive[clause.covered]]]))
            if option.effect.word in BIRTHS:
                return events >= 2 and (
                    events / (clause.hits + clause.misses) >= 0.005 or events >= self._total / 4
                )
            return option.fades and events >= max(20, total / 2)

        return best_clause(examples, self._triggers(option, counts), conditions, acceptable)

    def _least(self, option: _Option, others: tuple[str, ...], total: int) -> float:
        """The hits that a rule with conditions needs. The odd event that was misread must not breed rules."""
        personal = option.subjects == self._forms
        personal |= option.effect.word not in BIRTHS and not set(others).isdisjoint(self._forms)
        return 1 if personal else max(2, total / 20)

    def _triggers(self, option: _Option, counts: Truth) -> Iterator[Test]:
        detour = option.effect.word in DETOURS
        # Whether all of a kind went is known only for the cases that keep their moment.
        if not detour and (option.effect.word not in CHANGES or option.subjects == self._forms):
            yield Test(("always", ()), option.cost + 2, counts)
        costs: dict[Trigger, float] = {"runs into": 3} if detour else {"touches": 3, "runs into": 4}
        for trigger, cost in costs.items():
            met = contacts(trigger, option.effect, option.cases, option.positive) * counts
            kinds = names_in(self._evidence, met[option.positive])
            choices: list[tuple[str, ...]] = [
                (kind,) for kind in kinds if detour or kind not in self._walls(option, trigger)
            ]
            sure = contacts(trigger, option.effect, option.cases, option.positive & False)[
                option.positive & counts
            ]
            if len(self._forms) > 1 and set(kinds) & set(self._forms):
                choices.append(self._forms)
            for others in choices:
                extra = -0.5 * (others == (EDGE,)) - 0.25 * (len(others) > 1)
                extra += 1.5 * (sure & self._evidence.mask(others) == 0).mean()
                yield Test(
                    (trigger, others), option.cost + cost + extra, met & self._evidence.mask(others) != 0
                )

    def _walls(self, option: _Option, trigger: Trigger) -> set[str]:
        """The kinds that always block the subjects. Running into one is often possible, and never sure."""
        if trigger == "touches" or set(option.subjects) <= set(self._predictable):
            return set()
        blocks = (r for r in (*self._known, *self.rules) if r.does("blocked") and not r.conditions)
        return {k for r in blocks if set(option.subjects) <= set(r.subjects) for k in r.others} & self._still

    def _rule(self, option: _Option, clause: Clause) -> Rule:
        (trigger, others), *tests = clause.labels
        hits = option.cases[clause.covered[option.positive[clause.covered]]]
        subjects = next((test.names for test in tests if test.word == FORM), option.subjects)
        if option.effect.word == "becomes":
            subjects = tuple(self._evidence.kinds[kind] for kind in np.unique(hits["kind"]))
        conditions = tuple(test for test in tests if test.word != FORM)
        support = Support(round(clause.precision, 2), clause.hits + clause.misses)
        rule = Rule(subjects, trigger, others, (option.effect,), conditions, support=support)
        if clause.precision >= NEARLY_ALWAYS or option.effect.word == "blocked":
            return rule
        chance = clause.precision
        if trigger == "always":
            ticks = np.unique(self._evidence.moments["tick"][hits["moment"]])
            period = gcd(*np.diff(ticks).tolist())
            if period > 1 and (len(ticks) - 1) * log2(period) >= 7:
                beat = Phrase("beat", (), (int(ticks[0] % period), period))
                rule, chance = replace(rule, conditions=(*conditions, beat)), chance * period
        rounded = 1.0 if chance >= NEARLY_ALWAYS else max(float(f"{chance:.2g}"), 1e-8)
        return replace(rule, chance=round(rounded, 10), support=Support(1, clause.hits))


def _implies(effect: Phrase, sought: Phrase) -> bool:
    """Becoming something else shows as vanishing and as making it."""
    if effect.word == "becomes" and (sought.word == "vanishes" or sought == Phrase("makes", effect.names)):
        return True
    return effect._replace(other=False) == sought
