import gc
import types

import numpy as np
import pytest

import rulescout
from rulescout.agents.runs import explore
from rulescout.agents.scout import Scout
from rulescout.agents.view import OutOfMovesError, Referee


def reachable(*roots):
    """All data that references lead to, closures included. Modules and classes are code, and not followed."""
    found, waiting = {}, list(roots)
    while waiting:
        thing = waiting.pop()
        if id(thing) in found or isinstance(thing, type | types.ModuleType):
            continue
        found[id(thing)] = thing
        if isinstance(thing, types.FunctionType):
            waiting += thing.__closure__ or ()
        elif not type(thing).__module__.startswith("numba"):
            waiting += [thing.base] if isinstance(thing, np.ndarray) else gc.get_referents(thing)
    return found


def test_an_agent_cannot_reach_the_description_the_state_or_the_simulator():
    world = rulescout.make("crypt")
    referee = Referee(world, [0, 1], moves=100, first_seed=0)
    scout = Scout(referee.view.actions)
    explore(referee.view, scout, lambda: None)
    ours, theirs = reachable(referee.view, scout, referee.view.reset(0)), reachable(world)
    assert id(world) in reachable(referee)
    assert not [thing for thing in ours.values() if type(thing).__module__.startswith("rulescout.worlds")]
    assert not [ours[key] for key in ours.keys() & theirs.keys() if isinstance(ours[key], np.ndarray)]
    assert {name for name in dir(referee.view) if name[0] != "_"} == {"actions", "levels", "reset", "step"}


def test_an_agent_is_not_told_of_kinds_that_it_has_not_seen():
    referee = Referee(rulescout.make("snowball"), [0], moves=1, first_seed=0)
    assert set(referee.view.reset(0).kinds) == {"wall", "drift", "yeti", "child"}


def test_an_agent_gets_no_other_level_no_seed_and_no_extra_move():
    referee = Referee(rulescout.make("crypt"), [0], moves=1, first_seed=0)
    view = referee.view
    view.levels = (0, 3)
    with pytest.raises(rulescout.InputError, match="level 3"):
        view.reset(3)
    with pytest.raises(TypeError):
        view.reset(0, 7)
    view.reset(0)
    view.step("nil")
    with pytest.raises(OutOfMovesError):
        view.step("nil")
