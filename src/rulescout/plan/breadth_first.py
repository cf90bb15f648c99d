"""Breadth-first search over distinct states (Moore, "The shortest path through a maze", 1959).

It follows the shortest win that it finds, for as long as that still wins. Failing one, it steps toward the
nearest highest score. It takes one draw of chance for the truth, so it suits games that have none.
"""

from typing import Any, NamedTuple

import numba
import numpy as np
from numba import types
from numpy.typing import NDArray

from rulescout.core.kernel import Words, typed_entry
from rulescout.core.observation import WIN
from rulescout.core.simulator import KEY, LEGAL, STEP, WORDS, Key, Legal, Simulator, Step, clone, header
from rulescout.plan.budget import Budget
from rulescout.plan.containers import SLOT, slot_of
from rulescout.plan.rollouts import DICE, Dice, branch, dice_of, goes_on, legal_moves, roll, wins

_ARENA_WORDS = 1 << 26
_MOST_NODES = 1 << 20

NODE = np.dtype([("parent", "i4"), ("action", "i4"), ("start", "i4")])
CURSOR = np.dtype([("head", "i4"), ("count", "i4"), ("free", "i4"), ("best", "i4"), ("score", "f8")])


class Queue(NamedTuple):
    """A search that can be taken up again."""

    cursor: NDArray[np.void]
    nodes: NDArray[np.void]
    known: Any
    arena: Words


def _queue(nodes: int, arena: Words) -> Queue:
    return Queue(np.zeros(1, CURSOR), np.empty(nodes, NODE), np.zeros(2 << nodes.bit_length(), SLOT), arena)


_QUEUE = numba.typeof(_queue(1, np.empty(0, np.int32)))


@typed_entry((STEP, LEGAL, KEY, WORDS, WORDS, _QUEUE, WORDS, types.int64, DICE))
def _widen(
    step: Step,
    legal: Legal,
    key: Key,
    tables: Words,
    root: Words,
    queue: Queue,
    moves: Words,
    steps: int,
    dice: Dice,
) -> bool:
    """Search on for about `steps` steps, and say whether the search is over."""
    at, nodes, arena = queue.cursor[0], queue.nodes, queue.arena
    if not at.count:
        clone(root, arena)
        slot_of(queue.known, key(tables, root)).count = 1
        at.count, at.free, at.score, nodes[0].start = 1, (len(root) + 1) // 2 * 2, header(root).score, 0
    while steps > 0:
        crowded = at.count + len(moves) > len(nodes) or at.free + (len(moves) + 1) * len(root) > len(arena)
        if at.head == at.count or crowded:
            return True
        parent = arena[nodes[at.head].start :][: len(root)]
        choices, first = legal(tables, parent, moves), roll(dice, len(moves))
        for turn in range(choices):
            state, node = arena[at.free : at.free + len(root)], nodes[at.count]
            node.parent, node.action, node.start = at.head, moves[(first + turn) % choices], at.free
            branch(parent, state, dice)
            step(tables, state, node.action)
            if header(state).outcome == WIN:
                at.best = at.count
                return True
            if not goes_on(state):
                continue
            twin, score = slot_of(queue.known, key(tables, state)), header(state).score
            if twin.count:
                continue
            # Where nothing scores, the last state is the one that has survived longest.
            if score > at.score or score == at.score == header(root).score:
                at.best, at.score = at.count, score
            twin.count, at.count = 1, at.count + 1
            at.free += (header(state).used + 1) // 2 * 2
        at.head, steps = at.head + 1, steps - max(choices, 1)
    return False


class BreadthFirst:
    def __init__(self, seed: int, budget: Budget) -> None:
        self._dice, self._budget = dice_of(seed), budget
        self._arena, self._plan = np.empty(_ARENA_WORDS, np.int32), np.empty(0, np.int32)

    def choose(self, simulator: Simulator, state: Words) -> int:
        if not wins(simulator, state, self._plan, self._dice):
            self._plan = self._search(simulator, state)
        action = self._plan[0] if len(self._plan) else legal_moves(simulator, state)[-1]
        self._plan = self._plan[1:]
        return int(action)

    def _search(self, simulator: Simulator, state: Words) -> Words:
        moves = np.empty(len(simulator.actions), np.int32)
        queue = _queue(min(self._budget.steps, _MOST_NODES) + 2 * len(moves), self._arena)
        model = simulator.step, simulator.legal, simulator.key, simulator.tables
        for steps in self._budget.slices(len(self._plan)):
            if _widen(*model, state, queue, moves, steps, self._dice):
                break
        node, path = queue.cursor["best"][0], []
        while node:
            node, action, _ = queue.nodes[node].item()
            path.append(action)
        return np.array(path[::-1], np.int32)
