"""How much faster `rulescout eval` is on two cores than on one, by the clock. It needs a quiet machine.

python benchmarks/study_scaling.py [ARGUMENTS OF EVAL...]

With no arguments it runs the bundled games five times each. Start-up and the report are part of each time.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from rulescout.studies.warmup import compile_kernels
from rulescout.worlds.make import bundled


def study(arguments, jobs):
    """The seconds that it took, and its results without their timings."""
    with TemporaryDirectory() as folder:
        files = "--results", Path(folder, "study.jsonl"), "--report", Path(folder, "report.html")
        command = sys.executable, "-m", "rulescout", "eval", *arguments, "--jobs", str(jobs), "--json", *files
        start, spent = time.perf_counter(), sum(os.times()[2:4])
        done = subprocess.run(command, capture_output=True, text=True)
        seconds, spent = time.perf_counter() - start, sum(os.times()[2:4]) - spent
    if done.returncode:
        sys.exit(done.stderr)
    # If two jobs take more CPU time than one, the cores slow each other down. Windows reports none.
    print(f"--jobs {jobs}: {seconds:.1f} s, and {spent:.1f} CPU s", flush=True)
    timings = {"learn_seconds": None, "ms_per_move": None}
    return seconds, [json.loads(line) | timings for line in done.stdout.splitlines()]


def main(*arguments):
    arguments = arguments or (*bundled(), "--runs", "5")
    compile_kernels()
    (one, alone), (two, together) = study(arguments, 1), study(arguments, 2)
    print(f"{len(alone)} episodes, {one / two:.2f} times as fast on two cores.")
    print("The results are", "identical." if alone == together else "DIFFERENT.")
    sys.exit(alone != together)


if __name__ == "__main__":
    main(*sys.argv[1:])
