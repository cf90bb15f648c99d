"""Reading the rule language off cases: did this condition hold, did that effect occur?

Where a contact is uncertain, a rule gets the benefit of the doubt: a case in which the effect occurred
counts if the contact was possible, and one in which it did not counts only if the contact was sure.
"""

from collections.abc import Iterator
from functools import reduce
from math import gcd
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulescout.core.observation import WIN
from rulescout.learning.case import (
    GLANCED,
    HOME,
    IDLE,
    OFF_END,
    OFF_SIDE,
    OLDEST,
    PASSED,
    REBOUNDED,
    SLANTED,
    STAYED,
    STOOD,
    STRAYED,
    VANISHED,
    WENT,
    WRAPPED,
)
from rulescout.learning.cover import Truth
from rulescout.learning.evidence import Evidence
from rulescout.learning.tally import Records
from rulescout.rules.language import ABOUT_IT, BIRTHS, DIRECTIONS, EDGE, Phrase, Rule, Trigger
from rulescout.rules.layout import EDGE_KIND, NO_WAY

# The subject is this form of the avatar. It is no condition of the language: it narrows a rule's subjects.
FORM = "form"
_MOST_THRESHOLDS = 12
_SLOW_BEAT = 10


def names_in(evidence: Evidence, masks: NDArray[np.int64]) -> list[str]:
    """The kinds that are in any of `masks`."""
    union = int(np.bitwise_or.reduce(masks, initial=0))
    return [kind for at, kind in enumerate(evidence.kinds) if union >> at & 1] + [EDGE] * (union >> EDGE_KIND)


def of_kinds(evidence: Evidence, cases: Records, kinds: tuple[str, ...]) -> Truth:
    found: Truth = evidence.mask(kinds) >> cases["kind"] & 1 == 1
    return found


def _worn_out(evidence: Evidence) -> Truth:
    """The moments in which the avatar died with so little health that one more wound explains it."""
    moments = evidence.moments
    health, alive = moments["held0"][:, 0], moments["alive"] == 1
    wound = (health - moments["held"][:, 0])[alive].max(initial=0)
    found: Truth = ~alive & (health > 0) & (health <= wound)
    return found


def occurred(evidence: Evidence, effect: Phrase, cases: Records) -> tuple[Truth, Truth]:
    """The cases that can tell whether `effect` befell their object, and those in which it did."""
    word, fate = effect.word, cases["fate"]
    bit, marks = (
        evidence.mask(effect.names[:1]) if word in (*BIRTHS, "jumps", "becomes") else 0,
        cases["marks"],
    )
    everywhere = np.ones(len(cases), np.bool_)
    if word == "blocked":
        went = (fate == WENT) | (fate == WRAPPED) | (marks & PASSED != 0)
        return (went | (fate == STAYED)) & (marks & SLANTED == 0), fate == STAYED
    if word in ("glances", "rebounds"):
        # An edge tells nothing of the axis along it.
        shown, beyond = (GLANCED, OFF_END) if word == "glances" else (REBOUNDED, OFF_SIDE)
        telling = (marks & SLANTED != 0) & (marks & (OFF_SIDE | OFF_END) != beyond) & (fate < STRAYED)
        return telling & (fate != IDLE), (fate == shown) | (fate == STAYED)
    if word == "restarts":
        home = marks & HOME != 0
        return (fate != VANISHED) & (~home | (fate == STRAYED)), home
    if word == "reverses":
        return cases["turned"] != NO_WAY, cases["turned"] == cases["heading"] ^ 2
    if word == "turns":
        return cases["turned"] != NO_WAY, cases["turned"] == DIRECTIONS.index(effect.names[0])
    if word in ("wraps", "jumps", "shifts"):
        telling = (fate != VANISHED) & (fate != IDLE)
        if word == "wraps":
            return telling & (fate != STAYED), fate == WRAPPED
        if word == "jumps":
            return telling, (fate == STRAYED) & (cases["landed"] & bit != 0)
        cell = evidence.moments["cell"][cases["moment"]] * (1 + 1e-9)
        dx, dy = ((cell * number).astype(int) for number in effect.numbers)
        return telling, (fate == STRAYED) & (cases["dx"] == dx) & (cases["dy"] == dy)
    if word == "vanishes":
        # What befalls the player in the moment of winning does not matter, and would only deter it.
        excused = (evidence.moments["outcome"] == WIN) | _worn_out(evidence)
        gone = fate == VANISHED
        return ~(gone & (cases["steered"] == 1) & excused[cases["moment"]]), gone
    if word == "becomes":
        replaced = (fate == VANISHED) & (cases["makes"] & bit != 0)
        return everywhere, replaced | (cases["became"] == evidence.kinds.index(effect.names[0]))
    if word in ("clears", "converts"):
        moments, kind = evidence.moments, evidence.kinds.index(effect.names[0])
        were_some = (cases["moment"] >= 0) & (moments["present0"][cases["moment"]] >> kind & 1 == 1)
        gone = moments["counts"][cases["moment"], kind] <= moments["born"][cases["moment"], kind]
        # A case that kept no moment saw nothing happen, so it counts against.
        return were_some | (cases["moment"] < 0), were_some & gone
    if word in BIRTHS:
        return everywhere, cases[effect.names[1] if word == "emits" else word] & bit != 0
    return ~everywhere, everywhere


