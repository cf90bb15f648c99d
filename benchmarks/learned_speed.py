"""The learned engine's speed against the true engine's, on the same level in the same run.

python benchmarks/learned_speed.py GAME...
"""

import sys
from pathlib import Path
from statistics import geometric_mean

import rulescout
from rulescout.rules.model import simulate
from rulescout.studies.speed import measure


def main(games: list[str]) -> None:
    ratios = []
    print(f"{'game':16}{'true':>12}{'learned':>12}{'ratio':>8}")
    for game in games:
        world = rulescout.make(game)
        rules = rulescout.learn(world)
        start = world.reset(0, 0)
        true = measure(world.simulator(), world.state()).steps_per_second
        learned = measure(*simulate(rules, world.actions, start)).steps_per_second
        ratios.append(learned / true)
        print(f"{Path(game).stem:16}{true:12,.0f}{learned:12,.0f}{ratios[-1]:8.2f}")
    print(f"{'geometric mean':40}{geometric_mean(ratios):8.2f}")


if __name__ == "__main__":
    main(sys.argv[1:])
