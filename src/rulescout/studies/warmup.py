"""Compiling the kernels ahead of the work, in other processes: it uses two cores and can be interrupted."""

import subprocess
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path

from rulescout.core.kernel_cache import announce, cache_folder, fetch, store
from rulescout.core.observation import Object, Observation

# Between them, these import every kernel that is compiled here.
_ROOTS = [
    Path(__file__).parents[1] / f"{name}.py"
    for name in ("studies/lessons", "worlds/vgdl/world", "studies/speed", "worlds/painter", "plan/patient")
]


def _true_engine() -> None:
    import rulescout.studies.speed  # noqa: F401  # It compiles as it is imported.
    from rulescout.worlds.looks import Looks
    from rulescout.worlds.make import make
    from rulescout.worlds.painter import paint

    world = make("crypt")
    world.reset()
    paint(world.step(world.actions[0]), Looks(), 1)
    load_planner("patient")  # Scout turns to it in a puzzle.


def load_planner(name: str) -> None:
    """Some kernels are loaded only at their first call, so make a move."""
    from rulescout.core.simulator import Simulated
    from rulescout.plan.budget import Budget
    from rulescout.plan.planners import planner_named
    from rulescout.worlds.make import make

    world = make("crypt")
    assert isinstance(world, Simulated)
    planner_named(name)(0, Budget(1000)).choose(world.simulator(), world.state())


class _Corridor:
    """The least world that makes scout use all of its kernels."""

    actions, levels = ("on", "wait"), (0,)

    def reset(self, level: int = 0, seed: int = 0) -> Observation:
        self._x = 0
        return self.step("wait")

    def step(self, action: str) -> Observation:
        self._x += action == "on"
        objects = [Object(0, "walker", self._x, 0), Object(1, "post", 50, 0)]
        return Observation.of(objects, width=99, height=1, avatar=0, tick=self._x)


def _learned_engine() -> None:
    from rulescout.learning.evidence import Evidence
    from rulescout.learning.fit import fit
    from rulescout.rules.belief import Belief
    from rulescout.rules.model import Model

    world = _Corridor()
    evidence = Evidence(world.actions)
    first, second = map(evidence.vocabulary.translate, (world.reset(), world.step("on")))
    evidence.begin(first)
    evidence.add("on", second)
    Belief(first).update(Model(fit(evidence), world.actions), "on", second)
    _scout()


def _scout() -> None:
    from rulescout.studies.lessons import learn

    learn(_Corridor(), moves=20)


# They take about as long as each other.
_PARTS: tuple[Callable[[], None], ...] = (_true_engine, _learned_engine)


def compile_kernels() -> None:
    """Fill the cache on disk, if need be. If a part fails, the work itself meets the fault and reports it."""
    marker = cache_folder(*_ROOTS) / "compiled"
    if fetch(marker) is not None:
        return
    announce("learning and playing")
    if not store(marker.with_name("begun"), b""):
        return  # Other processes could not hand their work over.
    calls = (f"import {__name__} as warmup; warmup.{part.__name__}()" for part in _PARTS)
    workers = [
        subprocess.Popen([sys.executable, "-P", "-c", call], stderr=subprocess.DEVNULL) for call in calls
    ]
    try:
        if not any([worker.wait() for worker in workers]):  # noqa: C419
            store(marker, b"")
    finally:
        for worker in workers:
            worker.kill()


@cache
def load_kernels() -> None:
    """Load them into this process, so that this is not counted as any game's time."""
    _true_engine()
    _scout()
