"""Breadth-first search that keeps the whole graph, tells states apart exactly, and can try every draw."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numba import types
from numpy.typing import NDArray

from rulescout.core.kernel import Words, kernel, typed_entry
from rulescout.core.maze import Maze, Portray, Rig
from rulescout.core.observation import RUNNING, WIN
from rulescout.core.simulator import LEGAL, OBJECTS, STEP, WORDS, Objects, Step, clone, header, mix
from rulescout.plan.containers import table_length
from rulescout.plan.rollouts import ROWS

_ARENA_WORDS = 1 << 26
_MOST_WAYS = 4096
# A state of this many words costs about one step more.
_HEAVY = 250
# Where an edge may lead, other than to a node. A move that loses has no edge.
WON, UNSEEN = -1, -2

NODE = np.dtype([("hash", "i8")] + [(name, "i4") for name in ("parent", "action", "start", "depth")])
EDGE = np.dtype([(name, "i4") for name in ("source", "action", "target")] + [("gain", "f4")])


@kernel
def _hash(portrait: Words, length: int) -> int:
    code = 0
    for at in range(1, length):
        code = code * 0x100000001B3 + portrait[at]
    return mix(code)


@kernel
def _alike(one: Words, other: Words, length: int) -> bool:
    differences = 0
    for at in range(1, length):
        differences |= one[at] ^ other[at]
    return differences == 0


@typed_entry(
    (STEP, LEGAL, LEGAL, STEP, WORDS, WORDS, WORDS, WORDS, types.int64, types.boolean, types.boolean)
)
def _explore(
    step: Step,
    legal: Portray,
    portray: Portray,
    rig: Rig,
    tables: Words,
    root: Words,
    moves: Words,
    arena: Words,
    steps: int,
    rigged: bool,
    thorough: bool,
) -> tuple[Any, Any, int, int]:
    """The nodes, the edges, how many nodes were expanded, and the most ways that any move could go."""
    room = min(steps, len(arena) // header(root).used) + 2
    nodes: Any = np.empty(room, NODE)
    edges: Any = np.empty(steps + len(moves), EDGE)
    known = np.zeros(table_length(room), np.int32)
    portrait, other = np.empty(2 * len(root) + 64, np.int32), np.empty(2 * len(root) + 64, np.int32)
    clone(root, arena)
    code = _hash(portrait, portray(tables, root, portrait))
    nodes[0].hash, nodes[0].start, nodes[0].depth, known[code & (len(known) - 1)] = code, 0, 0, 1
    head, count, linked, free, widest, won = 0, 1, 0, (header(root).used + 1) // 2 * 2, 1, False
    while head < count and (thorough or not won):
        parent = arena[nodes[head].start :]
        for action in moves[: legal(tables, parent, moves)]:
            way, ways = 0, 1
            while way < ways:
                if steps <= 0 or count == room or free + len(root) > len(arena):
                    return nodes[:count], edges[:linked], head, widest
                state = arena[free : free + len(root)]
                clone(parent, state)
                if rigged:
                    rig(tables, state, way)
                step(tables, state, action)
                length = portray(tables, state, portrait)
                # A later draw's radix may hang on an earlier draw, so the count of ways can still grow.
                way, ways = way + 1, max(ways, portrait[0])
                steps, widest = steps - 1 - header(state).used // _HEAVY, max(widest, ways)
                target = WON
                if header(state).full or ways > _MOST_WAYS:
                    target, way = UNSEEN, ways
                elif header(state).outcome == RUNNING:
                    code = _hash(portrait, length)
                    at = code & (len(known) - 1)
                    while known[at]:
                        twin = nodes[known[at] - 1]
                        likely = twin.hash == code and portray(tables, arena[twin.start :], other) == length
                        if likely and _alike(portrait, other, length):
                            break
                        at = (at + 1) & (len(known) - 1)
                    if not known[at]:
                        node = nodes[count]
                        node.hash, node.parent, node.action = code, head, action
                        node.start, node.depth = free, nodes[head].depth + 1
                        count, free = count + 1, free + (header(state).used + 1) // 2 * 2
                        known[at] = count
                    target = known[at] - 1
                elif header(state).outcome != WIN:
                    continue
                if way > 1 and linked:
                    last = edges[linked - 1]
                    if last.source == head and last.action == action and last.target == target:
                        continue
                edge, linked, won = edges[linked], linked + 1, won or target == WON
                edge.source, edge.action, edge.target = head, action, target
                edge.gain = header(state).score - header(parent).score
        head += 1
    return nodes[:count], edges[:linked], head, widest


@typed_entry((OBJECTS, WORDS, WORDS, WORDS, types.boolean[::1], ROWS, types.int64, types.boolean[:, ::1]))
def _census(
    objects: Objects,
    tables: Words,
    arena: Words,
    starts: Words,
    wanted: NDArray[np.bool_],
    rows: Words,
    cell: int,
    reached: NDArray[np.bool_],
) -> Words:
    fewest, counts = np.full(len(wanted), 1 << 30, np.int32), np.zeros(len(wanted), np.int32)
    for start in starts:
        counts[:] = 0
        for row in range(1, objects(tables, arena[start:], wanted, rows)):
            counts[rows[row, 0]] += 1
        for kind in range(len(wanted)):
            fewest[kind] = min(fewest[kind], counts[kind])
        column, row = (rows[0, 1] + cell // 2) // cell, (rows[0, 2] + cell // 2) // cell
        if rows[0, 0] >= 0 and 0 <= row < reached.shape[0] and 0 <= column < reached.shape[1]:
            reached[row, column] = True
    return fewest


@typed_entry((STEP, WORDS, WORDS, WORDS))
def moves_to_win(step: Step, tables: Words, root: Words, plan: Words) -> int:
    """After how many of its moves a plan wins under the state's own luck, or 0 if it does not."""
    state = root.copy()
    for made in range(len(plan)):
        step(tables, state, plan[made])
        if header(state).outcome != RUNNING or header(state).full:
            return made + 1 if header(state).outcome == WIN and not header(state).full else 0
    return 0


