"""Reasoning back from a way to win: the door must go, that needs the key, that needs touching it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from rulescout.rules.language import BIRTHS, EDGE, HEALTH, REMOVALS, Phrase, Rule
from rulescout.rules.printer import either, name
from rulescout.rules.rulebook import Rulebook

FATAL = ("vanishes", "lose")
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
    waits: bool = False
    """The win will come of itself, if the player lives."""


def harms(rulebook: Rulebook, form: str | None, *words: str) -> Iterator[tuple[str, Rule]]:
    """Each kind whose contact has one of these effects on the avatar in `form`, with its rule."""
    for rule in rulebook.rules:
        for effect in rule.effects:
            if effect.word in words and form in rule.party(effect):
                yield from (
                    (kind, rule) for kind in (rule.subjects if effect.other else rule.others) if kind != EDGE
                )


class Reasoner:
    """Each method asks for something, adds what leads to it to `aim`, and says whether it found a way."""

    def __init__(self, rulebook: Rulebook, facts: Facts) -> None:
        self.aim = Aim()
        self._rulebook, self._facts = rulebook, facts
        self._asked: dict[object, bool] = {}
        self._tools = set(rulebook.made_by(*rulebook.players))
        self._loads = set(rulebook.shoved_by(*rulebook.players, *self._tools))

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
            self._say(f"survive until tick {condition.numbers[0]:.0f}")
        if self._facts.meet(condition) is not False:
            return True
        if condition not in self._asked:
            self._asked[condition] = False  # A way that needs its own end is no way.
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
        return any(
            self._facts.meet(c) is False and self.want(c) for c in (*lifted, *forms, Phrase("none", (kind,)))
        )

    def _say(self, step: str) -> None:
        if step not in self.aim.steps:
            self.aim.steps.append(step)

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
                elif effect.word in _CAUSES[word] and effect.names[0 if word == "none" else -1] in names:
                    yield self._enable(rule)

    def _earn(self, condition: Phrase, rule: Rule, effect: Phrase) -> bool:
        if effect.word not in ("gains", "fills") or effect.names != condition.names:
            return False
        if (effect.numbers[0] > 0) != (condition.word == "has"):
            return False
        # The guide cannot see resources, but it sees the things that are taken for them.
        taken = {kind for e in rule.effects if e.word in REMOVALS for kind in rule.party(e)}
        self.aim.worth |= dict.fromkeys(taken - set(self._rulebook.players), -1.0)
        amount = condition.numbers[0]
        return self._enable(rule, remark=f" until it holds {amount:.0f}" * (amount > 1))

    def _enable(
        self, rule: Rule, only: set[str] | None = None, of_other: bool = False, remark: str = ""
    ) -> bool:
        """Bring about a rule's contact. `only` narrows the subjects, or the others if `of_other`."""
        sides = [set(rule.subjects), set(rule.others) - {EDGE}]
        if only:
            sides[of_other] = only
        players = set(self._rulebook.players)
        if rule.trigger == "always" or any(
            e.word == "vanishes" and players & set(rule.party(e)) for e in rule.effects
        ):
            return False
        ready = all(self._facts.meet(condition) is not False for condition in rule.conditions)
        if not all(self.want(condition) for condition in rule.conditions):
            return False
        for actors, rest in (sides, sides[::-1]):
            if actors & (players | self._tools | self._loads) and (
                not rest & (players | self._tools) or actors & players
            ):
                return self._bring(rule, actors, rest, ready, remark)
        return False

    def _bring(self, rule: Rule, actors: set[str], goals: set[str], ready: bool, remark: str) -> bool:
        rulebook, facts, aim = self._rulebook, self._facts, self.aim
        there = sorted(goals & facts.present, key=rulebook.kinds.index)
        if goals and not there and not self.want(Phrase("some", tuple(sorted(goals)))):
            return False
        words = either(there or sorted(goals) or [EDGE])
        if forms := actors & set(rulebook.players):
            if facts.form not in forms:
                ready = False
                if not self.want(Phrase("some", tuple(sorted(forms)))):
                    return False
            blockers = {
                k for k, r in harms(rulebook, facts.form, "blocked") if all(map(facts.meet, r.conditions))
            }
            if ready and rule.trigger == "touches" and there and set(there) <= blockers:
                ready = not any(self.overcome(kind) for kind in there)
            taken = any(e.word == "vanishes" and goals & set(rule.party(e)) for e in rule.effects)
            moving = any(rulebook.motion_of[kind].style != "still" for kind in goals)
            kept = taken and rule.does("gains", "fills", "becomes")
            self._say(f"{'catch' if moving else 'take' if kept else 'reach'} {words}{remark}")
            aim.touched |= set(there) if ready else set()
        elif tools := actors & self._tools:
            tool = min(tools)
            makers = [
                r
                for r in rulebook.rules
                if r.trigger == "always" and any(e.names == (tool,) for e in r.effects)
            ]
            needs = [c for c in makers[0].conditions if c.word == "has"] + [
                Phrase("some", makers[0].subjects)
            ]
            ready = ready and all(map(facts.meet, needs))
            if not all(map(self.want, needs)):
                return False
            self._say(f"hit {words} with {name(tool)}{remark}")
        else:
            there = sorted(actors & self._loads & facts.present)
            if not there:
                return False
            self._say(f"push {either(there)} to {words}{remark}")
            aim.cargo |= set(there) if ready else set()
            aim.depots |= goals if ready else set()
        aim.sought |= set(there) if ready else set()
        return True
