"""`rulescout learn`."""

from typing import Annotated

from typer import Argument, Option

from rulescout.cli.options import Episodes, Json, Moves, Out, Overwrite, Seed


def learn(
    game: Annotated[
        str,
        Argument(metavar="GAME", help="A bundled game such as crypt, a VGDL file, gym:ID, a trace or a log."),
    ],
    levels: Annotated[
        str | None, Option(metavar="LIST", help="Where to learn, such as 0-2 or 0,3. [default: 0-2]")
    ] = None,
    moves: Moves = 10_000,
    seed: Seed = 0,
    episodes: Episodes = 5,
    out: Out = None,
    overwrite: Overwrite = False,
    as_json: Json = False,
) -> None:
    """Experiment, print the rules, play unseen levels and save the run."""
    from rulescout.cli.run import Run
    from rulescout.vision.logs.names import is_recording

    run = Run(game, out, overwrite, as_json)
    if is_recording(game):
        run.from_trace()
    else:
        run.from_play(levels, moves, seed, episodes)
