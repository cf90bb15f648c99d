"""The papers' own agents, and the points that rank them."""

from types import SimpleNamespace

import pytest
from lessons import Corridor, sentences

import rulescout
from rulescout.agents import fma, miner
from rulescout.agents.view import Referee
from rulescout.core.simulator import header_of
from rulescout.learning.bases.forward import SENSORS, Gain, Move
from rulescout.learning.bases.hierarchy import KnowledgeBase, WeightedRule
from rulescout.learning.bases.simulator import Approximation
from rulescout.rules.parser import parse
from rulescout.studies.evaluating.points import award, formula_one

ROOM = "####### #.....# #.H.l.# #.....# #..f..# #.....# #######"
# The flag is 29 moves away, beyond the depth of any rollout.
MAZE = f"{'#' * 16} #H{'.' * 13}# {'#' * 13}l.# #f{'.' * 13}# {'#' * 16}"


def taught(agent, world, moves, levels=(0,)):
    referee = Referee(world, levels, moves, 0)
    model = agent.learn(referee.view, moves, 0)
    assert referee.moves == moves
    return model, referee.trace


def played(agent, world, model, level, seed=0):
    referee = Referee(world, [level], 400, seed)
    agent.play(referee.view, model, level, seed)
    return referee.trace.episodes[0]


@pytest.mark.parametrize("agent", [fma, miner])
def test_it_learns_in_a_room_and_crosses_a_maze(agent):
    world = Corridor(ROOM, MAZE)
    model, _ = taught(agent, world, 1600)
    episode = played(agent, world, model, 1)
    assert episode.won
    assert episode.actions == played(agent, world, model, 1).actions


def test_fma_revises_its_belief_about_a_wall_that_it_has_never_seen():
    world = Corridor("..... ..H.. ..f.. ..... .....", "....... ....... .H#.f.. ....... .......")
    model, _ = taught(fma, world, 1000)
    lines = model.lines()
    assert all(played(fma, world, model, 1, seed).won for seed in range(3))
    assert model.lines() == lines


def imagined(picture, stride):
    def base(*rules):
        return KnowledgeBase(SENSORS, [WeightedRule(tuple(when.items()), then, 1) for when, then in rules])

    steps = {"right": (stride, 0), "left": (-stride, 0), "up": (0, -stride), "down": (0, stride)}
    movement = base(*(({"action": action}, Move(*step)) for action, step in steps.items()))
    score = base(({"right": "flag", "action": "right"}, Gain(5)))
    approximation = Approximation(rulescout.ForwardModel(movement, score, base(), {}), Corridor.actions)

    def after(actions):
        state, simulator = approximation.load(Corridor(picture).reset()), approximation.simulator
        for action in actions.split():
            simulator.step(simulator.tables, state, Corridor.actions.index(action))
        return header_of(state).score, simulator.key(simulator.tables, state)

    return after


def test_fast_forward_crosses_a_cell_in_one_step():
    assert imagined("H..f", stride=0.1)("right right right")[0] == 5


def test_two_ways_to_one_place_are_one_state():
    after = imagined("... ... ..H", stride=1)
    assert after("up left") == after("left up") != after("up up")


def test_the_miners_rulebook_can_be_read_and_its_planned_play_beats_its_random_play():
    rules, trace = taught(miner, Corridor(ROOM), 1600)
    assert parse(str(rules)) == rules
    assert {
        "hero moves one cell in the direction pressed (up, left, down, right)",
        "except into wall: it is blocked",
        "when hero touches lava: lose",
        "when hero touches flag: win",
    } <= set(sentences(rules))
    early, late = trace.episodes[:10], trace.episodes[-10:]
    assert sum(e.won for e in late) > sum(e.won for e in early)


def test_agents_that_tie_share_the_better_place():
    assert award({"a": 3, "b": 5, "c": 3, "d": 0}) == {"a": 18, "b": 25, "c": 18, "d": 12}
    assert award({str(n): -n for n in range(11)})["10"] == 0


def test_points_go_by_mean_score_in_each_game():
    episodes = [("x", "a", 9), ("x", "a", 0), ("x", "b", 5), ("y", "a", 1), ("y", "b", 0)]
    results = [SimpleNamespace(game=game, agent=agent, score=score) for game, agent, score in episodes]
    assert formula_one(results) == {"x": {"a": 18, "b": 25}, "y": {"a": 25, "b": 18}}
