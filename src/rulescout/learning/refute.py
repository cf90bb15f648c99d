"""Dropping what was learned earlier and no longer holds."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from rulescout.core.observation import RUNNING
from rulescout.learning.endings import holds
from rulescout.learning.evidence import Evidence
from rulescout.learning.reading import applied, contacts, names_in, occurred, of_kinds
from rulescout.learning.tally import Records
from rulescout.rules.language import ABOUT_IT, Ending, Rule

# Old support outweighs no more than this many new cases, or a wrong rule could trap the player for long.
_MOST_CREDIT = 3


def surviving_endings(evidence: Evidence, endings: tuple[Ending, ...]) -> list[Ending]:
    running = evidence.moments["outcome"] == RUNNING
    return [ending for ending in endings if not (holds(evidence, ending) & running).any()]


def surviving_rules(evidence: Evidence, cases: Records, rules: tuple[Rule, ...]) -> Iterator[Rule]:
    """`rules`, each without the pairs of kinds for which it has failed."""
    for told in rules:
        sided = any(condition.word in ABOUT_IT for condition in told.conditions)
        rule = told.mirrored() if told.effects[0].other and not sided else told
        effect = rule.effects[0]
        own = cases[of_kinds(evidence, cases, rule.party(effect))]
        if effect.word in ("win", "lose"):
            telling, positive = own["moment"] >= 0, evidence.moments["outcome"][own["moment"]] != RUNNING
        else:
            telling, positive = occurred(evidence, effect, own)
        tried = telling & applied(evidence, rule, effect, own, positive)
        # A shot may have struck at once, unseen.
        if rule.chance < 1 or effect.other or effect.word == "shoots" or not (tried & ~positive).any():
            yield rule
            continue
        met = contacts(rule.trigger, effect, own, positive)
        spared = []
        for subject in rule.subjects:
            mine = tried & of_kinds(evidence, own, (subject,))
            failed = []
            for other in (
                names_in(evidence, met[mine] & evidence.mask(rule.others)) if rule.others else [None]
            ):
                these = mine & (met & evidence.mask([other]) != 0) if other else mine
                balance = np.where(positive, own["count"], -own["count"])[these].sum()
                if balance + min(rule.support.seen, _MOST_CREDIT) <= 0 and these.any():
                    failed.append(other)
            if not failed:
                spared.append(subject)
            elif others := tuple(other for other in rule.others if other not in failed):
                yield replace(rule, subjects=(subject,), others=others)
        if spared:
            yield replace(rule, subjects=tuple(spared))
