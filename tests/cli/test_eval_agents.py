"""`eval` with the papers' agents, alone and together."""

import json

import pytest

QUICK = ("--moves", "400", "--episodes", "1", "--jobs", "1")


def test_each_agent_of_several_plays_as_it_does_alone(command):
    def episodes(*agents):
        lines = map(json.loads, command("eval", "crypt", *QUICK, "--json", *agents)[1].splitlines())
        return [(e["agent"], e["level"], e["score"], e["moves"], e["learn_moves"], e["error"]) for e in lines]

    together = episodes("--agent", "fma,miner", "--agent", "random")
    assert [e[0] for e in together] == ["fma", "fma", "miner", "miner", "random", "random"]
    assert [e[-2:] for e in together] == [(400, None)] * 4 + [(0, None)] * 2
    assert together[2:4] == episodes("--agent", "miner")


def test_several_agents_get_formula_one_points(command):
    *_, title, header, game, total = command("eval", "crypt", *QUICK, "--agent", "fma,random")[1].splitlines()
    assert (title, header.split()) == ("Formula-1 points, by mean score", ["game", "fma", "random"])
    assert "25" in game.split()
    assert total.split()[1:] == game.split()[1:]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["fma,minor"], "nearest valid word is 'miner'"), (["fma", "--true-model"], "a search of its own")],
)
def test_a_bad_choice_of_agent_is_named(command, arguments, cause):
    status, _, err = command("eval", "crypt", "--agent", *arguments)
    assert (status, cause in err) == (2, True)
