"""Scout at work: a course of learning, and one episode of play."""

from collections import Counter
from collections.abc import Callable

from rulescout.agents.scout import Scout
from rulescout.agents.view import OutOfMovesError, View
from rulescout.core.observation import Observation

Watch = Callable[[], None]

# Thinking matters less while learning, where a lost game is one more lesson.
LEARNING_STEPS = 1000
_WINS_A_LEVEL = 2
_LOSSES_A_LEVEL = 5


def run_episode(view: View, scout: Scout, level: int, curious: bool, watch: Watch) -> Observation:
    """Play until the game ends or a curious scout has no more to learn from it. `watch` sees each move."""
    seen = view.reset(level)
    scout.begin(seen, curious)
    while seen.outcome == "running" and (action := scout.act()) is not None:
        seen = view.step(action)
        scout.observe(action, seen)
        watch()
    return seen


def explore(view: View, scout: Scout, watch: Watch) -> None:
    """Go round the levels until each has been won and holds nothing new, or the moves run out."""
    wins, losses = Counter[int](), Counter[int]()
    open_levels = list(view.levels)
    try:
        while open_levels:
            for level in list(open_levels):
                won = run_episode(view, scout, level, True, watch).outcome == "win"
                wins[level] += won
                # A loss counts only once there is a way to win and nothing else to try.
                losses[level] += not won and wins.total() > 0
                if wins[level] >= _WINS_A_LEVEL or losses[level] >= _LOSSES_A_LEVEL + 10 * scout.experimented:
                    open_levels.remove(level)
    except OutOfMovesError:
        pass
    scout.revise()
