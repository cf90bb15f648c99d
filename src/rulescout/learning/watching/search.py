"""The search: scan the frames, and where the engine misses, look among its neighbours for a cheaper one."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from rulescout.learning.watching.engines import (
    IDLE_BITS,
    KEEP,
    RULE_BITS,
    SIGNS,
    Channel,
    Clause,
    Engine,
    Singles,
)
from rulescout.learning.watching.samples import Flags, Numbers
from rulescout.rules.language import Phrase

THRESHOLD_BITS = 1.0
_SWEEPS, _TRIES, _EFFECTS_TRIED = 3, 2, 3
_MOST_CONDITIONS, _MOST_RULES = 3, 12
_MOST_SEARCHES = 40
_NUDGES = 0.2, 0.05, 0.02


def _with(engine: Engine, at: int, clause: Clause) -> Engine:
    return (*engine[:at], clause, *engine[at:])


def _without(engine: Engine, at: int) -> Engine:
    return engine[:at] + engine[at + 1 :]


class Search:
    def __init__(self, channel: Channel, opening: Engine) -> None:
        self.channel = channel
        self.engine, self.verdict = opening, channel.judge(opening)
        self._misses = np.array([channel.outcome(effect)[1] for effect in channel.effects])
        self._truth = channel.truth.astype(np.float32)

    def run(self) -> "Search":
        """Each candidate is judged on all frames, so none that is taken spoils an earlier one unnoticed."""
        for _ in range(_SWEEPS if self.channel.effects else 0):
            start, searched = self.verdict.cost, Counter[tuple[int, int]]()
            for sample in range(len(self.channel.starts)):
                if self.verdict.misses[sample] > THRESHOLD_BITS and searched.total() < _MOST_SEARCHES:
                    # Misses that call for the same effect in place of the same rule would fare alike.
                    case = int(self._misses[:, sample].argmin()), int(self.verdict.deciders[sample])
                    if searched[case] < _TRIES and (effects := self._remedies(sample)):
                        searched[case] += 1
                        if self._take(self._neighbours(sample, effects)):
                            self._take(self._shorter())
            while self._take(self._shorter()) | self._take(self._retuned()) | self._take(self._reworded()):
                pass
            if self.verdict.cost > start - 1:
                break
        return self

    def _take(self, engines: Iterator[Engine]) -> bool:
        found = False
        for engine in dict.fromkeys(engines):
            if len(engine) <= _MOST_RULES and all(
                c.button or self.channel.unbidden(c.effect) for c in engine
            ):
                verdict = self.channel.judge(engine)
                if verdict.cost < self.verdict.cost - 0.1:
                    self.engine, self.verdict, found = engine, verdict, True
        return found

    def _remedies(self, sample: int) -> list[Phrase]:
        """Of the effects that would mend this miss, those that would mend the most others."""
        mending = np.flatnonzero(self._misses[:, sample] < 0.6 * self.verdict.misses[sample])
        promise = np.maximum(0, self.verdict.misses - self._misses[mending]).sum(axis=1)
        order = mending[np.argsort(-promise, kind="stable")[: np.count_nonzero(promise > RULE_BITS / 2)]]
        effects = [self.channel.effects[number] for number in order]
        return list(
            dict.fromkeys(effects[:_EFFECTS_TRIED] + list({e.word: e for e in effects[::-1]}.values()))
        )

    def _neighbours(self, sample: int, effects: list[Phrase]) -> Iterator[Engine]:
        engine, decider = self.engine, int(self.verdict.deciders[sample])
        for neighbour in (*self._added(sample, effects), *self._intersected(sample)):
            yield neighbour
            if decider >= 0 and engine[decider] in neighbour:
                # Two rules that want different things in like circumstances show that the player has a say.
                yield from self._controlled(neighbour, neighbour.index(engine[decider]))
        yield from self._extended(sample)
        for at in range(len(engine)):
            yield from self._controlled(engine, at)

    def _added(self, sample: int, effects: list[Phrase]) -> Iterator[Engine]:
        """Add a rule. Of all the facts that hold in this frame, it keeps the few that pay for themselves."""
        channel, engine = self.channel, self.engine
        facts = np.flatnonzero(channel.truth[:, sample])
        own = max((at + 1 for at, clause in enumerate(engine) if not clause.button), default=0)
        for effect in effects:
            places = [
                (0, at)
                for at in {0, own, len(engine)}
                if channel.unbidden(effect) and at > self.verdict.deciders[sample]
            ]
            push = channel.outcome(effect)[0][sample] - self._value(sample)
            places += [
                (b, len(engine))
                for b in channel.buttons
                if push * SIGNS[b] > 0 or self.verdict.buttons[sample] == b
            ]
            for button, at in places:
                gains = self._gains(Clause((), effect, button), at)
                for conditions in self._narrowed(gains, facts, ()):
                    yield _with(engine, at, Clause(conditions, effect, button))

    def _intersected(self, sample: int) -> Iterator[Engine]:
        """Keep only those conditions of a rule that hold in this frame too."""
        truth, engine = self.channel.truth, self.engine
        for at, clause in enumerate(engine):
            if self.channel.outcome(clause.effect)[1][sample] < 0.6 * self.verdict.misses[sample]:
                shared = clause._replace(conditions=tuple(c for c in clause.conditions if truth[c, sample]))
                for place in (0, at, len(engine) - 1):
                    yield _with(_without(engine, at), place, shared)

    def _extended(self, sample: int) -> Iterator[Engine]:
        """Let a rule of another kind cover this one too."""
        for clause in sorted(self.channel.known):
            if self.channel.truth[list(clause.conditions), sample].all() and clause not in self.engine:
                yield from (_with(self.engine, at, clause) for at in (0, len(self.engine)))

    def _controlled(self, engine: Engine, at: int) -> Iterator[Engine]:
        """Make a rule a control rule."""
        for button in self.channel.buttons:
            if button != engine[at].button:
                yield (*_without(engine, at), engine[at]._replace(button=button))

    def _value(self, sample: int) -> float:
        """What the engine gives there with no button."""
        own = (
            c
            for c in self.engine[::-1]
            if not c.button and self.channel.truth[list(c.conditions), sample].all()
        )
        return float(self.channel.outcome(next((clause.effect for clause in own), KEEP))[0][sample])

    def _gains(self, clause: Clause, at: int) -> Singles:
        """By sample, roughly the bits that a rule would save if it applied there."""
        values, misses = self.channel.outcome(clause.effect)
        gains = self.verdict.misses - misses
        if clause.button:
            idle = IDLE_BITS * abs(values - self.channel.outcome(KEEP)[0])
            gains = (
                np.where(
                    self.verdict.buttons == clause.button, np.maximum(gains, -1), np.maximum(gains - 0.1, 0)
                )
                - idle
            )
        return np.asarray(gains * (self.verdict.deciders < at), np.float32)

    def _narrowed(self, gains: Singles, facts: Numbers, start: tuple[int, ...]) -> set[tuple[int, ...]]:
        """Conditions that keep the gains and shut out the losses. It is tried both boldly and warily."""
        found, truth, prices = {start}, self._truth[facts], self.channel.prices[facts]
        for wariness in ((1, 1, 1), (0.15, 0.5, 1)) if len(facts) else ():
            conditions = start
            where: Flags = self.channel.where(start)
            for weight in wariness[len(start) : _MOST_CONDITIONS]:
                left = np.where(gains > 0, gains, np.float32(weight) * gains) * where
                merits = truth @ left - prices
                if merits.max() > left.sum():
                    conditions = tuple(sorted({*conditions, int(facts[merits.argmax()])}))
                    where = self.channel.where(conditions)
            found.add(conditions)
        return found

    def _shorter(self) -> Iterator[Engine]:
        for at, clause in enumerate(self.engine):
            rest = _without(self.engine, at)
            yield rest
            yield _with(rest, 0, clause._replace(button=0))
            for condition in clause.conditions:
                fewer = clause._replace(conditions=tuple(c for c in clause.conditions if c != condition))
                yield from (_with(rest, place, fewer) for place in (0, at))

    def _retuned(self) -> Iterator[Engine]:
        """Better effects and better numbers for the rules that there are."""
        for at, clause in enumerate(self.engine):
            effect, costs = clause.effect, self._misses @ (self.verdict.deciders == at).astype(np.float32)
            effects = [self.channel.effects[number] for number in np.argsort(costs, kind="stable")[:2]]
            for place, number in enumerate(effect.numbers if effect.word in ("sets", "nears") else ()):
                nudged = {
                    round(number * (1 + sign * nudge), 2 + (abs(number) < 0.3))
                    for nudge in _NUDGES
                    for sign in (1, -1)
                }
                numbers = (
                    (*effect.numbers[:place], n, *effect.numbers[place + 1 :]) for n in sorted(nudged) if n
                )
                effects += (effect._replace(numbers=some) for some in numbers)
            yield from (_with(_without(self.engine, at), at, clause._replace(effect=e)) for e in effects)

    def _reworded(self) -> Iterator[Engine]:
        """Better conditions for each rule, given all the others."""
        engine, verdict, engines = self.engine, self.verdict, []
        for at, clause in enumerate(engine):
            rest = _without(engine, at)
            self.verdict = self.channel.judge(rest)
            gains, facts = self._gains(clause, at), np.arange(len(self._truth))
            for start in {
                clause.conditions,
                *(tuple(set(clause.conditions) - {c}) for c in clause.conditions),
            }:
                engines += [
                    _with(rest, at, clause._replace(conditions=c))
                    for c in self._narrowed(gains, facts, start)
                ]
        self.verdict = verdict
        return iter(engines)


def search(channel: Channel) -> Search:
    """The cheapest engine that any of the openings leads to."""
    return min((Search(channel, opening).run() for opening in channel.openings), key=lambda s: s.verdict.cost)
