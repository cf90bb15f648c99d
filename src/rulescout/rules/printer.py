"""Rules as sentences."""

import json
import re
from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np

from rulescout.rules.kinetics.wording import GLIDING, MARGINS, SIDES, STEERED
from rulescout.rules.language import (
    CHANGES,
    CONDITIONS,
    EDGE,
    EFFECTS,
    FORMATION,
    HEALTH,
    SHOVES,
    Ending,
    Motion,
    Phrase,
    Rule,
    Support,
)

FORMAT = 1
WORD = r"[^\W\d]\w*"
NAME_BLANKS = ("kind", "kinds", "resource", "button", "direction", "axis", "side")
# A name that is one of these could be misread, so it is written in quotes.
RESERVED = frozenset(
    "and each every except health it its lose Never no or rulebook score the there when win".split()  # noqa: SIM905
)
_WIDEST = 72


def name(text: str) -> str:
    plain = text in (EDGE, HEALTH) or (re.fullmatch(WORD, text) and text not in RESERVED)
    return text if plain else json.dumps(text, ensure_ascii=not text.isprintable())


def either(names: Iterable[str]) -> str:
    *first, last = map(name, names)
    return f"{', '.join(first)} or {last}" if first else last


def _number(value: float, sign: bool = False) -> str:
    return np.format_float_positional(round(value, 8), trim="-", sign=sign)


def _fill(template: str, phrase: Phrase) -> str:
    names, numbers = iter(phrase.names), iter(phrase.numbers)

    def blank(match: re.Match[str]) -> str:
        if match[1] == "kinds":
            later = sum(blank in NAME_BLANKS for blank in re.findall(r"\{(\w+)\}", template)) - 1
            return either(islice(names, len(phrase.names) - later))
        if match[1] == "side":
            return SIDES[next(names)]
        if match[1] in NAME_BLANKS:
            return name(next(names))
        return _number(next(numbers), sign=match[1] in ("signed", "change"))

    return re.sub(r"\{(\w+)\}", blank, template)


def conditions(phrases: Iterable[Phrase]) -> str:
    return " and ".join(_fill(CONDITIONS[phrase.word], phrase) for phrase in phrases)


def _effects(rule: Rule) -> str:
    parts = []
    for effect in rule.effects:
        party = rule.party(effect)
        if effect.word in CHANGES:
            who = ""
        elif len(party) == 1 and not rule.is_exception and not set(rule.subjects) & set(rule.others):
            who = f"{name(party[0])} "
        else:
            who = "the other " if effect.other else "it "
        parts.append(who + _fill(EFFECTS[effect.word], effect))
    if rule.chance < 1:
        parts.append(f"{_number(rule.chance * 100)}% of the time")
    return ", ".join(parts)


def sentence(rule: Rule) -> str:
    """One rule in words, without its support."""
    when = conditions(rule.conditions)
    if rule.is_exception:
        start = f"  except {'with' if rule.does(*SHOVES) else 'into'} {either(rule.others)}"
        return f"{start}{when and f' when {when}'}: {_effects(rule)}"
    if rule.trigger == "always":
        return f"each {either(rule.subjects)}{when and f', when {when}'}: {_effects(rule)}"
    start = f"when {either(rule.subjects)} {rule.trigger} {either(rule.others)}"
    return f"{start}{when and f' and {when}'}: {_effects(rule)}"


def _straight(motion: Motion) -> str:
    if motion.drop:
        return _fill(FORMATION, Phrase("", (motion.drop,)))
    return motion.heading or ("diagonally" if motion.diagonal else "straight on")


def _motion(motion: Motion) -> str:
    if motion.style == "still":
        return f"{either(motion.kinds)} stays still"
    if motion.style == "glides":
        margins = _fill(MARGINS, Phrase("", (), motion.margins)) if any(motion.margins) else ""
        return f"{either(motion.kinds)} {GLIDING}{STEERED if motion.steered else ''}{margins}"
    buttons = ", ".join(
        way if key == way and " " not in way else f"{name(key)}: {way}" for key, way in motion.buttons
    )
    way = {
        "button": f"in the direction pressed ({buttons})",
        "straight": _straight(motion),
        "random": "at random",
        "toward": "toward ",
        "away": "away from ",
    }[motion.style] + (either(motion.targets) if motion.targets and not motion.slides else "")
    remarks = [
        motion.period > 1 and f" every {motion.period} ticks",
        motion.delay and f", first at age {motion.delay}",
        motion.own_pace and ", or at its own pace",
        motion.holds and f", choosing its way every {motion.holds} ticks",
        motion.keeps and f", keeping its way {_number(motion.keeps * 100)}% of the time",
        motion.turns_first and ", turning first",
        motion.keeps_going and ", never stopping",
        motion.slides and ", sliding on" + (f" over {either(motion.targets)}" if motion.targets else ""),
        motion.sticks and f", repeating the last button {_number(motion.sticks * 100)}% of the time",
    ]
    step = "one cell" if motion.speed == 1 else f"{_number(motion.speed)} cells"
    return f"{either(motion.kinds)} moves {step} {way}" + "".join(text for text in remarks if text)


def sentences(
    motions: Sequence[Motion],
    rules: Sequence[Rule],
    endings: Sequence[Ending],
    untested: Sequence[tuple[str, str]],
) -> list[tuple[str, Support]]:
    """The lines of a rulebook, each with its support."""
    lines: list[tuple[str, Support]] = []
    for motion in motions:
        lines.append((_motion(motion), motion.support))
        lines += [(sentence(r), r.support) for r in rules if r.is_exception and r.subjects == motion.kinds]
    lines += [(sentence(rule), rule.support) for rule in rules if not rule.is_exception]
    lines += [(f"{end.outcome} when {conditions(end.conditions)}", end.support) for end in endings]
    if untested:
        movers = dict.fromkeys(mover for mover, _ in untested)
        pairs = (f"{name(m)} touches {either(b for a, b in untested if a == m)}" for m in movers)
        lines.append(("Never tested: " + "; ".join(pairs), Support()))
    return lines


def aligned(lines: Sequence[tuple[str, Support]]) -> list[str]:
    """The lines with their supports in a column."""
    width = max((len(text) for text, support in lines if len(text) <= _WIDEST and support.seen), default=0)
    return [
        f"{text:{width}}  [{weight:.2f}, seen {seen:,}]" if seen else text for text, (weight, seen) in lines
    ]
