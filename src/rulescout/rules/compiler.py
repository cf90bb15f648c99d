"""From a rulebook to the tables that the rule engine interprets."""

from collections.abc import Iterable, Sequence
from typing import Any, get_args

import numpy as np

from rulescout.core.errors import InputError, unknown
from rulescout.rules.kinetics import pieces
from rulescout.rules.kinetics.body import BODY_WORDS
from rulescout.rules.kinetics.wording import COLLISIONS, KINETIC
from rulescout.rules.language import (
    DIRECTIONS,
    EDGE,
    HEALTH,
    ONE_SIDED,
    REMOVALS,
    SHOVES,
    STEERINGS,
    Motion,
    Phrase,
    Rule,
    Style,
    pixels,
)
from rulescout.rules.layout import (
    BOOK,
    CERTAIN,
    EARLY,
    EDGE_KIND,
    FACED,
    LATE,
    LAW,
    MOST_BUTTONS,
    MOST_KINDS,
    MOST_RESOURCES,
    NO_WAY,
    NOBODY,
    OTHER,
    OWN,
    PIECE,
    STEPPED,
    SUBJECT,
    THING_WORDS,
)
from rulescout.rules.phrases import WORDS
from rulescout.rules.rulebook import Rulebook

_STAGES = {"steps on": STEPPED, "runs into": EARLY, "faces": FACED, "always": OWN, "touches": LATE}
_COUNTED = ("has", "lacks", "fills", "gains")


def mask(names: Iterable[str], kinds: Sequence[str]) -> int:
    """A set of kinds as bits."""
    return sum(1 << (EDGE_KIND if name == EDGE else kinds.index(name)) for name in set(names))


def check_count(what: str, names: Sequence[str], most: int) -> None:
    if len(names) > most:
        raise InputError(f"the game has {len(names)} {what}, but a rulebook can hold only {most}")


