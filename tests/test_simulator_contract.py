"""What every simulator must do, whichever engine stands behind it."""

import gc
import random

import numpy as np
import pytest
from lessons import learned
from rulesheets import CORRIDOR, STICKS, game_of

import rulescout
from rulescout.core.observation import RUNNING
from rulescout.core.simulator import header_of
from rulescout.rules.model import simulate
from rulescout.worlds.gdl.world import GdlWorld
from rulescout.worlds.make import bundled


def true_model(game):
    world = rulescout.make(game)
    return world.reset(1, 0), world.simulator(), world.state()


def learned_model(game):
    world = rulescout.make(game)
    seen = world.reset(1, 0)
    return seen, *simulate(learned(game), world.actions, seen)


def network(game, **options):
    world = GdlWorld(game_of({"corridor": CORRIDOR, "sticks": STICKS}[game], **options))
    return world.reset(), world.simulator(), world.state()


def prover(game):
    return network(game, most_rules=0)


OF_OBJECTS = [(engine, game) for engine in (true_model, learned_model) for game in bundled()]
OF_FLUENTS = [(engine, game) for engine in (network, prover) for game in ("corridor", "sticks")]


def named(pair):
    return f"{pair[0].__name__}-{pair[1]}"


@pytest.fixture(params=OF_OBJECTS + OF_FLUENTS, ids=named)
def start(request):
    engine, game = request.param
    return engine(game)


def used(state):
    return state[: header_of(state).used].tolist()


def walk(model, state, seed, moves=60):
    """The states of a random walk, as far as it goes."""
    state, chance, legal = state.copy(), random.Random(seed), np.zeros(len(model.actions), np.int32)
    for _ in range(moves):
        model.step(model.tables, state, int(legal[chance.randrange(model.legal(model.tables, state, legal))]))
        yield state.copy()
        if header_of(state).outcome != RUNNING:
            return


def listed(model, state, wanted=True):
    rows = np.zeros((model.most, 3), np.int32)
    count = model.objects(model.tables, state, np.full(len(model.kinds), wanted), rows)
    return [(model.kinds[kind] if kind >= 0 else None, x, y) for kind, x, y in rows[:count].tolist()]


def atoms(model, state):
    out = np.zeros(model.most, np.int64)
    return sorted(out[: model.atoms(model.tables, state, out)].tolist())


@pytest.mark.parametrize("start", OF_OBJECTS, ids=named, indirect=True)
def test_it_starts_with_the_objects_in_view_and_the_avatar_first(start):
    seen, model, state = start
    assert sorted(listed(model, state)) == sorted(thing[1:4] for thing in seen.objects)
    assert listed(model, state, wanted=False) == [
        thing[1:4] for thing in seen.objects if thing.id == seen.avatar
    ]


def test_each_step_is_one_tick(start):
    _, model, state = start
    ticks = [header_of(later).tick for later in walk(model, state, 0)]
    assert ticks == list(range(1, len(ticks) + 1))


def test_a_restored_state_has_the_same_future(start):
    _, model, state = start
    *_, middle = walk(model, state, 1, moves=3)
    future = list(map(used, walk(model, middle, 2)))
    list(walk(model, state, 3))  # Other work on the same tables must leave no mark.
    restored = np.full_like(middle, -77)
    restored[: header_of(middle).used] = used(middle)
    assert [listed(model, s) for s in walk(model, restored, 2)] == [
        listed(model, s) for s in walk(model, middle, 2)
    ]
    assert list(map(used, walk(model, middle, 2))) == future


def test_a_finished_state_stays_as_it_is(start):
    _, model, state = start
    header_of(state).outcome = 2
    assert used(next(walk(model, state, 0))) == used(state)


def test_the_key_and_the_atoms_ignore_the_score_and_the_random_stream(start):
    _, model, state = start
    twin = state.copy()
    header_of(twin).random, header_of(twin).score = -12345, 99
    assert model.key(model.tables, twin) == model.key(model.tables, state)
    assert atoms(model, twin) == atoms(model, state)


def test_states_with_the_same_key_show_the_same_objects(start):
    _, model, state = start
    shown = {}
    for later in (later for seed in range(8) for later in walk(model, state, seed)):
        objects = sorted(listed(model, later), key=str)
        assert shown.setdefault(model.key(model.tables, later), objects) == objects
    assert len(shown) > 3


def test_a_simulator_outlives_the_world_that_made_it():
    _, model, state = prover("corridor")
    gc.collect()
    assert header_of(next(walk(model, state, 0))).tick == 1
