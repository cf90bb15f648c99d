"""Finding names again for a strategy that holds digests of its game's rules, and not the rules."""

from collections import Counter
from collections.abc import Iterable
from hashlib import blake2s

from rulescout.agents.strategies.given.domain import Domain
from rulescout.agents.strategies.given.proofs import whole
from rulescout.agents.strategies.given.terms import KEYWORDS, leaves
from rulescout.core.rulesheet import Rule, is_variable

_ROUNDS = 4


def _digest(parts: Iterable[object]) -> str:
    return blake2s(repr(sorted(map(repr, parts))).encode(), digest_size=3).hexdigest()


def _roles(domain: Domain) -> dict[str, str]:
    """For each name, digests of ever wider surroundings in the rules: colour refinement.

    Each digest is of a set, so that one more river cell or wall changes none.
    """
    rules = [rule for rule in domain.theory.sheet.rules if rule.body or not _is_geometry(domain, rule)]
    spelt = [[(sign, list(leaves(atom))) for atom, sign in ((rule.head, None), *rule.body)] for rule in rules]
    names = {name for rule in spelt for _, parts in rule for _, name in parts if not is_variable(name)}
    colours = {name: name if name in KEYWORDS else "" for name in names}
    colours |= dict.fromkeys(domain.directions, "direction")
    numerals = {name for name in names if whole(name) is not None}
    ranks = {name: rank for name in names if (rank := domain.order.rank(name)) is not None}
    found: dict[str, list[str]] = {name: [] for name in sorted(names - KEYWORDS - numerals)}
    for _ in range(_ROUNDS):
        uses: dict[str, set[object]] = {name: {colours[name], ranks.get(name)} for name in found}
        shown = colours | dict.fromkeys(ranks, "?")
        for rule in spelt:
            shapes = [_digest([sign, *((p, shown.get(n, "?")) for p, n in parts)]) for sign, parts in rule]
            for shape, (_, parts) in zip(shapes, rule, strict=True):
                for path, name in parts:
                    uses.get(name, set()).add((path, shape, _digest(shapes)))
        for name, history in found.items():
            colours[name] = _digest(uses[name])
            history.append(colours[name])
    return {name: " ".join(history) for name, history in found.items()}


def _is_geometry(domain: Domain, fact: Rule) -> bool:
    """Whether a fact is a row of a table of numbers, which says nothing of any name."""
    return isinstance(fact.head, tuple) and len(domain.order.slots(fact.head)) == len(fact.head) - 1


def renaming(old: dict[str, str], domain: Domain) -> dict[str, str]:
    """The new name for each old one that is gone, where one stands in the same place in the rules."""
    names: dict[str, str] = {}
    new = _roles(domain)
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
