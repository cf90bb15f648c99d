"""What every planner is given, and what it offers."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

from rulescout.core.errors import InputError
from rulescout.core.kernel import Words
from rulescout.core.simulator import Simulator

STEPS = 20_000
# A kernel sees neither Ctrl-C nor the clock, so it runs no longer than this many steps at a time.
_SLICE, _TIMED_SLICE = 20_000, 500


@dataclass(frozen=True)
class Budget:
    """The thinking allowed for one move. With a limit in time, a seed no longer repeats."""

    steps: int = STEPS
    milliseconds: float | None = None

    def __post_init__(self) -> None:
        if self.steps < 1 or not (self.milliseconds is None or self.milliseconds > 0):
            raise InputError("a planner's budget must be above zero")

    def slices(self, spent: int = 0) -> Iterator[int]:
        """The steps that are left after `spent`, a few at a time. There is always one slice."""
        size = _SLICE if self.milliseconds is None else _TIMED_SLICE
        start = time.perf_counter()
        for left in range(max(self.steps - spent, 1), 0, -size):
            yield min(left, size)
            if self.milliseconds is not None and 1000 * (time.perf_counter() - start) >= self.milliseconds:
                return


class Planner(Protocol):
    """Chooses the moves of one episode. It is made from a seed and a budget."""

    def choose(self, simulator: Simulator, state: Words) -> int:
        """An index into the simulator's actions. The state is left as it is."""
