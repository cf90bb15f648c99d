"""Dead ends and paying cycles in a graph of states."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, connected_components

from rulescout.plan.exhaustive import Graph

Mask = NDArray[np.bool_]


def _matrix(sources: NDArray[Any], targets: NDArray[Any], size: int) -> Any:
    return csr_array((np.ones(len(sources)), (sources, targets)), (size, size))


class Shape:
    def __init__(self, graph: Graph) -> None:
        self._graph, self._size = graph, len(graph.nodes)
        self._inner = graph.edges[graph.edges["target"] >= 0]
        self._sources, self._targets = self._inner["source"], self._inner["target"]
        self._links = _matrix(self._sources, self._targets, self._size)
        parts = connected_components(self._links, connection="strong")[1]
        self._on_cycle: Mask = parts[self._sources] == parts[self._targets]

    def _leading_to(self, goals: NDArray[Any]) -> Mask:
        """The nodes from which a goal can be reached. The walk starts at an extra node that leads to all."""
        sources = np.concatenate([self._targets, np.full(len(goals), self._size)])
        backward = _matrix(sources, np.concatenate([self._sources, goals]), self._size + 1)
        found = np.zeros(self._size + 1, np.bool_)
        found[breadth_first_order(backward, self._size, return_predecessors=False)] = True
        return found[:-1]

    def traps(self) -> Iterator[list[str]]:
        """Shortest first, the ways into states from which play can go on for ever but no win can follow."""
        graph = self._graph
        exits = graph.edges["source"][graph.edges["target"] < 0]
        hopeful = self._leading_to(np.concatenate([exits, np.arange(graph.expanded, self._size)]))
        lasting = self._leading_to(self._sources[self._on_cycle])
        for node in np.flatnonzero(~hopeful & lasting & hopeful[np.r_[0, graph.nodes["parent"][1:]]]):
            yield graph.path(int(node))

    def loops(self) -> Iterator[tuple[list[str], list[str]]]:
        """The way to a cycle that raises the score at some point, and one lap of it."""
        names = self._graph.maze.simulator.actions
        for source, action, target, _ in self._inner[self._on_cycle & (self._inner["gain"] > 0)].tolist():
            earlier, node, back = breadth_first_order(self._links, target)[1], source, []
            while node != target:
                steps = self._inner[(self._sources == earlier[node]) & (self._targets == node)]
                back.append(names[steps["action"][steps["gain"].argmax()]])
                node = earlier[node]
            yield self._graph.path(source), [names[action], *back[::-1]]
