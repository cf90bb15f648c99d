"""From a rulebook's text back to the rulebook."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar, cast

from rulescout.core import limits
from rulescout.core.errors import InputError, too_many, too_new
from rulescout.core.files import read_text
from rulescout.rules.kinetics.wording import GLIDING, MARGINS, STEERED
from rulescout.rules.language import (
    ABOUT_IT,
    CHANGES,
    CONDITIONS,
    DETOURS,
    DIRECTIONS,
    EDGE,
    EVENTS,
    FORMATION,
    SHOVES,
    STEERINGS,
    Ending,
    Motion,
    Phrase,
    Rule,
    Support,
    Trigger,
)
from rulescout.rules.printer import FORMAT
from rulescout.rules.rulebook import Rulebook
from rulescout.rules.tokens import Tokens

Found = TypeVar("Found")

_WAYS = {
    "button": "in the direction pressed (",
    "straight": "straight on",
    "random": "at random",
    "toward": "toward {kinds}",
    "away": "away from {kinds}",
}
_CONTACTS = {trigger: trigger + " {others}" for trigger in ("touches", "runs into", "faces", "steps on")}
_OF_THE_GAME = {word: text for word, text in CONDITIONS.items() if word not in ABOUT_IT}


class _UnreadableError(Exception):
    """A line is wrong. With no cause given, its tokens know why."""


def load(path: Path | str) -> Rulebook:
    """Read a saved rulebook."""
    return parse(read_text(Path(path), limits.RULEBOOK_BYTES), path)


def parse(text: str, file: Path | str = "rulebook") -> Rulebook:
    """Read a rulebook's text. `file` is only for error messages."""
    lines = text.split("\n")
    # A rule may name a kind whose motion comes later, so gather the kinds first.
    heads = (Tokens(line, None).take(f"{{kinds}} {verb}") for line in lines for verb in ("moves", "stays"))
    kinds = dict.fromkeys(kind for head in heads if head for kind in head.names)
    if len(kinds) > limits.RULEBOOK_KINDS:
        raise InputError(too_many("kinds", limits.RULEBOOK_KINDS), file)
    reader = _Reader()
    for number, line in enumerate(lines, 1):
        tokens = Tokens(line, None if _declares(line, kinds) else kinds)
        try:
            reader.read(tokens)
        except _UnreadableError as error:
            raise InputError(str(error) or tokens.complaint(), file, number) from None
    if not reader.motions and not reader.versioned:
        raise InputError("holds no rules", file)
    rules = sorted(reader.rules, key=lambda rule: not rule.is_exception)
    return Rulebook(tuple(reader.motions), tuple(rules), tuple(reader.endings), tuple(reader.untested))


def _declares(line: str, kinds: Mapping[str, None]) -> bool:
    """Whether the line looks like a motion whose verb is misspelt, so that its kinds were not gathered."""
    tokens = Tokens(line, None)
    head = tokens.take("{kinds}")
    if head is None or head.names[0] in kinds:
        return False
    return any(Tokens(line, None).take(f"{{kinds}} {{kind}} {rest}") for rest in ("still", "one", "{length}"))


def _need(found: Found | None) -> Found:
    if not found:
        raise _UnreadableError
    return found


def _choice(tokens: Tokens, templates: Mapping[str, str]) -> Phrase | None:
    for word, template in templates.items():
        if found := tokens.take(template):
            return found._replace(word=word)
    return None


def _conditions(tokens: Tokens, templates: Mapping[str, str] = CONDITIONS) -> tuple[Phrase, ...]:
    found = [_need(_choice(tokens, templates))]
    while tokens.take("and"):
        found.append(_need(_choice(tokens, templates)))
    return tuple(found)


def _support(tokens: Tokens) -> Support:
    """Read the rest of the line."""
    found = tokens.take("[{percent}, seen {whole}]")
    _need(tokens.ended())
    return Support(found.numbers[0], int(found.numbers[1])) if found else Support()


def _event(tokens: Tokens, subjects: tuple[str, ...], others: tuple[str, ...]) -> Phrase:
    if change := _choice(tokens, CHANGES):
        return change
    if tokens.take("it"):
        return _need(_choice(tokens, EVENTS))
    named = ("",) if tokens.take("the other") else _need(tokens.take("{kind}")).names
    event = _need(_choice(tokens, EVENTS))
    if named == subjects:
        return event
    if others and EDGE not in others and named in (others, ("",)):
        return event._replace(other=True)
    raise _UnreadableError(
        "an effect must befall one side of its rule: name it, or write 'it' or 'the other'"
    )


def _rule(
    tokens: Tokens,
    subjects: tuple[str, ...],
    trigger: Trigger,
    others: tuple[str, ...],
    conditions: tuple[Phrase, ...],
    exception: bool = False,
) -> Rule:
    """Read from the colon to the end of the line."""
    _need(tokens.take(":"))
    effects: list[Phrase] = []
    chance = None
    while not effects or (tokens.take(",") and not (chance := tokens.take("{percent}% of the time"))):
        detour = exception and tokens.take("it") and _need(_choice(tokens, DETOURS))
        effects.append(
            _need(detour or _choice(tokens, CHANGES if effects else {}))
            if exception
            else _event(tokens, subjects, others)
        )
    rule = Rule(subjects, trigger, others, tuple(effects), conditions, support=_support(tokens))
    if rule.does(*SHOVES) and (conditions or chance or len(effects) > 1):
        raise _UnreadableError("being pushed or carried takes no condition, chance or further effect")
    return replace(rule, chance=round(chance.numbers[0] / 100, 10)) if chance else rule


