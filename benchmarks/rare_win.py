"""One win among 1,000,000 ticks: the time and memory of `rulescout mine` on such a trace.

python benchmarks/rare_win.py GAME TRACE.parquet

Unless the trace exists, it is made from random play of the game, leaving out every win but the first.
"""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from multiprocessing import Process
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

import rulescout

TICKS = 1_000_000
TICKS_A_PART = 20_000


def parts(game: str) -> Iterator[rulescout.Trace]:
    """The trace in parts, since the whole of it would not fit in memory as observations."""
    from rulescout.studies.mining import random_episodes

    world, ticks, won = rulescout.make(game), 0, False
    part = rulescout.Trace(tuple(world.actions))
    for episode in random_episodes(world, (0, 1, 2), None, None, 0):
        if not (episode.won and won):
            ticks, won = ticks + len(episode.actions), won or episode.won
            part.episodes.append(episode)
        if part.moves >= TICKS_A_PART or ticks >= TICKS:
            yield part
            part = rulescout.Trace(part.actions)
        if ticks >= TICKS:
            return


def write(game: str, path: Path) -> None:
    tables = []
    for part in parts(game):
        rulescout.save_trace(part, path)
        tables.append(pq.read_table(path))
    pq.write_table(pa.concat_tables(tables, promote_options="default"), path, compression="zstd")


def main(game: str, path: Path) -> None:
    if not path.exists():
        # In a process of its own, or its memory would count toward the miner's.
        writer = Process(target=write, args=(game, path))
        writer.start()
        writer.join()
    command = [sys.executable, "-m", "rulescout", "mine", str(path), "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as miner:
        found = json.load(miner.stdout)
        _, _, usage = os.wait4(miner.pid, 0)
    print(f"{found['ticks']:,} ticks, {pq.read_metadata(path).num_rows:,} rows")
    print(f"{usage.ru_utime + usage.ru_stime:.1f} CPU seconds, {usage.ru_maxrss / 1024:.0f} MB")
    for rule in found["rules"]:
        if "win" in rule["then"]:
            print(f"{' and '.join(rule['when'])} -> win, in {rule['ticks']} ticks")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
