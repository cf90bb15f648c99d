"""All that a learner has seen, kept in the forms that fitting needs."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from rulescout.core.errors import InputError, unknown
from rulescout.core.kernel import Words
from rulescout.core.observation import KIND, OUTCOMES, Observation, Y
from rulescout.core.trace import Trace
from rulescout.core.vocabulary import Vocabulary
from rulescout.learning.case import CASE
from rulescout.learning.cases import find_cases
from rulescout.learning.lens import Lens
from rulescout.learning.nearby import nearby
from rulescout.learning.places import PLACES, Tick
from rulescout.learning.steps import PLAYER, STEP, find_steps
from rulescout.learning.tally import Records, Tally
from rulescout.learning.ticks import Ticks
from rulescout.rules.compiler import check_count, mask
from rulescout.rules.language import EDGE, HEALTH
from rulescout.rules.layout import MOST_KINDS, MOST_RESOURCES, NO_WAY
from rulescout.rules.model import holdings
from rulescout.rules.rulebook import Rulebook
from rulescout.rules.tracks import BEFORE, FACINGS, track

# The game as a whole, over one tick. Fields that end in 0 are from before it.
MOMENT = np.dtype(
    [(name, "i8") for name in ("tick", "button", "outcome", "cell", "alive", "present0", "present")]
    + [("score", "f8"), ("held0", "i4", MOST_RESOURCES), ("held", "i4", MOST_RESOURCES)]
    + [("counts", "i4", MOST_KINDS), ("born", "i4", MOST_KINDS)]
)
_BITS = 1 << np.arange(MOST_KINDS, dtype=np.int64)


class Evidence:
    """Grows by one tick at a time. Observations must come from its `vocabulary`."""

    def __init__(self, actions: Sequence[str], kinds: Iterable[str] = ()) -> None:
        self.actions = tuple(actions)
        self.vocabulary = Vocabulary(kinds)
        self.resources = [HEALTH]
        self.forms: dict[str, None] = {}
        """The kinds that the avatar has had, in order."""
        self.steps = Tally(STEP)
        self.pursuits = np.zeros((PLAYER + 1, PLAYER + 1, 2, 3), np.int64)
        self._ticks = Ticks()
        self._moments = np.zeros(256, MOMENT)
        self._appeared = self._vanished = 0
        self._last: tuple[Observation, Words, int, Any, Any]
        self._lens = Lens(Rulebook(), self.kinds, self.actions, (), 0, 0)
        self._cases, self._digested = Tally(CASE), 0
        self.readings = 0
        """How often it has been read afresh."""
        self.effort = 0.0
        """The work of all fitting so far, in rough microseconds. No clock is read, so seeds repeat."""
        self._met: Any = None
        self.latest: Records = np.zeros(0, CASE)
        """The cases of the tick that was digested last."""

    @classmethod
    def of(cls, trace: Trace) -> "Evidence":
        evidence = cls(trace.actions)
        for episode in trace.episodes:
            for action in set(episode.actions).difference(trace.actions):
                raise InputError(f"the trace has an {unknown('action', action, trace.actions)}")
            first, *rest = map(evidence.vocabulary.translate, episode.observations)
            evidence.begin(first)
            # Each move is one tick, whether or not the trace's maker kept a clock.
            for tick, (action, seen) in enumerate(zip(episode.actions, rest, strict=True), first.tick + 1):
                evidence.add(action, seen if seen.tick == tick else replace(seen, tick=tick))
        return evidence

    @property
    def kinds(self) -> tuple[str, ...]:
        return self.vocabulary.names

    @property
    def moments(self) -> Records:
        return self._moments[: len(self._ticks)]

    def mask(self, names: Iterable[str]) -> int:
        return mask(names, self.kinds)

    def begin(self, seen: Observation) -> None:
        """Start an episode."""
        self._look(seen, *track(seen))

    def _look(self, seen: Observation, tracks: Words, avatar: int) -> None:
        held = holdings(seen)
        self.resources += [name for name in held if name not in self.resources]
        check_count("kinds of object", seen.kinds, MOST_KINDS)
        check_count("resources", self.resources, MOST_RESOURCES)
        for name in {EDGE, HEALTH}.intersection(seen.kinds):
            raise InputError(f"a kind may not be called '{name}', which has its own meaning in a rulebook")
        if avatar >= 0:
            self.forms[seen.kinds[tracks[avatar, KIND]]] = None
        amounts = [held.get(name, 0) for name in self.resources]
        self._last = seen, tracks, avatar, np.bincount(tracks[:, KIND], minlength=MOST_KINDS), amounts

    def add(self, action: str, seen: Observation) -> None:
        """Take in the observation that followed `action`."""
        earlier, before, avatar, counts0, held0 = self._last
        self._look(seen, *track(seen, before, avatar, self.actions.index(action)))
        _, after, avatar_after, counts, held = self._last
        button, number = self.actions.index(action), len(self._ticks)
        screen = seen.width, seen.height, seen.cell
        when = number, seen.tick, button, seen.outcome != "running"
        self._ticks.add(Tick(before, after, avatar, avatar_after, *when, *screen))
        if number == len(self._moments):
            self._moments = np.concatenate([self._moments, np.zeros_like(self._moments)])
        moment = self._moments[number]
        moment["tick"], moment["button"], moment["cell"] = seen.tick, button, seen.cell
        moment["outcome"], moment["alive"] = OUTCOMES.index(seen.outcome), avatar_after >= 0
        moment["present0"], moment["present"] = _BITS[counts0 > 0].sum(), _BITS[counts > 0].sum()
        moment["score"], moment["counts"] = seen.score - earlier.score, counts
        moment["held0"][: len(held0)], moment["held"][: len(held)] = held0, held
        newborn = after[after[:, BEFORE] < 0, KIND : Y + 1]
        born = np.bincount(newborn[:, 0], minlength=MOST_KINDS)
        # Twins in one place have one cause.
        for kind, _, _ in set(map(tuple, newborn.tolist())):
            moment["born"][kind] += 1
        self._appeared |= int(_BITS[born > 0].sum())
        self._vanished |= int(_BITS[counts0 + born > counts].sum())
        steps: Records = np.empty(len(after) + 1, STEP)
        movers = nearby(len(after), *screen)
        facing = FACINGS.get(seen.facing, NO_WAY)
        count = find_steps(
            before, after, avatar_after, seen.tick, seen.cell, button, facing, movers, self.pursuits, steps
        )
        self.steps.add(steps[:count])

    def cases(self, rulebook: Rulebook) -> Records:
        """Every object in every tick, read in the light of the motions, blocks and shots of `rulebook`."""
        lens = Lens(rulebook, self.kinds, self.actions, self.forms, self._appeared, self._vanished)
        if lens != self._lens:
            self._lens, self._cases, self._digested = lens, Tally(CASE), 0
            self.readings += 1
            self.effort += 40 * len(self._ticks) + self._ticks.tracks
        self.effort += self.digest() * (2 + len(self.kinds) / 4)
        return self._cases.records

    def digest(self) -> int:
        """Turn the ticks that are new into cases, in the same light as the earlier ones, and count all."""
        for tick, follows in self._ticks.since(self._digested):
            met = self._met if follows else np.zeros(len(tick.before), np.int64)
            self._met = np.zeros(len(tick.after), np.int64)
            self.latest = np.zeros(len(tick.before), CASE)
            places: Records = np.empty(len(tick.before), PLACES)
            breeds = self._lens.breeds(tick.cell)
            index = nearby(len(places), tick.width, tick.height, tick.cell)
            find_cases(tick, breeds, self._lens.roles, met, self._met, places, index, self.latest)
            self._cases.add(self.latest)
        self._digested = len(self._ticks)
        return len(self._cases.records)
