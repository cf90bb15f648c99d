"""What an agent knows: its evidence, the rulebook fitted to it, and its belief about the present."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

from rulescout.agents.contact_log import ContactLog
from rulescout.core.observation import Observation
from rulescout.learning.evidence import Evidence
from rulescout.learning.fit import fit
from rulescout.rules.belief import Belief, Surprise
from rulescout.rules.model import Model
from rulescout.rules.rulebook import Rulebook

# The moves that must pass before a surprise causes a refit. One that changes nothing doubles the wait.
# Even no surprise causes some, since nothing that a random mover does is ever one.
_SHORTEST_WAIT = {Surprise.NONE: 16, Surprise.SLIGHT: 1, Surprise.PERSONAL: 1}
_LONGEST_WAIT = {Surprise.NONE: 256, Surprise.SLIGHT: 256, Surprise.PERSONAL: 32}
# A refit takes longer as the cases pile up, so the wait is at least a move for so many of them.
_CASES_A_MOVE = {Surprise.NONE: 40, Surprise.SLIGHT: 200, Surprise.PERSONAL: 3000}

# The effort of fitting that a move pays for, and for how many moves it may be borrowed.
_LEARNING_EFFORT, _PLAYING_EFFORT = 1500, 5000
_CREDIT_MOVES = {True: 3000, False: 100}


class Knowledge:
    """Starts from the rulebook `known`, and revises it when an observation is a surprise."""

    def __init__(self, actions: Sequence[str], known: Rulebook) -> None:
        self.rulebook = self.known = known
        self.from_scratch = not known.motions
        """Only then does `contacts` hold all that has ever been tried."""
        self.evidence = Evidence(actions, known.kinds)
        self.evidence.cases(known)
        self.contacts = ContactLog(self.evidence, known)
        self.model = Model(known, actions)
        self.belief: Belief
        self.settled_for = 0
        """For how many moves the rules have not changed, but for their odds."""
        self.baffled = False
        """Whether the last move went otherwise for the avatar than the rules said."""
        self._waits = dict(_SHORTEST_WAIT)
        self._unfitted = 0

    def begin(self, seen: Observation) -> None:
        seen = self.evidence.vocabulary.translate(seen)
        self.evidence.begin(seen)
        self.belief = Belief(seen)
        if len(seen.kinds) > len(self.rulebook.kinds):
            self.revise()

    def observe(self, action: str, seen: Observation) -> bool:
        """Take in the result of a move, and say whether it showed a contact not seen before."""
        seen = self.evidence.vocabulary.translate(seen)
        self.evidence.add(action, seen)
        surprise = self.belief.update(self.model, action, seen)
        self.baffled = surprise == Surprise.PERSONAL
        self._unfitted += 1
        self.settled_for += 1
        cases = self.evidence.digest()
        news = self.contacts.note()
        if seen.outcome != "running":
            return news
        wait = max(self._waits[surprise], cases // _CASES_A_MOVE[surprise])
        if len(seen.kinds) > len(self.rulebook.kinds):
            self.revise()
        elif self.may_revise and ((news and surprise) or self._unfitted >= wait):
            wait = _SHORTEST_WAIT[surprise] if self.revise() else 2 * self._waits[surprise]
            self._waits[surprise] = min(wait, _LONGEST_WAIT[surprise])
        return news

    @property
    def may_revise(self) -> bool:
        """Whether fitting is within its budget. In a game that no rule fits, it would take all the time."""
        allowance = _LEARNING_EFFORT if self.from_scratch else _PLAYING_EFFORT
        return self.evidence.effort <= allowance * (
            len(self.evidence.moments) + _CREDIT_MOVES[self.from_scratch]
        )

    def revise(self) -> bool:
        """Fit the rulebook to all the evidence, and say whether more than its odds changed."""
        before, self._unfitted = self.rulebook, 0
        self.rulebook = fit(self.evidence, self.known, before)
        if self.rulebook != before:
            self.model = Model(self.rulebook, self.evidence.actions)
            self.contacts.explained = self.rulebook.removals
        changed = _outline(self.rulebook) != _outline(before)
        self.settled_for = 0 if changed else self.settled_for
        return changed


def _outline(rulebook: Rulebook) -> Hashable:
    motions = frozenset(replace(motion, keeps=0, sticks=0) for motion in rulebook.motions)
    rules = frozenset(replace(rule, chance=rule.chance == 1) for rule in rulebook.rules)
    return motions, rules, rulebook.endings
