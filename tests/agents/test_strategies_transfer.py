"""A strategy carried from one GDL game to another."""

from dataclasses import replace
from pathlib import Path

import pytest
from variants import course, variant

import rulescout
from rulescout.agents.strategies.given.counterparts import counterparts
from rulescout.agents.strategies.given.domain import Domain
from rulescout.agents.strategies.given.lore import Lore, Method
from rulescout.studies.scrambling import scrambled

STORED = Path(__file__).parents[1] / "stored"
SLOW_WOLVES = "(bound ?x ?y ?x2 ?y2) (bound ?x2 ?y2 ?x3 ?y3)", "(bound ?x ?y ?x3 ?y3)"


def disguised(game):
    return rulescout.GdlGame(scrambled(game.rulesheet, 1))


def runs(learned):
    return [(trial.won, trial.by_strategy) for trial in learned.trials]


def at_once(learned):
    return runs(learned) == [(True, True)] * 2


@pytest.mark.parametrize("file", ["format1.strategy.json", "format1-rules.strategy.json"])
def test_a_stored_strategy_carries_over_to_other_things_under_other_names(file):
    target = disguised(variant("ford", "door", "table", "(at cord 1 4)", "(at cord 3 1)"))
    assert at_once(rulescout.find_strategy(target, rulescout.load_strategy(STORED / file)))


@pytest.mark.parametrize("name", ["ford", "stalkers", "barrow"])
def test_names_are_found_again_though_some_rules_differ(name):
    target = variant(
        name, "(init (hour 0))", "(init (hour 0)) (<= (early ?x) (true (at ?any ?x 1)) (true (hour 1)))"
    )
    assert at_once(rulescout.find_strategy(disguised(target), course(name).strategy))


def test_a_precedent_foretells_what_other_things_will_do():
    recipes = "(recipe door cord raft)", "(recipe kettle cord float) (recipe float door ferry)"
    target = variant("ford", *recipes, "(beats raft river)", "(beats ferry river)")
    learned = rulescout.find_strategy(target, course("ford").strategy)
    assert at_once(learned) and "(lash float door)" in str(learned.strategy)
    assert learned.analysis[-1] == "Carried over from ford: what to expect of lash, try; what does harm"


def test_pieces_go_by_what_the_rules_say_of_them_and_not_by_name():
    target = variant("barrow", "(armour mail) (weapon blade)", "(armour blade) (weapon mail)")
    pieces = counterparts(course("barrow").strategy, Domain(target.rulesheet)).pieces
    assert (pieces["mail"], pieces["blade"], pieces["wight"]) == (["blade"], ["mail"], ["wight"])


def test_credit_is_withdrawn_on_a_counterexample():
    """The precedent does not know that the shears are now too blunt."""
    blunt = (
        "(peril ?peril ?sort) (beats ?thing ?sort)",
        "(peril ?peril ?sort) (beats ?thing ?sort) (distinct ?thing shears)",
    )
    far = "(at kettle 3 3)", "(at kettle 5 1)", "(at shears 5 4)", "(at shears 5 3)"
    target = variant(
        "ford", *blunt, *far, "(beats shears thorns)", "(beats shears thorns) (beats kettle thorns)"
    )
    learned = rulescout.find_strategy(target, course("ford").strategy)
    assert learned.mastered and "take kettle" in str(learned.strategy)
    assert "credit for (packed shears) and (safe ?it) is withdrawn" in learned.experiments[0].showed


def test_a_running_strategy_allows_for_another_pace_and_keeps_nothing_of_it():
    strategy = course("stalkers").strategy
    before = repr(strategy.lore)
    assert rulescout.run_strategy(variant("stalkers", *SLOW_WOLVES), strategy).won
    assert repr(strategy.lore) == before


def test_a_draft_warns_of_what_was_seen_and_not_of_what_was_supposed():
    learned = rulescout.find_strategy(variant("stalkers", *SLOW_WOLVES), course("stalkers").strategy)
    assert at_once(learned) and "wolf1 chases 1 cell a move" in str(learned.strategy)


def test_a_strategy_that_loses_is_repaired():
    strategy = course("ford").strategy
    careless = replace(strategy, lore=replace(strategy.lore, harms=[]))
    learned = rulescout.find_strategy("ford", careless)
    assert runs(learned) == [(False, True), (True, True), (True, True)]
    assert learned.trials[0].ending.endswith("the strategy is repaired")


def test_a_false_belief_that_bars_its_own_test_is_set_aside():
    useless = Method("(lash door cord)", ("(packed cord)", "(packed door)"), ("(proud tinker)",))
    learned = rulescout.find_strategy("ford", replace(course("ford").strategy, lore=Lore([useless])), seed=1)
    assert learned.mastered and learned.trials[1].ending.endswith("what other games taught is set aside")


def test_a_strategy_that_knows_nothing_changes_nothing():
    learned = rulescout.find_strategy("stalkers", replace(course("stalkers").strategy, lore=Lore()))
    assert learned.trials == course("stalkers").trials
    assert learned.analysis[-1] == "Carried over from stalkers: nothing"


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("escape-9-1-source", "escape-9-1-target"),
        ("mrogue-6-3-source-1", "mrogue-6-3-target"),
        ("differing-10-7-source", "differing-10-7-target"),
    ],
)
def test_a_target_of_the_papers_games_is_won_at_once(source, target, shared):
    source, target = (shared("gdl") / "games" / f"{name}.kif" for name in (source, target))
    assert at_once(rulescout.find_strategy(target, rulescout.find_strategy(source).strategy))
