"""`rulescout eval`."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from statistics import mean, median
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from rulescout.cli.options import Episodes, Json, Moves, Seed

if TYPE_CHECKING:
    from rulescout.studies.evaluate import Result

_HEADER = ("game", "won", "rate (95%)", "score", "ms/move", "learn s", "moves", "1st win", "lines")


def _middle(values: Sequence[float | None], form: str) -> str:
    """The median, where None stands for never."""
    value = median(float("inf") if value is None else value for value in values)
    return "-" if value == float("inf") else format(value, form)


def _row(name: str, results: Sequence["Result"]) -> list[str]:
    from rulescout.studies.standard import interval

    wins, lessons = sum(r.won for r in results), list({(r.game, r.run): r for r in results}.values())
    return [
        name,
        f"{wins}/{len(results)}",
        "{:.2f} ({:.2f}-{:.2f})".format(wins / len(results), *interval(wins, len(results))),
        f"{mean(r.score for r in results):.1f}",
        f"{max(r.ms_per_move for r in results):.1f}",
        _middle([r.learn_seconds for r in lessons], ".1f"),
        _middle([r.learn_moves for r in lessons], ",.0f"),
        _middle([r.moves_to_first_win for r in lessons], ",.0f"),
        _middle([r.rulebook_lines for r in lessons], ".0f"),
    ]


def evaluate(
    games: Annotated[list[str], Argument(metavar="GAME...", help="Bundled games or VGDL files.")],
    agent: Annotated[str, Option(help="Who plays: scout or random.")] = "scout",
    seed: Seed = 0,
    runs: Annotated[
        int, Option(min=1, help="How often to learn each game afresh, on consecutive seeds.")
    ] = 1,
    moves: Moves = 10_000,
    episodes: Episodes = 5,
    jobs: Annotated[int | None, Option(min=1, help="Processes to use. [default: one a core]")] = None,
    as_json: Json = False,
) -> None:
    """Run the standard test: learn on levels 0-2, then play each of the others five times."""
    from rulescout.cli.screen import ensure_compiled, err, progress, show_table
    from rulescout.worlds.make import make

    for game in games:
        make(game)  # Bad input should fail before the wait for the compiler.
    ensure_compiled()
    from rulescout.studies.evaluate import Study

    study, results = Study(games, agent, range(seed, seed + runs), moves, episodes), []
    try:
        with progress() as bars:
            lessons = bars.add_task("Learning", total=study.lessons, unit="runs")
            tests = bars.add_task("Playing unseen levels", total=study.tests, unit="episodes")
            for result in study.run(jobs or -1, lambda: bars.advance(lessons)):
                results.append(result)
                bars.advance(tests)
                if as_json:
                    print(json.dumps(asdict(result)), flush=True)
    finally:  # What an interrupted study has found is still shown.
        for game, error in dict.fromkeys((r.game, r.error) for r in results if r.error):
            err.print(f"{game} failed, which counts as lost: {error}")
        if results and not as_json:
            names = dict.fromkeys(result.game for result in results)
            rows = [_row(name, [result for result in results if result.game == name]) for name in names]
            show_table(_HEADER, [*rows, _row("all", results)] if len(rows) > 1 else rows)
