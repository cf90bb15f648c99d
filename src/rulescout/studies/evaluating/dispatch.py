"""Handing tasks to a runner as it has room for them, the most urgent first."""

import pickle
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from heapq import heappop, heappush
from itertools import count
from time import sleep
from typing import Any
from uuid import uuid4

from rulescout.core.errors import InputError
from rulescout.studies.workers.errands import Errand, Limits, Reply, Runner

_LOOK_SECONDS = 0.25


class Dispatch:
    def __init__(self, runner: Runner, limits: Limits, private: bool, needs: Mapping[str, str]) -> None:
        self._runner, self._errand = runner, (limits, uuid4().hex if private else None)
        self.needs = dict(needs)
        self._waiting: list[tuple[Any, int, Any, Any]] = []
        self._running: dict[Future[Reply], tuple[Any, Any]] = {}
        self._numbers = count()

    def add(self, task: Any, owner: Any = None, rank: Any = 0) -> None:
        """The lowest rank goes first. Nobody waits for a task that has no owner."""
        heappush(self._waiting, (rank, next(self._numbers), task, owner))

    def spare(self) -> int:
        """How many workers would stand idle."""
        return self._runner.room() - len(self._waiting)

    def _fill(self) -> None:
        for _ in range(min(self._runner.room(), len(self._waiting))):
            *_, task, owner = heappop(self._waiting)
            sent = self._runner.submit(Errand(pickle.dumps(task), *self._errand, self.needs))
            self._running[sent] = task, owner

    def replies(self, say: Callable[[str], None]) -> Iterator[tuple[Any, Any, Reply]]:
        """Each task with its owner and its reply, until none is left. More may be added meanwhile."""
        while self._waiting or any(owner is not None for _, owner in self._running.values()):
            self._fill()
            for news in self._runner.news():
                say(news)
            if not self._running:
                sleep(_LOOK_SECONDS)
            refusal = None
            for sent in wait(self._running, _LOOK_SECONDS, FIRST_COMPLETED).done:
                (task, owner), reply = self._running.pop(sent), sent.result()
                if reply.refusal:
                    refusal = reply.refusal
                elif owner is not None:
                    yield task, owner, reply
            if refusal:
                raise InputError(refusal)
        for news in self._runner.news(last=True):
            say(news)
