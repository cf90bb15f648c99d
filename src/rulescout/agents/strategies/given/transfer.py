"""Carrying a strategy over to another variant, whose names may all be different."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from hashlib import blake2s
from itertools import product

from rulescout.agents.strategies.form import Strategy
from rulescout.agents.strategies.given.credit import suspect_others
from rulescout.agents.strategies.given.domain import Domain
from rulescout.agents.strategies.given.lore import Amount, Facts, Lore, Method
from rulescout.agents.strategies.given.options import Options
from rulescout.agents.strategies.given.proofs import whole
from rulescout.agents.strategies.given.terms import renamed, symbols, term_of
from rulescout.core.rulesheet import ARITHMETIC, Rule, Term, is_variable, relation

_KEYWORDS = {"role", "init", "true", "next", "legal", "does", "goal", "terminal", "distinct"}
_KEYWORDS |= {name for name, _ in ARITHMETIC}
_ROUNDS = 4


def _digest(parts: Iterable[object]) -> str:
    return blake2s(repr(sorted(map(repr, parts))).encode(), digest_size=3).hexdigest()


def _leaves(term: Term, path: tuple[int, ...] = ()) -> Iterator[tuple[tuple[int, ...], str]]:
    if isinstance(term, str):
        yield path, term
    else:
        for slot, part in enumerate(term):
            yield from _leaves(part, (*path, slot))


def roles(domain: Domain) -> dict[str, str]:
    """For each name, digests of ever wider surroundings in the rules: colour refinement.

    Each digest is of a set, so that one more river cell or wall changes none.
    """
    rules = [rule for rule in domain.theory.sheet.rules if rule.body or not _is_geometry(domain, rule)]
    spelt = [
        [(sign, list(_leaves(atom))) for atom, sign in ((rule.head, None), *rule.body)] for rule in rules
    ]
    names = {name for rule in spelt for _, leaves in rule for _, name in leaves if not is_variable(name)}
    colours = {name: name if name in _KEYWORDS else "" for name in names}
    colours |= dict.fromkeys(domain.directions, "direction")
    numerals = {name for name in names if whole(name) is not None}
    ranks = {name: rank for name in names if (rank := domain.order.rank(name)) is not None}
    found: dict[str, list[str]] = {name: [] for name in sorted(names - _KEYWORDS - numerals)}
    for _ in range(_ROUNDS):
        uses: dict[str, set[object]] = {name: {colours[name], ranks.get(name)} for name in found}
        shown = colours | dict.fromkeys(ranks, "?")
        for rule in spelt:
            shapes = [_digest([sign, *((p, shown.get(n, "?")) for p, n in leaves)]) for sign, leaves in rule]
            for shape, (_, leaves) in zip(shapes, rule, strict=True):
                for path, name in leaves:
                    uses.get(name, set()).add((path, shape, _digest(shapes)))
        for name, history in found.items():
            colours[name] = _digest(uses[name])
            history.append(colours[name])
    return {name: " ".join(history) for name, history in found.items()}


def _is_geometry(domain: Domain, fact: Rule) -> bool:
    """Whether a fact is a row of a table of numbers, which says nothing of any name."""
    return isinstance(fact.head, tuple) and len(domain.order.slots(fact.head)) == len(fact.head) - 1


def correspondence(old: dict[str, str], new: dict[str, str]) -> dict[str, str]:
    """The new name for each old one that is gone, where one stands in the same place in the rules."""
    names: dict[str, str] = {}
    for depth in range(_ROUNDS, 0, -1):
        waiting: dict[tuple[str, ...], list[str]] = {}
        for name in sorted(new.keys() - old.keys() - set(names.values())):
            waiting.setdefault(tuple(new[name].split()[:depth]), []).append(name)
        gone = {
            name: tuple(old[name].split()[:depth]) for name in sorted(old.keys() - new.keys() - names.keys())
        }
        counts = Counter(gone.values())
        for name, role in gone.items():
            # Names that even the widest view cannot tell apart are interchangeable.
            if waiting.get(role) and (depth == _ROUNDS or counts[role] == len(waiting[role]) == 1):
                names[name] = waiting[role].pop(0)
    return names


def adapt(sources: Sequence[Strategy], domain: Domain, options: Options) -> Lore:
    """What some strategies knew, in this game's terms. Whatever proves untrue here is withdrawn in play."""
    present, lore = roles(domain), Lore()
    for source in sources:
        old = _renamed(source.lore or Lore(), correspondence(source.roles, present))
        # Creatures that fight in another manner altogether say nothing of these.
        if any(habit.gait.solid != domain.crowded for habit in old.habits):
            old = Lore(old.methods, shapes=old.shapes)
        lore = replace(
            old if old.habits else lore,
            methods=list(dict.fromkeys(lore.methods + old.methods)),
            habits=list({(h.kind, h.given): h for h in lore.habits + old.habits}.values()),
            harms=list({(a.source, a.given): a for a in lore.harms + old.harms}.values()),
            blows=list({(a.source, a.given): a for a in lore.blows + old.blows}.values()),
            shapes=lore.shapes | old.shapes,
            trails=lore.trails | old.trails,
        )
    known, legal = list(lore.methods), options.known(lore)
    lore.methods = [method for method in known if any(method.action == option.action for option in legal)]
    lore.methods += _analogues(known, [o for o in legal if all(m.action != o.action for m in known)])
    if hazards := [harm.points for harm in lore.harms if harm.points and not lore.habits]:
        suspect_others(domain, lore, max(hazards))
    return lore


def _analogues(known: list[Method], options: list[Method]) -> Iterator[Method]:
    """What new actions do, if they make things as actions of the same name did from other things."""
    for option, method in product(options, known):
        alike = relation(term_of(option.action)) == relation(term_of(method.action))
        if alike and method.adds and not (option.target or method.target or method.lasts):
            names = dict(zip(symbols(method.action), symbols(option.action), strict=True))
            # Of its old needs, only those that it changed are part of what it does.
            used = (renamed(flag, names) for flag in method.deletes if flag in method.needs)
            needs = tuple(sorted({*option.needs, *used}))
            yield Method(option.action, needs, _said(method.adds, names), _said(method.deletes, names))


def _said(facts: Facts, names: dict[str, str]) -> Facts:
    return tuple(sorted(renamed(fact, names) for fact in facts))


def _renamed(old: Lore, names: dict[str, str]) -> Lore:
    """What reaching a thing does is read afresh from the rules, and nogoods belong to one board."""

    def amounts(known: list[Amount]) -> list[Amount]:
        return [Amount(renamed(a.source, names), _said(a.given, names), a.points) for a in known]

    def method(m: Method) -> Method:
        needs, adds, deletes = (_said(facts, names) for facts in (m.needs, m.adds, m.deletes))
        return Method(
            renamed(m.action, names), needs, adds, deletes, names.get(m.target, m.target), m.heals, m.lasts
        )

    return replace(
        old,
        methods=[method(m) for m in old.methods if m.action],
        habits=[replace(h, kind=names.get(h.kind, h.kind), given=_said(h.given, names)) for h in old.habits],
        harms=amounts(old.harms),
        blows=amounts(old.blows),
        shapes={renamed(action, names): shape for action, shape in old.shapes.items()},
        trails={names.get(kind, kind): _said(marks, names) for kind, marks in old.trails.items()},
        rousing=[renamed(action, names) for action in old.rousing],
        nogoods={},
    )
