"""Numbers for kinds, given in the order in which they are first seen."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from rulescout.core.observation import KIND, Observation


class Vocabulary:
    """Neither a kind's name nor its place in the game's own list has any bearing on its number."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        self.names = tuple(names)
        self._source: tuple[str, ...] = ()
        self._numbers = np.empty(0, np.int32)

    def translate(self, seen: Observation) -> Observation:
        """A copy of `seen` whose `kinds` are this vocabulary's, which grows as needed."""
        if seen.kinds != self._source:
            self._match(seen.kinds)
        table = np.array(seen.table, np.int32)
        numbers = self._numbers[table[:, KIND]]
        if numbers.min(initial=0) < 0:
            self.names += tuple(dict.fromkeys(seen.kinds[kind] for kind in table[numbers < 0, KIND]))
            self._match(seen.kinds)
            numbers = self._numbers[table[:, KIND]]
        table[:, KIND] = numbers
        return replace(seen, table=table, kinds=self.names, resources=dict(seen.resources))

    def _match(self, kinds: tuple[str, ...]) -> None:
        self._source = kinds
        self._numbers = np.array([self.names.index(k) if k in self.names else -1 for k in kinds], np.int32)
