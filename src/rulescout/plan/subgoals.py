"""Reasoning back from a way to win: the door must go, that needs the key, that needs touching it."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from rulescout.rules.language import BIRTHS, EDGE, HEALTH, REMOVALS, Phrase, Rule
from rulescout.rules.printer import either, name
from rulescout.rules.rulebook import Rulebook

FATAL = ("vanishes", "lose")
Verb = Literal["reach", "hit", "push", "survive"]
_CAUSES = {"none": ("clears", "converts"), "some": (*BIRTHS, "becomes", "converts")}
_OPPOSITES = {"has": "lacks", "lacks": "has", "some": "none", "none": "some"}


@dataclass(frozen=True)
class Facts:
    """What reasoning needs to know of the present."""

    form: str | None
    present: frozenset[str]
    held: Mapping[str, int]

    def meet(self, condition: Phrase) -> bool | None:
        """Whether a condition holds, or None if that depends on the place or the moment."""
        if condition.word in ("has", "lacks"):
            return (self.held.get(condition.names[0], 0) >= condition.numbers[0]) == (condition.word == "has")
        if condition.word in ("some", "none"):
            return self.present.isdisjoint(condition.names) == (condition.word == "none")
        return None


class Reason(NamedTuple):
    """What a step does, and why."""

    verb: Verb
    kinds: tuple[str, ...]
    means: tuple[str, ...]
    chain: tuple[Rule | Phrase | str, ...]
    """From the win down to the step: each condition wanted, rule called on, and kind to be got past."""


@dataclass
class Aim:
    """What to do next, and the steps in words."""

    worth: dict[str, float] = field(default_factory=dict)
    sought: set[str] = field(default_factory=set)
    touched: set[str] = field(default_factory=set)
    """The sought kinds that the avatar itself must reach, not its shots."""
    cargo: set[str] = field(default_factory=set)
    depots: set[str] = field(default_factory=set)
    steps: list[str] = field(default_factory=list)
    reasons: dict[str, Reason] = field(default_factory=dict)
    rules: list[Rule] = field(default_factory=list)
    """The contacts that the steps are to bring about."""
    waits: bool = False
    """The win will come of itself, if the player lives."""


class _Target(NamedTuple):
    """What the avatar, its shot or its load is to meet."""

    kinds: set[str]
    words: str
    ready: bool
    """Nothing else has to be done first."""


def harms(rulebook: Rulebook, form: str | None, *words: str) -> Iterator[tuple[str, Rule]]:
    """Each kind whose contact has one of these effects on the avatar in `form`, with its rule."""
    for rule in rulebook.rules:
        for effect in rule.effects:
            if effect.word in words and form in rule.party(effect):
                yield from (
                    (kind, rule) for kind in (rule.subjects if effect.other else rule.others) if kind != EDGE
                )


def _offspring(rulebook: Rulebook) -> dict[str, str]:
    """The avatar's tools and all that surely comes of them in time, each with the tool that it began as."""
    origins = {tool: tool for tool in rulebook.tools_of(*rulebook.players)}
    own = [rule for rule in rulebook.rules if rule.trigger == "always" and rule.chance == 1]
    waiting = list(origins)
    while waiting:
        source = waiting.pop()
        effects = (effect for rule in own if source in rule.subjects for effect in rule.effects)
        for made in (effect.names[0] for effect in effects if effect.word in (*BIRTHS, "becomes")):
            waiting += [made] * (made not in origins)
            origins.setdefault(made, origins[source])
    return origins


