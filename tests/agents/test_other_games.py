"""Scout in Gymnasium environments: unchanged ones by others, and flat grids that hide what is underfoot."""

import grid_games
import numpy as np
import pytest
from lessons import sentences

import rulescout
from rulescout.studies.lessons import Lesson


def says(rules, *words):
    return any(all(word in line for word in words) for line in sentences(rules))


@pytest.mark.parametrize(
    ("game", "words"),
    [
        (grid_games.Grid, ["into tile4 when there is some tile3: it is blocked"]),
        (grid_games.Switches, ["tile2 touches tile10: every tile4 vanishes"]),
        (grid_games.Pads, ["into tile11: it jumps to tile11"]),
        (grid_games.Stores, ["tile8 touches tile9: tile8 becomes tile12"]),
        (grid_games.Ponds, ["tile2 moves", "sliding on over tile7"]),
        (grid_games.Rinks, ["tile2 moves", "button0: right), sliding on"]),
    ],
)
def test_it_finds_its_avatar_and_the_rule_and_wins_unseen_levels(game, words):
    rules = rulescout.learn(game(), moves=300)
    assert rules.players == ("tile2",) and says(rules, *words)
    assert all(rulescout.play(game(), rules, level).won for level in (3, 4))


def test_other_numbers_for_the_tiles_make_no_difference():
    codes = np.random.default_rng(0).permutation(len(grid_games.MARKS))
    rules = rulescout.learn(grid_games.Grid(codes), moves=300)
    assert rules.players == (f"tile{codes[grid_games.HERO]}",)
    assert all(rulescout.play(grid_games.Grid(codes), rules, level).won for level in (3, 4))


def test_minigrid_door_and_key():
    rules = rulescout.learn("gym:MiniGrid-DoorKey-8x8-v0", moves=300)
    assert says(rules, "agent moves", "(forward, left: turn left, right: turn right)")
    assert says(rules, "agent faces yellow_key and pickup is pressed: yellow_key vanishes")
    assert all(rulescout.play("gym:MiniGrid-DoorKey-8x8-v0", rules, 3, seed).won for seed in range(3))


def test_minatar_breakout_is_found_to_bounce_and_is_played_for_points():
    lesson = Lesson(rulescout.make("gym:MinAtar/Breakout-v1"), moves=1000)
    rules = lesson.run()
    assert says(rules, "ball moves one cell diagonally") and says(rules, "all the way down: lose")
    assert says(rules, "paddle moves", "repeating the last button")
    assert max(episode.score for episode in lesson.referee.trace.episodes) >= 5
