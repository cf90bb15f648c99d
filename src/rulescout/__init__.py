"""Learn a game's rules by playing it, then plan with them and win."""

from importlib import import_module
from typing import TYPE_CHECKING

from rulescout.core.display import Displayed
from rulescout.core.extras import has_extra, need_extra

__version__ = "0.1.0"

if TYPE_CHECKING:
    from rulescout.agents.protocol import Agent as Agent
    from rulescout.agents.strategies.form import Strategy as Strategy
    from rulescout.agents.strategies.form import load_strategy as load_strategy
    from rulescout.agents.view import OutOfMovesError as OutOfMovesError
    from rulescout.agents.view import View as View
    from rulescout.core.errors import InputError as InputError
    from rulescout.core.observation import Object as Object
    from rulescout.core.observation import Observation as Observation
    from rulescout.core.parquet import load_trace as load_trace
    from rulescout.core.parquet import save_trace as save_trace
    from rulescout.core.trace import Episode as Episode
    from rulescout.core.trace import Trace as Trace
    from rulescout.core.world import World as World
    from rulescout.learning.bases.extraction import knowledge_base as knowledge_base
    from rulescout.learning.bases.forward import ForwardModel as ForwardModel
    from rulescout.learning.bases.hierarchy import KnowledgeBase as KnowledgeBase
    from rulescout.learning.mining.associations import association_rules as association_rules
    from rulescout.learning.mining.export import save_mined as save_mined
    from rulescout.learning.mining.itemsets import frequent_sets as frequent_sets
    from rulescout.learning.mining.transactions import Transactions as Transactions
    from rulescout.rules.parser import load as load
    from rulescout.rules.rulebook import Rulebook as Rulebook
    from rulescout.studies.baselines import approximate as approximate
    from rulescout.studies.comparing.study import diff as diff
    from rulescout.studies.evaluating.calling import evaluate as evaluate
    from rulescout.studies.evaluating.journal import load_results as load_results
    from rulescout.studies.evaluating.results import Result as Result
    from rulescout.studies.lessons import learn as learn
    from rulescout.studies.lessons import play as play
    from rulescout.studies.mining import mine as mine
    from rulescout.studies.playtesting.study import playtest as playtest
    from rulescout.studies.strategies import find_strategy as find_strategy
    from rulescout.studies.strategies import run_strategy as run_strategy
    from rulescout.studies.video.scoring import score as score
    from rulescout.studies.video.watching import watch as watch
    from rulescout.vision.logs.reading import read_log as read_log
    from rulescout.worlds.gdl.game import GdlGame as GdlGame
    from rulescout.worlds.make import make as make

# Each name is imported at its first use, since loading kernels takes a moment.
_HOMES = {
    "Agent": "agents.protocol",
    "Episode": "core.trace",
    "ForwardModel": "learning.bases.forward",
    "GdlGame": "worlds.gdl.game",
    "InputError": "core.errors",
    "KnowledgeBase": "learning.bases.hierarchy",
    "Object": "core.observation",
    "Observation": "core.observation",
    "OutOfMovesError": "agents.view",
    "Result": "studies.evaluating.results",
    "Rulebook": "rules.rulebook",
    "Strategy": "agents.strategies.form",
    "Trace": "core.trace",
    "Transactions": "learning.mining.transactions",
    "View": "agents.view",
    "World": "core.world",
    "approximate": "studies.baselines",
    "association_rules": "learning.mining.associations",
    "diff": "studies.comparing.study",
    "evaluate": "studies.evaluating.calling",
    "find_strategy": "studies.strategies",
    "frequent_sets": "learning.mining.itemsets",
    "knowledge_base": "learning.bases.extraction",
    "learn": "studies.lessons",
    "load": "rules.parser",
    "load_results": "studies.evaluating.journal",
    "load_strategy": "agents.strategies.form",
    "load_trace": "core.parquet",
    "make": "worlds.make",
    "mine": "studies.mining",
    "play": "studies.lessons",
    "playtest": "studies.playtesting.study",
    "read_log": "vision.logs.reading",
    "run_strategy": "studies.strategies",
    "save_mined": "learning.mining.export",
    "save_trace": "core.parquet",
    "score": "studies.video.scoring",
    "watch": "studies.video.watching",
}
_NEED_VIDEO = "score", "watch"


def _load(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'rulescout' has no attribute '{name}'")
    if name in _NEED_VIDEO and not has_extra("video"):
        # Only a call fails, so that `help` and `import *` work without the extra.
        return lambda *_, **__: need_extra("video", name)
    return getattr(import_module(f"rulescout.{_HOMES[name]}"), name)


if not TYPE_CHECKING:  # A type checker that saw `__getattr__` would accept any misspelt name.
    __all__, __getattr__ = sorted(_HOMES), _load


def __dir__() -> list[str]:
    return sorted(_HOMES)


Displayed.render = lambda thing: import_module("rulescout.report.notebook").html_of(thing)
