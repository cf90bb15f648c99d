"""Play GDL games by the search baseline, against random opponents.

python benchmarks/gdl_search.py FILE.kif... [--matches 10] [--planner mcts]
"""

import argparse
from pathlib import Path
from statistics import mean, median

from rulescout import GdlGame
from rulescout.studies.gdl import search_baseline
from rulescout.studies.gdl_speed import cpu_seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--matches", type=int, default=1)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--planner", default="scout")
    options = parser.parse_args()
    wins, times = 0, []
    for file in options.files:
        began, game = cpu_seconds(), GdlGame(file)
        matches = [
            search_baseline(game, seed, role=game.roles[seed % len(game.roles)], planner=options.planner)
            for seed in range(options.seed, options.seed + options.matches)
        ]
        won = sum(match.won for match in matches)
        wins, times = wins + won, [*times, (cpu_seconds() - began) / len(matches)]
        score, moves = mean(match.score for match in matches), mean(len(match.moves) for match in matches)
        print(
            f"{file.stem:28} won {won:3}  goal {score:5.1f}  moves {moves:5.1f}  {times[-1]:6.2f} s",
            flush=True,
        )
    print(f"won {wins} of {len(times) * options.matches}", end="; ")
    print(f"CPU median {median(times):.2f} s, most {max(times):.1f} s")


if __name__ == "__main__":
    main()
