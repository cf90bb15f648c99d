"""Scout: it experiments, keeps a rulebook, revises it on a surprise, and plans on nothing else."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import replace
from random import Random

from rulescout.agents.experiments import SURVIVE, TOOL_CONTACT, WIN, Goal, Unknowns
from rulescout.core.observation import Observation
from rulescout.learning.evidence import Evidence
from rulescout.learning.fit import NOTHING, fit
from rulescout.plan.guide import Guide
from rulescout.plan.pilot import STEPS_A_MOVE, Pilot
from rulescout.plan.survey import Survey, facts_of
from rulescout.rules.belief import Belief, Surprise
from rulescout.rules.language import Phrase, Rule
from rulescout.rules.model import Model
from rulescout.rules.rulebook import Rulebook

# Each button is pressed this often at once, and then now and again while it has never done anything.
_FIRST_PRESSES, _MOST_PRESSES = 3, 12
# A refit that changes nothing doubles the wait before a surprise of its size may cause another.
_LONGEST_WAIT = {Surprise.SLIGHT: 128, Surprise.PERSONAL: 16}
# Things move and vanish, so the lie of the land is looked at again this often.
_SURVEY_MOVES = 10


class Scout:
    """Call `begin`, then `act` and `observe` in turn.

    While `curious`, experiments come before winning, and `act` returns None when an episode has no more to teach.
    """

    def __init__(
        self, actions: Sequence[str], known: Rulebook = NOTHING, seed: int = 0, steps: int = STEPS_A_MOVE
    ) -> None:
        self.rulebook = self._known = known
        self._actions, self._random, self._steps = tuple(actions), Random(seed), steps
        self._evidence = Evidence(actions, known.kinds)
        self._evidence.cases(known)
        self._unknowns = Unknowns(self._evidence, known)
        self._model = Model(known, actions)
        self._presses = Counter[tuple[str | None, str]]()
        self._waits = dict.fromkeys(_LONGEST_WAIT, 1)
        self._unfitted = 0
        self.settled_for = 0
        """For how many moves the rules have not changed."""
        self._barren = -1
        """How many episodes in a row have met nothing new."""

    def begin(self, seen: Observation, curious: bool = False) -> None:
        seen = self._evidence.vocabulary.translate(seen)
        self._evidence.begin(seen)
        self._belief, self._curious = Belief(seen), curious
        self._pilot = Pilot(self._random.getrandbits(32), self._steps)
        self._goal: Goal | None = None
        self._dropped: set[Hashable] = set()
        self._wary = not curious
        self._barren += 1
        self._floor = float("inf")
        self._survey: Survey | None = None
        self._best, self._worth, self._stalled, self._since_survey = 0.0, 0.0, 0, 0
        self._guide: Guide
        self._planning = self._model
        self.experimented = False
        """Whether this episode has tried a contact for the first time."""

    def act(self) -> str | None:
        if button := self._untried_button():
            return button
        for _ in range(8):
            if not self._orient():
                break
            assert self._goal and self._survey
            state = self._belief.state(self._planning)
            simulator = self._planning.simulator
            worth = self._pilot.worth(simulator, state, self._guide)
            # Things may be arriving faster than they go, so a leap counts even if it sets no record.
            advanced = worth > self._best + 0.5 or worth > self._worth + self._guide.leap / 2
            self._best, self._stalled = (worth, 0) if advanced else (self._best, self._stalled + 1)
            self._worth = worth
            # Waiting for a quite safe moment can take for ever, and that loses too.
            daring = 0 if self._goal.endings == SURVIVE.endings else min(0.15, 0.025 * (self._stalled // 50))
            action = self._pilot.choose(simulator, state, self._guide, self._survey.calm, daring)
            hopeless = self._pilot.hopeless and not any(
                c.word == "late"
                for e in self._planning.rulebook.endings
                for c in e.conditions
                if e.outcome == "win"
            )
            if not hopeless and (self._stalled <= self._goal.patience or self._waiting):
                return self._actions[action]
            self._give_up()
        return (
            None
            if self._curious and self._belief.seen.tick > 10 * max(self._barren, 0)
            else self._random.choice(self._actions)
        )

    def observe(self, action: str, seen: Observation) -> None:
        seen = self._evidence.vocabulary.translate(seen)
        self._presses[self._belief.form, action] += 1
        self._evidence.add(action, seen)
        surprise = self._belief.update(self._model, action, seen)
        self._unfitted += 1
        self.settled_for += 1
        self._since_survey += 1
        self._evidence.digest()
        news = self._unknowns.note()
        self._barren = -1 if news and self._goal != SURVIVE else self._barren
        if seen.outcome != "running":
            if seen.outcome == "lose" and self._goal:
                self._unknowns.failures.update(self._goal.keys)
            if self._curious:
                self.revise()
        elif len(seen.kinds) > len(self.rulebook.kinds):
            self.revise()
        elif surprise and (news or self._unfitted >= self._waits[surprise]):
            changed = self.revise()
            self._waits[surprise] = 1 if changed else min(2 * self._waits[surprise], _LONGEST_WAIT[surprise])
        if self._survey and (
            facts_of(self._belief) != self._survey.facts or (news and self._goal is not WIN)
        ):
            self._survey = None

    def revise(self) -> bool:
        """Fit the rulebook to all the evidence, and say whether more than its numbers changed."""
        before, self._unfitted = self.rulebook, 0
        self.rulebook = fit(self._evidence, self._known, before)
        if self.rulebook != before:
            self._model, self._survey = Model(self.rulebook, self._actions), None
        changed = _outline(self.rulebook) != _outline(before)
        self.settled_for = 0 if changed else self.settled_for
        return changed

    def _untried_button(self) -> str | None:
        form = self._belief.form
        if form in self._known.players and len(self._evidence.moments):
            return None
        if (
            not len(self._evidence.moments)
            and self._known.motions
            and set(self._belief.seen.kinds) <= set(self._known.kinds)
        ):
            return None
        motion = self.rulebook.motion_of.get(form or "")
        working = {button for button, _ in motion.buttons} if motion else set()
        working |= {
            c.names[0]
            for r in self.rulebook.rules
            if form in r.subjects and r.chance == 1
            for c in r.conditions
            if c.word == "pressed"
        }
        least = (
            _MOST_PRESSES
            if self._random.random() < 0.15 or not working
            else 1
            if working and len(self._evidence.forms) > 1
            else _FIRST_PRESSES
        )
        untried = [a for a in self._actions if a not in working and self._presses[form, a] < least]
        return self._random.choice(untried) if untried else None

    def _orient(self) -> bool:
        """Keep the goal and its guide up to date, and say whether there is a goal."""
        if self._survey and self._since_survey < _SURVEY_MOVES:
            return True
        survey = self._survey = Survey(self.rulebook, self._belief)
        self._since_survey = 0
        for goal in self._goals(survey):
            supposed = goal.supposed(self._warily(survey) if self._wary else self.rulebook)
            if aim := survey.aim(supposed):
                break
        else:
            self._survey = self._goal = None
            self._dropped.clear()
            return False
        guide = survey.guide(aim, self._actions)
        same = goal == self._goal and (guide.worth.tolist(), guide.roles.tolist()) == (
            self._guide.worth.tolist(),
            self._guide.roles.tolist(),
        )
        if not same:
            self._pilot.forget()
            self._best, self._stalled = -1e18, 0 if goal != self._goal else self._stalled
        if supposed != self._planning.rulebook:
            self._planning = Model(supposed, self._actions)
        self._goal, self._guide = goal, guide
        self._waiting = aim.waits and not goal.rules
        self.experimented |= goal.tier <= TOOL_CONTACT
        return True

    def _goals(self, survey: Survey) -> list[Goal]:
        """The goals to try, best first."""
        can_win = survey.aim(self.rulebook) is not None and WIN.keys[0] not in self._dropped
        if can_win and not self._curious:
            return [WIN]
        goals = (
            [*self._unknowns.goals(survey), *[WIN] * can_win] if len(self._evidence.moments) else [SURVIVE]
        )
        goals = sorted((g for g in goals if not self._dropped.issuperset(g.keys)), key=self._rank)
        if self._curious:
            # A way to win that failed here may work from a fresh start, which costs nothing.
            # And outlasting a game takes long, so it waits until other levels have nothing to offer either.
            waiting = () if self._barren >= 2 or self._goal == SURVIVE else SURVIVE.keys
            return [goal for goal in goals if self._rank(goal) <= self._floor and goal.keys != waiting]
        return [goal for goal in goals if goal.keys != SURVIVE.keys or not self._dropped]

    def _rank(self, goal: Goal) -> float:
        return (
            goal.tier + min(self._unknowns.failures["win"], 2) * 0.4
            if goal is WIN
            else self._unknowns.rank(goal)
        )

    def _give_up(self) -> None:
        assert self._goal
        if self._wary:
            self._wary = False
        else:
            self._dropped.update(self._goal.keys)
            self._unknowns.failures.update(self._goal.keys)
            if not self._goal.rules:
                self._floor = min(self._floor, self._rank(self._goal) + (4 if self._goal is WIN else 0))
        self._survey = self._goal = None

    def _warily(self, survey: Survey) -> Rulebook:
        """The rules, supposing that whatever the avatar has never touched, and need not, is deadly."""
        rulebook, form = self.rulebook, survey.facts.form
        aim = survey.aim(rulebook)
        if form is None or aim is None:
            return rulebook
        harmless = {*aim.sought, *rulebook.players, *rulebook.made_by(form)}
        strange = tuple(
            kind
            for kind in rulebook.kinds
            if kind not in harmless
            and all(self._unknowns.untested(player, kind) for player in rulebook.players)
        )
        fear = Rule((form,), "touches", strange, (Phrase("lose"),))
        return replace(rulebook, rules=(*rulebook.rules, fear)) if strange else rulebook


def _outline(rulebook: Rulebook) -> Hashable:
    """A rulebook without its estimated chances."""
    motions = frozenset(replace(motion, keeps=0) for motion in rulebook.motions)
    return (
        motions,
        frozenset(replace(rule, chance=rule.chance == 1) for rule in rulebook.rules),
        rulebook.endings,
    )
