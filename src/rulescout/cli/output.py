"""Standard output that may be closed or full at any moment."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from io import TextIOWrapper
from typing import Any, TextIO, cast

from rulescout.core.errors import InputError

_CLOSED_PIPE = 141  # What a shell reports of a program that SIGPIPE has ended.


class _Stream:
    """After a failed write, the rest is dropped. Unless it is `patient`, the command stops there too."""

    def __init__(self, stream: TextIO, patient: bool) -> None:
        if isinstance(stream, TextIOWrapper):  # A pipe on Windows cannot encode every name.
            stream.reconfigure(errors="backslashreplace")
        self._stream, self.patient = stream, patient
        self.fault: OSError | None = None

    def write(self, text: str) -> int:
        try:
            self._stream.write(text)
            self._stream.flush()
        except OSError as error:
            self.fault = error
            with suppress(OSError):  # Python flushes again as it exits.
                os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())
        if self.fault and not self.patient:
            raise SystemExit
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


@contextmanager
def guarded_output() -> Iterator[None]:
    """End quietly if the reader of the output has gone, and with a message if it fails otherwise."""
    if not (sys.stdout and sys.stderr):
        yield
        return
    output, errors = _Stream(sys.stdout, patient=False), _Stream(sys.stderr, patient=True)
    try:
        with redirect_stdout(cast(TextIO, output)), redirect_stderr(cast(TextIO, errors)):
            yield
    except SystemExit:
        if not output.fault:
            raise
    if isinstance(output.fault, BrokenPipeError):
        sys.exit(_CLOSED_PIPE)
    if output.fault:
        raise InputError(f"the output cannot be written: {output.fault.strerror}")


def outlast_output() -> None:
    """Let the command go on if its output fails, since it has files to save."""
    if isinstance(sys.stdout, _Stream):
        sys.stdout.patient = True
