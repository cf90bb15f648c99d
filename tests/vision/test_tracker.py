import numpy as np
import pytest

from rulescout.vision.tracker import Tracker


def rows(places):
    return np.array([(0, x, y, 1, 1) for x, y in places], np.int32).reshape(-1, 5)


@pytest.mark.parametrize("count", [12, 600])
@pytest.mark.parametrize("screen", [None, (400, 400)])
def test_movers_keep_their_ids_as_others_come_and_go(count, screen):
    random, tracker = np.random.default_rng(0), Tracker(2, screen)
    places = np.array([(8 + 10 * (n % 30), 8 + 10 * (n // 30)) for n in range(count)])
    ids = tracker.follow(rows(places))[:, 0]
    stay = random.permutation(count)[3:]
    moved = places[stay] + random.choice([-1, 1], (len(stay), 2))
    later = tracker.follow(rows([*moved, (350, 350)]))[:, 0]
    assert later.tolist() == [*ids[stay], count]
    assert len(tracker.follow(rows([]))) == 0
