"""Users' agents, and worlds that remember."""

from pathlib import Path

import numpy as np
import pytest
from grid_games import FLOOR, MARKS, Grid

import rulescout
from rulescout.agents.chance import roam
from rulescout.agents.view import Referee
from rulescout.studies.evaluating.arenas import Arena, world_after
from rulescout.studies.evaluating.entrants import Guest
from rulescout.studies.evaluating.parcels import pack_agents
from rulescout.studies.evaluating.results import Lesson, Result, spelled

AGENT = """
import os, kit.first
from helper import NAME
class Mine:
    name, learn, play = NAME, None, None
"""


def write(**files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8-sig", newline="\r\n")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)  # This puts the path back afterwards.
    for home in "ab":
        kit = {"kit/__init__.py": "", "kit/first.py": "from . import second", "kit/second.py": ""}
        files = kit | {"random.py": AGENT, "helper.py": f"NAME = '{home}'", "other.py": "", "data/w": ""}
        write(**{f"{home}/{name}": text for name, text in files.items()})


def packed(agent, *attachments):
    return pack_agents([agent], list(map(Path, attachments)))[agent]


def test_an_agent_takes_along_what_it_imports_and_what_is_attached():
    parcel = packed("a/random.py:Mine", "a/data")
    assert sorted(parcel.files) == [
        *("data/w", "helper.py", "kit/__init__.py", "kit/first.py", "kit/second.py", "random.py")
    ]
    write(**{"a/kit/second.py": "edited = True"})
    assert packed("a/random.py:Mine", "a/data").digest != parcel.digest


def test_two_agents_with_modules_of_one_name_keep_their_own(tmp_path):
    guests = [Guest(packed(f"{home}/random.py:Mine"), tmp_path / "worker") for home in "aba"]
    assert [guest.maker().name for guest in guests] == ["a", "b", "a"]


@pytest.mark.parametrize(
    ("agent", "options", "cause"),
    [
        ("a/random.py", {}, "name the agent's class too"),
        ("absent.py:Mine", {}, "absent.py: cannot be read"),
        ("bad.py:Mine", {}, "bad.py:2: is not valid Python"),
        ("a/random.py:Mine", {"attach": "b/data"}, "cannot be attached"),
        ("a/random.py:Yours", {}, r"loaded: a.random\.py: has no class 'Yours'"),
        (int, {}, "give their names"),
        ("scout", {"timeout": 0}, "timeout must be a number above zero"),
        ("scout", {"scheduler": ""}, "looks like tcp://|cluster extra"),
    ],
)
def test_bad_input_is_named(agent, options, cause):
    write(**{"bad.py": "\nclass Mine"})
    with pytest.raises(rulescout.InputError, match=cause):
        rulescout.evaluate("crypt", [agent], **{"jobs": 1} | options)


def test_minatar_forgets_its_last_button_at_a_reset():
    pytest.importorskip("minatar")
    world = rulescout.make("gym:MinAtar/Breakout-v1")

    def after(button, seed):
        world.reset(0, 0)
        for _ in range(3):
            world.step(button)
        world.reset(0, seed)
        return world.step(world.actions[0]).objects

    assert all(after(world.actions[1], seed) == after(world.actions[2], seed) for seed in range(40))


def test_a_test_episode_starts_with_the_floor_that_its_lesson_found(monkeypatch):
    class Cramped(Grid):
        pictures = ("#########/#ooooooo#/#oAooofo#/#ooooo  #/#########",) * 5

    codes = np.roll(np.arange(len(MARKS)), 1)
    monkeypatch.setattr("rulescout.studies.evaluating.arenas.make", lambda _: rulescout.make(Cramped(codes)))
    taught, floor, beats = Arena("cramped", lambda: None), f"tile{codes[FLOOR]}", []
    assert floor in {thing.kind for thing in taught.world.reset(3).objects}  # The first guess is wrong.
    referee = Referee(taught.world, [0], 50, 0)
    roam(referee.view, 50, 0)
    episodes = [(e.level, e.seed, spelled(e.actions, taught.world.actions)) for e in referee.trace.episodes]
    lesson = Lesson(Result("", "", 0), None, tuple(episodes), taught.settling)
    tested = world_after("cramped", lesson, lambda: beats.append(1))
    assert floor not in {thing.kind for thing in tested.reset(3).objects}
    assert len(beats) == taught.settling < 50
