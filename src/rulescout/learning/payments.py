"""Finding which rules and contacts change the score and the resources."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from rulescout.learning.evidence import Evidence
from rulescout.learning.reading import firings, names_in
from rulescout.learning.tally import Records
from rulescout.rules.language import BIRTHS, CHANGES, REMOVALS, Phrase, Rule, Support, Trigger

Amounts = NDArray[np.float64]
_TINY = 1e-4


def _bare_causes(evidence: Evidence, cases: Records) -> Iterator[Rule]:
    """What the avatar did that may pay without any other effect."""
    forms, own = tuple(evidence.forms), cases[cases["steered"] == 1]
    masks: dict[Trigger, str] = {"touches": "late_maybe", "runs into": "early_sure"}
    if forms:
        yield Rule(forms, "always", (), ())
        yield from (
            Rule(forms, "always", (), (), (Phrase("pressed", (button,)),)) for button in evidence.actions
        )
    for trigger, field in masks.items():
        yield from (Rule(forms, trigger, (kind,), ()) for kind in names_in(evidence, own[field]))


def _pays(rule: Rule, resource: str | None) -> float:
    words = ("score",) if resource is None else ("gains", "fills")
    return sum(
        e.numbers[0] for e in rule.effects if e.word in words and e.names == (resource,) * bool(resource)
    )


def _best_payment(
    firings: Sequence[Amounts],
    standing: int,
    unpaid: Amounts,
    full: NDArray[np.bool_],
    empty: NDArray[np.bool_],
) -> tuple[int, float, Support] | None:
    """The cause and amount that settle the most moments. A full or empty store excuses a missing change."""
    best, most = None, 0.0
    for index, counts in enumerate(firings):
        fired = np.flatnonzero(counts)
        owed = unpaid[fired]
        shares = np.round(owed / counts[fired], 4)[abs(owed) > _TINY]
        if not len(shares):
            continue
        amounts, votes = np.unique(shares, return_counts=True)
        amount = float(amounts[votes.argmax()])
        settled = abs(owed - amount * counts[fired]) < _TINY
        broken = (abs(owed) < _TINY) & ~(full if amount > 0 else empty)[fired]
        # A rule that stands already is a cheaper cause than a new one.
        # A new one that errs is likely the blur of several that stand.
        trust = 1 if index < standing else 0.7 if broken.mean() < 0.02 else 0.02
        gain = (settled.sum() - 2 * broken.sum()) * trust
        if gain > most:
            best, most = (index, amount, Support(round(1 - float(broken.mean()), 2), len(fired))), gain
    return best


def _settle(
    unpaid: Amounts, amount: float, counts: Amounts, full: NDArray[np.bool_], empty: NDArray[np.bool_]
) -> bool:
    """Take a payment off what is unexplained, and say whether any of it was lost to a full or empty store."""
    unpaid -= amount * counts
    spilled = (counts > 0) & (full if amount > 0 else empty) & (unpaid * amount < 0)
    unpaid[spilled] = 0
    return bool(spilled.any())


def add_payments(evidence: Evidence, cases: Records, rules: Sequence[Rule]) -> list[Rule]:
    """`rules` with the changes of score and resources that they lacked, and any new rules for those."""
    moments, cases = evidence.moments, cases[cases["moment"] >= 0]
    changes: dict[str | None, Amounts] = {None: moments["score"].copy()}
    for at, name in enumerate(evidence.resources):
        changes[name] = (moments["held"][:, at] - moments["held0"][:, at]) * moments["alive"].astype(float)
    changes = {name: change for name, change in changes.items() if change.any()}
    if not changes:
        return list(rules)
    # On a tie the earlier cause wins: the thing that was taken, sooner than the player or its shot.
    payers = [rule for rule in rules if rule.does(*REMOVALS, *BIRTHS, "jumps", "restarts", *CHANGES)]
    payers.sort(
        key=lambda rule: (
            rule.trigger == "always",
            not rule.does(*REMOVALS),
            rule.subjects[0] in evidence.forms,
        )
    )
    causes = [*payers, *_bare_causes(evidence, cases)]
    fired = [firings(evidence, rule, cases) for rule in causes]
    for resource, unpaid in changes.items():
        full = empty = np.zeros(len(moments), np.bool_)
        if resource is not None:
            amounts = moments["held"][:, evidence.resources.index(resource)]
            full, empty = amounts == amounts.max(), amounts == 0
        # An avatar that is gone shows no resources.
        shown = moments["alive"] | (resource is None)
        open_firings = []
        for rule, counts in zip(causes, fired, strict=True):
            _settle(unpaid, _pays(rule, resource), counts * shown, full, empty)
            open_firings.append(counts * shown * (not _pays(rule, resource)))
        while found := _best_payment(open_firings, len(payers), unpaid, full, empty):
            index, amount, support = found
            spilled = _settle(unpaid, amount, open_firings[index], full, empty)
            open_firings[index] = open_firings[index] * 0
            if resource is None:
                effect = Phrase("score", (), (amount,))
            elif amount > 0 and spilled:
                effect = Phrase("fills", (resource,), (max(1, round(amount)), int(amounts.max())))
            else:
                effect = Phrase("gains", (resource,), (round(amount),))
            cause = causes[index]
            causes[index] = replace(
                cause, effects=(*cause.effects, effect), support=cause.support if cause.effects else support
            )
    paid = dict(zip(payers, causes, strict=False))
    return [paid.get(rule, rule) for rule in rules] + [rule for rule in causes[len(payers) :] if rule.effects]
