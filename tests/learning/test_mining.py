"""Mining games: transactions, rules, endings, faults and scenery."""

from dataclasses import replace
from functools import cache
from random import Random

import numpy as np
import pytest
from lessons import Corridor

import rulescout
from rulescout import Object, Observation
from rulescout.learning.mining import recorder, reels
from rulescout.learning.mining.items import Attribute
from rulescout.learning.nearby import nearby
from rulescout.studies.mining import random_episodes

ROOM = "####### #.....# #.H.l.# #.....# #..f..# #.....# #######"


def play(world, moves=None, episodes=None, levels=None):
    played = random_episodes(world, levels or world.levels[:3], moves, episodes, 0)
    return rulescout.Trace(tuple(world.actions), list(played))


@cache
def trace_of(game, moves=4000):
    return play(rulescout.make(game), moves)


def changed(trace, change):
    episodes = [replace(e, observations=list(map(change, e.observations))) for e in trace.episodes]
    return rulescout.Trace(trace.actions, episodes)


def words(rules):
    return [str(rule) for rule in rules]


def test_a_transaction_has_every_attribute_of_table_1():
    def moment(things, **rest):
        objects = [Object(number, kind, x, y) for number, (kind, x, y) in things.items()]
        return Observation.of(objects, width=9, height=9, avatar=0, **rest)

    fixed = {1: ("wall", 4, 3), 2: ("tree", 4, 5), 3: ("rock", 3, 4), 6: ("hut", 7, 0)}
    first = moment(fixed | {0: ("hero", 4, 4), 4: ("gem", 5, 4), 5: ("bee", 7, 1)}, tick=6, score=1, health=3)
    second = moment(
        fixed | {0: ("hero", 5, 4), 5: ("bee", 7, 0)},
        tick=7,
        score=3,
        health=2,
        resources={"gem": 1},
        outcome="win",
    )
    trace = rulescout.Trace(("go",), [rulescout.Episode(0, 0, [first, second], ["go"])])
    (items,) = rulescout.Transactions.of(trace)
    assert set(words(items)) == {
        *(
            "tick is 7",
            "score is 3",
            "score +2",
            "win",
            "go is pressed",
            "player is at 4,4",
            "player moves right",
        ),
        *("player touches gem", "gem vanishes", "gem +1", "health points -1", "bee touches hut"),
        *("wall is above", "tree is below", "rock is to the left", "gem is to the right"),
    }


def test_on_the_first_two_levels_reaching_the_flag_wins():
    mined = rulescout.mine("flag", [0, 1], 2000)
    assert words(mined.endings) == ["player touches flag -> win"]
    assert mined.notes == ("No episode was lost, so how to lose could not be learned.",)


@pytest.mark.parametrize("levels", [[2], [0, 1, 2]])
def test_the_third_level_refutes_that_and_leaves_four_directional_rules(levels):
    mined = rulescout.mine("flag", levels)
    ways = {"up": "lose", "down": "lose", "left": "win", "right": "win"}
    assert set(words(mined.endings)) == {
        f"player touches flag, player moves {w} -> {end}" for w, end in ways.items()
    }
    assert mined.termination.compressed() == [
        "lose when player touches flag and player moves up or down",
        "win when player touches flag and player moves left or right",
    ]


def test_table_2_on_aliens(gvgai):
    trace = play(rulescout.make(gvgai / "games" / "aliens.txt"), episodes=10, levels=[0])
    mined = rulescout.mine(trace)
    confidence = {str(rule): rule.confidence for rule in mined.listed}
    for rule in (
        "left is pressed -> player moves left",
        "right is pressed -> player moves right",
        "use is pressed -> player stays",
        "base touches sam -> base vanishes, sam vanishes, score +1",
        "player touches bomb -> player is gone, lose",
    ):
        assert confidence[rule] > 0.9
    assert confidence["player touches bomb -> score -1"] > 0.7
    # The table's three rules with an object above add nothing to the first three.
    everything = words(rulescout.mine(trace, support=0.005, redundant=True).rules)
    for rest in ("use is pressed -> player stays", "left is pressed -> player moves left"):
        assert f"sam is above, {rest}" in everything
    assert "sam is above, right is pressed -> player moves right" in everything
    assert not any("above" in rule for rule in confidence)


def test_what_kills_me():
    mined = rulescout.mine(trace_of("crypt"), then="lose")
    assert words(mined.listed) == ["player touches bat -> lose", "player is gone -> lose"]
    with pytest.raises(rulescout.InputError, match="nearest valid word is 'lose'"):
        rulescout.mine(trace_of("crypt"), then="loose")


def test_a_sure_exception_outweighs_the_rule_that_it_conflicts_with():
    mined = rulescout.mine(trace_of("crypt"))
    assert 0.6 < mined.expect(["left is pressed"])["player moves left"] < 1
    blocked = mined.expect(["left is pressed", "wall is to the left"])
    assert blocked["player stays"] > 0.9 > 0.1 > blocked["player moves left"]


