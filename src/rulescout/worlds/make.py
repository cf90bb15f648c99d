"""From what a user names to a World."""

import os
import re
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Protocol

from rulescout.core.errors import InputError, unknown
from rulescout.core.files import reading
from rulescout.core.world import World
from rulescout.vision.logs.names import is_recording

BUNDLED = Path(__file__).parent / "games"
_FOOTAGE = (".mp4", ".mkv", ".webm", ".mov", ".avi", ".gif")
_EXAMPLES = ("flag",)
_LEVEL = re.compile(r"(.+)_lvl([0-9]+)\.txt")
_GYM = "gym:"
_RULESHEETS = ".kif", ".gdl"


class Environment(Protocol):
    """A `gymnasium.Env`, named without importing Gymnasium, which is slow."""

    action_space: Any
    observation_space: Any


Game = str | os.PathLike[str] | World | Environment


def bundled() -> list[str]:
    """The names of the VGDL games that come with the package."""
    return sorted(file.stem for file in BUNDLED.glob("*.txt") if "_lvl" not in file.stem)


def bundled_rulesheets() -> list[str]:
    """The names of the GDL games that come with the package."""
    return sorted(file.stem for file in BUNDLED.glob("*.kif"))


def is_rulesheet(game: object) -> bool:
    """Whether `game` names a GDL game."""
    named = isinstance(game, str | os.PathLike)
    return named and (game in bundled_rulesheets() or Path(str(game)).suffix.lower() in _RULESHEETS)


def game_of_level(file: Path) -> Path | None:
    """The game's file, if `file` is named like a level."""
    match = _LEVEL.fullmatch(file.name)
    return file.with_name(f"{match[1]}.txt") if match else None


def locate(game: str | os.PathLike[str]) -> Path:
    """The file of a bundled game, or the file at a path."""
    path = Path(game)
    if game in bundled():
        return BUNDLED / f"{game}.txt"
    if game in bundled_rulesheets():
        return BUNDLED / f"{game}.kif"
    if game in _EXAMPLES:
        return BUNDLED / "examples" / f"{game}.txt"
    with reading(path):
        if path.is_dir():
            games = sorted(file for file in path.glob("*.txt") if "_lvl" not in file.stem)
            example = "".join(f", such as {file}" for file in games[:1])
            raise InputError(f"is a folder; name a game's file{example}", path)
        if (whole := game_of_level(path)) and whole.exists():
            raise InputError(f"is a level; name its game, {whole}", path)
        if path.suffix.lower() in _FOOTAGE:
            raise InputError("is footage, not a game; the command for it is watch", path)
        if path.exists():
            return path
        for suffix in (".txt", *_RULESHEETS):
            if Path(f"{path}{suffix}").exists():
                raise InputError(f"no such file; the nearest is '{path.name}{suffix}'", path)
    if game == "ridge":
        raise InputError("ridge is seen only as pixels; the command for it is watch")
    if path.suffix or len(path.parts) > 1:
        pattern = f"*{path.suffix}" if is_rulesheet(game) else "*.txt"
        siblings = [file.name for file in path.parent.glob(pattern) if "_lvl" not in file.stem]
        nearest = get_close_matches(path.name, siblings, n=1)
        raise InputError("no such file" + "".join(f"; the nearest is '{name}'" for name in nearest), path)
    names = [*bundled(), *bundled_rulesheets()]
    raise InputError(f"{unknown('game', str(game), names)} (bundled: {', '.join(names)})")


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
    if is_recording(game):
        raise InputError("is a recording, which cannot be played; learn and mine read it", str(game))
    if is_rulesheet(game):
        from rulescout.worlds.gdl.game import GdlGame
        from rulescout.worlds.gdl.world import GdlWorld

        return GdlWorld(GdlGame(game))
    path = locate(game)
    from rulescout.worlds.vgdl.world import VgdlWorld  # Importing an engine is slow.

    return VgdlWorld(path)
