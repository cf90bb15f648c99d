"""Monte Carlo tree search with UCB1 (Kocsis and Szepesvari, "Bandit based Monte-Carlo planning", 2006).

Each node keeps the state that its move first led to, so the tree takes one draw of chance for the truth.
"""

import numpy as np
from numba import types

from rulescout.core.kernel import Words, typed_entry
from rulescout.core.simulator import LEGAL, STEP, WORDS, Legal, Simulator, Step, clone
from rulescout.plan.budget import Budget
from rulescout.plan.rollouts import (
    DICE,
    HORIZON,
    ROWS,
    Dice,
    branch,
    dice_of,
    goes_on,
    payoff,
    roll_out,
    room_for,
)
from rulescout.plan.tree import TREE, Tree, back_up, descend, favourite, sapling, select, with_room

# Once the stored states fill this many words, the tree stops growing and only its rollouts go on.
_MOST_WORDS = 1 << 26


@typed_entry((STEP, LEGAL, WORDS, WORDS, TREE, ROWS, types.int64, DICE))
def _grow(
    step: Step, legal: Legal, tables: Words, root: Words, tree: Tree, states: Words, steps: int, dice: Dice
) -> None:
    state, moves = np.empty_like(root), np.empty(tree.children.shape[1], np.int32)
    clone(root, states[0])
    while steps > 0:
        node, depth, made = 0, 0, 0
        while depth < HORIZON and goes_on(states[node]) and not made:
            action = select(tree, node, moves, legal(tables, states[node], moves), dice)
            if not tree.children[node, action]:
                if tree.size[0] == len(states):
                    break
                branch(states[node], states[tree.size[0]], dice)
                step(tables, states[tree.size[0]], action)
                made = 1
            node, depth = descend(tree, node, action), depth + 1
        branch(states[node], state, dice)
        made += roll_out(step, legal, tables, state, HORIZON - depth, moves, dice)
        back_up(tree, node, payoff(root, state))
        steps -= max(made, 1)


class Mcts:
    def __init__(self, seed: int, budget: Budget) -> None:
        self._dice, self._budget = dice_of(seed), budget
        self._words = np.empty(_MOST_WORDS, np.int32)

    def choose(self, simulator: Simulator, state: Words) -> int:
        tree, length = sapling(len(simulator.actions)), room_for(0, state).shape[1]
        states = self._words[: _MOST_WORDS // length * length].reshape(-1, length)
        for steps in self._budget.slices():
            tree = with_room(tree, steps)
            _grow(simulator.step, simulator.legal, simulator.tables, state, tree, states, steps, self._dice)
        return favourite(tree)
