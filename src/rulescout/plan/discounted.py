"""The search of forward model approximation: a short, discounted MCTS, and breadth-first search after it."""

from typing import Any

import numpy as np
from numba import types
from numpy.typing import NDArray

from rulescout.core.kernel import Words, kernel, typed_entry
from rulescout.core.observation import LOSE, WIN
from rulescout.core.simulator import KEY, LEGAL, STEP, WORDS, Key, Legal, Simulator, Step, header
from rulescout.plan.breadth_first import BreadthFirst
from rulescout.plan.containers import SLOT, slot_of, table_length
from rulescout.plan.rollouts import DICE, Dice, branch, goes_on, roll, wins
from rulescout.plan.tree import TREE, Tree, back_up, descend, sapling, select, with_room

ROLLOUTS = DEPTH = 20
DISCOUNT = 0.9
# The end of the game, in points.
_STAKE = 100


@kernel
def _reward(step: Step, tables: Words, state: Words, action: int) -> float:
    score = header(state).score
    step(tables, state, action)
    outcome = header(state).outcome
    return header(state).score - score + _STAKE * (int(outcome == WIN) - int(outcome == LOSE))


@typed_entry((STEP, LEGAL, KEY, WORDS, WORDS, TREE, types.int64, DICE))
def _grow(
    step: Step, legal: Legal, key: Key, tables: Words, root: Words, tree: Tree, rollouts: int, dice: Dice
) -> None:
    state, moves = np.empty_like(root), np.empty(tree.children.shape[1], np.int32)
    known: Any = np.zeros(table_length(rollouts + 1), SLOT)
    pruned = np.zeros(rollouts + 1, np.bool_)
    slot_of(known, key(tables, root)).count = 1
    for _ in range(rollouts):
        branch(root, state, dice)
        node, in_tree, value = 0, True, 0.0
        for depth in range(DEPTH):
            if not goes_on(state):
                break
            count = legal(tables, state, moves)
            action = select(tree, node, moves, count, dice) if in_tree else moves[roll(dice, count)]
            value += DISCOUNT**depth * _reward(step, tables, state, action)
            if in_tree:
                node = descend(tree, node, action)
                if not tree.nodes[node].visits:
                    # Only the first way to a state grows a subtree.
                    twin = slot_of(known, key(tables, state))
                    pruned[node], twin.count = twin.count, 1
                in_tree = tree.nodes[node].visits > 0 and not pruned[node]
        back_up(tree, node, value)


def returns(simulator: Simulator, state: Words, dice: Dice) -> NDArray[np.float64]:
    """Each action's mean discounted return. One that was not tried gets minus infinity."""
    rollouts = max(ROLLOUTS, len(simulator.actions))
    tree = with_room(sapling(len(simulator.actions)), rollouts)
    _grow(simulator.step, simulator.legal, simulator.key, simulator.tables, state, tree, rollouts, dice)
    children = tree.nodes[tree.children[0]]
    return np.where(tree.children[0], children["total"] / np.maximum(children["visits"], 1), -np.inf)


class ShortestWin(BreadthFirst):
    """Breadth-first search that has no move to offer unless it finds a win."""

    def first_move(self, simulator: Simulator, state: Words) -> int | None:
        plan = self._search(simulator, state)
        return int(plan[0]) if wins(simulator, state, plan, self._dice) else None
