"""Mined rules in the rule language, so that a planner can run them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from rulescout.learning.mining.associations import Association, joint
from rulescout.learning.mining.causes import approaches, way_of_step
from rulescout.learning.mining.items import (
    CONDITIONS,
    CONTACTS,
    GONE,
    MOVES,
    STAYS,
    Attribute,
    Item,
    item,
)
from rulescout.learning.mining.itemsets import truth_of
from rulescout.learning.mining.mined import Mined
from rulescout.learning.mining.termination import is_standing
from rulescout.learning.mining.transactions import Transactions
from rulescout.learning.tidy import tidy
from rulescout.rules.language import DIRECTIONS, EDGE, Ending, Motion, Phrase, Rule, Support
from rulescout.rules.rulebook import Rulebook

# Contacts are partly guessed, so a rule that is right this often is run as certain.
_CERTAIN = 0.7
_BLOCKING = 0.9
_NEARLY_ALL = 0.98
_WORDS = {
    Attribute.NONE_LEFT: "none", Attribute.SOME: "some", Attribute.HOLDS: "has", Attribute.LACKS: "lacks",
    Attribute.LATE: "late", Attribute.ACTION: "pressed",
}  # fmt: skip


def _support(rule: Association) -> Support:
    return Support(round(rule.confidence, 2), rule.tries)


def _conditions(items: Sequence[Item], forms: tuple[str, ...]) -> tuple[Phrase, ...] | None:
    """The items in the rule language, or None if it has no word for one of them."""
    phrases = []
    for one in items:
        names = tuple(value for value in one.values if isinstance(value, str))
        if one == GONE:
            phrases.append(Phrase("none", forms))
        elif one.attribute in _WORDS:
            phrases.append(Phrase(_WORDS[one.attribute], names, one.values[len(names) :]))
        elif one.attribute in (Attribute.MOVE_X, Attribute.MOVE_Y):
            step = (one.values[0], 0) if one.attribute == Attribute.MOVE_X else (0, one.values[0])
            phrases.append(Phrase("heading", (str(way_of_step(*step)),)))
        else:
            return None
    return tuple(phrases)


def _steering(ticks: Transactions) -> Motion:
    """Each button's usual step. The player turns first if its steps imply that it faced that way already."""
    ways = {button: way for button, step in ticks.log.steps.items() if (way := way_of_step(*step))}
    if not ways:
        return Motion(())
    covers, made, faced = ticks.covers((Attribute.ACTION, Attribute.FACING, *MOVES)), 0, 0
    for button, way in ways.items():
        dx, dy = ticks.log.steps[button]
        move = item(Attribute.MOVE_X, dx) if dx else item(Attribute.MOVE_Y, dy)
        stepped = covers[item(Attribute.ACTION, button)] & covers[move]
        made += stepped.bit_count()
        faced += (stepped & covers.get(item(Attribute.FACING, way), 0)).bit_count()
    speed = max(abs(sum(ticks.log.steps[button])) for button in ways)
    buttons = tuple(sorted(ways.items(), key=lambda pair: DIRECTIONS.index(pair[1])))
    turns_first = len(ways) > 1 and faced >= _NEARLY_ALL * made
    return Motion((), "button", speed, buttons=buttons, turns_first=turns_first, support=Support(1, made))


def _blocks(mined: Mined, forms: tuple[str, ...], turns_first: bool) -> Iterator[Rule]:
    """What stops the player, with the rules for all four sides pooled."""
    ticks = mined.transactions
    covers, walks = ticks.covers((*CONDITIONS, Attribute.STAYS)), dict[str, int]()
    for walk in approaches(ticks.log, covers):
        side, cover = min(walk), joint(covers, walk)
        if turns_first:
            cover &= covers.get(item(Attribute.FACING, DIRECTIONS[side.attribute]), 0)
        walks[side.values[0]] = walks.get(side.values[0], 0) | cover
    for kind, cover in walks.items():
        stayed = (cover & covers.get(STAYS, 0)).bit_count()
        rule = Association((kind,), (STAYS,), stayed, cover.bit_count(), len(ticks))
        if kind not in mined.scenery and rule.hits > 1 and rule.confidence >= _BLOCKING:
            blocked, support = (Phrase("blocked"),), _support(rule)
            yield from (Rule((form,), "runs into", (kind,), blocked, support=support) for form in forms)


