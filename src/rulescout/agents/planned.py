"""Playing an episode with a planner, on the world's true model or on a rulebook's."""

from collections.abc import Callable
from typing import Protocol

from rulescout.agents.view import View
from rulescout.core.kernel import Words
from rulescout.core.observation import Observation
from rulescout.core.simulator import Simulated, Simulator, header_of
from rulescout.core.vocabulary import Vocabulary
from rulescout.plan.budget import Planner
from rulescout.rules.belief import Belief
from rulescout.rules.model import Model
from rulescout.rules.rulebook import Rulebook


class Source(Protocol):
    """Where a planner gets its model."""

    def follow(self, action: str | None, seen: Observation) -> tuple[Simulator, Words]:
        """The model and the state of `seen`, which `action` led to. At the start there is no action."""


class TrueModel:
    def __init__(self, world: Simulated) -> None:
        self._world = world

    def follow(self, action: str | None, seen: Observation) -> tuple[Simulator, Words]:
        state = self._world.state()
        header_of(state).random = 0  # Not even a careless planner may see the real future.
        return self._world.simulator(), state


class RuleModel:
    """The rules as they are written. A surprise revises nothing."""

    def __init__(self, rules: Rulebook, actions: tuple[str, ...]) -> None:
        self._model, self._vocabulary = Model(rules, actions), Vocabulary(rules.kinds)

    def follow(self, action: str | None, seen: Observation) -> tuple[Simulator, Words]:
        seen = self._vocabulary.translate(seen)
        if action is None:
            self._belief = Belief(seen)
        else:
            self._belief.update(self._model, action, seen)
        state = self._belief.state(self._model)
        return self._model.simulator, state


def run_planner(view: View, source: Source, planner: Planner, level: int, watch: Callable[[], None]) -> None:
    """Play until the game ends. `watch` sees each move."""
    action, seen = None, view.reset(level)
    while seen.outcome == "running":
        simulator, state = source.follow(action, seen)
        action = simulator.actions[planner.choose(simulator, state)]
        seen = view.step(action)
        watch()
