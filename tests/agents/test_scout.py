import random
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from drawn import HERO
from lessons import Corridor, learned, sentences

import rulescout
from rulescout.agents.scout import Scout
from rulescout.rules.parser import parse
from rulescout.studies.lessons import Lesson
from rulescout.worlds.make import bundled

LAVA = f"""{HERO}  except into the edge: it is blocked
lava or flag stays still
when hero touches lava: lose
when hero touches flag: win
"""


class Disguised:
    """A world whose kinds and buttons have other names, and whose buttons and objects are reordered."""

    def __init__(self, world, seed):
        self._world, self.levels = world, world.levels
        # Each button takes the name of another, so a name is worse than no clue.
        order = random.Random(seed).sample(world.actions, len(world.actions))
        self._buttons = dict(zip(order, order[1:] + order[:1], strict=True))
        self.actions = tuple(order)

    def _disguise(self, seen):
        kinds = tuple(f"thing {len(seen.kinds) - number}" for number in range(len(seen.kinds)))
        resources = {name[::-1]: amount for name, amount in seen.resources.items()}
        return replace(seen, table=seen.table[::-1], kinds=kinds, resources=resources)

    def reset(self, level=0, seed=0):
        return self._disguise(self._world.reset(level, seed))

    def step(self, action):
        return self._disguise(self._world.step(self._buttons[action]))


def wins(world, rules):
    return sum(rulescout.play(world, rules, level, seed).won for level in (3, 4) for seed in (0, 1))


@pytest.mark.parametrize("game", bundled())
def test_it_wins_unseen_levels_and_does_as_well_with_every_name_changed(game):
    world, disguised = rulescout.make(game), Disguised(rulescout.make(game), seed=1)
    plain = wins(world, learned(game))
    assert plain >= 3
    assert wins(disguised, rulescout.learn(disguised)) >= max(3, plain - 1)


def test_an_episode_repeats_from_its_actions():
    world = rulescout.make("crypt")
    episode = rulescout.play(world, learned("crypt"), level=4, seed=7)
    assert [world.reset(4, 7), *map(world.step, episode.actions)] == episode.observations


def test_editing_a_line_changes_the_plan():
    world = Corridor("Hlf ...", deadly="")
    assert rulescout.play(world, parse(LAVA)).actions == ["down", "right", "right", "up"]
    harmless = LAVA.replace("when hero touches lava: lose\n", "")
    assert rulescout.play(world, parse(harmless)).actions == ["right", "right"]


def test_a_surprise_revises_the_rules_within_the_episode():
    world, rules = Corridor("H#f ..."), parse(LAVA.replace("lava or", "lava, wall or"))
    scout, seen = Scout(world.actions, rules), world.reset()
    scout.begin(seen)
    while seen.outcome == "running" and seen.tick < 10:
        action = scout.act()
        scout.observe(action, seen := world.step(action))
    assert seen.outcome == "win"
    assert "except into wall or the edge: it is blocked" in sentences(scout.knowledge.rulebook)


def test_a_kind_never_seen_before_is_given_a_wide_berth():
    assert rulescout.play(Corridor("Haf ...", deadly="a"), parse(LAVA)).won


def test_but_it_is_crossed_when_there_is_no_other_way():
    assert rulescout.play(Corridor("Haf", deadly=""), parse(LAVA)).won


def test_a_world_that_names_no_avatar_is_told_so():
    class Anonymous(Corridor):
        def _observe(self):
            return replace(super()._observe(), avatar=None)

    with pytest.raises(rulescout.InputError, match="avatar"):
        rulescout.learn(Anonymous("H.f"), moves=20)


def test_a_name_will_do_for_a_world_and_a_numpy_number_for_a_seed():
    rules = rulescout.learn("crypt", levels=np.arange(2), moves=np.int64(300), seed=np.int64(0))
    assert rulescout.play("crypt", rules, level=np.int64(1), seed=np.int64(1)).won
    with pytest.raises(rulescout.InputError, match="at least one move"):
        rulescout.learn("crypt", moves=-1)
    with pytest.raises(rulescout.InputError, match="Rulebook"):
        rulescout.play("crypt", "game.rules")


def test_every_move_counts_against_the_budget():
    lesson = Lesson(rulescout.make("crypt"), levels=[1], moves=37)
    lesson.run()
    assert lesson.referee.trace.moves == 37
    assert {episode.level for episode in lesson.referee.trace.episodes} == {1}


def test_the_same_seed_gives_the_same_trace_in_two_processes(tmp_path, monkeypatch):
    learned("bumble")  # So that the kernels are compiled.
    script = """
import sys, rulescout
from rulescout.studies.lessons import Lesson
trace = rulescout.Trace(())
for game in ("bumble", "snowball", "warren"):
    lesson = Lesson(rulescout.make(game), moves=400, seed=5)
    print(lesson.run())
    trace.episodes += lesson.referee.trace.episodes
    trace.episodes.append(rulescout.play(rulescout.make(game), lesson.rulebook, 2))
rulescout.save_trace(trace, sys.argv[1])
"""
    printed = []
    for hash_seed in ("1", "2"):
        monkeypatch.setenv("PYTHONHASHSEED", hash_seed)
        printed.append(subprocess.check_output([sys.executable, "-c", script, tmp_path / hash_seed]))
    assert printed[0] == printed[1]
    assert (tmp_path / "1").read_bytes() == (tmp_path / "2").read_bytes()