def _effects(rule: Association, subject: str | None, other: str) -> Iterator[Phrase]:
    """What a contact does. A subject of None is the player."""
    for one in rule.then:
        match one.attribute, one.values:
            case Attribute.GONE, _ if subject is None:
                yield Phrase("vanishes")
            case Attribute.VANISHES, (kind,) if kind in (subject, other):
                yield Phrase("vanishes", other=kind != subject)
            case Attribute.BECOMES, names if subject is None:
                yield Phrase("becomes", names)
            case Attribute.APPEARS, names:
                yield Phrase("makes", names, other=True)
            case Attribute.SCORE_CHANGE, points:
                yield Phrase("score", (), points)
            case Attribute.RESOURCE_CHANGE, (resource, change):
                yield Phrase("gains", (resource,), (change,))


def _contacts(mined: Mined, forms: tuple[str, ...]) -> Iterator[Rule]:
    for rule in mined.listed:
        contact, *rest = rule.when
        conditions = _conditions(rest, forms)
        if contact.attribute not in CONTACTS or conditions is None:
            continue
        subject = contact.values[0] if contact.attribute == Attribute.COLLISION else None
        other = contact.values[-1]
        ending = rule in mined.endings
        effects = (Phrase(str(rule.then[0])),) if ending else tuple(_effects(rule, subject, other))
        chance = 1.0 if rule.confidence >= _CERTAIN else round(rule.confidence, 2)
        for kind in ((subject,) if subject else forms) if effects else ():
            yield Rule((kind,), "touches", (other,), effects, conditions, chance, _support(rule))


def _shots(mined: Mined, forms: tuple[str, ...], aimed: bool) -> Iterator[Rule]:
    """What appears only when one button is pressed, though it may have to wait for the last to go."""
    ticks = mined.transactions
    buttons = ticks.covers((Attribute.ACTION,))
    for born, cover in ticks.covers((Attribute.APPEARS,), least=10).items():
        for button, pressed in buttons.items():
            if len(buttons) > 1 and (cover & pressed).bit_count() >= _NEARLY_ALL * cover.bit_count():
                there = ticks.before("present") >> ticks.log.kinds.index(born.values[0]) & 1
                alone = (
                    [] if there[truth_of(cover, len(ticks))].mean() > 0.5 else [Phrase("none", born.values)]
                )
                effect = Phrase("shoots" if aimed else "makes", born.values)
                conditions, support = (
                    (Phrase("pressed", button.values), *alone),
                    Support(1, cover.bit_count()),
                )
                yield from (
                    Rule((form,), "always", (), (effect,), conditions, support=support) for form in forms
                )


def _lifetimes(ticks: Transactions, kinds: Sequence[str]) -> Iterator[Rule]:
    """A tool that does not fly off lasts as long as it is usually there."""
    present = ticks.after("present")
    for kind in kinds:
        edges = np.flatnonzero(np.diff(present >> ticks.log.kinds.index(kind) & 1, prepend=0, append=0))
        spells = np.bincount(edges[1::2] - edges[::2], minlength=1)
        old, support = Phrase("old", (), (int(spells.argmax()),)), Support(1, int(spells.max()))
        yield Rule((kind,), "always", (), (Phrase("vanishes"),), (old,), support=support)


def rulebook_of(mined: Mined, motions: Sequence[Motion] = ()) -> Rulebook:
    """The mined rules that the rule language can say. Kinds that `motions` leaves out stay still."""
    log = mined.transactions.log
    forms = tuple(log.kinds[form] for form in np.unique(log.moments["form"]).tolist() if form >= 0)
    steering, given = (
        _steering(mined.transactions),
        {kind: motion for motion in motions for kind in motion.kinds},
    )
    moving = {kind: steering if kind in forms else given.get(kind, Motion(())) for kind in log.kinds}
    shots = list(_shots(mined, forms, aimed=steering.turns_first))
    tools = dict.fromkeys(shot.effects[0].names[0] for shot in shots)
    rules = [*_blocks(mined, forms, steering.turns_first), *shots, *_contacts(mined, forms)]
    rules += _lifetimes(mined.transactions, [tool for tool in tools if moving[tool].style == "still"])
    rules += [
        Rule((tool,), "touches", (EDGE,), (Phrase("vanishes"),))
        for tool in tools
        if moving[tool].style != "still"
    ]
    endings = [
        Ending(ending.then[0].values[0], conditions, _support(ending))
        for ending in mined.endings
        if is_standing(ending.when) and (conditions := _conditions(ending.when, forms))
    ]
    return tidy([replace(motion, kinds=(kind,)) for kind, motion in moving.items()], rules, endings)
