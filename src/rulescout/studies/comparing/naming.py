"""From the evidence to a short list of changes, each named once and in the best words that there are."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from rulescout.rules.language import Motion, Rule
from rulescout.studies.comparing.accounts import Account, summed_up, usual_meetings
from rulescout.studies.comparing.forks import Fork
from rulescout.studies.comparing.results import Change
from rulescout.studies.comparing.topics import Suspect, contact_topic, merged
from rulescout.studies.comparing.trials import Court

_SAMPLE, _TESTED, _HABIT_MOVES = 12, 2, 100
# A suspect accounts for a fork if it turns a whole fact, and has a part in it if it shifts one this much.
_WHOLE, _PART = 0.9, 0.15
_MOST = 0.8


def _kinds(fork: Fork) -> frozenset[str]:
    return frozenset(str(about) for sort, about in fork.subjects if sort in ("place", "count", "held"))


def _pays(line: object) -> bool:
    return isinstance(line, Rule) and line.does("score")


def _varied(forks: Sequence[Fork]) -> list[Fork]:
    """The earliest of each level first, since levels hold different kinds."""
    seen, ranks = Counter[int](), {}
    for fork in forks:
        seen[fork.script.level] += 1
        ranks[fork] = seen[fork.script.level]
    return sorted(forks, key=ranks.__getitem__)


class Naming:
    def __init__(self, court: Court, shared: bool) -> None:
        """`shared` says that the builds have the same luck under the same seed."""
        self._court, self._shared = court, shared
        self._convicted: dict[Suspect, tuple[str, Fork | None]] = {}
        self._unexplained: list[list[Fork]] = []
        self._habits: list[Change] = []
        self._doubted = False

    def name_forks(self, groups: Sequence[Sequence[Fork]]) -> None:
        """Each group holds forks at which the same things differ, earliest first."""
        for group in map(_varied, groups):
            if self._shared or any(fork.is_certain for fork in group[:_TESTED]):
                self._explain(
                    list(group[:_SAMPLE]) if self._shared else [f for f in group[:_SAMPLE] if f.is_certain]
                )
            else:
                self._doubted = True

    def _blame(self, suspect: Suspect, forks: Sequence[Fork]) -> None:
        if all(suspect.topic != other.topic for other in self._convicted):
            self._convicted[suspect] = Account(forks[0]).evidence, forks[0]

    def _explain(self, forks: list[Fork]) -> None:
        if forks[0].subjects == {("score", "")}:
            for suspect, own in self._court.repricings(forks):
                self._blame(suspect, own)
                forks = [fork for fork in forks if fork not in own]
            if len(forks) < _SAMPLE / 3 and self._convicted:
                return
        forks = self._by_foresight(forks)
        # A turn shows only a move later, but the builds part where the two kinds met.
        pairs = usual_meetings(list(map(Account, forks))) if len(forks) > 1 else []
        topics = {contact_topic(*pair) for pair in pairs}
        blamed = [suspect for suspect in self._court.suspects if suspect.topic in topics]
        for suspect in blamed:
            self._blame(suspect, forks)
        if forks and not blamed:
            self._unexplained.append(forks)

    def _by_foresight(self, forks: list[Fork]) -> list[Fork]:
        """Blame suspects whose new lines turn the old build's move into the new's. Returns the rest."""
        shares = {s: {fork: self._court.share_in(s, fork) for fork in forks} for s in self._court.suspects}
        left = forks
        while left and shares:
            # What is already known to have changed is the likelier cause.
            best = max(shares, key=lambda s: sum(shares[s][f] for f in left) * (1 + (s in self._convicted)))
            own = shares.pop(best)
            partly = [fork for fork in left if own[fork] >= _PART]
            wholly = [fork for fork in left if own[fork] >= _WHOLE]
            usual = len(partly) >= max(3, 0.6 * len(left)) or best in self._convicted
            if not (usual or (wholly and not self._is_lucky(wholly[0]))) or not partly:
                break
            self._blame(self._narrowed(best, partly), wholly or partly)
            left = [fork for fork in left if fork not in partly]
        return left

    def _narrowed(self, suspect: Suspect, forks: Sequence[Fork]) -> Suspect:
        """A slower chaser can pass for a wanderer, so see whether a new pace alone explains as much."""
        old, new = (lines[0] if lines else None for lines in (suspect.old, suspect.new))
        if not isinstance(old, Motion) or not isinstance(new, Motion) or old.style == new.style:
            return suspect
        paced = replace(suspect, new=(replace(old, speed=new.speed, period=new.period),))
        whole, part = (sum(self._court.share_in(one, fork) for fork in forks) for one in (suspect, paced))
        return (
            paced
            if "still" not in (old.style, new.style) and paced.new != paced.old and part >= _MOST * whole
            else suspect
        )

    @cached_property
    def _roaming(self) -> set[str]:
        return {kind for book in self._court.books for kind in set(book.kinds) - set(book.predictable)}

    def _is_lucky(self, fork: Fork) -> bool:
        """Whether all that differs could be the work of chance: births, and the steps of what roams."""
        sure = {kind for book in self._court.books for kind in book.kinds} - self._roaming
        born = Account(fork).born
        return all(
            (sort in ("place", "count") and about in born) or (sort == "place" and about not in sure)
            for sort, about in fork.subjects
        )

    def untried(self) -> list[Suspect]:
        settled = {suspect.topic for suspect in self._convicted}
        # A learner spreads the price of a bump over other rules, so then their scores mean nothing.
        muddled = any(
            _pays(line) and line.is_exception
            for s in self._convicted
            for line in s.new
            if isinstance(line, Rule)
        )
        return [
            suspect
            for suspect in self._court.suspects
            if suspect.topic not in settled and not (muddled and any(map(_pays, suspect.new)))
        ]

    def convict(self, suspect: Suspect, evidence: str) -> None:
        self._convicted[suspect] = evidence, None

    @property
    def _named(self) -> set[str]:
        return set[str]().union(*(one.kinds for one in self._convicted), *(one.kinds for one in self._habits))

    def _is_vague(self, forks: Sequence[Fork]) -> bool:
        """Whether forks are better told as a habit: they may be luck, or steps that no contact explains."""
        steps = all(sort in ("place", "facing") for sort, _ in forks[0].subjects)
        return self._is_lucky(forks[0]) or (steps and not usual_meetings(list(map(Account, forks))))

    @property
    def habit_moves(self) -> int:
        """How long the episodes must be to show what may yet be a change of habit, or 0 if nothing may."""
        vague = [f for f in self._unexplained if not _kinds(f[0]) <= self._named and self._is_vague(f)]
        starts = [len(forks[0].script.actions) for forks in vague] + [0] * self._doubted
        return _HABIT_MOVES + 2 * min(starts) if starts else 0

    @property
    def habit_levels(self) -> list[int]:
        """Where the builds parted unexplained. With different luck, that tells nothing."""
        return sorted({f.script.level for forks in self._unexplained for f in forks if not self._doubted})

    def add_habits(self, habits: Sequence[Change]) -> None:
        """They come clearest first."""
        # With the same luck, a kind that is at no fork mostly differs because of something else.
        forked = {kind for forks in self._unexplained for kind in _kinds(forks[0])}
        for change in habits:
            first = not self._convicted and not self._habits
            if not change.kinds <= self._named and (first or change.kinds <= forked or not self._shared):
                self._habits.append(change)

    def changes(self) -> list[Change]:
        proofs = {suspect.topic: proof for suspect, proof in self._convicted.items()}
        changes = []
        for suspect in merged(self._convicted):
            evidence, fork = proofs[suspect.topic]
            words = suspect.words(self._court.players)
            changes.append(Change("rule", words, evidence, suspect.kinds, fork.episodes if fork else None))
        changes += self._habits
        # One more draw anywhere changes everybody's luck, so a lucky fork is told only for want of another.
        for forks in sorted(self._unexplained, key=lambda forks: self._is_lucky(forks[0])):
            kinds = _kinds(forks[0])
            told = kinds and kinds <= {kind for change in changes for kind in change.kinds}
            ended = forks[0].subjects == {("outcome", "")} and any(
                s.topic[0] == "ending" for s in self._convicted
            )
            lucky = self._is_lucky(forks[0]) or bool(kinds & self._roaming)
            if not told and not ended and not (changes and lucky):
                accounts = list(map(Account, forks))
                changes.append(
                    Change("rule", summed_up(accounts), accounts[0].evidence, kinds, forks[0].episodes)
                )
        return changes
