"""A full disk, a closed pipe, odd names and games that spawn without end."""

import errno
import io
import json
import os
import sys
from contextlib import contextmanager
from pathlib import Path

import gymnasium
import pytest
from builds import copy_of_crypt
from cli.test_commands import QUICK
from drawn import HERO

import rulescout
from rulescout.agents.view import Referee
from rulescout.core import limits
from rulescout.studies.baselines import baseline
from rulescout.worlds.environment import register


@pytest.fixture
def run(command):
    return command


@pytest.fixture
def room(monkeypatch):
    """Stand in for a disk on which only files of up to so many bytes fit."""

    def allow(size):
        def sync(descriptor):
            if os.fstat(descriptor).st_size > size:
                raise OSError(errno.ENOSPC, "full")

        monkeypatch.setattr(os, "fsync", sync)

    return allow


@contextmanager
def output(stream):
    usual, sys.stdout = sys.stdout, stream
    try:
        yield stream
    finally:
        sys.stdout = usual


class Failing(io.StringIO):
    def __init__(self, code):
        super().__init__()
        self._code = code

    def write(self, text):
        raise OSError(self._code, os.strerror(self._code))


def test_when_the_disk_fills_the_results_are_printed_and_what_fits_is_saved(run, room):
    room(4000)
    status, out, err = run("learn", "crypt", *QUICK, "--out", "run")
    assert status == 2 and "hero moves one cell" in out and "Unseen levels" in out
    assert "trace.parquet: cannot be written: No space" in err and "report.html: cannot be" in err
    assert {path.name for path in Path("run").iterdir()} - {"strategy.json"} == {"game.rules"}


@pytest.mark.parametrize(
    ("arguments", "result"),
    [
        (("mine", "flag", "--moves", 200, "--out", "rules.csv"), "Mined 200 ticks"),
        (("play", "crypt", "--true-model", "--trace", "won.parquet"), "Won level 0"),
        (("strategy", "ford", "--trials", 1), "Trial 1"),
    ],
    ids=lambda value: value[0],
)
def test_no_command_loses_its_result_to_a_failed_save(run, room, arguments, result):
    room(1)
    status, out, err = run(*arguments)
    assert (status, result in out, "No space" in err) == (2, True, True)
    assert not [path for path in Path().rglob("*") if path.is_file()]


def test_a_place_that_cannot_be_written_is_found_out_before_the_work(run):
    Path("rules.csv").mkdir()
    assert run("mine", "flag", "--out", "rules.csv") == (2, "", "error: rules.csv: is a folder, not a file\n")


def test_a_closed_pipe_ends_a_command_quietly_and_costs_no_file(run):
    with output(Failing(errno.EPIPE)):
        assert run("learn", "crypt", *QUICK, "--out", "run") == (141, "", "")
        assert run("bench", "crypt", "--seconds", 0, "--json") == (141, "", "")
    assert {"game.rules", "trace.parquet", "report.html"} <= {path.name for path in Path("run").iterdir()}


def test_output_to_a_full_disk_is_an_error(run):
    with output(Failing(errno.ENOSPC)):
        status, _, err = run("bench", "crypt", "--seconds", 0)
    assert status == 2 and err.startswith("error: the output cannot be written")


def test_a_name_that_the_output_cannot_encode_is_spelled_out_and_saved_whole(run):
    Path(copy_of_crypt()).write_bytes(Path("mine.txt").read_text().replace("bat", "蝙蝠").encode())
    with output(io.TextIOWrapper(io.BytesIO(), "cp1252")) as stream:
        assert run("learn", "mine.txt", *QUICK, "--out", "墓")[0] == 0
    assert rb"\u8759\u8760 moves one cell at random" in stream.buffer.getvalue()
    assert "蝙蝠" in rulescout.load("墓/game.rules").kinds


def test_a_file_cannot_send_commands_to_the_terminal(run):
    stored = json.loads((Path(__file__).parents[1] / "stored" / "format1.replay").read_text())
    Path("odd.replay").write_text(json.dumps(stored | {"game": "crypt", "shows": "\x1b[2J[/red]"}))
    assert r"\x1b[2J[/red]" in run("play", "--replay", "odd.replay")[1]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        (".", "is a folder; name a game's file, such as mine.txt"),
        ("mine_lvl0.txt", "is a level; name its game, mine.txt"),
        ("mine", "the nearest is 'mine.txt'"),
        ("ridge", "the command for it is watch"),
        ("folder.csv", "cannot be read"),
        ("folder.parquet", "cannot be read"),
    ],
)
def test_what_is_no_game_is_named(run, name, cause):
    copy_of_crypt()
    Path("folder.csv").mkdir(), Path("folder.parquet").mkdir()
    status, _, err = run("learn", name)
    assert status == 2 and cause in err


@pytest.fixture
def swarm(run, monkeypatch):
    """A crypt whose bats double each tick, and whose hero cannot die."""
    monkeypatch.setattr(limits, "EPISODE_GROWTH", 20)
    return copy_of_crypt("hero bat       > killSprite", "bat floor > cloneSprite", levels=1)


@pytest.mark.parametrize("player", ["rules", "true model"])
def test_an_episode_that_spawns_without_end_is_left(run, swarm, player):
    Path("swarm.rules").write_text(f"{HERO}bat moves one cell at random\neach bat: it makes bat\n")
    who = ("--rules", "swarm.rules") if player == "rules" else ("--true-model", "--steps", 50)
    with pytest.warns(match="spawns without end"):
        status, out, _ = run("play", swarm, *who, "--trace", "left.parquet")
    first, *_, last = rulescout.load_trace("left.parquet").episodes[0].observations
    assert status == 0 and out.startswith("Left level 0")
    assert len(first.objects) < len(last.objects) <= 2 * len(first.objects) + 20


def test_such_a_game_is_still_learned_and_mined(swarm):
    with pytest.warns(match="spawns without end"):
        assert rulescout.learn(swarm, moves=40).players == ("hero",)
        assert len(rulescout.mine(swarm, moves=40).transactions) == 40


@pytest.mark.parametrize("agent", ["fma", "miner"])
def test_the_papers_agents_learn_such_a_game_too(swarm, agent):
    referee = Referee(rulescout.make(swarm), [0], 40, 0)
    with pytest.warns(match="spawns without end"):
        assert baseline(agent).learn(referee.view, 40, 0).lines()
    assert referee.moves == 40 and len(referee.trace.episodes) > 2


def test_as_an_environment_it_plays_on_at_the_limit(swarm):
    env = gymnasium.make(register(swarm))
    env.reset(seed=0)
    for _ in range(30):
        assert env.observation_space.contains(env.step(0)[0])
    assert [kind for kind, _, _ in env.unwrapped.world.sprites()].count("bat") == limits.LIVE_SPRITES - 1
