"""What is still unknown, as experiments. Each is a guess at a way to win, so one planner serves for all."""

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from rulescout.learning.evidence import Evidence
from rulescout.learning.reading import names_in
from rulescout.plan.subgoals import Reasoner, harms
from rulescout.plan.survey import Survey
from rulescout.rules.language import REMOVALS, Ending, Phrase, Rule, Trigger
from rulescout.rules.layout import MOST_RESOURCES
from rulescout.rules.rulebook import Rulebook

_WIN = (Phrase("win"),)
_FOR_EVER = Ending("win", (Phrase("late", (), (10**8,)),))

# The order in which goals are tried. Each failure sets a goal back by `_SETBACK`.
FIRST_CONTACT, TOOL_CONTACT, WINNING, RETEST, CLEARING, LAST_RETEST, SURVIVING, CLEARING_AGAIN = (
    0,
    1,
    2,
    3,
    4,
    6,
    7,
    8,
)
_SETBACK = 2


@dataclass(frozen=True)
class Goal:
    tier: float
    keys: tuple[Hashable, ...]
    """What it would settle. A failure counts against each."""
    rules: tuple[Rule, ...] = ()
    endings: tuple[Ending, ...] = ()
    patience: int = 40
    """For how many moves it may come no nearer."""

    def supposed(self, rulebook: Rulebook) -> Rulebook:
        """The rules, as they would be if reaching this goal were the only way to win."""
        if not self.rules and not self.endings:
            return rulebook
        rules = tuple(rule for rule in rulebook.rules if not rule.does("win"))
        endings = tuple(ending for ending in rulebook.endings if ending.outcome == "lose")
        return replace(rulebook, rules=rules + self.rules, endings=endings + self.endings)


WIN = Goal(WINNING, ("win",), patience=150)
SURVIVE = Goal(SURVIVING, ("survive",), endings=(_FOR_EVER,), patience=2500)


