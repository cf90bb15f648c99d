"""From what a user names to a World."""

import os
from difflib import get_close_matches
from pathlib import Path

from rulescout.core.errors import InputError, unknown
from rulescout.core.world import World

BUNDLED = Path(__file__).parent / "games"

Game = str | os.PathLike[str] | World


def bundled() -> list[str]:
    """The names of the games that come with the package."""
    return sorted(file.stem for file in BUNDLED.glob("*.txt") if "_lvl" not in file.stem)


def locate(game: str | os.PathLike[str]) -> Path:
    """The file of a bundled game, or the file at a path."""
    path = Path(game)
    if game in bundled():
        return BUNDLED / f"{game}.txt"
    if path.exists():
        return path
    if path.suffix or len(path.parts) > 1:
        siblings = [file.name for file in path.parent.glob("*.txt") if "_lvl" not in file.stem]
        nearest = get_close_matches(path.name, siblings, n=1)
        raise InputError("no such file" + "".join(f"; the nearest is '{name}'" for name in nearest), path)
    raise InputError(f"{unknown('game', str(game), bundled())} (bundled: {', '.join(bundled())})")


def make(game: Game) -> World:
    """The world of a bundled game's name or of a VGDL file. A World is returned as it is."""
    if isinstance(game, World):
        return game
    if not isinstance(game, str | os.PathLike):
        raise InputError(f"a game is a bundled name, a path or a World, not a {type(game).__name__}")
    path = locate(game)
    from rulescout.worlds.vgdl.world import VgdlWorld  # Importing an engine is slow.

    return VgdlWorld(path)
