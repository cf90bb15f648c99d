"""The worker processes that this process owns. A local study and a Dask worker both draw on them."""

import atexit
import threading
from collections.abc import Callable
from platform import node

from rulescout.studies.workers.errands import Errand, Reply
from rulescout.studies.workers.worker import GIGABYTE, Worker

_IDLE_SECONDS = 60
# Python seldom gives memory back, and a new worker costs a second.
_RETIRING_SIZE = GIGABYTE

_lock = threading.Lock()
_idle: dict[Worker, tuple[str | None, threading.Timer]] = {}
"""For each worker, the `study` of its errands, and what will stop it if no more come."""


def _take(wanted: Callable[[Worker, str | None], bool]) -> Worker | None:
    with _lock:
        for worker, (study, timer) in reversed(_idle.items()):
            if wanted(worker, study):
                timer.cancel()
                del _idle[worker]
                return worker
    return None


def _stop(wanted: Callable[[Worker, str | None], bool]) -> None:
    while worker := _take(wanted):
        worker.stop()


def _rest(worker: Worker, study: str | None) -> None:
    timer = threading.Timer(_IDLE_SECONDS, _stop, [lambda other, _: other is worker])
    timer.daemon = True
    with _lock:
        _idle[worker] = study, timer
    timer.start()


def dismiss(*studies: str | None) -> None:
    """Stop the idle workers that could serve only one of these studies."""
    _stop(lambda _, own: own is not None and own in studies)


def run(errand: Errand, unwanted: Callable[[], bool]) -> Reply:
    """Run an errand in a process that does nothing else meanwhile, so that a death has one suspect."""
    taken = _take(lambda _, own: own == errand.study)
    for _ in range(3):
        try:
            worker = taken or Worker()
        except OSError as error:
            return Reply(refusal=f"a worker cannot be started on {node()}: {error}")
        reply = worker.run(errand, unwanted)
        if worker.alive:
            if reply.error and not worker.began:  # Such as a full disk, or a broken install.
                reply = Reply(refusal=f"a worker on {node()} cannot get ready: {reply.error}")
            if reply.refusal or worker.memory() > min(_RETIRING_SIZE, errand.limits.memory * GIGABYTE / 2):
                worker.stop()
            else:
                _rest(worker, errand.study)
            return reply
        if worker.began or unwanted():
            return reply
        taken = None  # It died while idle or getting ready, so the errand is not to blame.
    return Reply(refusal=f"no worker on {node()} lives to begin its work: {reply.error}")


atexit.register(_stop, lambda worker, study: True)
