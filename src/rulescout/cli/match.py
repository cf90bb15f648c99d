"""`rulescout play` on a GDL game."""

import json

from rulescout.cli.screen import err, out, progress
from rulescout.core.errors import InputError
from rulescout.core.files import name_of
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
    note_if_ungrounded(game)
    if as_json:
        facts = {"won": match.won, "score": match.score, "actions": match.actions}
        whole = {
            "role": game.roles[match.role],
            "roles": game.roles,
            "moves": match.moves,
            "goals": match.goals,
        }
        print(json.dumps({"game": name_of(name), "level": 0, "seed": seed} | facts | whole))
    else:
        _show(match)


def note_if_ungrounded(game: GdlGame) -> None:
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
