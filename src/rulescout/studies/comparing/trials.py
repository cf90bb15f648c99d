"""Putting a suspected change on trial: which version of its lines foresees each build better?"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import cycle, islice

from scipy.special import bdtr

from rulescout.core.trace import Episode
from rulescout.core.vocabulary import Vocabulary
from rulescout.rules.language import Ending, Motion, Rule
from rulescout.rules.model import Model
from rulescout.rules.rulebook import Rulebook
from rulescout.studies.comparing.forks import Fork, Pairing, Script
from rulescout.studies.comparing.scores import repricings
from rulescout.studies.comparing.topics import Suspect, Topics, assembled, suspects, topics_of
from rulescout.studies.foresight import Forecast, Moment, forecast, may_apply, moments_of
from rulescout.studies.replays import rerun
from rulescout.studies.standard import spread_seed

_FORK_DRAWS, _DRAWS = 24, 6
# A move is a vote for one version if the other's squared error is this much greater.
_VOTE = 0.9
_SCREENED, _SCREENED_MOTIONS, _WINDOW = 250, 60, 12
_MOST_RUNS, _LUCK = 120, 3e-4


def _error(said: Forecast, moment: Moment) -> float:
    facts = moment.facts
    return sum((said.get(fact, 0) - (fact in facts)) ** 2 for fact in {*said, *facts})


class Court:
    def __init__(self, pairing: Pairing, old: Rulebook, new: Rulebook, actions: Sequence[str]) -> None:
        self._pairing, self._actions, self.books = pairing, actions, (old, new)
        was, now = topics_of(old), topics_of(new)
        # A kind that one build never showed has no motion there to differ from.
        motions = {topic: lines for topic, lines in (now | was).items() if topic[0] == "motion"}
        self._topics = motions | was, motions | now
        self.suspects = suspects(*self._topics)
        self._vocabulary = Vocabulary(dict.fromkeys([*old.kinds, *new.kinds]))
        self._models: dict[tuple[int, Suspect | None], Model] = {}
        self._forks: dict[Fork, tuple[Moment, dict[object, int], list[Forecast]]] = {}

    def _model(self, side: int, suspect: Suspect | None = None) -> Model:
        """One build's rules, with the other's version of a suspect's lines."""
        if (side, suspect) not in self._models:
            topics: Topics = dict(self._topics[side])
            if suspect:
                own, other = (suspect.new, suspect.old) if side else (suspect.old, suspect.new)
                kept = (line for line in topics.get(suspect.topic, ()) if line not in own)
                topics[suspect.topic] = other if suspect.topic[0] == "motion" else (*kept, *other)
            self._models[side, suspect] = Model(assembled(topics), self._actions)
        return self._models[side, suspect]

    def moments(self, episode: Episode, side: int = 0) -> Iterator[Moment]:
        return moments_of(episode, self._model(side), self._vocabulary)

    def _bears_on(self, suspect: Suspect, moment: Moment) -> bool:
        sides = zip((suspect.old, suspect.new), self.books, strict=True)
        return any(may_apply(line, book, moment) for lines, book in sides for line in lines)

    def repricings(self, forks: Sequence[Fork]) -> Iterator[tuple[Suspect, list[Fork]]]:
        return repricings(self._model(0), {fork: list(self.moments(fork.episodes[0])) for fork in forks})

    def share_in(self, suspect: Suspect, fork: Fork) -> float:
        """How many of the facts that differ at a fork go the new build's way with the suspect's new lines."""
        if fork not in self._forks:
            old, new = fork.episodes
            self._vocabulary.translate(new.observations[-1])
            *_, moment = self.moments(old)
            facts = replace(moment, after=self._vocabulary.translate(new.observations[-1])).facts
            leaning: dict[object, int] = {f: 1 if f in facts else -1 for f in facts ^ moment.facts}
            self._forks[fork] = (
                moment,
                leaning,
                [forecast(self._model(s), moment, _FORK_DRAWS) for s in (0, 1)],
            )
        moment, leaning, plain = self._forks[fork]
        if not self._bears_on(suspect, moment):
            return 0
        shares = []
        for side, sign in ((0, 1), (1, -1)):
            swapped = forecast(self._model(side, suspect), moment, _FORK_DRAWS)
            shifts = {
                fact: swapped.get(fact, 0) - plain[side].get(fact, 0) for fact in {*swapped, *plain[side]}
            }
            shares.append(sign * sum(shift * leaning.get(fact, 0) for fact, shift in shifts.items()))
        return max(shares)

    def _vote(self, suspect: Suspect, moment: Moment, side: int = 0) -> int:
        """1 if one build's rules foresee this move better with the new lines, -1 if with the old."""
        versions = (suspect, None) if side else (None, suspect)
        was, now = (_error(forecast(self._model(side, one), moment, _DRAWS), moment) for one in versions)
        return (was - now > _VOTE) - (now - was > _VOTE)

    def _screen(self, suspect: Suspect, side: int, moments: Sequence[Moment]) -> list[Moment]:
        """The moves that speak for this build's own version, unless as many speak against it."""
        own = suspect.new if side else suspect.old
        endless = any(isinstance(line, Motion) for line in own)
        # A line that makes something happen shows only where something did.
        loud = bool(own) and not (suspect.old and suspect.new) and all(_is_eventful(line) for line in own)
        asked = (m for m in moments if (m.events or not loud) and self._bears_on(suspect, m))
        tally, backing = Counter[int](), []
        for moment in islice(asked, _SCREENED_MOTIONS if endless else _SCREENED):
            tally[vote := self._vote(suspect, moment, side) * (2 * side - 1)] += 1
            backing += [moment] * (vote > 0)
            if tally[1] + tally[-1] >= 12:
                break
        return backing if tally[1] > 2 * tally[-1] else []

    def trial(self, suspect: Suspect, pools: Callable[[int], Sequence[Moment]], seed: int) -> str | None:
        """The evidence for a change, if there is enough. `pools` gives each build's moves so far.

        Those only suggest what to try. The verdict rests on fresh runs of the same moves in both builds.
        """
        backing = []
        for side in (0, 1) if suspect.old else (1, 0):
            backing += (found := self._screen(suspect, side, pools(side)))
            if not found:
                return None
        scripts = {
            id(m.episode): Script(m.episode.level, 0, m.episode.actions[: m.move + 1])
            for m in sorted(backing, key=lambda moment: -moment.move)
        }
        shortest = sorted(scripts.values(), key=lambda script: len(script.actions))[:6]
        tally, totals = Counter[int](), [0, 0]
        for number, script in enumerate(islice(cycle(shortest), _MOST_RUNS)):
            votes = [
                self._rerun(suspect, side, script, spread_seed(seed, 2000 + 2 * number + side))
                for side in (0, 1)
            ]
            totals = [total + vote for total, vote in zip(totals, votes, strict=True)]
            tally[(votes[1] > votes[0]) - (votes[1] < votes[0])] += 1
            if totals[0] < 0 < totals[1] and bdtr(tally[-1], tally[1] + tally[-1], 0.5) < _LUCK:
                return (
                    f"The same moves were made {number + 1} times in each build, under fresh seeds: "
                    f"{tally[1]} runs bore the change out, and {tally[-1] or 'none'} spoke against it"
                )
            if tally[-1] > 2 + tally[1] // 4 or tally[1] < (number - 10) // 12:
                break
        return None

    def _rerun(self, suspect: Suspect, side: int, script: Script, seed: int) -> int:
        episode = rerun(self._pairing.builds[side], script.level, seed, script.actions, self._pairing.forms)
        last = [
            moment
            for moment in list(self.moments(episode))[-3 * _WINDOW :]
            if self._bears_on(suspect, moment)
        ]
        total = sum(self._vote(suspect, moment) for moment in last[-_WINDOW:])
        return (total > 0) - (total < 0)

    @cached_property
    def players(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(kind for book in self.books for kind in book.players))


def _is_eventful(line: object) -> bool:
    return isinstance(line, Ending) or (isinstance(line, Rule) and not line.is_exception)
