"""From evidence to a rulebook."""

from dataclasses import replace

import numpy as np

from rulescout.learning.contacts import Contacts
from rulescout.learning.endings import fit_endings
from rulescout.learning.evidence import Evidence
from rulescout.learning.motions import fit_motions
from rulescout.learning.payments import add_payments
from rulescout.learning.reading import names_in, of_kinds
from rulescout.learning.refute import surviving_endings, surviving_rules
from rulescout.learning.tally import Records
from rulescout.learning.tidy import tidy
from rulescout.rules.language import BIRTHS, SHOVES, Motion, Rule
from rulescout.rules.rulebook import Rulebook

NOTHING = Rulebook()


def fit(evidence: Evidence, known: Rulebook = NOTHING, guess: Rulebook = NOTHING) -> Rulebook:
    """The rules that `evidence` shows, on top of those in `known` that it does not refute.

    `guess` is the previous fit. It only saves reading the evidence twice.
    """
    if not len(evidence.moments):
        return known
    motions, shoves = fit_motions(evidence, known)
    old_shoves = [rule for rule in known.rules if rule.does(*SHOVES)]
    spawns = _spawns(guess.rules + known.rules)
    # Shots strike as they are made, so the cases depend on which kinds are shots, and the reverse.
    for _ in range(2):
        lens = Rulebook(tuple(_unaimed(motions, spawns)), (*old_shoves, *shoves, *spawns))
        cases = evidence.cases(lens)
        rules = [*surviving_rules(evidence, cases, known.rules), *shoves]
        rules += Contacts(evidence, cases, rules, lens).fit()
        before, spawns = spawns, _spawns(tuple(rules))
        if _shots(evidence, before) == _shots(evidence, spawns):
            break
    rules = add_payments(evidence, cases, rules)
    endings = surviving_endings(evidence, known.endings)
    more_endings, last_touches = fit_endings(evidence, cases, endings, rules)
    rulebook = tidy(_unaimed(motions, spawns), rules + last_touches, endings + more_endings)
    return replace(rulebook, untested=_untested(evidence, cases, rulebook, known))


def _spawns(rules: tuple[Rule, ...]) -> list[Rule]:
    return [rule for rule in rules if rule.trigger == "always" and rule.does(*BIRTHS)]


def _shots(evidence: Evidence, spawns: list[Rule]) -> set[str]:
    return set(Rulebook(rules=tuple(spawns)).made_by(*evidence.forms))


def _unaimed(motions: list[Motion], spawns: list[Rule]) -> list[Motion]:
    """What is shot ahead goes its maker's way, even if all shots so far went one way."""
    aimed = {effect.names for rule in spawns for effect in rule.effects if effect.word == "shoots"}
    return [replace(motion, heading=None) if motion.kinds in aimed else motion for motion in motions]


def _untested(evidence: Evidence, cases: Records, rulebook: Rulebook, known: Rulebook) -> tuple[tuple[str, str], ...]:
    players = rulebook.players
    tools = rulebook.made_by(*players)
    screens = np.unique(evidence.moments["present0"])
    pairs = []
    for mover in (*players, *tools, *rulebook.shoved_by(*players, *tools)):
        own = cases[of_kinds(evidence, cases, (mover,))]
        met = set(names_in(evidence, own["early_sure"] | own["late_maybe"]))
        # A shot may be gone within the tick of its making, so ask those that it struck as well.
        met |= {evidence.kinds[k] for k in np.unique(cases["kind"][(cases["late_maybe"] | cases["struck"]) & evidence.mask([mover]) != 0])}
        beside = names_in(evidence, screens if mover in tools else screens[screens & evidence.mask([mover]) != 0])
        for kind in rulebook.kinds:
            was_known = {mover, kind} <= set(known.kinds)
            new = (mover, kind) in known.untested if was_known else kind in beside
            if new and kind not in met and kind not in players and kind not in tools and kind != mover:
                pairs.append((mover, kind))
    return tuple(dict.fromkeys(pairs))
