"""Whether a plain log of each bundled game gives the rules of its trace, with ids and without.

python benchmarks/log_agreement.py
"""

import difflib
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from logged import played, rows_of, rules_in, write

from rulescout.worlds.make import bundled


def main():
    for game in bundled():
        trace = played(game, 2000)
        for ids in (True, False):
            with TemporaryDirectory() as folder:
                log = write(list(rows_of(trace, ids)), Path(folder, "log.csv"))
                changes = [line for line in difflib.ndiff(rules_in(trace), rules_in(log)) if line[0] in "+-"]
            print(game, "with ids:" if ids else "without:", "differs" if changes else "the same rules")
            print("".join(f"  {line}\n" for line in changes), end="")


if __name__ == "__main__":
    main()
