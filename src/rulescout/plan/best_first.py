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
    + [(name, "i4") for name in ("parent", "action", "depth", "start", "visits", "pad")]
)

# In steps of the guide: the cost of a move, and of having been in a situation once more.
_MOVE = 0.3
_VISIT = 1.0
# When the task is to stay alive: how long a stay is tried at each place, and what a tick of it is worth.
_LONGEST_STAY = 300
_TICK = 0.5
_ANY = 1e300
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


_LIMITS = numba.typeof(Limits(0, 0, 0, 0, False))
_ROWS = types.int32[:, ::1]


@kernel
def _ancestor(nodes: Sequence[Node], index: int, generations: int) -> int:
    for _ in range(min(generations, nodes[index].depth)):
        index = nodes[index].parent
    return index


@kernel
def _merit(node: Node) -> float:
    return node.value - _MOVE * node.depth


@kernel
def _staleness(visits: int) -> float:
    """It grows faster than the visits, so that a deep dead end is soon left."""
    return _VISIT * visits * (1 + visits / 8)


@kernel
def _stay(step: Step, tables: Words, state: Words, idle: int, seed: int) -> tuple[int, int]:
    """Do nothing for as long as that can be survived. Returns the ticks, and those before the first harm."""
    reseed(state, seed)
    ticks, unharmed, score = 0, 0, header(state).score
    while ticks < _LONGEST_STAY and header(state).outcome == RUNNING and not header(state).full:
        step(tables, state, idle)
        ticks += 1
        unharmed += unharmed + 1 == ticks and header(state).score >= score and header(state).outcome != LOSE
    return ticks, unharmed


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
    seen, top = appraise(objects, tables, root, guide, rows), nodes[0]
    top.value, top.progress, top.situation = seen
    top.depth = top.start = top.visits = 0
    slot_of(known, key(tables, root)).count = 1
    push(heap, 0, 0.0, 0)
    count, queued, free, steps = 1, 1, (header(root).used + 1) // 2 * 2, 0
    best, witness, deepest, end = -1, 0, 0, EXHAUSTED
    haven, shelter, stay = -1, -np.inf, 0
    while queued and end == EXHAUSTED:
        if steps >= limits.steps or free + (len(actions) + 1) * len(root) > len(arena):
            end = SPENT
            break
        index = pop(heap, queued)
        parent, queued = nodes[index], queued - 1
        visited = slot_of(visits, parent.situation)
        if visited.count > parent.visits:
            parent.visits = visited.count
            push(heap, queued, _staleness(visited.count) - _merit(parent), index)
            queued += 1
            continue
        visited.count += 1
        if guide.idle >= 0 and visited.count == 1 and (index or guide.idle in first):
            state = arena[free : free + len(root)]
            clone(arena[parent.start :], state)
            score = header(state).score
            ticks, unharmed = _stay(step, tables, state, guide.idle, limits.seed)
            steps += ticks
            merit = parent.value + _TICK * unharmed - _MOVE * parent.depth
            if header(state).outcome != LOSE:
                merit += _TICK * (_LONGEST_STAY - unharmed) + guide.greed * min(
                    0, header(state).score - score
                )
                unharmed = ticks
            if merit > shelter and unharmed >= limits.margin:
                haven, shelter, stay = index, merit, unharmed
        for action in actions if index else first:
            state = arena[free : free + len(root)]
            for draw in range(limits.draws):
                clone(arena[parent.start :], state)
                reseed(state, limits.seed + parent.depth * limits.draws + draw)
                step(tables, state, action)
                steps += 1
                if header(state).outcome == LOSE:
                    break
            if header(state).outcome == LOSE or header(state).full:
                continue
            node = nodes[count]
            node.parent, node.action, node.depth, node.start = index, action, parent.depth + 1, free
            if header(state).outcome == WIN:
                best, witness, end = count, count, WON
                node.value = np.inf
                break
            twin = slot_of(known, key(tables, state))
            if twin.count:
                # A move that changes nothing shows that the parent can be outlived for ever.
                if twin.count == index + 1 and (best < 0 or _merit(parent) > _merit(nodes[best])):
                    best = witness = index
                continue
            twin.count = count + 1
            node.value, node.progress, node.situation = appraise(objects, tables, state, guide, rows)
            node.visits = slot_of(visits, node.situation).count
            push(heap, queued, _staleness(node.visits) - _merit(node), count)
            if node.depth > nodes[deepest].depth:
                deepest = count
            if node.depth >= limits.margin:
                safe = _ancestor(nodes, count, limits.margin)
                if best < 0 or _merit(nodes[safe]) > _merit(nodes[best]):
                    best, witness = safe, count
            count, queued, free = count + 1, queued + 1, free + (header(state).used + 1) // 2 * 2
        if end != WON and limits.hasty and best >= 0 and nodes[best].progress > top.progress:
            end = ADVANCED
    if best < 0:
        best, witness = 0, deepest
    goal, value = nodes[best].depth, float(nodes[best].value)
    if haven >= 0 and end != WON:
        witness, stay = haven, min(stay // 2, _LONGEST_STAY // 8)
        goal, value = nodes[haven].depth + stay, -_ANY
    path = np.full(nodes[witness].depth + stay * (end != WON), guide.idle, np.int32)
    for depth in range(nodes[witness].depth - 1, -1, -1):
        path[depth], witness = nodes[witness].action, nodes[witness].parent
    return Plan(path, goal, value, end, steps)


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
