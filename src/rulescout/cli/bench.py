"""`rulescout bench`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Option

from rulescout.cli.options import Game, Json, Level
from rulescout.core.errors import InputError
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
        from rulescout.cli.match import refuse

        refuse({"--rules": rules, "--level": level})
        _bench_rulesheet(game, seconds, as_json)
        return
    from rulescout.cli.screen import ensure_compiled, out, progress
    from rulescout.core.simulator import Simulated
    from rulescout.core.world import check_levels
    from rulescout.rules.model import simulate
    from rulescout.rules.parser import load

    world, rulebook = make(game), load(rules) if rules else None
    check_levels(world, [level])
    if not (rulebook or isinstance(world, Simulated)):
        raise InputError("has no true engine to time; learn its rules and pass them as --rules", game)
    ensure_compiled()
    from rulescout.studies.speed import measure

    seen = world.reset(level, 0)
    if rulebook:
        model = simulate(rulebook, world.actions, seen)
    else:
        assert isinstance(world, Simulated)
        model = world.simulator(), world.state()
    with progress() as bars:
        bars.add_task("Timing random rollouts", total=None, completed=1, unit="level")
        speed = measure(*model, seconds)
    if as_json:
        engine = "learned" if rulebook else "true"
        print(json.dumps({"game": name_of(game), "level": level, "engine": engine} | asdict(speed)))
    else:
        out.print(f"{speed.steps_per_second:,.0f} steps a second")
        out.print(f"{speed.clone_steps_per_second:,.0f} steps a second with a clone before each")


def _bench_rulesheet(name: str, seconds: float, as_json: bool) -> None:
    from rulescout.cli.match import note_if_ungrounded
    from rulescout.cli.screen import out, progress
    from rulescout.studies.gdl_speed import measure_game
    from rulescout.worlds.gdl.game import GdlGame

    with progress() as bars:
        bars.add_task("Timing random playouts", total=None, completed=1, unit="game")
        speed = measure_game(game := GdlGame(name), seconds)
    note_if_ungrounded(game)
    if as_json:
        engine = "network" if speed.grounded else "prover"
        print(json.dumps({"game": name_of(name), "level": 0, "engine": engine} | speed._asdict()))
        return
    out.print(
        f"{speed.steps_per_second:,.0f} steps a second in random playouts{', 512 at a time' * speed.grounded}"
    )
    out.print(f"{speed.single_steps_per_second:,.0f} steps a second in the planners' simulator")
    out.print(f"{speed.clone_steps_per_second:,.0f} steps a second with a clone before each")
    out.print(f"{speed.build_seconds:.2f} s to build")
