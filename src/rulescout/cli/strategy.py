"""`rulescout strategy`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from rulescout.cli.options import Json, Moves, Overwrite, Seed, parse_levels
from rulescout.core.errors import InputError

if TYPE_CHECKING:
    from rulescout.agents.strategies.form import Course
    from rulescout.cli.folders import Saving

STRATEGY_FILE, _LOG_FILE, _PAGE = "strategy.json", "experiments.txt", "report.html"


def strategy(
    game: Annotated[str, Argument(metavar="GAME", help="A bundled game, a .kif rulesheet or a VGDL file.")],
    sources: Annotated[
        list[Path] | None,
        Option("--from", metavar="FILE", help="Adapt a strategy from another GDL variant. May be repeated."),
    ] = None,
    stored: Annotated[
        Path | None, Option("--run", metavar="FILE", help="Learn nothing, and let this strategy play.")
    ] = None,
    trials: Annotated[int, Option(min=1, max=1000, help="The most trials of a GDL game.")] = 10,
    levels: Annotated[
        str | None, Option(help="Where to learn [default: 0-2], or with --run where to play [default: all].")
    ] = None,
    moves: Moves = 10_000,
    seed: Seed = 0,
    log: Annotated[
        bool, Option("--log", help="Print every experiment: what, why, and what it showed.")
    ] = False,
    out: Annotated[Path | None, Option(help="The folder to save in. [default: a new one in runs/]")] = None,
    overwrite: Overwrite = False,
    as_json: Json = False,
) -> None:
    """Learn a winning strategy by experiment, or run a stored one."""
    from rulescout.agents.strategies.form import load_strategy
    from rulescout.cli.folders import Saving, claim_folder
    from rulescout.cli.screen import ensure_compiled, progress
    from rulescout.studies.strategies import check_sources, find_strategy, open_game, run_course

    if sources and stored:
        raise InputError("--from learns and --run does not; choose one")
    known = [load_strategy(_file(path)) for path in ([stored] if stored else sources or [])]
    chosen = None if levels is None else parse_levels(levels)
    name, opened = open_game(game)
    if hasattr(opened, "rulesheet"):
        if chosen:
            raise InputError(f"--levels is for games that have levels, and {name} is a GDL game")
    elif not any(other.lore for other in known):  # Otherwise it is about to be refused.
        ensure_compiled()
    if stored:
        course = run_course(name, opened, known[0], chosen, seed)
        _show(course, log, as_json, None)
        return
    check_sources(known, opened)
    folder = claim_folder(name, out, (STRATEGY_FILE, _LOG_FILE, _PAGE), overwrite)
    with progress() as bars:
        task = bars.add_task("Experimenting", total=None, unit="moves")
        course = find_strategy(opened, known, trials, chosen, moves, seed, lambda: bars.advance(task), name)
    with Saving(folder) as saving:
        _save(course, saving)
        _show(course, log, as_json, saving)


def _file(path: Path) -> Path:
    """A run's folder stands for the strategy in it."""
    return path / STRATEGY_FILE if path.is_dir() else path


def _save(course: "Course", saving: "Saving") -> None:
    from rulescout.core.files import write_text
    from rulescout.report.pages import course_page

    if course.strategy:
        with saving.file(STRATEGY_FILE) as path:
            course.strategy.save(path)
    with saving.file(_LOG_FILE) as path:
        write_text(path, "\n".join([*course.analysis, "", *map(str, course.experiments)]).strip() + "\n")
    with saving.file(_PAGE) as path:
        course_page(course).save(path)


def _show(course: "Course", log: bool, as_json: bool, saving: "Saving | None") -> None:
    from rulescout.cli.screen import out

    if as_json:
        print(json.dumps(_facts(course) | {"folder": saving and str(saving.folder)}))
        return
    trials = [
        f"Trial {number}: {len(trial.moves)} moves, score {trial.score:g}, {trial.ending}"
        for number, trial in enumerate(course.trials, 1)
        # Scout plays many episodes while it learns, and they are in the log.
        if trial.by_strategy or not course.rulebook
    ]
    steps = ["Strategy:", *course.strategy.lines()] if course.strategy else []
    experiments = list(map(str, course.experiments)) if log else []
    saved = [saving.summary] if saving else []
    blocks = course.analysis, experiments, trials, steps, [course.verdict, *saved]
    out.print("\n\n".join("\n".join(block) for block in blocks if block))


def _facts(course: "Course") -> dict[str, object]:
    last, strategy = course.trials[-1], course.strategy
    return {
        "game": course.game,
        "mastered": course.mastered,
        "trials": len(course.trials),
        "first_win": course.first_win,
        "scores": [trial.score for trial in course.trials],
        "moves": last.moves,
        "strategy": strategy and str(strategy),
        "steps": [asdict(step) for step in strategy.steps] if strategy else [],
        "analysis": course.analysis,
        "experiments": [asdict(tried) | {"model": tried.model} for tried in course.experiments],
        "searched": course.searched,
        "seconds": round(course.seconds, 3),
    }
