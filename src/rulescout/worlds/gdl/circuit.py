"""Evaluating the network in one state at a time, by following only what differs from the last state.

Each rule counts its literals that fail, and each node its rules that hold. A node whose count has changed is
stale, and stale nodes are settled from the lowest up.
"""

from typing import Protocol

import numpy as np

from rulescout.core.intrinsics import lowest_bit
from rulescout.core.kernel import Words, kernel, record, routine, words
from rulescout.worlds.gdl.bits import WORD, add, first_from, has, packed, toggle
from rulescout.worlds.gdl.network import Blocks, Network, first_places
from rulescout.worlds.gdl.states import FLUENTS

_ARRAYS = (
    "holding", "stale", "support", "cycle_start", "cycle_end", "first_reader", "readers", "rules",
    "first_moves", "first_goals", "goal_values", "made",
)  # fmt: skip
CIRCUIT = np.dtype([(name, "i4") for name in ("roles", "strayed", *Blocks._fields, *_ARRAYS)])
_RULE = np.dtype([("failing", "i4"), ("head", "i4")])


class Circuit(Protocol):
    """The head of the tables: where each block of nodes begins, and where each array lies."""

    roles: int
    strayed: int  # Whether any step has run past the numeric bound.
    moves: int
    present: int
    legal: int
    goals: int
    signals: int
    change: int
    next: int
    past_bound: int
    end: int
    holding: int  # A bit for each node.
    stale: int  # Likewise.
    support: int  # For each node, how many of its rules hold.
    cycle_start: int
    cycle_end: int  # It is 0 for a node in no cycle.
    first_reader: int  # For each literal, where its part of `readers` begins.
    readers: int  # The places of the rules that hold each literal.
    rules: int
    first_moves: int
    first_goals: int
    goal_values: int
    made: int  # For each role, the node of its move.


def tables_of(network: Network) -> Words:
    """The tables of a circuit in which nothing holds yet, and all is stale."""
    count, owners = network.blocks.end, np.repeat(np.arange(len(network.heads)), network.lengths)
    failing = np.bincount(owners[network.literals % 2 == 0], minlength=len(network.heads))
    cycles = np.zeros((2, count), np.int32)
    for start, end in network.cycles.tolist():
        cycles[:, start:end] = [[start], [end]]
    arrays = {
        "holding": packed([], count),
        "stale": packed(range(network.blocks.present, count), count),
        "support": np.bincount(network.heads[failing == 0], minlength=count),
        "cycle_start": cycles[0],
        "cycle_end": cycles[1],
        "first_reader": first_places(network.literals, 2 * count),
        "readers": owners[np.argsort(network.literals, kind="stable")] * words(_RULE),
        "rules": np.stack([failing, network.heads], axis=1).ravel(),
        "first_moves": np.array(network.first_moves),
        "first_goals": np.array(network.first_goals),
        "goal_values": np.array(network.goal_values, int),
        "made": np.full(len(network.moves), -1),
    }
    places = words(CIRCUIT) + np.cumsum([0, *(len(arrays[name]) for name in _ARRAYS[:-1])])
    head = [len(network.moves), False, *network.blocks, *places]
    return np.concatenate([head, *(arrays[name] for name in _ARRAYS)]).astype(np.int32)


@kernel
def circuit(tables: Words) -> Circuit:
    found: Circuit = record(tables, CIRCUIT)
    return found


@kernel
def holds(tables: Words, node: int) -> bool:
    return has(tables, circuit(tables).holding, node)


@kernel
def first_holding(tables: Words, start: int, end: int) -> int:
    """The first node from `start` on that holds, or else `end`."""
    return first_from(tables, circuit(tables).holding, start, end)


@kernel
def _tell_readers(tables: Words, literal: int, change: int) -> None:
    """A literal has begun to hold, if `change` is 1, or ceased to, if it is -1."""
    net = circuit(tables)
    readers, rules, support, stale = net.readers, net.rules, net.support, net.stale
    first = np.uint32(net.first_reader + literal)
    for at in range(np.uint32(readers + tables[first]), np.uint32(readers + tables[first + 1])):
        rule = record(tables, _RULE, rules + tables[at])
        rule.failing -= change
        if rule.failing == (change < 0):
            tables[np.uint32(support + rule.head)] += change
            add(tables, stale, rule.head)


@routine
def _flip(tables: Words, node: int) -> None:
    held = holds(tables, node)
    toggle(tables, circuit(tables).holding, node)
    _tell_readers(tables, 2 * node + (not held), -1)
    _tell_readers(tables, 2 * node + held, 1)


@kernel
def _renew(tables: Words, node: int) -> None:
    net = circuit(tables)
    toggle(tables, net.stale, node)
    if (tables[np.uint32(net.support + node)] > 0) != holds(tables, node):
        _flip(tables, node)


@routine
def _settle_cycle(tables: Words, start: int, end: int) -> None:
    """Nodes of a cycle could hold one another up, so withdraw all that is in doubt and derive it afresh."""
    stale, withdrawing = circuit(tables).stale, True
    while withdrawing:
        node, withdrawing = first_from(tables, stale, start, end), False
        while node < end:
            if holds(tables, node):
                _flip(tables, node)
                withdrawing = True
            node = first_from(tables, stale, node + 1, end)
    node = first_from(tables, stale, start, end)
    while node < end:
        _renew(tables, node)
        node = first_from(tables, stale, start, end)


@routine
def _settle(tables: Words, end: int) -> None:
    net = circuit(tables)
    stale = net.stale
    node = first_from(tables, stale, net.present, end)
    while node < end:
        if tables[np.uint32(net.cycle_end + node)]:
            _settle_cycle(tables, tables[net.cycle_start + node], tables[net.cycle_end + node])
        else:
            _renew(tables, node)
        node = first_from(tables, stale, node + 1, end)


@routine
def load(tables: Words, state: Words) -> None:
    """Make a state's fluents the ones that hold, and settle what they alone decide."""
    net = circuit(tables)
    for word in range(net.moves // WORD):
        differing = (state[FLUENTS + word] ^ tables[net.holding + word]) & 0xFFFFFFFF
        while differing:
            _flip(tables, word * WORD + lowest_bit(differing))
            differing &= differing - 1
    _settle(tables, net.change)


@kernel
def make_move(tables: Words, role: int, move: int) -> None:
    """`move` counts within the block of moves."""
    net = circuit(tables)
    old, fresh = tables[net.made + role], net.moves + move
    if old != fresh:
        if old >= 0:
            _flip(tables, old)
        _flip(tables, fresh)
        tables[net.made + role] = fresh


@kernel
def store_next(tables: Words, state: Words) -> None:
    """Write the fluents that follow from the loaded ones and the moves made."""
    net = circuit(tables)
    _settle(tables, net.end)
    for word in range(net.moves // WORD):
        state[FLUENTS + word] = tables[net.holding + net.next // WORD + word]
