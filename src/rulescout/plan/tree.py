"""A Monte Carlo search tree in arrays, with the UCB1 rule for going down it."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray

from rulescout.core.kernel import Words, kernel, routine
from rulescout.plan.rollouts import Dice, roll

_EXPLORATION = 2**0.5

NODE = np.dtype([("total", "f8"), ("influence", "f8"), ("visits", "i4"), ("parent", "i4")])


class Tree(NamedTuple):
    nodes: NDArray[np.void]
    """The root comes first. `total` and `influence` are sums over a node's visits."""
    children: Words
    """For each node and action, a node, or 0."""
    size: Words


def sapling(actions: int) -> Tree:
    return Tree(np.zeros(1, NODE), np.zeros((1, actions), np.int32), np.ones(1, np.int32))


TREE = numba.typeof(sapling(1))


def lengthened(array: NDArray[Any], rows: int) -> NDArray[Any]:
    """`array`, with zeros after it if it has fewer than `rows` rows."""
    if rows <= len(array):
        return array
    longer = np.zeros((max(rows, 2 * len(array)), *array.shape[1:]), array.dtype)
    longer[: len(array)] = array
    return longer


def with_room(tree: Tree, more: int) -> Tree:
    rows = int(tree.size[0]) + more
    return Tree(lengthened(tree.nodes, rows), lengthened(tree.children, rows), tree.size)


def favourite(tree: Tree) -> int:
    """The root's most visited action. Among equals it is the best, and then the one first tried."""

    def ranks() -> Iterator[tuple[int, float, int, int]]:
        for action, child in enumerate(tree.children[0].tolist()):
            total, influence, visits, _ = tree.nodes[child].item()
            yield visits if child else -1, total + influence, -child, action

    return max(ranks())[-1]


@routine
def select(tree: Tree, node: int, moves: Words, count: int, dice: Dice) -> int:
    """An untried one of the first `count` moves, or else the one with the highest upper confidence bound."""
    first, best, highest = roll(dice, count), 0, -np.inf
    doubt = _EXPLORATION * np.sqrt(np.log(max(tree.nodes[node].visits, 1)))
    for turn in range(count):
        action = moves[(first + turn) % count]
        if not tree.children[node, action]:
            return action  # type: ignore[no-any-return]
        child = tree.nodes[tree.children[node, action]]
        bound = (child.total + child.influence) / child.visits + doubt / np.sqrt(child.visits)
        if bound > highest:
            best, highest = action, bound
    return best


@kernel
def descend(tree: Tree, node: int, action: int) -> int:
    """The child for an action. One that has just been made has no visits."""
    if not tree.children[node, action]:
        tree.children[node, action] = tree.size[0]
        tree.nodes[tree.size[0]].parent = node
        tree.size[0] += 1
    child: int = tree.children[node, action]
    return child


@kernel
def back_up(tree: Tree, node: int, value: float) -> None:
    while node:
        tree.nodes[node].visits += 1
        tree.nodes[node].total += value
        node = tree.nodes[node].parent
    tree.nodes[0].visits += 1
