"""Scout: it experiments, keeps a rulebook, revises it on a surprise, and plans on nothing else."""

from collections.abc import Sequence
from itertools import chain
from random import Random

from rulescout.agents.agenda import Agenda
from rulescout.agents.buttons import Buttons
from rulescout.agents.experiments import EARN, SECOND_CONTACT, WIN
from rulescout.agents.intent import Intent
from rulescout.agents.knowledge import Knowledge
from rulescout.agents.pursuer import Pursuer
from rulescout.agents.pursuit import Pursuit
from rulescout.agents.puzzles import Puzzles
from rulescout.core.observation import Observation
from rulescout.learning.fit import NOTHING
from rulescout.plan.guide import same_aim
from rulescout.plan.pilot import STEPS_A_MOVE, Pilot
from rulescout.plan.subgoals import Aim
from rulescout.plan.survey import Survey, facts_of
from rulescout.rules.model import Model
from rulescout.rules.rulebook import Rulebook

# Things move and vanish, so the lie of the land is looked at again this often.
_SURVEY_MOVES = 10
# With no goal left, scout roams for this many moves, and the longer the less it has found of late.
_ROAMING_MOVES = 10
_MOST_GOALS_A_MOVE = 4
# Scout goes far out of its way to breed no hunters, until that has stalled it for this many moves.
_FEAR, _TIMID_MOVES = 4, 120


