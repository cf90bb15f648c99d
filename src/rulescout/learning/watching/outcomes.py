"""Rules for what comes of contacts and of age: the fewest that account for the events."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rulescout.learning.watching.contacts import Contact
from rulescout.learning.watching.events import Event
from rulescout.learning.watching.samples import Samples
from rulescout.learning.watching.solids import Solids
from rulescout.rules.kinetics.wording import AXES
from rulescout.rules.language import DIRECTIONS, EDGE, Phrase, Rule, Support, Trigger

# An event shows this many ticks after its contact has ended at the latest. Scenery is slow to be read again.
_LAG, _SCENERY_LAG = 4, 20
_CONDITIONS = [
    (),
    *((Phrase(word, (way,)),) for word in ("side", "flank") for way in ("down", "up", "left", "right")),
]


class _Case(NamedTuple):
    """When a rule applies. It has at most one condition, on the side."""

    mover: int
    kind: int
    conditions: tuple[Phrase, ...]


class _Option(NamedTuple):
    case: _Case
    effect: Phrase
    under: list[Contact]
    """The contacts to which it applies."""
    caused: set[int]
    """The events that it would account for."""
    price: float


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


def _options(
    samples: Samples, mover: int, kind: int, met: Sequence[Contact], players: tuple[int, ...]
) -> Iterator[_Option]:
    scenery, edge = kind >= samples.setting.movers, kind == len(samples.setting.kinds)
    for effect in dict.fromkeys(effect for contact in met for effect in contact.outcomes):
        # The player is the likeliest cause, and one contact is too few to blame anything else.
        doubt = 0.2 * scenery + (0.1 if mover in players else 1.1) + 2 * (effect.word == "sets")
        doubt += effect.other and scenery
        # What was done to another mover from one side alone is not taken to be safe from all.
        wary = -1 if not scenery and mover in players and effect.word not in ("win", "lose") else 1
        for conditions in _CONDITIONS[1:5] if edge else _CONDITIONS:
            under = [contact for contact in met if _meets(contact, conditions)]
            caused = {contact.outcomes[effect] for contact in under if effect in contact.outcomes}
            misses = sum(effect not in contact.outcomes for contact in under)
            price = 1.5 * misses + doubt + 0.05 * wary * len(conditions)
            yield _Option(_Case(mover, kind, conditions), effect, under, caused, price)


def _with_effect(rule: Rule | None, option: _Option, kinds: tuple[str, ...], solids: Solids) -> Rule:
    """The rule that there is for an option's case, or else a first one, with the option's effect added."""
    (mover, kind, conditions), effect, other = option.case, option.effect, (*kinds, EDGE)[option.case.kind]
    right = [contact for contact in option.under if effect in contact.outcomes]
    if rule is None:
        trigger: Trigger = "runs into" if solids.halts[mover, kind].any() and other != EDGE else "touches"
        support = Support(len(right) / len(option.under), len(option.under))
        rule = Rule((kinds[mover],), trigger, (other,), (), conditions, support=support)
    if effect.word == "sets":
        speeds = [contact.rebound[AXES.index(effect.names[0])] or 0 for contact in right]
        effect = effect._replace(numbers=(round(float(np.median(speeds)), 1),))
        if conditions and conditions[0].word == "side":
            # It takes more than a touch of the two pictures, so the rule waits until they overlap as far.
            depth = int(np.median([contact.offset for contact in right])) + 2
            close = Phrase("close", (other, *conditions[0].names), (depth,))
            rule = replace(rule, conditions=(*conditions, close))
    return replace(rule, effects=(*rule.effects, effect))


def contact_rules(
    samples: Samples,
    solids: Solids,
    contacts: Sequence[Contact],
    events: Sequence[Event],
    players: tuple[int, ...],
) -> tuple[list[Rule], set[int]]:
    """The rules, and the numbers of the events that they explain."""
    _attribute(samples, contacts, events)
    pairs = defaultdict(list)
    for contact in contacts:
        # What came of a contact in the last moments of the footage is not known.
        if contact.outcomes or (contact.deep and contact.end < len(samples.moments) - 3 * _LAG):
            pairs[int(samples.kind[contact.row]), contact.kind].append(contact)
    options = [option for pair, met in pairs.items() for option in _options(samples, *pair, met, players)]
    explained: set[int] = set()
    rules: dict[_Case, Rule] = {}
    while options:
        best = max(options, key=lambda o: len(o.caused - explained) - o.price + 0.1 * (o.case in rules))
        if len(best.caused - explained) <= best.price:
            break
        explained |= best.caused
        rules[best.case] = _with_effect(rules.get(best.case), best, samples.setting.kinds, solids)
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
            vanishes, old = Phrase("vanishes"), Phrase("old", (), (age,))
            yield Rule((samples.setting.kinds[kind],), "always", (), (vanishes,), (old,), support=support)
