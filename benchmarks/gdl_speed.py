"""Random playouts of GDL games, beside a peer's recorded figures.

    python benchmarks/gdl_speed.py FOLDER PEER.csv

FOLDER holds NAME.kif. The peer's columns are game, engine, setup_cpu_s and states_per_cpu_s, and its rows
whose engine is propnet are used.
"""

import argparse
import csv
from pathlib import Path
from statistics import geometric_mean

from rulescout import GdlGame
from rulescout.studies.gdl_speed import measure_game


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("peer", type=Path)
    parser.add_argument("--seconds", type=float, default=1)
    options = parser.parse_args()
    rows = [
        row
        for row in csv.DictReader(options.peer.read_text(encoding="utf-8").splitlines())
        if row["engine"] == "propnet"
    ]
    measure_game(GdlGame(options.folder / f"{rows[0]['game']}.kif"), 0)  # Imports are no game's time.
    print(
        f"{'game':20}{'playouts':>13}{'ratio':>7}{'singly':>11}{'ratio':>7}{'peer':>11}{'build':>7}{'peer':>7}"
    )
    ratios = []
    for row in rows:
        speed = measure_game(GdlGame(options.folder / f"{row['game']}.kif"), options.seconds)
        peer = float(row["states_per_cpu_s"] or "nan")
        many, one = speed.steps_per_second, speed.single_steps_per_second
        ratios += [(many / peer, one / peer)] * bool(row["states_per_cpu_s"])
        print(
            f"{row['game']:20}{many:13,.0f}{many / peer:7.1f}{one:11,.0f}{one / peer:7.1f}{peer:11,.0f}"
            f"{speed.build_seconds:7.2f}{row['setup_cpu_s']:>7}"
        )
    many, one = map(geometric_mean, zip(*ratios, strict=True))
    print(f"geometric mean over {len(ratios)} games: {many:.1f}x in playouts, {one:.1f}x one state at a time")


if __name__ == "__main__":
    main()