class Unknowns:
    """Keeps what has been tried, and lists what is worth trying next."""

    def __init__(self, evidence: Evidence, known: Rulebook) -> None:
        self._evidence, self._known = evidence, known
        self.failures = Counter[Hashable]()
        self._richest: dict[tuple[str, str], np.ndarray[tuple[int, ...], np.dtype[np.int32]]] = {}
        self._overlapped: set[str] = set()
        self._met: set[tuple[str, str]] = set()
        self._noted: set[Hashable] = set()

    def note(self) -> bool:
        """Take in the contacts of the latest tick, and say whether any was new."""
        evidence, cases = self._evidence, self._evidence.latest
        held, news = evidence.moments["held0"][-1], False
        cases = cases[(cases["early_sure"] | cases["late_maybe"] | cases["struck"]) != 0]
        for case in {*cases[["kind", "steered", "early_sure", "late_maybe", "struck"]].tolist()}:
            kind, steered, early, late, struck = case
            if (key := (case, held.tobytes() if steered else b"")) in self._noted:
                continue
            self._noted.add(key)
            mover = evidence.kinds[kind]
            for other in names_in(evidence, np.array([early | late | struck])):
                news |= (mover, other) not in self._met
                self._met |= {(mover, other), (other, mover)}
                if steered:
                    richest = self._richest.get((mover, other), held)
                    news |= (held > richest).any()
                    self._richest[mover, other] = np.maximum(richest, held)
            if steered and (fresh := set(names_in(evidence, np.array([late]))) - self._overlapped):
                self._overlapped, news = self._overlapped | fresh, True
        return bool(news)

    def untested(self, mover: str, kind: str) -> bool:
        if (mover, kind) in self._met:
            return False
        return (mover, kind) in self._known.untested or not {mover, kind} <= set(self._known.kinds)

    def rank(self, goal: Goal) -> float:
        return goal.tier + _SETBACK * min(self.failures[key] for key in goal.keys)

    def goals(self, survey: Survey) -> Iterator[Goal]:
        """The experiments that can be tried from here."""
        tiers: dict[tuple[float, int], list[tuple[str, Trigger, str]]] = {}
        for tier, *contact in self._contacts(survey):
            tiers.setdefault((tier, self.failures[tuple(contact)]), []).append(tuple(contact))  # type: ignore[arg-type]
        for (tier, _), contacts in tiers.items():
            rules = tuple(Rule((mover,), trigger, (kind,), _WIN) for mover, trigger, kind in contacts)
            yield Goal(tier, tuple(contacts), rules)
        yield from self._clearings(survey)
        endings = survey.rulebook.endings
        if not any(condition.word == "late" for ending in endings for condition in ending.conditions):
            # Outlasting a game is no feat unless it can be lost.
            yield SURVIVE if endings else replace(SURVIVE, tier=SURVIVING + 5)

    def _contacts(self, survey: Survey) -> Iterator[tuple[float, str, Trigger, str]]:
        rulebook, facts = survey.rulebook, survey.facts
        if facts.form is None:
            return
        tools = rulebook.made_by(facts.form)
        loads = [kind for kind in rulebook.shoved_by(facts.form, *tools) if kind in facts.present]
        deadly = {
            k
            for k, r in harms(rulebook, facts.form, "vanishes", "lose")
            if all(map(facts.meet, r.conditions))
        }
        held = np.zeros(MOST_RESOURCES, np.int32)
        held[: len(self._evidence.resources)] = [facts.held.get(name, 0) for name in self._evidence.resources]
        for kind in rulebook.kinds:
            if kind not in facts.present or kind in rulebook.players or kind in tools:
                continue
            yield from ((TOOL_CONTACT, tool, "touches", kind) for tool in tools if self.untested(tool, kind))
            if not survey.reachable(kind):
                continue
            still = rulebook.motion_of[kind].style == "still"
            yield from (
                (TOOL_CONTACT, load, "runs into", kind)
                for load in loads
                if still and self._open(survey, load, kind)
            )
            if kind in deadly:
                continue
            richest = self._richest.get((facts.form, kind))
            if self.untested(facts.form, kind):
                yield FIRST_CONTACT, facts.form, "runs into", kind
            elif not still and kind not in self._overlapped and not self._known.motions:
                # It stops the avatar, but what if it is the one that moves?
                yield TOOL_CONTACT, facts.form, "touches", kind
            elif (
                still
                and richest is not None
                and (held > richest).any()
                and not _removable(rulebook, kind, facts.form)
            ):
                yield RETEST if (held > 2 * richest).any() else LAST_RETEST, facts.form, "runs into", kind

    def _open(self, survey: Survey, load: str, kind: str) -> bool:
        if load != kind:
            return self.untested(load, kind)
        return survey.count(kind) > 1 and (load, kind) not in self._met and not self._known.motions

    def _clearings(self, survey: Survey) -> Iterator[Goal]:
        """Guesses that the game is won once a kind is gone."""
        rulebook, moments = survey.rulebook, self._evidence.moments
        running = moments["present"][moments["outcome"] == 0]
        for number, kind in enumerate(self._evidence.kinds):
            gone = Phrase("none", (kind,))
            fatal = Ending("lose", (gone,)) in rulebook.endings
            if kind in survey.facts.present and kind not in rulebook.players and not fatal:
                reasoner = Reasoner(rulebook, survey.facts)
                if reasoner.want(gone) and reasoner.aim.sought:
                    refuted = (running >> number & 1 == 0).any()
                    tier = (CLEARING_AGAIN if refuted else CLEARING) + min(survey.count(kind) / 40, 5)
                    yield Goal(tier, (gone,), endings=(Ending("win", (gone,)),), patience=100)


def _removable(rulebook: Rulebook, kind: str, form: str) -> bool:
    rules = (rule for rule in rulebook.rules if form in rule.subjects + rule.others)
    return any(
        effect.word in REMOVALS and kind in rule.party(effect) for rule in rules for effect in rule.effects
    )
