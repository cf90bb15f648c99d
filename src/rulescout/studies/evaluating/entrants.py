"""Every kind of agent in one form, inside a worker. Making one loads its kernels, and runs no user's code."""

import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from importlib import import_module, invalidate_caches
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path
from typing import Any, Protocol

from rulescout.agents.view import LONGEST_EPISODE, OutOfMovesError, Referee, refereed
from rulescout.core.errors import InputError
from rulescout.core.trace import Episode
from rulescout.core.world import World
from rulescout.rules.parser import parse
from rulescout.rules.rulebook import Rulebook
from rulescout.studies.evaluating.parcels import Parcel
from rulescout.studies.planning import Planning
from rulescout.studies.standard import SEED_STRIDE, learning_seed, split_levels
from rulescout.studies.warmup import load_kernels, load_planner

Model = str | bytes
"""What a lesson leaves: text, which is stored, or else a pickle, which is not."""
Course = tuple[Referee, Callable[[], Any]]
_load_planner = cache(load_planner)


class Entrant(Protocol):
    def course(self, world: World, moves: int, run: int) -> Course:
        """A lesson's referee, and what holds the lesson and returns the thing learned."""

    def pack(self, learned: Any) -> Model: ...

    def unpack(self, model: Model) -> Any: ...

    def play(self, world: World, learned: Any, level: int, seed: int) -> Episode: ...


class _BuiltIn:
    def course(self, world: World, moves: int, run: int) -> Course:
        raise NotImplementedError

    def pack(self, learned: Any) -> Model:
        with suppress(InputError):
            if isinstance(learned, Rulebook) and parse(str(learned)) == learned:
                return str(learned)
        return pickle.dumps(learned)

    def unpack(self, model: Model) -> Any:
        if not model:
            return Rulebook()
        return parse(model) if isinstance(model, str) else pickle.loads(model)


class _Scout(_BuiltIn):
    def __init__(self, planning: Planning) -> None:
        self.play = planning.play
        load_kernels()
        if not planning.revises:
            _load_planner(planning.planner)

    def course(self, world: World, moves: int, run: int) -> Course:
        from rulescout.studies.lessons import Lesson

        lesson = Lesson(world, moves=moves, seed=run)
        return lesson.referee, lesson.run


class _Baseline(_BuiltIn):
    def __init__(self, name: str) -> None:
        from rulescout.studies.baselines import baseline

        self._agent = baseline(name)

    def course(self, world: World, moves: int, run: int) -> Course:
        referee = Referee(world, split_levels(world)[0], moves, learning_seed(run))
        return referee, partial(self._agent.learn, referee.view, moves, run)

    def play(self, world: World, learned: Any, level: int, seed: int) -> Episode:
        return refereed(world, level, seed, lambda view: self._agent.play(view, learned, level, seed))


class _Random(_BuiltIn):
    def __init__(self) -> None:
        from rulescout.studies.lessons import play_at_random

        self._play = play_at_random

    def play(self, world: World, learned: Any, level: int, seed: int) -> Episode:
        return self._play(world, level, seed)


def _run_afresh(file: Path, folder: Path) -> Any:
    """An agent's module. What the last task left in it, or in those that came with it, is forgotten."""
    for name, module in list(sys.modules.items()):
        places = getattr(module, "__dict__", {})
        if str(folder) in str(places.get("__file__") or places.get("__path__")):
            del sys.modules[name]
    sys.path[:] = [str(file.parent), *(place for place in sys.path if not place.startswith(str(folder)))]
    invalidate_caches()
    name = f"{file.stem}_agent".replace(".", "_")  # The file may be called `random.py`.
    loader = SourceFileLoader(name, str(file))
    spec = spec_from_loader(name, loader)
    assert spec
    sys.modules[name] = module = module_from_spec(spec)
    loader.exec_module(module)
    return module


class Guest:
    """A user's agent."""

    def __init__(self, parcel: Parcel, folder: Path) -> None:
        self._parcel, self._folder, self._place = parcel, folder, parcel.unpacked(folder)

    def maker(self) -> Any:
        place, name = self._place, self._parcel.member
        module = _run_afresh(Path(place), self._folder) if self._parcel.files else import_module(place)
        if not callable(maker := getattr(module, name, None)):
            raise InputError(f"has no class '{name}'", place)
        for method in ("learn", "play", *["load"] * hasattr(maker, "save")):
            if not hasattr(maker, method):
                raise InputError(f"{name} has no method '{method}', which an agent needs", place)
        return maker

    def course(self, world: World, moves: int, run: int) -> Course:
        referee = Referee(world, split_levels(world)[0], moves, learning_seed(run), SEED_STRIDE)
        agent = self.maker()()

        def learn() -> Any:
            with suppress(OutOfMovesError):
                agent.learn(referee.view, moves, run)
            return agent

        return referee, learn

    def pack(self, learned: Any) -> Model:
        import cloudpickle

        if not hasattr(learned, "save"):
            return bytes(cloudpickle.dumps(learned))
        if not isinstance(text := learned.save(), str):
            raise InputError(f"the agent's `save` must return a str, not a {type(text).__name__}")
        return text

    def unpack(self, model: Model) -> Any:
        maker = self.maker()
        if isinstance(model, bytes):
            return pickle.loads(model)
        agent = maker()
        agent.load(model)
        return agent

    def play(self, world: World, learned: Any, level: int, seed: int) -> Episode:
        referee = Referee(world, [level], LONGEST_EPISODE, seed)
        with suppress(OutOfMovesError):
            learned.play(referee.view, level, seed)
        if not referee.trace.episodes:
            raise InputError("the agent's `play` never called `view.reset(level)`")
        return referee.trace.episodes[0]


def entrant(agent: Parcel, planning: Planning, folder: Path) -> Entrant:
    if agent.member:
        return Guest(agent, folder)
    if agent.name == "scout":
        return _Scout(planning)
    return _Random() if agent.name == "random" else _Baseline(agent.name)
