"""The planners by name. Each compiles as it is imported, so none is imported until it is asked for."""

from collections.abc import Callable
from importlib import import_module

from rulescout.core.errors import InputError, unknown
from rulescout.plan.budget import Budget, Planner

PLANNERS = {
    "scout": "unaided.UnaidedScout",
    "patient": "patient.Patient",
    "mcts": "mcts.Mcts",
    "open-loop": "open_loop.OpenLoopMcts",
    "genetic": "genetic.Genetic",
    "breadth-first": "breadth_first.BreadthFirst",
    "influence": "influence_mcts.InfluenceMcts",
    "influence-paths": "influence_mcts.MendedInfluenceMcts",
}
MAPPERS = ("influence", "influence-paths")
"""The planners that keep an influence map."""
_SAVERS = ("scout", "patient")
# They lay out room for dozens of moves' steps at once.
_MOST_SAVED_STEPS = 1_000_000


def check_planner(name: str, budget: Budget | None = None) -> None:
    if name not in PLANNERS:
        raise InputError(f"{unknown('planner', name, PLANNERS)} (planners: {', '.join(PLANNERS)})")
    if name in _SAVERS and budget and budget.milliseconds is not None:
        raise InputError(f"the {name} planner saves steps from move to move, so it takes no limit in time")
    if name in _SAVERS and budget and budget.steps > _MOST_SAVED_STEPS:
        raise InputError(f"the {name} planner takes at most {_MOST_SAVED_STEPS:,} steps a move")


def planner_named(name: str) -> Callable[[int, Budget], Planner]:
    """What makes the planner of an episode from a seed and a budget."""
    check_planner(name)
    module, maker = PLANNERS[name].split(".")
    found: Callable[[int, Budget], Planner] = getattr(import_module(f"rulescout.plan.{module}"), maker)
    return found
