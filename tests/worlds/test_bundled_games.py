import heapq
import random
import warnings
from collections import Counter

import numpy as np
import pytest

from rulescout.core.observation import RUNNING, WIN
from rulescout.core.simulator import header_of
from rulescout.worlds.make import bundled, make


def winning_moves(world, level):
    """Search the real future, trying first the states whose avatar and score have been seen least."""
    world.reset(level, seed=0)
    model = world.simulator()
    atoms = np.zeros(model.most, np.int64)
    seen, visits = set(), Counter()
    frontier = [(0, 0, 0, world.state(), ())]
    while frontier and len(seen) < 50_000:
        *_, state, moves = heapq.heappop(frontier)
        for action, name in enumerate(model.actions):
            after = state.copy()
            model.step(model.tables, after, action)
            head, key = header_of(after), model.key(model.tables, after)
            if head.outcome == WIN:
                return (*moves, name)
            if head.outcome == RUNNING and key not in seen:
                seen.add(key)
                model.atoms(model.tables, after, atoms)
                visits[atoms[0], head.score] += 1
                rank = visits[atoms[0], head.score], -head.score, len(seen)
                heapq.heappush(frontier, (*rank, after, (*moves, name)))
    return None


@pytest.mark.parametrize("game", bundled())
def test_every_level_can_be_won(game):
    with warnings.catch_warnings(action="error"):
        world = make(game)
    assert world.levels == (0, 1, 2, 3, 4)
    for level in world.levels:
        moves = winning_moves(world, level)
        assert moves, f"level {level}"
        world.reset(level, seed=0)
        assert [world.step(move).outcome for move in moves][-1] == "win"


@pytest.mark.parametrize("game", bundled())
def test_random_play_seldom_wins(game):
    world, chance, wins = make(game), random.Random(0), 0
    for episode in range(100):
        world.reset(episode % 5, seed=episode)
        model, state = world.simulator(), world.state()
        head = header_of(state)
        while head.outcome == RUNNING:
            for _ in range(50):
                model.step(model.tables, state, chance.randrange(len(model.actions)))
        wins += head.outcome == WIN
    assert wins <= 5


@pytest.mark.parametrize("game", bundled())
def test_the_last_two_levels_hold_no_new_kind(game):
    world = make(game)
    kinds = [{thing.kind for thing in world.reset(level).objects} for level in world.levels]
    assert kinds[3] | kinds[4] <= kinds[0] | kinds[1] | kinds[2]
