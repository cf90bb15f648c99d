"""`rulescout eval`."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from statistics import mean, median
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from rulescout.cli.options import Episodes, Json, Moves, Seed
from rulescout.cli.play import Milliseconds, PlannerName, Steps, TrueModel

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
    true_model: TrueModel = False,
    planner: PlannerName = "scout",
    steps: Steps = None,
    milliseconds: Milliseconds = None,
    levels: Annotated[
        str | None,
        Option(help="The levels to test on, such as 0-4 or 1,3. [default: all but the first three]"),
    ] = None,
    seed: Seed = 0,
    runs: Annotated[
        int, Option(min=1, help="How often to learn each game afresh, on consecutive seeds.")
    ] = 1,
    moves: Moves = 10_000,
    episodes: Episodes = 5,
    jobs: Annotated[int | None, Option(min=1, help="Processes to use. [default: one a core]")] = None,
    as_json: Json = False,
) -> None:
    """Run the standard test: learn on levels 0-2, then play each of the others five times.

    With --true-model there is no learning.
    """
    from rulescout.cli.options import parse_levels
    from rulescout.cli.screen import ensure_compiled, err, progress, show_table
    from rulescout.studies.planning import Planning
    from rulescout.worlds.make import make

    planning = Planning(planner, true_model, steps, milliseconds)
    chosen = None if levels is None else parse_levels(levels)
    for game in games:
        make(game)  # Bad input should fail before the wait for the compiler.
    ensure_compiled()
    from rulescout.studies.evaluate import Study

    study, results = Study(games, agent, range(seed, seed + runs), moves, episodes, planning, chosen), []
    try:
        with progress() as bars:
            lessons = bars.add_task("Learning", total=study.lessons, unit="runs")
            tests = bars.add_task(
                "Playing" if chosen or true_model else "Playing unseen levels",
                total=study.tests,
                unit="episodes",
            )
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
            rows += [_row("all", results)] * (len(rows) > 1)
            columns = _HEADER.index("learn s") if true_model else len(_HEADER)
            show_table(_HEADER[:columns], [row[:columns] for row in rows])
