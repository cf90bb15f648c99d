"""A tiny program that ends a worker when the worker's owner dies, however that comes about.

The worker cannot watch for this itself: inside a kernel, none of its Python code runs.
"""

import os
import shutil
import signal
import sys
from contextlib import suppress


def kill_family(pid: int) -> None:
    """Kill a process that leads its own group, and all that it started."""
    if sys.platform == "win32":
        import subprocess

        subprocess.run(["taskkill", "/F", "/T", "/PID", str(pid)], capture_output=True)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)


if __name__ == "__main__":
    sys.stdin.read()  # Only the owner holds the other end.
    kill_family(int(sys.argv[1]))
    shutil.rmtree(sys.argv[2], ignore_errors=True)
