"""The strategy learner on Escape, Wargame and Rogue: mastery, trials, transfer and learning curves.

python benchmarks/strategy_learning.py ../shared/gdl --picture docs/strategies.png
"""

import argparse
import csv
from pathlib import Path
from statistics import mean, median

import rulescout
from rulescout.studies.scrambling import scrambled
from rulescout.studies.strategies import TRIALS


def learn(file, scramble, source=()):
    game = rulescout.GdlGame(file)
    if scramble is not None:
        game = rulescout.GdlGame(scrambled(game.rulesheet, scramble))
    return rulescout.find_strategy(game, source)


def first_win(course):
    return course.first_win or TRIALS + 1


def summarise(title, courses):
    print(
        f"{title:10} mastered {sum(course.mastered for course in courses)} of {len(courses)};"
        f" first win: median {median(map(first_win, courses)):g}, worst {max(map(first_win, courses))};"
        f" trials: median {median(len(course.trials) for course in courses):g};"
        f" CPU: median {median(course.seconds for course in courses):.2f} s,"
        f" worst {max(course.seconds for course in courses):.2f} s"
    )


def transfer(games, courses, scramble):
    """Each target after each of its sources. A scrambled target shares no name with its source."""
    pairs = []
    for target in (name for name in courses if name.endswith("-target")):
        for source in (name for name in courses if name.startswith(target.removesuffix("target") + "source")):
            other = None if scramble is None else scramble + 1
            adapted = learn(games / f"{target}.kif", other, courses[source].strategy or ())
            pairs.append((target, courses[target], adapted))
    for title, across in (("one family", False), ("two families", True)):
        chosen = [pair[1:] for pair in pairs if pair[0].startswith("differing") == across]
        print(f"Transfer within {title}, {len(chosen)} pairs:")
        for label, group in zip(("afresh", "adapted"), zip(*chosen, strict=True), strict=True):
            print(
                f"  {label:8} trials {mean(len(course.trials) for course in group):.2f},"
                f" to the first win {mean(map(first_win, group)):.2f},"
                f" won at once {sum(course.first_win == 1 for course in group)},"
                f" mastered {sum(course.mastered for course in group)}"
            )


def draw(families, path):
    from matplotlib.figure import Figure

    figure, trials = Figure(figsize=(8.4, 2.6), layout="constrained"), range(1, TRIALS + 1)
    plots = figure.subplots(1, len(families), sharey=True)
    for plot, (family, courses) in zip(plots, families.items(), strict=True):
        won = [100 * mean(first_win(course) <= trial for course in courses) for trial in trials]
        done = [100 * mean(c.mastered and len(c.trials) <= trial for c in courses) for trial in trials]
        plot.plot(trials, won, "o-", markersize=4, label="has won")
        plot.plot(trials, done, "s--", markersize=4, label="mastered")
        plot.set(title=f"{family.title()}, {len(courses)} variants", xlabel="trial", xticks=trials)
        plot.spines[["top", "right"]].set_visible(False)
    plots[0].set_ylabel("% of variants")
    plots[0].legend(frameon=False)
    figure.savefig(path, dpi=90)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds index.csv and games/")
    parser.add_argument("--scramble", type=int, help="rename and shuffle each game with this seed")
    parser.add_argument("--picture", type=Path, help="draw the learning curves here")
    given = parser.parse_args()
    with (given.folder / "index.csv").open(encoding="utf-8") as index:
        family_of = {row["name"]: row["family"] for row in csv.DictReader(index) if row["family"] != "public"}
    courses = {name: learn(given.folder / "games" / f"{name}.kif", given.scramble) for name in family_of}
    families = {
        family: [course for name, course in courses.items() if family_of[name] == family]
        for family in sorted(set(family_of.values()))
    }
    for family, group in (*families.items(), ("all", list(courses.values()))):
        summarise(family, group)
    for name, course in courses.items():
        if not course.mastered:
            print(f"Not mastered: {name}")
    transfer(given.folder / "games", courses, given.scramble)
    if given.picture:
        draw(families, given.picture)


if __name__ == "__main__":
    main()
