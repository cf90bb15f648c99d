"""Attempts to finish a level, planning on rules that were learned from footage.

python benchmarks/video_attempts.py                        the bundled game's unseen levels, three agents
python benchmarks/video_attempts.py MODULE:CLASS VIDEO...  any game with the methods of `agents.arcade.Arcade`
"""

import sys
from pkgutil import resolve_name
from statistics import median

import rulescout
from rulescout.studies.video.attempts import MOST_BLIND, MOST_PLANNED, attempt_by_rules, count_attempts


def bundled() -> None:
    watched = rulescout.watch("ridge")
    rows = [count_attempts(watched, level, seed=level) for level in range(3, 10)]
    print(f"{'level':>8}{'learned':>9}{'true':>6}{'model-free':>12}")
    for level, learned, true, blind in rows:
        print(f"{level:8}{learned or '-':>9}{true or '-':>6}{blind or '-':>12}")
    limits = MOST_PLANNED + 1, MOST_PLANNED + 1, MOST_BLIND + 1
    learned, true, blind = (median(row[n] or limit for row in rows) for n, limit in enumerate(limits, 1))
    print(f"{'median':>8}{learned:9}{true:6}{blind:12}")


def other(maker: str, *videos: str) -> None:
    watched, game = rulescout.watch(*videos), resolve_name(maker)()
    for number in range(5):
        print(f"attempt {number + 1}: {'won' if attempt_by_rules(watched, game, 0, number) else 'failed'}")


if __name__ == "__main__":
    other(*sys.argv[1:]) if sys.argv[1:] else bundled()
