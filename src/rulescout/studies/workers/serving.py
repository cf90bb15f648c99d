"""The program that a worker process runs: errands come on standard input, and replies go to its output."""

import os
import pickle
import sys
import threading
import warnings
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from platform import node
from traceback import extract_tb

from rulescout.core.errors import InputError
from rulescout.studies.workers.errands import Errand, Reply, code_of

_code_here = cache(code_of)


def cause_of(error: BaseException) -> str:
    """An exception in one line, the same on every machine."""
    if isinstance(error, InputError) and str(error):
        return str(error)
    frames = [frame for frame in extract_tb(error.__traceback__) if not frame.filename.startswith("<")]
    return repr(error) + "".join(f" at {Path(frame.filename).name}:{frame.lineno}" for frame in frames[-1:])


def _mismatch(needs: Mapping[str, str]) -> str | None:
    for package, code in needs.items():
        if (own := _code_here(package)) != code:
            has = f"no {package}" if own == "none" else f"another version of {package} than the study's"
            return f"a worker on {node()} has {has}, so its results would not be comparable"
    return None


def serve(folder: Path) -> None:
    # A game may print or read, so the owner's pipes move out of its way.
    errands, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    sys.path.append(str(Path.cwd()))  # A user's module may lie here.
    lock = threading.Lock()

    def send(message: str | Reply) -> None:
        with lock:
            replies.write(pickle.dumps(message))
            replies.flush()

    from rulescout.studies.workers.pulse import Pulse

    pulse = Pulse(send)

    def answer(errand: Errand) -> Reply:
        if refusal := _mismatch(errand.needs):
            return Reply(refusal=refusal)
        value = cause = None
        with warnings.catch_warnings(record=True) as caught:
            try:
                value = pickle.loads(errand.task)(pulse, folder)
            except BaseException as error:  # A game may even call `sys.exit`.
                cause = cause_of(error)
        return Reply(value, cause, notes=tuple(dict.fromkeys(str(note.message) for note in caught)))

    with suppress(EOFError, BrokenPipeError):
        while True:
            send(answer(pickle.load(errands)))


if __name__ == "__main__":
    serve(Path(sys.argv[1]))
