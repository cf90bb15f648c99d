"""The propositional network: a game's ground rules, numbered so that each node follows those it rests on.

A node is an atom, and holds when all the literals of one of its rules do. The nodes come in blocks:

    fluents | moves | present | legal | goals | signals | change | next | next past bound

The present is all that the state alone settles and that `legal`, `goal` or `terminal` needs. The change is
whatever else `next` needs. Fluents and moves are in the order of their text, and so are their outputs.
"""

from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra

from rulescout.core import limits
from rulescout.core.rulesheet import Term, kif
from rulescout.worlds.gdl.arithmetic import integer
from rulescout.worlds.gdl.asp import NEXT_PAST_BOUND, PAST_BOUND
from rulescout.worlds.gdl.bits import WORD
from rulescout.worlds.gdl.grounding import Ground, Numbers, stretches

TERMINAL_SIGNAL, PAST_BOUND_SIGNAL = range(2)


class Blocks(NamedTuple):
    """The first node of each block after the fluents. Each begins a word of bits."""

    moves: int
    present: int
    legal: int
    goals: int
    signals: int
    change: int
    next: int
    past_bound: int
    end: int


@dataclass(frozen=True)
class Network:
    fluents: list[Term]
    moves: list[list[Term]]
    """For each role. One role's nodes follow another's."""
    goals: list[list[Term]]
    """Likewise, in rising order."""
    blocks: Blocks
    heads: Numbers
    """Each rule's node, in rising order."""
    lengths: Numbers
    literals: Numbers
    """The bodies, one after another: twice the node, plus one if it is negated."""
    cycles: Numbers
    """For each set of nodes that rest on one another, its first node and the one after its last."""

    @property
    def first_moves(self) -> list[int]:
        """Where each role's moves begin within their block, and where the last role's end."""
        return [0, *accumulate(map(len, self.moves))]

    @property
    def first_goals(self) -> list[int]:
        return [0, *accumulate(map(len, self.goals))]

    @property
    def goal_values(self) -> list[int]:
        return [_worth(goal) for own in self.goals for goal in own]


def _worth(goal: Term) -> int:
    """A goal that is no number is refused if a match comes to it. In a search it counts as 0."""
    return max(-limits.NUMBER, min(integer(goal) or 0, limits.NUMBER))


def first_places(keys: NDArray[np.integer], count: int) -> NDArray[np.int64]:
    """Where each key from 0 to `count` begins once `keys` are sorted."""
    return np.concatenate([[0], np.cumsum(np.bincount(keys, minlength=count))])


