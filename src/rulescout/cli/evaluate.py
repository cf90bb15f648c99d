"""`rulescout eval`."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from rulescout.cli.options import Episodes, Json, Moves, Overwrite, Report, Seed, check_free
from rulescout.cli.play import Milliseconds, PlannerName, Steps, TrueModel

if TYPE_CHECKING:
    from rulescout.studies.evaluate import Result


def _show(results: Sequence["Result"], true_model: bool) -> None:
    """A table for each agent, and with several of them, a table of their Formula-1 points."""
    from rulescout.cli.screen import out, show_table
    from rulescout.studies.summary import HEADER, by_game, causes_table, points_table, summary_row

    agents = list(dict.fromkeys(result.agent for result in results))
    columns = HEADER.index("learn s") if true_model and len(agents) == 1 else len(HEADER)
    for agent in agents:
        own = [result for result in results if result.agent == agent]
        rows = [summary_row(*group) for group in by_game(own)]
        if len(agents) > 1:
            out.print(agent, style="bold")
        show_table(HEADER[:columns], [row[:columns] for row in rows])
        if len(agents) > 1:
            out.print()
    for game, cause, evidence in causes_table(results)[1]:
        out.print(f"{game}: the {cause} failed: {evidence}")
    if len(agents) > 1:
        out.print("Formula-1 points, by mean score", style="bold")
        show_table(*points_table(results))


def evaluate(
    games: Annotated[
        list[str], Argument(metavar="GAME...", help="Bundled games, VGDL or .kif files, or gym:ID.")
    ],
    agent: Annotated[
        list[str] | None,
        Option(help="Who plays: scout, fma, miner or random, or several, as in fma,random. [default: scout]"),
    ] = None,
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
    diagnose: Annotated[bool, Option(help="Find out why scout lost, once for each run of a game.")] = True,
    report: Report = None,
    overwrite: Overwrite = False,
    as_json: Json = False,
) -> None:
    """Run the standard test: learn on levels 0-2, then play each of the others five times.

    With --true-model there is no learning. Several agents are also ranked by Formula-1 points.
    """
    from rulescout.cli.options import parse_levels
    from rulescout.cli.screen import ensure_compiled, err, progress
    from rulescout.studies.planning import Planning
    from rulescout.worlds.make import is_rulesheet, make

    planning = Planning(planner, true_model, steps, milliseconds)
    chosen = None if levels is None else parse_levels(levels)
    check_free([report] if report else [], overwrite)
    for game in games:
        make(game)  # Bad input should fail before the wait for the compiler.
    if not all(map(is_rulesheet, games)):
        ensure_compiled()
    from rulescout.cli.folders import save_report
    from rulescout.report.tallies import eval_page
    from rulescout.studies.evaluate import Study

    agents = [name.strip() for names in agent or ["scout"] for name in names.split(",")]
    study, results = Study(games, agents, range(seed, seed + runs), moves, episodes, planning, chosen), []
    try:
        with progress() as bars:
            lessons = bars.add_task("Learning", total=study.lessons, unit="runs")
            tests = bars.add_task(
                "Playing" if chosen or true_model else "Playing unseen levels",
                total=study.tests,
                unit="episodes",
            )
            for result in study.run(jobs or -1, lambda: bars.advance(lessons), diagnose):
                results.append(result)
                bars.advance(tests)
                if as_json:
                    print(json.dumps(asdict(result)), flush=True)
    finally:  # What an interrupted study has found is still shown.
        for game, error in dict.fromkeys((r.game, r.error) for r in results if r.error):
            err.print(f"{game} failed, which counts as lost: {error}")
        if results and not as_json:
            _show(results, true_model)
        if results:
            save_report(eval_page(results), "eval", report, overwrite)
