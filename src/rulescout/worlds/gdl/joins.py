"""One rule as a pipeline over rows. A row holds the rule's constants and its variables' values so far."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from operator import itemgetter

from rulescout.core import limits
from rulescout.core.errors import InputError
from rulescout.core.rulesheet import (
    DISTINCT,
    Literal,
    Rule,
    Rulesheet,
    Term,
    arguments,
    is_variable,
    relation,
    symbols,
    variables,
)
from rulescout.worlds.gdl.checks import ordered

Row = tuple[Term, ...]
Answers = Mapping[Row, Sequence[Row]]
"""From the values of a relation's given arguments to those of its others."""
Ask = Callable[[Literal, tuple[int, ...]], Answers]
"""The answers for a literal's relation when the arguments in these places are given."""
Stage = Callable[[list[Row]], list[Row]]


def picker(slots: Sequence[int]) -> Callable[[Row], Row]:
    """What takes these slots from a row, always as a tuple."""
    if len(slots) > 1:
        return itemgetter(*slots)
    return itemgetter(slice(slots[0], slots[0] + 1) if slots else slice(0))


def operands(atom: Term) -> tuple[Term, ...]:
    """An atom's arguments. Those of `(true (cell ?x ?y))` are ?x and ?y, so that fluents can be indexed."""
    return arguments(atom[1]) if names_fluent(atom) else arguments(atom)


def names_fluent(atom: Term) -> bool:
    return isinstance(atom, tuple) and atom[0] == "true" and not is_variable(atom[1])


@lru_cache(maxsize=1 << 14)
def _size(term: Term) -> int:
    return 1 if isinstance(term, str) else sum(map(_size, term))


class Pipeline:
    """Finds the other arguments of a rule's head from those in the `given` places."""

    def __init__(self, sheet: Rulesheet, rule: Rule, given: tuple[int, ...], ask: Ask) -> None:
        self._place, self._ask = (sheet.source, rule.line), ask
        head = arguments(rule.head)
        atoms = rule.head, *(literal.atom for literal in rule.body)
        self._constants: Row = tuple({word: None for atom in atoms for word in symbols(atom)})
        self._slots = {constant: slot for slot, constant in enumerate(self._constants)}
        self._width = len(self._constants)
        self._stages: list[Stage] = []
        self._receive([head[place] for place in given])
        for literal in ordered(
            sheet, rule.body, {name for place in given for name in variables(head[place])}
        ):
            self._prove(literal)
        self._result = picker([self._slot(part) for place, part in enumerate(head) if place not in given])

    def __call__(self, given: Row) -> list[Row]:
        rows = [self._constants + given]
        for stage in self._stages:
            if not (rows := stage(rows)):
                return rows
        return list(map(self._result, rows))

    def _knows(self, term: Term) -> bool:
        return all(variable in self._slots for variable in variables(term))

    def _receive(self, patterns: Sequence[Term]) -> None:
        """Each row has just grown by a value for each pattern: keep the rows whose values fit."""
        first, self._width = self._width, self._width + len(patterns)
        for slot, pattern in enumerate(patterns, first):
            if pattern in self._slots:
                self._compare(slot, self._slots[pattern], True)
            else:
                self._slots[pattern] = slot
                if isinstance(pattern, tuple):
                    self._unpack(slot, pattern)

    def _unpack(self, slot: int, pattern: tuple[Term, ...]) -> None:
        name, size = pattern[0], len(pattern)
        self._stages.append(
            lambda rows: [
                row + term[1:]
                for row in rows
                if isinstance(term := row[slot], tuple) and term[0] == name and len(term) == size
            ]
        )
        self._receive(pattern[1:])

    def _compare(self, one: int, other: int, equal: bool) -> None:
        self._stages.append(lambda rows: [row for row in rows if (row[one] == row[other]) is equal])

    def _slot(self, term: Term) -> int:
        """Where a term whose variables are known lies in a row. It is built if it must be."""
        if term not in self._slots:
            parts = picker([self._slot(part) for part in term])
            self._stages.append(lambda rows: [(*row, self._checked(parts(row))) for row in rows])
            self._slots[term], self._width = self._width, self._width + 1
        return self._slots[term]

    def _checked(self, term: Row) -> Row:
        if tuple in map(type, term) and _size(term) > limits.TERM_SYMBOLS:
            raise InputError(
                f"this rule builds a term of more than {limits.TERM_SYMBOLS} symbols", *self._place
            )
        return term

    def _prove(self, literal: Literal) -> None:
        parts = operands(literal.atom)
        if relation(literal.atom) == DISTINCT:
            self._compare(self._slot(parts[0]), self._slot(parts[1]), not literal.positive)
            return
        given = tuple(place for place, part in enumerate(parts) if self._knows(part))
        key, answers = picker([self._slot(parts[place]) for place in given]), self._ask(literal, given)
        if not literal.positive:
            self._stages.append(lambda rows: [row for row in rows if not answers[key(row)]])
        elif len(given) == len(parts):
            self._stages.append(lambda rows: [row for row in rows if answers[key(row)]])
        else:
            self._stages.append(lambda rows: self._join(rows, key, answers))
            self._receive([part for place, part in enumerate(parts) if place not in given])

    def _join(self, rows: list[Row], key: Callable[[Row], Row], answers: Answers) -> list[Row]:
        if len(rows) > 10 and sum(len(answers[key(row)]) for row in rows) > limits.RULE_INSTANCES:
            raise InputError(
                f"this rule has more than {limits.RULE_INSTANCES:,} instances in one state", *self._place
            )
        return [row + found for row in rows for found in answers[key(row)]]
