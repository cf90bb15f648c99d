"""Mechanics that a level can be won without."""

from collections.abc import Sequence
from dataclasses import replace

from rulescout.core.trace import Episode
from rulescout.core.world import World
from rulescout.rules.language import SHOVES, Phrase, Rule
from rulescout.rules.model import Model
from rulescout.rules.rulebook import Rulebook
from rulescout.studies.foresight import Witness, in_words, moments_of
from rulescout.studies.playtesting.players import attempt
from rulescout.studies.playtesting.results import Finding

# A win without a mechanic may take this many times as long, but a search for one has a limit too.
_DETOUR, _LONGEST_TRY = 3, 200


def mechanics_of(rules: Rulebook) -> list[Rule]:
    """What the player can bring about, in person or with a shot or a load, other than a bump or a death."""
    players = set(rules.players)
    tools = rules.made_by(*players)
    agents = {*players, *tools, *rules.shoved_by(*players, *tools)}

    def is_one(rule: Rule) -> bool:
        fatal = any(e.word == "vanishes" and players & set(rule.party(e)) for e in rule.effects)
        # A shot that is spent on a wall, or fades, does nothing to the game.
        spent = all(e.word == "vanishes" and set(rule.party(e)) <= set(tools) for e in rule.effects)
        own = agents if rule.others else players
        return bool(own & {*rule.subjects, *rule.others}) and not (
            fatal or spent or rule.does("blocked", "lose")
        )

    return list(filter(is_one, rules.rules))


class Mechanics:
    def __init__(self, world: World, rules: Rulebook) -> None:
        self._world, self._rules, self._model = world, rules, Model(rules, world.actions)
        self._witnesses = {rule: Witness(self._model, rule) for rule in mechanics_of(rules)}
        self._needed: set[Rule] = set()
        self._spared: set[Rule] = set()

    @property
    def never_needed(self) -> list[str]:
        return [in_words(rule) for rule in self._witnesses if rule in self._spared - self._needed]

    def _unused(self, episode: Episode, rules: Sequence[Rule]) -> list[Rule]:
        unused = list(rules)
        for moment in moments_of(episode, self._model):
            if not unused:
                break
            asked = (rule for rule in unused if rule.is_exception or moment.events)
            used = {rule for rule in asked if self._witnesses[rule].verdict(moment) == "supports"}
            unused = [rule for rule in unused if rule not in used]
        return unused

    def _shunning(self, rule: Rule, win: Episode) -> Episode:
        """An attempt by a scout that believes the mechanic to be fatal."""
        trigger = "runs into" if rule.is_exception or rule.does(*SHOVES) else rule.trigger
        taboo = Rule(rule.subjects, trigger, rule.others, (Phrase("lose"),), rule.conditions)
        rules = replace(self._rules, rules=(*self._rules.rules, taboo))
        most = min(_DETOUR * len(win.actions), _LONGEST_TRY)
        return attempt("strong", self._world, rules, win.level, win.seed, most)

    def _is_decisive(self, rule: Rule) -> bool:
        """Whether it is plainly the win itself, so that there is no point in trying without it."""
        counted = {
            kind
            for end in self._rules.endings
            if end.outcome == "win"
            for c in end.conditions
            for kind in c.names
        }
        others = [one for one in self._witnesses if one != rule and counted & {*one.subjects, *one.others}]
        return rule.does("win") or (bool(counted & {*rule.subjects, *rule.others}) and not others)

    def examine(self, win: Episode) -> list[Finding]:
        """Which mechanics a level can do without, given its shortest win."""
        # An episode's own vocabulary holds the kinds that it has shown.
        kinds = {*win.observations[-1].kinds, *self._rules.players}
        kinds |= set(self._rules.made_by(*kinds))
        left = [
            r for r in self._witnesses if kinds & set(r.subjects) and (not r.others or kinds & set(r.others))
        ]
        findings = []

        def spare(episode: Episode, rules: Sequence[Rule]) -> None:
            for rule in self._unused(episode, rules) if episode.won else ():
                left.remove(rule)
                self._spared.add(rule)
                findings.append(Finding("unneeded", f"Won without: {in_words(rule)}", episode))

        spare(win, list(left))
        for rule in list(left):
            if rule in left and len(win.actions) <= _LONGEST_TRY and not self._is_decisive(rule):
                spare(self._shunning(rule, win), list(left))
        self._needed.update(left)
        return findings
