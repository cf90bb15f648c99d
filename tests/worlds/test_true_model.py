"""A VGDL world's observations, states and simulator."""

import pickle
import random

import numpy as np
import pytest
from invented import invent

from rulescout.core import limits
from rulescout.core.errors import InputError
from rulescout.core.simulator import Simulated, header_of
from rulescout.studies.speed import measure
from rulescout.worlds.make import make

HYDRA = "hydra > Immovable", "hydra TIME > cloneSprite timer=1 repeating=True", "hA"


def stepped(model, state, actions):
    state = state.copy()
    for action in actions.split():
        model.step(model.tables, state, model.actions.index(action))
    return state


def test_a_world_is_made_once():
    world = make("crypt")
    assert isinstance(world, Simulated)
    assert make(world) is world


def test_hidden_sprites_are_seen_only_by_tools(sketch):
    game = sketch("spy > Immovable hidden=True; gem > Immovable", "", "Asg")
    model = game.world.simulator()
    rows = np.zeros((model.most, 3), np.int32)
    found = model.objects(model.tables, game.world.state(), np.ones(len(model.kinds), bool), rows)
    assert [(model.kinds[kind], x, y) for kind, x, y in rows[:found]] == [("avatar", 0, 0), ("gem", 20, 0)]
    assert (game.picture, game.places("spy")) == ("A.g", [(10, 0)])


def test_an_observation_outlives_the_next_move():
    world = make("crypt")
    before = world.reset()
    table = before.table.copy()
    assert not np.array_equal(world.step("down").table, table)
    assert np.array_equal(before.table, table)


def test_the_key_ignores_the_clock_and_the_random_stream(sketch):
    world = sketch("crate > Passive", "crate avatar > bounceForward", "..... .cAc. .....").world
    model, start = world.simulator(), world.state()
    one = stepped(model, start, "left right right left")
    other = stepped(model, start, "nil right left left right")
    header_of(other).random = 99
    assert model.key(model.tables, one) == model.key(model.tables, other) != model.key(model.tables, start)


@pytest.mark.parametrize("stream", [0, -1, 2**63 - 1, -(2**63), 2**48])
def test_any_random_stream_will_do(stream):
    world = make("henhouse")
    model, state = world.simulator(), world.state()
    header_of(state).random = stream
    seen = world.restore(stepped(model, state, "nil " * 12))
    assert seen.tick == 12
    assert all(0 < thing.x < seen.width for thing in seen.objects if thing.kind == "hen")


def test_a_clone_without_room_says_so_and_can_be_grown(sketch):
    world = sketch(*HYDRA).world
    model, state = world.simulator(), world.state()
    assert header_of(stepped(model, state, "nil " * 9)).full
    grown = stepped(model, np.pad(state, (0, 20_000)), "nil " * 9)
    assert not header_of(grown).full
    assert len(world.restore(grown).objects) == 2**9 + 1


def test_spawning_without_end_stops_at_the_limit(sketch):
    assert len(sketch(*HYDRA).wait(30).seen.objects) == limits.LIVE_SPRITES + 1


def test_setting_timers_without_end_is_an_error(sketch):
    rule = "clock clock > addTimer ftype=undoAll timer=500"
    game = sketch("clock > Immovable", rule, "A2", mapping="2 >" + " clock" * 300)
    with pytest.raises(InputError, match="limit of 40,000 sprites and timers"):
        game.wait(1)


@pytest.mark.filterwarnings("ignore:.*these have no effect")
@pytest.mark.parametrize("batch", range(4))
def test_a_copy_of_an_invented_game_has_the_same_future(tmp_path, batch):
    for seed in range(40 * batch, 40 * batch + 40):
        world, chance = make(invent(tmp_path, seed)), random.Random(seed)
        world.reset(0, seed)
        model = world.simulator()
        atoms = np.zeros(model.most, np.int64)
        for _ in range(2):
            world.step(chance.choice(world.actions))
        twin = pickle.loads(pickle.dumps(world))
        for action in chance.choices(world.actions, k=40):
            stepped(model, world.state(), "nil")  # Imagining must not disturb the game.
            seen = world.step(action)
            assert seen == twin.step(action), f"game {seed}"
            assert len({thing.id for thing in seen.objects}) == len(seen.objects)
            assert model.atoms(model.tables, world.state(), atoms) <= model.most
            if len(seen.objects) > 150:
                break


def test_measuring_speed_leaves_the_start_as_it_was():
    world = make("bumble")
    start = world.state()
    speed = measure(world.simulator(), start, seconds=0)
    assert speed.steps_per_second > 0 < speed.clone_steps_per_second
    assert np.array_equal(start, world.state())
