"""Monte Carlo tree search for several roles, with random playouts to the end of the game.

At each node every role picks its move by UCB1 on its own goal values, not knowing what the others pick
(Finnsson and Bjornsson, "Simulation-based approach to general game playing", 2008). So it serves for games
in turns and for simultaneous moves alike.
"""

from typing import Any, NamedTuple

import numba
import numpy as np
from numba import types
from numpy.typing import NDArray

from rulescout.core.joint import ADVANCE, OF_ROLE, Advance, JointSimulator, OfRole
from rulescout.core.kernel import Words, kernel, typed_entry
from rulescout.core.logic import TOP_GOAL
from rulescout.core.simulator import WORDS, clone, mix
from rulescout.plan.budget import Budget
from rulescout.plan.containers import SLOT, slot_of
from rulescout.plan.rollouts import DICE, ROWS, Dice, dice_of, goes_on, roll, room_for

_EXPLORATION = 0.6
_LONGEST_PLAYOUT = _DEEPEST = 300
# Once its states or its arms fill this much, the tree stops growing and only its playouts go on.
_MOST_WORDS, _MOST_ARMS, _MOST_NODES = 1 << 25, 1 << 23, 1 << 20
_ARM = np.dtype([("pulls", "f8"), ("total", "f8")])


class _Tree(NamedTuple):
    sizes: NDArray[np.int64]
    """How many nodes there are, and how many arms."""
    visits: Words
    first_arms: Words
    """[node, role]: where its arms begin, one for each legal move. A last column says where they end."""
    arms: Any
    children: Any
    """From a hash of a node and a joint move to the node that it leads to."""


def _tree(nodes: int, roles: int, arms: int) -> _Tree:
    first_arms, children = np.zeros((nodes, roles + 1), np.int32), np.zeros(2 << nodes.bit_length(), SLOT)
    return _Tree(np.zeros(2, np.int64), np.zeros(nodes, np.int32), first_arms, np.zeros(arms, _ARM), children)


@kernel
def _add(choices: OfRole, tables: Words, states: Words, tree: _Tree, state: Words) -> int:
    """The number of a node for `state`, or 0 if there is no room."""
    node, arm, roles = tree.sizes[0], tree.sizes[1], tree.first_arms.shape[1] - 1
    if node == len(states):
        return 0
    for role in range(roles):
        tree.first_arms[node, role] = arm
        arm += choices(tables, state, role) if goes_on(state) else 0
    if arm > len(tree.arms):
        return 0
    clone(state, states[node])
    tree.first_arms[node, roles], tree.sizes[0], tree.sizes[1] = arm, node + 1, arm
    return int(node)


@kernel
def _select(tree: _Tree, node: int, role: int, dice: Dice) -> int:
    start, count = tree.first_arms[node, role], tree.first_arms[node, role + 1] - tree.first_arms[node, role]
    best, highest, first, doubt = 0, -np.inf, roll(dice, count), np.log(tree.visits[node] + 1)
    for turn in range(count):
        pick = first + turn - count * (first + turn >= count)
        arm = tree.arms[start + pick]
        bound = arm.total / arm.pulls + _EXPLORATION * np.sqrt(doubt / arm.pulls) if arm.pulls else np.inf
        if bound > highest:
            best, highest = pick, bound
    return best


@typed_entry((OF_ROLE, ADVANCE, OF_ROLE, WORDS, WORDS, ROWS, numba.typeof(_tree(1, 1, 1)), types.int64, DICE))
def _grow(
    choices: OfRole,
    advance: Advance,
    goal: OfRole,
    tables: Words,
    root: Words,
    states: Words,
    tree: _Tree,
    steps: int,
    dice: Dice,
) -> None:
    roles, state = tree.first_arms.shape[1] - 1, np.empty_like(root)
    path, picks = np.empty(_DEEPEST, np.int32), np.empty((_DEEPEST + 1, roles), np.int32)
    if not tree.sizes[0]:
        _add(choices, tables, states, tree, root)
    while steps > 0:
        node, depth, steps = 0, 0, steps - 1
        clone(root, state)
        while goes_on(state) and depth < _DEEPEST:
            joint = mix(node)
            for role in range(roles):
                picks[depth, role] = _select(tree, node, role, dice)
                joint = mix(joint + picks[depth, role])
            path[depth], depth, child = node, depth + 1, slot_of(tree.children, joint)
            if not child.count:
                advance(tables, state, picks[depth - 1])
                child.count = _add(choices, tables, states, tree, state)
                break
            node = child.count
            clone(states[node], state)
        for _ in range(_LONGEST_PLAYOUT):
            if not goes_on(state):
                break
            for role in range(roles):
                picks[_DEEPEST, role] = roll(dice, choices(tables, state, role))
            advance(tables, state, picks[_DEEPEST])
            steps -= 1
        for role in range(roles):
            value = goal(tables, state, role) / TOP_GOAL
            for at in range(depth):
                arm = tree.arms[tree.first_arms[path[at], role] + picks[at, role]]
                arm.pulls, arm.total = arm.pulls + 1, arm.total + value
                tree.visits[path[at]] += role == 0


class Decoupled:
    def __init__(self, seed: int, budget: Budget) -> None:
        self._dice, self._budget = dice_of(seed), budget

    def pick(self, game: JointSimulator, state: Words, role: int) -> int:
        """The place of the role's move among its legal ones."""
        if game.choices(game.tables, state, role) == 1:
            return 0
        nodes = min(self._budget.steps + 1, _MOST_NODES, _MOST_WORDS // len(state))
        tree, states = _tree(nodes, game.roles, _MOST_ARMS), room_for(nodes, state)
        for steps in self._budget.slices():
            _grow(game.choices, game.advance, game.goal, game.tables, state, states, tree, steps, self._dice)
        arms = tree.arms[tree.first_arms[0, role] : tree.first_arms[0, role + 1]]
        return int(np.lexsort((arms["total"], arms["pulls"]))[-1])