def contacts(trigger: Trigger, effect: Phrase, cases: Records, positive: Truth) -> Any:
    """What each case's object met, as far as `effect` is concerned."""
    if effect.word in ("reverses", "turns"):
        return cases["met_last"]
    if trigger == "steps on":
        return cases["trodden"]
    if trigger == "faces":
        return cases["ahead"] * ((cases["steered"] == 0) | (cases["marks"] & STOOD != 0))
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
    elif word == "free":
        found = cases["ahead"] == 0
    elif word == "rim":
        found = cases["marks"] >> DIRECTIONS.index(condition.names[0]) & 1 == 1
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


def firings(evidence: Evidence, rule: Rule, cases: Records) -> NDArray[np.float64]:
    """How often a rule fired in each moment. The cases must have kept theirs."""
    effect = rule.effects[0] if rule.effects else Phrase("score")
    cases = cases[of_kinds(evidence, cases, rule.party(effect))]
    # A shot counts even if it was spent at once.
    unseen = effect.word in ("score", "gains", "fills", "win", "lose") or (
        effect.word == "shoots" and rule.chance == 1
    )
    positive = np.ones(len(cases), np.bool_) if unseen else occurred(evidence, effect, cases)[1]
    fired = cases[positive & applied(evidence, rule, effect, cases, positive)]
    return np.bincount(fired["moment"], fired["count"], len(evidence.moments)).astype(float)


def thresholds(evidence: Evidence, amounts: NDArray[np.int32]) -> Iterator[tuple[Phrase, float]]:
    """Conditions on resources that split these holdings, each as narrow as the evidence allows."""
    for at, name in enumerate(evidence.resources):
        values = np.unique(amounts[:, at]).tolist()
        # Of two resources that tell alike, needing the rarer and lacking the commoner say the most.
        leaning = 0.05 * (evidence.moments["held"][:, at] > 0).mean()
        for value in values[:: len(values) // _MOST_THRESHOLDS + 1] + values[-1:]:
            if value > 0:
                yield Phrase("has", (name,), (value,)), 3 + leaning
            yield Phrase("lacks", (name,), (value + 1,)), 3.15 - leaning


def possible_conditions(
    evidence: Evidence, cases: Records, positive: Truth
) -> Iterator[tuple[Phrase, float]]:
    """Conditions that might tell the positive cases from the rest, with their cost in bits."""
    hits, misses = cases[positive], cases[~positive]
    kinds = np.unique(hits["kind"]).tolist()
    if cases["steered"].any():
        yield from ((Phrase(FORM, (evidence.kinds[kind],)), 2) for kind in kinds)
        yield Phrase(FORM, tuple(evidence.kinds[kind] for kind in kinds)), 2 + len(kinds) / 2
        yield Phrase("free"), 2
        yield from ((Phrase("rim", (way,)), 6) for way in DIRECTIONS)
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
    # The avatar's own form is better said by the rule's subject.
    others = ~evidence.mask(evidence.forms) if own else -1
    for word, cost, shown in (("none", 8, misses), ("some", 9, hits)):
        present = moments["present0"][shown["moment"]] & others
        yield from ((Phrase(word, (kind,)), cost) for kind in names_in(evidence, present))
    ticks = np.unique(moments["tick"][hits["moment"]]).tolist()
    period = gcd(*np.diff(ticks).tolist()) or ticks[0]
    if own and period >= _SLOW_BEAT and len(hits) > 1:
        yield Phrase("beat", (), (ticks[0] % period, period)), 10
