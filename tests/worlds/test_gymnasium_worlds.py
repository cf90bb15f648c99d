import gymnasium
import numpy as np
import pytest
from grid_games import HERO, Grid

import rulescout
from rulescout.vision.tracker import Tracker


def places(seen, kind):
    return sorted((thing.x, thing.y) for thing in seen.objects if thing.kind == kind)


def test_a_grid_of_integers_shows_each_value_but_the_floor():
    seen = rulescout.make(Grid()).reset(0)
    assert {thing.kind for thing in seen.objects} == {f"tile{value}" for value in range(1, 7)}
    assert (places(seen, f"tile{HERO}"), seen.width, seen.height, seen.avatar) == ([(1, 1)], 11, 9, None)


def test_the_floor_need_not_be_zero():
    seen = rulescout.make(Grid(codes=[9, 0, 5, 4, 3, 2, 1, *range(10, 16)])).reset(0)
    assert {thing.kind for thing in seen.objects} == {f"tile{value}" for value in range(6)}


@pytest.mark.parametrize("axis", [0, 2])
def test_channels_may_come_first_or_last(axis):
    def split(grid):
        return np.stack([grid == value for value in range(1, 7)], axis)

    env = Grid()
    space = gymnasium.spaces.MultiBinary(split(np.zeros((9, 11))).shape)
    seen = rulescout.make(gymnasium.wrappers.TransformObservation(env, split, space)).reset(0)
    assert (places(seen, "channel1"), seen.width, seen.height) == ([(1, 1)], 11, 9)


def test_counts_beside_a_grid_are_resources():
    env = Grid()
    space = gymnasium.spaces.Dict(grid=env.observation_space, keys=gymnasium.spaces.Discrete(5))
    wrapped = gymnasium.wrappers.TransformObservation(
        env, lambda grid: {"grid": grid, "keys": env.keys}, space
    )
    world = rulescout.make(wrapped)
    world.reset(0)
    assert [world.step("button4").resources["keys"] for _ in range(2)] == [0, 1]


@pytest.mark.parametrize(
    ("reward", "ended", "cut", "info", "outcome"),
    [
        (1, True, False, {}, "win"),
        (0, True, False, {}, "lose"),
        (1, False, True, {}, "lose"),
        (1, False, False, {}, "running"),
        (1, True, False, {"is_success": False}, "lose"),
        (-1, True, False, {"is_success": True}, "win"),
    ],
)
def test_what_counts_as_a_win(reward, ended, cut, info, outcome):
    class Told(Grid):
        def step(self, action):
            return self.shown(), reward, ended, cut, info

    world = rulescout.make(Told())
    world.reset(0)
    seen = world.step("button0")
    assert (seen.outcome, seen.score) == (outcome, reward)


@pytest.mark.parametrize(
    ("name", "complaint"),
    [
        ("gym:CartPole-v1", "observation space Box.* is not supported. Supported are a grid of integers"),
        ("gym:Pendulum-v1", "action space Box.* is not supported. Supported is Discrete"),
        ("gym:Nothing-v0", "no environment 'Nothing-v0'"),
    ],
)
def test_what_cannot_be_played_says_why(name, complaint):
    with pytest.raises(rulescout.InputError, match=complaint):
        rulescout.make(name)


def test_minigrid_shows_facing_and_what_is_carried():
    env = gymnasium.make("minigrid:MiniGrid-DoorKey-5x5-v0")
    world = rulescout.make(env)
    seen = world.reset(0, seed=1)
    assert len(places(seen, "locked_yellow_door")) == 1 and not seen.resources
    env.unwrapped.carrying = env.unwrapped.grid.get(*places(seen, "yellow_key")[0])
    turned = world.step("left")
    assert turned.facing == (seen.facing[1], -seen.facing[0])
    assert turned.resources == {"carried": 1, "yellow_key": 1}


def ids(tracker, *rows, flat=False):
    """For each row of marks, the ids from left to right."""
    tables = (
        tracker.follow(
            np.array([(ord(m) % 32, x, 0, 1, 1) for x, m in enumerate(row) if m != "."], np.int32), flat
        )
        for row in rows
    )
    return [table[:, 0].tolist() for table in tables]


def test_a_row_that_shifts_keeps_its_order():
    assert ids(Tracker(2), "aaa..", ".aaa.") == [[0, 1, 2], [0, 1, 2]]


def test_what_leaves_at_one_edge_may_come_back_at_the_other():
    assert ids(Tracker(2, (9, 1)), "..a....a.", "...a....a", "a...a....")[-1] == [1, 0]


def test_ground_that_is_walked_over_does_not_seem_to_move():
    assert ids(Tracker(2), "iHii", "iiHi", flat=True) == [[0, 1, 2, 3], [0, 4, 1, 3]]
