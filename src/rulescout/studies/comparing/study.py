"""`diff`: of two builds, or of two rulebooks."""

import os
import time
from collections.abc import Callable, Sequence
from operator import index
from pathlib import Path

from rulescout.core.errors import InputError
from rulescout.core.world import check_shows_objects
from rulescout.rules.parser import load
from rulescout.rules.printer import name
from rulescout.rules.rulebook import Rulebook
from rulescout.studies.comparing.results import Change, Comparison
from rulescout.studies.comparing.topics import Suspect, contact_topic, merged, suspects, topics_of
from rulescout.worlds.make import Game, make


def is_rulebook(source: object) -> bool:
    return isinstance(source, Rulebook) or (
        isinstance(source, str | os.PathLike) and Path(source).suffix.lower() == ".rules"
    )


def _compare_rulebooks(old: Rulebook, new: Rulebook) -> Comparison:
    def is_untested(suspect: Suspect) -> bool:
        silent = new if suspect.old and not suspect.new else old if not suspect.old else Rulebook()
        return any(contact_topic(*pair) == suspect.topic for pair in silent.untested)

    found, players = suspects(topics_of(old), topics_of(new), roughly=True), (*old.players, *new.players)
    changes = [
        Change("rule", suspect.words(players), kinds=suspect.kinds)
        for suspect in merged(suspect for suspect in found if not is_untested(suspect))
    ]
    pairs = [" and ".join(map(name, suspect.topic[1:])) for suspect in found if is_untested(suspect)]
    return Comparison(
        changes, [f"Not compared, since one rulebook never tested it: {pair}" for pair in pairs]
    )


def diff(
    old: Game | Rulebook,
    new: Game | Rulebook,
    levels: Sequence[int] | None = None,
    seed: int = 0,
    effort: int = 1,
    tell: Callable[[str], None] = lambda doing: None,
) -> Comparison:
    """What changed. Builds are compared by experiment on some levels, by default all; rulebooks as written.

    `effort` multiplies every budget, and `tell` hears of each stage.
    """
    if is_rulebook(old) != is_rulebook(new):
        raise InputError(
            "give two builds or two rulebooks, not one of each; `learn` makes a rulebook of a build"
        )
    if effort < 1 or seed < 0:
        raise InputError("the effort must be at least 1, and the seed at least 0")
    if is_rulebook(old):
        if levels is not None:
            raise InputError("a rulebook has no levels to choose from")
        was, now = (one if isinstance(one, Rulebook) else load(str(one)) for one in (old, new))
        return _compare_rulebooks(was, now)
    assert not isinstance(old, Rulebook) and not isinstance(new, Rulebook)
    start, builds = time.process_time(), (make(old), make(new))
    for build in builds:
        check_shows_objects(build)
    for level in levels or ():
        if not any(level in build.levels for build in builds):
            raise InputError(f"neither build has a level {level}")
    from rulescout.studies.comparing.builds import Builds  # Rulebooks need no planner, and those load slowly.

    found = Builds(*builds, levels, index(seed), index(effort), tell).compare()
    found.seconds = time.process_time() - start
    return found
