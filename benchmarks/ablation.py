"""What each paper's part adds to scout: the standard test with that part taken out.

python benchmarks/ablation.py MOVES GAME...
"""

import sys
import warnings
from contextlib import nullcontext
from statistics import median
from unittest.mock import patch

from rulescout.agents.knowledge import Knowledge
from rulescout.plan.survey import Survey
from rulescout.studies.lessons import Lesson, play_by_rules
from rulescout.studies.standard import interval, split_levels, trial_seed
from rulescout.worlds.make import make

STEPS = 2000
_guide = Survey.guide


def _unguided(*arguments):
    guide = _guide(*arguments)
    return guide._replace(roles=guide.roles * 0, worth=guide.worth * 0)


PARTS = {
    "nothing": nullcontext,
    "conditions on rules (engine search)": lambda: patch("rulescout.learning.cover._MOST_CONDITIONS", 0),
    "endings (rule mining)": lambda: patch("rulescout.learning.fit.fit_endings", lambda *_: ([], [])),
    "revising on a surprise (model approximation)": lambda: patch.object(Knowledge, "may_revise", False),
    "experiments (strategies)": lambda: patch("rulescout.agents.agenda.experiments", lambda *_: ()),
    "the guide to distant goals (influence maps)": lambda: patch.object(Survey, "guide", _unguided),
}


def run(game, moves):
    """In this process, where the patch holds: each test level's outcome, and the moves to the first win."""
    world = make(game)
    lesson = Lesson(world, moves=moves)
    rules, first = lesson.run(), lesson.referee.trace.moves_to_first_win
    levels = split_levels(world)[1]
    return [(play_by_rules(world, rules, level, trial_seed(0, 0), STEPS).won, first) for level in levels]


def main(moves, *games):
    warnings.simplefilter("ignore")
    print("| Taken out | Won | Rate | Moves to the first win |\n|---|--:|--:|--:|")
    for name, removal in PARTS.items():
        with removal():
            results = [result for game in games for result in run(game, int(moves))]
        wins, first = sum(won for won, _ in results), median(first or 1e9 for _, first in results)
        rate = "{:.2f} ({:.2f}-{:.2f})".format(wins / len(results), *interval(wins, len(results)))
        print(
            f"| {name} | {wins} of {len(results)} | {rate} | {f'{first:,.0f}' if first < 1e8 else 'never'} |"
        )
        sys.stdout.flush()


if __name__ == "__main__":
    main(*sys.argv[1:])
