"""What is learned from the bundled games, each of which has a mechanism of its own."""

import pytest
from drawn import HERO
from invented import invent
from lessons import Corridor, learned, sentences

import rulescout
from rulescout.learning.evidence import Evidence
from rulescout.learning.fit import fit
from rulescout.learning.strides import in_cells
from rulescout.rules.parser import parse


@pytest.mark.parametrize(
    ("game", "line"),
    [
        ("realsokoban", "each boxin, when it is not on hole: boxin becomes box, score -1"),
        ("grow", "when fresh touches water: fresh becomes overwatered, water vanishes, score -5"),
        ("brainman", "when avatar runs into key: key becomes keym"),
        ("wildgunman", "when niceGuy touches bullet: niceGuy vanishes, score -1, lose"),
    ],
)
def test_replacements_and_their_causes_are_learned_in_public_games(gvgai, game, line):
    assert line in sentences(rulescout.learn(gvgai / "games" / f"{game}.txt", moves=400))


@pytest.mark.parametrize(
    ("game", "line"),
    [
        ("crypt", "hero moves one cell in the direction pressed (up, left, down, right)"),
        ("crypt", "bat moves one cell at random every 2 ticks"),
        ("crypt", "when hero runs into door and the player has at least 1 key: door vanishes, score +1"),
        ("crypt", "win when no door is left"),
        ("crypt", "lose when no hero is left"),
        ("beaver", "except with beaver: it is pushed along"),
        ("beaver", "when water touches log: water becomes bridge, log vanishes, score +1"),
        ("bumble", "when bee runs into hive and the player has at least 5 nectar: hive vanishes, score +5"),
        ("bumble", "raindrop moves one cell down every 2 ticks"),
        ("henhouse", "hound moves one cell toward fox every 4 ticks"),
        ("henhouse", "hen moves one cell away from fox every 3 ticks"),
        ("skyferry", "except with cloud: it is carried along"),
        ("skyferry", "when keeper touches sky and it is not on cloud: keeper vanishes, score -1"),
        ("snowball", "except into wall: it is blocked, it turns back"),
        ("snowball", "snowball moves one cell straight on"),
        ("warren", "except into burrow: it jumps to mound"),
        ("warren", "when rabbit touches lever: every gate vanishes"),
    ],
)
def test_a_true_rule_is_found(game, line):
    assert line in sentences(learned(game))


def test_what_stays_mixed_is_one_chance():
    (rain,) = (rule for rule in learned("bumble").rules if rule.subjects == ("cloud",) and rule.does("makes"))
    assert [condition.numbers[1] for condition in rain.conditions] == [4]
    assert rain.chance == pytest.approx(0.5, abs=0.12)


def test_an_ending_that_a_contact_causes_is_a_rule():
    lines = sentences(rulescout.learn(Corridor("Hl.f ....", "H.l. ..#f"), moves=500))
    assert {"when hero touches lava: lose", "when hero touches flag: win"} <= set(lines)


def test_a_kind_that_is_both_made_and_pushed_is_listed_once_as_untested():
    known = parse(f"""{HERO}crate stays still
  except with hero: it is pushed along
each hero, when nil is pressed: it makes crate ahead""")
    world, evidence = Corridor("H.f"), Evidence(Corridor.actions, known.kinds)
    evidence.begin(evidence.vocabulary.translate(world.reset()))
    evidence.add("up", evidence.vocabulary.translate(world.step("up")))
    assert fit(evidence, known).untested == (("hero", "flag"), ("crate", "flag"))


def test_a_recorded_trace_teaches_the_same_rules():
    world = rulescout.make("crypt")
    episodes = [rulescout.play(world, learned("crypt"), level) for level in range(3)]
    assert "win when no door is left" in sentences(rulescout.learn(rulescout.Trace(world.actions, episodes)))


@pytest.mark.parametrize(
    ("lengths", "cells"),
    [({28: 16}, 0.6), ({42: 10}, 0.25), ({28: 2, 33: 3}, 0.1), ({32: -64}, -2), ({5: 0}, 0)],
)
def test_a_speed_is_the_roundest_that_fits_every_cell_size(lengths, cells):
    assert in_cells(lengths) == cells


@pytest.mark.filterwarnings("ignore:.*these have no effect")
@pytest.mark.parametrize("seed", range(12))
def test_whatever_an_invented_game_teaches_can_be_saved_and_loaded(seed, tmp_path):
    rules = rulescout.learn(rulescout.make(invent(tmp_path, seed)), moves=60)
    assert parse(str(rules)) == rules
