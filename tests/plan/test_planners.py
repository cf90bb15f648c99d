"""Every planner on small solved positions, each on the true model and on a rulebook for the same game."""

import signal
import subprocess
import sys
from dataclasses import replace
from threading import Timer
from typing import NamedTuple

import numpy as np
import pytest
from worlds.conftest import Sketch

from rulescout import InputError
from rulescout.core.simulator import header_of
from rulescout.plan.budget import Budget
from rulescout.plan.planners import PLANNERS, planner_named
from rulescout.rules.parser import parse
from rulescout.studies.planning import Planning

WALKER = """avatar moves one cell in the direction pressed (up, left, down, right)
  except into wall or the edge: it is blocked
"""


class Game(NamedTuple):
    sprites: str
    effects: str
    endings: str
    rules: str


FLAG = Game(
    "flag > Immovable; lava > Immovable; coin > Immovable; avatar > MovingAvatar",
    "avatar wall EOS > stepBack; flag avatar > killSprite; avatar lava > killSprite; "
    "coin avatar > killSprite scoreChange=1",
    "SpriteCounter stype=flag win=True; SpriteCounter stype=avatar win=False; Timeout limit=80 win=False",
    f"""{WALKER}wall, flag, lava or coin stays still
when avatar touches coin: coin vanishes, score +1
when avatar touches flag: flag vanishes
when avatar touches lava: avatar vanishes
win when no flag is left
lose when no avatar is left""",
)
CRATES = Game(
    "pit > Immovable; crate > Passive; avatar > MovingAvatar",
    "avatar wall > stepBack; crate avatar > bounceForward; crate wall crate > undoAll; "
    "crate pit > killSprite scoreChange=1",
    "SpriteCounter stype=crate win=True; Timeout limit=400 win=False",
    f"""{WALKER}  except into crate: it is blocked
crate stays still
  except with avatar: it is pushed along
  except into wall or crate: it is blocked
wall or pit stays still
when crate touches pit: crate vanishes, score +1
win when no crate is left""",
)
BAT = Game(
    "bat > RandomNPC; avatar > MovingAvatar",
    "avatar EOS > stepBack; bat EOS > stepBack; avatar bat > killSprite",
    "SpriteCounter stype=avatar win=False; Timeout limit=25 win=True",
    f"""{WALKER}wall stays still
bat moves one cell at random
  except into the edge: it is blocked
when avatar touches bat: avatar vanishes
lose when no avatar is left
win when the tick is at least 26""",
)
SAMPLERS = ("mcts", "open-loop", "genetic", "influence", "influence-paths")


@pytest.fixture(params=[True, False], ids=["true", "learned"])
def play(request, tmp_path):
    def episode(planner, game, picture, seed=0, steps=1000, **more):
        world = Sketch(tmp_path, game.sprites, game.effects, picture, game.endings).world
        return Planning(planner, request.param, steps, **more).play(world, parse(game.rules), 0, seed)

    return episode


@pytest.mark.parametrize("planner", PLANNERS)
def test_it_goes_round_the_lava_to_the_flag(play, planner):
    assert play(planner, FLAG, "Alf ...").won


@pytest.mark.parametrize("planner", PLANNERS)
def test_it_pushes_a_crate_into_the_pit(play, planner):
    assert play(planner, CRATES, "wwwwww wAc.pw wwwwww").won


@pytest.mark.parametrize("planner", [name for name in PLANNERS if name != "breadth-first"])
def test_it_outlives_a_bat(play, planner):
    assert play(planner, BAT, "..... ..... A...b ..... .....").won


@pytest.mark.parametrize("planner", PLANNERS)
def test_a_seed_repeats_the_moves(play, planner):
    first, second = (play(planner, BAT, "A... ...b", seed=3, steps=200).actions for _ in range(2))
    assert first == second


@pytest.mark.parametrize("planner", PLANNERS)
def test_one_step_of_thought_still_gives_moves(play, planner):
    assert play(planner, FLAG, "A.f", steps=1).observations[-1].outcome != "running"


