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
    return [file.stem for file in _games_in(BUNDLED)]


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
        if cause := _mistaken(path):
            raise InputError(cause, path)
        if not path.exists():
            raise _missing(str(game))
    return path


def _games_in(folder: Path, pattern: str = "*.txt") -> list[Path]:
    return sorted(file for file in folder.glob(pattern) if "_lvl" not in file.stem)


def _mistaken(path: Path) -> str | None:
    """What `path` is, if it is something that people give in place of a game."""
    if path.is_dir():
        return "is a folder; name a game's file" + "".join(
            f", such as {file}" for file in _games_in(path)[:1]
        )
    if (whole := game_of_level(path)) and whole.exists():
        return f"is a level; name its game, {whole}"
    if path.suffix.lower() in _FOOTAGE:
        return "is footage, not a game; the command for it is watch"
    return None


def _missing(game: str) -> InputError:
    path = Path(game)
    nearest = [path.name + suffix for suffix in (".txt", *_RULESHEETS) if Path(f"{path}{suffix}").exists()]
    if nearest or path.suffix or len(path.parts) > 1:
        siblings = _games_in(path.parent, f"*{path.suffix}" if is_rulesheet(game) else "*.txt")
        nearest = nearest or get_close_matches(path.name, [file.name for file in siblings])
        return InputError(
            "no such file" + "".join(f"; the nearest is '{name}'" for name in nearest[:1]), path
        )
    if game == "ridge":
        return InputError("ridge is seen only as pixels; the command for it is watch")
    names = [*bundled(), *bundled_rulesheets()]
    return InputError(f"{unknown('game', game, names)} (bundled: {', '.join(names)})")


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
