"""Whether the miner's play gives better traces: wins seen in its moves, and in as many random ones.

python benchmarks/miner_loop.py GAME...
"""

import sys
from pathlib import Path

import rulescout
from rulescout.agents import miner
from rulescout.agents.chance import roam
from rulescout.agents.view import Referee
from rulescout.studies.standard import MOVES, learning_seed


def wins(game: str) -> list[int]:
    world, counts = rulescout.make(game), []
    for player in (roam, miner.learn):
        referee = Referee(world, (0, 1, 2), MOVES, learning_seed(0))
        player(referee.view, MOVES, 0)
        counts.append(sum(episode.won for episode in referee.trace.episodes))
    return counts


if __name__ == "__main__":
    print(f"{'game':16}{'random':>8}{'miner':>8}")
    for game in sys.argv[1:]:
        print(f"{Path(game).stem:16}" + "".join(f"{count:8}" for count in wins(game)), flush=True)
