"""Reading the rule language off cases: did this condition hold, did that effect occur?

Where a contact is uncertain, a rule gets the benefit of the doubt: a case in which the effect occurred
counts if the contact was possible, and one in which it did not counts only if the contact was sure.
"""

from collections.abc import Iterator
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulescout.core.observation import WIN
from rulescout.learning.cases import IDLE, OLDEST, STAYED, STRAYED, VANISHED, WENT, WRAPPED
from rulescout.learning.cover import Truth
from rulescout.learning.evidence import Evidence
from rulescout.learning.tally import Records
from rulescout.rules.language import ABOUT_IT, BIRTHS, DIRECTIONS, EDGE, Phrase, Rule, Trigger
from rulescout.rules.layout import EDGE_KIND, NO_WAY

# The subject is this form of the avatar. It is no condition of the language: it narrows a rule's subjects.
FORM = "form"
_MOST_THRESHOLDS = 12


def names_in(evidence: Evidence, masks: NDArray[np.int64]) -> list[str]:
    """The kinds that are in any of `masks`."""
    union = int(np.bitwise_or.reduce(masks, initial=0))
    return [kind for at, kind in enumerate(evidence.kinds) if union >> at & 1] + [EDGE] * (union >> EDGE_KIND)


def of_kinds(evidence: Evidence, cases: Records, kinds: tuple[str, ...]) -> Truth:
    found: Truth = evidence.mask(kinds) >> cases["kind"] & 1 == 1
    return found


def occurred(evidence: Evidence, effect: Phrase, cases: Records) -> tuple[Truth, Truth]:
    """The cases that can tell whether `effect` befell their object, and those in which it did."""
    word, fate = effect.word, cases["fate"]
    bit = evidence.mask(effect.names) if word in (*BIRTHS, "jumps", "becomes") else 0
    everywhere = np.ones(len(cases), np.bool_)
    if word == "blocked":
        return (fate == WENT) | (fate == STAYED), fate == STAYED
    if word == "reverses":
        return cases["turned"] != NO_WAY, cases["turned"] == cases["heading"] ^ 2
    if word == "turns":
        return cases["turned"] != NO_WAY, cases["turned"] == DIRECTIONS.index(effect.names[0])
    if word in ("wraps", "jumps", "shifts"):
        telling = (fate != VANISHED) & (fate != IDLE)
        if word == "wraps":
            return telling, fate == WRAPPED
        if word == "jumps":
            return telling, (fate == STRAYED) & (cases["landed"] & bit != 0)
        cell = evidence.moments["cell"][cases["moment"]] * (1 + 1e-9)
        dx, dy = ((cell * number).astype(int) for number in effect.numbers)
        return telling, (fate == STRAYED) & (cases["dx"] == dx) & (cases["dy"] == dy)
    if word == "vanishes":
        # What befalls the player in the moment of winning does not matter, and would only deter it.
        won = (cases["steered"] == 1) & (evidence.moments["outcome"][cases["moment"]] == WIN)
        return (cases["became"] < 0) & ~won, fate == VANISHED
    if word == "becomes":
        replaced = (fate == VANISHED) & (cases["makes"] & bit != 0)
        return everywhere, replaced | (cases["became"] == evidence.kinds.index(effect.names[0]))
    if word in ("clears", "converts"):
        moments, kind = evidence.moments, evidence.kinds.index(effect.names[0])
        were_some = (cases["moment"] >= 0) & (moments["present0"][cases["moment"]] >> kind & 1 == 1)
        gone = moments["counts"][cases["moment"], kind] <= moments["born"][cases["moment"], kind]
        return were_some, were_some & gone
    if word in BIRTHS:
        return everywhere, cases[word] & bit != 0
    return ~everywhere, everywhere


def contacts(trigger: Trigger, effect: Phrase, cases: Records, positive: Truth) -> Any:
    """What each case's object met, as far as `effect` is concerned."""
    if effect.word in ("reverses", "turns"):
        return cases["met_last"]
    if trigger == "touches":
        # Nothing is made by touching itself.
        struck = 0 if effect.word in BIRTHS else cases["struck"] | cases["aimed"] * positive
        return np.where(positive, cases["late_maybe"], cases["late_sure"]) | struck
    # Going into a place that another has just given up is no exception to being blocked by it.
    sure = cases["early_sure"] & cases["late_sure"] if effect.word == "blocked" else cases["early_sure"]
    return np.where(positive, cases["early_maybe"], sure)


