"""Reasoning back from a conclusion to the facts that it rests on.

The engine says only that something holds. Credit assignment needs to know why, and goal analysis what it
would take, so this works from the head of a rule to its body and keeps the facts that it used.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from rulescout.agents.strategies.given.terms import ANY, Binding, blanked, is_ground, match
from rulescout.core.rulesheet import (
    DISTINCT,
    DOES,
    TRUE,
    Literal,
    Relation,
    Rule,
    Rulesheet,
    Term,
    arguments,
    relation,
    variables,
)

_MOST_PROOFS = 32
_MOST_CALLS = 300_000
_TESTS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}
_SUMS = {"+": operator.add, "-": operator.sub, "*": operator.mul}


class TooHardError(Exception):
    def __str__(self) -> str:
        return "its rules take too long to reason about"


class Proof(NamedTuple):
    """Something holds if all of `facts` do, and none of the proofs in `unless`."""

    facts: frozenset[Term] = frozenset()
    unless: frozenset[Proof] = frozenset()

    def mentions(self) -> set[Term]:
        return set(self.facts).union(*(other.mentions() for other in self.unless))


_GIVEN = Proof()
Answers = dict[Term, list[Proof]]


class Table:
    """Ground atoms, found by whichever of their arguments are known."""

    def __init__(self, atoms: Iterable[Term]) -> None:
        self.atoms: dict[Relation, list[Term]] = {}
        for atom in atoms:
            self.atoms.setdefault(relation(atom), []).append(atom)
        self._indexes: dict[tuple[Relation, tuple[int, ...]], dict[tuple[Term, ...], list[Term]]] = {}

    def find(self, call: Term) -> list[Term]:
        name, known = relation(call), tuple(i for i, part in enumerate(arguments(call), 1) if is_ground(part))
        if (name, known) not in self._indexes:
            index = self._indexes[name, known] = {}
            for atom in self.atoms.get(name, ()):
                index.setdefault(tuple(atom[i] for i in known), []).append(atom)
        return self._indexes[name, known].get(tuple(call[i] for i in known), [])


class Theory:
    """A rulesheet made ready for reasoning. `fixed` are the facts of the state that never change.

    Proofs leave out whatever never changes, but for the facts in `cited`.
    """

    def __init__(self, sheet: Rulesheet, fixed: Iterable[Term] = (), cited: Iterable[Term] = ()) -> None:
        self.sheet, self.fixed = sheet, Table(fixed)
        self.cited = {fact: Proof(frozenset([fact])) for fact in cited}
        self.facts = Table(rule.head for rule in sheet.rules if not rule.body)
        self.rules = {name: [r for r in rules if r.body] for name, rules in sheet.definitions.items()}
        self.settled: dict[Term, Answers] = {}
        self._orders: dict[tuple[int, frozenset[str], frozenset[Relation] | None], list[Literal]] = {}

    def order(self, rule: Rule, bound: frozenset[str], listed: frozenset[Relation] | None) -> list[Literal]:
        """The body, with tests as early as they can be made and the narrowest choice next."""
        key = id(rule), bound, listed
        if key not in self._orders:
            waiting, known, ordered = list(rule.body), set(bound), []
            while waiting:
                ordered.append(min(waiting, key=lambda literal: self._breadth(literal, known, listed)))
                waiting.remove(ordered[-1])
                known.update(variables(ordered[-1].atom))
            self._orders[key] = ordered
        return self._orders[key]

    def _breadth(self, literal: Literal, known: set[str], listed: frozenset[Relation] | None) -> float:
        name = relation(literal.atom)
        atom = arguments(literal.atom)[-1] if name in (TRUE, DOES) else literal.atom
        free = [not known.issuperset(variables(part)) for part in arguments(atom) or (atom,)]
        if not any(free):
            return 0.5 if name in self.sheet.dynamic and name not in (TRUE, DOES) else 0
        if name in self.sheet.built_in and sum(free) == 1 and name[0] in ("+", "-") and literal.positive:
            return 1
        if not literal.positive or name == DISTINCT or name in self.sheet.built_in:
            return 1 if name[0] == "*" and free == [False, False, True] and literal.positive else 1e9
        if name == TRUE and listed is not None and relation(atom) not in listed:
            return 1e6
        size = 1 if name == DOES else 10 if name == TRUE else len(self.facts.atoms.get(name, ()))
        if self.rules.get(name):
            size += 30 if name in self.sheet.dynamic else 200
        return float(size ** (sum(free) / len(free)))


class Prover:
    """Proofs in one situation: some facts, and perhaps the move that was made there.

    With `listed`, the facts are only what might hold, and a proof is a condition on some future state.
    The relations in `listed` are given in full, and any other fact may be assumed.
    """

    def __init__(
        self,
        theory: Theory,
        facts: Iterable[Term] = (),
        does: Term | None = None,
        listed: frozenset[Relation] | None = None,
    ) -> None:
        self._theory, self._facts, self._does, self._listed = theory, Table(facts), does, listed
        self._known: dict[Term, Answers] = {}
        self._open: dict[Term, Answers] = {}
        self._circular: set[Term] = set()
        self._calls = 0

    def prove(self, atom: Term) -> Answers:
        """Each instance of `atom` that follows, with its proofs."""
        try:
            found = self._answers(blanked(atom, {}))
        except RecursionError:
            raise TooHardError from None
        return {answer: proofs for answer, proofs in found.items() if match(atom, answer, {})}

    def solve(self, atoms: Iterable[Term], binding: Binding) -> Iterator[Binding]:
        """Each way of extending `binding` under which all of `atoms` follow."""
        return (values for values, _ in self._satisfy(list(map(Literal, atoms)), 0, binding, _GIVEN))

    def _answers(self, call: Term) -> Answers:
        name, theory = relation(call), self._theory
        known = self._known if name in theory.sheet.dynamic else theory.settled
        if call in known:
            return known[call]
        if call in self._open:
            self._circular.add(call)
            return dict(self._open[call])
        found = self._open[call] = self._leaves(name, call)
        while theory.rules.get(name):
            count = len(found)
            self._derive(name, call, found)
            if call not in self._circular or len(found) == count:
                break
        del self._open[call]
        self._circular.discard(call)
        if not self._circular:  # Otherwise it rests on answers that are still growing.
            known[call] = found
        return found

    def _leaves(self, name: Relation, call: Term) -> Answers:
        if name == TRUE:
            fact, theory = call[1], self._theory
            if relation(fact) in theory.fixed.atoms:
                return {("true", f): [theory.cited.get(f, _GIVEN)] for f in theory.fixed.find(fact)}
            assumed = self._listed is not None and relation(fact) not in self._listed and is_ground(fact)
            facts = [fact] if assumed else self._facts.find(fact)
            return {("true", found): [Proof(frozenset([found]))] for found in facts}
        if name == DOES:
            return {self._does: [_GIVEN]} if self._does and match(self._does, call, {}) else {}
        if name == DISTINCT:
            return {call: [_GIVEN]} if call[1] != call[2] else {}
        atoms = _calculate(call) if name in self._theory.sheet.built_in else self._theory.facts.find(call)
        return {atom: [self._theory.cited.get(atom, _GIVEN)] for atom in atoms}

    def _derive(self, name: Relation, call: Term, found: Answers) -> None:
        for rule in self._theory.rules[name]:
            binding: Binding = {}
            if match(rule.head, call, binding):
                body = self._theory.order(rule, frozenset(binding), self._listed)
                for values, proof in self._satisfy(body, 0, binding, _GIVEN):
                    answer = blanked(rule.head, values)
                    if match(call, answer, {}):
                        proofs = found.setdefault(answer, [])
                        if len(proofs) < _MOST_PROOFS and proof not in proofs:
                            proofs.append(proof)

    def _satisfy(
        self, body: list[Literal], at: int, binding: Binding, proof: Proof
    ) -> Iterator[tuple[Binding, Proof]]:
        if at == len(body):
            yield binding, proof
            return
        self._calls += 1
        if self._calls > _MOST_CALLS:
            raise TooHardError
        atom, positive = body[at]
        answers = self._answers(blanked(atom, binding))
        if not positive:
            against = [other for proofs in answers.values() for other in proofs]
            if not against or (self._listed is not None and _GIVEN not in against):
                yield from self._satisfy(
                    body, at + 1, binding, Proof(proof.facts, proof.unless.union(against))
                )
            return
        for answer, proofs in answers.items():
            values = dict(binding)
            if match(atom, answer, values):
                for more in proofs:
                    joined = Proof(proof.facts | more.facts, proof.unless | more.unless)
                    yield from self._satisfy(body, at + 1, values, joined)


def whole(term: Term) -> int | None:
    """The integer that a symbol spells, if it does."""
    return (
        int(term) if isinstance(term, str) and term.isascii() and term.removeprefix("-").isdigit() else None
    )


def _calculate(call: Term) -> list[Term]:
    sign, parts = str(call[0]), arguments(call)
    a, b, *rest = numbers = [whole(part) for part in parts]
    if any(number is None and part != ANY for number, part in zip(numbers, parts, strict=True)):
        return []
    if sign in _TESTS:
        return [call] if a is not None and b is not None and _TESTS[sign](a, b) else []
    c = rest[0]
    undo: Callable[[int, int], int] = operator.sub if sign == "+" else operator.add
    if a is None and b is not None and c is not None:
        a = undo(c, b)
    if b is None and a is not None and c is not None:
        b = c - a if sign == "+" else a - c
    if a is None or b is None or c not in (None, _SUMS[sign](a, b)):
        return []
    return [(sign, str(a), str(b), str(_SUMS[sign](a, b)))]