def wire(ground: Ground, roles: list[Term]) -> Network:
    """The network of a grounding."""
    named = [atom for atom in ground.shown if isinstance(atom, tuple)]
    fluents = sorted((atom[1] for atom in named if atom[0] == "true"), key=kif)
    moves = [sorted((atom[2] for atom in named if atom[:2] == ("does", role)), key=kif) for role in roles]
    goals = [sorted((atom[2] for atom in named if atom[:2] == ("goal", role)), key=_worth) for role in roles]

    def of_roles(name: str, terms: list[list[Term]]) -> list[Term]:
        return [(name, role, term) for role, own in zip(roles, terms, strict=True) for term in own]

    graph = _Graph(ground)
    fluent_atoms, does = (
        graph.atoms([("true", term) for term in fluents]),
        graph.atoms(of_roles("does", moves)),
    )
    seen = [graph.atoms(of_roles("legal", moves)), graph.atoms(of_roles("goal", goals))]
    seen.append(graph.atoms(["terminal", PAST_BOUND]))
    coming = [graph.atoms([("next", term) for term in fluents]), graph.atoms([NEXT_PAST_BOUND])]
    outer = np.concatenate([fluent_atoms, does, *seen, *coming])
    present = np.setdiff1d(graph.needed(seen), outer)
    change = np.setdiff1d(graph.needed(coming), np.concatenate([outer, present]))
    order = [fluent_atoms, does, graph.in_order(present), *seen, graph.in_order(change), *coming]
    blocks = Blocks(*accumulate((len(block) + WORD - 1) // WORD * WORD for block in order))
    nodes = np.full(graph.size, -1, np.int32)
    for first, block in zip((0, *blocks), order, strict=False):
        nodes[block] = first + np.arange(len(block))
    rules = graph.rules(nodes, blocks.present)
    return Network(fluents, moves, goals, blocks, *rules, graph.cycles(nodes))


class _Graph:
    """The ground rules, with an edge from each head to the atoms of its bodies."""

    def __init__(self, ground: Ground) -> None:
        # An output that always holds, or never does, has no number of its own. It is given one here.
        used = [ground.heads, np.abs(ground.literals), np.fromiter(ground.shown.values(), np.int32)]
        self._spare = 1 + max(int(numbers.max(initial=0)) for numbers in used)
        self.size = self._spare + 2 * len(ground.shown) + 3
        self._ground, self._always = ground, list[int]()
        users, needed = np.repeat(ground.heads, ground.lengths), np.abs(ground.literals)
        self._edges = csr_array((np.ones(len(users)), (users, needed)), shape=(self.size, self.size))
        # Components are numbered as a depth-first search leaves them, so those that are needed come first.
        self._component = connected_components(self._edges, connection="strong")[1]
        assert (self._component[users] >= self._component[needed]).all()
        self._cyclic = np.zeros(self.size, bool)
        self._cyclic[users[self._component[users] == self._component[needed]]] = True

    def atoms(self, names: list[Term]) -> Numbers:
        found = [self._ground.shown.get(name) for name in names]
        for place, atom in enumerate(found):
            if not atom:
                found[place], self._spare = self._spare, self._spare + 1
                self._always += [self._spare - 1] * (atom == 0)
        return np.array(found, np.int32)

    def needed(self, outputs: list[Numbers]) -> NDArray[np.int64]:
        distances = dijkstra(self._edges, indices=np.concatenate(outputs), unweighted=True, min_only=True)
        return np.flatnonzero(np.isfinite(distances))

    def in_order(self, atoms: NDArray[np.integer]) -> Numbers:
        return atoms[np.argsort(self._component[atoms], kind="stable")].astype(np.int32)

    def rules(self, nodes: Numbers, first: int) -> tuple[Numbers, Numbers, Numbers]:
        """The heads, lengths and literals of the distinct rules for the nodes from `first` on."""
        heads = nodes[np.concatenate([self._ground.heads, np.array(self._always, np.int32)])]
        lengths = np.concatenate([self._ground.lengths, np.zeros(len(self._always), np.int32)])
        literals = 2 * nodes[np.abs(self._ground.literals)] + (self._ground.literals < 0)
        starts = np.cumsum(lengths) - lengths
        # A sum of random numbers tells bodies apart, whatever the order of their literals.
        marks = np.random.default_rng(0).integers(
            0, 2**64, 2 * self.size + 2 * WORD * len(Blocks._fields), "u8"
        )
        sums = np.concatenate([np.zeros(1, np.uint64), np.cumsum(marks[literals])])
        bodies = sums[starts + lengths] - sums[starts]
        order = np.lexsort((bodies, lengths, heads))
        repeated = np.zeros(len(order), bool)
        repeated[1:] = (np.diff(heads[order]) == 0) & (np.diff(bodies[order]) == 0)
        kept = order[~repeated & (heads[order] >= first)]
        return heads[kept], lengths[kept], literals[stretches(starts[kept], lengths[kept])].astype(np.int32)

    def cycles(self, nodes: Numbers) -> Numbers:
        atoms = np.flatnonzero(self._cyclic & (nodes >= 0))
        atoms = atoms[np.argsort(nodes[atoms])]
        _, firsts, sizes = np.unique(self._component[atoms], return_index=True, return_counts=True)
        spans = np.stack([nodes[atoms[firsts]], nodes[atoms[firsts]] + sizes], axis=1)
        return spans[np.argsort(firsts)].astype(np.int32)
