"""Strategies for games whose rules scout has to learn."""

from dataclasses import replace
from functools import cache

import rulescout
from rulescout.agents.strategies.learned.follower import Follower
from rulescout.agents.strategies.learned.intervention import check
from rulescout.agents.strategies.learned.steps import reasons_from
from rulescout.agents.view import Referee
from rulescout.rules.language import Phrase, Rule


@cache
def course():
    return rulescout.find_strategy("crypt", moves=300)


def test_each_step_names_its_rule_and_the_win_goes_without_it():
    strategy = course().strategy
    key, door = strategy.steps
    assert strategy.summary == "take key, then reach door, avoiding bat"
    assert key.serves == 2 and "when hero touches key: key vanishes, key +1" in key.why
    assert "win when no door is left" in door.why
    assert key.check.startswith("with key taken away, the win goes")
    assert door.check.startswith("with that rule struck out, the win goes")


def test_a_step_that_the_model_can_do_without_is_said_to_be_needless():
    rulebook, wins = course().rulebook, [episode for episode in course().episodes if episode.won]
    key = reasons_from(rulebook, wins[0].observations[:1])["take key"]
    unlocked = Rule(("hero",), "runs into", ("door",), (Phrase("vanishes", other=True),))
    lax = replace(rulebook, rules=(*rulebook.rules, unlocked))
    assert check(lax, rulescout.make("crypt").actions, key, wins).startswith("not needed in the model")


def test_the_stored_strategy_wins_unseen_levels(tmp_path):
    assert course().mastered
    assert {episode.level for episode in course().episodes[-4:]} == {3, 4}
    course().strategy.save(tmp_path / "s.json")
    assert rulescout.run_strategy("crypt", rulescout.load_strategy(tmp_path / "s.json"), level=4).won


def test_without_its_first_step_the_strategy_does_not_go_for_the_key():
    def first_goal(strategy):
        referee = Referee(rulescout.make("crypt"), [3], None, 0)
        follower = Follower(strategy, referee.view.actions, course().rulebook, 0, 100)
        follower.begin(referee.view.reset(3))
        follower.act()
        return follower.intent.aim and follower.intent.aim.sought

    strategy = course().strategy
    assert first_goal(strategy) == {"key"}
    assert not first_goal(replace(strategy, steps=strategy.steps[1:]))


def test_the_log_says_what_was_tried_why_and_what_it_showed():
    found = next(tried for tried in course().experiments if "key vanishes" in tried.showed)
    assert (found.model, found.goal, found.why) == (
        "physics",
        "affordances of an entity",
        "they have never met",
    )
    assert "hero runs into key" in found.tried
    assert course().experiments[0].goal == "effect of an action"
