"""Arguments that several commands share."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from rulescout.core.errors import InputError

Game = Annotated[str, Argument(metavar="GAME", help="A bundled game's name, such as crypt, or a VGDL file.")]
Seed = Annotated[int, Option(min=0, max=10**12, help="The same seed repeats a run exactly.")]
Level = Annotated[int, Option(help="The level's number.")]
Moves = Annotated[int, Option(min=1, help="The most real moves that learning may make.")]
Episodes = Annotated[int, Option(min=0, max=1000, help="Test episodes on each unseen level.")]
Json = Annotated[bool, Option("--json", help="Print JSON in place of text.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace files that exist already.")]


def check_free(paths: Iterable[Path], overwrite: bool) -> None:
    """Refuse, before any work is done, to save where that would fail or lose an earlier run."""
    for path in paths:
        if path.exists() and not overwrite:
            raise InputError("exists already; choose another place, or pass --overwrite", path)
        if not path.parent.is_dir():
            raise InputError("is in a folder that does not exist", path)
