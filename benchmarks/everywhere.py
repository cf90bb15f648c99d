"""Every feature, through each interface, on generated inputs of the usual size and of ten times that.

python benchmarks/everywhere.py [WORD...] [--seed N]

Given words, only the jobs whose names hold one are run. Each runs in a process of its own, one at a time.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from timeit import repeat
from typing import NamedTuple

import psutil

RULESCOUT = sys.executable, "-m", "rulescout"
MOVES, FRAMES = 2000, 600
SIZES = {
    "game": ("area", "objects"),
    "trace": ("objects", "length"),
    "video": ("length",),
    "rulesheet": ("area",),
}
# On a terminal, the first count of work done.
AT_WORK = re.compile(rb"(?<![\d,])[1-9][\d,]* (moves|episodes|runs|frames|stages|trials|ticks|level)")


def write_inputs(folder: Path, seed: int) -> None:
    """A folder for each size, with the same file names in each."""
    import footage_inputs
    import inputs

    import rulescout

    scales = {"usual": (1, 1, 1), "area": (10, 1, 1), "objects": (10, 10, 1), "length": (1, 1, 10)}
    scales["warm-up"] = 1, 1, 0.2
    rules = None
    for size, (area, crowd, length) in scales.items():
        (here := folder / size).mkdir()
        inputs.write_game(here / "game.txt", seed, area, crowd)
        inputs.write_game(here / "edited.txt", seed, area, crowd, points=2)
        inputs.write_rulesheet(here / "game.kif", seed, area)
        rules = rules or rulescout.learn(here / "game.txt")
        rules.save(here / "game.rules")
        if size != "area":
            inputs.write_trace(here / "trace.parquet", here / "game.txt", int(MOVES * length), seed)
        if area == 1:
            footage_inputs.write_video(here / "video.mp4", int(FRAMES * length), seed)


def step(world, moves=20_000):
    world.reset()
    for move in range(moves):
        legal = world.legal() if hasattr(world, "legal") else world.actions
        if world.step(legal[move * 7 // 5 % len(legal)]).outcome != "running":
            world.reset()
    return moves


def environment(observation):
    import gymnasium

    import rulescout.worlds.environment  # noqa: F401

    return gymnasium.make("rulescout/VGDL-v0", game="game.txt", observation=observation)


def step_environment(observation, moves):
    env = environment(observation)
    env.reset(seed=0)
    for move in range(moves):
        if env.step(move * 7 // 5 % env.action_space.n)[2]:
            env.reset()
    return moves


def learn(game):
    from rulescout import make
    from rulescout.studies.lessons import Lesson

    lesson = Lesson(make(game), [0], moves=1000)
    lesson.run()
    return lesson.referee.moves


def play(rs):
    return len(rs.play("game.txt", rs.load("game.rules"), level=3).actions)


class Job(NamedTuple):
    name: str
    reads: str
    work: str | Callable
    """A command line, or a function of the package. If that returns a number, it is the moves made."""
    moves: Callable[[dict], int] | None = None
    """From a command's JSON, the moves made."""


def _played(facts):
    return len(facts["actions"])


JOBS = [
    Job("command: learn", "game", "learn game.txt --episodes 1"),
    Job("command: learn a trace", "trace", "learn trace.parquet"),
    Job("command: learn a log", "trace", "learn trace.csv"),
    Job("command: play --rules", "game", "play game.txt --rules game.rules --level 3", _played),
    Job("command: play --true-model", "game", "play game.txt --true-model --level 3", _played),
    Job("command: play GDL", "rulesheet", "play game.kif --true-model"),
    Job("command: eval", "game", "eval game.txt --episodes 1 --jobs 1"),
    Job("command: eval, one move", "game", "eval game.txt --moves 1 --episodes 1 --steps 10 --no-diagnose"),
    Job("command: bench", "game", "bench game.txt --seconds 0.1"),
    Job("command: mine", "game", "mine game.txt"),
    Job("command: mine a trace", "trace", "mine trace.parquet"),
    Job("command: strategy", "rulesheet", "strategy game.kif"),
    Job("command: watch", "video", "watch video.mp4"),
    Job("command: playtest", "game", "playtest game.txt --levels 3"),
    Job("command: diff", "game", "diff game.txt edited.txt --levels 0"),
    Job("python: step", "game", lambda rs: step(rs.make("game.txt"))),
    Job("python: step GDL", "rulesheet", lambda rs: step(rs.make("game.kif"), 5000)),
    Job("python: learn", "game", lambda rs: learn("game.txt")),
    Job("python: play", "game", play),
    Job(
        "python: load and save a trace",
        "trace",
        lambda rs: rs.save_trace(rs.load_trace("trace.parquet"), "copy"),
    ),
    Job("python: learn a trace", "trace", lambda rs: rs.learn("trace.parquet")),
    Job("python: read_log", "trace", lambda rs: rs.read_log("trace.csv")),
    Job("python: mine", "game", lambda rs: rs.mine("game.txt")),
    Job("python: approximate", "game", lambda rs: rs.approximate("game.txt")),
    Job("python: find_strategy", "rulesheet", lambda rs: rs.find_strategy("game.kif")),
    Job("python: watch", "video", lambda rs: rs.watch("video.mp4")),
    Job("python: playtest", "game", lambda rs: rs.playtest("game.txt", [3])),
    Job("python: diff", "game", lambda rs: rs.diff("game.txt", "edited.txt", [0])),
    Job("gymnasium: step, grid", "game", lambda rs: step_environment("grid", 20_000)),
    Job("gymnasium: step, objects", "game", lambda rs: step_environment("objects", 20_000)),
    Job("gymnasium: step, rgb", "game", lambda rs: step_environment("rgb", 2000)),
    Job("gymnasium: learn", "game", lambda rs: learn(environment("grid"))),
]


