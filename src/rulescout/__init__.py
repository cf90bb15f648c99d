"""Learn a game's rules by playing it, then plan with them and win."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from rulescout.core.display import Displayed

if TYPE_CHECKING:
    from rulescout.agents.strategies.form import Strategy, load_strategy
    from rulescout.core.errors import InputError
    from rulescout.core.observation import Object, Observation
    from rulescout.core.parquet import load_trace, save_trace
    from rulescout.core.trace import Episode, Trace
    from rulescout.core.world import World
    from rulescout.learning.bases.extraction import knowledge_base
    from rulescout.learning.bases.forward import ForwardModel
    from rulescout.learning.bases.hierarchy import KnowledgeBase
    from rulescout.learning.mining.associations import association_rules
    from rulescout.learning.mining.export import save_mined
    from rulescout.learning.mining.itemsets import frequent_sets
    from rulescout.learning.mining.transactions import Transactions
    from rulescout.rules.parser import load
    from rulescout.rules.rulebook import Rulebook
    from rulescout.studies.baselines import approximate
    from rulescout.studies.comparing.study import diff
    from rulescout.studies.lessons import learn, play
    from rulescout.studies.mining import mine
    from rulescout.studies.playtesting.study import playtest
    from rulescout.studies.strategies import find_strategy, run_strategy
    from rulescout.studies.video.scoring import score
    from rulescout.studies.video.watching import watch
    from rulescout.vision.logs.reading import read_log
    from rulescout.worlds.gdl.game import GdlGame
    from rulescout.worlds.make import make

# Each name is imported at its first use, since loading kernels takes a moment.
_HOMES = {
    "Episode": "core.trace",
    "ForwardModel": "learning.bases.forward",
    "GdlGame": "worlds.gdl.game",
    "InputError": "core.errors",
    "KnowledgeBase": "learning.bases.hierarchy",
    "Object": "core.observation",
    "Observation": "core.observation",
    "Rulebook": "rules.rulebook",
    "Strategy": "agents.strategies.form",
    "Trace": "core.trace",
    "Transactions": "learning.mining.transactions",
    "World": "core.world",
    "approximate": "studies.baselines",
    "association_rules": "learning.mining.associations",
    "diff": "studies.comparing.study",
    "find_strategy": "studies.strategies",
    "frequent_sets": "learning.mining.itemsets",
    "knowledge_base": "learning.bases.extraction",
    "learn": "studies.lessons",
    "load": "rules.parser",
    "load_strategy": "agents.strategies.form",
    "load_trace": "core.parquet",
    "make": "worlds.make",
    "mine": "studies.mining",
    "play": "studies.lessons",
    "playtest": "studies.playtesting.study",
    "run_strategy": "studies.strategies",
    "read_log": "vision.logs.reading",
    "save_mined": "learning.mining.export",
    "save_trace": "core.parquet",
    "score": "studies.video.scoring",
    "watch": "studies.video.watching",
}

__all__ = [
    "Episode",
    "ForwardModel",
    "GdlGame",
    "InputError",
    "KnowledgeBase",
    "Object",
    "Observation",
    "Rulebook",
    "Strategy",
    "Trace",
    "Transactions",
    "World",
    "approximate",
    "association_rules",
    "diff",
    "find_strategy",
    "frequent_sets",
    "knowledge_base",
    "learn",
    "load",
    "load_strategy",
    "load_trace",
    "make",
    "mine",
    "play",
    "playtest",
    "read_log",
    "run_strategy",
    "save_mined",
    "save_trace", "score", "watch",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'rulescout' has no attribute '{name}'")
    return getattr(import_module(f"rulescout.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__


Displayed.render = lambda thing: import_module("rulescout.report.notebook").html_of(thing)
