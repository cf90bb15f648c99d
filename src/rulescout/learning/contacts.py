"""Finding what blocks, turns, removes and makes objects."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from rulescout.learning.case import VANISHED
from rulescout.learning.cover import best_of
from rulescout.learning.evidence import Evidence
from rulescout.learning.heirs import Heirs
from rulescout.learning.options import Option, Subjects, Unexplained, births, option_of, own_fates
from rulescout.learning.proposals import Proposal
from rulescout.learning.reading import applied, names_in, occurred, of_kinds
from rulescout.learning.tally import Records
from rulescout.rules.language import EDGE, Phrase, Rule
from rulescout.rules.rulebook import Rulebook


class Contacts:
    """Explains events one rule at a time, best first, leaving out those that `known` rules explain."""

    def __init__(self, evidence: Evidence, cases: Records, known: Sequence[Rule], motions: Rulebook) -> None:
        self._evidence, self._known, self._motions = evidence, known, motions
        self._heirs = Heirs(evidence, cases, known)
        self._forms = tuple(evidence.forms)
        groups = [self._forms, *((kind,) for kind in evidence.kinds if kind not in self._forms)]
        self._groups = {group: cases[of_kinds(evidence, cases, group)] for group in groups if group}
        self._fated = self._groups
        if any(motion.sticks for motion in motions.motions):
            # Only when a button is pressed again is it sure which one counted.
            own, buttons = self._groups[self._forms], evidence.moments["button"]
            sure = buttons[own["moment"]] == buttons[own["moment"] - 1]
            self._fated = self._groups | {self._forms: own[sure | (own["fate"] == VANISHED)]}
        busy = {button for motion in motions.motions for button, _ in motion.buttons}
        shots = (rule for rule in motions.rules if rule.trigger == "always")
        busy |= {c.names[0] for rule in shots for c in rule.conditions if c.word == "pressed"}
        self._spare = [at for at, button in enumerate(evidence.actions) if button not in busy]
        self._born = evidence.moments["born"].astype(np.int64)
        self._rules: list[Rule] = []

    def fit(self) -> list[Rule]:
        for subjects, cases in self._fated.items():
            for options in own_fates(self._evidence, subjects, cases):
                unexplained = np.ones(len(cases), np.int64)
                if options[0].effect.word == "vanishes" and subjects != self._forms:
                    self._explain_vanishing(options[0], cases, unexplained)
                else:
                    self._explain(options, unexplained)
        # What was hit has the first claim to an heir, before the shot that hit it.
        shots = set(self._motions.made_by(*self._forms))
        ranked = sorted(self._rules, key=lambda rule: rule.subjects[0] in shots)
        bequeathed = {rule: self._heirs.bequeathed(rule) for rule in ranked}
        self._rules = [bequeathed[rule] for rule in self._rules]
        for number in np.flatnonzero(self._born.any(axis=0)):
            kind = self._evidence.kinds[number]
            if kind not in self._heirs.kinds:
                options = list(births(self._evidence, self._groups, kind, self._all))
                self._explain(options, self._born[:, number], tuple(self._rules))
        return self._rules

    def _explain_vanishing(self, option: Option, cases: Records, unexplained: Unexplained) -> None:
        """Sure causes first, then whatever removed all of the kind at once, and only then chance."""
        option.unsure = False
        # Deaths that leave different heirs have different causes.
        heirs = (option.cases["makes"] | option.cases["leaves"]) & self._evidence.mask(self._heirs.kinds)
        parts = [option.positive & (heirs == heir) for heir in np.unique(heirs[option.positive])]
        # Where several things appear on one spot, there is no telling whose heir is whose.
        if len(parts) > 1 and not (heirs & heirs - 1).any():
            self._explain([replace(option, positive=part) for part in parts], unexplained)
        self._explain([option], unexplained)
        left = (unexplained > 0) & (cases["fate"] == VANISHED)
        if left.any():
            for cleared in self._explain_clearings(option.subjects[0], cases[left]):
                unexplained[np.isin(cases["moment"], cleared)] = 0
            option.unsure = option.fades = True
            self._choose([option], unexplained)

    @property
    def _all(self) -> list[Rule]:
        return [*self._known, *self._rules]

    def _explain_clearings(self, kind: str, vanished: Records) -> Iterator[Records]:
        """Look for contacts that removed or changed all of a kind, and yield the moments explained."""
        evidence = self._evidence
        vanished = vanished[occurred(evidence, Phrase("clears", (kind,)), vanished)[1]]
        left = np.full(len(self._born), -1)
        np.bitwise_and.at(left, vanished["moment"], vanished["makes"])
        # Of several kinds that appeared on them all, the first is the heir.
        firsts = left[vanished["moment"]] & -left[vanished["moment"]]
        for first in np.unique(firsts):
            heirs = names_in(evidence, np.array([first]))
            yield self._explain_clearing(kind, heirs, vanished[firsts == first])

    def _explain_clearing(self, kind: str, heirs: list[str], vanished: Records) -> Records:
        evidence, moments = self._evidence, vanished["moment"]
        effect = Phrase("converts", (kind, heirs[0])) if heirs else Phrase("clears", (kind,))
        # One thing that vanished once, far from the player, proves no link to what happened elsewhere.
        lone = vanished["count"].sum() < 2
        options = [
            option_of(evidence, subjects, cases, effect, 1 if subjects == self._forms else 3)
            for subjects, cases in self._groups.items()
            if subjects != (kind,) and (subjects == self._forms or not lone)
        ]
        for option in options:
            option.events = option.cases["moment"]
        unexplained = np.zeros(len(self._born), np.int64)
        unexplained[moments] = 1
        self._explain(options, unexplained)
        explained = moments[unexplained[moments] <= 0]
        if heirs:
            self._born[explained, evidence.kinds.index(heirs[0])] = 0
        return explained

    def _explain(self, options: list[Option], unexplained: Unexplained, found: Sequence[Rule] = ()) -> None:
        for option in options:
            for rule in (*self._known, *found):
                for effect in rule.effects:
                    if _implies(effect, option.effect) and set(rule.party(effect)) & set(option.subjects):
                        covered = applied(self._evidence, rule, effect, option.cases, option.positive)
                        option.settle(np.flatnonzero(covered), unexplained)
        self._choose(options, unexplained)

    def _choose(self, options: list[Option], unexplained: Unexplained) -> None:
        while options:
            proposals = [
                Proposal(self._evidence, option, unexplained, self._walls(option.subjects), self._spare)
                for option in options
            ]
            best = best_of([proposal.clause for proposal in proposals if proposal.clause])
            options = [proposal.option for proposal in proposals if proposal.clause]
            for proposal in proposals:
                if best and proposal.clause is best:
                    proposal.option.settle(best.covered, unexplained)
                    self._rules.append(proposal.rule())

    def _walls(self, subjects: Subjects) -> set[str]:
        """What always blocks a random mover. Running into it is never sure, so it could explain anything."""
        if set(subjects) <= set(self._motions.predictable):
            return set()
        blocks = (rule for rule in self._all if rule.does("blocked") and not rule.conditions)
        others = {kind for rule in blocks if set(subjects) <= set(rule.subjects) for kind in rule.others}
        return {kind for kind in others if kind == EDGE or self._motions.motion_of[kind].style == "still"}


def _implies(effect: Phrase, sought: Phrase) -> bool:
    """Becoming something else shows as vanishing and as making it."""
    if effect.word == "becomes" and (sought.word == "vanishes" or sought == Phrase("makes", effect.names)):
        return True
    return effect._replace(other=False) == sought
