"""Rules for contacts: the fewest that account for the events, each with at most one condition on the side."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from rulescout.learning.watching.events import Event
from rulescout.learning.watching.samples import AXIS_OF, SIGN_OF, Flags, Nearby, Samples
from rulescout.learning.watching.solids import Solids
from rulescout.rules.kinetics.wording import AXES
from rulescout.rules.language import DIRECTIONS, EDGE, Phrase, Rule, Support

# Games test smaller rectangles than they draw, so a graze with no outcome says nothing.
_GRAZE = 4
# An event shows this many ticks after its contact has ended at the latest. Scenery is slow to be read again.
_LAG, _SCENERY_LAG = 4, 20
_CONDITIONS = [
    (),
    *((Phrase(word, (way,)),) for word in ("side", "flank") for way in ("down", "up", "left", "right")),
]


@dataclass
class Contact:
    row: int
    kind: int
    other: int | tuple[int, int]
    side: int
    end: int
    deep: bool
    outcomes: dict[Phrase, int] = field(default_factory=dict)
    """Each with the number of its event."""
    rebound: tuple[float | None, ...] = ()
    """The speeds that the subject took at once, along x and y."""
    offset: int = 0
    """How far the other's corner then lay to that side of the subject's."""


def _side(nearby: Nearby, at: int) -> int:
    """As the engine has it: the axis with the wider gap, a tick before."""
    depths = nearby.depths[at - 1] if nearby.follows[at] else nearby.depths[at]
    return int(min((0, 2, 1, 3), key=lambda side: depths[side]))


def _rebound(samples: Samples, row: int, length: int) -> Iterator[int | None]:
    """Along x and along y, the row at which a sample turned round sharply during a contact."""
    rows = [
        n
        for n in range(row, min(row + min(length, 6) + 1, len(samples)))
        if samples.id[n] == samples.id[row] and samples.known[n]
    ]
    for axis in range(2):
        turns = (
            n
            for n in rows
            if samples.after[n, axis] * samples.before[row, axis] < -0.5
            and abs(samples.after[n, axis] - samples.before[row, axis]) > 2
            and abs(samples.after[n, axis]) > 1
        )
        yield next(turns, None)


def find_contacts(samples: Samples, nearby: Nearby, solids: Solids) -> list[Contact]:
    halts = solids.halts[nearby.mover, nearby.kind]
    shrunk, depth = nearby.less(solids.margins), nearby.depths.min(axis=1)
    touching = np.where(
        halts.any(axis=1), (shrunk.min(axis=1) >= -1) & (np.sort(shrunk)[:, 1] > 0), depth > 0
    )
    starts, found = np.flatnonzero(nearby.onsets(touching)), []
    stops = np.append(np.flatnonzero(~(touching & nearby.follows)), len(touching))
    for start, stop in zip(
        starts.tolist(), stops[np.searchsorted(stops, starts, "right")].tolist(), strict=True
    ):
        row, other = int(nearby.row[start]), int(nearby.other[start])
        deep = bool(halts[start].any() or depth[start:stop].max() > min(_GRAZE, samples.size[row].min() / 2))
        who = other if other >= -1 else (int(nearby.place[start, 0]), int(nearby.place[start, 1]))
        found.append(
            Contact(
                row,
                int(nearby.kind[start]),
                who,
                _side(nearby, start),
                samples.tick[nearby.row[stop - 1]],
                deep,
            )
        )
        if other > 0 and not halts[start].any():
            turns, axis = list(_rebound(samples, row, stop - start)), AXIS_OF[found[-1].side]
            found[-1].rebound = tuple(
                None if n is None else float(samples.after[n, a]) for a, n in enumerate(turns)
            )
            at = min(start + (turns[axis] or row) - row, stop - 1)
            found[-1].offset = (nearby.place[at] - samples.place[nearby.row[at]])[axis] * SIGN_OF[
                found[-1].side
            ]
    return found


def jolted(samples: Samples, contacts: Sequence[Contact]) -> Flags:
    marks = np.zeros(len(samples), np.bool_)
    for contact in contacts:
        if any(speed is not None for speed in contact.rebound):
            marks[contact.row : contact.row + 5] = True
    return marks


def _attribute(samples: Samples, contacts: Sequence[Contact], events: Sequence[Event]) -> None:
    """Lay each event at the door of every contact that might have caused it."""
    parties = defaultdict(list)
    for contact in contacts:
        parties[samples.id[contact.row]].append((contact, False))
        parties[contact.other].append((contact, True))
    for number, event in enumerate(events):
        lag = _SCENERY_LAG if event.row < 0 else _LAG
        for contact, other in parties[event.who]:
            began = samples.tick[contact.row]
            recent = event.tick - began <= 3 * lag or contact.other == -1 or event.row < 0
            if (
                began <= event.tick + 1 <= contact.end + lag
                and recent
                and not (other and event.effect.word in ("win", "lose"))
            ):
                contact.outcomes[event.effect._replace(other=other)] = number
    for number, contact in enumerate(contacts, len(events)):
        for axis, speed in enumerate(contact.rebound):
            if speed is not None:
                contact.outcomes[Phrase("sets", (AXES[axis],), (np.sign(speed),))] = 2 * number + axis


def _meets(contact: Contact, conditions: tuple[Phrase, ...]) -> bool:
    return all((DIRECTIONS[contact.side] == c.names[0]) == (c.word == "side") for c in conditions)


def contact_rules(
    samples: Samples,
    solids: Solids,
    contacts: Sequence[Contact],
    events: Sequence[Event],
    players: tuple[int, ...],
) -> tuple[list[Rule], set[int]]:
    """The rules, and the numbers of the events that they explain."""
    _attribute(samples, contacts, events)
    pairs, names = defaultdict(list), (*samples.setting.kinds, EDGE)
    for contact in contacts:
        # What came of a contact in the last moments of the footage is not known.
        if contact.outcomes or (contact.deep and contact.end < len(samples.moments) - 3 * _LAG):
            pairs[int(samples.kind[contact.row]), contact.kind].append(contact)
    options = []
    for (mover, kind), met in pairs.items():
        for effect in dict.fromkeys(effect for contact in met for effect in contact.outcomes):
            # The player is the likeliest cause, and one contact is too few to blame anything else.
            doubt = (
                0.2 * (kind >= samples.setting.movers)
                + (0.1 if mover in players else 1.1)
                + 2 * (effect.word == "sets")
            )
            doubt += effect.other and kind >= samples.setting.movers
            # What was done to another mover from one side alone is not taken to be safe from all.
            wary = (
                -1
                if kind < samples.setting.movers and mover in players and effect.word not in ("win", "lose")
                else 1
            )
            for conditions in _CONDITIONS if kind < len(names) - 1 else _CONDITIONS[1:5]:
                under = [contact for contact in met if _meets(contact, conditions)]
                caused = {contact.outcomes[effect] for contact in under if effect in contact.outcomes}
                misses = sum(effect not in contact.outcomes for contact in under)
                options.append(
                    (
                        caused,
                        1.5 * misses + doubt + 0.05 * wary * len(conditions),
                        (mover, kind, conditions),
                        effect,
                        under,
                    )
                )
    explained: set[int] = set()
    rules: dict[tuple[int, int, tuple[Phrase, ...]], Rule] = {}
    while options:
        caused, price, (mover, kind, conditions), effect, under = max(
            options, key=lambda o: len(o[0] - explained) - o[1] + 0.1 * (o[2] in rules)
        )
        if len(caused - explained) <= price:
            break
        explained |= caused
        right = [contact for contact in under if effect in contact.outcomes]
        if effect.word == "sets":
            speeds = [contact.rebound[AXES.index(effect.names[0])] or 0 for contact in right]
            effect = effect._replace(numbers=(round(float(np.median(speeds)), 1),))
        support, solid = (
            Support(len(right) / len(under), len(under)),
            solids.halts[mover, kind].any() and kind < len(names) - 1,
        )
        rule = Rule(
            (names[mover],),
            "runs into" if solid else "touches",
            (names[kind],),
            (),
            conditions,
            support=support,
        )
        rule = rules.get((mover, kind, conditions), rule)
        if effect.word == "sets" and conditions[:1] and conditions[0].word == "side":
            # It takes more than a touch of the two pictures, so the rule waits until they overlap as far.
            depth = Phrase(
                "close", (names[kind], *conditions[0].names), (int(np.median([c.offset for c in right])) + 2,)
            )
            rule = replace(rule, conditions=(*conditions, depth))
        rules[mover, kind, conditions] = replace(rule, effects=(*rule.effects, effect))
    return list(rules.values()), explained


def lifetimes(samples: Samples, events: Sequence[Event]) -> Iterator[Rule]:
    """Kinds that mostly vanish at one age, for no other cause."""
    ages = defaultdict(list)
    for event in events:
        if event.row >= 0 and event.effect.word == "vanishes":
            ages[event.kind].append(event.tick + 1 - samples.born[event.row])
    for kind, some in ages.items():
        age = round(float(np.median(some)))
        right = sum(abs(other - age) <= 2 for other in some)
        older = len(set(samples.id[(samples.kind == kind) & (samples.tick - samples.born > age + 2)]))
        if right >= 2 and right > max(len(some) / 2, 2 * older):
            support = Support(right / len(some), len(some))
            yield Rule(
                (samples.setting.kinds[kind],),
                "always",
                (),
                (Phrase("vanishes"),),
                (Phrase("old", (), (age,)),),
                1,
                support,
            )
