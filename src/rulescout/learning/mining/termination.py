"""The termination set: hypotheses from last ticks, refuted on all others, the simplest kept and combined."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import reduce
from itertools import combinations, permutations
from operator import or_
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulescout.learning.cover import Examples, Test, best_clause
from rulescout.learning.mining.associations import Association, joint
from rulescout.learning.mining.items import GONE, LOSES, RUNS, SIDES, WINS, Attribute, Item, item
from rulescout.learning.mining.itemsets import Cover, cover_of, frequent, truth_of
from rulescout.learning.mining.transactions import Transactions

# What it takes to say an item, in bits. The simplest hypothesis is the cheapest.
_COSTS = {
    Attribute.GONE: 1.5,
    Attribute.NONE_LEFT: 2,
    Attribute.TOUCHES: 2.5,
    **dict.fromkeys((Attribute.MOVE_X, Attribute.MOVE_Y), 3),
    Attribute.ACTION: 3.5,
    Attribute.SOME: 4.2,
    Attribute.COLLISION: 4.4,
    **dict.fromkeys((Attribute.HOLDS, Attribute.LACKS), 4.6),
    Attribute.LATE: 4.8,
    Attribute.SCORE_CHANGE: 5,
    Attribute.RICH: 5.5,
    **dict.fromkeys(SIDES, 6),
    Attribute.POSITION: 9,
}
# These, and scenery, are tried only on the last ticks that nothing else explains.
_FAR_FETCHED = {Attribute.ACTION, Attribute.SCORE_CHANGE, Attribute.POSITION, *SIDES}
# Endings of only these may hold at once, and then the first decides.
_STANDING = {Attribute.GONE, *(attribute for attribute in Attribute if attribute >= Attribute.NONE_LEFT)}
_ENDING_BITS = 20
_LONGEST = 3
_LEAST_SHARE = 0.01
# Most hypotheses fall on the first few ticks, which are quick to check.
_SAMPLE = (1 << 16_384) - 1


class TerminationSet(NamedTuple):
    endings: tuple[Association, ...] = ()
    """Where two hold at once, the first decides."""
    unexplained: int = 0
    """How many last ticks none of them accounts for."""

    def gives_causes(self, result: Item) -> bool:
        """Whether its endings say what the player did to get this result, and not only how things stood."""
        own = [ending for ending in self.endings if ending.then == (result,)]
        return bool(own) and not self.unexplained and not any(is_standing(ending.when) for ending in own)

    def compressed(self) -> list[str]:
        """The endings in words, with those that differ in one item of one sort joined by "or"."""
        lines = [(ending.then, [frozenset((one,)) for one in ending.when]) for ending in self.endings]
        while merger := next(_mergers(lines), None):
            first, second, merged = merger
            lines[first] = lines[first][0], merged
            del lines[second]
        return [f"{then[0]} when {' and '.join(map(_either, when))}" for then, when in lines]


_Line = tuple[tuple[Item, ...], list[frozenset[Item]]]


def _mergers(lines: Sequence[_Line]) -> Iterator[tuple[int, int, list[frozenset[Item]]]]:
    for (first, (then, when)), (second, (other_then, other)) in combinations(enumerate(lines), 2):
        own, theirs = (
            [part for part in when if part not in other],
            [part for part in other if part not in when],
        )
        if then == other_then and len(own) == len(theirs) == 1:
            either = own[0] | theirs[0]
            if len({_COSTS[one.attribute] for one in either}) == 1:
                yield first, second, [either if part == own[0] else part for part in when]


def _either(items: Collection[Item]) -> str:
    """Alternatives, with the words that they all start with said once."""
    phrases = [str(one).split(" ") for one in sorted(items)]
    shared = 0
    while shared < min(2, *(len(words) - 1 for words in phrases)) and len({w[shared] for w in phrases}) == 1:
        shared += 1
    shared = shared if phrases[0][0] == "player" else 0
    return " ".join([*phrases[0][:shared], " or ".join(" ".join(words[shared:]) for words in phrases)])


def _bounds(values: NDArray[Any], last: NDArray[np.bool_], running: NDArray[np.bool_]) -> set[Any]:
    """The least value of all last ticks, and the least that no running game reached."""
    ended = values[last]
    beyond = ended[ended > values[running].max()] if running.any() else ended
    return {part.min().item() for part in (ended, beyond) if len(part)}


def _standing(ticks: Transactions, last: Cover, running: Cover) -> Iterator[tuple[Item, NDArray[np.bool_]]]:
    """Counts and thresholds, which are too many to be items of every transaction."""
    ended, going = truth_of(last, len(ticks)), truth_of(running, len(ticks))
    present, alive, forms = ticks.after("present"), ticks.after("form") >= 0, np.unique(ticks.before("form"))
    for number, kind in enumerate(ticks.log.kinds):
        there = (present >> number & 1).astype(np.bool_)
        yield item(Attribute.SOME, kind), there
        if number not in forms:
            yield item(Attribute.NONE_LEFT, kind), ~there
    for attribute, field in ((Attribute.LATE, "tick"), (Attribute.RICH, "score")):
        values = ticks.after(field)
        yield from ((item(attribute, bound), values >= bound) for bound in _bounds(values, ended, going))
    for name, amounts in ticks.log.held.items():
        held = amounts[ticks.ends]
        for bound in _bounds(held, ended & alive, going & alive):
            yield item(Attribute.HOLDS, name, bound), alive & (held >= bound)
        for bound in _bounds(-held, ended & alive, going & alive):
            yield item(Attribute.LACKS, name, 1 - bound), alive & (held <= -bound)


def _cost(when: Collection[Item], result: Item) -> float:
    return sum(_COSTS[one.attribute] + 4 * (one == GONE and result == WINS) for one in when)


class _Outcome:
    """The hypotheses about one way to end."""

    def __init__(
        self,
        ticks: Transactions,
        result: Item,
        results: Mapping[Item, Cover],
        scenery: frozenset[str],
        tolerance: float,
    ) -> None:
        self.result, self.last, self._total, self._tolerance = result, results[result], len(ticks), tolerance
        self._others, self._doubtful = ticks.everything & ~self.last, cover_of(ticks.after("doubtful"))
        self._least = max(1, int(_LEAST_SHARE * self.last.bit_count()))
        covers = ticks.covers(_COSTS, self._least, self.last)
        covers |= {one: cover_of(truth) for one, truth in _standing(ticks, self.last, results.get(RUNS, 0))}
        self.covers = {one: c for one, c in sorted(covers.items()) if c & self.last and c != ticks.everything}
        self._samples = {one: cover & _SAMPLE & self._others for one, cover in self.covers.items()}
        self._likely = [
            one for one in self.covers if one.attribute not in _FAR_FETCHED and scenery.isdisjoint(one.kinds)
        ]
        # Last ticks are few, so they get a numbering of their own.
        ended = truth_of(self.last, len(ticks))
        self._own = {one: cover_of(truth_of(cover, len(ticks))[ended]) for one, cover in self.covers.items()}

    def _waived(self, when: Collection[Item], excused: Cover) -> Cover:
        """The ticks that cannot refute a hypothesis."""
        absence = any(one.attribute in (Attribute.GONE, Attribute.NONE_LEFT) for one in when)
        return (excused if is_standing(when) else 0) | (self._doubtful if absence else 0)

    def _survives(self, when: frozenset[Item], excused: Cover) -> bool:
        allowed, waived = self._tolerance * joint(self._own, when).bit_count(), self._waived(when, excused)
        if (joint(self._samples, when) & ~(waived & _SAMPLE)).bit_count() > allowed:
            return False
        return (joint(self.covers, when) & self._others & ~waived).bit_count() <= allowed

    def explain(self, excused: Cover) -> TerminationSet:
        """Take the best hypothesis again and again. In `excused` ticks, another ending came first."""
        count, chosen, verdicts = self.last.bit_count(), [], dict[frozenset[Item], bool]()
        left, fewest = (1 << count) - 1, max(self._least, int(self._tolerance * count) + 1)
        for items in (self._likely, list(self.covers)):
            least = left.bit_count()
            while left and least >= fewest:
                guesses = frequent({one: self._own[one] & left for one in items}, least, _LONGEST)
                verdicts |= {w: self._survives(w, excused) for w in guesses if w not in verdicts}
                tests = (
                    Test(when, _cost(when, self.result), truth_of(joint(self._own, when) & left, count))
                    for when in sorted(tuple(sorted(when)) for when in guesses if verdicts[when])
                )
                examples = Examples(truth_of(left, count), np.ones(count, np.int64), _ENDING_BITS)
                if clause := best_clause(examples, tests, lambda _: (), lambda _: True):
                    chosen.append(clause.labels[0])
                    left &= ~joint(self._own, chosen[-1])
                    least = min(least, left.bit_count())
                else:
                    least = max(least // 2, fewest) if least > fewest else 0
        for when in reversed(chosen[:]):  # An early choice may have been made needless by later ones.
            others = reduce(or_, (joint(self._own, other) for other in chosen if other != when), 0)
            if not joint(self._own, when) & ~others:
                chosen.remove(when)
        return TerminationSet(tuple(self._ending(when, excused) for when in sorted(chosen)), left.bit_count())

    def _ending(self, when: tuple[Item, ...], excused: Cover) -> Association:
        cover = joint(self.covers, when) & ~(self._waived(when, excused) & self._others)
        return Association(
            when, (self.result,), (cover & self.last).bit_count(), cover.bit_count(), self._total
        )


def is_standing(when: Collection[Item]) -> bool:
    """Whether an ending speaks only of the state that a tick leaves."""
    return all(one.attribute in _STANDING for one in when)


def termination_set(
    ticks: Transactions, scenery: frozenset[str] = frozenset(), tolerance: float = 0
) -> TerminationSet:
    """A hypothesis may be refuted `tolerance` times for each last tick that it explains."""
    results = ticks.covers((Attribute.RESULT,))
    outcomes = [_Outcome(ticks, one, results, scenery, tolerance) for one in (LOSES, WINS) if one in results]
    alone = {outcome: outcome.explain(0) for outcome in outcomes}
    if len(outcomes) < 2:
        return next(iter(alone.values()), TerminationSet())

    def orders() -> Iterator[TerminationSet]:
        for first, second in permutations(outcomes):
            standing = (joint(first.covers, e.when) for e in alone[first].endings if is_standing(e.when))
            excused = reduce(or_, standing, 0) & first.last
            rest = second.explain(excused) if excused else alone[second]
            yield TerminationSet(
                alone[first].endings + rest.endings, alone[first].unexplained + rest.unexplained
            )

    return min(
        orders(), key=lambda found: (found.unexplained, sum(_cost(e.when, e.then[0]) for e in found.endings))
    )
