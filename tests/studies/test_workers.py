"""What fails in a study is recorded, and what is killed leaves nothing behind and resumes."""

import json
import signal
import sys
from pathlib import Path

import pytest
from numba.core.compiler_lock import global_compiler_lock
from numba.core.event import unregister
from studying import gone, start, stock, timeless, until

import rulescout
from rulescout.studies.workers.pulse import Pulse

posix = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("UNRULY_FOLDER", str(tmp_path))
    stock(tmp_path)
    return tmp_path


@posix
def test_each_fault_costs_one_episode_and_names_its_cause():
    causes = {
        "hang": "timed out: it hung for 1.2 s without a move",
        "raise": "ZeroDivisionError('division by zero') at unruly.py:",
        "exit": "SystemExit(3)",
        "segfault": "(SIGSEGV)",
        "kill": "(SIGKILL)",
        "hoard": "out of memory: it took over 0.6 GB",
    }
    Path("plan.txt").write_text(" ".join([*causes, "dawdle"]))
    options = {"moves": 20, "levels": [3], "episodes": 7, "timeout": 1.2, "memory": 0.6, "jobs": 2}
    *failed, slow = rulescout.evaluate("tomb.txt", "unruly.py:Unruly", attach="plan.txt", **options)
    for result, cause in zip(failed, causes.values(), strict=True):
        assert (cause in result.error, result.won, result.learn_moves) == (True, False, 20), result.error
    assert (slow.error, slow.moves) == (None, 5)  # It takes longer than the timeout, but keeps moving.


def test_a_worker_that_has_grown_is_replaced():
    Path("plan.txt").write_text("leak leak")
    options = {"moves": 1, "levels": [3], "episodes": 2, "memory": 0.6, "jobs": 1, "attach": "plan.txt"}
    assert [r.error for r in rulescout.evaluate("tomb.txt", "unruly.py:Unruly", **options)] == [None, None]


@posix
@pytest.mark.parametrize(("blow", "status"), [("SIGKILL", -9), ("SIGINT", 130)])
def test_a_killed_study_leaves_no_process_and_resumes_with_nothing_lost_or_repeated(blow, status):
    command = "tomb.txt", "--agent", "unruly.py:Logged", "--levels", 3, "--episodes", 4, "--jobs", 1, "--json"
    Path("hold").touch()
    # A job in the background would inherit a deaf ear for Ctrl-C.
    study = start(*command, "--report", "r.html", preexec_fn=lambda: signal.signal(2, signal.SIG_DFL))
    try:
        until(Path("held").exists)
        family = study.children(recursive=True)
        study.send_signal(getattr(signal, blow))
        out, err = study.communicate(timeout=60)
    finally:
        if study.poll() is None:
            study.kill()
    assert (study.returncode, "Traceback" in err, len(out.splitlines())) == (status, False, 2)
    assert until(lambda: family and all(map(gone, family)), 20)
    if blow == "SIGINT":
        assert "the same command goes on" in err
        return
    Path("hold").unlink()
    (file,) = Path("runs/studies").glob("*.jsonl")
    file.write_bytes(file.read_bytes() + b'{"type": "episode", "resu')
    again, err = start(*command, "--report", "r.html").communicate(timeout=300)
    assert "2 of 4 episodes are done" in err
    assert again.startswith(out)
    assert [(r["seed"], r["moves"]) for r in map(json.loads, again.splitlines())] == [
        (seed, 7) for seed in (999, 998, 997, 996)
    ]
    assert Path("log").read_text().split() == ["learn", "999", "998", "997", "996"]
    assert timeless(rulescout.load_results(file)) == timeless(again.splitlines())


def test_a_study_cut_off_at_any_line_ends_as_it_would_have():
    def study():
        options = {"moves": 30, "levels": [3], "episodes": 2, "steps": 20}
        return timeless(
            rulescout.evaluate("tomb.txt", ["scout", "fma"], jobs=1, results="study.jsonl", **options)
        )

    Path("tomb.txt").write_text(Path("tomb.txt").read_text() + "        Timeout limit=9 win=False\n")
    whole, lines = study(), Path("study.jsonl").read_text().splitlines(keepends=True)
    assert [result["cause"] is None for result in whole] == [False, True, True, True]
    for kept in range(2, len(lines)):
        Path("study.jsonl").write_text("".join(lines[:kept]))
        assert study() == whole
        assert len(Path("study.jsonl").read_text().splitlines()) == len(lines)


def test_an_edited_level_is_not_mixed_in():
    def study():
        return rulescout.evaluate("tomb.txt", "random", levels=[3], episodes=1, jobs=1, results="study.jsonl")

    assert study() == study()
    Path("tomb_lvl3.txt").write_text(Path("tomb_lvl4.txt").read_text())
    with pytest.raises(rulescout.InputError, match=r"other settings \(games: tomb\)"):
        study()


def test_an_environment_that_crashes_as_it_is_made_is_lost_and_the_rest_go_on():
    Path("broken.py").write_text("import os\nos._exit(7)")
    games = "gym:broken:Broken-v0", "crypt"
    *lost, first, second = rulescout.evaluate(games, "unruly:Walker", moves=40, episodes=1, jobs=1)
    assert [r.error for r in lost] == ["while starting: the worker died with exit status 7"] * 2
    assert (first.game, first.agent, first.learn_moves, second.error) == ("crypt", "Walker", 40, None)


def test_compiling_is_neither_timed_nor_watched():
    pulse = Pulse((said := []).append)
    try:
        with pulse.watched():
            begun = pulse.clock()
            with global_compiler_lock, global_compiler_lock:
                spent = pulse.clock() + 0.05
                while pulse.clock() < spent:
                    pass
            assert pulse.clock() - begun < 0.04
    finally:
        unregister("numba:compiler_lock", pulse)
    assert said == ["watch", "pause", "watch", "pause"]
