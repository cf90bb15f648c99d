"""A trace as transactions: each pair of consecutive moments is one, and holds the items true of that tick."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulescout.core.observation import OUTCOMES, RUNNING
from rulescout.core.trace import Episode, Trace
from rulescout.learning.mining.items import Attribute, Item, item
from rulescout.learning.mining.itemsets import Cover, cover_of, truth_of
from rulescout.learning.mining.marks import decode
from rulescout.learning.mining.recorder import Log, record
from rulescout.learning.mining.reels import read_reels, reels_of
from rulescout.rules.language import DIRECTIONS, EDGE
from rulescout.rules.layout import EDGE_KIND

_PLACES = 1 << 20
_ALL = tuple(Attribute)


class _Column(NamedTuple):
    """Some items, as a number for each tick that has one."""

    ticks: NDArray[np.integer[Any]]
    numbers: NDArray[Any]
    item: Callable[[Any], Item]


def _named(resource: str, change: int) -> tuple[str, int]:
    return resource, change


class Transactions:
    """They are kept by attribute, in about 150 bytes a tick. Iterating gives each tick's items."""

    def __init__(self, log: Log) -> None:
        self.log = log
        self.ends = np.flatnonzero(log.moments["follows"])
        """The moment in which each tick ends."""
        self.everything: Cover = (1 << len(self.ends)) - 1

    @classmethod
    def of(cls, trace: Trace) -> "Transactions":
        return cls.of_episodes(trace.episodes, trace.actions)

    @classmethod
    def of_episodes(cls, episodes: Iterable[Episode], actions: Sequence[str]) -> "Transactions":
        return cls(record(reels_of(episodes, actions), actions))

    @classmethod
    def read(cls, path: Path | str) -> "Transactions":
        """From a Parquet trace, which is never in memory as a whole."""
        actions, reels = read_reels(Path(path))
        return cls(record(reels, actions))

    def __len__(self) -> int:
        return len(self.ends)

    def __iter__(self) -> Iterator[list[Item]]:
        rows: list[list[Item]] = [[] for _ in self.ends]
        for ticks, numbers, make in self._columns(_ALL):
            items = {number: make(number) for number in np.unique(numbers).tolist()}
            for tick, number in zip(ticks.tolist(), numbers.tolist(), strict=True):
                rows[tick].append(items[number])
        return iter(rows)

    def before(self, field: str) -> NDArray[Any]:
        found: NDArray[Any] = self.log.moments[field][self.ends - 1]
        return found

    def after(self, field: str) -> NDArray[Any]:
        found: NDArray[Any] = self.log.moments[field][self.ends]
        return found

    def covers(
        self, attributes: Collection[Attribute] = _ALL, least: int = 1, within: Cover | None = None
    ) -> dict[Item, Cover]:
        """The ticks of each item that is in at least `least` of them, or of those `within`."""
        found, counted = {}, None if within is None else truth_of(within, len(self))
        for ticks, numbers, make in self._columns(attributes):
            values, counts = np.unique(
                numbers if counted is None else numbers[counted[ticks]], return_counts=True
            )
            for value in values[counts >= least].tolist():
                if (made := make(value)).attribute in attributes:
                    truth = np.zeros(len(self), np.bool_)
                    truth[ticks[numbers == value]] = True
                    found[made] = cover_of(truth)
        return dict(sorted(found.items()))

    def _marked(self, code: int) -> Item:
        attribute, *pair = decode(code)
        names = [EDGE if kind == EDGE_KIND else self.log.kinds[kind] for kind in pair]
        return Item(attribute, tuple(sorted(names) if attribute == Attribute.COLLISION else names[:1]))

    def _columns(self, wanted: Collection[Attribute]) -> Iterator[_Column]:
        log, before, after = self.log, self.before, self.after
        if min(wanted) <= Attribute.APPEARS:
            tick_of = np.cumsum(log.moments["follows"], dtype=np.int32) - 1
            yield _Column(tick_of[log.marks[:, 0]], log.marks[:, 1], self._marked)

        def column(
            attribute: Attribute,
            numbers: Any,
            where: Any = None,
            values: Callable[[Any], Any] = lambda n: (n,),
        ) -> Iterator[_Column]:
            if attribute in wanted:
                ticks = np.arange(len(self)) if where is None else np.flatnonzero(where)
                yield _Column(ticks, numbers[ticks], lambda number: item(attribute, *values(number)))

        was, still = before("form") >= 0, after("form") >= 0
        cell, both = before("cell"), was & still
        yield from column(Attribute.ACTION, before("action"), None, lambda n: (log.actions[n],))
        facing = before("facing")
        yield from column(Attribute.FACING, facing, was & (facing >= 0), lambda n: (DIRECTIONS[n],))
        x, y = ((before(axis).astype(np.int64) + cell // 2) // cell + _PLACES // 2 for axis in "xy")
        yield from column(
            Attribute.POSITION, x * _PLACES + y, was, lambda n: (v - _PLACES // 2 for v in divmod(n, _PLACES))
        )
        yield from column(Attribute.TICK, after("tick"))
        yield from column(Attribute.SCORE, after("score"))
        dx, dy = (np.round((after(axis) - before(axis)) / cell, 2) for axis in "xy")
        yield from column(Attribute.MOVE_X, dx, both & (dx != 0))
        yield from column(Attribute.MOVE_Y, dy, both & (dy != 0))
        yield from column(Attribute.STAYS, both, both & (dx == 0) & (dy == 0), lambda _: ())
        yield from column(Attribute.GONE, was, was & ~still, lambda _: ())
        for name, held in log.held.items():
            change = held[self.ends] - held[self.ends - 1]
            yield from column(Attribute.RESOURCE_CHANGE, change, both & (change != 0), partial(_named, name))
        points = np.round(after("score") - before("score"), 6)
        yield from column(Attribute.SCORE_CHANGE, points, points != 0)
        # A game that went on had not ended, whatever its observation said.
        result = np.where(after("action") < 0, after("outcome"), RUNNING)
        yield from column(Attribute.RESULT, result, None, lambda n: (OUTCOMES[n],))
