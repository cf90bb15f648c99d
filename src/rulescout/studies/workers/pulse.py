"""A task's signs of life, and its clock."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from numba.core import event

_BEAT_SECONDS = 0.05


class Pulse(event.Listener):  # type: ignore[misc]
    """Whenever Numba compiles or loads a kernel, the clock and the watch for a hang both stand still."""

    def __init__(self, send: Callable[[str], None]) -> None:
        self._send, self._last_beat = send, 0.0
        self._pauses = 1  # A task starts by getting ready.
        self._paused_at = self._left_out = 0.0
        event.register("numba:compiler_lock", self)

    def beat(self) -> None:
        """Say that a move was made."""
        if (now := time.monotonic()) > self._last_beat + _BEAT_SECONDS:
            self._last_beat = now
            self._send("beat")

    def clock(self) -> float:
        """CPU seconds."""
        return time.process_time() - self._left_out

    @contextmanager
    def watched(self) -> Iterator[None]:
        """The part of a task that a game or an agent answers for."""
        self.on_end(None)
        try:
            yield
        finally:
            self.on_start(None)

    def on_start(self, _: Any) -> None:
        self._pauses += 1
        if self._pauses == 1:
            self._paused_at = time.process_time()
            self._send("pause")

    def on_end(self, _: Any) -> None:
        self._pauses -= 1
        if not self._pauses:
            self._left_out += time.process_time() - self._paused_at
            self._send("watch")
