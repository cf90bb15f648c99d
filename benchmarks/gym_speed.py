"""Steps a second of CPU time through `step`, with random actions and the resets that they bring.

    python benchmarks/gym_speed.py GAME.txt [--observation grid] [--peer "COMMAND"]

The peer is a command that prints its own steps a second as its last line. The two take turns.
"""

import argparse
import shlex
import subprocess
import time
from statistics import median

import gymnasium
import numpy as np

from rulescout.worlds.environment import OBSERVATIONS, register


def steps_per_second(env, steps):
    actions = np.random.default_rng(0).integers(env.action_space.n, size=steps).tolist()
    env.reset(seed=0)
    env.step(0)
    began = time.process_time()
    for action in actions:
        if env.step(action)[2]:
            env.reset()
    return steps / (time.process_time() - began)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("game")
    parser.add_argument("--observation", choices=OBSERVATIONS, default="grid")
    parser.add_argument("--peer", type=shlex.split)
    parser.add_argument("--steps", type=int, default=200_000)
    options = parser.parse_args()

    env = gymnasium.make(register(options.game), observation=options.observation)
    ours, theirs = [], []
    for _ in range(3):
        ours.append(steps_per_second(env, options.steps))
        if options.peer:
            theirs.append(float(subprocess.check_output(options.peer, text=True).split()[-1]))
    print(f"{median(ours):,.0f} steps a second")
    if theirs:
        print(f"peer: {median(theirs):,.0f}; ratio {median(ours) / median(theirs):.2f}")


if __name__ == "__main__":
    main()
