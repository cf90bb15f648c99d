"""`play` and `eval` with a choice of planner and model."""

import json
from pathlib import Path

import numpy as np
import pytest
from lessons import Corridor, learned
from PIL import Image

import rulescout
from rulescout.studies.planning import Planning

QUICK = ("--steps", "500")


def test_play_on_the_true_model_can_be_repeated(command):
    episode = json.loads(command("play", "crypt", "--true-model", "--level", 3, *QUICK, "--json")[1])
    world = rulescout.make("crypt")
    world.reset(3, 0)
    assert (episode["won"], [*map(world.step, episode["actions"])][-1].outcome) == (True, "win")


def test_any_planner_takes_a_rulebook(command):
    learned("warren").save("warren.rules")
    status, out, _ = command("play", "warren", "--rules", "warren.rules", "--planner", "breadth-first")
    assert (status, out[:11]) == (0, "Won level 0")


def test_the_map_tints_the_movie(command):
    frames = []
    for name, more in (("plain.gif", ()), ("map.gif", ("--map",))):
        command(
            "play", "bumble", "--true-model", "--planner", "influence-paths", *QUICK, "--movie", name, *more
        )
        with Image.open(name) as movie:
            frames.append(np.asarray(movie.convert("RGB"), int))
    assert (np.abs(frames[0] - frames[1]).sum(axis=2) > 30).mean() > 0.2


def test_playing_by_hand_always_keeps_a_trace(command, monkeypatch):
    def one_move(world, level, seed):
        return [world.reset(level, seed), world.step("left")], ["left"]

    monkeypatch.setattr("rulescout.cli.human.play_by_hand", one_move)
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    paths = [json.loads(command("play", "crypt", "--human", "--json")[1])["trace"] for _ in range(2)]
    assert len(set(paths)) == 2
    assert all(Path(path).parts[0] == "runs" for path in paths)
    assert [rulescout.load_trace(path).episodes[0].actions for path in paths] == [["left"], ["left"]]


def test_eval_on_the_true_model_learns_nothing(command):
    options = "--planner", "patient", "--levels", "0,2", "--episodes", 1, "--jobs", 1, "--json"
    results = map(json.loads, command("eval", "warren", "--true-model", *options)[1].splitlines())
    assert [(r["planner"], r["level"], r["won"], r["learn_moves"]) for r in results] == [
        ("patient", 0, True, 0),
        ("patient", 2, True, 0),
    ]


def test_a_world_without_a_true_model_is_refused():
    with pytest.raises(rulescout.InputError, match="no true model"):
        Planning(true_model=True).check(Corridor("H.f"))


@pytest.mark.parametrize(
    ("arguments", "part"),
    [
        ("play crypt", "--true-model"),
        ("play crypt --true-model --human", "one of"),
        ("play crypt --human --planner mcts", "no planner"),
        ("play crypt --true-model --planner gentic", "'genetic'"),
        ("play crypt --true-model --level 9", "no level 9"),
        ("play crypt --true-model --map --movie a.gif", "influence"),
        ("play crypt --true-model --planner influence --map", "--movie"),
        ("play crypt --true-model --ms 40", "no limit in time"),
        ("play crypt --true-model --steps 2000000", "at most"),
        ("eval crypt --true-model --levels 7", "no level 7"),
        ("eval crypt --true-model --agent random", "does not plan"),
    ],
)
def test_bad_choices_get_one_message(command, arguments, part):
    status, out, err = command(*arguments.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert part in err


def test_the_rules_of_another_game_get_a_note(command):
    learned("crypt").save("crypt.rules")
    with pytest.warns(match="may be another game's: this one has no hero"):
        assert command("play", "beaver", "--rules", "crypt.rules", "--planner", "mcts", "--steps", 1)[0] == 0


def test_bench_refuses_a_game_that_has_no_true_engine(command):
    status, _, err = command("bench", "gym:MinAtar/Breakout-v1")
    assert (status, "has no true engine to time" in err) == (2, True)