class Reasoner:
    """Each method asks for something, adds what leads to it to `aim`, and says whether it found a way."""

    def __init__(self, rulebook: Rulebook, facts: Facts) -> None:
        self.aim = Aim()
        self._rulebook, self._facts = rulebook, facts
        self._asked: dict[object, bool] = {}
        self._chain: list[Rule | Phrase | str] = []
        self._at_will: set[Phrase] = set()
        """Conditions that a mere press of a button brings about."""
        self._tools = _offspring(rulebook)
        self._loads = set(rulebook.shoved_by(*rulebook.players, *self._tools)) | set(rulebook.launched)

    def win(self) -> bool:
        endings = [ending for ending in self._rulebook.endings if ending.outcome == "win"]
        # Lists, so that every condition and every way adds to the aim.
        ways = [[self.want(condition) for condition in ending.conditions] for ending in endings]
        ways += [[self._enable(rule)] for rule in self._rulebook.rules if rule.does("win")]
        return any(map(all, ways))

    def profit(self) -> None:
        """Go for whatever raises the score or the health, and can be had now."""
        for rule in self._rulebook.rules:
            gains = any(e.numbers[0] > 0 for e in rule.effects if e.word == "score" or e.names == (HEALTH,))
            if gains and all(self._facts.meet(condition) is not False for condition in rule.conditions):
                self._enable(rule)

    def want(self, condition: Phrase) -> bool:
        if condition.word == "late":
            with self._because(condition):
                self._say(f"survive until tick {condition.numbers[0]:.0f}", "survive")
        if self._facts.meet(condition) is not False:
            return True
        if condition not in self._asked:
            self._asked[condition] = False  # A way that needs its own end is no way.
            with self._because(condition):
                self._asked[condition] = any(list(self._ways_to(condition)))
        return self._asked[condition]

    def overcome(self, kind: str) -> bool:
        """Get past a kind that stops or kills the avatar."""
        if ("past", kind) in self._asked:
            return False
        self._asked["past", kind] = True
        stopping = {
            form: [rule for other, rule in harms(self._rulebook, form, "blocked", *FATAL) if other == kind]
            for form in (*self._rulebook.players, self._facts.form)
        }
        lifted = (
            c._replace(word=_OPPOSITES[c.word])
            for r in stopping[self._facts.form]
            for c in r.conditions
            if c.word in _OPPOSITES
        )
        forms = (Phrase("some", (form,)) for form, rules in stopping.items() if form and not rules)
        wishes = (*lifted, *forms, Phrase("none", (kind,)))
        with self._because(kind):
            return any(self._facts.meet(c) is False and self.want(c) for c in wishes)

    @contextmanager
    def _because(self, link: Rule | Phrase | str) -> Iterator[None]:
        self._chain.append(link)
        yield
        self._chain.pop()

    def _say(self, step: str, verb: Verb, kinds: Iterable[str] = (), means: Iterable[str] = ()) -> None:
        if step not in self.aim.steps:
            self.aim.steps.append(step)
            self.aim.reasons[step] = Reason(
                verb, tuple(sorted(kinds)), tuple(sorted(means)), tuple(self._chain)
            )

    def _ways_to(self, condition: Phrase) -> Iterator[bool]:
        word, names = condition.word, set(condition.names)
        if word in ("some", "none"):
            self.aim.worth |= dict.fromkeys(condition.names, 1.0 if word == "some" else -1.0)
        for rule in self._rulebook.rules:
            for effect in rule.effects:
                doomed = set(rule.party(effect)) & names & self._facts.present
                if word == "none" and effect.word in REMOVALS and doomed:
                    yield self._enable(rule, doomed, effect.other)
                elif word in ("has", "lacks"):
                    yield self._earn(condition, rule, effect)
                elif (
                    effect.word in _CAUSES[word]
                    and effect.names[effect.word == "converts" and word == "some"] in names
                ):
                    yield self._enable(rule)

    def _earn(self, condition: Phrase, rule: Rule, effect: Phrase) -> bool:
        if effect.word not in ("gains", "fills") or effect.names != condition.names:
            return False
        if (effect.numbers[0] > 0) != (condition.word == "has"):
            return False
        if rule.trigger == "always" and any(c.word == "pressed" for c in rule.conditions):
            ready = all(self._facts.meet(c) is not False for c in rule.conditions)
            self._at_will |= {condition} if ready else set()
            return ready
        # The guide cannot see resources, but it sees the things that are taken for them.
        taken = {kind for e in rule.effects if e.word in REMOVALS for kind in rule.party(e)}
        self.aim.worth |= dict.fromkeys(taken - set(self._rulebook.players), -1.0)
        amount = condition.numbers[0]
        return self._enable(rule, remark=f" until it holds {amount:.0f}" * (amount > 1))

    def _enable(
        self, rule: Rule, only: set[str] | None = None, of_other: bool = False, remark: str = ""
    ) -> bool:
        """Bring about a rule's contact. `only` narrows the subjects, or the others if `of_other`."""
        with self._because(rule):
            return self._bring_about(rule, only, of_other, remark)

    def _bring_about(self, rule: Rule, only: set[str] | None, of_other: bool, remark: str) -> bool:
        sides, players = [set(rule.subjects), set(rule.others) - {EDGE}], set(self._rulebook.players)
        if only:
            sides[of_other] = only
        fatal = any(e.word == "vanishes" and players & set(rule.party(e)) for e in rule.effects)
        if rule.trigger == "always" or fatal or not all(map(self.want, rule.conditions)):
            return False
        ready = all(self._facts.meet(c) is not False or c in self._at_will for c in rule.conditions)
        for means, bring in (
            (players, self._walk),
            (set(self._tools), self._shoot),
            (self._loads, self._push),
        ):
            for actors, goals in (sides, sides[::-1]):
                if actors & means:
                    self.aim.rules.append(rule)
                    there = goals & self._facts.present
                    made = there or not goals or self.want(Phrase("some", tuple(sorted(goals))))
                    words = either(sorted(there or goals, key=self._rulebook.kinds.index) or [EDGE]) + remark
                    return bool(made) and bring(rule, actors & means, _Target(there, words, ready))
        return False

    def _walk(self, rule: Rule, forms: set[str], target: _Target) -> bool:
        rulebook, facts = self._rulebook, self._facts
        if facts.form not in forms and not self.want(Phrase("some", tuple(sorted(forms)))):
            return False
        ready = target.ready and facts.form in forms
        blockers = {
            k for k, r in harms(rulebook, facts.form, "blocked") if all(map(facts.meet, r.conditions))
        }
        if ready and rule.trigger == "touches" and target.kinds <= blockers:
            ready = not any(map(self.overcome, sorted(target.kinds, key=rulebook.kinds.index)))
        taken = rule.does("vanishes") and rule.does("gains", "fills", "becomes")
        moving = any(rulebook.motion_of[kind].style != "still" for kind in target.kinds)
        self._say(
            f"{'catch' if moving else 'take' if taken else 'reach'} {target.words}", "reach", target.kinds
        )
        if ready:
            self.aim.touched |= target.kinds
            self.aim.sought |= target.kinds
        return True

    def _shoot(self, rule: Rule, tools: set[str], target: _Target) -> bool:
        tool = self._tools[min(tools, key=self._rulebook.kinds.index)]
        making = next(
            r
            for r in self._rulebook.rules
            if r.trigger == "always" and any(e.word in BIRTHS and e.names[0] == tool for e in r.effects)
        )
        needs = [*(c for c in making.conditions if c.word == "has"), Phrase("some", making.subjects)]
        if not all(map(self.want, needs)):
            return False
        self._say(f"hit {target.words} with {name(tool)}", "hit", target.kinds, [tool])
        if target.ready and all(map(self._facts.meet, needs)):
            self.aim.sought |= target.kinds
        return True

    def _push(self, rule: Rule, loads: set[str], target: _Target) -> bool:
        loads = {self._rulebook.launched.get(load, load) for load in loads} & self._facts.present
        if loads:
            pushed = either(sorted(loads, key=self._rulebook.kinds.index))
            self._say(f"push {pushed} to {target.words}", "push", target.kinds, loads)
        if loads and target.ready:
            self.aim.cargo |= loads
            self.aim.sought |= loads
            self.aim.depots |= target.kinds
        return bool(loads)
