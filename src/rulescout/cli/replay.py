"""`rulescout play --replay`."""

import json
import sys
from pathlib import Path

from rulescout.cli.folders import Saving, save_episode
from rulescout.cli.options import check_free
from rulescout.cli.screen import ensure_compiled, out
from rulescout.core.files import name_of
from rulescout.core.world import check_shows_objects
from rulescout.report.movies import check_movie_path
from rulescout.studies.replays import load_replay
from rulescout.worlds.make import make


def run_replay(
    file: Path, game: str | None, trace: Path | None, movie: Path | None, overwrite: bool, as_json: bool
) -> None:
    """Run it in `game`, or else in the game that it names. The exit status is 1 if it is broken."""
    replay = load_replay(file)
    game = game or replay.game_from(file.parent)
    check_shows_objects(world := make(game))
    if movie:
        check_movie_path(movie)
    check_free([path for path in (trace, movie) if path], overwrite)
    ensure_compiled()
    holds, words, episode = replay.check(world)
    with Saving() as saving:
        save_episode(saving, episode, world, trace, movie)
        if as_json:
            facts = {"game": name_of(game), "level": replay.level, "seed": replay.seed, "shows": replay.shows}
            result = {"won": episode.won, "score": episode.score, "actions": episode.actions}
            print(json.dumps(facts | result | {"broken": not holds, "words": words}))
        else:
            out.print(f"Level {replay.level}: {' '.join(replay.shows.splitlines())}")
            out.print(f"The replay {'holds' if holds else 'is broken'}: {words}")
    sys.exit(0 if holds else 1)
