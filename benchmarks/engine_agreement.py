"""The VGDL engine beside a peer, tick by tick, where random play does not reach.

    python benchmarks/engine_agreement.py --peer "COMMAND" GAME_OR_FOLDER...
    PYTHONPATH=tests python benchmarks/engine_agreement.py --peer "COMMAND" --invented 1000

A given game is searched for a win, or else for a high score. Invented games are played at random.
The peer reads lines of "GAME.txt LEVEL SEED ACTION ...". For each tick it prints "T OUTCOME SCORE HEALTH |
RESOURCE,AMOUNT ... | KIND,X,Y ...", and then one other line, which starts with "error" if it crashed.
"""

import argparse
import heapq
import random
import shlex
import subprocess
import sys
import tempfile
import warnings
from collections import Counter
from pathlib import Path

import numpy as np

from rulescout.core.observation import RUNNING, WIN
from rulescout.core.simulator import header_of
from rulescout.worlds.folders import games_in
from rulescout.worlds.make import make


def searched(world, budget):
    """The moves to a win, or to the best score found, expanding the least visited places first."""
    model = world.simulator()
    atoms = np.zeros(model.most, np.int64)
    visits, frontier, best = Counter(), [(0, 0, 0, world.state(), ())], (-np.inf, 0, ())
    for number in range(budget):
        if not frontier:
            break
        *_, state, moves = heapq.heappop(frontier)
        for action, name in enumerate(model.actions):
            after = state.copy()
            model.step(model.tables, after, action)
            _, outcome, tick, full, score, _ = header_of(after).item()
            if outcome == WIN:
                return (*moves, name)
            if outcome == RUNNING and not full:
                model.atoms(model.tables, after, atoms)
                visits[atoms[0], score] += 1
                rank = visits[atoms[0], score] - tick / 4, -score, 6 * number + action
                heapq.heappush(frontier, (*rank, after, (*moves, name)))
                best = max(best, (score, tick, (*moves, name)))
    return best[2]


def compare(peer, world, level, seed, moves):
    """How an episode ended for both, or "differ", or "peer crashed"; and the number of ticks compared."""
    seen, ours = world.reset(level, seed), []
    for move in moves:
        seen, sprites = world.step(move), world.sprites()
        held = sorted(f"{name},{amount}" for name, amount in seen.resources.items())
        ours.append(
            [
                [seen.outcome, f"{seen.score:.0f}", str(seen.health)],
                held,
                sorted(map("{0[0]},{0[1]},{0[2]}".format, sprites)),
            ]
        )
        if seen.outcome != "running" or len(sprites) > 1500:
            break
    print(world.path.resolve(), level, seed, *moves[: len(ours)], file=peer.stdin, flush=True)
    theirs = []
    while (line := peer.stdout.readline()).startswith("T "):
        head, held, sprites = (part.split() for part in line[2:].split("|"))
        theirs.append([head, sorted(held), sorted(sprites)])
    for tick, (our, their) in enumerate(zip(ours, theirs, strict=False)):
        if our != their:
            print(f"{world.name} level {level}: differs at tick {tick}", file=sys.stderr)
            return "differ", tick
    return "peer crashed" if line.startswith("error") else f"agree, {seen.outcome}", len(theirs)


def episodes(options, folder):
    for game in map(Path, games_in(map(str, options.games))):
        world = make(game)
        for level in options.levels:
            world.reset(level, level)
            yield world, level, level, searched(world, options.budget)
    for seed in range(options.invented):
        from invented import invent

        world = make(invent(folder, seed))
        yield world, 0, seed, random.Random(seed).choices(world.actions, k=60)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("games", nargs="*", type=Path, help="level files among them are passed over")
    parser.add_argument("--peer", required=True, type=shlex.split)
    parser.add_argument("--levels", type=int, nargs="+", default=[3, 4])
    parser.add_argument("--budget", type=int, default=5000, help="states to expand in each level")
    parser.add_argument("--invented", type=int, default=0, help="how many random games to play")
    options = parser.parse_args()
    warnings.simplefilter("ignore")

    verdicts, ticks = Counter(), 0
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(options.peer, **pipes) as peer, tempfile.TemporaryDirectory() as folder:
        for episode in episodes(options, Path(folder)):
            verdict, compared = compare(peer, *episode)
            verdicts[verdict] += 1
            ticks += compared
    print(f"{verdicts.total()} episodes, {ticks:,} ticks:", dict(sorted(verdicts.items())))


if __name__ == "__main__":
    main()