class Scout:
    """Call `begin`, then `act` and `observe` in turn."""

    def __init__(
        self, actions: Sequence[str], known: Rulebook = NOTHING, seed: int = 0, steps: int = STEPS_A_MOVE
    ) -> None:
        self._actions, self._random, self._steps = tuple(actions), Random(seed), steps
        self.knowledge = Knowledge(actions, known)
        self._agenda, self._buttons = Agenda(self.knowledge), Buttons(self.knowledge, self._random)
        self._puzzles = Puzzles(seed, steps)
        self._pursuer: Pursuer
        self._pursuit: Pursuit | None = None
        self._survey: Survey | None = None
        self._surveyed = self._roaming = self._stride = 0
        self._curious = self._roamed = False
        self._moved_on = False
        """Whether the last move showed a new contact or reached its goal, so another goal is in order."""
        self.experimented = False
        """Whether this episode has tried a contact for the first time."""
        self._aim: Aim | None = None
        self.intent = Intent(known, otherwise="Find out which object the buttons steer")
        """What the latest move was for."""

    def begin(self, seen: Observation, curious: bool = False) -> None:
        """While `curious`, experiments come before winning, and an episode with no more to teach is left."""
        self.knowledge.begin(seen)
        self._agenda.begin(curious)
        self._puzzles.begin()
        self._pursuer = Pursuer(Pilot(self._random.getrandbits(32), self._steps), self._puzzles, curious)
        self._pursuit = self._survey = None
        self._curious, self._roamed, self._roaming, self.experimented = curious, False, 0, False

    def fumble(self) -> str:
        """Any button."""
        return self._random.choice(self._actions)

    def act(self) -> str | None:
        """The next move, or None to leave the episode."""
        sidetracked = self._pursuit.goal is not WIN if self._pursuit else self._roamed
        if button := self._buttons.untried(idle=self._curious or sidetracked):
            self.intent = Intent(self.knowledge.rulebook, otherwise="Experiment: what does this button do?")
            return button
        for _ in range(0 if self._roaming else _MOST_GOALS_A_MOVE):
            if not self._orient():
                if self._curious and self._roamed:
                    return None
                self._roamed, self._roaming = True, _ROAMING_MOVES * max(1, self._agenda.barren)
                break
            if (action := self._pursue()) is not None:
                goal = self._pursuit.goal if self._pursuit else None
                self.intent = Intent(self.knowledge.rulebook, goal, self._aim)
                return self._actions[action]
        self.intent = Intent(self.knowledge.rulebook)
        return self._actions[self._roam()]

    def observe(self, action: str, seen: Observation) -> None:
        self._buttons.note(action)
        news, arrived = self.knowledge.observe(action, seen), self._pursuer.arrived
        goal, settled = self._pursuit.goal if self._pursuit else None, bool(self.knowledge.settled_for)
        self._pursuer.note(news, bool(goal) and self.knowledge.baffled and settled)
        self._moved_on = news or arrived
        if news:
            self._agenda.barren, self._roaming = -1, min(self._roaming, 1)
        if seen.outcome == "lose" and goal:
            self._agenda.failed(goal)
        if goal and goal is not WIN and arrived and not news:
            self._agenda.reached(goal)
        if news and not settled:
            self._agenda.reopen()
        self._surveyed += 1
        if (survey := self._survey) and (
            arrived
            or self._surveyed >= _SURVEY_MOVES
            or survey.rulebook != self.knowledge.rulebook
            or survey.facts != facts_of(self.knowledge.belief, survey.rulebook)
            or (news and goal is not WIN)
        ):
            self._survey = None

    def _orient(self) -> bool:
        """Keep the goal and its guide up to date, and say whether there is a goal."""
        if self._survey:
            return True
        survey, old = Survey(self.knowledge.rulebook, self.knowledge.belief), self._pursuit
        goals = self._agenda.goals(survey)
        # On the way to a goal, others come and go. Turning to each would reach none.
        unfinished = old.goal if old and old.goal is not WIN and survey.calm and not self._moved_on else None
        if unfinished and self._pursuer.pilot.winning:
            goals = chain([(unfinished, unfinished.supposed(survey.rulebook))], goals)
        aims = ((goal, rules, Aim() if goal.blind else survey.aim(rules)) for goal, rules in goals)
        goal, rules, aim = next((found for found in aims if found[2]), (WIN, NOTHING, None))
        if aim is None:
            self._pursuit = None
            return False
        model = old.model if old and old.model.rulebook == rules else Model(rules, self._actions)
        fear = _FEAR if not old or old.dry < _TIMID_MOVES else 1
        guide = survey.guide(aim, self._actions, fear, goal is EARN)
        self._survey, self._surveyed, self._aim = survey, 0, aim
        if old and old.goal == goal and same_aim(old.guide, guide):
            old.model, old.guide = model, guide
            return True
        if unfinished and unfinished != goal:
            self._agenda.reached(unfinished)
        dry = old.dry if old and old.goal == goal else 0
        self._pursuit = Pursuit(goal, model, guide, aim.waits and not goal.contacts, dry=dry)
        self._pursuer.turn(keep_win=bool(old and old.goal == goal))
        self._agenda.started(goal)
        self.experimented |= goal.tier <= SECOND_CONTACT
        return True

    def _pursue(self) -> int | None:
        """A move toward the goal, or None if it is given up."""
        assert self._pursuit and self._survey
        state = self.knowledge.belief.state(self._pursuit.model)
        action = self._pursuer.move(self._pursuit, state, self._survey.calm)
        if action is None:
            self._agenda.give_up(self._pursuit.goal)
            self._survey = self._pursuit = None
        return action

    def _roam(self) -> int:
        """Any move that the rules call safe, in strides, since a plain random walk gets nowhere."""
        if self._roaming == 1 and not self._curious:
            self._agenda.reopen()
        self._roaming = max(0, self._roaming - 1)
        state = self.knowledge.belief.state(self.knowledge.model)
        safe = self._pursuer.pilot.safe_moves(self.knowledge.model.simulator, state)
        # A learner that is stuck may be held back by a wrong fear, which only a test can lift.
        if self._curious and self._agenda.barren % 3 == 2:
            safe = list(range(len(self._actions)))
        if self._stride not in safe or self._random.random() < 0.4:
            self._stride = self._random.choice(safe)
        return self._stride
