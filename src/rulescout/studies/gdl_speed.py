"""How fast a GDL game runs on one core."""

import os
import time
from functools import partial
from typing import NamedTuple

from rulescout.core.errors import InputError
from rulescout.studies.speed import measure
from rulescout.worlds.gdl.engines import Engine
from rulescout.worlds.gdl.game import GdlGame

_ENDLESS = 2**60


class GameSpeed(NamedTuple):
    """Rates are per second of CPU time, and leave compiling out."""

    steps_per_second: float
    """In random playouts to the end of the game, many at a time."""
    single_steps_per_second: float
    """In the planners' simulator."""
    clone_steps_per_second: float
    build_seconds: float
    grounded: bool


def cpu_seconds() -> float:
    """Those of the grounder's process count too, where the system tells them."""
    return time.process_time() + os.times().children_user + os.times().children_system


def measure_game(game: GdlGame, seconds: float = 1.0) -> GameSpeed:
    """The speeds of a game that has not been grounded yet, each over about `seconds`."""
    began = cpu_seconds()
    game.with_engine(lambda engine: None)
    built = cpu_seconds() - began
    if game.terminal(game.initial):
        raise InputError("is over before the first move, so there is nothing to time", game.rulesheet.source)
    game.playouts(1)  # This compiles the kernels, and finds an endless game out.
    return game.with_engine(partial(_measure, game, seconds, built))


def _measure(game: GdlGame, seconds: float, built: float, engine: Engine) -> GameSpeed:
    began = time.thread_time()
    for played in engine.play_out(game.initial, _ENDLESS, 0):
        if (spent := time.thread_time() - began) > seconds and played.moves:
            break
    single = measure(engine.simulator(0), engine.encode(game.initial, 0), seconds)
    rates = played.moves / spent, single.steps_per_second, single.clone_steps_per_second
    return GameSpeed(*rates, round(built, 3), engine.grounded)
