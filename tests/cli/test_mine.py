"""`rulescout mine`."""

import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest

import rulescout
from rulescout import Object, Observation


def test_json_gives_each_rule_with_its_support_and_confidence(command):
    status, out, _ = command("mine", "flag", "--levels", "0-1", "--moves", 1000, "--json")
    ending = json.loads(out)["rules"][-1]
    assert (status, ending["when"], ending["then"], ending["confidence"]) == (
        0,
        ["player touches flag"],
        ["win"],
        1,
    )
    assert ending["support"] == ending["ticks"] / 1000


def test_then_lose_says_what_kills(command):
    _, out, _ = command("mine", "crypt", "--then", "lose", "--moves", 2000)
    assert "always, when player touches bat: lose" in out
    assert "pressed" not in out


def test_an_export_is_not_overwritten_unasked(command):
    arguments = "mine", "flag", "--moves", 500, "--out", "rules.json"
    _, out, _ = command(*arguments, "--json")
    assert json.loads(Path("rules.json").read_text()) == json.loads(out)
    status, _, err = command(*arguments)
    assert (status, "--overwrite" in err) == (2, True)
    assert command(*arguments, "--overwrite")[0] == 0


@pytest.mark.parametrize("name", ["=SUM(A1)", "+1", "-1", "@x", "\tx", "[red]\x1b[2J"])
def test_a_games_names_stay_text(command, name):
    def moment(x):
        things = [Object(0, "hero", x, 0), Object(1, name, 3, 0)][: 2 - (x == 3)]
        return Observation.of(
            things, width=9, height=1, avatar=0, tick=x, outcome="win" if x == 3 else "running"
        )

    episode = rulescout.Episode(0, 0, list(map(moment, range(4))), [name] * 3)
    rulescout.save_trace(rulescout.Trace((name,), [episode] * 20), "odd.parquet")
    _, out, _ = command("mine", "odd.parquet", "--all", "--out", "odd.csv")
    assert json.dumps(name) in out
    assert "\x1b" not in out
    with Path("odd.csv").open(newline="") as file:
        cells = [cell for row in csv.reader(file) for cell in row]
    assert f"{json.dumps(name)} is pressed" in cells
    assert all(cell[0] not in "=+-@\t\r" for cell in cells)


def test_an_empty_trace_gets_a_plain_statement(command):
    rulescout.save_trace(rulescout.Trace(("up",)), "empty.parquet")
    status, out, _ = command("mine", "empty.parquet")
    assert (status, "holds no moves" in out) == (0, True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["flag", "--out", "rules.cvs"], "nearest valid word is '.csv'"),
        (["flag", "--levels", "7"], "no level 7"),
        (["flag", "--then", "wim", "--moves", "99"], "nearest valid word is 'win'"),
        (["flag", "--support", "2"], "--support"),
        (["missing.parquet"], "cannot be read"),
        (["text.parquet"], "cannot be read as Parquet"),
        (["text.parquet", "--moves", "5"], "mined whole"),
    ],
)
def test_bad_input_is_named(command, arguments, cause):
    Path("text.parquet").write_text("not Parquet")
    status, _, err = command("mine", *arguments)
    assert (status, cause in err) == (2, True)


def test_the_papers_kernels_are_not_loaded_until_they_are_used():
    modules = "rulescout.cli.main, rulescout.studies.lessons, rulescout.studies.evaluating.entrants"
    imports = f"import sys, {modules}; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", imports], capture_output=True, text=True, check=True
    ).stdout
    assert "rulescout.agents.scout" in loaded
    assert not any(part in loaded for part in ("learning.mining", "learning.bases", "plan.discounted"))
