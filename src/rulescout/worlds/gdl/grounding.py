"""Grounding with clingo, under a budget. It runs in a process of its own, since only so can it be stopped."""

import os
import subprocess
import sys
import threading
import warnings
from dataclasses import dataclass
from tempfile import TemporaryFile

import numpy as np
from numpy.typing import NDArray

from rulescout.core import limits
from rulescout.core.logic import State
from rulescout.core.rulesheet import Rulesheet, Term
from rulescout.worlds.gdl.asp import Translation

# A join may give few terms that grow and grow.
_BYTES_A_RULE = 200
_CLINGO = sys.executable, "-P", "-m", "clingo", "--mode=gringo", "--output=intermediate", "--warn=none"
# Clingo writes a line for each rule: 1, whether it is a choice, 1, its head, 0, its length, its literals.
_CHOICE, _HEAD, _LENGTH, _BODY = 1, 3, 5, 6

Numbers = NDArray[np.int32]


@dataclass(frozen=True)
class Ground:
    """Rules over numbered atoms. A literal is an atom, or minus an atom for its negation."""

    heads: Numbers
    lengths: Numbers
    literals: Numbers
    """The bodies, one after another."""
    shown: dict[Term, int]
    """The atoms of `true`, `does` and the outputs. The number 0 stands for one that always holds."""


def ground(sheet: Rulesheet, initial: State, bound: int, most_rules: int) -> Ground | None:
    """The instances of the rules, with arithmetic as far as `bound`; None if they are past the budget."""
    if bound > limits.GROUND_BOUND:
        return None
    translation = Translation(sheet, initial, bound)
    output = _run_clingo(translation.text, most_rules)
    if output is None:
        return None
    rules, _, rest = output.partition(b"\n")[2].partition(b"\n4 ")
    shown = {}
    for line in f"4 {rest.decode()}".splitlines():
        match line.split():
            case ["4", _, name, _, *atom]:
                shown[translation.read(name)] = int(atom[0]) if atom else 0
    return Ground(*_read_rules(rules), shown)


def stretches(starts: NDArray[np.integer], lengths: NDArray[np.integer]) -> NDArray[np.int64]:
    """The indices of several ranges, one after another."""
    places: NDArray[np.int64] = np.repeat(starts - np.cumsum(lengths) + lengths, lengths)
    return places + np.arange(len(places))


def _read_rules(text: bytes) -> tuple[Numbers, Numbers, Numbers]:
    mark = np.iinfo(np.int32).max
    numbers = np.fromstring((b"\n" + text).replace(b"\n", b" %d " % mark), np.int32, sep=" ")
    starts = np.flatnonzero(numbers == mark) + 1
    starts = starts[numbers[starts] == 1]
    starts = starts[numbers[starts + _CHOICE] == 0]
    lengths = numbers[starts + _LENGTH]
    return numbers[starts + _HEAD], lengths, numbers[stretches(starts + _BODY, lengths)]


def _run_clingo(program: str, most_rules: int) -> bytes | None:
    with TemporaryFile() as source, TemporaryFile() as complaints:
        source.write(program.encode())
        source.seek(0)
        buffered = os.environ | {"PYTHONUNBUFFERED": ""}  # Unbuffered, its output takes ten times as long.
        with subprocess.Popen(
            _CLINGO, stdin=source, stdout=subprocess.PIPE, stderr=complaints, env=buffered
        ) as clingo:
            assert clingo.stdout
            watchdog = threading.Timer(limits.GROUND_SECONDS, clingo.kill)
            output, lines = bytearray(), 0
            try:
                watchdog.start()
                while chunk := clingo.stdout.read(1 << 18):
                    output += chunk
                    lines += chunk.count(b"\n")
                    if lines > most_rules or len(output) > most_rules * _BYTES_A_RULE:
                        return None
            finally:
                watchdog.cancel()
                clingo.kill()
        complaints.seek(0)
        if complaint := complaints.read().decode(errors="replace").strip():
            warnings.warn(f"clingo could not ground the rules: {complaint[:300]}", stacklevel=2)
            return None
    text = bytes(output).replace(b"\r", b"")
    return text if text.endswith(b"\n0\n") else None
