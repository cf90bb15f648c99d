"""Hierarchical knowledge bases, and the forward model made of them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lessons import Corridor

import rulescout
from rulescout.learning.bases.extraction import extract
from rulescout.learning.bases.forward import SENSORS, Gain, Move
from rulescout.learning.bases.hierarchy import KnowledgeBase, WeightedRule

BIRDS = [
    {"bird": bird, "state": state, "does": does}
    for bird, state, does in [
        *[(bird, state, "flies") for bird in ("tit", "gull", "owl") for state in ("well", "old", "wet")],
        ("penguin", "well", "walks"),
        ("penguin", "old", "walks"),
        ("penguin", "rocket", "flies"),
    ]
]


def rule(conclusion, weight, **premise):
    return WeightedRule(tuple(premise.items()), conclusion, weight)


def said(base):
    return {(*(value for _, value in r.premise), r.conclusion) for r in base.rules}


def test_a_table_becomes_a_default_with_its_exceptions():
    base = rulescout.knowledge_base(BIRDS[:-1], "does")
    assert str(base) == "R1  flies [0.818]\nR2  bird penguin -> walks [1.000]"
    assert base.reason({"bird": "penguin", "state": "wet"}).conclusion == "walks"
    assert base.reason({"bird": "dodo"}).conclusion == "flies"


def test_step_1_weighs_each_state_alike_however_often_it_was_seen():
    rows = [{"s": 0, "out": "a"}] * 98 + [{"s": 1, "out": "b"}, {"s": 2, "out": "b"}]
    assert rulescout.knowledge_base(rows, "out").level(1) == [rule("b", pytest.approx(2 / 3))]


def test_step_2_keeps_the_heaviest_conclusion_and_any_that_ties():
    assert said(extract([], {(): {"a": 0.4, "b": 0.4, "c": 0.2}})) == {("a",), ("b",)}


def test_step_3_drops_an_exception_that_is_lighter_than_its_default():
    usual = {(n,): {"a": 1.0} for n in range(4)}
    assert said(extract(["s"], usual | {(9,): {"b": 0.7, "a": 0.3}})) == {("a",)}
    assert said(extract(["s"], usual | {(9,): {"b": 0.9, "a": 0.1}})) == {("a",), (9, "b")}


def test_step_4_keeps_a_rule_that_repeats_the_default_only_as_a_needed_exception():
    weights = {(x, y): {"a": 0.7, "b": 0.3} for x in "pqrs" for y in "1234"}
    weights |= {("z", y): {"b": 1.0} for y in "123"} | {("z", "4"): {"a": 1.0}}
    assert said(extract(["x", "y"], weights)) == {("a",), ("z", "b"), ("z", "4", "a")}


def test_step_5_filters_exceptions_that_name_no_action():
    assert said(rulescout.knowledge_base(BIRDS[:-1], "does", action="state")) == {("flies",)}


def test_merging_keeps_the_smaller_weight_and_both_sides_of_a_conflict():
    one = KnowledgeBase(["x"], [rule("a", 0.9), rule("b", 1.0, x=1)])
    merged = one.merge(KnowledgeBase(["y"], [rule("a", 0.6), rule("c", 0.5), rule("c", 0.8, y=1)]))
    assert merged.level(1) == [rule("a", 0.6), rule("c", 0.5)]
    assert merged.reason({"x": 1, "y": 1}) == rule("b", 1.0, x=1)


def test_revision_adds_an_exception_and_later_exchanges_it():
    base, owl = rulescout.knowledge_base(BIRDS[:-1], "does"), {"bird": "owl", "state": "old"}
    assert base.revise(owl, "flies") is None
    assert base.revise(owl, "sleeps") == "added"
    assert base.revise(owl, "walks") == "exchanged"
    assert base.level(3) == [rule("walks", 1.0, **owl)]
    assert base.reason({"bird": "owl", "state": "well"}).conclusion == "flies"


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.dictionaries(st.tuples(*[st.integers(0, 2)] * 3), st.sampled_from("abc"), min_size=1))
def test_after_revision_a_base_agrees_with_any_table(table):
    rows = [dict(zip("xyz", state, strict=True)) for state in table]
    base = rulescout.knowledge_base(
        [row | {"out": out} for row, out in zip(rows, table.values(), strict=True)], "out"
    )
    for row, out in zip(rows, table.values(), strict=True):
        base.revise(row, out)
    assert [base.reason(row).conclusion for row in rows] == list(table.values())


def test_bad_tables_and_states_are_refused():
    with pytest.raises(rulescout.InputError, match="nearest valid word is 'does'"):
        rulescout.knowledge_base(BIRDS, "dose")
    with pytest.raises(rulescout.InputError, match="row 12"):
        rulescout.knowledge_base([*BIRDS, {"does": "sings"}], "does")
    with pytest.raises(rulescout.InputError, match="lacks state"):
        rulescout.knowledge_base(BIRDS, "does").revise({"bird": "owl"}, "walks")
    assert rulescout.knowledge_base([], "does").reason({}) is None


def sensing(action, **beside):
    return dict.fromkeys(SENSORS) | beside | {"action": action}


def test_the_three_bases_of_a_room():
    model = rulescout.approximate(
        Corridor("####### #.....# #.H.l.# #.....# #.f...# #.....# #######"), moves=2000
    )
    assert model.movement.reason(sensing("left")).conclusion == Move(-1, 0)
    assert model.movement.reason(sensing("left", left="wall")).conclusion == Move(0, 0)
    assert model.winning.reason(sensing("right", right="lava")).conclusion == "lose"
    assert model.winning.reason(sensing("down", below="flag", left="lava")).conclusion == "win"
    assert str(model.score) == "R1  score +0 [1.000]"


def test_a_surprise_revises_a_copy_and_not_the_model():
    model = rulescout.approximate(Corridor("..... ..H.. ....."), moves=300)
    world, copy = Corridor("..... ..Ha. .....", deadly="a"), model.copy()
    assert copy.revise(world.reset(), "right", world.step("right"))
    assert copy.winning.reason(sensing("right", right="acid")).conclusion == "lose"
    assert model.winning.reason(sensing("right", right="acid")).conclusion == "running"


def test_an_empty_trace_gives_empty_bases():
    assert str(rulescout.approximate(rulescout.Trace(("up",))).score) == "(no rules)"


def test_figure_1_on_butterflies(gvgai):
    world = rulescout.make(gvgai / "games" / "butterflies.txt")
    ways = {"above": "up", "below": "down", "left": "left", "right": "right"}
    figure = {(Gain(0),), *(("butterfly", action, Gain(2)) for action in ways.values())}
    # A side's rule is missing from a run that caught too many pairs of butterflies there.
    bases = [rulescout.approximate(world, [1], 30_000, seed).score for seed in range(3)]
    assert set().union(*map(said, bases)) == figure
    for base in bases:
        assert 0.85 < base.level(1)[0].weight < 0.95
        assert all(ways[r.premise[0][0]] == r.premise[1][1] and r.weight > 0.9 for r in base.level(3))
