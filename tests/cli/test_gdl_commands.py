"""GDL games under search, and on the command line."""

import io
import json
from pathlib import Path

import pytest
from rulesheets import AUCTION, CLOCK, CORRIDOR, STICKS, game_of

from rulescout import InputError
from rulescout.plan.planners import PLANNERS
from rulescout.studies.gdl import search_baseline


@pytest.fixture
def run(command):
    for name, text in {"corridor": CORRIDOR, "sticks": STICKS}.items():
        Path(f"{name}.kif").write_text(text)
    return command


@pytest.mark.parametrize("planner", [name for name in PLANNERS if name != "patient"])
def test_each_planner_fetches_the_key_and_leaves(planner):
    assert search_baseline(game_of(CORRIDOR), planner=planner, steps=5000).won


def test_a_planner_that_expects_fixed_buttons_still_makes_only_legal_moves():
    game = game_of(CORRIDOR)
    state = game.initial
    for moves in search_baseline(game, planner="patient", steps=500).moves:
        assert moves[0] in game.legal(state)[0]
        state = game.next(state, moves)
    assert game.terminal(state)


@pytest.mark.parametrize("planner", ["scout", "breadth-first"])
def test_a_game_past_the_grounding_budget_is_still_won(planner):
    match = search_baseline(game_of(CORRIDOR, most_rules=0), planner=planner)
    assert match.actions == ["left", "left", "take", "right", "right", "right", "right"]


@pytest.mark.parametrize("most_rules", [10_000, 0], ids=["network", "ungrounded"])
def test_the_first_player_wins_seven_sticks_against_search(most_rules):
    game = game_of(STICKS, most_rules=most_rules)
    for role in game.roles:
        match = search_baseline(game, steps=2000, role=role, opponents="search")
        assert (match.moves[0], match.goals) == (["(take 1)", "noop"], [100, 0])


def test_at_an_auction_where_bids_cost_nothing_search_bids_highest():
    assert search_baseline(game_of(AUCTION), role="c").actions == ["(bid 3)"]


def test_with_no_win_to_be_had_search_takes_the_best_ending():
    game = game_of("""(role r) (legal r 20) (legal r 60) (legal r 40) (<= (next (got ?n)) (does r ?n))
        (<= terminal (true (got ?n))) (<= (goal r ?n) (true (got ?n)))""")
    match = search_baseline(game)
    assert (match.won, match.score) == (False, 60)


def test_a_win_that_lies_past_the_first_numeric_bound_is_found():
    game = game_of(f"""(role r) (legal r 0) (legal r 40) {CLOCK} (init (n 0)) (<= terminal (true (clock 6)))
        (<= (next (n ?y)) (true (n ?x)) (does r ?d) (+ ?x ?d ?y))
        (<= (goal r 100) (true (n ?x)) (* 6 40 ?x))""")
    assert search_baseline(game).actions == ["40"] * 6


def test_play_shows_the_moves_and_the_goals(run):
    status, out, _ = run("play", "sticks.kif", "--role", "second", "--opponents", "search", "--steps", "2000")
    assert (status, out.splitlines()[0]) == (0, "   1  first (take 1), second noop")
    assert out.splitlines()[-1] == "Lost as second after 5 moves; goals: first 100, second 0"
    facts = json.loads(run("play", "corridor.kif", "--true-model", "--json")[1])
    assert (facts["won"], facts["score"], facts["actions"][2]) == (True, 100, "take")


def test_a_person_plays_by_name_or_by_number(run, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("LEFT\njump\n1\ntake\n" + "right\n" * 3))
    assert json.loads(run("play", "corridor.kif", "--human", "--json")[1])["won"]


def test_eval_and_bench(run):
    out = run(
        "eval", "corridor.kif", "sticks.kif", "--true-model", "--episodes", "1", "--jobs", "1", "--json"
    )[1]
    assert [(line["game"], line["won"]) for line in map(json.loads, out.splitlines())] == [
        ("corridor", True),
        ("sticks", True),
    ]
    speed = json.loads(run("bench", "sticks.kif", "--seconds", "0", "--json")[1])
    assert (
        speed["engine"] == "network" and min(speed["steps_per_second"], speed["clone_steps_per_second"]) > 0
    )


def test_a_clock_with_no_limit_is_a_game_that_never_ends(run):
    Path("endless.kif").write_text(f"(<= terminal (true done)) (role r) (legal r a) (legal r b) {CLOCK}")
    status, _, err = run("play", "endless.kif")
    assert status == 2 and "endless.kif:1: the game never ends" in err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        *(
            (f"{verb} sticks.kif", "is a GDL game")
            for verb in ("learn", "mine", "eval", "playtest", "diff crypt")
        ),
        ("play sticks.kif --role frist", "unknown role 'frist'; the nearest valid word is 'first'"),
        ("play sticks.kif --opponents clever", "(kinds: random, search)"),
        ("play sticks.kif --movie a.gif", "takes no --movie"),
        ("play sticks.kif --planner mtcs", "the nearest valid word is 'mcts'"),
        ("play stick.kif", "no such file; the nearest is 'sticks.kif'"),
        ("play crypt --true-model --role first", "are for GDL games"),
        ("eval sticks.kif --true-model --levels 1", "only level 0"),
    ],
)
def test_what_cannot_be_done_is_said(run, arguments, message):
    status, _, err = run(*arguments.split())
    assert status == 2 and message in err


def test_a_fault_that_the_prover_meets_inside_a_search_is_reported():
    text = (
        "(role r) (legal r a) (<= terminal over) (init (n 9)) (<= (next (n ?y)) (true (n ?x)) (* ?x ?x ?y))"
    )
    with pytest.raises(InputError, match="numeric bound"):
        search_baseline(game_of(text, most_rules=0))