class Compiled:
    """A rulebook's records, for one cell size and one numbering of the kinds and buttons."""

    def __init__(self, rulebook: Rulebook, kinds: Sequence[str], actions: Sequence[str], cell: int) -> None:
        self._rulebook, self._kinds, self._actions, self._cell = rulebook, kinds, actions, cell
        self._phrases = [phrase for rule in rulebook.rules for phrase in rule.conditions + rule.effects]
        self._phrases += [phrase for ending in rulebook.endings for phrase in ending.conditions]
        counted = (phrase.names[0] for phrase in self._phrases if phrase.word in _COUNTED)
        self.resources = tuple(dict.fromkeys([HEALTH, *counted]))
        check_count("kinds of object", kinds, MOST_KINDS)
        check_count("resources", self.resources, MOST_RESOURCES)
        check_count("buttons", actions, MOST_BUTTONS)
        self._laws: list[tuple[Any, ...]] = []
        self._pieces: list[tuple[Any, ...]] = []
        self.book = np.zeros(1, BOOK)
        self._write_breeds()
        self._write_laws()
        self.laws, self.pieces = np.array(self._laws, LAW), np.array(self._pieces, PIECE)

    def _mask(self, names: Iterable[str]) -> int:
        return mask(names, self._kinds)

    def _button(self, name: str) -> int:
        if name not in self._actions:
            raise InputError(f"the rulebook does not fit this game: {unknown('button', name, self._actions)}")
        return self._actions.index(name)

    def _pressing(self, button: str) -> int:
        """The actions that press a button, as bits. An action named `a+b` presses both."""
        found = [at for at, name in enumerate(self._actions) if button in (name, *name.split("+"))]
        return sum(1 << at for at in found or [self._button(button)])

    def _write_breeds(self) -> None:
        for breed, kind in zip(self.book["breeds"][0], self._kinds, strict=False):
            motion = self._rulebook.motion_of.get(kind) or Motion((kind,))
            breed["style"] = get_args(Style).index(motion.style)
            breed["step"] = max(1, pixels(motion.speed, self._cell))
            breed["period"], breed["delay"] = motion.period, motion.delay or motion.period
            breed["heading"] = DIRECTIONS.index(motion.heading) if motion.heading else NO_WAY
            breed["keeps"], breed["holds"] = round(motion.keeps * CERTAIN), motion.holds
            breed["turns_first"], breed["keeps_going"] = motion.turns_first, motion.keeps_going
            breed["diagonal"], breed["own_pace"] = motion.diagonal, motion.own_pace
            breed["drop"] = DIRECTIONS.index(motion.drop) if motion.drop else NO_WAY
            breed["slides"] = motion.slides
            breed["sticks"] = round(motion.sticks * CERTAIN)
            breed["wraps"] = kind in self._rulebook.wrapping
            breed["targets"] = self._mask(motion.targets)
            breed["shoves"] = self._mask(self._rulebook.shoved_by(kind))
            breed["ways"], breed["margins"] = NO_WAY, motion.margins
            for button, way in motion.buttons:
                breed["ways"][self._button(button)] = (*DIRECTIONS, *STEERINGS).index(way)

    def _ranks(self) -> dict[str, int]:
        """Of two kinds in contact, the one of higher rank looks for the other: the fewer and livelier."""
        rulebook = self._rulebook
        ranks = dict.fromkeys([*self._kinds, EDGE], 0)
        ranks.update(
            {kind: 1 for rule in rulebook.rules if rule.trigger == "always" for kind in rule.subjects}
        )
        ranks.update({kind: 2 for kind, motion in rulebook.motion_of.items() if motion.style != "still"})
        ranks.update(dict.fromkeys(rulebook.shoved_by(*self._kinds), 2))
        ranks.update(dict.fromkeys(rulebook.made_by(*rulebook.players), 4))
        ranks.update(dict.fromkeys(rulebook.players, 3))
        return ranks

    def _write_laws(self) -> None:
        rulebook, book, ranks = self._rulebook, self.book[0], self._ranks()
        filed: dict[tuple[str, int], dict[tuple[Rule, bool], int]] = {}
        loose = {kind for kind, rank in ranks.items() if rank}
        alert, indexed = set(), 0
        for rule in (rule for rule in rulebook.rules if not rule.does(*SHOVES)):
            for subject in rule.subjects:
                for other in rule.others or (EDGE,):
                    flipped = (
                        ranks[other] > ranks[subject]
                        and not rule.is_exception
                        and rule.trigger not in ONE_SIDED
                    )
                    seeker, sought = (other, subject) if flipped else (subject, other)
                    laws = filed.setdefault((seeker, _STAGES[rule.trigger]), {})
                    laws[rule, flipped] = laws.get((rule, flipped), 0) | self._mask([sought])
                    loose.add(seeker)
                    if rule.trigger == "runs into" and not rule.is_exception:
                        alert.add(seeker)
                    # The player and its shots are few, so a scan serves them better than an index.
                    if ranks[seeker] < 3 and sought != EDGE:
                        indexed |= self._mask([sought])
        for breed, kind in zip(book["breeds"], self._kinds, strict=False):
            if ranks[kind] < 3:
                indexed |= int(breed["shoves"])
            for stage in _STAGES.values():
                breed["rules"][stage] = len(self._laws)
                for (rule, flipped), others in filed.get((kind, stage), {}).items():
                    breed["meets"][stage] |= others
                    self._add_law(rule, others, flipped)
            breed["rules"][-1] = len(self._laws)
        book["first_ending"] = len(self._laws)
        for ending in rulebook.endings:
            self._add_law(Rule((), "always", (), (Phrase(ending.outcome),), ending.conditions), 0, False)
        book["last_ending"] = len(self._laws)
        book["fixed"] = self._mask(set(self._kinds) - loose)
        # A glider looks around before the others have stepped, and so before they could be in the index.
        book["indexed"], book["alert"] = 0 if rulebook.kinetic else indexed, self._mask(alert)
        book["stride"], book["leg"] = THING_WORDS + BODY_WORDS * rulebook.kinetic, NO_WAY
        book["aging"] = self._mask(self._subjects_of("old"))
        headed = (
            m
            for m in rulebook.motions
            if m.style == "straight" or m.keeps or m.holds or m.turns_first or m.keeps_going or m.turns
        )
        book["oriented"] = self._mask(
            [
                *self._subjects_of("heading", "free", "shoots", "makes", "leaves"),
                *(kind for rule in rulebook.rules if rule.trigger == "faces" for kind in rule.subjects),
                *(kind for motion in headed for kind in motion.kinds),
            ]
        )

    def _subjects_of(self, *words: str) -> list[str]:
        rules = (r for r in self._rulebook.rules if any(p.word in words for p in r.conditions + r.effects))
        return [kind for rule in rules for kind in rule.subjects]

    def _add_law(self, rule: Rule, others: int, flipped: bool) -> None:
        start = len(self._pieces)
        self._pieces += map(self.piece, rule.conditions + rule.effects)
        doomed = {effect.other for effect in rule.effects if effect.word in REMOVALS}
        removes = SUBJECT if False in doomed else OTHER if doomed else NOBODY
        places = start, start + len(rule.conditions), len(self._pieces)
        once = rule.is_exception and not rule.does(*COLLISIONS)
        self._laws.append((others, flipped, round(rule.chance * CERTAIN), removes, once, *places))

    def piece(self, phrase: Phrase) -> tuple[Any, ...]:
        word, names, numbers = phrase.word, phrase.names, phrase.numbers
        if word in KINETIC:
            named, *rest = pieces.arguments(phrase)
            return self._mask(named), pieces.code(word), phrase.other, *rest
        kinds, arguments = 0, [int(number) for number in numbers if word != "score"]
        if word in _COUNTED:
            arguments = [self.resources.index(names[0]), arguments[1] if word == "fills" else CERTAIN]
        elif word == "pressed":
            kinds = self._pressing(names[0])
        elif word == "emits":
            arguments = [self._kinds.index(names[0]), DIRECTIONS.index(names[1])]
        elif word in ("heading", "turns", "rim"):
            arguments = [DIRECTIONS.index(names[0])]
        elif word == "shifts":
            arguments = [pixels(number, self._cell) for number in numbers]
        elif names:
            kinds, arguments = self._mask(names), [self._kinds.index(name) for name in names]
        first, second, *_ = *arguments, 0, 0
        return kinds, WORDS.index(word), phrase.other, first, second, numbers[0] if numbers else 0
