import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from builds import copy_of_crypt
from lessons import learned

import rulescout

QUICK = ("--moves", "300", "--episodes", "1")


def test_learn_shows_the_rules_their_accuracy_the_wins_and_the_strategy(command):
    status, out, _ = command("learn", "crypt")
    assert status == 0
    assert out.startswith("Experimenting on levels 0-2")
    assert "\n".join(rulescout.load("runs/crypt/game.rules").lines()) in out
    for part in ("1 move ahead", "20 moves ahead", "if nothing changed", "Unseen levels 3-4: won 10 of 10"):
        assert part in out
    assert "Strategy: take key, then reach door, avoiding bat\n" in out
    assert out.endswith(
        f"Saved in {Path('runs/crypt')}: game.rules, trace.parquet, report.html, strategy.json\n"
    )
    assert f"{rulescout.load_trace('runs/crypt/trace.parquet').moves:,} moves" in out


def test_no_run_overwrites_an_earlier_one_unasked(command):
    command("learn", "crypt", *QUICK)
    Path("runs/crypt/game.rules").write_text("edited")
    assert json.loads(command("learn", "crypt", *QUICK, "--json")[1])["folder"] == str(Path("runs/crypt-2"))
    status, _, err = command("learn", "crypt", *QUICK, "--out", "runs/crypt")
    assert (status, Path("runs/crypt/game.rules").read_text()) == (2, "edited")
    assert "--overwrite" in err
    assert command("learn", "crypt", *QUICK, "--out", "runs/crypt", "--overwrite")[0] == 0
    assert rulescout.load("runs/crypt/game.rules").players == ("hero",)


def test_learn_takes_a_recorded_trace(command):
    command("learn", "crypt", *QUICK, "--out", "played")
    assert command("learn", "played/trace.parquet", "--out", "read")[0] == 0
    assert rulescout.load("read/game.rules") == rulescout.load("played/game.rules")


def test_names_stay_text_on_the_screen_and_on_the_page(command):
    _, out, _ = command("learn", copy_of_crypt("bat", "<b&[red]"), *QUICK, "--out", "run")
    assert '"<b&[red]" moves one cell at random' in out
    page = Path("run/report.html").read_text(encoding="utf-8")
    assert "&lt;b&amp;[red]" in page
    assert "<b&" not in page


def test_play_reports_an_episode_that_can_be_repeated(command):
    learned("crypt").save("crypt.rules")
    status, out, _ = command("play", "crypt", "--rules", "crypt.rules", "--level", 3, "--seed", 4, "--json")
    world, episode = rulescout.make("crypt"), json.loads(out)
    world.reset(3, 4)
    assert (status, episode["won"], [*map(world.step, episode["actions"])][-1].outcome) == (0, True, "win")


def test_eval_prints_a_line_for_each_episode_whatever_the_number_of_cores(command):
    def results(jobs):
        lines = command("eval", "crypt", "warren", *QUICK, "--jobs", jobs, "--json")[1].splitlines()
        return [json.loads(line) for line in lines]

    alone, together = results(1), results(2)
    assert [(r["game"], r["level"]) for r in alone] == [
        ("crypt", 3),
        ("crypt", 4),
        ("warren", 3),
        ("warren", 4),
    ]
    assert all(
        r["agent"] == "scout" and r["won"] and r["learn_moves"] == 300 and r["learn_seconds"] > 0
        for r in alone
    )
    timeless = {"learn_seconds": 0, "ms_per_move": 0}
    assert [r | timeless for r in alone] == [r | timeless for r in together]


def test_random_play_is_a_baseline(command):
    assert "0/10" in command("eval", "beaver", "--agent", "random", "--jobs", 1)[1]


def test_bench_times_either_engine(command):
    learned("crypt").save("crypt.rules")
    for engine, options in (("true", ()), ("learned", ("--rules", "crypt.rules"))):
        speed = json.loads(command("bench", "crypt", "--seconds", 0, "--json", *options)[1])
        assert speed["engine"] == engine
        assert speed["steps_per_second"] > 0 < speed["clone_steps_per_second"]


@pytest.mark.parametrize(
    ("arguments", "parts"),
    [
        (lambda: ["learn", "absent.txt"], ["absent.txt", "no such file"]),
        (lambda: ["learn", "cyrpt"], ["'crypt'"]),
        (lambda: ["learn", copy_of_crypt(levels=0)], ["mine.txt", "mine_lvl0.txt"]),
        (lambda: ["eval", copy_of_crypt("RandomNPC", "RandomNCP")], ["mine.txt:8", "'RandomNPC'"]),
        (lambda: ["bench", copy_of_crypt("killSprite", "killSprit")], ["mine.txt:24", "'killSprite'"]),
        (lambda: ["learn", copy_of_crypt("hero bat ", "hero bta ")], ["mine.txt:24", "'bat'"]),
        (lambda: ["learn", "crypt", "--levels", "0-7"], ["no level 5"]),
        (lambda: ["learn", "crypt", "--levels", "first"], ["--levels", "'first'"]),
        (lambda: ["eval", "crypt", "--agent", "scuot"], ["'scout'"]),
        (lambda: ["play", "crypt", "--rules", "absent.rules"], ["absent.rules", "No such file"]),
        (lambda: ["play", "crypt", "--rules", copy_of_crypt()], ["mine.txt:2"]),
    ],
)
def test_bad_input_gets_one_message_and_status_2(command, arguments, parts):
    status, out, err = command(*arguments())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert all(part in err for part in parts), err
    assert not Path("runs").exists()


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
def test_ctrl_c_keeps_what_was_learned(command):
    command("learn", "crypt", *QUICK)  # So that the kernels are compiled.
    endless = copy_of_crypt("SpriteCounter stype=door win=True")
    script = """
import os, signal, rulescout.agents.scout as scout, rulescout.cli.main as main
observe = scout.Scout.observe
def interrupting(self, action, seen):
    if len(self.knowledge.evidence.moments) == 200:
        os.kill(os.getpid(), signal.SIGINT)
    observe(self, action, seen)
scout.Scout.observe = interrupting
main.run()
"""
    done = subprocess.run([sys.executable, "-c", script, "learn", endless], capture_output=True, text=True)
    assert (done.returncode, "Traceback" in done.stderr) == (130, False)
    assert rulescout.load("runs/mine/game.rules").players == ("hero",)
    assert rulescout.load_trace("runs/mine/trace.parquet").moves == 201
