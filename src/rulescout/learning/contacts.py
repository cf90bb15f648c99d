"""Finding what blocks, turns, removes and makes objects."""

from collections.abc import Sequence

import numpy as np

from rulescout.learning.cases import VANISHED
from rulescout.learning.cover import best_of
from rulescout.learning.evidence import Evidence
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
        self._forms = tuple(evidence.forms)
        groups = [self._forms, *((kind,) for kind in evidence.kinds if kind not in self._forms)]
        self._groups = {group: cases[of_kinds(evidence, cases, group)] for group in groups if group}
        self._born = evidence.moments["born"].astype(np.int64)
        self._rules: list[Rule] = []

    def fit(self) -> list[Rule]:
        for subjects, cases in self._groups.items():
            for options in own_fates(self._evidence, subjects, cases):
                unexplained = np.ones(len(cases), np.int64)
                self._explain(options, unexplained)
                left = (unexplained > 0) & (cases["fate"] == VANISHED)
                if options[0].effect.word == "vanishes" and subjects != self._forms and left.any():
                    cleared = self._explain_clearing(subjects[0], cases[left])
                    unexplained[np.isin(cases["moment"], cleared)] = 0
                    options[0].fades = True
                    self._choose(options, unexplained)
        for number in np.flatnonzero(self._born.any(axis=0)):
            options = list(births(self._evidence, self._groups, self._evidence.kinds[number], self._all))
            self._explain(options, self._born[:, number])
        return self._rules

    @property
    def _all(self) -> list[Rule]:
        return [*self._known, *self._rules]

    def _explain_clearing(self, kind: str, vanished: Records) -> Records:
        """Look for a contact that removed or changed all of a kind, and return the moments explained."""
        evidence = self._evidence
        vanished = vanished[occurred(evidence, Phrase("clears", (kind,)), vanished)[1]]
        moments = vanished["moment"]
        if not len(moments):
            return moments
        heirs = names_in(evidence, np.bitwise_and.reduce(vanished["makes"], keepdims=True))
        effect = Phrase("converts", (kind, heirs[0])) if heirs else Phrase("clears", (kind,))
        options = [
            option_of(evidence, subjects, cases, effect, 1 if subjects == self._forms else 3)
            for subjects, cases in self._groups.items()
            if subjects != (kind,)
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

    def _explain(self, options: list[Option], unexplained: Unexplained) -> None:
        for option in options:
            for rule in self._known:
                for effect in rule.effects:
                    if _implies(effect, option.effect) and set(rule.party(effect)) & set(option.subjects):
                        covered = applied(self._evidence, rule, effect, option.cases, option.positive)
                        option.settle(np.flatnonzero(covered), unexplained)
        self._choose(options, unexplained)

    def _choose(self, options: list[Option], unexplained: Unexplained) -> None:
        while options:
            proposals = [Proposal(self._evidence, o, unexplained, self._walls(o.subjects)) for o in options]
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
