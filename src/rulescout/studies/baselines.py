"""The papers' agents under the standard test. Each is a module with a `learn` and a `play`."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any, Protocol, cast

from rulescout.agents.chance import roam
from rulescout.agents.view import OutOfMovesError, Referee, View
from rulescout.core.errors import InputError
from rulescout.core.trace import Trace
from rulescout.studies.standard import MOVES, learning_seed, split_levels
from rulescout.worlds.make import Game, make

if TYPE_CHECKING:
    from rulescout.learning.bases.forward import ForwardModel


class Baseline(Protocol):
    def learn(self, view: View, moves: int, seed: int) -> Any:
        """A model, which has `lines`."""

    def play(self, view: View, model: Any, level: int, seed: int) -> None: ...


@cache
def baseline(name: str) -> Baseline:
    """An agent whose kernels are loaded, so that this is not counted as any game's time."""
    agent, world = cast(Baseline, import_module(f"rulescout.agents.{name}")), make("crypt")
    lesson, trial = Referee(world, [0], 200, 0), Referee(world, [0], 20, 0)
    model = agent.learn(lesson.view, 200, 0)
    with suppress(OutOfMovesError):
        agent.play(trial.view, model, 0, 0)
    return agent


def approximate(
    world: Game | Trace, levels: Sequence[int] | None = None, moves: int = MOVES, seed: int = 0
) -> "ForwardModel":
    """The three knowledge bases, from a trace or from random play of `levels` (the first three)."""
    from rulescout.learning.bases.forward import ForwardModel

    if isinstance(world, Trace):
        return ForwardModel.of(world)
    if moves < 0:
        raise InputError(f"moves cannot be negative, as {moves} is")
    world = make(world)
    referee = Referee(world, split_levels(world)[0] if levels is None else levels, moves, learning_seed(seed))
    return ForwardModel.of(roam(referee.view, moves, seed))
