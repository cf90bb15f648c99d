"""How often `diff` names a seeded edit, and how often it cries wolf.

python benchmarks/diff_quality.py edits --seed 1 --count 48 $CLASSIC
python benchmarks/diff_quality.py twins --seed 1 --count 51 $CLASSIC
"""

import argparse
import random
import re
import statistics
import tempfile
from collections import Counter
from itertools import cycle, islice
from pathlib import Path

from edits import SORTS, draw, games, quietly

import rulescout
from rulescout.studies.warmup import load_kernels


class Reseeded:
    """The same build with other luck, so that no pair of runs agrees for long in a game of chance."""

    def __init__(self, world, offset):
        self._world, self._offset, self.actions, self.levels = world, offset, world.actions, world.levels
        self.step = world.step

    def reset(self, level=0, seed=0):
        return self._world.reset(level, seed + self._offset)


def _shown(seen):
    return sorted(thing[1:] for thing in seen.objects)


def alters_play(old, new, plays):
    """Whether any of some episodes, none of which `diff` has seen, goes otherwise in the new build."""
    for level, seed, actions in plays:
        pair = old.reset(level, seed), new.reset(level, seed)
        for action in [*actions, None]:
            alike = pair[0].table.tobytes() == pair[1].table.tobytes()
            if _totals(*pair) or not (alike or _shown(pair[0]) == _shown(pair[1])):
                return True
            if pair[0].outcome != "running" or action not in new.actions:
                break
            pair = old.step(action), new.step(action)
    return False


def _totals(one, other):
    return any(
        getattr(one, key) != getattr(other, key) for key in ("score", "outcome", "resources", "health")
    )


def plays_of(world):
    """Scout's play of every level, and 40 episodes of random play."""
    chance, rules = random.Random(5), rulescout.learn(world, seed=321)
    plays = [(level, 77, rulescout.play(world, rules, level, 77).actions) for level in world.levels]
    levels = islice(cycle(world.levels), 40)
    return plays + [(level, chance.getrandbits(30), chance.choices(world.actions, k=700)) for level in levels]


def is_named(edit, change):
    named = all(
        any(re.search(rf"\b{re.escape(kind)}\b", change.words) for kind in some) for some in edit.kinds
    )
    return named and bool(re.search(edit.pattern, change.words))


def edits(paths, seed, count, offset, only):
    chance, tally, seconds, plays = random.Random(seed), Counter(), [], {}
    for sort in cycle(SORTS):
        for _ in range(30):
            game = chance.choice(paths)
            with tempfile.TemporaryDirectory() as folder:
                if not (made := draw(game, sort, Path(folder), chance)):
                    continue
                old, new, edit = quietly(game), quietly(made[0]), made[1]
                if alters_play(old, new, plays.get(game) or plays.setdefault(game, plays_of(old))):
                    break
        else:
            continue
        number = tally.total()
        if only and number not in only:
            tally["skipped"] += 1
        else:
            found = rulescout.diff(old, Reseeded(new, offset) if offset else new, seed=seed)
            right = any(is_named(edit, change) for change in found.changes)
            verdict = "named" if right else "misnamed" if found.changes else "missed"
            tally[verdict] += 1
            seconds.append(found.seconds)
            print(f"{number} {verdict.upper()} {found.seconds:.1f} s, {game.stem}, {sort}: {edit.said}")
            print("".join(f"      {change.words}\n" for change in found.changes), end="", flush=True)
        if tally.total() == count:
            break
    print(f"{dict(tally)}; median {statistics.median(seconds):.1f} s, most {max(seconds):.1f} s")


def twins(paths, seed, count, offset):
    """With an offset, the two have different luck. The offset grows from one pair to the next."""
    alarms, seconds = 0, []
    for number, game in enumerate(islice(cycle(paths), count)):
        new = Reseeded(quietly(game), offset * 1000 ** (number % 3)) if offset else quietly(game)
        found = rulescout.diff(quietly(game), new, seed=seed + number)
        alarms += bool(found.changes)
        seconds.append(found.seconds)
        print(
            f"{game.stem} {found.seconds:.1f} s: {found.lines()[: 2 * len(found.changes) or 1]}", flush=True
        )
    print(f"{alarms} false alarms in {count}; median {statistics.median(seconds):.1f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["edits", "twins"])
    parser.add_argument("games", nargs="*", help="VGDL files, besides the bundled games")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=48)
    parser.add_argument("--offset", type=int, default=0, help="add this to every seed of the new build")
    parser.add_argument("--only", type=lambda text: set(map(int, text.split(","))), help="numbers of edits")
    options = parser.parse_intermixed_args()
    load_kernels()
    if options.what == "edits":
        edits(games(options.games), options.seed, options.count, options.offset, options.only)
    else:
        twins(games(options.games), options.seed, options.count, options.offset)
