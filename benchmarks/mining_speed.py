"""Frequent item sets of 100,000 ticks: CPU time beside mlxtend and pyfim, which must be installed.

python benchmarks/mining_speed.py GAME...

Each peer is given its fastest algorithm. mlxtend's table is made beforehand, of the frequent items only.
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import fim
import pandas
from mlxtend.frequent_patterns import apriori, fpgrowth

import rulescout
from rulescout.learning.mining.itemsets import covers_of, frequent, least_count, truth_of
from rulescout.studies.mining import random_episodes

TICKS = 100_000
SUPPORTS = 0.01, 0.001


def timed(*rivals: Callable[[], Any], repeats: int = 3) -> tuple[float, Any]:
    runs = []
    for work in rivals * repeats:
        start = time.process_time()
        found = work()
        runs.append((time.process_time() - start, found))
    return min(runs, key=lambda run: run[0])


def compare(ticks: rulescout.Transactions, rows: list[list[int]], support: float) -> str:
    least = least_count(support, TICKS)
    table = pandas.DataFrame({item: truth_of(cover, TICKS) for item, cover in covers_of(rows, least).items()})
    table = table.rename(columns=str)
    ours, sets = timed(partial(rulescout.frequent_sets, rows, support))
    native, own = timed(lambda: frequent(ticks.covers(least=least), least))
    borgelt, listed = timed(*(partial(miner, rows, supp=-least) for miner in (fim.eclat, fim.fpgrowth)))
    miners = partial(apriori, low_memory=True), fpgrowth
    raschka, frame = timed(
        *(partial(miner, table, support, use_colnames=True) for miner in miners), repeats=1
    )
    # pyfim leaves out the sets that are in every transaction.
    assert {frozenset(items): n for items, n in listed} == {s: n for s, n in sets.items() if n < TICKS}
    found = zip(frame["itemsets"], frame["support"], strict=True)
    assert {frozenset(map(int, items)): round(share * TICKS) for items, share in found} == sets
    assert sorted(own.values()) == sorted(sets.values())
    times = "".join(f"{seconds:10.3f}" for seconds in (ours, native, raschka, borgelt))
    return f"{support:8}{len(sets):9,}{times}{raschka / ours:10.1f}{borgelt / ours:10.2f}"


def main(games: list[str]) -> None:
    titles = "lists", "columns", "mlxtend", "pyfim", "x mlxtend", "x pyfim"
    print(f"{'game':16}{'support':>8}{'sets':>9}" + "".join(f"{title:>10}" for title in titles))
    for game in games:
        world = rulescout.make(game)
        episodes = random_episodes(world, (0, 1, 2), TICKS, None, 0)
        ticks, numbers = rulescout.Transactions.of_episodes(episodes, world.actions), {}
        rows = [[numbers.setdefault(item, len(numbers)) for item in row] for row in ticks]
        for support in SUPPORTS:
            print(f"{Path(game).stem:16}{compare(ticks, rows, support)}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
