"""Carrying a strategy over to another variant, whose names may all be different."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from hashlib import blake2s

from rulescout.agents.strategies.form import Strategy
from rulescout.agents.strategies.given.domain import Domain
from rulescout.agents.strategies.given.lore import Amount, Facts, Habit, Lore, Method
from rulescout.agents.strategies.given.proofs import whole
from rulescout.agents.strategies.given.terms import renamed
from rulescout.core.rulesheet import ARITHMETIC, Rule, Term, is_variable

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
    colours |= {name: str(step) for name, step in domain.directions.items()}
    ordinals = {name for name in names if whole(name) is not None}
    found = {name: [] for name in sorted(names - _KEYWORDS - ordinals)}  # type: dict[str, list[str]]
    for _ in range(_ROUNDS):
        uses: dict[str, set[object]] = {name: {colours[name]} for name in found}
        for rule in spelt:
            shapes = [
                _digest([sign, *((p, colours.get(n, "?")) for p, n in leaves)]) for sign, leaves in rule
            ]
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


def adapt(strategy: Strategy, domain: Domain) -> Lore:
    """What a strategy knew, in this game's names. Whatever proves untrue here is withdrawn in play."""
    old, present = strategy.lore or Lore(), roles(domain)
    names = correspondence(strategy.roles, present)

    def said(facts: Facts) -> Facts:
        return tuple(sorted(renamed(fact, names) for fact in facts))

    def amounts(known: list[Amount]) -> list[Amount]:
        return [Amount(renamed(a.source, names), said(a.given), a.points) for a in known]

    # What reaching a thing does is read afresh from the rules, and nogoods belong to one board.
    methods = [
        Method(
            renamed(m.action, names),
            said(m.needs),
            said(m.adds),
            said(m.deletes),
            names.get(m.target, m.target),
            m.heals,
            m.lasts,
        )
        for m in old.methods
        if m.action
    ]
    return replace(
        old,
        methods=methods,
        habits=[Habit(names.get(h.kind, h.kind), said(h.given), h.gait) for h in old.habits],
        harms=amounts(old.harms),
        blows=amounts(old.blows),
        shapes={renamed(action, names): shape for action, shape in old.shapes.items()},
        trails={names.get(kind, kind): said(marks) for kind, marks in old.trails.items()},
        rousing=[renamed(action, names) for action in old.rousing],
        nogoods={},
    )
