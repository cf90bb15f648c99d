"""Tables I and II of the forward model approximation paper, with our agents beside the published ones.

rulescout eval THE_TEN_GAMES... --agent fma,random,scout --episodes 10 --json > results.jsonl
python benchmarks/fma_tables.py results.jsonl
"""

import json
import sys
from collections import defaultdict
from pathlib import Path
from statistics import mean

from rulescout.studies.evaluating.points import award
from rulescout.studies.standard import interval

GAMES = [
    *("aliens", "boulderdash", "butterflies", "chase", "frogs"),
    *("missilecommand", "portals", "sokoban", "survivezombies", "zelda"),
]
# Win rate and mean score in each game. YOLOBOT has no result for the third.
PUBLISHED = {
    "FMA": ".3/35.4 0/2.1 1/18.7 0/1.1 0/0 .5/-1.8 0/0 .1/.9 0/1.3 0/.4",
    "ercumentilhan": ".45/37.3 0/1.3 .9/18.6 0/.7 0/0 .5/-.1 0/0 0/.7 0/.1 0/-.1",
    "sampleRandom": ".1/29.8 0/1.4 .85/19.3 0/.5 0/0 .5/-.5 0/0 .1/.8 0/-.1 0/.3",
    "sampleLearner": ".2/34.5 0/1.3 .4/15.3 0/.4 0/0 .5/-.4 0/0 0/.6 0/.1 0/-.3",
    "DUU": ".75/41.2 0/.3 .15/11.6 0/0 0/0 .5/-.5 0/0 0/0 0/-.1 0/0",
    "kkunan": ".35/35.6 0/.7 .1/11.4 0/0 0/0 .5/.4 0/0 0/0 0/-.2 0/-.3",
    "YOLOBOT": ".45/32.3 0/-.3 0/-inf 0/0 0/0 0/0 0/0 .1/1 0/0 0/-.5",
}
PUBLISHED_POINTS = 211, 179, 159, 150, 148, 139, 136

Row = list[tuple[float, ...]]


def show(header: list[str], rows: list[list[str]]) -> None:
    for cells in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(cells)} |")
    print()


def points(rows: dict[str, Row], agent: str) -> list[int]:
    return [award({name: row[at][1] for name, row in rows.items()})[agent] for at in range(len(GAMES))]


def main(files: list[str]) -> None:
    episodes = defaultdict(lambda: defaultdict(list))
    for line in (line for file in files for line in Path(file).read_text(encoding="utf-8").splitlines()):
        result = json.loads(line)
        episodes[f"`{result['agent']}`"][result["game"]].append((result["won"], result["score"]))
    ours = {a: [tuple(map(mean, zip(*own[g], strict=True))) for g in GAMES] for a, own in episodes.items()}
    theirs = {a: [tuple(map(float, cell.split("/"))) for cell in row.split()] for a, row in PUBLISHED.items()}
    rows = []
    for agent, row in (ours | theirs).items():
        overall = f"{mean(rate for rate, _ in row):.2f}"
        if agent in ours:
            won = [won for game in GAMES for won, _ in episodes[agent][game]]
            overall += " ({:.2f}-{:.2f}, n={})".format(*interval(sum(won), len(won)), len(won))
        cells = (f"{rate:.2f} / {score:.1f}" if score > -float("inf") else "-" for rate, score in row)
        rows.append([agent, *cells, overall])
    show(["Agent", *GAMES, "Win rate"], rows)
    rows = []
    for agent, printed in (
        dict.fromkeys(ours, "") | dict(zip(theirs, PUBLISHED_POINTS, strict=True))
    ).items():
        # Each of ours takes the published FMA's place in the field of seven.
        field = (
            theirs if printed else {a: row for a, row in theirs.items() if a != "FMA"} | {agent: ours[agent]}
        )
        won = points(field, agent)
        rows.append([agent, *map(str, won), str(sum(won)), str(printed)])
    show(["Agent", *GAMES, "Total", "In the paper"], rows)


if __name__ == "__main__":
    main(sys.argv[1:])
