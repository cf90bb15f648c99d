"""`rulescout bench`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Option

from rulescout.cli.options import Game, Json, Level
from rulescout.core.files import name_of


def bench(
    game: Game,
    rules: Annotated[
        Path | None, Option(metavar="FILE", help="Time this rulebook's engine, not the true one.")
    ] = None,
    level: Level = 0,
    seconds: Annotated[float, Option(metavar="S", min=0, help="CPU time for each figure.")] = 1.0,
    as_json: Json = False,
) -> None:
    """Measure a simulator's speed on one core."""
    from rulescout.worlds.make import is_rulesheet, make

    if is_rulesheet(game):
        from rulescout.cli.match import bench_game, refuse

        refuse({"--rules": rules, "--level": level})
        bench_game(game, seconds, as_json)
        return
    from rulescout.cli.screen import ensure_compiled, out, progress
    from rulescout.core.simulator import Simulated
    from rulescout.rules.model import simulate
    from rulescout.rules.parser import load

    world, rulebook = make(game), load(rules) if rules else None
    ensure_compiled()
    from rulescout.studies.speed import measure

    seen = world.reset(level, 0)
    assert isinstance(world, Simulated)
    model = simulate(rulebook, world.actions, seen) if rulebook else (world.simulator(), world.state())
    with progress() as bars:
        bars.add_task("Timing random rollouts", total=None, completed=1, unit="level")
        speed = measure(*model, seconds)
    if as_json:
        engine = "learned" if rulebook else "true"
        print(json.dumps({"game": name_of(game), "level": level, "engine": engine} | asdict(speed)))
    else:
        out.print(f"{speed.steps_per_second:,.0f} steps a second")
        out.print(f"{speed.clone_steps_per_second:,.0f} steps a second with a clone before each")
