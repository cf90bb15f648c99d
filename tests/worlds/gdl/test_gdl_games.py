"""GDL games as state machines and as worlds."""

import re

import pytest
from rulesheets import AUCTION, CLOCK, CORRIDOR, STICKS, game_of

import rulescout
from rulescout import InputError
from rulescout.core import limits
from rulescout.worlds.gdl.world import GdlWorld

WAITER = "(role r) (legal r wait) (goal r 100)"


def test_a_match_move_by_move():
    game = game_of(STICKS)
    assert game.legal(game.initial) == [["(take 1)", "(take 2)"], ["noop"]]
    state = game.next(game.initial, ["(TAKE  2)", "(noop)"])
    assert game.fluents(state) == ["(sticks 5)", "(turn second)"]
    assert (game.terminal(state), game.goals(state)) == (False, [100, 0])


def test_moves_must_be_legal_and_one_for_each_role():
    game = game_of(STICKS)
    with pytest.raises(
        InputError, match=re.escape("first may not play (take 3) now; its legal moves are (take 1)")
    ):
        game.next(game.initial, ["(take 3)", "noop"])
    with pytest.raises(InputError, match="one move for each role: first, second"):
        game.next(game.initial, ["(take 1)"])


def test_any_relation_can_be_asked_about():
    game = game_of(AUCTION)
    state = game.next(game.initial, ["(bid 1)", "(bid 3)", "(bid 1)"])
    assert game.facts("sum") == [("sum", "1"), ("sum", "2"), ("sum", "3")]
    assert game.holds(state, "matched") == [("matched", "a"), ("matched", "c")]
    assert game.holds(state, "(true (bid ?r 3))") == [("true", ("bid", "b", "3"))]
    assert game.holds(game.initial, "(next (bid a ?n))", ["(bid 2)"] * 3) == [("next", ("bid", "a", "2"))]
    with pytest.raises(InputError, match="depends on the state"):
        game.facts("matched")


def test_left_recursion_round_a_loop_comes_to_an_end():
    game = game_of(f"""{WAITER} terminal (road a b) (road b c) (road c a) (road d a)
        (<= (path ?x ?z) (path ?x ?y) (road ?y ?z)) (<= (path ?x ?y) (road ?x ?y))""")
    assert [atom[2] for atom in game.holds(game.initial, "(path d ?y)")] == ["a", "b", "c"]


def test_arithmetic_solves_for_any_one_unknown_and_knows_only_integers():
    game = game_of(f"""{WAITER} terminal (n 7) (n 0.5) (n seven)
        (<= (found ?a ?b ?c ?d) (n ?n) (+ ?a 2 ?n) (- 3 ?b ?n) (- ?c 1 ?n) (* ?n ?b ?d) (<= ?d ?b))""")
    assert game.facts("found") == [("found", "5", "-4", "8", "-28")]


def test_a_rulesheets_own_arithmetic_comes_first():
    assert game_of(f"{WAITER} terminal (+ 1 1 10) (<= (two ?x) (+ 1 1 ?x))").facts("two") == [("two", "10")]


def test_running_past_the_numeric_bound_is_an_error():
    game = game_of(f"{WAITER} (<= terminal over) (init (n 9))\n(<= (next (n ?y)) (true (n ?x)) (* ?x ?x ?y))")
    with pytest.raises(InputError, match=r":2: '\*' on 43046721 and 43046721 runs past the numeric bound"):
        game.playouts(1)


def test_numbers_beyond_the_first_grounding_stay_exact():
    world = GdlWorld(
        game_of(f"""(role r) (legal r wait) {CLOCK} (init (n 0)) (<= (next (n ?y)) (true (n ?x)) (+ ?x 40 ?y))
        (<= terminal (true (clock 20))) (<= (goal r ?g) (true (n ?x)) (* 35 20 ?most) (- ?x ?most ?g))""")
    )
    assert world.game.playouts(3) == (3, 60, [300])


def test_a_recursion_without_end_is_an_error(monkeypatch):
    monkeypatch.setattr(limits, "DERIVATIONS", 1000)
    with pytest.raises(InputError, match=":2: the recursion in 'n' does not come to an end"):
        game_of(f"{WAITER} terminal (n 0)\n(<= (n ?y) (n ?x) (+ ?x 1 ?y))").facts("n")


def test_a_goal_must_be_a_number():
    game = game_of("(role r) (legal r wait) terminal\n(goal r high)")
    with pytest.raises(InputError, match=re.escape(":2: the value in (goal r high) is not a whole number")):
        game.goals(game.initial)


def test_a_kif_file_makes_a_world(tmp_path):
    (file := tmp_path / "corridor.kif").write_text(CORRIDOR)
    world = rulescout.make(file)
    assert isinstance(world, rulescout.World)
    assert (world.actions, world.legal()) == (("left", "right", "take"), ["left", "right"])
    *_, seen = map(world.step, ["left", "left", "take", *["right"] * 4])
    assert (seen.outcome, seen.score, seen.tick) == ("win", 100, 7)
    assert world.step("left") == seen
    with pytest.raises(InputError, match="is a GDL game"):
        rulescout.learn(world)


def test_the_other_roles_repeat_with_the_seed():
    world, replies = GdlWorld(game_of(AUCTION), "B"), []
    for seed in [*range(9), 0]:
        world.reset(seed=seed), world.step("(bid 1)")
        replies.append(tuple(world.moves[0]))
    assert replies[0] == replies[-1] and len(set(replies)) > 3
    assert {moves[1] for moves in replies} == {"(bid 1)"}
