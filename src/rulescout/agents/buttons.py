"""Trying the buttons that have not yet been seen to do anything."""

from collections import Counter
from collections.abc import Hashable
from random import Random

import numpy as np

from rulescout.agents.knowledge import Knowledge
from rulescout.core.observation import KIND, X, Y
from rulescout.plan.subgoals import harms

# A mute button is pressed this often at once, then now and again: it may only have been blocked.
_FIRST_PRESSES, _MOST_PRESSES = 3, 12
_NOW_AND_AGAIN = 0.15


class Buttons:
    """A button may work only in some form, or with something in hand, so presses are counted for each."""

    def __init__(self, knowledge: Knowledge, random: Random) -> None:
        self._knowledge, self._random = knowledge, random
        self._presses = Counter[Hashable]()

    def _circumstances(self) -> Hashable:
        belief = self._knowledge.belief
        return belief.form, frozenset(name for name, amount in belief.seen.resources.items() if amount)

    def note(self, button: str) -> None:
        self._presses[self._circumstances(), button] += 1

    def untried(self) -> str | None:
        knowledge, form = self._knowledge, self._knowledge.belief.form
        if form is None or form in knowledge.known.players:
            return None
        rulebook = knowledge.rulebook
        working = rulebook.buttons_of(form)
        least = _MOST_PRESSES if not working or self._random.random() < _NOW_AND_AGAIN else _FIRST_PRESSES
        now = self._circumstances()
        mute = [b for b in knowledge.evidence.actions if b not in working and self._presses[now, b] < least]
        return self._random.choice(mute) if mute and not (len(working) > 3 and self._hemmed_in()) else None

    def _hemmed_in(self) -> bool:
        """Whether the avatar faces something that blocks it, which might swallow a shot unseen."""
        belief = self._knowledge.belief
        seen, tracks = belief.seen, belief.tracks
        ahead = tracks[belief.avatar, X : Y + 1] + np.multiply(seen.facing, seen.cell)
        there = tracks[(abs(tracks[:, X : Y + 1] - ahead) < seen.cell).all(axis=1), KIND]
        blockers = {kind for kind, _ in harms(self._knowledge.rulebook, belief.form, "blocked")}
        return any(seen.kinds[kind] in blockers for kind in there)
