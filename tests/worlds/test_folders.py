"""Mock copies of the public collections' folders."""

import shutil

import pytest

from rulescout import InputError
from rulescout.worlds.folders import games_in
from rulescout.worlds.make import BUNDLED


@pytest.fixture
def grid(tmp_path):
    """Like GVGAI's examples/gridphysics: games and levels side by side, and one game with a fault."""
    folder = tmp_path / "GVGAI" / "examples" / "gridphysics"
    folder.mkdir(parents=True)
    for file in (*BUNDLED.glob("crypt*"), *BUNDLED.glob("warren*")):
        shutil.copy(file, folder)
    (folder / "faulty.txt").write_text("BasicGame\n    SpriteSet\n        a > Nonsense\n")
    (folder / "faulty_lvl0.txt").write_text("A\n")
    (folder / "notes.txt").write_text("Not a game.\n")
    return folder


def test_a_folder_stands_for_the_games_in_it_that_can_be_read(grid):
    with pytest.warns(match="left out: .*faulty.txt:3"):
        assert games_in([str(grid)]) == [str(grid / "crypt.txt"), str(grid / "warren.txt")]


def test_levels_that_a_pattern_matches_are_not_taken_for_games(grid):
    assert games_in(map(str, grid.glob("crypt*.txt"))) == [str(grid / "crypt.txt")]


def test_a_rulesheet_is_found_in_its_own_folder(tmp_path):
    (tmp_path / "METADATA").write_text("{}")
    shutil.copy(BUNDLED / "ford.kif", tmp_path)
    assert games_in([str(tmp_path), "crypt"]) == [str(tmp_path / "ford.kif"), "crypt"]


def test_a_folder_without_games_is_refused(tmp_path):
    with pytest.raises(InputError, match="holds no game"):
        games_in([str(tmp_path)])
