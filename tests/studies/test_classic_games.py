"""Scout on unchanged GVGAI files, where they are at hand."""

import pytest
from lessons import sentences

import rulescout


@pytest.mark.parametrize(
    ("game", "line"),
    [
        ("frogs", "when avatar touches water and it is not on log: avatar vanishes"),
        ("missilecommand", "incoming_slow moves 0.1 cells toward city"),
        ("sokoban", "when box touches hole: box vanishes, score +1"),
        ("zelda", "win when no goal is left"),
    ],
)
def test_it_learns_a_classic_game_and_wins_an_unseen_level(gvgai, game, line):
    world = rulescout.make(gvgai / "games" / f"{game}.txt")
    rules = rulescout.learn(world, moves=700)
    assert line in sentences(rules)
    assert rulescout.play(world, rules, level=3).won
