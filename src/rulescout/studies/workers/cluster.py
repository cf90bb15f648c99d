"""Running errands on a Dask cluster.

Each thread of a Dask worker minds one of our own worker processes. So a game that hangs or crashes takes down
no Dask worker, and is recorded in the same words as it would be locally.
"""

import logging
import pickle
import re
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import cache
from typing import Any
from uuid import uuid4

from rulescout import __version__
from rulescout.core.errors import InputError
from rulescout.core.extras import need_extra
from rulescout.studies.workers.crew import dismiss as dismiss  # It is called by name.
from rulescout.studies.workers.crew import run
from rulescout.studies.workers.errands import Errand, Reply, code_of

_ADDRESS = re.compile(r"((tcp|tls|wss?)://)?([\w.-]+|\[[\w:.%]+\]):[0-9]{1,5}")
_CONNECTING_SECONDS, _CENSUS_SECONDS = 10, 1


@cache
def release() -> str:
    return f"rulescout {__version__} (source {code_of('rulescout')})"


def attend(errand: bytes) -> Reply:
    """What a Dask worker's thread does."""
    from distributed import get_worker

    dask: Any = get_worker()
    task = dask.state.tasks[dask.get_current_task()]
    # Dask cannot stop a thread. It marks the task when the study is closed or killed.
    return run(pickle.loads(errand), lambda: task.state not in ("executing", "resumed"))


def _remotely() -> Callable[..., Any]:
    """A function that travels whole, so that it runs where rulescout is missing or is another version."""

    def call(wanted: str, name: str, *arguments: Any) -> Any:
        """A string is a complaint."""
        try:
            from rulescout.studies.workers import cluster
        except ImportError as error:
            return f"cannot run {wanted}: {error}"
        if cluster.release() != wanted:
            return f"has {cluster.release()}, and this is {wanted}"
        return getattr(cluster, name)(*arguments)

    return call


def _refusal(worker: str, complaint: str) -> str:
    return f"{worker} {complaint}; install the same version on every worker, and restart them"


class Cluster:
    def __init__(self, address: str, jobs: int | None = None) -> None:
        """`jobs` is the most errands at once, by default one for each thread of the cluster."""
        need_extra("cluster", "a study on a cluster")
        if not _ADDRESS.fullmatch(address):
            raise InputError(f"a scheduler's address looks like tcp://127.0.0.1:8786, not '{address}'")
        from distributed import Client

        self._news: list[str] = []
        self._address, self._jobs, self._call = address, jobs, _remotely()
        self._threads: dict[str, int] = {}
        self._next_census, self._waiting = 0.0, False
        self._running: dict[Future[Reply], Any] = {}
        self._suspects: list[tuple[Errand, Future[Reply]]] = []
        self._alone: Future[Reply] | None = None
        self._studies: set[str | None] = set()
        try:
            self._client = Client(
                address, timeout=_CONNECTING_SECONDS, set_as_default=False, direct_to_workers=False
            )
        except (OSError, TypeError, ValueError) as error:
            raise InputError(f"no Dask scheduler answers at {address}: {error}") from None
        for worker, answer in self._client.run(self._call, release(), "dismiss", on_error="ignore").items():
            if isinstance(answer, str):
                self.close()
                raise InputError(_refusal(f"the worker at {worker}", answer))

    def _lost(self) -> str:
        return f"the connection to the scheduler at {self._address} was lost"

    def _count_threads(self) -> None:
        try:
            threads = self._client.nthreads()
        except Exception:  # Dask has many names for a scheduler that is gone.
            raise InputError(self._lost()) from None
        self._news += [
            f"the Dask worker at {worker} died or left; whatever it had in hand is run again"
            for worker in self._threads.keys() - threads.keys()
        ]
        if not threads and not self._waiting:
            self._news.append(f"waiting for workers to join the scheduler at {self._address}")
        self._threads, self._waiting = threads, not threads
        self._next_census = time.monotonic() + _CENSUS_SECONDS

    def news(self, last: bool = False) -> list[str]:
        if last:
            with suppress(InputError):  # The work is done.
                self._count_threads()
        news, self._news = self._news, []
        return news

    def room(self) -> int:
        if time.monotonic() > self._next_census:
            self._count_threads()
        self._running = {reply: sent for reply, sent in self._running.items() if not reply.done()}
        if self._suspects and len(self._suspects) == len(self._running):
            errand, self._alone = self._suspects.pop()
            self._send(errand, self._alone)
        if self._suspects or self._alone in self._running:
            return 0
        threads = max(1, sum(self._threads.values()))  # A waiting task wakes a cluster that scales itself.
        return min(threads, self._jobs or threads) - len(self._running)

    def submit(self, errand: Errand) -> Future[Reply]:
        self._studies.add(errand.study)
        self._send(errand, reply := Future[Reply]())
        return reply

    def _send(self, errand: Errand, reply: Future[Reply]) -> None:
        arguments = release(), "attend", pickle.dumps(errand)
        try:
            sent = self._client.submit(self._call, *arguments, key=f"rulescout-{uuid4().hex}")
        except Exception:
            raise InputError(self._lost()) from None
        self._running[reply] = sent
        sent.add_done_callback(lambda sent: self._receive(errand, sent, reply))

    def _receive(self, errand: Errand, sent: Any, reply: Future[Reply]) -> None:
        from distributed import KilledWorker

        try:
            answer = sent.result()
        except KilledWorker:
            if reply is not self._alone:
                # Dask blames every task that was on a dying worker, so each gets a turn alone.
                self._suspects.append((errand, reply))
                return
            answer = Reply(error="the worker died: each Dask worker that took this up was lost")
        except BaseException as error:  # Being cancelled is no Exception.
            answer = Reply(refusal=self._lost() if sent.cancelled() else f"Dask failed: {error!r}")
        reply.set_result(Reply(refusal=_refusal("a worker", answer)) if isinstance(answer, str) else answer)

    def close(self) -> None:
        from distributed.utils import silence_logging_cmgr

        with suppress(Exception):  # Idle workers also stop by themselves.
            if self._client.status == "running":
                self._client.run(
                    self._call, release(), "dismiss", *self._studies, on_error="ignore", callback_timeout=2
                )
        # A client that is trying to reconnect logs a long traceback as it closes.
        with suppress(Exception), silence_logging_cmgr(logging.CRITICAL):
            self._client.close(timeout=2)
