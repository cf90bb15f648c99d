"""Learn a game's rules by playing it, then plan with them and win."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rulescout.core.errors import InputError
    from rulescout.core.observation import Object, Observation
    from rulescout.core.parquet import load_trace, save_trace
    from rulescout.core.trace import Episode, Trace
    from rulescout.core.world import World
    from rulescout.rules.parser import load
    from rulescout.rules.rulebook import Rulebook
    from rulescout.studies.lessons import learn, play
    from rulescout.worlds.make import make

# Each name is imported at its first use, since loading kernels takes a moment.
_HOMES = {
    "Episode": "core.trace",
    "InputError": "core.errors",
    "Object": "core.observation",
    "Observation": "core.observation",
    "Rulebook": "rules.rulebook",
    "Trace": "core.trace",
    "World": "core.world",
    "learn": "studies.lessons",
    "load": "rules.parser",
    "load_trace": "core.parquet",
    "make": "worlds.make",
    "play": "studies.lessons",
    "save_trace": "core.parquet",
}

__all__ = [
    "Episode", "InputError", "Object", "Observation", "Rulebook", "Trace", "World",
    "learn", "load", "load_trace", "make", "play", "save_trace",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'rulescout' has no attribute '{name}'")
    return getattr(import_module(f"rulescout.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
