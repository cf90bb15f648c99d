"""The network gives what the prover does, and both give what another reasoner recorded."""

from random import Random

import pytest
from oracles import ByEngine, disagreements, oracle
from rulesheets import AUCTION, CLOCK, CORRIDOR, STICKS, game_of

from rulescout import GdlGame, InputError

# Links are switched on and off, and current flows along them, round loops too.
CIRCUIT = f"""(role r) {CLOCK} (wire a b) (wire b c) (wire c d) (wire d b) (wire c e) (wire e c)
(init (on a b))
(<= (legal r (switch ?x ?y)) (wire ?x ?y))
(<= (next (on ?x ?y)) (does r (switch ?x ?y)) (not (true (on ?x ?y))))
(<= (next (on ?x ?y)) (true (on ?x ?y)) (not (does r (switch ?x ?y))))
(live a) (<= (live ?y) (live ?x) (true (on ?x ?y)))
(<= (next (glows ?x)) (will ?x)) (will a) (<= (will ?y) (will ?x) (next (on ?x ?y)))
(<= (legal r (touch ?x)) (live ?x) (not (live e)))
(<= terminal (true (clock 30)))
(<= (goal r 100) (live d)) (<= (goal r 0) (not (goal r 100)))
"""
ODDITIES = f"""(role r) {CLOCK} (init wall) (init (box (pair 1 x))) (n 1) (n 0.5) (n x) (n -3)
(<= (next ?any) (true ?any) (lasts ?any)) (lasts wall)
(<= (next (box (pair ?b ?a))) (true (box (pair ?a ?b))) (true wall))
(<= (legal r (pick ?n)) (n ?n) (true (clock ?t)) (not (> ?n ?t)) (not (+ ?n 4 ?t)) (not undefined))
(<= (next (picked ?m)) (does r (pick ?n)) (- 2 ?m ?n) (not (distinct ?n ?n)))
(<= terminal (true (clock 5))) (goal r 10) (<= (goal r 9) (true wall)) (<= (goal r 70) (true (picked 5)))
"""


def walks(game, count):
    chance = Random(0)
    for _ in range(count):
        state = game.initial
        while not game.terminal(state):
            moves = [chance.choice(own) for own in game.legal(state)]
            yield state, moves, (state := game.next(state, moves))


@pytest.mark.parametrize("most_rules", [10_000, 0], ids=["network", "ungrounded"])
@pytest.mark.parametrize("text", [CORRIDOR, STICKS, AUCTION, CIRCUIT, ODDITIES], ids=range(5))
def test_a_simulator_agrees_with_the_prover(text, most_rules):
    game = game_of(text, most_rules=most_rules)
    other = ByEngine(game)
    assert other.engine.grounded == bool(most_rules)
    for state, moves, after in walks(game, 20):
        assert (other.legal(state), other.next(state, moves)) == (game.legal(state), after)
        assert (other.terminal(after), other.goals(after)) == (game.terminal(after), game.goals(after))


@pytest.mark.parametrize("text", [CORRIDOR, STICKS, AUCTION, CIRCUIT, ODDITIES], ids=range(5))
def test_playouts_in_lanes_come_out_as_the_provers_do(text):
    fast, slow = game_of(text).playouts(20_000), game_of(text, most_rules=0).playouts(300)
    assert fast.moves / 20_000 == pytest.approx(slow.moves / 300, rel=0.05)
    assert [total / 20_000 for total in fast.totals] == pytest.approx([t / 300 for t in slow.totals], abs=7)


@pytest.mark.parametrize("sides", [1, 3, 5, 37])
def test_each_legal_move_is_as_likely_as_another(sides):
    faces = " ".join(f"(face {number})" for number in range(sides))
    game = game_of(f"""(role low) (role high) {faces} (legal high wait) (<= (legal low ?n) (face ?n))
        (<= (next (shows ?n)) (does low ?n)) (<= terminal (true (shows ?n)))
        (<= (goal low 1) (true (shows 0))) (<= (goal high 1) (true (shows {sides - 1})))""")
    played = game.playouts(400_001, seed=1)
    assert (played.begun, played.moves) == (400_001, 400_001)
    assert played.totals == pytest.approx([400_001 / sides] * 2, rel=0.03)
    assert game.playouts(1000, seed=2) == game.playouts(1000, seed=2)


@pytest.mark.parametrize("most_rules", [10_000, 0], ids=["network", "ungrounded"])
@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("(legal r wait)", ":2: the game never ends: terminal still does not hold after 10,000 moves"),
        ("(init young) (<= (legal r wait) (true young))", ":1: the game never ends: .* has no legal move"),
    ],
)
def test_a_game_without_an_end_is_found_out(rules, message, most_rules):
    with pytest.raises(InputError, match=message):
        game_of(f"(role r) {rules}\n(<= terminal (true done))", most_rules=most_rules).playouts(1)


@pytest.mark.parametrize(
    "name",
    [
        "ticTacToe", "3pttc", "blocker", "queens08lg", "ruleDepthLinear", "kitten_escapes_from_fire",
        "escape-9-1-target", "mrogue-6-1-target", "wargame-8-2-target",
    ],
)  # fmt: skip
def test_a_public_game_agrees_with_its_record(name, shared):
    game = GdlGame(shared("gdl") / "games" / f"{name}.kif")
    for player in (game, ByEngine(game)):
        assert not list(disagreements(player, oracle(shared("gdl"), name), most_states=100))
