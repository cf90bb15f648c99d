"""Objects with a speed: falling, landing, bouncing, stamping, a camera and looks."""

import pytest

from rulescout import Object, Observation
from rulescout.core.observation import ID, LOSE, RUNNING, X, Y
from rulescout.core.simulator import header_of
from rulescout.core.vocabulary import Vocabulary
from rulescout.rules.kinetics.wording import KINETIC
from rulescout.rules.model import Model
from rulescout.rules.parser import parse
from rulescout.rules.tracks import track

ACTIONS = ("nil", "right", "up", "right+up")
PLATFORMS = """rulebook format 1
hero moves at its own speed, steered by the player, with margins of 1 at the sides, 0 above and 0 below
  except into rock: it stops
  except into ledge when the other is below it: it stops
bug moves at its own speed
  except into rock or the edge: it bounces
camera moves at its own speed
rock or ledge stays still
each hero: hero accelerates by 1 toward y speed 3, hero gets x speed 0
each hero, when right is pressed: hero gets x speed 1.5
each hero, when up is pressed and rock or ledge is just below it: hero gets y speed -5
each bug, when its x speed is at least 0 and its x speed is less than 1: bug gets x speed 2
each camera: camera gets x speed 0
each camera, when hero is at least 21 pixels right of it: camera keeps hero 20 pixels right of it
when hero touches bug and the other is below it: bug vanishes, hero gets y speed -2
when hero touches bug and the other is not below it: lose"""
FLOOR = [("rock", x, 40) for x in range(0, 64, 8)]


def played(things, moves, text=PLATFORMS):
    """Where each of `things` is after each move, and the outcome."""
    rules = parse(text)
    objects = [Object(number, *thing, 8, 8) for number, thing in enumerate([*things, *FLOOR])]
    seen = Vocabulary(rules.kinds).translate(Observation.of(objects, width=64, height=48, cell=8, avatar=0))
    model = Model(rules, ACTIONS)
    state = model.load(seen, *track(seen))
    paths = [[] for _ in things]
    for move in moves:
        model.simulator.step(model.simulator.tables, state, ACTIONS.index(move))
        for row in model.tracks(state).tolist():
            if row[ID] < len(things):
                paths[row[ID]].append((row[X], row[Y]))
    return paths, header_of(state).outcome


def test_gravity_is_one_rule_and_a_fall_ends_on_the_floor():
    (hero,), _ = played([("hero", 0, 20)], ["nil"] * 6)
    assert [y for _, y in hero] == [21, 23, 26, 29, 32, 32]


def test_two_buttons_at_once_jump_forward_and_parts_of_pixels_add_up():
    (hero,), _ = played([("hero", 0, 32)], ["right+up"] * 4)
    assert hero == [(2, 27), (3, 23), (5, 20), (6, 18)]


def test_a_margin_passes_into_a_wall():
    (hero, _), _ = played([("hero", 0, 32), ("rock", 12, 32)], ["right"] * 6)
    assert hero[-1] == (5, 32)


def test_a_ledge_is_passed_from_below_and_stood_on():
    (hero, _), _ = played([("hero", 0, 32), ("ledge", 0, 28)], ["up"] + ["nil"] * 12)
    assert hero[-1] == (0, 20)


def test_a_bug_bounces_off_the_edge():
    (_, bug), _ = played([("hero", 0, 32), ("bug", 51, 32)], ["nil"] * 5)
    assert [x for x, _ in bug] == [53, 55, 56, 54, 52]


@pytest.mark.parametrize(("hero", "outcome", "ticks"), [((14, 18), RUNNING, 3), ((22, 32), LOSE, 6)])
def test_the_side_of_a_contact_decides(hero, outcome, ticks):
    (_, bug), ended = played([("hero", *hero), ("bug", 8, 32)], ["nil"] * 6)
    assert (ended, len(bug)) == (outcome, ticks)


def test_the_camera_sees_where_the_player_went():
    (hero, camera), _ = played([("hero", 17, 32), ("camera", 0, 0)], ["right"] * 4)
    assert [x for x, _ in hero] == [19, 20, 22, 23]
    assert [x for x, _ in camera] == [0, 0, 2, 3]


def test_looks_take_turns_and_the_last_rule_decides():
    text = """hero moves at its own speed
    rock stays still
    each hero, when it has look 0 and it has kept its look for 2 ticks: hero shows look 1
    each hero, when it has look 1: hero shows look 0
    each hero: hero gets x speed 0
    each hero, when it has look 1: hero gets x speed 1"""
    (hero,), _ = played([("hero", 0, 0)], ["nil"] * 6, text)
    assert [x for x, _ in hero] == [0, 0, 1, 1, 1, 2]


def test_every_phrase_prints_as_it_was_read():
    text = f"""{PLATFORMS}
each bug, when its x is at least 3 and no rock is just above it: bug reverses its y speed
each bug, when rock or ledge is within 4 pixels left of it and it has look 2: bug shows look 1
each bug, when it has kept its look for 8 ticks and hero is less than -2 pixels above it: bug vanishes
each bug, when something solid is just below it and nothing solid is just above it: bug shows look 2
each bug, when its y is less than 9: bug vanishes
each camera, when hero has moved at least 2 pixels right: camera follows hero in x with a lag of 1"""
    rules = parse(text)
    assert str(rules) == text
    assert {phrase.word for rule in rules.rules for phrase in rule.conditions + rule.effects} >= set(KINETIC)
