"""A heap and a hash table in plain arrays, for searches."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from rulescout.core.kernel import kernel, routine

ENTRY = np.dtype([("priority", "f4"), ("node", "i4")])
SLOT = np.dtype([("key", "i8"), ("count", "i8")])


class Entry(Protocol):
    priority: float
    node: int


class Slot(Protocol):
    key: int
    count: int


@routine
def push(heap: Sequence[Entry], length: int, priority: float, node: int) -> None:
    """Add to a heap that holds `length` entries."""
    at = length
    while at and heap[(at - 1) >> 1].priority > priority:
        above = heap[(at - 1) >> 1]
        heap[at].priority, heap[at].node = above.priority, above.node
        at = (at - 1) >> 1
    heap[at].priority, heap[at].node = priority, node


@kernel
def pop(heap: Sequence[Entry], length: int) -> int:
    """Take the node of lowest priority from a heap that holds `length` entries."""
    found, last, at = heap[0].node, heap[length - 1], 0
    while 2 * at + 1 < length - 1:
        below = 2 * at + 1
        below += below + 1 < length - 1 and heap[below + 1].priority < heap[below].priority
        if heap[below].priority >= last.priority:
            break
        heap[at].priority, heap[at].node = heap[below].priority, heap[below].node
        at = below
    heap[at].priority, heap[at].node = last.priority, last.node
    return found


@kernel
def slot_of(table: Sequence[Slot], key: int) -> Slot:
    """The counter for a hash, in a table whose length is a power of two and that never fills."""
    at = key & (len(table) - 1)
    while table[at].count and table[at].key != key:
        at = (at + 1) & (len(table) - 1)
    table[at].key = key
    return table[at]


@kernel
def table_length(entries: int) -> int:
    length = 16
    while length < entries + entries // 2:
        length *= 2
    return length