def of_the_game(evidence: Evidence, condition: Phrase, numbers: Any, before: bool) -> Truth:
    """Whether a condition on the game as a whole held in the numbered moments, before or after their tick."""
    word, moments, suffix = condition.word, evidence.moments, "0" * before
    if word in ("has", "lacks"):
        held = moments[f"held{suffix}"]
        known = condition.names[0] in evidence.resources
        amounts = (
            held[numbers, evidence.resources.index(condition.names[0])] if known else held[numbers, 0] * 0
        )
        found = (amounts >= condition.numbers[0]) == (word == "has")
    elif word in ("some", "none"):
        found = (moments[f"present{suffix}"][numbers] & evidence.mask(condition.names) != 0) == (
            word == "some"
        )
    elif word == "pressed":
        found = moments["button"][numbers] == evidence.actions.index(condition.names[0])
    elif word == "late":
        found = moments["tick"][numbers] >= condition.numbers[0]
    else:
        found = np.equal((moments["tick"][numbers] - condition.numbers[0]) % condition.numbers[1], 0)
    return np.asarray(found)


def held(evidence: Evidence, condition: Phrase, cases: Records, positive: Truth) -> Truth:
    word = condition.word
    found: Truth
    if word == FORM:
        found = of_kinds(evidence, cases, condition.names)
    elif word in ("on", "off"):
        # No benefit of the doubt here, or being on a thing and off it could both excuse a rule.
        touched = np.where(positive & (word == "off"), cases["late_maybe"], cases["late_sure"])
        found = (touched & evidence.mask(condition.names) != 0) == (word == "on")
    elif word == "heading":
        found = cases["heading"] == DIRECTIONS.index(condition.names[0])
    elif word == "old":
        found = cases["age"] >= condition.numbers[0]
    else:
        found = (cases["moment"] >= 0) & of_the_game(evidence, condition, cases["moment"], before=True)
    return found


def applied(evidence: Evidence, rule: Rule, effect: Phrase, cases: Records, positive: Truth) -> Truth:
    """The cases in which `rule` should have had `effect` on the object."""
    found = of_kinds(evidence, cases, rule.party(effect))
    if rule.trigger != "always":
        partners = evidence.mask(rule.subjects if effect.other else rule.others)
        found &= contacts(rule.trigger, effect, cases, positive) & partners != 0
    conditions = (c for c in rule.conditions if not (effect.other and c.word in ABOUT_IT))
    return reduce(np.logical_and, (held(evidence, c, cases, positive) for c in conditions), found)


def thresholds(evidence: Evidence, amounts: NDArray[np.int32]) -> Iterator[tuple[Phrase, float]]:
    """Conditions on resources that split these holdings, each as narrow as the evidence allows."""
    for at, name in enumerate(evidence.resources):
        values = np.unique(amounts[:, at]).tolist()
        for value in values[:: len(values) // _MOST_THRESHOLDS + 1] + values[-1:]:
            if value > 0:
                yield Phrase("has", (name,), (value,)), 3
            yield Phrase("lacks", (name,), (value + 1,)), 3.1


def possible_conditions(
    evidence: Evidence, cases: Records, positive: Truth
) -> Iterator[tuple[Phrase, float]]:
    """Conditions that might tell the positive cases from the rest, with their cost in bits."""
    hits, misses = cases[positive], cases[~positive]
    kinds = np.unique(hits["kind"]).tolist()
    if cases["steered"].any():
        yield from ((Phrase(FORM, (evidence.kinds[kind],)), 2) for kind in kinds)
    yield from (
        (Phrase("off", (kind,)), 5) for kind in names_in(evidence, misses["late_sure"]) if kind != EDGE
    )
    yield from ((Phrase("on", (kind,)), 7) for kind in names_in(evidence, hits["late_sure"]) if kind != EDGE)
    yield from (
        (Phrase("heading", (DIRECTIONS[way],)), 8) for way in np.unique(hits["heading"]) if way != NO_WAY
    )
    ages = np.unique(hits["age"][(hits["age"] > 0) & (hits["age"] < OLDEST)]).tolist()
    yield from ((Phrase("old", (), (age,)), 5) for age in ages[-3:])
    # Only cases in which the avatar had a part keep their moment.
    if (cases["moment"] < 0).any():
        return
    moments = evidence.moments
    yield from thresholds(evidence, moments["held0"][hits["moment"]])
    own = cases["steered"].all()
    for button in np.unique(moments["button"][hits["moment"]]):
        yield Phrase("pressed", (evidence.actions[button],)), 4 if own else 8
    yield from ((Phrase("none", (k,)), 8) for k in names_in(evidence, moments["present0"][misses["moment"]]))
    yield from ((Phrase("some", (k,)), 9) for k in names_in(evidence, moments["present0"][hits["moment"]]))
