"""`rulescout eval`."""

import json
from collections.abc import Sequence
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from rulescout.cli.options import Json, Moves, Overwrite, Report, Seed, check_free
from rulescout.cli.play import Milliseconds, PlannerName, Steps, TrueModel

if TYPE_CHECKING:
    from rulescout.studies.evaluating.journal import Journal
    from rulescout.studies.evaluating.results import Result
    from rulescout.studies.evaluating.study import Study

_FOLDER = Path("runs", "studies")


def _show(results: Sequence["Result"], true_model: bool) -> None:
    """A table for each agent, and with several of them, a table of their Formula-1 points."""
    from rulescout.cli.screen import out, show_table
    from rulescout.studies.evaluating.summary import HEADER, by_game, causes_table, points_table, summary_row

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


def _collect(study: "Study", journal: "Journal", results: list["Result"], as_json: bool) -> None:
    """Run what is left of the study. `results` keeps what was found, even if this is interrupted."""
    from rulescout.cli.screen import err, progress

    runs = study.runs
    episodes = sum(len(run.tests) for run in runs)
    if journal.earlier:
        done = f"{study.played:,} of {episodes:,} episodes are done"
        err.print(f"Resuming {journal.path}: {done}. Delete it to start afresh.")
    with progress() as bars:
        learning = bars.add_task("Learning", total=len(runs), unit="runs")
        playing = bars.add_task("Playing", total=episodes, unit="episodes")

        def watch() -> None:
            bars.update(learning, completed=study.learned)
            bars.update(playing, completed=study.played)

        for result in study.results(journal, watch):
            results.append(result)
            if as_json:
                print(json.dumps(asdict(result)), flush=True)


def _agents(options: Sequence[str]) -> list[str]:
    """A comma parts agents, unless it is in a file's name."""
    lists = ([text] if Path(text.rpartition(":")[0]).is_file() else text.split(",") for text in options)
    return [name.strip() for names in lists for name in names]


def evaluate(
    games: Annotated[
        list[str],
        Argument(metavar="GAME...", help="Bundled games, VGDL or .kif files, folders of them, or gym:ID."),
    ],
    agent: Annotated[
        list[str] | None,
        Option(
            metavar="LIST",
            help="Who plays: scout, fma, miner, random, or your own as FILE.py:CLASS or MODULE:CLASS. "
            "Several are parted by commas. [default: scout]",
        ),
    ] = None,
    attach: Annotated[
        list[Path] | None,
        Option(metavar="PATH", help="A file or folder beside your agent's file, which the agent reads."),
    ] = None,
    true_model: TrueModel = False,
    planner: PlannerName = "scout",
    steps: Steps = None,
    milliseconds: Milliseconds = None,
    levels: Annotated[
        str | None,
        Option(
            metavar="LIST",
            help="The levels to test on, such as 0-4 or 1,3. [default: all but the first three]",
        ),
    ] = None,
    seed: Seed = 0,
    runs: Annotated[
        int,
        Option(
            metavar="N", min=1, max=10**5, help="How often to learn each game afresh, on consecutive seeds."
        ),
    ] = 1,
    moves: Moves = 10_000,
    episodes: Annotated[int, Option(metavar="N", min=1, max=1000, help="Test episodes on each level.")] = 5,
    diagnose: Annotated[bool, Option(help="Find out why scout lost, once for each run of a game.")] = True,
    jobs: Annotated[
        int | None, Option(metavar="N", min=1, help="Processes to use. [default: one a core]")
    ] = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run on the Dask cluster whose scheduler is here.")
    ] = None,
    timeout: Annotated[
        float,
        Option(metavar="SECONDS", help="A game that makes no move for this long has hung, and is lost."),
    ] = 600,
    memory: Annotated[float, Option(metavar="GB", help="A game that takes more memory is lost.")] = 8,
    results: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="Write results to this file as they arrive, and resume from it. [default: in runs/studies/]",
        ),
    ] = None,
    retry: Annotated[bool, Option("--retry", help="Run again what crashed or hung last time.")] = False,
    report: Report = None,
    overwrite: Overwrite = False,
    as_json: Json = False,
) -> None:
    """Run the standard test: learn on levels 0-2, then play each of the others five times.

    With --true-model there is no learning. Several agents are also ranked by Formula-1 points.
    A study that was interrupted or killed goes on when the same command is given again.
    """
    from rulescout.cli.folders import save_report
    from rulescout.cli.options import parse_levels
    from rulescout.cli.screen import err
    from rulescout.core.errors import InputError, escaped
    from rulescout.studies.evaluating.journal import Journal
    from rulescout.studies.evaluating.results import End
    from rulescout.studies.evaluating.study import Design, Study
    from rulescout.studies.planning import Planning
    from rulescout.studies.workers.errands import Limits

    design = Design(
        games,
        _agents(agent or ["scout"]),
        range(seed, seed + runs),
        moves,
        episodes,
        Planning(planner, true_model, steps, milliseconds),
        None if levels is None else parse_levels(levels),
        attach or (),
        diagnose,
    )
    if report and results and report.resolve() == results.resolve():
        raise InputError("cannot hold both the results and the report", report)
    check_free([report] if report else [], overwrite)
    limits, found = Limits(timeout, memory), list["Result"]()
    with (
        closing(Study(design, limits, jobs, scheduler)) as study,
        closing(Journal(study.settings, limits, retry)) as journal,
    ):
        if results:
            journal.open(results, overwrite)
        else:
            journal.open_in(_FOLDER)
        study.resume(journal)
        study.compile()
        try:
            _collect(study, journal, found, as_json)
        finally:  # What an interrupted study has found is still shown.
            for game, error in dict.fromkeys((r.game, r.error) for r in found if r.error):
                err.print(escaped(f"{game} failed, which counts as lost: {error}"))
            if found and not as_json:
                _show(found, true_model)
            if journal.path:
                more = "" if all(run.over for run in study.runs) else "; the same command goes on from there"
                err.print(f"Saved the results in {journal.path}{more}")
        from rulescout.report.tallies import eval_page

        save_report(eval_page(found), "eval", report, overwrite)
        journal.add(End())
