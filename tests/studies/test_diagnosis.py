from dataclasses import replace

import numpy as np
from lessons import Corridor, learned

import rulescout
from rulescout.core.trace import Trace
from rulescout.studies.evaluating.diagnosis import blind_spots, diagnose
from rulescout.studies.replays import rerun


def walked(world, *moves):
    return rerun(world, 0, 0, moves)


def test_rules_that_foresee_a_whole_win_put_the_blame_on_the_planner():
    world = rulescout.make("warren")
    found = diagnose(world, learned("warren"), Trace(world.actions), rerun(world, 3, 0, ["nil"]))
    assert found == ("planner", "the rules foresee a whole win")


def test_a_rulebook_without_a_rule_is_blind_to_its_event():
    world, rules = rulescout.make("warren"), learned("warren")
    win = rulescout.play(world, rules, level=0)
    assert blind_spots(rules, world.actions, win) == []
    assert blind_spots(replace(rules, endings=()), world.actions, win) == ["the win"]


def test_a_danger_that_the_lesson_never_met_is_a_failure_of_exploration():
    world = Corridor("H..l")
    lesson = Trace(world.actions, [walked(world, "right", "right", "left", "left")])
    found = diagnose(world, rulescout.learn(lesson), lesson, walked(world, "right", "right", "right"))
    assert found == ("exploration", "one more episode would have taught the loss")


def test_what_no_rule_can_say_is_a_failure_of_the_language():
    class Cursed(Corridor):
        """The third step to the left is fatal."""

        def reset(self, level=0, seed=0):
            self.lefts = 0
            return super().reset(level, seed)

        def step(self, action):
            self.lefts += action == "left"
            return replace(super().step(action), outcome="lose" if self.lefts == 3 else "running")

    world = Cursed("...H...")
    lost = walked(world, *np.tile(["right", "left"], 3).tolist())
    lesson = Trace(world.actions, [walked(world, *["nil"] * 9, "right", "left", "left", "nil", "left")])
    assert diagnose(world, rulescout.learn(lesson), lesson, lost) == ("language", "no rule fits the loss")
