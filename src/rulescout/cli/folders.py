"""The folder that a run is saved in, and saving there."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from errno import EEXIST
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from rulescout.cli.options import check_free
from rulescout.cli.output import outlast_output
from rulescout.cli.screen import err
from rulescout.core.errors import InputError
from rulescout.core.files import WriteError, check_writable, safe_name

if TYPE_CHECKING:
    from rulescout.core.trace import Episode
    from rulescout.core.world import World
    from rulescout.report.page import Page

PAGE = "report.html"
_MOST_FAULTS = 5


def claim_folder(name: str, chosen: Path | None, files: Sequence[str], overwrite: bool) -> Path:
    """Make the folder before the work, so that a run cannot be lost for want of a place to save it.

    Unless one is `chosen`, it is a new one in runs/. `files` are the names or patterns of what will be saved.
    """
    home = Path("runs", safe_name(name))
    named = chosen or (home if overwrite else None)
    if named and named.is_dir():
        check_free((path for file in files for path in named.glob(file)), overwrite)
    fresh = (home.with_name(f"{home.name}-{number}") if number > 1 else home for number in count(1))
    folder = named or next(folder for folder in fresh if not os.path.lexists(folder))
    try:
        folder.mkdir(parents=True, exist_ok=bool(named))
    except OSError as error:
        if not named and folder.is_dir():
            return claim_folder(name, chosen, files, overwrite)  # Another run has just taken it.
        cause = f"cannot be made: {error.strerror}; name another place to save in"
        raise WriteError("is a file, not a folder" if error.errno == EEXIST else cause, folder) from None
    check_writable(folder / files[0])
    return folder


class Saving:
    """The part of a command in which it saves files and prints results.

    A save that fails costs neither the other files nor the results, and is raised at the end.
    """

    def __init__(self, folder: Path = Path()) -> None:
        self.folder = folder
        self.names: list[str] = []
        """What has been saved."""
        self._faults: list[WriteError] = []

    def __enter__(self) -> Self:
        outlast_output()
        return self

    def __exit__(self, sort: object, error: BaseException | None, _: object) -> None:
        if self._faults and not isinstance(error, Exception):
            raise WriteError("\n".join(map(str, self._faults[:_MOST_FAULTS])))

    @contextmanager
    def file(self, name: str | Path) -> Iterator[Path]:
        """Yield the path at which to save."""
        try:
            yield self.folder / name
        except WriteError as fault:
            self._faults.append(fault)
        else:
            self.names.append(str(name))

    @property
    def summary(self) -> str:
        return f"Saved in {self.folder}: {', '.join(self.names) or 'nothing'}"


def save_episode(
    saving: Saving,
    episode: "Episode",
    world: "World",
    trace: Path | None,
    movie: Path | None,
    heats: list[Any] | None = None,
) -> None:
    """Save it in the files that were asked for."""
    if trace:
        from rulescout.core.parquet import save_trace
        from rulescout.core.trace import Trace

        with saving.file(trace) as path:
            save_trace(Trace(tuple(world.actions), [episode]), path)
    if movie:
        from rulescout.report.movies import save_movie

        with saving.file(movie) as path:
            save_movie(episode.observations, path, heats=heats)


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
