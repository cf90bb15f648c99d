"""Trying the buttons that have not yet been seen to do anything."""

from collections import Counter
from collections.abc import Hashable
from random import Random

from rulescout.agents.knowledge import Knowledge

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
        if not working or self._random.random() < _NOW_AND_AGAIN:
            least = _MOST_PRESSES
        else:
            least = _FIRST_PRESSES if len(knowledge.evidence.moments) < 50 else 1
        now = self._circumstances()
        mute = [b for b in knowledge.evidence.actions if b not in working and self._presses[now, b] < least]
        return self._random.choice(mute) if mute else None
