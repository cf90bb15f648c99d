"""The `rulescout` command. Each command imports its work only when it runs, so that help is instant."""

import os
import sys
import warnings
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from rulescout.core.errors import InputError

app = typer.Typer(
    help="Learn a game's rules by playing it, then plan with them and win.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

Game = Annotated[str, Argument(metavar="GAME", help="A bundled game's name, such as crypt, or a VGDL file.")]
Seed = Annotated[int, Option(min=0, max=10**9, help="The same seed repeats a run exactly.")]
Level = Annotated[int, Option(help="The level's number.")]
Moves = Annotated[int, Option(min=1, help="The most real moves that learning may make.")]
Episodes = Annotated[int, Option(min=0, max=1000, help="Test episodes on each unseen level.")]
Json = Annotated[bool, Option("--json", help="Print JSON in place of text.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace files that exist already.")]


@app.command()
def learn(
    game: Annotated[str, Argument(metavar="GAME", help="A bundled game, a VGDL file or a recorded .parquet trace.")],
    levels: Annotated[str | None, Option(help="Levels to learn on, such as 0-2 or 0,3. [default: the first three]")] = None,
    moves: Moves = 10_000,
    seed: Seed = 0,
    episodes: Episodes = 5,
    out: Annotated[Path | None, Option(help="The folder to save in. [default: a new one under runs/]")] = None,
    overwrite: Overwrite = False,
    as_json: Json = False,
) -> None:
    """Experiment, print the rules, play unseen levels and save the run."""
    from rulescout.cli.learn import Course, learn_game

    learn_game(game, Course(levels, moves, seed, episodes), out, overwrite, as_json)


@app.command()
def play(
    game: Game,
    rules: Annotated[Path | None, Option(help="Plan on this rulebook.")] = None,
    level: Level = 0,
    seed: Seed = 0,
    trace: Annotated[Path | None, Option(help="Save the episode in this Parquet file.")] = None,
    overwrite: Overwrite = False,
    as_json: Json = False,
) -> None:
    """Play one level."""
    from rulescout.cli.play import play_game

    play_game(game, rules, level, seed, trace, overwrite, as_json)


@app.command("eval")
def evaluate(
    games: Annotated[list[str], Argument(metavar="GAME...", help="Bundled games or VGDL files.")],
    agent: Annotated[str, Option(help="scout or random.")] = "scout",
    seed: Seed = 0,
    runs: Annotated[int, Option(min=1, help="How often to learn each game afresh, on consecutive seeds.")] = 1,
    moves: Moves = 10_000,
    episodes: Episodes = 5,
    jobs: Annotated[int | None, Option(min=1, help="Processes to use. [default: one a core]")] = None,
    as_json: Json = False,
) -> None:
    """Run the standard test: learn on levels 0-2, then play each of the others five times."""
    from rulescout.cli.evaluate import evaluate_games

    evaluate_games(games, agent, range(seed, seed + runs), moves, episodes, jobs, as_json)


@app.command()
def bench(
    game: Game,
    rules: Annotated[Path | None, Option(help="Time the learned engine on this rulebook, not the true one.")] = None,
    level: Level = 0,
    seconds: Annotated[float, Option(min=0, help="CPU time for each figure.")] = 1.0,
    as_json: Json = False,
) -> None:
    """Measure a simulator's speed on one core."""
    from rulescout.cli.bench import bench_game

    bench_game(game, rules, level, seconds, as_json)


def run() -> None:
    # No work here suits a pool of threads, and idle ones would count as CPU time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    warnings.formatwarning = lambda message, *_, **__: f"note: {message}\n"
    try:
        app(prog_name="rulescout")
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
