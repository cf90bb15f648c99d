"""Sets of small numbers, as the bits of an array of words. Kernels are told `at` which word one begins."""

from collections.abc import Iterable

import numpy as np

from rulescout.core.intrinsics import lowest_bit
from rulescout.core.kernel import Words, kernel

WORD = 32


def packed(members: Iterable[int], size: int) -> Words:
    """The words of a set whose members are below `size`, which is a multiple of WORD."""
    flags = np.zeros(size, bool)
    flags[list(members)] = True
    return np.packbits(flags, bitorder="little").view("<i4").astype(np.int32)


def unpacked(words: Words) -> list[int]:
    return list(np.flatnonzero(np.unpackbits(words.astype("<i4").view(np.uint8), bitorder="little")).tolist())


@kernel
def has(words: Words, at: int, member: int) -> bool:
    return bool(words[np.uint64(at + (member >> 5))] >> (member & 31) & 1)


@kernel
def add(words: Words, at: int, member: int) -> None:
    words[np.uint64(at + (member >> 5))] |= 1 << (member & 31)


@kernel
def toggle(words: Words, at: int, member: int) -> None:
    words[np.uint64(at + (member >> 5))] ^= 1 << (member & 31)


@kernel
def first_from(words: Words, at: int, start: int, end: int) -> int:
    """The least member from `start` on, or else `end` if none comes before that."""
    while start < end:
        above = (words[np.uint64(at + (start >> 5))] & 0xFFFFFFFF) >> (start & 31)
        if above:
            return min(start + int(lowest_bit(above)), end)
        start = (start | 31) + 1
    return end
