"""`playtest`, `play --replay` and `diff`."""

import json
import shutil
from pathlib import Path

import pytest
from builds import YARD, write

LEVELS = "wwwwww wA..fw wwwwww", "wwwwww wA.wfw wwwwww"
STORED = Path(__file__).parents[1] / "stored" / "format1.replay"
pytestmark = pytest.mark.filterwarnings("ignore:.*have no effect")


def test_playtest_gives_verdicts_and_replays_that_an_edit_can_break(command):
    game = write(Path("my game"), YARD, LEVELS)
    status, out, _ = command("playtest", game, "--json")
    won, sealed = json.loads(out)["levels"]
    assert (status, won["verdict"], won["actions"], sealed["verdict"]) == (
        0,
        "won",
        ["right"] * 3,
        "impossible",
    )
    assert Path("runs/game-playtest/report.html").exists()
    for finding in won["findings"] + sealed["findings"]:
        assert command("play", "--replay", finding["replay"])[0] == 0
    assert command("playtest", game, "--out", "runs/game-playtest")[0] == 2

    Path("moved").mkdir()
    for folder in ("my game", "runs"):
        shutil.move(folder, "moved")
    write(Path("moved/my game"), YARD, LEVELS[::-1])
    status, out, _ = command("play", "--replay", "moved/runs/game-playtest/level0-win.replay")
    assert status == 1
    assert "is broken: still running after 3 moves" in out
    assert "leaves the recorded path at move 2" in out


def test_a_stored_replay_still_runs_however_it_was_saved(command):
    Path("w.replay").write_bytes(b"\xef\xbb\xbf" + STORED.read_bytes().replace(b"\n", b"\r\n") + b"  \r\n")
    status, out, _ = command("play", "--replay", "w.replay", "--json")
    assert (status, json.loads(out)["won"], json.loads(out)["broken"]) == (0, True, False)
    assert command("play", "crypt", "--replay", "w.replay")[0] == 1


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"replay_format": 1', '"replay_format": 2', "replay format 2, which needs a newer"),
        ('"level": 0', '"level": "0"', "level"),
        ('"win"', '"draw"', "outcome"),
        ('"seed":', "seed:", "is not a replay file"),
        ('"beaver"', '"gym:os:Game-v0"', "imports a module"),
    ],
)
def test_a_bad_replay_is_refused_with_the_cause(command, old, new, message):
    Path("bad.replay").write_text(STORED.read_text().replace(old, new))
    status, _, err = command("play", "--replay", "bad.replay")
    assert (status, message in err) == (2, True)


def test_diff_exits_1_only_on_a_change(command):
    hero = "hero moves one cell in the direction pressed (left, right)\nspike stays still\n"
    Path("old.rules").write_text(hero + "when hero touches spike: hero vanishes")
    Path("new.rules").write_text(hero)
    assert command("diff", "old.rules", "old.rules")[:2] == (0, "No change was found.\n")
    status, out, _ = command("diff", "old.rules", "new.rules", "--json")
    assert (status, json.loads(out)["changes"][0]["kinds"]) == (1, ["hero", "spike"])
    assert command("diff", "old.rules", "crypt")[0] == 2
