"""From evidence to a rulebook."""

from dataclasses import replace

import numpy as np

from rulescout.core import limits
from rulescout.learning.contacts import Contacts
from rulescout.learning.endings import fit_endings, in_order
from rulescout.learning.evidence import Evidence
from rulescout.learning.motions import fit_motions
from rulescout.learning.payments import add_payments
from rulescout.learning.reading import names_in, of_kinds
from rulescout.learning.refute import surviving_endings, surviving_rules
from rulescout.learning.tally import Records
from rulescout.learning.tidy import tidy
from rulescout.rules.language import SHOVES, Motion, Phrase, Rule
from rulescout.rules.rulebook import Rulebook

NOTHING = Rulebook()
# How often the avatar must have come to no harm from a mover before that is believed.
_ESCAPES = 3


def fit(evidence: Evidence, known: Rulebook = NOTHING, guess: Rulebook = NOTHING) -> Rulebook:
    """The rules that `evidence` shows, on top of those in `known` that it does not refute.

    `guess` is the previous fit. It only saves reading the evidence twice.
    """
    if known.kinetic:  # Play shows nothing of speeds and looks, so such rules stand as they are.
        fresh = tuple(kind for kind in evidence.kinds if kind not in known.kinds)
        return replace(known, motions=(*known.motions, Motion(fresh))) if fresh else known
    motions, shoves = fit_motions(evidence, known)
    # Cases depend on what blocks and what is shot, which is learned from cases. Twice round settles both.
    rules = [*known.rules, *shoves, *(rule for rule in guess.rules if not rule.does(*SHOVES))]
    for again in range(2):
        lens = Rulebook(tuple(_unaimed(motions, rules)), tuple(rules))
        earlier, cases = evidence.readings, evidence.cases(lens)
        if again and evidence.readings == earlier:
            break
        rules = [*surviving_rules(evidence, cases, known.rules), *shoves]
        rules += Contacts(evidence, cases, rules, lens).fit()
    rules = add_payments(evidence, cases, rules)
    endings = surviving_endings(evidence, known.endings)
    more_endings, last_touches = fit_endings(evidence, cases, endings, rules)
    if more_endings or not known.endings:
        endings = in_order(evidence, endings + more_endings)
    motions, rules = _within_reach(_unaimed(motions, rules), rules + last_touches)
    rulebook = tidy(motions, rules, endings)
    rulebook = replace(
        rulebook, rules=tuple(_with_room(evidence, cases, rulebook, r) for r in rulebook.rules)
    )
    return replace(rulebook, untested=_untested(evidence, cases, rulebook, known))


def _unaimed(motions: list[Motion], rules: list[Rule]) -> list[Motion]:
    """What is shot ahead goes its maker's way, even if all shots so far went one way."""
    aimed = {effect.names for rule in rules for effect in rule.effects if effect.word == "shoots"}
    return [replace(motion, heading=None) if motion.kinds in aimed else motion for motion in motions]


def _within_reach(motions: list[Motion], rules: list[Rule]) -> tuple[list[Motion], list[Rule]]:
    """A step too long for a rulebook's text is cut short, and such a shift is left out."""
    most = limits.RULEBOOK_LENGTH
    far = [r for r in rules for e in r.effects if e.word == "shifts" and max(map(abs, e.numbers)) > most]
    slowed = [replace(motion, speed=most) if motion.speed > most else motion for motion in motions]
    return slowed, [rule for rule in rules if rule not in far]


def _with_room(evidence: Evidence, cases: Records, rulebook: Rulebook, rule: Rule) -> Rule:
    """Putting a thing down takes a free cell, until it has been seen not to."""
    effect, free = rule.effects[0], Phrase("free")
    if effect.word != "shoots" or free in rule.conditions or not set(rule.subjects) & set(rulebook.players):
        return rule
    crowded = (cases["shoots"] & evidence.mask(effect.names) != 0) & (cases["ahead"] != 0)
    if effect.names[0] in rulebook.tools_of(*rule.subjects) or crowded.any() or rule.trigger != "always":
        return rule
    return replace(rule, conditions=(*rule.conditions, free))


def _untested(
    evidence: Evidence, cases: Records, rulebook: Rulebook, known: Rulebook
) -> tuple[tuple[str, str], ...]:
    players = rulebook.players
    tools = rulebook.tools_of(*players)
    screens = np.unique(evidence.moments["present0"])
    pairs = []
    for mover in dict.fromkeys([*players, *tools, *rulebook.shoved_by(*players, *tools)]):
        bit = evidence.mask([mover])
        settled = {mover, *players, *tools, *_tested(evidence, cases, rulebook, mover)}
        beside = names_in(evidence, screens if mover in tools else screens[screens & bit != 0])
        for kind in rulebook.kinds:
            was_known = {mover, kind} <= set(known.kinds)
            if kind not in settled and ((mover, kind) in known.untested if was_known else kind in beside):
                pairs.append((mover, kind))
    return tuple(pairs)


def _tested(evidence: Evidence, cases: Records, rulebook: Rulebook, mover: str) -> set[str]:
    """The kinds whose meeting with `mover` has been seen well enough to know what comes of it."""
    own, bit = cases[of_kinds(evidence, cases, (mover,))], evidence.mask([mover])
    # A shot may be gone within the tick of its making, so ask those that it struck as well.
    struck = cases["kind"][(cases["late_sure"] | cases["struck"]) & bit != 0]
    met = set(names_in(evidence, np.concatenate([own["early_sure"], own["late_sure"], 1 << struck])))
    if mover in rulebook.players:
        # Being stopped by a mover says nothing of being caught by it, and one escape may have been luck.
        for kind in (kind for kind, motion in rulebook.motion_of.items() if motion.style != "still"):
            overlaps = own["count"][own["late_sure"] & evidence.mask([kind]) != 0].sum()
            ruled = any(
                {mover, kind} <= {*r.subjects, *r.others} and not r.does("blocked") for r in rulebook.rules
            )
            if overlaps < _ESCAPES and not (overlaps and ruled):
                met.discard(kind)
    # What vanishes does not show where it went, so such a contact is known only by its rule.
    return met | {*rulebook.shoved_by(mover), *(other for one, other in rulebook.removals if one == mover)}
