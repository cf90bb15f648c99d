from drawn import HERO
from lessons import Corridor

import rulescout
from rulescout.rules.parser import parse
from rulescout.studies.accuracy import accuracy
from rulescout.studies.standard import SEED_STRIDE, interval, learning_seed, trial_seed


def recorded(picture, buttons):
    world, actions = Corridor(picture), buttons.split()
    episode = rulescout.Episode(0, 0, [world.reset(), *map(world.step, actions)], actions)
    return rulescout.Trace(world.actions, [episode])


def test_true_rules_foresee_everything_and_standing_still_is_the_baseline():
    rules = parse(f"{HERO} except into wall: it is blocked\nwall stays still")
    one, twenty = accuracy(rules, recorded("#H.#", "right right left left " * 5))
    assert (one.changed, one.states, one.states_baseline) == (1, 1, 0.5)
    assert (twenty.changed, twenty.states, twenty.states_baseline) == (None, 1, 1)


def test_a_missing_rule_spoils_whole_states_but_not_the_objects_that_did_change():
    one, twenty = accuracy(parse(HERO), recorded("#H.#", "right right left left"))
    assert (one.changed, one.states) == (1, 0.5)
    assert twenty.states is None


def test_a_wrong_step_foresees_no_change():
    one, _ = accuracy(parse(HERO.replace("one cell", "2 cells")), recorded("H...", "right right"))
    assert (one.changed, one.states) == (0, 0)


def test_the_interval_is_wilsons():
    assert [round(end, 3) for end in interval(78, 100)] == [0.689, 0.850]


def test_test_seeds_are_not_learning_seeds():
    firsts, strides = map(learning_seed, range(3)), (1, SEED_STRIDE)
    learning = {(first + n * stride) % 2**32 for first in firsts for stride in strides for n in range(10_000)}
    assert learning.isdisjoint(trial_seed(run, episode) for run in range(3) for episode in range(1000))
