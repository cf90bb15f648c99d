"""Moving toward the goal in hand, and telling when it has come to nothing."""

from collections import Counter
from collections.abc import Hashable

from rulescout.agents.experiments import SURVIVE, WIN
from rulescout.agents.pursuit import Pursuit
from rulescout.agents.puzzles import Puzzles
from rulescout.core.kernel import Words
from rulescout.plan.pilot import Pilot

# Without chance, an experiment is dropped after this many moves with nothing new, or this many with no plan.
_LONGEST_TRIAL, _LONGEST_DRIFT = 400, 4
# So is any goal after this many moves that went otherwise than planned and taught no rule.
_MOST_MISHAPS = 12


class Pursuer:
    """Serves for one episode."""

    def __init__(self, pilot: Pilot, puzzles: Puzzles, curious: bool) -> None:
        self.pilot, self._puzzles, self._curious = pilot, puzzles, curious
        self._spent = Counter[Hashable]()
        self._mishaps = 0
        self._biding = False
        self.arrived = False
        """Whether the last move was the end of a plan that reaches the goal for sure."""

    def turn(self, keep_win: bool) -> None:
        """The guide has changed, and perhaps the goal."""
        self._biding = False
        if not (keep_win and self.pilot.winning):
            self.pilot.forget()

    def note(self, news: bool, mishap: bool) -> None:
        self.arrived, self._mishaps = False, 0 if news else self._mishaps + mishap
        if news:
            self._spent.clear()

    def move(self, pursuit: Pursuit, state: Words, calm: bool) -> int | None:
        """A move toward the goal, or None if it should be given up."""
        simulator, pilot = pursuit.model.simulator, self.pilot
        if not (self._biding and calm):
            pilot.prepare(simulator, state, pursuit.guide, calm)
        if calm and (idle := self._think(pursuit, state)) is not None:
            return idle
        pursuit.note(pilot.worth(simulator, state, pursuit.guide), calm)
        pursuit.lost = pursuit.lost + 1 if pilot.aimless else 0
        self._spent[pursuit.goal.keys] += 1
        if self._is_futile(pursuit, calm):
            self._mishaps = 0
            pilot.forget()
            return None
        winning = pilot.winning
        action = pilot.proceed(simulator, state, pursuit.guide, calm, pursuit.daring)
        self.arrived = calm and winning and not pilot.winning
        return action

    def _think(self, pursuit: Pursuit, state: Words) -> int | None:
        """Look harder for a whole solution if the pilot has none. Returns a move with which to wait."""
        idle = None
        if not (pursuit.waits or self.pilot.winning or self.pilot.hopeless):
            if self._curious:
                self._puzzles.think(pursuit, state, self.pilot)
            else:
                idle = self._puzzles.bide(pursuit, state, self.pilot)
        if self._biding and idle is None:
            self.pilot.prepare(pursuit.model.simulator, state, pursuit.guide, True)
        self._biding = idle is not None
        return idle

    def _is_futile(self, pursuit: Pursuit, calm: bool) -> bool:
        goal = pursuit.goal
        if pursuit.waits and (goal is WIN or goal.endings == SURVIVE.endings):
            return False
        overlong = self._spent[goal.keys] > _LONGEST_TRIAL
        if calm and self._mishaps >= _MOST_MISHAPS:
            return True
        if calm and self.pilot.winning:
            return overlong and goal is not WIN
        if calm and (self._curious or goal is not WIN) and (overlong or pursuit.lost > _LONGEST_DRIFT):
            return True
        # With luck a better moment may yet come, and only a learner can start afresh.
        patience = goal.patience * (1 if self._curious or calm else 4)
        return not pursuit.waits and (self.pilot.hopeless or pursuit.stalled > patience)
