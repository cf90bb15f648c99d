"""What rules can change from tick to tick: a kind's speeds, its look, and the camera's step."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from rulescout.learning.watching.engines import KEEP, Channel, Clause, Forecast, Singles
from rulescout.learning.watching.facts import Fact
from rulescout.learning.watching.samples import Flags, Numbers, Samples
from rulescout.learning.watching.smoothing import Floats
from rulescout.learning.watching.solids import Solids
from rulescout.rules.kinetics.wording import AXES
from rulescout.rules.language import DIRECTIONS, Phrase

_MOST_SAMPLES, _STRETCHES = 8000, 20
# Few games let the player coast, so a steady speed is likelier to be a button held at its limit.
_COASTING_BITS = 0.05
_MID_AIR_BITS, _LEAP_WEIGHT = 30, 4
_WRONG_LOOK_BITS, _WRONG_STEP_BITS = 2.0, 4.0


def _common(values: Floats, grain: float, most: int) -> list[float]:
    """The middles of the fullest bins."""
    _, numbers, counts = np.unique((values / grain).round(), return_inverse=True, return_counts=True)
    fullest = np.argsort(-counts, kind="stable")[: min(most, np.count_nonzero(counts > 1))]
    return [round(float(np.median(values[numbers == at])), 2) + 0.0 for at in fullest]


def _speed(effect: Phrase, before: Floats) -> Floats:
    if effect.word == "nears":
        rate, target = effect.numbers
        return before + np.clip(target - before, -rate, rate)
    if effect.word == "sets":
        return np.full_like(before, effect.numbers[0])
    return -before if effect.word == "flips" else before


def _speed_effects(axis: str, before: Floats, after: Floats) -> Iterator[Phrase]:
    changes = after - before
    steady = _common(after[abs(changes) < 0.01], 0.1, 5)
    leaps = _common(after[abs(changes) > 1], 0.5, 5)
    yield from (Phrase("sets", (axis,), (speed,)) for speed in dict.fromkeys([0.0, *steady, *leaps]))
    yield Phrase("flips", (axis,))
    gentle = abs(changes[abs(changes) > 0.01])
    rates = [round(float(np.exp(rate)), 3) for rate in _common(np.log(gentle), 0.25, 10)]
    limits = np.percentile(after, [1, 99]).round(1).tolist()
    for target in dict.fromkeys([0.0, *(s for s in steady[:3] if s), *(s + 0.0 for s in limits)]):
        yield from (Phrase("nears", (axis,), (rate, target)) for rate in rates)


@dataclass
class Channels:
    samples: Samples
    solids: Solids
    facts: Sequence[Fact]
    truth: Flags
    jolted: Flags
    """The samples at which a contact with another mover may have had a hand."""
    players: tuple[int, ...]

    def _channel(
        self, rows: Numbers, topics: tuple[str, ...], forecast: Forecast, effects: list[Phrase], kind: int
    ) -> Channel:
        own = self.samples.setting.kinds[kind]
        usable = [f.topic in topics and own not in f.phrase.names for f in self.facts]
        truth = np.ascontiguousarray(self.truth[rows].T) & np.array(usable)[:, None]
        return Channel(self.facts, truth, np.diff(rows, prepend=-2) != 1, forecast, effects)

    def _number(self, phrase: Phrase) -> int:
        return [fact.phrase for fact in self.facts].index(phrase)

    def _rows(self, kind: int, wanted: Flags) -> Numbers:
        """Of long footage, stretches from all over it."""
        rows = np.flatnonzero((self.samples.kind == kind) & wanted)
        return np.concatenate(
            [part[: _MOST_SAMPLES // _STRETCHES] for part in np.array_split(rows, _STRETCHES)]
        )

    def _surrounded(self, kind: int) -> Flags:
        """Whether what lies around each sample is known. Scenery at the screen's sides is not yet read."""
        left, setting = self.samples.on_screen[:, 0], self.samples.setting
        return np.asarray(
            (left + self.samples.size[:, 0] < setting.screen[0] - setting.cell) & (left > setting.cell)
            | (kind in self.players)
        )

    def speed(self, kind: int, axis: int) -> Channel:
        samples, sides = self.samples, [1 - axis, 3 - axis]
        walled = self.truth[:, [self._number(Phrase("walled", (DIRECTIONS[side],))) for side in sides]]
        against = np.roll(self.solids.against[:, sides] | walled, -1, axis=0)
        rebounds = (self.solids.against[:, sides] & self.solids.bounces[kind, sides]).any(axis=1)
        rebounds |= np.roll(rebounds, 1) | np.roll(rebounds, -1)
        rows = self._rows(kind, samples.known & ~self.jolted & ~rebounds & self._surrounded(kind))
        before, after, step = samples.before[rows, axis], samples.after[rows, axis], samples.step[rows, axis]
        low, high = against[rows, 0] & (step <= 0), against[rows, 1] & (step >= 0)
        blur, coasting = (
            samples.blur[rows, axis],
            _COASTING_BITS * (kind in self.players) * (abs(before) > 0.2),
        )

        # An error in a leap from rest stays for the whole flight.
        weight = np.where((abs(after) > 1.5) & (before == 0), _LEAP_WEIGHT, 1)

        def forecast(effect: Phrase) -> tuple[Singles, Singles]:
            speed = _speed(effect, before)
            # What ends up against a wall may have been going any faster.
            miss = np.where(high, np.maximum(0, 0.7 * step - speed), abs(speed - after))
            miss = np.where(low, np.maximum(0, speed - 0.7 * step), miss)
            bits = np.log2(1 + (miss / blur) ** 2) / 2 + weight * miss + coasting * (effect == KEEP)
            return speed.astype(np.float32), bits.astype(np.float32)

        free = ~(low | high)
        effects = list(_speed_effects(AXES[axis], before[free], after[free])) if free.any() else []
        topics = "velocity", "contact", *(() if kind in self.players else ("spatial", "relationship"))
        channel = self._channel(rows, topics, forecast, effects, kind)
        channel.prices[[AXES[1 - axis] in fact.phrase.names for fact in self.facts]] *= 1.5
        if kind in self.players:
            self._steer(channel, rows, bool(axis and self.solids.falls[kind]))
        return channel

    def _steer(self, channel: Channel, rows: Numbers, falls: bool) -> None:
        """Give the player's channel its buttons, and what most games have in common as openings."""
        # Left alone, the player's object only slows down or falls. All else takes a button.
        effects, forecast, before, after = (
            channel.effects,
            channel.forecast,
            self.samples.before[rows, 1],
            self.samples.after[rows, 1],
        )
        channel.buttons = (1,) if falls else (1, 2)
        channel.unbidden = lambda e: (
            e.word != "flips" and (e.numbers[-1] >= 0 if falls else not e.numbers[-1])
        )
        drifts = [
            e for e in effects if e.word == "nears" and channel.unbidden(e) and bool(e.numbers[-1]) == falls
        ]
        drifts.sort(key=lambda effect: -np.count_nonzero(forecast(effect)[1] < forecast(KEEP)[1] - 0.3))
        jumps: list[Clause] = []
        if falls:
            ground = self._number(Phrase("walled", ("down",)))
            # At a low frame rate a jump seems to gather speed after it has left the ground.
            aloft = ~np.any([np.roll(self.truth[:, ground], back)[rows] for back in range(3)], axis=0)
            leaps = (after - before < -1.5) & (after < -1)
            bits = _MID_AIR_BITS * (1 if aloft[leaps].sum() > 0.3 * leaps.sum() else 1000)
            channel.oddness = lambda c: (
                bits * (c.effect.word != "flips" and c.effect.numbers[-1] < -1 and ground not in c.conditions)
            )
            jumps = [Clause((ground,), e, 1) for e in effects if e.word == "sets" and e.numbers[0] < -1][:1]
        channel.openings += [(Clause((), effect), *jumps) for effect in drifts[:2]]

    def look(self, kind: int) -> Channel:
        rows = self._rows(kind, self.samples.known)
        before, after = self.samples.look[rows], self.samples.look[rows + 1]

        def forecast(effect: Phrase) -> tuple[Singles, Singles]:
            look = before if effect == KEEP else np.full_like(before, effect.numbers[0])
            return look.astype(np.float32), (_WRONG_LOOK_BITS * (look != after)).astype(np.float32)

        effects = [Phrase("shows", (), (look,)) for look in np.unique(after[after != before]).tolist()]
        return self._channel(rows, ("animation", "velocity", "contact"), forecast, effects, kind)

    def camera(self, axis: int) -> Channel:
        samples, name, way = self.samples, AXES[axis], ("right", "down")[axis]
        rows = self._rows(0, samples.known)
        before, after = samples.before[rows, axis], samples.after[rows, axis]
        effects = [Phrase("sets", (name,), (speed,)) for speed in {0.0, *_common(after, 1, 2)}]
        steps, offsets = np.full((2, samples.setting.movers, len(samples.moments)), np.nan)
        for kind in self.players:
            own, player = np.flatnonzero((samples.kind == kind) & samples.linked), samples.setting.kinds[kind]
            steps[kind, samples.tick[own]] = samples.step[own, axis]
            offsets[kind, samples.tick[own]] = (samples.on_screen + samples.step)[own, axis]
            held = (offsets[kind, samples.tick[rows]] - after)[after != 0]
            effects += [Phrase("follows", (player, name), (lag,)) for lag in (0, 1)]
            effects += [Phrase("trails", (player, way), (at,)) for at in _common(held[~np.isnan(held)], 1, 4)]

        def forecast(effect: Phrase) -> tuple[Singles, Singles]:
            if effect.word in ("follows", "trails"):
                at = samples.setting.kinds.index(effect.names[0]), samples.tick[rows]
                lagging = np.sign(steps[at]) * np.maximum(0, abs(steps[at]) - effect.numbers[0])
                step = np.nan_to_num(lagging if effect.word == "follows" else offsets[at] - effect.numbers[0])
            else:
                step = _speed(effect, before)
            miss = abs(step - after)
            return step.astype(np.float32), (
                _WRONG_STEP_BITS * np.minimum(miss, 1) + miss / 2 + 0.5 * (effect == KEEP) * (before != 0)
            ).astype(np.float32)

        channel = self._channel(rows, ("camera",), forecast, effects, 0)
        channel.openings.append((Clause((), Phrase("sets", (name,), (0.0,))),))
        return channel
