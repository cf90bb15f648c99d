"""Frequent item sets by Eclat (Zaki, 2000): depth first, intersecting the items' sets of transactions."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import chain, count
from math import ceil
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from rulescout.core.errors import InputError
from rulescout.core.kernel import Words, entry, kernel

T = TypeVar("T", bound=Hashable)
Cover = int
"""A set of transactions: bit n stands for transaction n."""
Bits = NDArray[np.uint64]

# More sets than this would fill the memory, and nobody could read them.
MOST_SETS = 1 << 21


def cover_of(truth: NDArray[np.bool_]) -> Cover:
    return int.from_bytes(np.packbits(truth, bitorder="little").tobytes(), "little")


def truth_of(cover: Cover, length: int) -> NDArray[np.bool_]:
    packed = np.frombuffer(cover.to_bytes((length + 7) // 8, "little"), np.uint8)
    return np.unpackbits(packed, count=length, bitorder="little").view(np.bool_)


def least_count(support: float, transactions: int) -> int:
    """How many transactions make up a share of `support`; never fewer than one."""
    if not 0 <= support <= 1:
        raise InputError(f"support is a share from 0 to 1, not {support}")
    return max(1, ceil(Fraction(str(support)) * transactions))


def covers_of(transactions: Sequence[Sequence[T]], least: int = 1) -> dict[T, Cover]:
    """The cover of each item that is listed at least `least` times."""
    numbers: dict[T, int] = defaultdict(count().__next__)
    lengths = np.fromiter(map(len, transactions), np.int32, len(transactions))
    listed = np.fromiter(map(numbers.__getitem__, chain.from_iterable(transactions)), np.int32, lengths.sum())
    often = np.bincount(listed, minlength=len(numbers)) >= least
    bits = np.zeros((often.sum(), len(transactions) // 64 + 1), np.uint64)
    _mark(listed, lengths, np.where(often, np.cumsum(often) - 1, -1), bits)
    items = (item for item, number in numbers.items() if often[number])
    return {item: int.from_bytes(row.tobytes(), "little") for item, row in zip(items, bits, strict=True)}


@entry
def _mark(listed: Words, lengths: Words, rows: NDArray[np.int64], bits: Bits) -> None:
    at = 0
    for transaction in range(len(lengths)):
        for item in listed[at : at + lengths[transaction]]:
            if rows[item] >= 0:
                bits[rows[item], transaction >> 6] |= np.uint64(1 << (transaction & 63))
        at += lengths[transaction]


@kernel
def _ones(word: Any) -> int:
    """Count bits. LLVM turns this loop into one instruction."""
    ones = 0
    while word:
        word &= word - np.uint64(1)
        ones += 1
    return ones


class _Path(NamedTuple):
    """The search's stack. Row n is about the set of n items that it is extending."""

    words: Bits
    """The words of the set's cover that are not zero."""
    places: Words
    """Where each of those words belongs."""
    extensions: Words
    """The items with which the set stays frequent."""
    marks: Words
    """Its numbers of words and extensions, the next one to follow, and the first one's row in the finds."""


_WORDS, _EXTENSIONS, _NEXT, _FIRST = range(4)


@kernel
def _support(bits: Bits, path: _Path, depth: int) -> int:
    total, words, places = 0, path.words[depth], path.places[depth]
    for at in range(np.uint32(path.marks[depth, _WORDS])):
        total += _ones(words[at] & bits[np.uint32(places[at])])
    return total


@kernel
def _narrow(bits: Bits, path: _Path, depth: int) -> None:
    kept = 0
    for at in range(path.marks[depth, _WORDS]):
        word = path.words[depth, at] & bits[path.places[depth, at]]
        path.words[depth + 1, kept], path.places[depth + 1, kept] = word, path.places[depth, at]
        kept += word != 0
    path.marks[depth + 1, _WORDS] = kept


