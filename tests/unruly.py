"""Agents for the tests of studies. Workers import this file, so it needs nothing from the tests."""

import ctypes
import os
import sys
import time
from collections import defaultdict
from pathlib import Path
from random import choice

import psutil


def wander(view, level, moves=30, pause=0):
    seen = view.reset(level)
    while seen.outcome == "running" and seen.tick < moves:
        seen = view.step(choice(view.actions))
        time.sleep(pause)


def hang():
    sum(range(10**15))  # As in a kernel, no other Python code runs meanwhile.


def hoard(view, level):
    """It keeps moving, so a busy machine does not make this a hang."""
    heap = []
    for number in range(100):
        heap.append(b"x" * 20_000_000 * (number < 35))
        wander(view, level, 1, 0.1 * (number >= 35))


def leak():
    vars(sys).setdefault("leaked", []).append(b"x" * 300_000_000)
    time.sleep(0.25)


FAULTS = {
    "raise": lambda: 1 / 0,
    "exit": lambda: sys.exit(3),
    "segfault": lambda: ctypes.memset(0, 0, 1),
    "kill": lambda: psutil.Process().kill(),
    "hang": hang,
    "leak": leak,
}


class Walker:
    def __init__(self):
        self.counts = defaultdict(lambda: 0)

    def learn(self, view, moves, seed):
        while True:
            wander(view, choice(view.levels))

    def play(self, view, level, seed):
        print("a line that is no result")
        wander(view, level, 5 + seed % 7)


class Unruly(Walker):
    """In its nth episode it does the nth thing in plan.txt."""

    def play(self, view, level, seed):
        deed = (Path(__file__).parent / "plan.txt").read_text().split()[999 - seed]
        if deed == "hoard":
            hoard(view, level)
        FAULTS.get(deed, lambda: None)()
        wander(view, level, 5, 0.3 * (deed == "dawdle"))


class Logged(Walker):
    """It logs each task that it finishes, and hangs in its third episode while there is a file `hold`."""

    def __init__(self):
        self.folder = Path(os.environ["UNRULY_FOLDER"])

    def log(self, task):
        with (self.folder / "log").open("a") as log:
            print(task, file=log)

    def learn(self, view, moves, seed):
        self.length = 7
        self.log("learn")

    def save(self):
        return str(self.length)

    def load(self, text):
        self.length = int(text)

    def play(self, view, level, seed):
        if seed == 997 and (self.folder / "hold").exists():
            (self.folder / "held").touch()
            (self.folder / f"pid-{os.getpid()}").touch()
            hang()
        wander(view, level, self.length)
        self.log(seed)
