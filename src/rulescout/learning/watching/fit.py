"""From footage to a rulebook."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rulescout.learning.watching import contacts, events, outcomes
from rulescout.learning.watching.channels import Channels
from rulescout.learning.watching.engines import Channel, Clause
from rulescout.learning.watching.facts import truths, vocabulary
from rulescout.learning.watching.samples import AXIS_OF, DOWN, LEFT, SIGN_OF, UP, Samples
from rulescout.learning.watching.search import THRESHOLD_BITS, search
from rulescout.learning.watching.solids import Solids, exceptions, find_solids
from rulescout.learning.watching.vicinity import Vicinity
from rulescout.rules.language import Motion, Phrase, Rule, Support
from rulescout.rules.rulebook import Rulebook

_BUTTONS = ("", "left", "right"), ("", "up", "down")


def _bodies(samples: Samples, solids: Solids, players: tuple[int, ...]) -> Rulebook:
    """The motions and their exceptions. Kinds that are alike in both share a line."""
    setting = samples.setting
    lines: dict[tuple[Motion, tuple[Rule, ...]], list[int]] = {}
    for kind in dict.fromkeys([*players, *range(1, setting.movers), 0]):
        margins = solids.margins[kind, [LEFT, UP, DOWN]] * solids.halts[kind].any()
        motion = Motion((), "glides", steered=kind in players, margins=tuple(margins.tolist()))
        own = tuple(replace(rule, subjects=()) for rule in exceptions(solids, setting.kinds, kind))
        lines.setdefault((motion, own), []).append(kind)
    motions, rules = [], []
    for (motion, own), kinds in lines.items():
        names = tuple(setting.kinds[kind] for kind in kinds)
        motions.append(replace(motion, kinds=names))
        rules += [replace(rule, subjects=names) for rule in own]
    if setting.kinds[setting.movers :]:
        motions.append(Motion(setting.kinds[setting.movers :]))
    return Rulebook(tuple(motions), tuple(rules))


def _worded(channel: Channel, name: str, buttons: Sequence[str], known: set[Clause]) -> Iterator[Rule]:
    channel.known = {c for c in known if not c.button or c.button in channel.buttons}
    found = search(channel)
    known.update(found.engine)
    for number, clause in enumerate(found.engine):
        misses = found.verdict.misses[found.verdict.deciders == number]
        pressed = [Phrase("pressed", (buttons[clause.button],))] if clause.button else []
        conditions = (*pressed, *(channel.facts[fact].phrase for fact in clause.conditions))
        support = Support(
            float((misses <= 2 * THRESHOLD_BITS - 0.01).mean()) if len(misses) else 1, len(misses)
        )
        yield Rule((name,), "always", (), (clause.effect,), conditions, support=support)


def _mirrored(rules: list[Rule]) -> Iterator[Rule]:
    """A player who only ever went one way is taken to be able to go the other way alike."""
    controls = [rule for rule in rules if rule.conditions[:1] and rule.conditions[0].word == "pressed"]
    ways = {rule.conditions[0].names[0] for rule in controls}
    for way, other in (("right", "left"), ("left", "right")):
        steady = [r for r in controls if r.conditions[0].names == (way,) and r.effects[0].numbers]
        if steady and other not in ways:
            effect = max(steady, key=lambda rule: rule.support.seen).effects[0]
            effect = effect._replace(numbers=(*effect.numbers[:-1], 0.0 - effect.numbers[-1]))
            yield Rule(steady[0].subjects, "always", (), (effect,), (Phrase("pressed", (other,)),))


def _merge(merged: list[Rule], rules: list[Rule]) -> None:
    """Add one kind's rules. One that is there already gains a subject, if that keeps this kind's order."""
    place = 0
    for rule in rules:
        twins = (
            at for at in range(place, len(merged)) if replace(merged[at], subjects=rule.subjects) == rule
        )
        if (at := next(twins, None)) is None:
            merged.append(rule)
            place = len(merged)
            continue
        (weight, seen), (more_weight, more) = merged[at].support, rule.support
        support = Support((weight * seen + more_weight * more) / max(1, seen + more), seen + more)
        merged[at], place = (
            replace(rule, subjects=merged[at].subjects + rule.subjects, support=support),
            at + 1,
        )


def _own_rules(channels: Channels) -> Iterator[Rule]:
    setting = channels.samples.setting
    movers = list(dict.fromkeys([*channels.players, *range(1, setting.movers)]))
    for axis, buttons in enumerate(_BUTTONS):
        merged: list[Rule] = []
        known: set[Clause] = set()
        for kind in movers:
            rules = list(_worded(channels.speed(kind, axis), setting.kinds[kind], buttons, known))
            _merge(merged, [*rules, *_mirrored(rules)])
        yield from merged
    for axis in range(2):
        yield from _worded(channels.camera(axis), setting.kinds[0], (), set())
    for kind in movers:
        yield from _worded(channels.look(kind), setting.kinds[kind], (), set())


def fit(samples: Samples, players: tuple[int, ...], breaks: Sequence[int] = ()) -> Rulebook:
    """`breaks` are the ticks at which another video begins."""
    kinds, vicinity = samples.setting.kinds, Vicinity(samples)
    solids = find_solids(samples, vicinity, players)
    # Smoothing cannot know that whatever lies against a wall has lost its speed.
    for side, (axis, sign) in enumerate(zip(AXIS_OF, SIGN_OF, strict=True)):
        halted = (
            solids.against[:, side]
            & (samples.before[:, axis] * sign > 0)
            & (solids.bounces[samples.kind, side] == 0)
        )
        samples.before[halted, axis] = 0
    bodies, met = _bodies(samples, solids, players), contacts.find_contacts(samples, vicinity, solids)
    ends = list(events.endings(samples, players, breaks))
    last = {end.row for end in ends}
    happened = [
        *ends,
        *(e for e in events.departures(samples) if e.row not in last),
        *events.repaints(samples),
    ]
    touches, explained = outcomes.contact_rules(samples, solids, met, happened, players)
    ages = outcomes.lifetimes(
        samples, [event for number, event in enumerate(happened) if number not in explained]
    )
    facts = list(vocabulary(samples, players))
    channels = Channels(
        samples, solids, facts, truths(samples, bodies, facts), contacts.jolted(samples, met), players
    )
    tested = {c.kind for c in met if samples.kind[c.row] in players and (c.deep or c.outcomes)}
    untested = tuple(
        (kinds[player], kinds[kind])
        for player in players[:1]
        for kind in range(1, len(kinds))
        if kind not in (*tested, *players) and not solids.halts[player, kind].any()
    )
    return Rulebook(bodies.motions, (*bodies.rules, *_own_rules(channels), *ages, *touches), (), untested)
