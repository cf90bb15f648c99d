"""The best rule for one effect: its contact, its conditions and its odds."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from math import gcd, log2

import numpy as np

from rulescout.learning.cover import NEARLY_ALWAYS, Clause, Examples, Test, best_clause
from rulescout.learning.evidence import Evidence
from rulescout.learning.options import Option, Unexplained
from rulescout.learning.reading import FORM, contacts, held, names_in, possible_conditions
from rulescout.rules.language import BIRTHS, CHANGES, DETOURS, EDGE, REMOVALS, Phrase, Rule, Support, Trigger

# Conditions that only the avatar's own rules may have, and for which effects.
_OWN_CONDITIONS = {"free": {"shoots"}, "rim": {"restarts"}, "beat": {"clears", "converts"}}

_NEVER_BY_CHANCE = ("blocked", "wraps", "glances", "rebounds", "restarts")


class Proposal:
    """`clause` is None if no rule for the option pays for itself. It may not run into `walls`.

    Only the `spare` buttons, which neither steer nor shoot, may work on what the avatar faces.
    """

    def __init__(
        self,
        evidence: Evidence,
        option: Option,
        unexplained: Unexplained,
        walls: Collection[str],
        spare: Collection[int],
    ) -> None:
        self.option = option
        self.clause: Clause | None = None
        self._evidence, self._walls, self._word = evidence, walls, option.effect.word
        self._spare = spare
        self._forms = tuple(evidence.forms)
        evidence.effort += 300 + len(option.cases) / 2
        self._shown = int(option.cases["count"][option.positive].sum())
        unspent = ~option.spent[option.rows]
        # An event that is explained already neither helps nor harms another rule.
        self._counted = ~option.positive | ((unexplained[option.events] > 0) & unspent)
        if not (self._counted & option.positive).any():
            return
        examples = Examples(option.positive, option.cases["count"] * self._counted, option.surprise)
        if self._word in BIRTHS:
            # But a birth has one cause, and a second rule for it would make twins.
            self._counted = unspent
            events, room = map(np.ascontiguousarray, (option.events, unexplained))
            examples = Examples(
                option.positive, option.cases["count"] * unspent, option.surprise, events, room
            )
        self.clause = best_clause(examples, self._triggers(), self._conditions, self._acceptable)

    def _triggers(self) -> Iterator[Test]:
        option, detour = self.option, self._word in DETOURS
        # Whether all of a kind went is known only for the cases that keep their moment.
        if not detour and (self._word not in CHANGES or option.subjects == self._forms):
            yield Test(("always", ()), option.cost + 2, self._counted)
        # Whatever sent the avatar home lies where it tried to go.
        early = detour or self._word == "restarts"
        costs: dict[Trigger, float] = {"runs into": 3} if early else {"touches": 3, "runs into": 4}
        if option.subjects == self._forms and self._word in ("vanishes", "restarts"):
            costs["steps on"] = 8
        if self._word == "shoots":  # Where the avatar stands seldom decides whether it can shoot.
            costs = {"touches": 12}
        if not early and self._word not in BIRTHS:
            yield from self._facings()
        for trigger, cost in costs.items():
            met = contacts(trigger, option.effect, option.cases, option.positive) * self._counted
            sure = contacts(trigger, option.effect, option.cases, np.zeros_like(option.positive))
            sure = sure[option.positive & self._counted]
            kinds = names_in(self._evidence, met[option.positive])
            choices: list[tuple[str, ...]] = [
                (k,) for k in kinds if detour or trigger == "touches" or k not in self._walls
            ]
            if len(self._forms) > 1 and set(kinds) & set(self._forms):
                choices.append(self._forms)
            for others in choices:
                bits = self._evidence.mask(others)
                # Ties go to sure contacts, to the edge, and to all forms of the avatar alike.
                leaning = (
                    1.5 * (sure & bits == 0).mean() - 0.5 * (others == (EDGE,)) - 0.25 * (len(others) > 1)
                )
                # One contact between bystanders that may not even have happened proves nothing.
                if not (sure & bits).any() and set(self._forms).isdisjoint((*others, *option.subjects)):
                    leaning += 9
                yield Test((trigger, others), option.cost + cost + leaning, met & bits != 0)

    def _facings(self) -> Iterator[Test]:
        """The avatar faced something, and one button was pressed."""
        option = self.option
        faced = contacts("faces", option.effect, option.cases, option.positive) * self._counted
        buttons = self._evidence.moments["button"][option.cases["moment"]]
        own, shown = option.subjects == self._forms, option.positive & (faced != 0)
        for others in [(k,) for k in names_in(self._evidence, faced[shown])] if own else [self._forms]:
            for button in sorted(set(buttons[shown].tolist()).intersection(self._spare)):
                truth = (faced & self._evidence.mask(others) != 0) & (buttons == button)
                # A lone spare button mostly does nothing, so it needs more than one example.
                yield Test(("faces", others), option.cost + (5 if len(self._spare) > 1 else 28), truth)

    def _may_be_narrowed(self, clause: Clause) -> bool:
        """One example will do if the player has a part. Elsewhere a misread event must not breed rules."""
        others, own = clause.labels[0][1], self.option.subjects == self._forms
        meets_player = not set(others).isdisjoint(self._forms)
        if self._word in ("reverses", "turns") or (
            self._word in (*BIRTHS, *CHANGES) and others and not (own or meets_player)
        ):
            return False
        return own or (meets_player and self._word not in BIRTHS) or clause.hits >= max(2, self._shown / 20)

    def _conditions(self, clause: Clause) -> Iterator[Test]:
        if not self._may_be_narrowed(clause):
            return
        option, others = self.option, clause.labels[0][1]
        cases, positive = option.cases[clause.covered], option.positive[clause.covered]
        for condition, cost in possible_conditions(self._evidence, cases, positive):
            self._evidence.effort += 50 + len(cases) / 25
            if condition.word in ("on", "off"):
                alone = condition.word == "off" and self._word in REMOVALS
                fits = (others or alone) and condition.names not in (others, option.subjects)
            elif condition.word in ("free", "rim", "beat"):
                fits = not others and self._word in _OWN_CONDITIONS[condition.word]
            elif condition.word == "heading":
                fits = others or self._word not in CHANGES
            elif condition.word == "pressed":
                # A button whose direction is still unknown may have led into something deadly.
                fits = self._word != "vanishes" or clause.hits >= 8
            else:
                fits = condition.word != "old" or not others
            if fits:
                yield Test(condition, cost, held(self._evidence, condition, cases, positive))

    def _acceptable(self, clause: Clause) -> bool:
        (trigger, _), *tests = clause.labels
        option, words = self.option, {test.word for test in tests}
        if words and not self._may_be_narrowed(clause):
            return False
        # What seems to make its own kind now and then is far more often misread than breeding.
        made = option.effect.names[0] if self._word in BIRTHS else None
        if made in (*option.subjects, *clause.labels[0][1]) and (clause.misses or clause.hits < 3):
            return False
        if self._word in DETOURS or self._word == "restarts":
            return clause.precision >= 0.5
        if clause.precision >= NEARLY_ALWAYS:
            return True
        # Chance is the explanation of last resort: it wants more than a few examples, and no excuses.
        if words - {FORM, "pressed", "has", "lacks"} or self._word in CHANGES or trigger == "faces":
            return False
        if not option.unsure or (self._word in BIRTHS and trigger != "always" and clause.hits < 4):
            return False
        if trigger != "always" or words - {FORM}:
            return clause.precision >= 0.2
        if self._word in BIRTHS and option.subjects != self._forms:
            # Strays turn up beside anything that is common enough, so a rare maker must explain a good share.
            born = self._evidence.moments["born"][:, self._evidence.kinds.index(option.effect.names[0])].sum()
            rare = 0.05 if self._word == "emits" else 0.005
            return clause.hits >= 2 and (clause.precision >= rare or clause.hits >= int(born) / 4)
        return option.fades and clause.hits >= max(20, self._shown / 2)

    def rule(self) -> Rule:
        assert self.clause
        option, clause = self.option, self.clause
        (trigger, others), *tests = clause.labels
        hits = option.cases[clause.covered[option.positive[clause.covered]]]
        subjects = next((test.names for test in tests if test.word == FORM), option.subjects)
        if self._word == "becomes":
            subjects = tuple(self._evidence.kinds[kind] for kind in np.unique(hits["kind"]))
        conditions = tuple(test for test in tests if test.word != FORM)
        if trigger == "faces":
            button = self._evidence.actions[self._evidence.moments["button"][hits["moment"][0]]]
            conditions = (Phrase("pressed", (button,)), *conditions)
        support = Support(round(clause.precision, 2), clause.hits + clause.misses)
        rule = Rule(subjects, trigger, others, (option.effect,), conditions, support=support)
        if clause.precision >= NEARLY_ALWAYS or self._word in _NEVER_BY_CHANCE:
            return rule
        chance, ticks = clause.precision, np.unique(self._evidence.moments["tick"][hits["moment"]])
        period = gcd(*np.diff(ticks).tolist())
        if trigger == "always" and period > 1 and (len(ticks) - 1) * log2(period) >= 7:
            beat = Phrase("beat", (), (int(ticks[0] % period), period))
            rule, chance = replace(rule, conditions=(*conditions, beat)), chance * period
        rounded = 1.0 if chance >= NEARLY_ALWAYS else max(float(f"{chance:.2g}"), 1e-8)
        return replace(rule, chance=round(rounded, 10), support=Support(1, clause.hits))
