"""Open-loop MCTS (Perez, Dieskau, Hunermund, Mostaghim and Lucas, "Open loop search for general video game
playing", 2015).

A node stands for a row of moves, not for a state. Each visit plays the row afresh, with other luck.
"""

import numpy as np
from numba import types

from rulescout.core.kernel import Words, typed_entry
from rulescout.core.simulator import LEGAL, OBJECTS, STEP, WORDS, Legal, Objects, Simulator, Step
from rulescout.plan.budget import Budget
from rulescout.plan.influence import INFLUENCE, NO_INFLUENCE, Influence, felt
from rulescout.plan.rollouts import DICE, HORIZON, ROWS, Dice, branch, dice_of, goes_on, payoff, roll_out
from rulescout.plan.tree import TREE, Tree, back_up, descend, favourite, sapling, select, with_room


@typed_entry((STEP, LEGAL, OBJECTS, WORDS, WORDS, TREE, INFLUENCE, ROWS, types.int64, DICE))
def _grow(
    step: Step,
    legal: Legal,
    objects: Objects,
    tables: Words,
    root: Words,
    tree: Tree,
    influence: Influence,
    rows: Words,
    steps: int,
    dice: Dice,
) -> None:
    state, moves = np.empty_like(root), np.empty(tree.children.shape[1], np.int32)
    while steps > 0:
        branch(root, state, dice)
        node, depth = 0, 0
        while depth < HORIZON and goes_on(state) and (not node or tree.nodes[node].visits):
            action = select(tree, node, moves, legal(tables, state, moves), dice)
            step(tables, state, action)
            node, depth = descend(tree, node, action), depth + 1
            if len(influence.heat):
                tree.nodes[node].influence += felt(objects, tables, state, influence, rows)
        depth += roll_out(step, legal, tables, state, HORIZON - depth, moves, dice)
        back_up(tree, node, payoff(root, state))
        steps -= max(depth, 1)


class OpenLoopMcts:
    def __init__(self, seed: int, budget: Budget) -> None:
        self._dice, self._budget = dice_of(seed), budget

    def choose(self, simulator: Simulator, state: Words) -> int:
        return self._search(simulator, state, NO_INFLUENCE, 0)

    def _search(self, simulator: Simulator, state: Words, influence: Influence, spent: int) -> int:
        tree, rows = sapling(len(simulator.actions)), np.empty((simulator.most, 3), np.int32)
        model = simulator.step, simulator.legal, simulator.objects, simulator.tables
        for steps in self._budget.slices(spent):
            tree = with_room(tree, steps)
            _grow(*model, state, tree, influence, rows, steps, self._dice)
        return favourite(tree)
