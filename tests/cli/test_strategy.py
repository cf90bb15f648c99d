"""`rulescout strategy`."""

import json
from pathlib import Path

from rulesheets import CORRIDOR


def test_it_prints_saves_runs_and_adapts_a_strategy(command):
    status, out, _ = command("strategy", "ford", "--log")
    assert status == 0
    for part in ("Goal: be at inn", "why: its effect is unknown", "take shears", "Mastered in 4 trials"):
        assert part in out
    assert "why: its effect is unknown" in Path("runs/ford/experiments.txt").read_text()
    assert "The strategy won 1 of 1." in command("strategy", "ford", "--run", "runs/ford/strategy.json")[1]
    facts = json.loads(command("strategy", "ford", "--from", "runs/ford", "--json")[1])
    assert (facts["mastered"], facts["trials"], facts["first_win"]) == (True, 2, 1)
    assert "(lash door cord)" in facts["moves"] and "take shears" in facts["strategy"]


def test_a_game_with_no_grid_gets_a_statement_and_the_search_baseline(command):
    Path("corridor.kif").write_text(CORRIDOR)
    status, out, _ = command("strategy", "corridor.kif")
    assert status == 0
    assert "The learner does not apply to corridor: it shows no piece" in out
    assert "The search baseline won." in out


def test_a_strategy_for_the_wrong_sort_of_game_is_refused_before_anything_is_saved(command):
    command("strategy", "ford")
    for option in ("--run", "--from"):
        status, _, error = command("strategy", "crypt", option, "runs/ford")
        assert status == 2 and "GDL game" in error
    assert not Path("runs/crypt").exists()


def test_levels_are_refused_for_a_gdl_game(command):
    status, _, error = command("strategy", "ford", "--levels", "3")
    assert status == 2 and "--levels is for games that have levels" in error
