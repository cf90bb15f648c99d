"""The rules of a GDL game as plain data: terms, literals and rules."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple, TypeAlias

Term: TypeAlias = "str | tuple[Term, ...]"
"""A symbol such as `"noop"` or `"3"`, a variable such as `"?x"`, or a name followed by its arguments."""

Relation = tuple[str, int]
"""A name, and how many arguments it takes."""

TRUE, DOES, DISTINCT = ("true", 1), ("does", 2), ("distinct", 2)
ROLE, INIT, NEXT, LEGAL = ("role", 1), ("init", 1), ("next", 1), ("legal", 2)
GOAL, TERMINAL = ("goal", 2), ("terminal", 0)
ARITHMETIC = frozenset({("+", 3), ("-", 3), ("*", 3), (">", 2), (">=", 2), ("<", 2), ("<=", 2)})
"""What is built in when a rulesheet uses it and never defines it. `(- a b c)` says that c = a - b."""


class Literal(NamedTuple):
    atom: Term
    positive: bool = True


class Rule(NamedTuple):
    """The head holds when every literal of the body does. A fact has no body."""

    head: Term
    body: tuple[Literal, ...] = ()
    line: int = 0


@dataclass(frozen=True)
class Rulesheet:
    """A game's rules in the file's order. A rule with `or` is here as one rule for each alternative."""

    rules: tuple[Rule, ...]
    source: str = "rulesheet"

    @cached_property
    def definitions(self) -> dict[Relation, list[Rule]]:
        """The rules and facts of each relation that has some."""
        found: dict[Relation, list[Rule]] = {}
        for rule in self.rules:
            found.setdefault(relation(rule.head), []).append(rule)
        return found

    @cached_property
    def needs(self) -> dict[Relation, set[Relation]]:
        """The relations that each defined relation's rules ask about."""
        return {
            name: {relation(literal.atom) for rule in rules for literal in rule.body}
            for name, rules in self.definitions.items()
        }

    @cached_property
    def built_in(self) -> frozenset[Relation]:
        """The arithmetic that the rules use without defining it."""
        return ARITHMETIC.intersection(set().union(*self.needs.values())).difference(self.definitions)

    @cached_property
    def dynamic(self) -> frozenset[Relation]:
        """`true`, `does` and every relation that depends on either. The others are static."""
        return self.resting_on(TRUE, DOES)

    def resting_on(self, *relations: Relation) -> frozenset[Relation]:
        """`relations`, and all that depend on one of them, however indirectly."""
        return _closure(relations, self._users)

    def supporting(self, *relations: Relation) -> frozenset[Relation]:
        """`relations`, and all that one of them depends on, however indirectly."""
        return _closure(relations, self.needs)

    def cycle_of(self, name: Relation) -> frozenset[Relation]:
        """The relations that depend on `name` while it depends on them. Without recursion there are none."""
        below = frozenset() if name in self._acyclic else self.supporting(*self.needs.get(name, ()))
        return below & self.resting_on(name) if name in below else frozenset()

    @cached_property
    def _users(self) -> dict[Relation, set[Relation]]:
        users: dict[Relation, set[Relation]] = {}
        for name, needed in self.needs.items():
            for other in needed:
                users.setdefault(other, set()).add(name)
        return users

    @cached_property
    def _acyclic(self) -> set[Relation]:
        """The relations with no recursion below them or none above, found in one pass each way."""
        found: set[Relation] = set()
        for sorter in map(TopologicalSorter[Relation], (self.needs, self._users)):
            with suppress(CycleError):  # It still gives all that no cycle holds back.
                sorter.prepare()
            while ready := sorter.get_ready():
                found.update(ready)
                sorter.done(*ready)
        return found


def _closure(start: tuple[Relation, ...], links: Mapping[Relation, set[Relation]]) -> frozenset[Relation]:
    reached, waiting = set(start), list(start)
    while waiting:
        fresh = links.get(waiting.pop(), set()) - reached
        reached |= fresh
        waiting += fresh
    return frozenset(reached)


def relation(atom: Term) -> Relation:
    return (atom, 0) if isinstance(atom, str) else (str(atom[0]), len(atom) - 1)


def arguments(term: Term) -> tuple[Term, ...]:
    return () if isinstance(term, str) else term[1:]


def is_variable(term: Term) -> bool:
    return isinstance(term, str) and term.startswith("?")


def variables(term: Term) -> Iterator[str]:
    """Each variable, as often as it occurs."""
    if isinstance(term, tuple):
        for part in term[1:]:
            yield from variables(part)
    elif is_variable(term):
        yield term


def substitute(term: Term, values: Mapping[str, Term]) -> Term:
    """`term` with its variables replaced by their `values`, where they have one."""
    if isinstance(term, str):
        return values.get(term, term)
    return tuple(substitute(part, values) for part in term)


def kif(term: Term) -> str:
    """A term as text, such as `(cell 1 2 b)`."""
    return term if isinstance(term, str) else f"({' '.join(map(kif, term))})"


def symbols(term: Term) -> Iterator[str]:
    """Each name and constant, as often as it occurs."""
    if isinstance(term, tuple):
        for part in term:
            yield from symbols(part)
    elif not is_variable(term):
        yield term
