"""Games and rulebooks drawn at random, run with bounds checks, and the faults that they have found."""

import random

import numpy as np
import pytest
from drawn import HERO
from invented_rules import rulebook_text, rulesheet_text
from oracles import ByEngine
from rulesheets import game_of

import rulescout
from rulescout import Episode, Object, Observation, Trace
from rulescout.core.simulator import header_of
from rulescout.rules.model import simulate
from rulescout.rules.parser import parse
from rulescout.studies.lessons import play_by_rules
from rulescout.studies.playtesting.players import until


def test_any_rulebook_reads_back_and_keeps_within_its_state():
    world = rulescout.make("crypt")
    for seed in range(60):
        rules = parse(rulebook_text(seed))
        assert parse(str(rules)) == rules, seed
        model, start = simulate(rules, world.actions, world.reset(seed % 5, 0))
        fenced = np.append(start, np.full(64, 77, np.int32))
        for action in random.Random(seed).choices(range(len(world.actions)), k=40):
            model.step(model.tables, fenced[: len(start)], action)
        assert header_of(fenced).used <= len(start) and (fenced[len(start) :] == 77).all(), seed


def test_the_network_of_any_rulesheet_agrees_with_the_prover():
    for seed in range(4):
        game, chance = game_of(rulesheet_text(seed)), random.Random(seed)
        network, state = ByEngine(game), game.initial
        while not game.terminal(state):
            moves = [chance.choice(own) for own in game.legal(state)]
            after = game.next(state, moves)
            assert (network.legal(state), network.next(state, moves)) == (game.legal(state), after), seed
            assert (network.terminal(after), network.goals(after)) == (
                game.terminal(after),
                game.goals(after),
            )
            state = after


def test_scout_plays_on_a_rulebook_that_speaks_of_sides():
    text = f"{HERO}bat stays still\neach hero, when bat is just above it: score -1"
    episode = play_by_rules(rulescout.make("crypt"), parse(text), 0, 0, steps=50, watch=until(5))
    assert len(episode.actions) == 5


def test_a_score_or_a_step_of_any_size_is_learned_as_a_rulebook_that_reads_back_and_runs():
    def moment(tick):
        things = [Object(0, "hero", tick % 2, 0), Object(1, "bolt", 5000 * tick, 1)]
        return Observation.of(things, width=200_000, height=2, avatar=0, tick=tick, score=8e9 * tick)

    episode = Episode(0, 0, [moment(tick) for tick in range(31)], ["right", "left"] * 15)
    rules = rulescout.learn(Trace(("left", "right"), [episode]))
    assert parse(str(rules)) == rules and rules.motion_of["bolt"].speed == 1000
    model, state = simulate(parse(f"{rules}\neach hero: score +8000000000"), ("left", "right"), moment(0))
    model.step(model.tables, state, 1)
    assert header_of(state).score >= 8e9


def walk(kind="bat", action="right", clock=1):
    """The hero and another kind step right twenty times."""
    things = ([Object(0, "hero", x, 0), Object(1, kind, x, 2)] for x in range(21))
    seen = [Observation.of(now, width=30, height=3, avatar=0, tick=now[0].x * clock) for now in things]
    return Trace(("left", "right"), [Episode(0, 0, seen, [action] * 20)])


def test_a_trace_that_keeps_no_clock_teaches_the_same():
    assert rulescout.learn(walk(clock=0)) == rulescout.learn(walk())


@pytest.mark.parametrize(
    ("trace", "cause"),
    [
        (walk(kind="the edge"), "may not be called 'the edge'"),
        (walk(action="rihgt"), "unknown action 'rihgt'"),
    ],
    ids=["kind", "action"],
)
def test_a_trace_that_no_rulebook_could_describe_is_refused(trace, cause):
    with pytest.raises(rulescout.InputError, match=cause):
        rulescout.learn(trace)


@pytest.mark.parametrize("space", ["  ", "\t", "\xa0"])
def test_any_space_may_part_the_words_of_a_rulebook(space):
    text = f"{HERO}when hero touches the edge: health points -1"
    assert parse(text.replace(" ", space)) == parse(text)
