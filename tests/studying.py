"""What the tests of studies share."""

import json
import shutil
import subprocess
import sys
import time
from dataclasses import asdict
from pathlib import Path

import psutil

from rulescout.worlds.make import BUNDLED


def stock(folder, plan="fine"):
    """Put a game and the unruly agents in a folder."""
    shutil.copy(Path(__file__).with_name("unruly.py"), folder)
    (folder / "plan.txt").write_text(plan)
    for file in BUNDLED.glob("crypt*.txt"):
        shutil.copy(file, folder / file.name.replace("crypt", "tomb"))


def timeless(results):
    rows = (json.loads(result) if isinstance(result, str) else asdict(result) for result in results)
    return [row | {"learn_seconds": 0, "ms_per_move": 0} for row in rows]


def start(*arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return psutil.Popen([sys.executable, "-m", "rulescout", "eval", *map(str, arguments)], **pipes, **options)


def until(condition, seconds=300):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
