"""Best-first search for a game of one player and no chance, led by how seldom a state's atoms have met.

A state is as new as the rarest pair of its atoms of which one has just become true (Lipovetzky and Geffner,
"Best-first width search", 2017, with counts in place of first sightings). No state is dropped, so given the
steps it finds a win if there is one. It needs no objects or map.
"""

from dataclasses import replace
from typing import Any, NamedTuple

import numba
import numpy as np
from numba import types
from numpy.typing import NDArray

from rulescout.core.kernel import Words, kernel, typed_entry
from rulescout.core.observation import RUNNING, WIN
from rulescout.core.simulator import (
    ATOMS,
    KEY,
    LEGAL,
    STEP,
    WORDS,
    Atoms,
    Key,
    Legal,
    Simulator,
    Step,
    clone,
    header,
    header_of,
    mix,
)
from rulescout.plan.budget import Budget
from rulescout.plan.containers import ENTRY, SLOT, pop, push, slot_of
from rulescout.plan.rollouts import DICE, ROWS, Dice, after, dice_of, legal_moves, roll, room_for

# The first search borrows this many moves' steps, and a later one waits until it has saved so many.
_BORROWED, _SAVED = 50, 10
_MOST_WORDS, _MOST_NODES = 1 << 26, 1 << 22
# Counts share a table. A clash only makes a pair seem less new.
_PAIRS, _MARKS = 1 << 22, 1 << 14
_MOST_PARTNERS = 128
# Priorities are in doublings of a count. These are the worth of a point of score and the cost of a move.
_POINT, _MOVE = 0.02, 0.01

_NODE = np.dtype([("parent", "i4"), ("action", "i4"), ("depth", "i4")])
_CURSOR = np.dtype([("count", "i4"), ("queued", "i4"), ("best", "i4"), ("merit", "f8")], align=True)


class _Search(NamedTuple):
    """A search that can be taken up again."""

    cursor: NDArray[np.void]
    nodes: NDArray[np.void]
    heap: Any
    known: Any
    counts: Words
    marks: NDArray[np.int64]
    """The atoms of the state being expanded, and those of the first, each placed by its hash."""
    atoms: NDArray[np.int64]
    moves: Words


def _search(nodes: int, atoms: int, actions: int) -> _Search:
    return _Search(
        np.zeros(1, _CURSOR), np.zeros(nodes, _NODE), np.empty(nodes, ENTRY),
        np.zeros(2 << nodes.bit_length(), SLOT), np.zeros(_PAIRS, np.int32), np.zeros((2, _MARKS), np.int64),
        np.empty(atoms, np.int64), np.empty(actions, np.int32),
    )  # fmt: skip


@kernel
def _merit(state: Words) -> float:
    """An ending with some score is better than a hope, and a hope is better than an ending with none."""
    top = header(state)
    if top.outcome == RUNNING:
        return 1 - 1 / (2 + max(top.score, 0) + top.tick / 1e6)
    return np.inf if top.outcome == WIN else top.score


@kernel
def _mark(search: _Search, row: int, count: int, stamp: int) -> None:
    for atom in search.atoms[:count]:
        search.marks[row, atom & (_MARKS - 1)] = atom + stamp


@kernel
def _rarest(search: _Search, count: int, parent: int) -> int:
    """Count the state's pairs once more, and return the least count.

    Atoms of the first state, most of which never change, are partners only as a set.
    """
    atoms, partners, lasting, least = search.atoms, 0, 0, 1 << 30
    for at in range(count):
        if search.marks[1, atoms[at] & (_MARKS - 1)] == atoms[at]:
            lasting += atoms[at]
        else:
            atoms[at], atoms[partners], partners = atoms[partners], atoms[at], partners + 1
    partners = min(partners, _MOST_PARTNERS)
    for atom in atoms[:count]:
        if search.marks[0, atom & (_MARKS - 1)] != atom + parent:
            for at in range(partners + 1):
                pair = mix(atom + (atoms[at] if at < partners else lasting)) & (_PAIRS - 1)
                search.counts[pair] += 1
                least = min(least, search.counts[pair])
    return least


@typed_entry((STEP, LEGAL, KEY, ATOMS, WORDS, ROWS, numba.typeof(_search(1, 1, 1)), types.int64, DICE))
def _widen(
    step: Step,
    legal: Legal,
    key: Key,
    atoms: Atoms,
    tables: Words,
    states: Words,
    search: _Search,
    steps: int,
    dice: Dice,
) -> bool:
    """Search on from `states[0]` for about `steps` steps, and say whether the search is over."""
    at, nodes, moves = search.cursor[0], search.nodes, search.moves
    if not at.count:
        slot_of(search.known, key(tables, states[0])).count = 1
        _mark(search, 1, atoms(tables, states[0], search.atoms), 0)
        push(search.heap, 0, 0.0, 0)
        at.count, at.queued, at.merit = 1, 1, -np.inf
    while steps > 0:
        if not at.queued or at.count + len(moves) > len(states) or at.merit == np.inf:
            return True
        parent, at.queued = pop(search.heap, at.queued), at.queued - 1
        _mark(search, 0, atoms(tables, states[parent], search.atoms), parent)
        choices = legal(tables, states[parent], moves)
        first, steps = roll(dice, choices), steps - max(choices, 1)
        for turn in range(choices):
            state, node = states[at.count], nodes[at.count]
            node.parent, node.action, node.depth = (
                parent,
                moves[(first + turn) % choices],
                nodes[parent].depth + 1,
            )
            clone(states[parent], state)
            step(tables, state, node.action)
            twin = slot_of(search.known, key(tables, state))
            if twin.count or header(state).full:
                continue
            if _merit(state) > at.merit:
                at.best, at.merit = at.count, _merit(state)
            if header(state).outcome == RUNNING:
                rarity = np.log2(_rarest(search, atoms(tables, state, search.atoms), parent))
                push(
                    search.heap,
                    at.queued,
                    rarity + _MOVE * node.depth - _POINT * header(state).score,
                    at.count,
                )
                at.queued += 1
            twin.count, at.count = 1, at.count + 1
    return False


class Width:
    def __init__(self, seed: int, budget: Budget) -> None:
        self._dice, self._budget, self._saved = dice_of(seed), budget, _BORROWED - 1
        self._plan = np.empty(0, np.int32)

    def choose(self, simulator: Simulator, state: Words) -> int:
        self._saved += 1
        end = header_of(after(simulator, state, self._plan, self._dice))
        if end.outcome != WIN and (self._saved >= _SAVED or not len(self._plan)):
            plan, merit = self._search(simulator, state)
            if end.outcome == RUNNING or merit > end.score:
                self._plan = plan
        action = self._plan[0] if len(self._plan) else legal_moves(simulator, state)[0]
        self._plan = self._plan[1:]
        return int(action)

    def _search(self, simulator: Simulator, state: Words) -> tuple[Words, float]:
        budget, self._saved = replace(self._budget, steps=self._budget.steps * self._saved), 0
        room = min(budget.steps, _MOST_NODES, _MOST_WORDS // len(state)) + 2 * len(simulator.actions)
        search, states = _search(room, simulator.most, len(simulator.actions)), room_for(room, state)
        states[0, : len(state)] = state
        model = simulator.step, simulator.legal, simulator.key, simulator.atoms, simulator.tables
        for steps in budget.slices():
            if _widen(*model, states, search, steps, self._dice):
                break
        node, path = search.cursor["best"][0], []
        while node:
            node, action, _ = search.nodes[node].item()
            path.append(action)
        return np.array(path[::-1], np.int32), float(search.cursor["merit"][0])
