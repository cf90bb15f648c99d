"""The games in a folder, as the public collections lay them out."""

import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path

from rulescout.core.errors import InputError
from rulescout.worlds.make import bundled, bundled_rulesheets, game_of_level, is_rulesheet, make


def _playable(folder: Path) -> Iterator[str]:
    files = sorted(folder.iterdir(), key=lambda file: file.name)
    with_levels = set(map(game_of_level, files))
    for file in files:
        if file in with_levels or is_rulesheet(file):
            try:
                make(file)
            except InputError as error:
                warnings.warn(f"left out: {error}", stacklevel=2)
            else:
                yield str(file)


def games_in(names: Iterable[str]) -> list[str]:
    """The games that a command line names.

    A folder stands for those in it that can be read. Level files that `*.txt` brought along are dropped.
    """
    names, games = list(names), []
    paths = set(map(Path, names))
    for name in names:
        if Path(name).is_dir() and name not in (*bundled(), *bundled_rulesheets()):
            if not (found := list(_playable(Path(name)))):
                raise InputError("holds no game: no .kif file, and no NAME.txt with levels beside it", name)
            games += found
        elif game_of_level(Path(name)) not in paths:
            games.append(name)
    return games
