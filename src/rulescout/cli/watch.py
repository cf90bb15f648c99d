"""`rulescout watch`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from rulescout.cli.options import Json, Out, Overwrite
from rulescout.core.extras import need_extra

_VIDEO = (
    "Videos, GIFs or folders of frames of one game; or tables of its sprites; or ridge, the bundled game."
)


def watch(
    videos: Annotated[list[str], Argument(metavar="VIDEO...", help=_VIDEO)],
    sprites: Annotated[
        Path | None, Option(metavar="FOLDER", help="Pictures of the game's sprites. [default: discover them]")
    ] = None,
    test: Annotated[
        str | None, Option(metavar="VIDEO", help="Score the rules on this other footage.")
    ] = None,
    movies: Annotated[bool, Option(help="Write the overlay and the side-by-side video.")] = True,
    out: Out = None,
    overwrite: Overwrite = False,
    as_json: Json = False,
) -> None:
    """Learn rules from footage, with no record of the buttons."""
    need_extra("video", "watch")
    from rulescout.cli.viewing import view

    view(videos, sprites, test, movies, out, overwrite, as_json)