@pytest.mark.parametrize("planner", [*SAMPLERS, "breadth-first"])
def test_a_limit_in_time_cuts_short_an_endless_budget(play, planner):
    assert play(planner, FLAG, "Af", steps=10**9, milliseconds=1).won


@pytest.mark.parametrize("planner", PLANNERS)
def test_it_neither_sees_the_real_future_nor_changes_the_state(tmp_path, planner):
    world = Sketch(tmp_path, BAT.sprites, BAT.effects, "... A.b ...", BAT.endings).world
    choices = set()
    for future in range(8):
        state = world.state()
        header_of(state).random = future << 30
        kept = state.copy()
        choices.add(planner_named(planner)(0, Budget(200)).choose(world.simulator(), state))
        assert np.array_equal(state, kept)
    assert len(choices) == 1


def test_breadth_first_search_takes_the_shortest_way(play):
    episode = play("breadth-first", FLAG, "A.wf .ww. ....")
    assert " ".join(episode.actions) == "down down right right right up up"


def test_the_map_leads_to_a_flag_beyond_the_horizon(play):
    far = "A" + "." * 40 + "f"
    assert play("influence", FLAG, far).won
    assert not play("open-loop", FLAG, far).won


def test_only_spreading_along_paths_gets_round_a_long_wall(play):
    walled = " ".join([".Awf", *["..w."] * 12, "...."])
    assert play("influence-paths", FLAG, walled).won
    assert not play("influence", FLAG, walled).won


@pytest.mark.parametrize("planner", ["influence-paths", "scout", "patient", "breadth-first"])
def test_it_goes_round_a_crate_in_place_of_pushing_it_to_the_wall(play, planner):
    assert play(planner, CRATES, "wwwwwwwwwwww wp......Ac.w w..........w wwwwwwwwwwww").won


def test_the_patient_planner_stands_still_until_it_has_the_whole_answer(play):
    room = "wwwwwwww w......w w.ccc..w w..A.c.w w.w..w.w wp.....w wwwwwwww"
    episode = play("patient", CRATES, room, steps=200)
    assert episode.won
    assert episode.actions[:2] == ["nil", "nil"]


def test_a_kind_that_the_rules_do_not_name_may_appear(tmp_path):
    sprites = f"{FLAG.sprites}; mote > Immovable; nest > SpawnPoint stype=mote cooldown=3 total=1 hidden=True"
    world = Sketch(tmp_path, sprites, FLAG.effects, "nA.......f", FLAG.endings).world
    for planner in ("patient", "influence-paths"):
        assert Planning(planner, steps=1000).play(world, parse(FLAG.rules), 0, 0).won


def test_bad_choices_are_refused():
    with pytest.raises(InputError, match="nearest valid word is 'mcts'"):
        Planning("mtcs")
    with pytest.raises(InputError, match="no limit in time"):
        Planning("patient", milliseconds=5)
    with pytest.raises(InputError, match="above zero"):
        replace(Budget(), milliseconds=0)


def test_learning_imports_no_planner_but_its_own():
    script = (
        "import sys, rulescout.cli.main, rulescout.cli.run, rulescout.studies.lessons; print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.split()
    assert "rulescout.plan.pilot" in loaded
    assert "rulescout.plan.rollouts" not in loaded  # All the others import this.


@pytest.mark.parametrize("planner", SAMPLERS)
def test_ctrl_c_stops_an_endless_search(tmp_path, planner):
    world = Sketch(tmp_path, BAT.sprites, BAT.effects, "A... ...b", BAT.endings).world
    planner_named(planner)(0, Budget(100)).choose(world.simulator(), world.state())
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell's background job ignores it.
    try:
        with pytest.raises(KeyboardInterrupt):
            Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
            planner_named(planner)(0, Budget(10**12)).choose(world.simulator(), world.state())
    finally:
        signal.signal(signal.SIGINT, usual)
