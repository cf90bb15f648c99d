"""The strategy learner on Escape, Wargame and Rogue: mastery, trials, transfer and learning curves.

python benchmarks/strategy_learning.py Soar/GGP/kif/eval --picture docs/strategies.png
"""

import argparse
from dataclasses import replace
from itertools import permutations
from pathlib import Path
from random import Random
from statistics import mean, median

import rulescout
from rulescout.agents.strategies.given.lore import Lore
from rulescout.studies.scrambling import scrambled
from rulescout.studies.strategies import TRIALS

# By a game's name, or its first word. The names of the pairs across families do not tell which they are of.
FAMILIES = {"escape": "escape", "mrogue": "rogue", "wargame": "wargame"} | {
    f"differing-10-{game}": family
    for family, games in {
        "escape": "5-source",
        "rogue": "1-target 2-source 3-source 4-source 7-source 8-source",
        "wargame": "1-source 3-target 5-target 6-source 7-target",
    }.items()
    for game in games.split()
}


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


def pairs(names):
    targets = (name for name in names if name.endswith("-target"))
    return [(s, t) for t in targets for s in names if s.startswith(t.removesuffix("target") + "source")]


def transfer(title, chosen, games, courses, scramble, blank=False):
    """Each second game after the first. Scrambled, they share no name. A `blank` strategy knows nothing."""
    afresh, adapted = [courses[second] for _, second in chosen], []
    for first, second in chosen:
        strategy = courses[first].strategy
        source = replace(strategy, lore=Lore()) if strategy and blank else strategy
        adapted.append(learn(games[second], None if scramble is None else scramble + 1, source or ()))
    print(f"{title}, {len(chosen)} pairs:")
    for label, group in (("afresh", afresh), ("adapted", adapted)):
        print(
            f"  {label:8} trials {sum(len(course.trials) for course in group)},"
            f" to the first win {sum(map(first_win, group))},"
            f" won at once {sum(course.first_win == 1 for course in group)},"
            f" mastered {sum(course.mastered for course in group)},"
            f" CPU median {median(course.seconds for course in group):.2f} s"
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
    parser.add_argument("folder", type=Path, help="holds the rulesheets, at any depth")
    parser.add_argument("--scramble", type=int, help="rename and shuffle each game with this seed")
    parser.add_argument("--picture", type=Path, help="draw the learning curves here")
    parser.add_argument("--controls", action="store_true", help="also adapt between games that are no pair")
    given = parser.parse_args()
    games = {file.stem: file for file in sorted(given.folder.rglob("*.kif"), key=lambda file: file.name)}
    family_of = {
        name: family for name in games if (family := FAMILIES.get(name, FAMILIES.get(name.split("-")[0])))
    }
    courses = {name: learn(games[name], given.scramble) for name in family_of}
    families = {
        family: [course for name, course in courses.items() if family_of[name] == family]
        for family in sorted(set(family_of.values()))
    }
    for family, group in (*families.items(), ("all", list(courses.values()))):
        summarise(family, group)
    for name, course in courses.items():
        if not course.mastered:
            print(f"Not mastered: {name}")
    forward, setting = pairs(courses), (games, courses, given.scramble)
    transfer("Target after source", forward, *setting)
    if given.controls:
        transfer("Target after a source that knows nothing", forward, *setting, blank=True)
        transfer("Source after target", [pair[::-1] for pair in forward], *setting)
        for family in families:
            kin = list(permutations((name for name in courses if family_of[name] == family), 2))
            transfer(f"Any two of {family}", Random(1).sample(kin, 30), *setting)
    if given.picture:
        draw(families, given.picture)


if __name__ == "__main__":
    main()
