"""The strategy learner on GDL games."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from variants import course, variant

import rulescout
from rulescout.agents.strategies.given.domain import Domain
from rulescout.agents.strategies.given.lifting import Deed, lift
from rulescout.agents.strategies.given.lore import Lore
from rulescout.agents.strategies.given.proofs import Prover, Theory
from rulescout.agents.strategies.log import MODELS
from rulescout.core.kif import parse_rulesheet, parse_term
from rulescout.studies.scrambling import scrambled

GAMES = "ford", "stalkers", "barrow"
STORED = Path(__file__).parents[1] / "stored" / "format1.strategy.json"


def words(strategy):
    return [step.words for step in strategy.steps]


def test_the_rules_alone_show_the_board_its_pieces_and_its_limits():
    domain = Domain(variant("ford").rulesheet)
    assert (domain.avatar, len(domain.exits), domain.steps["(walk north)"]) == ("tinker", 28, (0, -1))
    assert [piece for piece, kind in domain.kinds.items() if kind == "river"] == [f"river{n}" for n in "1234"]
    assert (domain.clock, domain.vital) == ((("hour", "?"), 40), (("lives", "tinker", "?"), 0))
    assert sorted(domain.pickups) == ["cord", "door", "kettle", "shears"]
    assert {"Goal: be at inn", "Functional: at, beats, peril"} <= set(course("ford").analysis)


def test_influences_tell_armour_from_a_weapon():
    domain, flags = Domain(variant("barrow").rulesheet), ["(wears mail)", "(wields blade)", "(bagged crown)"]
    assert domain.among(domain.on_avatar, flags) == ("(wears mail)",)
    assert domain.among(domain.on_points["wight"], flags) == ("(wields blade)",)


def test_facts_that_turn_into_each_other_are_a_cycle():
    flip = "(role tinker) (init day) (<= (next night) (true day)) (<= (next day) (true night))"
    assert Domain(variant("ford", "(role tinker)", flip).rulesheet).cycles == [{"day", "night"}]


def test_a_proof_names_the_facts_that_it_used_through_recursion_and_negated_moves():
    rules = """(<= (linked ?a ?b) (true (road ?a ?b)))
        (<= (linked ?a ?c) (linked ?a ?b) (true (road ?b ?c)) (not (does me rest)))"""
    facts = [parse_term(f"(road {a} {b})") for a, b in ("ab", "bc", "ca", "xy")]
    theory, wanted = Theory(parse_rulesheet(rules)), ("linked", "a", "c")
    assert Prover(theory, facts, ("does", "me", "walk")).prove(wanted)[wanted][0].facts == set(facts[:2])
    assert not Prover(theory, facts, ("does", "me", "rest")).prove(wanted)


@pytest.mark.parametrize("name", GAMES)
def test_a_bundled_game_is_mastered_and_its_last_moves_score_100(name):
    game, trials = rulescout.GdlGame(name), course(name).trials
    assert course(name).mastered and len(trials) <= 5
    assert [(trial.score, trial.by_strategy) for trial in trials[-2:]] == [(100, True)] * 2
    state = game.initial
    for move in trials[-1].moves:
        state = game.next(state, [move])
    assert game.terminal(state) and game.goals(state) == [100]


@pytest.mark.parametrize("name", GAMES)
def test_names_numerals_and_the_order_of_rules_do_not_matter(name):
    learned = rulescout.find_strategy(rulescout.GdlGame(scrambled(variant(name).rulesheet, 0)))
    assert learned.mastered
    assert sorted(s.verb for s in learned.strategy.steps) == sorted(
        s.verb for s in course(name).strategy.steps
    )


def test_every_state_costs_a_move_in_a_counted_trial():
    game, stepped = rulescout.GdlGame("stalkers"), []
    step = game.next
    game.next = lambda state, moves: stepped.append(moves[0]) or step(state, moves)
    trials = rulescout.find_strategy(game).trials
    assert stepped == [move for trial in trials for move in trial.moves]


def test_a_loss_names_the_threat_and_experiments_go_from_the_bottom_up():
    learned = course("ford")
    assert "a threat; still to learn about: (lash door cord)" in learned.trials[0].ending
    second = [tried for tried in learned.experiments if tried.trial == 2]
    assert [tried.goal for tried in second[:2]] == ["applicability", "contextual conditions"]
    assert MODELS[second[-1].goal] == "strategy"
    assert "(lash door cord) gives (packed raft)" in second[0].showed


def test_a_strategy_is_a_network_with_no_unused_step_and_no_coordinates():
    strategy = course("ford").strategy
    assert "kettle" not in str(strategy)
    lash = words(strategy).index("(lash door cord)") + 1
    assert {step.words for step in strategy.steps if step.serves == lash} == {"take door", "take cord"}
    assert strategy.steps[strategy.steps[lash - 1].serves - 1].targets == ("river",)


def test_a_thing_stumbled_on_is_credited_to_itself_and_left_out():
    learned = rulescout.find_strategy(variant("ford", "(at kettle 3 3)", "(at kettle 3 2)"))
    assert "by chance, reaching kettle gives (packed kettle)" in learned.experiments[0].showed
    assert "take kettle" not in words(learned.strategy)


def test_one_flare_is_kept_until_both_wolves_have_gathered():
    (blow,) = (step for step in course("stalkers").strategy.steps if step.verb == "defeat")
    assert (blow.targets, blow.means) == (("wolf1", "wolf2"), "(toss ?dir 2)")


def test_a_strategy_runs_on_another_board_and_is_no_replay():
    moved = variant("ford", "(at door 1 1)", "(at door 3 4)", "(at inn 7 2)", "(at inn 7 4)")
    trial = rulescout.run_strategy(moved, course("ford").strategy)
    assert trial.won and trial.moves != course("ford").trials[-1].moves


def test_a_strategy_without_one_of_its_tasks_fails():
    strategy = course("ford").strategy
    steps = tuple(replace(step, serves=None) for step in strategy.steps if step.verb != "do")
    assert not rulescout.run_strategy("ford", replace(strategy, steps=steps)).won


def test_a_game_that_cannot_be_won_is_not_mastered():
    learned = rulescout.find_strategy(variant("ford", "(beats raft river)", ""), trials=4)
    assert (learned.mastered, learned.strategy, learned.verdict) == (
        False,
        None,
        "No strategy after 4 trials.",
    )


def test_a_trial_that_does_not_end_says_so():
    endless = variant(
        "ford",
        "(<= terminal (true (hour 40)))",
        "",
        "(<= home ",
        "(<= home (true (packed inn)) ",
        "(lives tinker 0)) mishap",
        "(lives tinker 1)) mishap",
    )
    assert "had not ended after 500 moves" in rulescout.find_strategy(endless, trials=1).trials[0].ending


def test_a_thing_that_is_taken_twice_is_one_step():
    domain = Domain(variant("barrow").rulesheet)
    take = Deed("reach", ("blade",), "", set(), {"(wields blade)"}, {"(at blade)"})
    blow = Deed("defeat", ("wight",), "(go ?dir)", {"(wields blade)"}, set(), set())
    steps = lift(domain, Lore(), [take, take, blow], lambda steps: True)
    assert [step.words for step in steps] == ["take blade", "defeat wight by walking into it", "reach stair"]


def test_a_strategy_saves_and_loads(tmp_path):
    course("barrow").strategy.save(tmp_path / "s.json")
    assert rulescout.load_strategy(tmp_path / "s.json") == course("barrow").strategy


def test_a_strategy_of_format_1_still_wins():
    strategy = rulescout.load_strategy(STORED)
    assert "(lash door cord)" in words(strategy)
    assert rulescout.run_strategy("ford", strategy).score == 100


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda stored: stored.pop("strategy_format"), "has no 'strategy_format'"),
        (lambda stored: stored.update(strategy_format=2), "strategy format 2, which needs a newer"),
        (lambda stored: stored["steps"][1].update(verb="fly"), r"'fly' - at `\$.steps\[1\].verb`"),
        (lambda stored: stored["steps"][1].update(serves=1), "step 2 must serve a later step"),
        (lambda stored: stored["steps"][0].update(words="\x1b[2J"), "step 1 holds a control character"),
        (lambda stored: stored.update(rules=["(role a)", "(init"]), "s.json: is damaged: rules:2"),
        (lambda stored: stored["lore"].update(rousing=["a b"]), "s.json: is damaged: 'a b' is not one term"),
    ],
)
def test_a_damaged_strategy_is_refused_with_the_place(tmp_path, change, cause):
    stored = json.loads(STORED.read_text())
    change(stored)
    (tmp_path / "s.json").write_text(json.dumps(stored))
    with pytest.raises(rulescout.InputError, match=cause):
        rulescout.load_strategy(tmp_path / "s.json")


@pytest.mark.parametrize(
    "name",
    [
        "escape-6-3-target",
        "escape-9-1-target",
        "wargame-6-1-source-2",
        "wargame-6-2-target",
        "mrogue-8-1-source",
        "differing-10-2-source",
        "differing-10-4-source",
        "differing-10-6-source",
    ],
)
def test_it_masters_a_variant_of_the_papers_games(name, shared):
    file = shared("gdl") / "games" / f"{name}.kif"
    assert rulescout.find_strategy(file).mastered
