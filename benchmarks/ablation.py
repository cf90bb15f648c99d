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
from rulescout.studies.evaluate import Study
from rulescout.studies.planning import Planning
from rulescout.studies.standard import interval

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


def main(moves, *games):
    warnings.simplefilter("ignore")
    print("| Taken out | Won | Rate | Moves to the first win |\n|---|--:|--:|--:|")
    for name, removal in PARTS.items():
        with removal():
            results = list(Study(games, "scout", [0], int(moves), 1, Planning(steps=STEPS)).run(jobs=1))
        wins, first = sum(r.won for r in results), median(r.moves_to_first_win or 1e9 for r in results)
        rate = "{:.2f} ({:.2f}-{:.2f})".format(wins / len(results), *interval(wins, len(results)))
        print(
            f"| {name} | {wins} of {len(results)} | {rate} | {f'{first:,.0f}' if first < 1e8 else 'never'} |"
        )
        sys.stdout.flush()


if __name__ == "__main__":
    main(*sys.argv[1:])
