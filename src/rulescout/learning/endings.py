"""Finding what ends the game: guess from last ticks, and refute on all the others."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from typing import Literal

import numpy as np

from rulescout.core.observation import LOSE, OUTCOMES, RUNNING, WIN
from rulescout.learning.cover import Clause, Examples, Test, Truth, best_clause
from rulescout.learning.evidence import Evidence
from rulescout.learning.reading import firings, names_in, of_the_game, thresholds
from rulescout.learning.tally import Records
from rulescout.rules.language import DIRECTIONS, REMOVALS, Ending, Phrase, Rule, Support, Trigger

_ENDING_BITS = 20
_LARGEST_SET = 8
_ROUND = 50
_EVERY = slice(None)


def holds(evidence: Evidence, ending: Ending) -> Truth:
    """The moments after which `ending` says that the game is over."""
    return reduce(np.logical_and, (of_the_game(evidence, c, _EVERY, before=False) for c in ending.conditions))


def _emptied(evidence: Evidence, last: Records, running: Records) -> Iterator[tuple[Phrase, float]]:
    """Sets of kinds that ran out just as a game ended, grown until no running game lacked them all."""
    forms = tuple(evidence.forms)
    if forms:
        yield Phrase("none", forms), 1 if last["outcome"][0] == LOSE else 12
    seen = np.unique(running["present"])
    for before, after in dict.fromkeys(zip(last["present0"].tolist(), last["present"].tolist(), strict=True)):
        absent = [kind for kind in names_in(evidence, seen) if not after & evidence.mask([kind])]
        for kind in names_in(evidence, np.array([before & ~after])):
            if kind in forms:
                continue
            kinds, lacking = [kind], seen[seen & evidence.mask([kind]) == 0]
            while len(lacking) and len(kinds) < _LARGEST_SET:
                rests = {other: lacking[lacking & evidence.mask([other]) == 0] for other in absent}
                other = min(rests, key=lambda other: len(rests[other]), default=None)
                if other is None or len(rests[other]) == len(lacking):
                    break
                kinds, lacking = [*kinds, other], rests[other]
            for chosen in (kinds[:1], kinds):
                # A loss on the spot where something vanished is likelier due to the touch than to the lack.
                doubt = 3 * (last["outcome"][0] == LOSE and last["alive"].all())
                yield Phrase("none", tuple(sorted(chosen, key=evidence.kinds.index))), 2 * len(chosen) + doubt


def _guesses(evidence: Evidence, last: Records, running: Records) -> Iterator[tuple[Phrase, float]]:
    yield from _emptied(evidence, last, running)
    alive = last[last["alive"] == 1]
    changed = (alive["held"] != alive["held0"]).any(axis=0)
    for condition, _ in thresholds(evidence, alive["held"]):
        if changed[evidence.resources.index(condition.names[0])]:
            yield condition, 5
    yield from (
        (Phrase("some", (kind,)), 5) for kind in names_in(evidence, last["present"] & ~last["present0"])
    )
    # Limits are mostly round numbers. Any other must be seen twice.
    for tick in np.unique(last["tick"]).tolist():
        yield Phrase("late", (), (tick,)), 9 if tick % _ROUND < 2 else _ENDING_BITS + 1


def fit_endings(
    evidence: Evidence, cases: Records, known: Sequence[Ending], rules: Sequence[Rule]
) -> tuple[list[Ending], list[Rule]]:
    """Endings for the games that `known` and `rules` do not explain. One that a contact causes is a rule."""
    endings: list[Ending] = []
    touches: list[Rule] = []
    kept = cases[cases["moment"] >= 0]
    outcomes: tuple[Literal["lose", "win"], ...] = ("lose", "win")
    for outcome in outcomes:
        last = evidence.moments["outcome"] == OUTCOMES.index(outcome)
        for ending in known:
            last &= ~(holds(evidence, ending) & (ending.outcome == outcome))
        # A win that came with a sure cause of loss is luck, which no plan should count on.
        for rule in (rule for rule in (*rules, *touches) if rule.does(outcome, "lose")):
            last &= firings(evidence, rule, kept) == 0
        while last.any() and (clause := _explain(evidence, _causes(evidence, cases, rules, last), last)):
            last[clause.covered] = False
            first, *rest = clause.labels
            support = Support(1, clause.hits)
            if isinstance(first, Phrase):
                endings.append(Ending(outcome, clause.labels + _also(evidence, clause, outcome), support))
            else:
                conditions = first.conditions + tuple(rest)
                touches.append(
                    replace(first, effects=(Phrase(outcome),), conditions=conditions, support=support)
                )
    endings += [ending for ending in _exhaustions(evidence, rules) if ending not in (*known, *endings)]
    return endings, touches


def in_order(evidence: Evidence, endings: Sequence[Ending]) -> list[Ending]:
    """The first ending that holds decides. Losses come first, unless a game was won although one held."""
    won = evidence.moments["outcome"] == WIN
    yields = {
        ending: ending.outcome == "lose" and (holds(evidence, ending) & won).any() for ending in endings
    }
    return sorted(endings, key=lambda ending: (yields[ending], ending.outcome == "win"))


def _exhaustions(evidence: Evidence, rules: Sequence[Rule]) -> Iterator[Ending]:
    """A dead avatar shows no resources, so running out must be inferred: one was low, and never at zero."""
    moments = evidence.moments
    lost, running = (moments["outcome"] == outcome for outcome in (LOSE, RUNNING))
    for at, name in enumerate(evidence.resources):
        losses = [
            -e.numbers[0] for rule in rules for e in rule.effects if e.word == "gains" and e.names == (name,)
        ]
        low = moments["held0"][:, at] <= 2 * max(losses, default=0)
        if max(losses, default=0) > 0 and moments["held"][running, at].all() and (lost & low).any():
            yield Ending("lose", (Phrase("lacks", (name,), (1,)),), Support(1, int((lost & low).sum())))


def _also(evidence: Evidence, clause: Clause, outcome: str) -> tuple[Phrase, ...]:
    """A kind that appeared with every such win, and never before one. A plan that skips it may be a trap."""
    moments = evidence.moments
    if outcome != "win" or clause.labels[0].word != "none":
        return ()
    always = np.bitwise_and.reduce(moments["present"][clause.covered])
    fresh = always & ~np.bitwise_or.reduce(moments["present0"]) & ~evidence.mask(evidence.forms)
    return tuple(Phrase("some", (kind,)) for kind in names_in(evidence, np.array([fresh]))[:1])


def _causes(evidence: Evidence, cases: Records, rules: Sequence[Rule], last: Truth) -> Iterator[Test]:
    """Contacts and places that may have ended games, each as a rule with the moments in which it held."""
    own, forms, count = cases[cases["steered"] == 1], tuple(evidence.forms), len(evidence.moments)
    triggers: tuple[tuple[Trigger, str, float], ...] = (
        ("touches", "late_sure", 4),
        ("runs into", "early_sure", 4.5),
        ("steps on", "trodden", 6),
    )
    for trigger, field, cost in triggers:
        met = np.zeros(count, np.int64)
        met[own["moment"]] = own[field]
        for kind in names_in(evidence, met[last]):
            yield Test(Rule(forms, trigger, (kind,), ()), cost, met & evidence.mask([kind]) != 0)
    kept = cases[cases["moment"] >= 0]
    for rule in rules:
        if rule.trigger != "always" and rule.chance == 1 and rule.effects[0].word in REMOVALS:
            yield Test(replace(rule, effects=()), 7, firings(evidence, rule, kept) > 0)
    ending = kept[last[kept["moment"]] & (kept["steered"] == 0)]
    for kind, marks in set(ending[["kind", "marks"]].tolist()):
        for way in (way for way in range(4) if marks >> way & 1):
            there = cases["moment"][(cases["kind"] == kind) & (cases["marks"] >> way & 1 == 1)]
            if (there >= 0).all():
                rule = Rule((evidence.kinds[kind],), "always", (), (), (Phrase("rim", (DIRECTIONS[way],)),))
                yield Test(rule, 12, np.isin(np.arange(count), there))


def _explain(evidence: Evidence, causes: Iterable[Test], last: Truth) -> Clause | None:
    moments = evidence.moments
    running = moments["outcome"] == RUNNING
    counts = last | running
    guesses = dict(_guesses(evidence, moments[last], moments[["present"]][running]))
    triggers = [
        Test(guess, cost, counts & of_the_game(evidence, guess, _EVERY, False))
        for guess, cost in guesses.items()
    ]
    triggers += [cause._replace(truth=cause.truth & counts) for cause in causes]

    def conditions(clause: Clause) -> Iterator[Test]:
        before = not isinstance(clause.labels[0], Phrase)
        ended = moments[clause.covered[last[clause.covered]]]
        choices = [*thresholds(evidence, ended["held0" if before else "held"])]
        choices += [(Phrase("none", (kind,)), 4) for kind in evidence.kinds if kind not in evidence.forms]
        shown = np.bitwise_and.reduce(ended["present"], keepdims=True) & evidence.mask(evidence.forms)
        choices += [(Phrase("some", (form,)), 5) for form in names_in(evidence, shown)]
        choices += [(Phrase("late", (), (int(ended["tick"].min()),)), 8)] * (not before)
        for condition, cost in choices:
            yield Test(condition, cost + 2, of_the_game(evidence, condition, clause.covered, before))

    examples = Examples(last, np.ones(len(moments), np.int64), _ENDING_BITS)
    return best_clause(examples, triggers, conditions, lambda clause: not clause.misses)
