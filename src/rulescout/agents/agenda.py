"""Which goal to pursue: the known way to win, or the most promising experiment."""

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import replace

from rulescout.agents.experiments import EARN, PREPARING, SURVIVE, WIN, Goal, experiments
from rulescout.agents.knowledge import Knowledge
from rulescout.plan.subgoals import FATAL, harms
from rulescout.plan.survey import Survey
from rulescout.rules.language import Phrase, Rule
from rulescout.rules.rulebook import Rulebook

_LOSS = (Phrase("lose"),)
# How many tiers a failure sets an experiment back.
_SETBACK = 2
# Outlasting a game takes long, so it waits until this many episodes in a row have met nothing new.
_BARREN_EPISODES = 3
_MOST_TIMES_REACHED = 2
_STICKY = 0.35


def _cautious(rulebook: Rulebook) -> Rulebook:
    """A player for points is in no hurry. It supposes that buttons often stick, and keeps off killers."""
    motions = tuple(replace(m, sticks=max(m.sticks, _STICKY)) if m.sticks else m for m in rulebook.motions)
    fears = (
        Rule((form,), "steps on", (kind,), _LOSS)
        for form in rulebook.players
        for kind, rule in harms(rulebook, form, *FATAL)
        if not rule.conditions and rulebook.motion_of[kind].style != "still"
    )
    return replace(rulebook, motions=motions, rules=(*rulebook.rules, *fears))


class Agenda:
    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        self._failures = Counter[Hashable]()
        self.barren = -1
        """How many episodes in a row, before this one, have met nothing new."""
        self._curious = self._wary = self._may_wait = False
        self._dropped: set[Hashable] = set()
        self._prepared: set[Hashable] = set()
        self._reached = Counter[Hashable]()
        self._floor = 0.0

    def begin(self, curious: bool) -> None:
        self.barren += 1
        # A preparation that was made and led to no win is that much less worth making again.
        self._failures.update(self._prepared)
        self._prepared, self._reached = set(), Counter()
        self._curious, self._wary = curious, not curious
        self._may_wait = not curious or self.barren >= _BARREN_EPISODES
        self.reopen()

    def reopen(self) -> None:
        """Allow again the goals that were given up in this episode."""
        self._dropped, self._floor = set(), float("inf")

    def goals(self, survey: Survey) -> Iterator[tuple[Goal, Rulebook]]:
        """The goals to try, best first, each with the rules to plan on."""
        rulebook = survey.rulebook
        if not self._curious and self._dropped.isdisjoint(WIN.keys):
            yield WIN, self._warily(survey) if self._wary else rulebook
        for goal in sorted([WIN, *experiments(self._knowledge, survey, self._failures)], key=self._rank):
            # Waiting is no way out once a way to win has failed.
            idle = goal.keys == SURVIVE.keys and (not self._may_wait or WIN.keys[0] in self._dropped)
            if not idle and not self._dropped.issuperset(goal.keys) and self._rank(goal) <= self._floor:
                yield goal, goal.supposed(_cautious(rulebook) if goal is EARN else rulebook)

    def started(self, goal: Goal) -> None:
        if goal.tier == PREPARING:
            self._prepared.update(goal.keys)

    def reached(self, goal: Goal) -> None:
        """A goal was met or left, and nothing new came of it. That must not go on over and over."""
        self._reached.update(goal.keys)
        spent = [key for key in goal.keys if self._reached[key] >= _MOST_TIMES_REACHED]
        self._dropped.update(spent)
        self._failures.update(spent)

    def failed(self, goal: Goal) -> None:
        self._failures.update(goal.keys)

    def give_up(self, goal: Goal) -> None:
        if self._wary:
            self._wary = False
            return
        self._dropped.update(goal.keys)
        self.failed(goal)
        # A way to win that failed here may work from a fresh start, which costs a learner nothing.
        if self._curious and not goal.contacts and goal.tier != PREPARING:
            self._floor = min(self._floor, self._rank(goal) + (2 * _SETBACK if goal is WIN else 0))

    def _rank(self, goal: Goal) -> float:
        failures = min(self._failures[key] for key in goal.keys)
        return goal.tier + (0.6 * min(failures, 2) if goal is WIN else _SETBACK * failures)

    def _warily(self, survey: Survey) -> Rulebook:
        """The rules, supposing the worst of what is not known."""
        rulebook, form, aim = survey.rulebook, survey.facts.form, survey.aim(survey.rulebook)
        if form is None or aim is None:
            return rulebook
        needed = {*aim.touched, *aim.cargo, *rulebook.players, *rulebook.tools_of(form)}
        return replace(rulebook, rules=(*rulebook.rules, *self._fears(rulebook, form, needed)))

    def _fears(self, rulebook: Rulebook, form: str, needed: set[str]) -> Iterator[Rule]:
        untested = self._knowledge.contacts.untested
        for kind in rulebook.kinds:
            if kind not in needed and all(untested(player, kind) for player in rulebook.players):
                yield Rule((form,), "touches", (kind,), _LOSS)
                if kind not in rulebook.predictable:
                    yield Rule((form,), "runs into", (kind,), _LOSS)
        walls = tuple(kind for kind, _ in harms(rulebook, form, "blocked") if kind not in needed)
        for kind, rule in harms(rulebook, form, *FATAL):
            # A killer may strike even where its step is then blocked. Few deaths can tell.
            if not rule.conditions and rule.chance == 1 and kind not in rulebook.predictable:
                yield Rule((form,), "runs into", (kind,), _LOSS)
            # Where the avatar lives only by being on something, a bump may knock it off.
            if walls and any(condition.word == "off" for condition in rule.conditions):
                yield Rule((form,), "runs into", walls, _LOSS, (Phrase("on", (kind,)),))
