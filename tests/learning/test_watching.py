"""Game engine search, on footage of the bundled game, whose true rules are known."""

import csv
import json
from dataclasses import replace

import av
import numpy as np
import pytest
from footage import Film, lesson, record, stroll

import rulescout
from rulescout.learning.watching.smoothing import arcs_along
from rulescout.rules.parser import parse
from rulescout.rules.printer import sentence
from rulescout.studies.video.attempts import count_attempts
from rulescout.studies.video.scoring import BEST, HELD, PRIOR, STEADY, Trial


def effect_of(rulebook, word, axis, button=None):
    """The numbers of the player's most used rule with this effect and this button."""
    rules = [
        rule
        for rule in rulebook.rules
        if rule.subjects[0] in rulebook.players
        and rule.effects[0][:2] == (word, (axis,))
        and [c.names[0] for c in rule.conditions if c.word == "pressed"] == ([button] if button else [])
    ]
    return max(rules, key=lambda rule: rule.support.seen).effects[0].numbers


def test_speeds_are_recovered_from_whole_pixels():
    speeds = np.concatenate([np.full(20, 1.75), -5 + 0.3 * np.arange(30)])
    found = arcs_along(np.floor(np.cumsum([0, *speeds])), 1 / 12).speeds
    assert abs(found - speeds).max() < 0.1


def test_gravity_thrust_and_the_jump_are_one_rule_each():
    rules = lesson().rulebook
    assert effect_of(rules, "nears", "y") == pytest.approx((112 / 256, 5), rel=0.1)
    assert effect_of(rules, "nears", "y", "up")[0] == pytest.approx(56 / 256, rel=0.15)
    assert effect_of(rules, "nears", "x", "right") == pytest.approx((32 / 256, 2), rel=0.15)
    assert effect_of(rules, "sets", "y", "up") == pytest.approx((-5,), rel=0.1)
    assert lesson().mean_conditions < 2


def test_deaths_and_a_change_of_level_become_rules():
    lines = [sentence(rule) for rule in lesson().rulebook.rules]
    assert "when player touches the edge and the other is below it: lose" in lines
    assert "when player touches orange_sprite: lose" in lines
    assert sum(line.endswith(": win") for line in lines) == 1


def test_the_rulebook_reads_back_as_it_was_printed():
    assert parse(str(lesson().rulebook)) == lesson().rulebook


def test_other_footage_is_foreseen_better_than_by_either_baseline():
    scores = rulescout.score(lesson(), Film(stroll()[0]))
    assert scores.pixel_error(BEST) <= scores.pixel_error(HELD) < scores.pixel_error(PRIOR) / 4
    assert scores.object_error(BEST) < scores.object_error(STEADY) / 2


def test_the_text_is_the_model_that_foresees():
    edited = parse(str(lesson().rulebook).replace("toward x speed", "toward y speed"))
    errors = [
        rulescout.score(replace(lesson(), rulebook=r), Film(stroll()[0])) for r in (lesson().rulebook, edited)
    ]
    assert errors[0].object_error() < errors[1].object_error()


def test_a_frame_is_foreseen_from_earlier_ones_alone():
    frames = stroll()[0][:70]
    films = Film(frames), Film([*frames[:-1], frames[0]])
    one, other = ([guess for _, guess in Trial(lesson(), film)] for film in films)
    assert np.array_equal(one[:-1], other[:-1])
    assert (other[-1] != frames[-1]).any(axis=2).mean() < (other[-1] != frames[0]).any(axis=2).mean()


def test_planning_on_the_rules_finishes_an_unseen_level_at_once():
    attempts = count_attempts(lesson(), 4)
    assert attempts.learned == attempts.true == 1
    assert attempts.model_free >= 10


def test_a_noisy_table_of_sprites_gives_the_same_gravity(tmp_path):
    random, watched = np.random.default_rng(0), lesson()
    with (tmp_path / "sprites.csv").open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["frame", "spritename", "x", "y", "w", "h", "confidence"])
        for frame, moment in enumerate(watched.moments[-700:]):
            for _, kind, x, y, w, h in np.vstack([moment.things[1:, :6], moment.scenery]):
                if random.random() > 0.02:
                    name = watched.cast.kinds[kind].replace("2", "_b_").replace("3", "_c_")
                    table.writerow([frame, f"{name}.png", x - moment.camera[0], y, w, h, 0.9])
    rules = rulescout.watch(tmp_path / "sprites.csv").rulebook
    assert rules.players == ("player",)
    assert effect_of(rules, "nears", "y")[0] == pytest.approx(112 / 256, rel=0.15)


def test_the_papers_own_table_shows_a_hero_who_falls_and_is_stopped_by_the_ground(shared):
    path = shared("video/ijcai17-sprites.csv.gz")
    rules = rulescout.watch(path).rulebook
    assert "ario" in rules.players[0] and "ground" in rules.rules[0].others
    assert effect_of(rules, "nears", "y")[0] > 1


def test_the_command_saves_the_rules_the_sprites_and_both_movies(tmp_path, command):
    video = str(record(stroll()[0], tmp_path / "stroll.mp4"))
    status, out, _ = command("watch", video, "--test", video, "--json")
    facts, folder = json.loads(out), tmp_path / "runs" / "stroll"
    assert not status and 0 < facts["pixel_error"] < facts["prior_frame_error"] < 1
    assert rulescout.load(folder / "game.rules").lines() == facts["rules"]
    assert (folder / "sprites" / "player_0.png").exists() and (folder / "report.html").exists()
    for name, frames in (("overlay", 150), ("predicted", 149)):
        with av.open(str(folder / f"{name}.mp4")) as movie:
            assert movie.streams.video[0].frames == frames


def test_play_refuses_rules_whose_speeds_it_would_not_follow():
    with pytest.raises(rulescout.InputError, match="speak of speeds"):
        rulescout.play("crypt", lesson().rulebook)
