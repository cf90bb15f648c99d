"""The CPU time to build the three knowledge bases from 50,000 ticks, reading the observations included.

python benchmarks/bases_speed.py GAME...
"""

import sys
import time
from pathlib import Path
from timeit import repeat

import rulescout
from rulescout.studies.mining import random_episodes

TICKS = 50_000


def seconds(game: str) -> float:
    world = rulescout.make(game)
    trace = rulescout.Trace(tuple(world.actions), list(random_episodes(world, (0, 1, 2), TICKS, None, 0)))
    return min(repeat(lambda: rulescout.ForwardModel.of(trace), timer=time.process_time, repeat=3, number=1))


if __name__ == "__main__":
    for game in sys.argv[1:]:
        print(f"{Path(game).stem:16}{seconds(game):6.2f} s")
