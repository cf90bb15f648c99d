"""Trying the buttons that have not yet been seen to do anything."""

from collections import Counter
from collections.abc import Hashable
from random import Random

import numpy as np

from rulescout.agents.knowledge import Knowledge
from rulescout.core.observation import KIND, X, Y
from rulescout.plan.subgoals import harms
from rulescout.plan.survey import facts_of
from rulescout.rules.layout import NO_WAY
from rulescout.rules.tracks import FACINGS, HEADING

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
        now = self._circumstances()
        self._presses.update([(now, button), (now, self._ahead(), button)])

    def untried(self, idle: bool) -> str | None:
        """A button to try now. Only if `idle` is each one tried on what lies ahead."""
        knowledge, form = self._knowledge, self._knowledge.belief.form
        if form is None:
            return None
        found = None if form in knowledge.known.players else self._mute(form)
        return found or (self._unapplied(form) if idle else None)

    def _mute(self, form: str) -> str | None:
        working = self._knowledge.rulebook.buttons_of(form)
        least = _MOST_PRESSES if not working or self._random.random() < _NOW_AND_AGAIN else _FIRST_PRESSES
        now, actions = self._circumstances(), self._knowledge.evidence.actions
        mute = [b for b in actions if b not in working and self._presses[now, b] < least]
        return self._random.choice(mute) if mute and not (len(working) > 3 and self._hemmed_in()) else None

    def _unapplied(self, form: str) -> str | None:
        """A button that has not been pressed before this very thing, and that the rules say does nothing."""
        knowledge, ahead, now = self._knowledge, self._ahead(), self._circumstances()
        rulebook, facts = knowledge.rulebook, facts_of(knowledge.belief, knowledge.rulebook)
        spare = set(knowledge.evidence.actions) - dict(rulebook.motion_of[form].buttons).keys()
        # Most games have one button that does nothing.
        if len(spare - rulebook.buttons_of(form)) < 2 and not any(
            r.trigger == "faces" for r in rulebook.rules
        ):
            return None
        for rule in rulebook.rules:
            needs = [facts.meet(condition) for condition in rule.conditions]
            if False not in needs and (rule.trigger == "always" or ahead & set(rule.others)):
                spare -= {c.names[0] for c in rule.conditions if c.word == "pressed"}
        untried = (b for b in knowledge.evidence.actions if b in spare and not self._presses[now, ahead, b])
        return next(untried, None)

    def _ahead(self) -> frozenset[str]:
        belief = self._knowledge.belief
        seen, tracks = belief.seen, belief.tracks
        if belief.avatar < 0 or (way := tracks[belief.avatar, HEADING]) == NO_WAY:
            return frozenset()
        ahead = tracks[belief.avatar, X : Y + 1] + np.multiply(list(FACINGS)[way], seen.cell)
        there = tracks[(abs(tracks[:, X : Y + 1] - ahead) < seen.cell).all(axis=1), KIND]
        return frozenset(seen.kinds[kind] for kind in there) - {belief.form}

    def _hemmed_in(self) -> bool:
        """Whether the avatar faces something that blocks it, which might swallow a shot unseen."""
        knowledge = self._knowledge
        blockers = {kind for kind, _ in harms(knowledge.rulebook, knowledge.belief.form, "blocked")}
        return not blockers.isdisjoint(self._ahead())
