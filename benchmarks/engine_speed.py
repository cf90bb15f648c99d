"""The VGDL engine's speed beside a peer's, on level 0 of each game, measured in turn in one run.

    python benchmarks/engine_speed.py --peer "COMMAND" GAME_OR_FOLDER...

The peer reads lines of "GAME.txt SECONDS" and answers each with its steps a second and its clones and steps
a second, measured as `rulescout.studies.speed` does. Prints CSV, then the ratios' geometric mean and minimum.
"""

import argparse
import shlex
import subprocess
import warnings
from pathlib import Path
from statistics import geometric_mean

from rulescout.studies.speed import measure
from rulescout.worlds.folders import games_in
from rulescout.worlds.make import make


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("games", nargs="+", type=Path, help="level files among them are passed over")
    parser.add_argument("--peer", required=True, type=shlex.split)
    parser.add_argument("--seconds", type=float, default=1.0)
    options = parser.parse_args()
    warnings.simplefilter("ignore")

    ratios = {"step": {}, "clone and step": {}}
    print("game,steps_per_second,peer,ratio,clone_steps_per_second,peer,ratio")
    with subprocess.Popen(options.peer, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as peer:
        for game in map(Path, games_in(map(str, options.games))):
            world = make(game)
            print(game.resolve(), options.seconds, file=peer.stdin, flush=True)
            theirs = map(float, peer.stdout.readline().split())
            ours = vars(measure(world.simulator(), world.state(), options.seconds)).values()
            row = [game.stem]
            for by_game, our, their in zip(ratios.values(), ours, theirs, strict=True):
                by_game[game.stem] = our / their
                row += [f"{our:.0f}", f"{their:.0f}", f"{our / their:.1f}"]
            print(",".join(row), flush=True)
    for work, by_game in ratios.items():
        slowest = min(by_game, key=by_game.get)
        mean = geometric_mean(by_game.values())
        print(f"{work}: {mean:.1f}x over {len(by_game)} games; least {by_game[slowest]:.1f}x ({slowest})")


if __name__ == "__main__":
    main()
