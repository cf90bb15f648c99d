"""Compiling the kernels ahead of the work, in other processes: it uses two cores and can be interrupted."""

import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

from rulescout.core.kernel import cache_folder
from rulescout.core.observation import Object, Observation


def _true_engine() -> None:
    import rulescout.plan.pilot  # noqa: F401  # The planners compile as they are imported.
    from rulescout.worlds.make import make

    world = make("crypt")
    world.reset()
    world.step(world.actions[0])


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
    """The planners come last, by when the other process has compiled them."""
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


_PARTS: tuple[Callable[[], None], ...] = (_true_engine, _learned_engine)


def _marker() -> Path:
    return cache_folder(*sorted(Path(__file__).parents[1].rglob("*.py"))) / "compiled"


def is_compiled() -> bool:
    return _marker().exists()


def compile_kernels() -> None:
    """Fill the cache on disk. If a part fails, the work itself meets the same fault and reports it."""
    calls = (f"import {__name__} as warmup; warmup.{part.__name__}()" for part in _PARTS)
    workers = [
        subprocess.Popen([sys.executable, "-P", "-c", call], stderr=subprocess.DEVNULL) for call in calls
    ]
    try:
        if not any([worker.wait() for worker in workers]):  # noqa: C419
            with suppress(OSError):  # Without a marker, the next run only checks again.
                _marker().parent.mkdir(parents=True, exist_ok=True)
                _marker().touch()
    finally:
        for worker in workers:
            worker.kill()


@cache
def load_kernels() -> None:
    """Load them into this process, so that this is not counted as any game's time."""
    import rulescout.plan.patient  # noqa: F401  # Scout turns to it in a puzzle.

    _true_engine()
    _scout()
