"""How much faster `rulescout eval` is on two cores than on one, by the clock. It needs a quiet machine.

python benchmarks/study_scaling.py [ARGUMENTS OF EVAL...]

With no arguments it runs the bundled games twice each. Start-up and the report are part of each time.
"""

import json
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from rulescout.worlds.make import bundled


def study(arguments, jobs):
    """The seconds that it took, and its results without their timings."""
    with TemporaryDirectory() as folder:
        files = "--results", Path(folder, "study.jsonl"), "--report", Path(folder, "report.html")
        command = sys.executable, "-m", "rulescout", "eval", *arguments, "--jobs", str(jobs), "--json", *files
        start = time.perf_counter()
        done = subprocess.run(command, capture_output=True, text=True)
        seconds = time.perf_counter() - start
    if done.returncode:
        sys.exit(done.stderr)
    timings = {"learn_seconds": None, "ms_per_move": None}
    return seconds, [json.loads(line) | timings for line in done.stdout.splitlines()]


def main(*arguments):
    arguments = arguments or (*bundled(), "--runs", "2")
    study(("crypt", "--moves", "50", "--episodes", "1"), 1)  # It compiles the kernels, if need be.
    (one, alone), (two, together) = study(arguments, 1), study(arguments, 2)
    print(
        f"{len(alone)} episodes: {one:.1f} s on one core, {two:.1f} s on two: {one / two:.2f} times as fast"
    )
    print("The results are", "identical." if alone == together else "DIFFERENT.")
    sys.exit(alone != together)


if __name__ == "__main__":
    main(*sys.argv[1:])
