"""Seeing and foreseeing, against where the objects truly were.

python benchmarks/video_quality.py LESSON LESSON.csv [TEST TEST.csv]

Each table is a console's memory, a row for each frame: camera_x, mario_x, mario_y and, for each enemy slot n,
en_type, en_state, en_x and en_y. The picture lags it by one frame.
"""

import csv
import sys
from collections import Counter
from pathlib import Path

import numpy as np

import rulescout
from rulescout.studies.video.scoring import WAYS
from rulescout.vision.cast import Follower
from rulescout.vision.eyes import Eyes
from rulescout.vision.framing import Footage
from rulescout.vision.reading import open_source

WALKERS = ("0", "6")


def feet(table: str) -> list[list[tuple[str, int, int]]]:
    """For each picture, the middle of the feet of the hero and of each live enemy that is wholly in it."""
    frames = [[]]
    for row in csv.DictReader(Path(table).read_text().splitlines()):
        found = [("hero", int(row["mario_x"]), int(row["mario_y"]) + 17)]
        slots = (n for n in range(6) if row[f"e{n}_type"] in WALKERS and int(row[f"e{n}_state"]) <= 1)
        found += [("enemies", int(row[f"e{n}_x"]), int(row[f"e{n}_y"]) + 9) for n in slots]
        left = int(row["camera_x"])
        frames.append(
            [(who, x - left + 8, y + 16) for who, x, y in found if 0 <= x - left <= 240 >= y + 16 >= 16]
        )
    return frames


def found_kinds(title: str, watched, moments, table: str) -> set[str]:
    """Print the share of true objects that were found, and return the kinds that they were found as."""
    truth, hits, counts, kinds = feet(table), Counter(), Counter(), Counter()
    for moment, objects in zip(moments, truth[:: round(len(truth) / len(moments))], strict=False):
        things = moment.things[1:]
        places = things[:, 2:4] - moment.camera + things[:, 4:6] * [0.5, 1]
        for who, x, y in objects:
            near = things[abs(places - (x, y)).max(axis=1) <= 3, 1]
            counts[who], hits[who] = counts[who] + 1, hits[who] + bool(len(near))
            kinds.update(near[:1].tolist())
    parts = ", ".join(f"{who} {hits[who] / counts[who]:.1%} of {counts[who]:,}" for who in counts)
    print(f"Found within 3 pixels in the {title}: {hits.total() / counts.total():.1%} ({parts})")
    return {watched.cast.kinds[kind] for kind, count in kinds.items() if count > 10}


def main(lesson: str, lesson_table: str, test: str = "", test_table: str = "") -> None:
    watched = rulescout.watch(lesson)
    rules = f"{len(watched.rulebook.rules)} rules of {watched.mean_conditions:.2f} conditions"
    print(f"{len(watched.moments):,} frames, {watched.seconds:.1f} CPU seconds, {rules}")
    found_kinds("lesson", watched, watched.moments, lesson_table)
    if not test:
        return
    eyes, follower = Eyes(watched.sheet, watched.cast.screen[1]), Follower(watched.cast)
    moments = [follower.follow(eyes.see(f)) for f in Footage(open_source(Path(test)), watched.footage[0])]
    kinds, scores = found_kinds("test", watched, moments, test_table), rulescout.score(watched, test)
    count = sum(scores.objects[kind] for kind in kinds)
    print(f"{'':20}{'pixels wrong':>14}{'within 1 pixel':>16}{'misses':>8}  of {count:,} next places")
    for way in WAYS:
        misses = np.sum([scores.misses[way][kind] for kind in kinds])
        print(f"{way:20}{scores.pixel_error(way):14.2%}{1 - misses / count:16.2%}{misses:8,}")


if __name__ == "__main__":
    main(*sys.argv[1:])
