"""Best-first search for puzzles, led by how seldom each object has lain where it now lies.

It is in the manner of best-first width search (Lipovetzky and Geffner, "Best-first width search: exploration
and exploitation in classical planning", 2017), with counts in place of first sightings. A state's stage is
its score and how many there are of each kind. Counts are kept stage by stage, so each advance starts afresh,
and a greedy dead end grows stale while an earlier stage still has something new to offer.
"""

from typing import Any, NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray

from rulescout.core.kernel import Words, kernel, typed_entry
from rulescout.core.observation import WIN
from rulescout.core.simulator import KEY, OBJECTS, STEP, WORDS, Key, Objects, Step, clone, header, mix
from rulescout.plan.containers import ENTRY, SLOT, pop, push, slot_of, table_length
from rulescout.plan.influence import NO_INFLUENCE
from rulescout.plan.rollouts import DICE, ROWS, Dice, branch, goes_on, roll
from rulescout.plan.terrain import Terrain, cell_of

NODE = np.dtype(
    [("layout", "i8"), ("novelty", "f4"), ("gains", "f4")]
    + [(name, "i4") for name in ("parent", "action", "depth", "start")]
)

# Counts share a small table, which stays in the processor's cache. A clash only makes a fact seem less new.
_FACTS = 1 << 18
# Priorities are in doublings of a count. A move costs this much.
_MOVE = 0.01
_LONGEST_WAIT = 40
# A state of this many words, or with this many objects to watch, counts as one step more.
_HEAVY, _CROWDED = 500, 50


class Leaning(NamedTuple):
    """What a search looks at, and how much it cares."""

    ground: Terrain
    watched: NDArray[np.bool_]
    worth: NDArray[np.float64]
    """For each kind, the progress that one more of it stands for. Any gain in score counts as 1."""
    hauls: Words
    """[kind, cell]: how many pushes such an object is from where it should be."""
    greed: float
    """What a unit of progress is worth."""
    haste: float
    """What a push is worth."""
    staged: bool
    """Whether counts are kept stage by stage. If not, trinkets picked up on the way make nothing new."""
    idle: int
    """The move with which to let things come to rest after each other move, or -1 to go straight on."""


class Finding(NamedTuple):
    path: Words
    """The way to a win, or else to the most progress."""
    won: bool
    steps: int


_LEANING = numba.typeof(
    Leaning(NO_INFLUENCE.ground, NO_INFLUENCE.cargo, np.empty(0), NO_INFLUENCE.hauls, 0.0, 0.0, True, 0)
)


@kernel
def _size_up(leaning: Leaning, rows: Words, score: float) -> tuple[int, int, float]:
    """Hashes of the stage and of the layout, which leaves out the avatar's place, and the state's promise."""
    stage, layout, promise = mix(int(score) * 4099 + rows[0, 0]), 0, 0.0
    for row in range(1, len(rows)):
        kind, cell = rows[row, 0], cell_of(leaning.ground, rows[row, 1], rows[row, 2])
        stage += mix(~kind)
        layout += mix((kind << 32) + cell)
        promise += leaning.greed * leaning.worth[kind] - leaning.haste * leaning.hauls[kind, cell]
    return stage * leaning.staged, stage + layout, promise


@kernel
def _sighted(counts: Words, fact: int) -> int:
    at = mix(fact) & (_FACTS - 1)
    counts[at] += 1
    found: int = counts[at]
    return found


@kernel
def _rarest(leaning: Leaning, rows: Words, stage: int, counts: Words) -> float:
    """Count each object's place once more, and return the logarithm of the least count."""
    least = 1 << 30
    for row in range(len(rows)):
        cell = cell_of(leaning.ground, rows[row, 1], rows[row, 2])
        least = min(least, _sighted(counts, stage + (rows[row, 0] << 32) + cell))
    return float(np.log2(least))


@kernel
def _settle(step: Step, key: Key, tables: Words, state: Words, spare: Words, idle: int) -> int:
    """Wait until nothing moves, and say how many ticks that took."""
    for waited in range(_LONGEST_WAIT):
        clone(state, spare)
        step(tables, spare, idle)
        if not goes_on(state) or key(tables, spare) == key(tables, state):
            return waited
        clone(spare, state)
    return _LONGEST_WAIT


@typed_entry((STEP, KEY, OBJECTS, WORDS, WORDS, WORDS, _LEANING, WORDS, ROWS, numba.int64, DICE))
def delve(
    step: Step,
    key: Key,
    objects: Objects,
    tables: Words,
    root: Words,
    moves: Words,
    leaning: Leaning,
    arena: Words,
    scratch: Words,
    most: int,
    dice: Dice,
) -> Finding:
    """Search for about `most` steps, or until `arena` is full of states."""
    room = min(most, len(arena) // header(root).used) + len(moves) + 1
    nodes: Any = np.zeros(room, NODE)
    heap: Any = np.empty(room, ENTRY)
    known: Any = np.zeros(table_length(room), SLOT)
    situations, counts = known.copy(), np.zeros(_FACTS, np.int32)
    spare = np.empty_like(root)
    clone(root, arena)
    slot_of(known, key(tables, root)).count = 1
    push(heap, 0, 0.0, 0)
    count, queued, free, steps = 1, 1, (header(root).used + 1) // 2 * 2, 0.0
    best, highest, won = 0, -np.inf, False
    while queued and not won and steps < most:
        if count + len(moves) > room or free + (len(moves) + 1) * len(root) > len(arena):
            break
        index, first = pop(heap, queued), roll(dice, len(moves))
        parent, queued = nodes[index], queued - 1
        for turn in range(len(moves)):
            state, node = arena[free : free + len(root)], nodes[count]
            node.parent, node.action, node.start = index, moves[(first + turn) % len(moves)], free
            branch(arena[parent.start :], state, dice)
            step(tables, state, node.action)
            waited = _settle(step, key, tables, state, spare, leaning.idle) if leaning.idle >= 0 else 0
            node.depth = parent.depth + 1 + waited
            steps += (1 + waited + (leaning.idle >= 0)) * (1 + header(state).used / _HEAVY)
            if header(state).outcome == WIN:
                best, won = count, True
                break
            if not goes_on(state):
                continue
            twin = slot_of(known, key(tables, state))
            if twin.count:
                continue
            twin.count = 1
            rows = scratch[: objects(tables, state, leaning.watched, scratch)]
            steps += len(rows) / _CROWDED
            stage, node.layout, promise = _size_up(leaning, rows, header(state).score)
            node.gains = parent.gains + np.sign(header(state).score - header(arena[parent.start :]).score)
            promise += leaning.greed * node.gains - _MOVE * node.depth
            # A walk that changes nothing is as new as its layout, or as the ground that it reaches.
            place = cell_of(leaning.ground, rows[0, 1], rows[0, 2])
            node.novelty = (
                parent.novelty if node.layout == parent.layout else _rarest(leaning, rows, stage, counts)
            )
            node.novelty *= _sighted(counts, stage - 1 - place) > 1
            situation = slot_of(situations, mix(node.layout + place))
            situation.count += 1
            push(heap, queued, node.novelty + np.log2(situation.count) - promise, count)
            if promise > highest:
                best, highest = count, promise
            count, queued, free = count + 1, queued + 1, free + (header(state).used + 1) // 2 * 2
    path = np.full(nodes[best].depth, leaning.idle, np.int32)
    while best:
        path[nodes[nodes[best].parent].depth], best = nodes[best].action, nodes[best].parent
    return Finding(path, won, int(steps))
