"""The algebra of a game's relations: which are fixed, functional, ordinal or cyclic."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from rulescout.agents.strategies.given.proofs import Table, whole
from rulescout.agents.strategies.given.terms import is_ground
from rulescout.core.rulesheet import NEXT, TRUE, Literal, Relation, Rule, Rulesheet, Term, arguments, relation


def changes(sheet: Rulesheet) -> dict[Relation, list[Rule]]:
    """The `next` rules of each relation of the state."""
    found: dict[Relation, list[Rule]] = {}
    for rule in sheet.definitions.get(NEXT, ()):
        found.setdefault(relation(rule.head[1]), []).append(rule)
    return found


def may_keep(rule: Rule) -> bool:
    """Whether a `next` rule carries a fact over as it is, perhaps on some condition."""
    return Literal(("true", rule.head[1])) in rule.body


def keeps(rule: Rule) -> bool:
    return may_keep(rule) and len(rule.body) == 1


def is_functional(facts: list[Term], value_slots: Iterable[int]) -> bool:
    """Whether the other arguments settle those in `value_slots`."""
    values = {0, *value_slots}
    keys = {tuple(part for slot, part in enumerate(fact) if slot not in values) for fact in facts}
    return len(keys) == len(facts)


def cycles(sheet: Rulesheet) -> list[set[Term]]:
    """Sets of facts that turn into one another, round and round, such as odd and even."""
    links = [
        (literal.atom[1], rule.head[1])
        for rule in sheet.definitions.get(NEXT, ())
        for literal in rule.body
        if literal.positive
        and relation(literal.atom) == TRUE
        and is_ground((rule.head, literal.atom, rule.head))
    ]
    facts = list(dict.fromkeys(fact for link in links for fact in link))
    if not facts:
        return []
    ends = np.array([[facts.index(fact) for fact in link] for link in links]).T
    graph = coo_array((np.ones(len(links)), tuple(ends)), shape=(len(facts),) * 2)
    count, group = connected_components(graph, connection="strong")
    groups = [
        {fact for fact, at in zip(facts, group, strict=True) if at == number} for number in range(count)
    ]
    return sorted((group for group in groups if len(group) > 1), key=len)


class Order:
    """Ranks for numerals, and for symbols that a successor relation puts in a row."""

    def __init__(self, facts: Table) -> None:
        self.successors: set[str] = set()
        self._rows: list[dict[Term, int]] = []
        for name, chain in sorted(_chains(facts), key=lambda found: -len(found[1])):
            if not any(whole(symbol) is None for symbol in chain) or self._join(chain):
                self.successors.add(name)

    def _join(self, chain: list[Term]) -> bool:
        """Start a row with `chain`, or lengthen the row that it runs along."""
        for row in self._rows:
            shared = [(at, row[symbol]) for at, symbol in enumerate(chain) if symbol in row]
            for sign in (1, -1):
                offsets = {rank - sign * at for at, rank in shared}
                if len(offsets) == 1 and len(shared) > 1:
                    row.update({symbol: min(offsets) + sign * at for at, symbol in enumerate(chain)})
                    return True
            if shared:
                return False
        self._rows.append({symbol: at for at, symbol in enumerate(chain)})
        return True

    def rank(self, symbol: Term) -> int | None:
        number = whole(symbol)
        return next((row[symbol] for row in self._rows if symbol in row), None) if number is None else number

    def symbol(self, rank: int, like: Term) -> Term | None:
        """What has this rank in the row of `like`."""
        if whole(like) is not None:
            return str(rank)
        row = next(row for row in self._rows if like in row)
        return next((symbol for symbol, at in row.items() if at == rank), None)

    def slots(self, fact: Term) -> list[int]:
        """Where a fact has ordinal arguments."""
        return [slot for slot, part in enumerate(arguments(fact), 1) if self.rank(part) is not None]


def _chains(facts: Table) -> Iterator[tuple[str, list[Term]]]:
    """Relations of two arguments, or of three with one held still, that form a single path."""
    for (name, arity), atoms in facts.atoms.items():
        tables: dict[object, list[tuple[Term, ...]]] = {}
        for atom in atoms if arity in (2, 3) else ():
            parts = arguments(atom)
            for held in range(3) if arity == 3 else (2,):
                tables.setdefault((held, parts[held : held + 1]), []).append(parts[:held] + parts[held + 1 :])
        for pairs in tables.values():
            after = {pair[0]: pair[1] for pair in pairs}
            chain = list(after.keys() - after.values())
            if len(chain) == 1 and len(set(after.values())) == len(set(pairs)) > 1:
                while chain[-1] in after:
                    chain.append(after[chain[-1]])
                if len(chain) == len(after) + 1:
                    yield name, chain