@dataclass(frozen=True)
class Graph:
    """The running states that a search met, nearest first, and the moves between them."""

    maze: Maze
    nodes: NDArray[np.void]
    edges: NDArray[np.void]
    expanded: int
    """The nodes from this one on were met, but their moves were not all tried."""
    widest: int
    arena: Words

    @cached_property
    def closed(self) -> bool:
        """Whether every state that can follow the first is here."""
        return self.expanded == len(self.nodes) and not (self.edges["target"] == UNSEEN).any()

    @cached_property
    def win(self) -> list[str] | None:
        """The shortest win in the graph."""
        wins = self.edges[self.edges["target"] == WON]
        if not len(wins):
            return None
        return [*self.path(wins[0]["source"]), self.maze.simulator.actions[wins[0]["action"]]]

    @property
    def least(self) -> int:
        """After a rigged search: no win has fewer moves."""
        sources = self.edges["source"][self.edges["target"] < 0]
        return int(self.nodes["depth"][min([*sources[:1], self.expanded, len(self.nodes) - 1])]) + 1

    @property
    def hopeless(self) -> bool:
        return self.closed and self.win is None

    def path(self, node: int) -> list[str]:
        actions = []
        while node:
            actions.append(self.maze.simulator.actions[self.nodes[node]["action"]])
            node = self.nodes[node]["parent"]
        return actions[::-1]

    def census(self, kinds: tuple[str, ...]) -> tuple[NDArray[np.bool_], dict[str, int]]:
        """The cells that the avatar ever stands in, and the fewest that there ever are of some kinds."""
        model = self.maze.simulator
        reached = np.zeros((-(-model.height // model.cell), -(-model.width // model.cell)), np.bool_)
        wanted, rows = np.isin(model.kinds, kinds), np.empty((model.most, 3), np.int32)
        starts = np.ascontiguousarray(self.nodes["start"])
        fewest = _census(model.objects, model.tables, self.arena, starts, wanted, rows, model.cell, reached)
        return reached, {kind: int(fewest[model.kinds.index(kind)]) for kind in kinds}


def explore(maze: Maze, root: Words, steps: int, rigged: bool = True, thorough: bool = False) -> Graph:
    """Search for at most `steps` steps from a running state, and unless `thorough`, only until a win.

    A `rigged` search tries every way that chance can go. Any other follows the state's own random stream,
    so what it finds will really happen, but what it does not find proves nothing.
    """
    model = maze.simulator
    moves, arena = np.empty(len(model.actions), np.int32), np.empty(_ARENA_WORDS + len(root), np.int32)
    functions = model.step, model.legal, maze.portray, maze.rig
    return Graph(
        maze, *_explore(*functions, model.tables, root, moves, arena, steps, rigged, thorough), arena
    )
