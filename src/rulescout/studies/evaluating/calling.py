"""A study in one call, for Python."""

import os
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from rulescout.core.errors import InputError
from rulescout.studies.evaluating.journal import Journal
from rulescout.studies.evaluating.results import End, Result
from rulescout.studies.evaluating.study import Design, Study
from rulescout.studies.planning import Planning
from rulescout.studies.standard import EPISODES, MOVES
from rulescout.studies.workers.errands import MEMORY, TIMEOUT, Limits

Name = str | os.PathLike[str]


def _listed(names: Name | Iterable[Name], what: str) -> list[str]:
    given = list(names) if isinstance(names, Iterable) and not isinstance(names, str) else [names]
    if not all(isinstance(name, str | os.PathLike) for name in given):
        raise InputError(f"{what} run in other processes, so give their names or paths, not the objects")
    return [os.fspath(name) for name in given]


def evaluate(
    games: Name | Iterable[Name],
    agents: str | Iterable[str] = "scout",
    *,
    seed: int = 0,
    runs: int = 1,
    moves: int = MOVES,
    episodes: int = EPISODES,
    levels: Iterable[int] | None = None,
    planner: str = "scout",
    true_model: bool = False,
    steps: int | None = None,
    milliseconds: float | None = None,
    attach: Name | Iterable[Name] = (),
    diagnose: bool = True,
    jobs: int | None = None,
    scheduler: str | None = None,
    timeout: float = TIMEOUT,
    memory: float = MEMORY,
    results: Name | None = None,
    retry: bool = False,
) -> list[Result]:
    """What `rulescout eval` finds with these options. It saves only if `results` is given."""
    design = Design(
        _listed(games, "games"),
        _listed(agents, "agents"),
        range(seed, seed + runs),
        moves,
        episodes,
        Planning(planner, true_model, steps, milliseconds),
        None if levels is None else tuple(dict.fromkeys(map(int, levels))),
        list(map(Path, _listed(attach, "attachments"))),
        diagnose,
    )
    limits = Limits(timeout, memory)
    with (
        closing(Study(design, limits, jobs, scheduler)) as study,
        closing(Journal(study.settings, limits, retry)) as journal,
    ):
        if results is not None:
            journal.open(Path(results))
        study.resume(journal)
        study.compile()
        found = list(study.results(journal))
        journal.add(End())
    return found
