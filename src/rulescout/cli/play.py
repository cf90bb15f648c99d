"""`rulescout play`."""

import json
import sys
import warnings
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from rulescout.cli.options import Json, Level, Overwrite, Seed, check_free
from rulescout.core.errors import InputError
from rulescout.core.files import make_folder, name_of, safe_name

if TYPE_CHECKING:
    from rulescout.core.trace import Episode
    from rulescout.core.world import World
    from rulescout.rules.rulebook import Rulebook
    from rulescout.studies.planning import Planning

TrueModel = Annotated[bool, Option("--true-model", help="Plan on the game's own engine.")]
PlannerName = Annotated[
    str,
    Option(
        "--planner",
        metavar="NAME",
        help="One of scout, patient, mcts, open-loop, genetic, breadth-first, influence, influence-paths.",
    ),
]
Steps = Annotated[
    int | None,
    Option(
        metavar="N",
        min=1,
        max=10**9,
        help="Simulated steps a move. [default: 20,000; scout on a rulebook, fewer]",
    ),
]
Milliseconds = Annotated[
    float | None,
    Option(
        "--ms", metavar="MS", help="Also stop thinking after this long a move. A seed then no longer repeats."
    ),
]


def _fresh_trace(game: str, level: int) -> Path:
    """A place for a person's episode that no earlier one has taken."""
    make_folder(folder := Path("runs", "played"))
    paths = (folder / f"{safe_name(name_of(game))}-level{level}-{number}.parquet" for number in count(1))
    return next(path for path in paths if not path.exists())


def _play_planned(
    world: "World", rules: "Rulebook", planning: "Planning", level: int, seed: int, mapped: bool
) -> tuple["Episode", list[Any] | None]:
    """The episode and, if it is `mapped`, an influence map for each observation."""
    from rulescout.cli.screen import progress

    heats = []
    with progress() as bars:
        task = bars.add_task(f"Playing level {level}", total=None, unit="moves")

        def watch(planner: Any) -> None:
            bars.advance(task)
            if mapped:
                heats.append(planner.heat)

        episode = planning.play(world, rules, level, seed, watch)
    if rules.players and not set(rules.players) & {
        kind for seen in episode.observations for kind in seen.kinds
    }:
        warnings.warn(f"the rules may be another game's: this one has no {rules.players[0]}", stacklevel=1)
    return episode, [*heats, None] if mapped else None


def play(
    game: Annotated[
        str | None,
        Argument(metavar="GAME", help="A bundled game, a file or gym:ID. With --replay, another build."),
    ] = None,
    rules: Annotated[Path | None, Option(metavar="FILE", help="Plan on this rulebook.")] = None,
    true_model: TrueModel = False,
    human: Annotated[
        bool, Option("--human", help="Play by hand, in the terminal, and keep the trace.")
    ] = False,
    replay: Annotated[
        Path | None,
        Option(
            metavar="FILE", help="Run this replay file again. The exit status is 1 if an edit has broken it."
        ),
    ] = None,
    planner: PlannerName = "scout",
    steps: Steps = None,
    milliseconds: Milliseconds = None,
    role: Annotated[
        str | None, Option(metavar="NAME", help="In a GDL game, the role to play. [default: the first]")
    ] = None,
    opponents: Annotated[
        str | None,
        Option(metavar="HOW", help="In a GDL game, how the others play: random or search. [default: random]"),
    ] = None,
    level: Level = 0,
    seed: Seed = 0,
    trace: Annotated[
        Path | None, Option(metavar="FILE", help="Save the episode in this Parquet file.")
    ] = None,
    movie: Annotated[
        Path | None, Option(metavar="FILE", help="Save the episode as this .gif or .mp4.")
    ] = None,
    show_map: Annotated[bool, Option("--map", help="Draw the planner's influence map in the movie.")] = False,
    overwrite: Overwrite = False,
    as_json: Json = False,
) -> None:
    """Play one level. Say who plays: --rules FILE, --true-model, --human or --replay FILE.

    A GDL game needs none of them: it is searched on its own rules.
    """
    if replay:
        if rules or true_model or human or show_map or steps or milliseconds or level or seed:
            raise InputError("a replay file gives the level, the seed and the moves, so it takes no player")
        from rulescout.cli.replay import run_replay

        run_replay(replay, game, trace, movie, overwrite, as_json)
        return
    if game is None:
        raise InputError("name a GAME to play, or give --replay FILE")
    from rulescout.worlds.make import is_rulesheet, make

    if is_rulesheet(game):
        from rulescout.cli.match import play_match, refuse

        refuse({"--rules": rules, "--level": level, "--trace": trace, "--movie": movie, "--map": show_map})
        play_match(game, role, opponents or "random", human, planner, steps, milliseconds, seed, as_json)
        return
    if role or opponents:
        raise InputError("--role and --opponents are for GDL games")
    from rulescout.cli.folders import Saving, save_episode
    from rulescout.cli.screen import ensure_compiled, out
    from rulescout.core.trace import Episode
    from rulescout.core.world import check_levels
    from rulescout.plan.planners import MAPPERS
    from rulescout.report.movies import check_movie_path
    from rulescout.rules.parser import load
    from rulescout.rules.rulebook import Rulebook
    from rulescout.studies.planning import Planning, check_playable

    world, planning = make(game), Planning(planner, true_model, steps, milliseconds)
    if (rules is not None) + true_model + human != 1:
        raise InputError("say who plays, with one of --rules FILE, --true-model and --human")
    if human and planning != Planning():
        raise InputError("--human takes no planner or budget")
    if show_map and not (movie and planner in MAPPERS):
        raise InputError(f"--map needs --movie FILE and --planner {' or '.join(MAPPERS)}")
    planning.check(world)
    check_levels(world, [level])
    rulebook = load(rules) if rules else Rulebook()
    check_playable(rulebook, rules)
    if movie:
        check_movie_path(movie)
    if human and sys.stdin.isatty():
        trace = trace or _fresh_trace(game, level)
    check_free([path for path in (trace, movie) if path], overwrite)
    ensure_compiled()
    if human:
        from rulescout.cli.human import play_by_hand

        episode, heats = Episode(level, seed, *play_by_hand(world, level, seed)), None
    else:
        episode, heats = _play_planned(world, rulebook, planning, level, seed, show_map)
    with Saving() as saving:
        save_episode(saving, episode, world, trace, movie, heats)
        kept = str(trace) in saving.names
        if as_json:
            facts = {"won": episode.won, "score": episode.score, "actions": episode.actions}
            saved = {"trace": str(trace)} if kept else {}
            print(json.dumps({"game": name_of(game), "level": level, "seed": seed} | facts | saved))
            return
        verb = {"win": "Won", "lose": "Lost", "running": "Left"}[episode.observations[-1].outcome]
        out.print(
            f"{verb} level {level} after {len(episode.actions):,} moves, with a score of {episode.score:g}"
        )
        if human and kept:
            out.print(f"Saved the trace in {trace}")