def _buttons(tokens: Tokens) -> tuple[tuple[str, str], ...]:
    pairs: list[tuple[str, str]] = []
    while not tokens.take(")"):
        if pairs:
            _need(tokens.take(","))
        button = tokens.take("{button}:")
        way = _need(_choice(tokens, {way: way for way in (*DIRECTIONS, *STEERINGS)})).word
        pairs.append((button.names[0] if button else way, way))
    return tuple(pairs)


def _motion(tokens: Tokens) -> Motion:
    kinds = _need(tokens.take("{kinds}")).names
    if tokens.take("stays still"):
        return Motion(kinds, support=_support(tokens))
    if tokens.take(GLIDING):
        steered, found = bool(tokens.take(STEERED)), tokens.take(MARGINS)
        margins = tuple(map(round, found.numbers)) if found else (0, 0, 0)
        return Motion(kinds, "glides", steered=steered, margins=margins, support=_support(tokens))
    step = _need(tokens.take("moves one cell") or tokens.take("moves {length} cells"))
    fields: dict[str, Any] = {"speed": step.numbers[0] if step.numbers else 1.0}
    if way := tokens.take("{direction}"):
        fields |= {"style": "straight", "heading": way.names[0]}
    elif way := tokens.take(FORMATION):
        fields |= {"style": "straight", "drop": way.names[0]}
    elif way := tokens.take("diagonally"):
        fields |= {"style": "straight", "diagonal": True}
    else:
        way = _need(_choice(tokens, _WAYS))
        fields |= {"style": way.word, "targets": way.names}
    if way.word == "button":
        fields["buttons"] = _buttons(tokens)
    if found := tokens.take("every {count} ticks"):
        fields["period"] = int(found.numbers[0])
    if found := tokens.take(", first at age {count}"):
        fields["delay"] = int(found.numbers[0])
    fields["own_pace"] = way.word != "button" and bool(tokens.take(", or at its own pace"))
    if way.word == "random" and (found := tokens.take(", choosing its way every {count} ticks")):
        fields["holds"] = int(found.numbers[0])
    if way.word == "random" and (found := tokens.take(", keeping its way {percent}% of the time")):
        fields["keeps"] = round(found.numbers[0] / 100, 10)
    if way.word == "button":
        fields["turns_first"] = bool(tokens.take(", turning first"))
        fields["keeps_going"] = bool(tokens.take(", never stopping"))
        if found := tokens.take(", sliding on over {kinds}") or tokens.take(", sliding on"):
            fields |= {"slides": True, "targets": found.names}
        if found := tokens.take(", repeating the last button {percent}% of the time"):
            fields["sticks"] = round(found.numbers[0] / 100, 10)
    return Motion(kinds, **fields, support=_support(tokens))


class _Reader:
    def __init__(self) -> None:
        self.versioned = False
        self.motions: list[Motion] = []
        self.rules: list[Rule] = []
        self.endings: list[Ending] = []
        self.untested: list[tuple[str, str]] = []

    def read(self, tokens: Tokens) -> None:
        if tokens.ended():
            return
        if found := tokens.take("rulebook format {count}"):
            if found.numbers[0] > FORMAT:
                raise _UnreadableError(too_new("rulebook", int(found.numbers[0]), FORMAT))
            self.versioned = _need(tokens.ended())
        elif tokens.take("except"):
            self._exception(tokens)
        elif found := tokens.take("when {kinds}"):
            contact = _need(_choice(tokens, _CONTACTS))
            trigger = cast(Trigger, contact.word)
            conditions = _conditions(tokens) if tokens.take("and") else ()
            self.rules.append(_rule(tokens, found.names, trigger, contact.names, conditions))
        elif found := tokens.take("each {kinds}"):
            conditions = _conditions(tokens) if tokens.take(", when") else ()
            self.rules.append(_rule(tokens, found.names, "always", (), conditions))
        elif found := _choice(tokens, {"win": "win when", "lose": "lose when"}):
            conditions = _conditions(tokens, _OF_THE_GAME)
            self.endings.append(
                Ending("win" if found.word == "win" else "lose", conditions, _support(tokens))
            )
        elif tokens.take("Never tested:"):
            self._untested(tokens)
        else:
            motion = _motion(tokens)
            if twice := set(motion.kinds) & {kind for earlier in self.motions for kind in earlier.kinds}:
                raise _UnreadableError(f"an earlier line already says how '{min(twice)}' moves")
            self.motions.append(motion)

    def _exception(self, tokens: Tokens) -> None:
        if not self.motions:
            raise _UnreadableError("an exception must come after the line that says how its kind moves")
        others = _need(tokens.take("into {others}") or tokens.take("with {kinds}")).names
        conditions = _conditions(tokens) if tokens.take("when") else ()
        self.rules.append(_rule(tokens, self.motions[-1].kinds, "runs into", others, conditions, True))

    def _untested(self, tokens: Tokens) -> None:
        more = True
        while more:
            mover, *others = _need(tokens.take("{kind} touches {others}")).names
            self.untested += [(mover, other) for other in others]
            more = bool(tokens.take(";"))
        _need(tokens.ended())
