"""Best-first search that favours situations it has seldom been in.

It plans for one draw of the game's chances. A sibling's luck is the same, so it cannot pick a lucky branch.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import numba
import numpy as np
from numba import types

from rulescout.core.kernel import Words, kernel, typed_entry
from rulescout.core.observation import LOSE, RUNNING, WIN
from rulescout.core.simulator import KEY, OBJECTS, STEP, WORDS, Key, Objects, Step, clone, header, reseed
from rulescout.plan.containers import ENTRY, SLOT, pop, push, slot_of, table_length
from rulescout.plan.guide import GUIDE, Guide, appraise

NODE = np.dtype(
    [("situation", "i8"), ("value", "f4"), ("progress", "f4")]
    + [(name, "i4") for name in ("parent", "action", "depth", "start", "visits")],
    align=True,
)

# In steps of the guide, the cost of a move.
_MOVE = 0.3
# When the task is to stay alive: how long a stay is tried at each place, and what a tick of it is worth.
_LONGEST_STAY = 300
_TICK = 0.5
_THRONG = 1000  # Words.
ANY_VALUE = -1e300
WON, ADVANCED, SPENT, EXHAUSTED = range(4)


class Node(Protocol):
    situation: int
    value: float
    progress: float
    parent: int
    action: int
    depth: int
    start: int  # Where its state lies in the arena.
    visits: int  # How often its situation had been expanded when it was queued.


class Limits(NamedTuple):
    steps: int
    seed: int
    margin: int
    """A state counts as a goal only if the player can outlive it by this many ticks."""
    draws: int
    """A move must be survived under this many draws of chance. The plan goes on from the last."""
    hasty: bool
    """Stop at the first progress, since chance will spoil a longer plan."""


class Plan(NamedTuple):
    actions: Words
    goal: int
    """How many of the actions lead to the goal. The rest only show that it can be survived."""
    value: float
    end: int
    steps: int


class _Choice(NamedTuple):
    """A node to make for, and a later one that shows how to outlive it, or else how long to stay there."""

    merit: float
    progress: float
    node: int
    witness: int
    stay: int


_LIMITS = numba.typeof(Limits(0, 0, 0, 0, False))
_ROWS = types.int32[:, ::1]


@kernel
def _merit(node: Node) -> float:
    return node.value - _MOVE * node.depth


@kernel
def _priority(node: Node) -> float:
    """The cost of visits grows faster than their number, so that a deep dead end is soon left."""
    return node.visits * (1 + node.visits / 8) - _merit(node)


@kernel
def _better(one: _Choice, other: _Choice) -> _Choice:
    return other if other.merit > one.merit else one


@kernel
def _outlived(nodes: Sequence[Node], witness: int, margin: int, leap: float) -> _Choice:
    """The node that `witness` outlives by `margin`. Progress that is lost again meanwhile does not count."""
    index = witness
    for _ in range(margin):
        index = nodes[index].parent
    loss = min(0.0, nodes[witness].progress - nodes[index].progress)
    return _Choice(_merit(nodes[index]) + leap * loss, nodes[index].progress + loss, index, witness, 0)


@kernel
def surcharge(root: Words, state: Words) -> int:
    """How many more steps one counts as, once things have bred far beyond what its budget reckoned with."""
    return int(10 * (max(0, header(state).used - header(root).used) // _THRONG) ** 2)


@kernel
def _stay(step: Step, tables: Words, root: Words, state: Words, guide: Guide) -> tuple[float, int, int]:
    """Do nothing for as long as that can be survived. Returns its worth, the safe ticks and its cost."""
    ticks, steps, unharmed, score = 0, 0, 0, header(state).score
    while ticks < _LONGEST_STAY and header(state).outcome == RUNNING and not header(state).full:
        step(tables, state, guide.idle)
        ticks, steps = ticks + 1, steps + 1 + surcharge(root, state)
        unharmed += unharmed + 1 == ticks and header(state).score >= score and header(state).outcome != LOSE
    if header(state).outcome == LOSE:
        return _TICK * unharmed, unharmed, steps
    return _TICK * _LONGEST_STAY + guide.greed * min(0, header(state).score - score), ticks, steps


@kernel
def _try(step: Step, tables: Words, source: Words, state: Words, action: int, seed: int, draws: int) -> int:
    """Make a move under each draw, until it loses. Returns the steps taken."""
    for draw in range(draws):
        clone(source, state)
        reseed(state, seed + draw)
        step(tables, state, action)
        if header(state).outcome == LOSE:
            return draw + 1
    return draws


@kernel
def _footprint(state: Words) -> int:
    """The words that a state takes in the arena. Each begins at a multiple of eight bytes."""
    return (header(state).used + 1) // 2 * 2


@kernel
def _trace(nodes: Sequence[Node], index: int, path: Words) -> None:
    for depth in range(nodes[index].depth - 1, -1, -1):
        path[depth], index = nodes[index].action, nodes[index].parent


@typed_entry((STEP, KEY, OBJECTS, WORDS, WORDS, GUIDE, _LIMITS, WORDS, WORDS, WORDS, _ROWS))
def search(
    step: Step,
    key: Key,
    objects: Objects,
    tables: Words,
    root: Words,
    guide: Guide,
    limits: Limits,
    first: Words,
    actions: Words,
    arena: Words,
    rows: Words,
) -> Plan:
    """The best plan that begins with one of `first`. `arena` and `rows` are scratch space."""
    room = limits.steps + len(actions) + 1
    nodes: Any = np.empty(room, NODE)
    heap: Any = np.empty(room, ENTRY)
    known: Any = np.zeros(table_length(room), SLOT)
    visits: Any = np.zeros(table_length(room), SLOT)
    clone(root, arena)
    top = nodes[0]
    top.value, top.progress, top.situation = appraise(objects, tables, root, guide, rows)
    top.depth = top.start = top.visits = 0
    slot_of(known, key(tables, root)).count = 1
    push(heap, 0, 0.0, 0)
    count, queued, free, steps, deepest, end = 1, 1, _footprint(root), 0, 0, EXHAUSTED
    best = haven = _Choice(-np.inf, -np.inf, 0, 0, 0)
    while queued and end == EXHAUSTED:
        if steps >= limits.steps or free + (len(actions) + 1) * len(root) > len(arena):
            end = SPENT
            break
        index = int(np.int64(pop(heap, queued)))  # As wide as `count`, so that choices have one type.
        parent, visited = nodes[index], slot_of(visits, nodes[index].situation)
        if visited.count > parent.visits:
            parent.visits = visited.count
            push(heap, queued - 1, _priority(parent), index)
            continue
        visited.count, queued, source = visited.count + 1, queued - 1, arena[parent.start :]
        if guide.idle >= 0 and visited.count == 1 and (index or guide.idle in first):
            state = arena[free : free + len(root)]
            clone(source, state)
            reseed(state, limits.seed)
            worth, safe, taken = _stay(step, tables, root, state, guide)
            steps += taken
            if safe >= limits.margin:
                stay = min(safe // 2, _LONGEST_STAY // 8)
                haven = _better(haven, _Choice(_merit(parent) + worth, 0.0, index, index, stay))
        for action in actions if index else first:
            state, node = arena[free : free + len(root)], nodes[count]
            steps += _try(
                step, tables, source, state, action, limits.seed + parent.depth * limits.draws, limits.draws
            )
            steps += surcharge(root, state)
            if header(state).outcome == LOSE or header(state).full:
                continue
            node.parent, node.action, node.depth, node.start = index, action, parent.depth + 1, free
            if header(state).outcome == WIN:
                node.value, best, end = np.inf, _Choice(np.inf, 0.0, count, count, 0), WON
                break
            twin = slot_of(known, key(tables, state))
            if twin.count == index + 1:  # A move that changes nothing outlives its parent for ever.
                best = _better(best, _outlived(nodes, index, 0, guide.leap))
            if twin.count:
                continue
            twin.count = count + 1
            node.value, node.progress, node.situation = appraise(objects, tables, state, guide, rows)
            node.visits = slot_of(visits, node.situation).count
            push(heap, queued, _priority(node), count)
            deepest = count if node.depth > nodes[deepest].depth else deepest
            if node.depth >= limits.margin:
                best = _better(best, _outlived(nodes, count, limits.margin, guide.leap))
            count, queued, free = count + 1, queued + 1, free + _footprint(state)
        if end != WON and limits.hasty and best.progress > top.progress:
            end = ADVANCED
    if haven.stay and end != WON:
        best = haven
    witness = best.witness if best.merit > -np.inf else deepest
    path = np.full(nodes[witness].depth + best.stay, guide.idle, np.int32)
    goal, value = nodes[best.node].depth + best.stay, np.float64(nodes[best.node].value)
    _trace(nodes, witness, path)  # Last, since a record does not keep its array alive.
    return Plan(path, goal, ANY_VALUE if best.stay else value, end, steps)


@typed_entry((STEP, OBJECTS, WORDS, WORDS, GUIDE, WORDS, types.int64, types.int64, _ROWS))
def rehearse(
    step: Step,
    objects: Objects,
    tables: Words,
    root: Words,
    guide: Guide,
    plan: Words,
    goal: int,
    seed: int,
    rows: Words,
) -> float:
    """The value at a plan's goal under a fresh draw of chances: infinite if it wins or loses on the way."""
    state, value = np.empty_like(root), 0.0
    clone(root, state)
    reseed(state, seed)
    for made in range(len(plan) + 1):
        if header(state).outcome == WIN:
            return np.inf
        if header(state).outcome == LOSE:
            return -np.inf
        if made == goal:
            value = appraise(objects, tables, state, guide, rows).value
        if made < len(plan):
            step(tables, state, plan[made])
    return value