@entry
def _search(bits: Bits, least: int, path: _Path, found: Words) -> int:
    """Write rows of parent, item and count after the single items' rows. Returns how many; -1 if full."""
    depth, rows, marks = 0, len(bits), path.marks
    while depth >= 0:
        turn = marks[depth, _NEXT]
        if turn + 1 >= marks[depth, _EXTENSIONS] or depth + 1 == len(marks):
            depth -= 1
            continue
        if rows + len(bits) > len(found):
            return -1
        marks[depth, _NEXT] += 1
        _narrow(bits[path.extensions[depth, turn]], path, depth)
        first = rows
        for item in path.extensions[depth, turn + 1 : marks[depth, _EXTENSIONS]]:
            support = _support(bits[item], path, depth + 1)
            if support >= least:
                path.extensions[depth + 1, rows - first] = item
                found[rows, 0], found[rows, 1], found[rows, 2] = marks[depth, _FIRST] + turn, item, support
                rows += 1
        depth += 1
        marks[depth, _EXTENSIONS], marks[depth, _NEXT], marks[depth, _FIRST] = rows - first, 0, first
    return rows


def frequent(covers: Mapping[T, Cover], least: int, longest: int | None = None) -> dict[frozenset[T], int]:
    """Every set of up to `longest` items that is in `least` transactions or more, with its count."""
    counts = {item: count for item, cover in covers.items() if (count := cover.bit_count()) >= least}
    items = sorted(counts, key=counts.__getitem__)  # Rare items first keeps the covers on the stack short.
    if not items or (longest is not None and longest < 1):
        return {}
    width, depth = max(covers[i].bit_length() for i in items) // 64 + 1, min(longest or 32, len(items))
    packed = bytearray().join(covers[item].to_bytes(8 * width, "little") for item in items)
    path = _Path(
        np.empty((depth, width), np.uint64),
        np.empty((depth, width), np.int32),
        np.empty((depth, len(items)), np.int32),
        np.zeros((depth, 4), np.int32),
    )
    path.words[0], path.places[0], path.extensions[0] = ~np.uint64(0), np.arange(width), np.arange(len(items))
    path.marks[0, :_NEXT] = width, len(items)
    found = np.empty((MOST_SETS + len(items), 3), np.int32)
    rows = _search(np.frombuffer(packed, np.uint64).reshape(-1, width), least, path, found)
    if rows < 0:
        raise InputError(
            f"over {MOST_SETS:,} item sets are frequent; raise the support or limit their length"
        )
    sets = [frozenset((item,)) for item in items]
    parents, added, supports = found[len(items) : rows].T.tolist()
    for parent, item in zip(parents, added, strict=True):
        sets.append(sets[parent] | sets[item])
    return dict(zip(sets, [*map(counts.__getitem__, items), *supports], strict=True))


def nearly_frequent(
    covers: Mapping[T, Cover], total: int, least: int, faults: int, longest: int | None = None
) -> dict[frozenset[T], int]:
    """Fault-tolerant sets of frequent items: a transaction may lack `faults` of a set and support it.

    It must still hold more than half of the set, or every small set would be in every transaction.
    """
    items = [item for item, cover in covers.items() if cover.bit_count() >= least]
    found: dict[frozenset[T], int] = {}

    def extend(chosen: frozenset[T], lacking: list[Cover], start: int) -> None:
        # lacking[n] holds the transactions that lack at most n of the chosen items.
        for at in range(start, len(items) if len(chosen) != longest else 0):
            cover, wider = covers[items[at]], chosen | {items[at]}
            narrowed = [own & cover | fewer for own, fewer in zip(lacking, [0, *lacking], strict=False)]
            if (support := narrowed[min(faults, len(chosen) // 2)].bit_count()) >= least:
                found[wider] = support
            if len(found) > MOST_SETS:
                raise InputError(f"over {MOST_SETS:,} item sets are frequent; raise the support")
            if narrowed[faults].bit_count() >= least:
                extend(wider, narrowed, at + 1)

    extend(frozenset(), [(1 << total) - 1] * (faults + 1), 0)
    return found


def frequent_sets(
    transactions: Iterable[Sequence[T]], support: float, longest: int | None = None, faults: int = 0
) -> dict[frozenset[T], int]:
    """The item sets that are in a share `support` of any transactions, each with its count."""
    if faults < 0:
        raise InputError(f"faults is a number of items, so it cannot be {faults}")
    listed = list(transactions)
    least = least_count(support, len(listed))
    covers = covers_of(listed, least)
    if faults:
        return nearly_frequent(covers, len(listed), least, faults, longest)
    return frequent(covers, least, longest)
