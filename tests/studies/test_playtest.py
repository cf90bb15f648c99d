import pytest
from builds import BlackBox, bundled, yard
from lessons import Corridor

import rulescout
from rulescout.studies.playtesting.searches import TrueLevel, cause_in_words
from rulescout.studies.replays import rerun

OPEN = "wwwwwww wA...fw w.x.g.w wwwwwww"
# Pushed from the left, the crate plugs the only way to the flag. Pushed from below, it clears it.
PLUG = "wwwwww ww.www wAc.fw w..www wwwwww"


def words(test, sort):
    return [finding.words for finding in test.findings if finding.sort == sort]


@pytest.fixture(scope="module")
def tested(tmp_path_factory):
    levels = OPEN, "wwwwww wA.xfw wwwwww", PLUG, "wwwwww wbA.fw wwwwww"
    world = yard(tmp_path_factory.mktemp("yard"), *levels)
    return world, rulescout.playtest(world)


def test_a_win_is_the_shortest_and_repeats(tested):
    world, found = tested
    win = found.levels[0].win
    assert (found.levels[0].words, win.actions) == ("won in 4 moves, the fewest possible", ["right"] * 4)
    assert rerun(world, 0, win.seed, win.actions).won


def test_a_flag_behind_a_spike_is_impossible(tested):
    assert tested[1].levels[1].words == "impossible: flag cannot be reached; all 2 states were searched"


def test_deaths_are_put_on_the_spike_and_the_strong_player_has_none(tested):
    test = tested[1].levels[0]
    assert set(test.deaths) == {(2, 2)}
    assert test.rates["strong"] == (5, 5)
    assert 0 < test.rates["random"].wins < test.rates["random"].episodes


def test_a_crate_that_plugs_the_way_is_a_trap(tested):
    levels = tested[1].levels
    assert words(levels[2], "trap") == ["Trap: no win remains once crate is at column 3, row 2 (1 move)"]
    assert words(levels[0], "trap") == []


def test_a_bell_that_pays_for_ever_is_a_loop_and_a_gem_is_not(tested):
    levels = tested[1].levels
    assert words(levels[3], "loop") == ["Score loop: +1 every move, from column 2, row 1"]
    assert words(levels[0], "loop") == []


def test_no_win_needs_the_gem_but_one_needs_the_crate(tested):
    assert sorted(tested[1].never_needed) == [
        "when hero runs into bell: score +1",
        "when hero touches gem: gem vanishes, score +2",
    ]


def test_a_sealed_key_is_named_though_bats_make_the_states_countless(tmp_path):
    level = "wwwwwwwwwwww wkw.b..b...w www....b...d w..A.......w wwwwwwwwwwww"
    (test,) = rulescout.playtest(bundled(tmp_path, "crypt", levels=[level])).levels
    assert (test.verdict, test.cause) == ("impossible", "key cannot be reached")
    assert test.proof.endswith("leaving out bat, which cannot help")


def test_a_black_box_is_never_called_impossible():
    found = rulescout.playtest(Corridor("H..f .l..", "H.#f ..##"))
    assert [test.verdict for test in found.levels] == ["won", "unknown"]
    assert found.levels[0].win.actions == ["right"] * 3
    assert found.levels[1].cause.endswith("flag seems out of reach")


def test_in_a_black_box_a_trap_is_only_likely(tmp_path):
    roomy = "wwwwwww w.....w wA.c.fw w.....w wwwwwww"
    found = rulescout.playtest(BlackBox(yard(tmp_path, roomy, PLUG)))
    assert words(found.levels[1], "trap")[0].startswith(
        "Likely trap: the learned rules leave no win once crate"
    )


def test_a_win_that_does_not_repeat_is_no_win():
    class Fickle(Corridor):
        """Its flag counts only once."""

        wins = 0

        def step(self, action):
            seen = super().step(action)
            self.wins += seen.outcome == "win"
            return seen if self.wins < 2 else rulescout.Observation(**vars(seen) | {"outcome": "lose"})

    (test,) = rulescout.playtest(Fickle("H.f")).levels
    assert (test.verdict, "did not win again" in test.cause) == ("unknown", True)


def test_a_level_that_is_lost_at_once_says_so(tmp_path):
    world = yard(tmp_path, OPEN, edits=[("win=False", "win=False limit=1")])
    cause = cause_in_words(TrueLevel(world, 0).chart(), world.reset())
    assert cause == "whatever the player does, the game is lost within 1 move"


def test_a_win_is_shortened_by_leaving_out_its_detours(tmp_path):
    world = yard(tmp_path, OPEN)
    dawdle = rerun(
        world, 0, 0, ["nil", "down", "up", "right", "nil", "right", "left", "right", "right", "right"]
    )
    assert TrueLevel(world, 0).shortened(dawdle).actions == ["right"] * 4
