"""What keeps large levels quick and small must change no result."""

from itertools import pairwise

import numpy as np

import rulescout
from rulescout.core.kernel import entry
from rulescout.learning.nearby import around, enlist, nearby
from rulescout.learning.places import Tick
from rulescout.learning.ticks import Ticks
from rulescout.rules.tracks import track
from rulescout.studies.lessons import play_at_random


@entry
def mark_neighbours(index, boxes, marks):
    for row in range(len(boxes)):
        enlist(index, row, boxes[row, 0], boxes[row, 1], boxes[row, 2], boxes[row, 3])
    for row in range(len(boxes)):
        for at in range(around(index, boxes[row, 0], boxes[row, 1], boxes[row, 2], boxes[row, 3])):
            marks[row, index.found[at]] += 1


def test_every_overlapping_box_is_found_once_even_if_large_or_off_the_screen():
    random = np.random.default_rng(0)
    corners = random.integers(-40, 440, (400, 2))
    boxes = np.hstack(
        [corners, corners + random.choice([1, 10, 20, 21, 150], (400, 2), p=[0.3] * 3 + [0.05] * 2)]
    )
    marks = np.zeros((400, 400), np.int64)
    mark_neighbours(nearby(400, 400, 400, 10), boxes, marks)
    overlap = ((boxes[:, None, :2] < boxes[:, 2:]) & (boxes[:, :2] < boxes[:, None, 2:])).all(axis=2)
    assert (marks[overlap] == 1).all()
    assert marks.mean() < 0.3


def test_kept_ticks_come_back_as_they_were_from_any_point():
    kept, given = Ticks(), []
    for seed in range(2):
        seen = play_at_random(rulescout.make("bumble"), 0, seed).observations[:60]
        tracks = [track(seen[0])]
        for later in seen[1:]:
            tracks.append(track(later, *tracks[-1]))
        for at, ((before, one), (after, other)) in enumerate(pairwise(tracks)):
            given.append((Tick(before, after, one, other, len(given), at, 0, False, 9, 9, 1), at > 0))
            kept.add(given[-1][0])
    assert len({len(tick.after) for tick, _ in given}) > 1
    for first in (0, 7, len(given) - 2, len(given) - 1, len(given)):
        np.testing.assert_equal(list(kept.since(first)), given[first:])
