"""Beam search for games of momentum, where the task is to get far in one direction and stay alive.

A node holds several states, which differ as the model may be wrong. It dies if any of them does.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numba
import numpy as np
from numba import types
from numpy.typing import NDArray

from rulescout.core.kernel import Words, kernel, typed_entry
from rulescout.core.observation import LOSE, WIN
from rulescout.core.simulator import (
    OBJECTS,
    STEP,
    WORDS,
    Objects,
    Simulator,
    Step,
    clone,
    header,
    header_of,
    mix,
)

_ROWS = types.int32[:, ::1]
_CROWD = 3


class Course(NamedTuple):
    across: int
    along: int
    """The way to go, each -1, 0 or 1."""
    finish: int
    """How far that way the known world ends."""
    floor: int
    """The avatar is lost below this line."""
    hold: int = 4
    """How many ticks an action is held."""
    depth: int = 24
    width: int = 72


@kernel
def _varied(order: NDArray[np.int64], places: NDArray[np.int64], width: int) -> int:
    """Move the best nodes that are not alike to the front, and count them.

    Only a few may share a spot, or be equally far. Otherwise a doomed leap would fill the whole beam.
    """
    kept = 0
    for node in order:
        crowd, level, place = 0, 0, places[node]
        for at in range(kept):
            other = places[order[at]]
            near = abs(other[0] - place[0]) < 8 and abs(other[1] - place[1]) < 3
            level += abs(other[3] - place[3]) < 8
            crowd += _CROWD if other[2] == place[2] else near
        if crowd < _CROWD and 3 * level < width and kept < width:
            order[kept], kept = node, kept + 1
    return kept


@typed_entry(
    (STEP, OBJECTS, WORDS, _ROWS, numba.typeof(Course(0, 0, 0, 0)), WORDS, types.boolean[::1], _ROWS)
)
def _search(
    step: Step,
    objects: Objects,
    tables: Words,
    roots: Words,
    course: Course,
    actions: Words,
    wanted: NDArray[np.bool_],
    rows: Words,
) -> tuple[Words, float]:
    room = course.width * len(actions)
    states = np.empty((2, room, *roots.shape), np.int32)
    parents = np.zeros((course.depth, room, 2), np.int32)
    merits, places = np.zeros(room), np.zeros((2, room, 4), np.int64)
    states[1, 0] = roots
    beam, best, best_depth, best_merit = np.zeros(1, np.int64), 0, 0, -np.inf
    for depth in range(course.depth):
        now, count = depth & 1, 0
        for parent in beam:
            for action in actions:
                merit, place = np.inf, places[now, count]
                for copy in range(len(roots) - 1, -1, -1):
                    state = states[now, count, copy]
                    clone(states[1 - now, parent, copy], state)
                    for _ in range(course.hold):
                        step(tables, state, action)
                    objects(tables, state, wanted, rows)
                    gone = rows[0, 0] < 0 or rows[0, 2] > course.floor or header(state).outcome == LOSE
                    far = rows[0, 1] * course.across + rows[0, 2] * course.along
                    if header(state).outcome == WIN:
                        far = course.finish
                    merit = -np.inf if gone else min(merit, far)
                    if gone:
                        break
                if merit > -np.inf:
                    x, y, before = rows[0, 1], rows[0, 2], places[1 - now, parent]
                    # Two nodes are alike if they are in nearly one place and came there at nearly one speed.
                    place[2] = mix(
                        (x // 6 << 48) + (y // 3 << 32) + ((x - before[0]) // 3 << 16) + (y - before[1]) // 2
                    )
                    place[0], place[1], place[3], merits[count] = x, y, merit, merit
                    parents[depth, count, 0], parents[depth, count, 1] = parent, action
                    count += 1
        if not count:
            break
        order = np.argsort(-merits[:count], kind="mergesort")
        best, best_depth, best_merit = order[0], depth + 1, merits[order[0]]
        if best_merit >= course.finish:
            break
        beam = order[: _varied(order, places[now], course.width)]
    plan = np.empty(best_depth, np.int32)
    for depth in range(best_depth - 1, -1, -1):
        best, plan[depth] = parents[depth, best, 0], parents[depth, best, 1]
    return plan, best_merit


class Route(NamedTuple):
    actions: Words
    """Each is to be held for the course's `hold`."""
    safe: bool
    """Whether it was survived for as far as the search could see."""
    reach: float
    """How far along the course it leads."""


def find_route(simulator: Simulator, states: list[Words], course: Course, actions: list[int]) -> Route:
    """The way that gets furthest from all of `states`. Among equals, earlier `actions` are preferred."""
    used = min(len(states[0]), (max(header_of(state).used for state in states) + 129) // 2 * 2)
    roots, rows = np.array([state[:used] for state in states]), np.empty((simulator.most, 3), np.int32)
    shared = simulator.step, simulator.objects, simulator.tables, roots, course
    plan, merit = _search(
        *shared, np.array(actions, np.int32), np.zeros(len(simulator.kinds), np.bool_), rows
    )
    return Route(plan, merit >= course.finish or len(plan) == course.depth, merit)


def preferred(actions: Sequence[str], course: Course) -> list[int]:
    """Actions named for directions, those that lead along the course first, and the simpler before others."""
    ways = {"left": -course.across, "right": course.across, "up": -course.along, "down": course.along}
    merits = [sum(ways.get(part, 0) - 0.1 for part in action.split("+")) for action in actions]
    return sorted(range(len(actions)), key=lambda action: -merits[action])
