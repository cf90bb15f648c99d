"""Saying the same in fewer lines."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace

from rulescout.rules.language import (
    ABOUT_IT,
    BIRTHS,
    CHANGES,
    EDGE,
    EFFECTS,
    ONE_SIDED,
    SHOVES,
    Ending,
    Motion,
    Phrase,
    Rule,
    Support,
)
from rulescout.rules.rulebook import Rulebook

_STYLES = ("button", "straight", "toward", "away", "random", "still")


def _pooled(supports: Iterable[Support]) -> Support:
    distinct = list(supports)
    seen = sum(support.seen for support in distinct)
    return (
        Support(round(sum(weight * count for weight, count in distinct) / seen, 2), seen)
        if seen
        else Support()
    )


def _grouped(rules: Iterable[Rule], key: Callable[[Rule], Hashable]) -> list[list[Rule]]:
    groups: dict[Hashable, list[Rule]] = {}
    for rule in rules:
        groups.setdefault(key(rule), []).append(rule)
    return list(groups.values())


def _join_effects(rules: Sequence[Rule]) -> Rule:
    """One rule for all that a contact does, told from the side that pays."""
    first = max(rules, key=lambda rule: rule.does(*CHANGES))
    effects = [e for r in rules for e in (r if r.subjects == first.subjects else r.mirrored()).effects]
    effects = [e for at, e in enumerate(effects) if e.word != "vanishes" or e not in effects[:at]]
    for other in (False, True):
        made = [effect for effect in effects if effect.word == "makes" and effect.other == other]
        if made and Phrase("vanishes", other=other) in effects:
            effects.remove(made[0])
            effects[effects.index(Phrase("vanishes", other=other))] = made[0]._replace(word="becomes")
    paid = Counter[Phrase]()
    for effect in [effect for effect in effects if effect.word in ("score", "gains")]:
        effects.remove(effect)
        paid[effect._replace(numbers=())] += effect.numbers[0]  # type: ignore[assignment]
    effects += [effect._replace(numbers=(amount,)) for effect, amount in paid.items() if amount]
    effects.sort(
        key=lambda e: (e.word in CHANGES, e.other, e.word in ("win", "lose"), list(EFFECTS).index(e.word))
    )
    return replace(first, effects=tuple(effects))


def _contact(rule: Rule) -> Hashable:
    """Rules with the same key fire together, whichever side they are told from."""
    if rule.chance < 1 or rule.does(*SHOVES):
        return id(rule)
    sided = rule.is_exception or EDGE in rule.others or any(c.word in ABOUT_IT for c in rule.conditions)
    parties = (rule.subjects, rule.others) if sided else frozenset((rule.subjects, rule.others))
    return parties, rule.trigger, frozenset(rule.conditions), rule.is_exception


def _join_kinds(rules: Iterable[Rule], side: str, kinds: Sequence[str]) -> list[Rule]:
    """One rule for all kinds on one side that are treated alike."""
    joined = []
    for group in _grouped(rules, lambda rule: replace(rule, **{side: ()})):  # type: ignore[arg-type]
        names = {name for rule in group for name in getattr(rule, side)}
        ordered = tuple(kind for kind in (*kinds, EDGE) if kind in names)
        joined.append(replace(group[0], **{side: ordered}, support=_pooled(rule.support for rule in group)))  # type: ignore[arg-type]
    return joined


def _reads_backward(rule: Rule, still: set[str], players: set[str]) -> bool:
    """As in "door runs into hero"."""
    one_sided = not any(e.other for e in rule.effects) and not any(
        c.word in ABOUT_IT for c in rule.conditions
    )
    lies = len(rule.subjects) == 1 and rule.subjects[0] in still
    return (
        rule.trigger not in ONE_SIDED
        and one_sided
        and lies
        and bool(rule.others)
        and set(rule.others) <= players
    )


def _is_faced(rule: Rule, players: set[str]) -> bool:
    """It was learned from the side of what the avatar faces, but the one who faces must be the subject."""
    pressed = any(condition.word == "pressed" for condition in rule.conditions)
    return rule.trigger == "faces" and pressed and set(rule.others) <= players


def tidy(motions: Sequence[Motion], rules: Sequence[Rule], endings: Sequence[Ending]) -> Rulebook:
    """A rulebook of these lines, with those that are alike joined. Each motion given is of one kind."""
    kinds = [motion.kinds[0] for motion in motions]
    players = {motion.kinds[0] for motion in motions if motion.style == "button"}
    rules = [_join_effects(group) for group in _grouped(rules, _contact)]
    exceptions = [rule for rule in rules if rule.is_exception]
    alike: dict[Hashable, list[tuple[Motion, list[Rule]]]] = {}
    for motion in motions:
        own = [replace(rule, subjects=()) for rule in exceptions if motion.kinds[0] in rule.subjects]
        own = _join_kinds(own, "others", kinds)
        alike.setdefault((replace(motion, kinds=()), frozenset(own)), []).append((motion, own))
    groups = sorted(alike.values(), key=lambda group: (_STYLES.index(group[0][0].style), not group[0][1]))
    joined, lines = [], []
    for group in groups:
        names = tuple(motion.kinds[0] for motion, _ in group)
        # The avatar's forms were fitted as one, so each already carries the support of all.
        counted = group[:1] if names[0] in players else group
        joined.append(
            replace(group[0][0], kinds=names, support=_pooled(motion.support for motion, _ in counted))
        )
        for rule in group[0][1]:
            support = _pooled(same.support for _, own in counted for same in own if same == rule)
            lines.append(replace(rule, subjects=names, support=support))
    events = [rule for rule in rules if not rule.is_exception]
    events = [rule.mirrored() if _is_faced(rule, players) else rule for rule in events]
    events = _join_kinds(_join_kinds(events, "others", kinds), "subjects", kinds)
    still = {motion.kinds[0] for motion in motions if motion.style == "still"}
    events = [rule.mirrored() if _reads_backward(rule, still, players) else rule for rule in events]
    events.sort(
        key=lambda rule: (rule.trigger != "always", not (rule.trigger == "always" and rule.does(*BIRTHS)))
    )
    return Rulebook(tuple(joined), (*lines, *events), tuple(endings))