def test_one_win_among_many_ticks_is_found_whatever_the_support():
    trace = play(Corridor(ROOM), 20_000)
    wins = [episode for episode in trace.episodes if episode.won]
    trace.episodes = [episode for episode in trace.episodes if not episode.won] + wins[:1]
    endings = rulescout.mine(trace, support=0.2).endings
    assert [(str(e), e.hits) for e in endings][-1] == ("player touches flag -> win", 1)


@pytest.mark.parametrize("game", ["crypt", "bumble", "henhouse"])
@pytest.mark.parametrize("share", [0.2, 1])
def test_scenery_that_does_nothing_changes_no_rule(game, share):
    def planted(seen):
        random, cell = Random(seen.width), seen.cell
        cells = [(x, y) for x in range(0, seen.width, cell) for y in range(0, seen.height, cell)]
        rows = [(-9 - n, 0, *at, cell, cell) for n, at in enumerate(cells) if random.random() < share]
        table = np.concatenate([rows, seen.table + np.array([0, 1, 0, 0, 0, 0])], dtype=np.int32)
        return replace(seen, table=table, kinds=("aster", *seen.kinds))

    trace = trace_of(game, 2000)
    mined = rulescout.mine(changed(trace, planted))
    assert "aster" in mined.scenery
    assert mined.listed == rulescout.mine(trace).listed


@pytest.mark.parametrize("fault", ["lost", "mislabelled"])
def test_faults_in_a_twentieth_of_the_sightings_lose_no_rule(fault):
    random = np.random.default_rng(0)

    def spoiled(seen):
        hit, table = random.random(len(seen.table)) < 0.05, seen.table.copy()
        table[hit, 1] = random.choice(table[:, 1], hit.sum())
        return replace(seen, table=seen.table[~hit] if fault == "lost" else table)

    def claims(mined):
        return {(rule.when, effect) for rule in mined.listed for effect in rule.then}

    mined = rulescout.mine(changed(trace_of("crypt"), spoiled))
    assert claims(mined) >= claims(rulescout.mine(trace_of("crypt")))
    assert mined.notes[-1].startswith("Mended")


def test_the_moves_around_a_lost_tick_make_no_transaction():
    (episode,) = play(Corridor(".H......"), 10).episodes
    del episode.observations[4], episode.actions[4]
    assert len(rulescout.Transactions.of(rulescout.Trace(Corridor.actions, [episode]))) == 8


def test_a_tolerance_keeps_an_ending_that_failed_once():
    trace = play(Corridor(ROOM), 3000)
    spared = next(episode for episode in trace.episodes if episode.won)
    spared.observations[-1] = replace(spared.observations[-1], outcome="running")
    assert "player touches flag -> win" not in words(rulescout.mine(trace).endings)
    assert "player touches flag -> win" in words(rulescout.mine(trace, tolerance=0.05).endings)


def test_an_empty_trace_and_one_with_no_ending_say_what_they_lack():
    empty = rulescout.mine(rulescout.Trace(("up",)))
    assert (empty.listed, str(empty)) == (
        (),
        "The trace holds no moves, so neither rules nor endings could be learned.",
    )
    endless = rulescout.mine(Corridor("... .H. ..."), moves=500)
    assert "left is pressed -> player moves left" in words(endless.rules)
    assert not endless.endings
    assert endless.notes[0].startswith("No episode ended")


def test_a_game_with_nothing_on_the_screen_is_mined():
    moments = [
        Observation.of([], width=1, height=1, tick=n, outcome="running" if n < 5 else "win") for n in range(6)
    ]
    mined = rulescout.mine(rulescout.Trace(("a",), [rulescout.Episode(0, 0, moments, ["a"] * 5)]))
    assert words(mined.endings) == ["tick is at least 5 -> win"]
    assert "No observation names the player's object" in mined.notes[-1]


@pytest.mark.parametrize("game", ["crypt", "beaver"])
def test_a_file_read_in_small_pieces_gives_the_transactions_of_its_trace(game, tmp_path, monkeypatch):
    trace = trace_of(game, 600)
    whole = [set(items) for items in rulescout.Transactions.of(trace)]
    rulescout.save_trace(trace, tmp_path / "trace.parquet")
    monkeypatch.setattr(reels, "_ROWS", 9000)
    monkeypatch.setattr("rulescout.core.parquet._ROWS_A_BATCH", 4500)
    pieces = [set(items) for items in rulescout.Transactions.read(tmp_path / "trace.parquet")]
    assert pieces == whole
    assert len(whole) == 600
    assert any(one.attribute == Attribute.TOUCHES for items in whole for one in items)


def test_looking_only_nearby_misses_no_meeting(monkeypatch):
    world = rulescout.make("bumble")
    trace = rulescout.Trace(tuple(world.actions), list(random_episodes(world, [0, 1], 400, None, 0)))
    near = list(map(set, rulescout.Transactions.of(trace)))
    monkeypatch.setattr(recorder, "nearby", lambda count, *_: nearby(count, 1, 1, 1 << 20))
    assert any(item.attribute == Attribute.COLLISION for tick in near for item in tick)
    assert near == list(map(set, rulescout.Transactions.of(trace)))
