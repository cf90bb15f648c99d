"""`rulescout play`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Option

from rulescout.cli.options import Game, Json, Level, Overwrite, Seed, check_free
from rulescout.core.errors import InputError


def play(
    game: Game,
    rules: Annotated[Path | None, Option(help="Plan on this rulebook.")] = None,
    human: Annotated[bool, Option("--human", help="Play by hand, in the terminal.")] = False,
    level: Level = 0,
    seed: Seed = 0,
    trace: Annotated[Path | None, Option(help="Save the episode in this Parquet file.")] = None,
    movie: Annotated[Path | None, Option(help="Save the episode as this .gif or .mp4.")] = None,
    overwrite: Overwrite = False,
    as_json: Json = False,
) -> None:
    """Play one level."""
    from rulescout.cli.screen import ensure_compiled, out, progress
    from rulescout.core.parquet import save_trace
    from rulescout.core.trace import Episode, Trace
    from rulescout.report.movies import check_movie_path, save_movie
    from rulescout.rules.parser import load
    from rulescout.worlds.make import make

    world = make(game)
    if (rules is not None) == human:
        raise InputError("say who plays: either --rules FILE or --human")
    rulebook = load(rules) if rules else None
    if movie:
        check_movie_path(movie)
    check_free([path for path in (trace, movie) if path], overwrite)
    ensure_compiled()
    if rulebook:
        from rulescout.studies.lessons import play_by_rules

        with progress() as bars:
            task = bars.add_task(f"Playing level {level}", total=None, unit="moves")
            episode = play_by_rules(world, rulebook, level, seed, watch=lambda: bars.advance(task))
    else:
        from rulescout.cli.human import play_by_hand

        episode = Episode(level, seed, *play_by_hand(world, level, seed))
    if trace:
        save_trace(Trace(tuple(world.actions), [episode]), trace)
    if movie:
        save_movie(episode.observations, movie)
    if as_json:
        facts = {"won": episode.won, "score": episode.score, "actions": episode.actions}
        print(json.dumps({"game": Path(game).stem, "level": level, "seed": seed} | facts))
    else:
        verb = {"win": "Won", "lose": "Lost", "running": "Left"}[episode.observations[-1].outcome]
        out.print(
            f"{verb} level {level} after {len(episode.actions):,} moves, with a score of {episode.score:g}"
        )
