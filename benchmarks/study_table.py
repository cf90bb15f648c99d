"""The table of a many-game study, from the lines of `rulescout eval --json`.

python benchmarks/study_table.py GAMES_FOLDER LEARNED.jsonl TRUE_MODEL.jsonl [SET_ASIDE_GAME...]
"""

import json
import sys
import warnings
from collections import Counter, defaultdict
from pathlib import Path
from random import Random
from statistics import mean, median

import rulescout
from rulescout.studies.replays import rerun
from rulescout.studies.standard import interval


def by_game(path):
    results = defaultdict(list)
    for line in Path(path).read_text(encoding="utf-8").splitlines():
        result = json.loads(line)
        results[result["game"]].append(result)
    return results


def has_chance(path):
    """Whether the same moves go otherwise under another seed, on either test level."""
    world = rulescout.make(path)
    moves = Random(0).choices(world.actions, k=300)
    for level in world.levels[3:]:
        for script in (moves, [world.actions[-1]] * len(moves)):
            first, *others = (rerun(world, level, seed * 10**6, script).observations for seed in range(3))
            if any(first != other for other in others):
                return True
    return False


def rate(results):
    wins = sum(result["won"] for result in results)
    low, high = interval(wins, len(results))
    return f"{wins} of {len(results)}: {wins / len(results):.2f} ({low:.2f}-{high:.2f})"


def main(folder, learned, true_model, *aside):
    warnings.simplefilter("ignore")
    ours, theirs, exact = by_game(learned), by_game(true_model), []
    print("| Game | Won | True model | First win | Learning, s | Lines | Foreseen | What failed |")
    print("|---|--:|--:|--:|--:|--:|--:|---|")
    for game, own in sorted(ours.items(), key=lambda pair: pair[0].lower()):
        foreseen = mean([r["foreseen"] for r in own if r["foreseen"] is not None] or [0])
        chance = has_chance(Path(folder) / f"{game}.txt")
        exact += [foreseen] * (not chance)
        cells = [
            game + "*" * (game in aside),
            *(f"{sum(r['won'] for r in results)}/{len(results)}" for results in (own, theirs[game])),
            f"{own[0]['moves_to_first_win'] or 0:,}".replace("0", "-", not own[0]["moves_to_first_win"]),
            f"{own[0]['learn_seconds']:.0f}",
            str(own[0]["rulebook_lines"]),
            "chance" if chance else f"{foreseen:.0%}",
            next((r["cause"] for r in own if r["cause"]), ""),
        ]
        print(f"| {' | '.join(cells)} |")
    every, firsts = [r for own in ours.values() for r in own], [own[0] for own in ours.values()]
    won = [own[0] for own in ours.values() if any(r["won"] for r in own)]
    print("\nLearned rules:", rate(every))
    print("  set aside:", rate([r for r in every if r["game"] in aside] or every))
    print("  the others:", rate([r for r in every if r["game"] not in aside]))
    print("True model:", rate([r for game in ours for r in theirs[game]]))
    print(f"Foreseen, median of the {len(exact)} games without chance: {median(exact):.4f}")
    print(f"First win, median of {len(won)} games won:", median(r["moves_to_first_win"] or 1e9 for r in won))
    for key in ("learn_seconds", "rulebook_lines"):
        print(f"{key}: median {median(r[key] for r in firsts)}, most {max(r[key] for r in firsts)}")
    print("Episodes over 40 ms a move:", Counter(r["game"] for r in every if r["ms_per_move"] > 40))
    print("What failed:", Counter(r["cause"] for r in every if r["cause"]))


if __name__ == "__main__":
    main(*sys.argv[1:])
