"""Playtest's time on whole games, and its verdicts on levels that a script has spoilt or left winnable.

python benchmarks/playtest_quality.py times $CLASSIC
python benchmarks/playtest_quality.py verdicts --seed 1 $CLASSIC
"""

import argparse
import random
import statistics
import tempfile
import time
from collections import Counter
from pathlib import Path

from edits import copy, games, quietly

import rulescout
from rulescout.report.pages import playtest_page
from rulescout.studies.warmup import load_kernels
from rulescout.worlds.vgdl.level import level_files


def times(paths):
    seconds, verdicts = [], Counter()
    for game in paths:
        start, world = time.process_time(), quietly(game)
        found = rulescout.playtest(world)
        playtest_page(found, world.actions).html()
        found.seconds = time.process_time() - start
        seconds.append(found.seconds)
        verdicts.update(test.verdict for test in found.levels)
        sorts = Counter(finding.sort for test in found.levels for finding in test.findings)
        print(
            f"{game.stem}: {found.seconds:.1f} s",
            [" ".join(r[1:]) for r in found.rate_rows],
            dict(sorts),
            flush=True,
        )
        print("".join(f"    no win needs: {rule}\n" for rule in found.never_needed), end="")
    print(f"median {statistics.median(seconds):.1f} s, most {max(seconds):.1f} s; {dict(verdicts)}")


def edited(game, folder, chance):
    """A level whose truth is known without a search: its avatar is walled in, or a time limit is moved.

    Returns the game's path, the level, and whether it can be won, or None where that is not known.
    """
    path = copy(game, folder)
    level, file = chance.choice(list(level_files(path).items()))
    world, how = quietly(path), chance.choice(["seal", "seal", "hurry", "allow"])
    if how == "seal":
        # A thing that the player must touch to win, and that nothing carries or shoots, is ringed with walls.
        goals = {"crypt": "kd", "bumble": "H", "warren": "v", "beaver": "h", "zelda": "+g", "portals": "g"}
        goals |= {"frogs": "g", "boulderdash": "e", "henhouse": "h", "skyferry": "i", "sokoban": "1"}
        rows = [list(row) for row in file.read_text(encoding="utf-8").splitlines()]
        cells = [
            (y, x) for y, row in enumerate(rows) for x, c in enumerate(row) if c in goals.get(game.stem, "")
        ]
        if not cells:
            return None
        y, x = chance.choice(cells)
        ring = [(y + j, x + i) for j in (-1, 0, 1) for i in (-1, 0, 1) if i or j]
        ring = [(j, i) for j, i in ring if 0 <= j < len(rows) and 0 <= i < len(rows[j])]
        if any(rows[j][i] in "AB" for j, i in ring) or Counter(rows[j][i] for j, i in cells)["k"] > 1:
            return None
        for j, i in ring:
            rows[j][i] = "w"
        file.write_text("\n".join(map("".join, rows)) + "\n", encoding="utf-8")
        return path, level, False, how
    win = rulescout.playtest(world, [level], seed=77).levels[0]
    if not win.win or (how == "hurry" and not win.is_shortest):
        return None
    # The last move that a Timeout allows is the one after its limit.
    limit, lines = (
        len(win.win.actions) - (2 if how == "hurry" else 1),
        path.read_text(encoding="utf-8").splitlines(),
    )
    last = max(at for at, line in enumerate(lines) if "SpriteCounter" in line)
    lines.insert(last + 1, f"{lines[last].split('S')[0].split('Multi')[0]}Timeout limit={limit} win=False")
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path, level, how == "allow", how


def verdicts(paths, seed, count):
    chance, tally = random.Random(seed), Counter()
    while tally.total() < count:
        game = chance.choice(paths)
        with tempfile.TemporaryDirectory() as folder:
            if made := edited(game, Path(folder), chance):
                path, level, winnable, how = made
                test = rulescout.playtest(quietly(path), [level], seed=seed).levels[0]
                tally["winnable" if winnable else "unwinnable", test.verdict] += 1
                print(f"{game.stem} {level} {how}: {test.words}", flush=True)
    print(dict(tally))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["times", "verdicts"])
    parser.add_argument("games", nargs="*", help="VGDL files, besides the bundled games")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=40)
    options = parser.parse_intermixed_args()
    load_kernels()
    if options.what == "times":
        times(games(options.games))
    else:
        verdicts(games(options.games), options.seed, options.count)
