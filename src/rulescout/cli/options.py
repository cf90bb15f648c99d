"""Arguments that several commands share."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from rulescout.core.errors import InputError
from rulescout.core.files import check_writable

Game = Annotated[
    str, Argument(metavar="GAME", help="A bundled game (see rulescout --help), a file or gym:ID.")
]
Seed = Annotated[int, Option(metavar="N", min=0, max=10**12, help="The same seed repeats a run exactly.")]
Level = Annotated[int, Option(metavar="N", help="The level's number.")]
Moves = Annotated[int, Option(metavar="N", min=1, help="The most real moves that learning may make.")]
Episodes = Annotated[int, Option(metavar="N", min=0, max=1000, help="Test episodes on each unseen level.")]
Effort = Annotated[
    int, Option(metavar="N", min=1, max=20, help="Multiply every budget of moves and steps by this.")
]
Out = Annotated[
    Path | None, Option(metavar="FOLDER", help="The folder to save in. [default: a new one in runs/]")
]
Report = Annotated[
    Path | None,
    Option(metavar="FILE", help="Save the HTML page in this file. [default: in a new folder in runs/]"),
]
Json = Annotated[bool, Option("--json", help="Print JSON in place of text.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace files that exist already.")]


def check_free(paths: Iterable[Path], overwrite: bool) -> None:
    """Refuse, before any work is done, to save where that would fail or lose an earlier run."""
    for path in paths:
        if path.is_file() and not overwrite:
            raise InputError("exists already; choose another place, or pass --overwrite", path)
        if not path.parent.is_dir():
            raise InputError("is in a folder that does not exist", path)
        check_writable(path)


def parse_levels(text: str) -> tuple[int, ...]:
    levels: list[int] = []
    for part in text.split(","):
        match = re.fullmatch(r"\s*([0-9]{1,4})\s*(?:-\s*([0-9]{1,4})\s*)?", part)
        if not match or int(match[2] or match[1]) < int(match[1]):
            raise InputError(f"--levels takes numbers and ranges, such as 0-2 or 0,3, not '{text}'")
        levels += range(int(match[1]), int(match[2] or match[1]) + 1)
    return tuple(dict.fromkeys(levels))
