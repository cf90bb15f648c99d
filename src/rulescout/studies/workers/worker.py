"""One worker process, as its owner sees it. A kernel cannot be interrupted, so a hang is ended by a kill."""

import os
import pickle
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import mkdtemp

import psutil

from rulescout.studies.workers import keeper
from rulescout.studies.workers.errands import Errand, Reply

GIGABYTE = 2**30
_LOOK_SECONDS, _CENSUS_SECONDS = 0.1, 3
_READYING_SECONDS = 3600  # No compile takes nearly so long.
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def _start(*arguments: str, stdout: int) -> subprocess.Popen[bytes]:
    """Python, in a process group of its own, so that Ctrl-C reaches only the owner."""
    # The order of a set of strings must not depend on the process.
    fixed = {"PYTHONPATH": os.pathsep.join(str(Path(p).absolute()) for p in sys.path), "PYTHONHASHSEED": "0"}
    return subprocess.Popen(
        [sys.executable, *arguments],
        stdin=subprocess.PIPE,
        stdout=stdout,
        env=_ONE_THREAD | dict(os.environ) | fixed,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )


def _death(status: int) -> str:
    if status >= 0:
        return f"the worker died with exit status {status if status < 256 else hex(status)}"
    name = next((known.name for known in signal.Signals if known == -status), f"signal {-status}")
    if name == "SIGKILL":
        return "the worker died: it was killed (SIGKILL), perhaps for want of memory"
    return f"the worker died: {(signal.strsignal(-status) or 'killed').lower()} ({name})"


class Worker:
    def __init__(self) -> None:
        self._folder = mkdtemp(prefix="rulescout-")
        program = "rulescout.studies.workers.serving"
        self._process = _start("-P", "-m", program, self._folder, stdout=subprocess.PIPE)
        self._keeper = _start(
            "-I", "-S", keeper.__file__, str(self._process.pid), self._folder, stdout=subprocess.DEVNULL
        )
        self._family, self._next_census = [psutil.Process(self._process.pid)], 0.0
        self._messages: SimpleQueue[str | Reply] = SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()
        self.alive = True
        self.began = False
        """Whether the last errand came as far as its game or its agent."""

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as pipe, suppress(Exception):  # A death may cut a message anywhere.
            while True:
                self._messages.put(pickle.load(pipe))

    def _send(self, errand: Errand) -> None:
        assert self._process.stdin
        with suppress(OSError):  # If it has died, that shows soon enough.
            self._process.stdin.write(pickle.dumps(errand))
            self._process.stdin.flush()

    def memory(self) -> int:
        """The bytes that it holds, with the processes that it has started."""
        if time.monotonic() > self._next_census:  # This reads the whole table of processes.
            self._next_census = time.monotonic() + _CENSUS_SECONDS
            with suppress(psutil.Error):
                self._family[1:] = self._family[0].children(recursive=True)
        held = 0
        for member in self._family:
            with suppress(psutil.Error):
                held += member.memory_info().rss
        return held

    def run(self, errand: Errand, unwanted: Callable[[], bool]) -> Reply:
        """Wait for the reply. If there can be none, the process is stopped and the reply says why."""
        self._send(errand)
        self.began = watched = False
        silence, readying, looked = 0.0, 0.0, time.monotonic()
        while True:
            with suppress(Empty):
                message = self._messages.get(timeout=_LOOK_SECONDS)
                if isinstance(message, Reply):
                    return message
                if message == "beat":
                    silence = 0
                else:
                    self.began, watched = True, message == "watch"
            if (passed := time.monotonic() - looked) >= _LOOK_SECONDS:
                looked += passed
                # A long gap means that the machine slept, which is no fault of the game.
                silence += watched * min(passed, 1)
                readying += (not watched) * min(passed, 1)
                if cause := self._fault(errand, silence, readying) or ("cancelled" if unwanted() else None):
                    self.stop()
                    return Reply(error=cause)

    def _fault(self, errand: Errand, silence: float, readying: float) -> str | None:
        if (status := self._process.poll()) is not None and self._messages.empty():
            return _death(status)
        if silence > errand.limits.timeout:
            return f"timed out: it hung for {errand.limits.timeout:g} s without a move (--timeout)"
        if readying > _READYING_SECONDS:
            return f"timed out: it spent {_READYING_SECONDS} s on getting ready"
        if self.memory() > errand.limits.memory * GIGABYTE:
            return f"out of memory: it took over {errand.limits.memory:g} GB (--memory)"
        return None

    def stop(self) -> None:
        self.alive = False
        keeper.kill_family(self._process.pid)
        self._process.wait()
        shutil.rmtree(self._folder, ignore_errors=True)
        self._keeper.kill()
        self._keeper.wait()
        for pipe in filter(None, (self._process.stdin, self._keeper.stdin)):
            with suppress(OSError):
                pipe.close()
