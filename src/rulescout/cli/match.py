"""`rulescout play` and `rulescout bench` on a GDL game."""

import json
from pathlib import Path

from rulescout.cli.screen import err, out, progress
from rulescout.core.errors import InputError
from rulescout.studies.gdl import Match, search_baseline
from rulescout.worlds.gdl.game import GdlGame
from rulescout.worlds.gdl.world import GdlWorld

_UNGROUNDED = "this game is too large to ground, so it is evaluated state by state, which is slower"


def refuse(options: dict[str, object]) -> None:
    """Say that those of `options` that were given are not for a GDL game."""
    if given := [name for name, value in options.items() if value]:
        raise InputError(f"a GDL game has one level, its own rules and no picture, so it takes no {given[0]}")


def play_match(
    name: str,
    role: str | None,
    opponents: str,
    human: bool,
    planner: str,
    steps: int | None,
    milliseconds: float | None,
    seed: int,
    as_json: bool,
) -> None:
    game = GdlGame(name)
    bars = progress()
    task = bars.add_task("Playing", total=None, unit="moves")
    if not human:
        bars.start()
    try:
        match = search_baseline(
            game, seed, steps, role=role, opponents=opponents, planner=planner, milliseconds=milliseconds,
            player=_ask if human else None, watch=lambda: bars.advance(task),
        )  # fmt: skip
    finally:
        bars.stop()
    _note_if_ungrounded(game)
    if as_json:
        facts = {"won": match.won, "score": match.score, "actions": match.actions}
        whole = {
            "role": game.roles[match.role],
            "roles": game.roles,
            "moves": match.moves,
            "goals": match.goals,
        }
        print(json.dumps({"game": Path(name).stem, "level": 0, "seed": seed} | facts | whole))
    else:
        _show(match)


def bench_game(name: str, seconds: float, as_json: bool) -> None:
    from rulescout.studies.gdl_speed import measure_game

    with progress() as bars:
        bars.add_task("Timing random playouts", total=None, completed=1, unit="game")
        speed = measure_game(game := GdlGame(name), seconds)
    _note_if_ungrounded(game)
    if as_json:
        engine = "network" if speed.grounded else "prover"
        print(json.dumps({"game": Path(name).stem, "level": 0, "engine": engine} | speed._asdict()))
        return
    out.print(
        f"{speed.steps_per_second:,.0f} steps a second in random playouts{', 512 at a time' * speed.grounded}"
    )
    out.print(f"{speed.single_steps_per_second:,.0f} steps a second in the planners' simulator")
    out.print(f"{speed.clone_steps_per_second:,.0f} steps a second with a clone before each")
    out.print(f"{speed.build_seconds:.2f} s to build")


def _note_if_ungrounded(game: GdlGame) -> None:
    if not game.with_engine(lambda engine: engine.grounded):
        err.print(f"note: {_UNGROUNDED}")


def _turn(roles: list[str], moves: list[str]) -> str:
    return moves[0] if len(roles) == 1 else ", ".join(map(" ".join, zip(roles, moves, strict=True)))


def _ask(world: GdlWorld, role: int) -> str:
    """A person's move. The questions go to standard error, which leaves the result alone on the output."""
    if world.moves:
        err.print(f"Played: {_turn(world.game.roles, world.moves[-1])}")
    if len(legal := world.legal()) == 1:
        return legal[0]
    err.print(" ".join(world.game.fluents(world.position)))
    err.print("  ".join(f"{number}: {move}" for number, move in enumerate(legal, 1)))
    choices = {move: move for move in legal} | {str(number): move for number, move in enumerate(legal, 1)}
    while True:
        try:
            answer = " ".join(err.input("Your move, or its number: ").lower().split())
        except EOFError:
            raise InputError("the input ended before the match did") from None
        if move := choices.get(answer) or choices.get(f"({answer})"):
            return move


def _show(match: Match) -> None:
    for number, moves in enumerate(match.moves, 1):
        out.print(f"{number:4}  {_turn(match.roles, moves)}")
    goals = ["no goal value" if goal is None else str(goal) for goal in match.goals]
    drawn = len(match.roles) > 1 and match.score == max(goal or 0 for goal in match.goals)
    verb = "Won" if match.won else "Drew" if drawn else "Lost"
    out.print(
        f"{verb} as {match.roles[match.role]} after {len(match.moves):,} moves; "
        f"goals: {', '.join(map(' '.join, zip(match.roles, goals, strict=True)))}"
    )
