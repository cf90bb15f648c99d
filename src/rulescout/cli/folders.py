"""The folder that a run is saved in."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from rulescout.cli.options import check_free
from rulescout.cli.screen import err
from rulescout.core.errors import InputError
from rulescout.core.files import safe_name

if TYPE_CHECKING:
    from rulescout.report.page import Page

PAGE = "report.html"


def claim_folder(name: str, chosen: Path | None, files: Sequence[str], overwrite: bool) -> Path:
    """Make the folder before the work, so that a run cannot be lost for want of a place to save it.

    Unless one is `chosen`, it is a new one in runs/. `files` are the names or patterns of what will be saved.
    """
    home = Path("runs", safe_name(name))
    named = chosen or (home if overwrite else None)
    if named and named.is_dir():
        check_free((path for file in files for path in named.glob(file)), overwrite)
    fresh = (home.with_name(f"{home.name}-{number}") if number > 1 else home for number in count(1))
    folder = named or next(folder for folder in fresh if not folder.exists())
    try:
        folder.mkdir(parents=True, exist_ok=bool(named))
    except FileExistsError:
        if named:
            raise InputError("is a file, not a folder", named) from None
        return claim_folder(name, chosen, files, overwrite)  # Another run has just taken it.
    except OSError as error:
        raise InputError(f"cannot be made: {error.strerror}", folder) from None
    return folder


def save_report(page: "Page", name: str, chosen: Path | None, overwrite: bool) -> None:
    """For a command whose result is on the screen already: if nobody asked for the page, it may fail."""
    try:
        path = chosen or claim_folder(name, None, [PAGE], overwrite) / PAGE
        page.save(path)
    except InputError as error:
        if chosen:
            raise
        err.print(f"note: no report was saved: {error}")
    else:
        err.print(f"Saved the report in {path}")
