"""Scout at work: a course of learning, and one episode of play."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from math import inf

from rulescout.agents.scout import Scout
from rulescout.agents.view import OutOfMovesError, OverrunError, View
from rulescout.core.observation import Observation

Watch = Callable[[], None]

# Thinking matters less while learning, where a lost game is one more lesson.
LEARNING_STEPS = 1000
_SETTLED_MOVES = 600
# A level that has bred this many more objects has nothing to teach that is worth the time.
_RUNAWAY = 1000
_MOST_ROUNDS = 12
_LOSSES_A_LEVEL = 5


def run_episode(view: View, scout: Scout, level: int, curious: bool, watch: Watch) -> Observation:
    """Play until the game ends or a curious scout has no more to learn from it. `watch` sees each move."""
    seen = view.reset(level)
    # Until it is known which object the buttons steer, nothing else can be read.
    while seen.avatar is None and seen.outcome == "running" and not scout.knowledge.rulebook.players:
        seen = view.step(scout.fumble())
        watch()
    if seen.outcome != "running":
        return seen
    if seen.tick and curious:
        seen = view.reset(level)
    scout.begin(seen, curious)
    crowd = len(seen.table) + _RUNAWAY if curious else inf
    while seen.outcome == "running" and len(seen.table) < crowd and (action := scout.act()) is not None:
        seen = view.step(action)
        scout.observe(action, seen)
        watch()
    return seen


def explore(view: View, scout: Scout, watch: Watch) -> None:
    """Go round the levels until each has been won and the rules have settled, or the moves run out."""
    wins, losses = Counter[int](), Counter[int]()
    waiting = list(view.levels)
    with suppress(OutOfMovesError):
        while waiting:
            level = waiting.pop(0)
            won = False
            with suppress(OverrunError):
                won = run_episode(view, scout, level, True, watch).outcome == "win"
            if won or scout.knowledge.may_revise:
                scout.knowledge.revise()
            won &= scout.knowledge.rulebook.winnable
            wins[level] += won
            # A loss counts only once there is a way to win and nothing else to try.
            losses[level] += not won and wins.total() > 0
            if not wins[level] and losses[level] < _LOSSES_A_LEVEL + 10 * scout.experimented:
                waiting.append(level)
            # Rare contacts show only in the course of play.
            if (
                not waiting
                and scout.knowledge.settled_for < _SETTLED_MOVES
                and wins.total() + losses.total() < _MOST_ROUNDS * len(view.levels)
            ):
                waiting = list(view.levels)
    scout.knowledge.revise()