class Cost(NamedTuple):
    seconds: float
    """CPU time, of its child processes too."""
    megabytes: float
    moves: int | None
    at_work: float | None = None


def measure(command: list[str], folder: Path, first: bool = True) -> tuple[Cost, bytes]:
    """The cost of a process, and what it printed."""
    terminal = os.environ | {"TTY_COMPATIBLE": "1", "TERM": "xterm", "OPENBLAS_NUM_THREADS": "1"}
    shown, printed, at_work, seconds, peak = folder / "stderr", folder / "stdout", None, {}, 0
    with shown.open("wb") as errors, printed.open("wb") as output:
        start = time.perf_counter()
        process = psutil.Popen(command, cwd=folder, env=terminal, stdout=output, stderr=errors)
        while process.poll() is None:
            try:
                family = [process, *process.children(recursive=True)]
                seconds |= {member.pid: sum(member.cpu_times()[:2]) for member in family}
                peak = max(peak, sum(member.memory_info().rss for member in family))
            except psutil.Error:
                continue
            if at_work is None and AT_WORK.search(shown.read_bytes()):
                at_work = time.perf_counter() - start
            time.sleep(0.025)
    if process.returncode not in (0, 1) or b"Traceback" in shown.read_bytes():
        sys.exit(f"{' '.join(command)} failed:\n{shown.read_text()[-2000:]}")
    if b"Compiling" in shown.read_bytes() and first:
        return measure(command, folder, first=False)
    at_work = at_work or time.perf_counter() - start
    return Cost(sum(seconds.values()), peak / 1e6, None, at_work), printed.read_bytes()


def run(job: Job, folder: Path) -> Cost:
    if isinstance(job.work, str):
        cost, printed = measure([*RULESCOUT, *job.work.split(), "--json"], folder)
        return cost._replace(moves=job.moves and job.moves(json.loads(printed)))
    cost, printed = measure([sys.executable, str(Path(__file__).resolve()), "--call", job.name], folder)
    seconds, moves = json.loads(printed)
    return Cost(seconds, cost.megabytes, moves)


def call(job: Job) -> None:
    """Time a job's second call, so that loading is left out. The first is on a short input."""
    import rulescout

    for folder in (Path("../warm-up").resolve(), Path.cwd()):
        os.chdir(folder)
        start = time.process_time()
        result = job.work(rulescout)
    print(json.dumps([time.process_time() - start, result if isinstance(result, int) else None]))


def growth(usual: Cost, large: Cost) -> str:
    """A longer game is a larger job, so where moves are counted, the time is that of one move."""
    slower = large.seconds / usual.seconds * (usual.moves / large.moves if usual.moves else 1)
    return f"{slower:.1f}x{' a move' if usual.moves else ''}, {large.megabytes / usual.megabytes:.1f}x"


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("words", nargs="*")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--call", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.call:
        return call(next(job for job in JOBS if job.name == options.call))
    with TemporaryDirectory() as name:
        folder = Path(name)
        helps = repeat(lambda: subprocess.check_output([*RULESCOUT, "--help"]), number=1)
        print(f"--help: {median(helps):.2f} s\n", flush=True)
        write_inputs(folder, options.seed)
        print("| Job | At work, s | CPU, s | MB | 10x area | 10x objects | 10x length |\n" + "|---" * 7 + "|")
        for job in (job for job in JOBS if any(word in job.name for word in options.words or [""])):
            usual = run(job, folder / "usual")
            cells = [job.name, f"{usual.at_work:.2f}" if usual.at_work else "", f"{usual.seconds:.2f}"]
            cells += [f"{usual.megabytes:.0f}"] + [
                growth(usual, run(job, folder / size)) if size in SIZES[job.reads] else ""
                for size in ("area", "objects", "length")
            ]
            print(f"| {' | '.join(cells)} |", flush=True)
    return None


if __name__ == "__main__":
    main()
