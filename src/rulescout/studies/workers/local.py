"""Running errands on this machine's cores."""

import threading
from concurrent.futures import Future, ThreadPoolExecutor

from rulescout.studies.workers import crew
from rulescout.studies.workers.errands import Errand, Reply


class Local:
    """A thread minds each worker."""

    def __init__(self, jobs: int | None = None) -> None:
        if jobs is None:
            from joblib import cpu_count  # It heeds a container's quota.

            jobs = cpu_count()
        self._jobs, self._threads, self._closed = jobs, ThreadPoolExecutor(jobs), threading.Event()
        self._running: list[Future[Reply]] = []
        self._studies: set[str | None] = set()

    def news(self, last: bool = False) -> list[str]:
        return []

    def room(self) -> int:
        self._running = [future for future in self._running if not future.done()]
        return self._jobs - len(self._running)

    def submit(self, errand: Errand) -> Future[Reply]:
        self._studies.add(errand.study)
        self._running.append(self._threads.submit(crew.run, errand, self._closed.is_set))
        return self._running[-1]

    def close(self) -> None:
        self._closed.set()
        self._threads.shutdown(cancel_futures=True)
        crew.dismiss(*self._studies)
