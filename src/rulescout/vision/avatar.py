"""Which object the buttons steer, where the observations do not say."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import pairwise
from math import lgamma, log

import numpy as np

from rulescout.core.observation import ID, KIND, Observation, X, Y
from rulescout.core.trace import Episode, Trace

# A shot or a crate follows the buttons too, but less closely. This many moves show which does so most.
_LEAST_MOVES = 25
_PROOF_NATS = 5

Way = tuple[int, int]


def _obedience(steps: Collection[Counter[Way]]) -> float:
    """How much likelier these steps are, in nats, if each button has its own odds than if all share them."""
    pooled = sum(steps, Counter[Way]())
    share = {way: count / pooled.total() for way, count in pooled.items()}
    # Each button's odds have a Dirichlet prior that is worth one step and centred on the shared odds.
    return sum(
        sum(lgamma(n + share[way]) - lgamma(share[way]) - n * log(share[way]) for way, n in ways.items())
        - lgamma(ways.total() + 1)
        for ways in steps
    )


def _loners(seen: Observation) -> dict[str, tuple[int, int, int]]:
    """The id and the place of each object that is alone of its kind."""
    alone = np.bincount(seen.table[:, KIND])[seen.table[:, KIND]] == 1
    return {seen.kinds[row[KIND]]: (row[ID], row[X], row[Y]) for row in seen.table[alone].tolist()}


class Spotter:
    """Marks the avatar in observations: the lone object whose steps depend most on the button.

    `forms` are the kinds that it is already known to take.
    """

    def __init__(self, forms: Iterable[str] = ()) -> None:
        self.forms = dict.fromkeys(forms)
        self._steps: dict[str, dict[str, Counter[Way]]] = defaultdict(lambda: defaultdict(Counter))
        self._lines: dict[str, str] = {}
        """For a kind that has taken over from another, the first kind of that line."""
        self._moves = 0
        self.told = False
        """The source names the avatar itself, so where it names none there is none."""

    def mark(self, seen: Observation, earlier: Observation | None = None, action: str = "") -> Observation:
        """`seen` with its avatar, if that is known by now. It followed `action` in `earlier`."""
        self.told |= seen.avatar is not None
        if self.told:
            return seen
        if earlier is not None and not self.forms:
            self._note(earlier, action, seen)
        own = [row for row in seen.table.tolist() if seen.kinds[row[KIND]] in self.forms]
        if own:
            kept = (row[ID] for row in own if earlier is not None and row[ID] == earlier.avatar)
            return replace(seen, avatar=next(kept, own[0][ID]))
        if earlier is not None and seen.outcome == "running":
            for before, after, _ in _followed(earlier, seen):
                if before in self.forms:
                    self.forms[after] = None
                    return replace(seen, avatar=_loners(seen)[after][0])
        return seen

    def marked(self, episode: Episode) -> Episode:
        shown = [self.mark(episode.observations[0])]
        for action, seen in zip(episode.actions, episode.observations[1:], strict=True):
            shown.append(self.mark(seen, shown[-1], action))
        return replace(episode, observations=shown)

    def _note(self, earlier: Observation, action: str, seen: Observation) -> None:
        for before, after, way in _followed(earlier, seen):
            line = self._lines.setdefault(before, before)
            self._lines.setdefault(after, line)
            self._steps[line][action][way] += 1
        self._moves += 1
        gains = {line: _obedience(steps.values()) for line, steps in self._steps.items()}
        best = max(gains, key=gains.__getitem__, default=None)
        if best is not None and gains[best] >= _PROOF_NATS and self._moves >= _LEAST_MOVES:
            self.forms = {kind: None for kind, line in self._lines.items() if line == best}


def _followed(earlier: Observation, seen: Observation) -> Iterable[tuple[str, str, Way]]:
    """For each lone object, its kind before and after a move, and the way that it went."""
    before, after = _loners(earlier), _loners(seen)
    were, are = ({o.kinds[kind] for kind in np.unique(o.table[:, KIND])} for o in (earlier, seen))
    for kind, (_, x, y) in before.items():
        # One that is gone may live on as a kind that has just turned up beside it.
        heirs = [kind] if kind in are else [heir for heir in after if heir not in were]
        steps = [(heir, after[heir][1] - x, after[heir][2] - y) for heir in heirs if heir in after]
        for heir, dx, dy in sorted(steps, key=lambda step: abs(step[1]) + abs(step[2]))[:1]:
            if heir == kind or abs(dx) + abs(dy) <= seen.cell:
                yield kind, heir, (int(np.sign(dx)), int(np.sign(dy)))


def obedience(episodes: Iterable[Episode]) -> float:
    """How clearly, in nats, the steps of some lone object depend on the button."""
    steps: dict[str, dict[str, Counter[Way]]] = defaultdict(lambda: defaultdict(Counter))
    for episode in episodes:
        for action, (earlier, seen) in zip(episode.actions, pairwise(episode.observations), strict=True):
            for kind, _, way in _followed(earlier, seen):
                steps[kind][action][way] += 1
    return max((_obedience(ways.values()) for ways in steps.values()), default=0)


def with_avatar(trace: Trace) -> Trace:
    """A trace with the avatar marked throughout, if its moves show which object that is."""
    spotter = Spotter()
    # The first reading finds the forms, so that the second can mark them from the start.
    for episode in trace.episodes:
        spotter.marked(episode)
    return Trace(trace.actions, list(map(spotter.marked, trace.episodes)))
