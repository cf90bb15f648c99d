"""From what a user names to a World."""

import os
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Protocol

from rulescout.core.errors import InputError, unknown
from rulescout.core.world import World

BUNDLED = Path(__file__).parent / "games"
_GYM = "gym:"


class Environment(Protocol):
    """A `gymnasium.Env`, named without importing Gymnasium, which is slow."""

    action_space: Any
    observation_space: Any


Game = str | os.PathLike[str] | World | Environment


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


def _from_gymnasium(game: object) -> World:
    from gymnasium import Env

    from rulescout.worlds.gym.registry import environment
    from rulescout.worlds.gym.world import GymWorld

    if isinstance(game, str):
        return GymWorld(environment(game.removeprefix(_GYM)))
    if isinstance(game, Env):
        return GymWorld(game)
    raise InputError(
        f"a game is a bundled name, a path, gym:ID, a gymnasium.Env or a World, not a {type(game).__name__}"
    )


def make(game: Game) -> World:
    """The world of a bundled name, a file, `gym:ID` or a Gymnasium environment. A World is returned as is."""
    if isinstance(game, World):
        return game
    if not isinstance(game, str | os.PathLike) or str(game).startswith(_GYM):
        return _from_gymnasium(game)
    path = locate(game)
    from rulescout.worlds.vgdl.world import VgdlWorld  # Importing an engine is slow.

    return VgdlWorld(path)
