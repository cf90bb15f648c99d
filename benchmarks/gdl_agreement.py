"""Compare the GDL engine with recorded results: playouts, shortest wins and perft.

    python benchmarks/gdl_agreement.py FOLDER [NAME...] [--states 1000]

FOLDER holds games/NAME.kif and oracle/NAME.json.gz.
"""

import argparse
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from oracles import ByEngine, disagreements, oracle

from rulescout import GdlGame


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--states", type=int, default=10**9, help="End perft at a level with more states.")
    options = parser.parse_args()
    names = options.names or sorted(file.stem for file in (options.folder / "games").glob("*.kif"))
    agreed = 0
    for name in names:
        began = time.process_time()
        game = GdlGame(options.folder / "games" / f"{name}.kif")
        recorded, engine = oracle(options.folder, name), ByEngine(game)
        kind = "network" if engine.engine.grounded else "ungrounded simulator"
        faults = (
            f"{way}: {fault}"
            for way, player in (("prover", game), (kind, engine))
            for fault in disagreements(player, recorded, options.states)
        )
        fault = next(faults, None)
        agreed += fault is None
        print(
            f"{name:28}{time.process_time() - began:6.2f} s  {fault or f'prover and {kind} agree'}",
            flush=True,
        )
    print(f"{agreed} of {len(names)} agree")


if __name__ == "__main__":
    main()
