"""Evaluating a game state by state, with no grounding: a goal-directed prover that remembers its answers.

What it proves of static relations is kept for good, and the rest until the state or the moves change.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from typing import Any, cast

from rulescout.core import limits
from rulescout.core.errors import InputError
from rulescout.core.logic import State
from rulescout.core.rulesheet import (
    DOES,
    TRUE,
    Literal,
    Relation,
    Rule,
    Rulesheet,
    Term,
    arguments,
    kif,
    relation,
    substitute,
    variables,
)
from rulescout.worlds.gdl.arithmetic import COMPARISONS, OPERATIONS, SOLUTIONS, integer
from rulescout.worlds.gdl.joins import Answers, Pipeline, Row, names_fluent, picker


class _Memo(dict[Row, Sequence[Row]]):
    """Answers that are worked out when they are first asked for."""

    def __init__(self, solve: Callable[[Row], Sequence[Row]]) -> None:
        self.solve = solve

    def __missing__(self, given: Row) -> Sequence[Row]:
        self[given] = found = self.solve(given)
        return found


class _Index(dict[Row, Sequence[Row]]):
    """Answers from a list of rows, which is read at the first question."""

    def __init__(self, rows: Callable[[], Iterable[Row]], given: tuple[int, ...], count: int) -> None:
        self._rows, self._key = rows, picker(given)
        self._rest = picker([place for place in range(count) if place not in given])

    def __missing__(self, given: Row) -> Sequence[Row]:
        if not self:
            for row in self._rows():
                cast(list[Row], self.setdefault(self._key(row), [])).append(self._rest(row))
        return self.setdefault(given, ())


class _Procedure:
    """The facts and rules of one relation, with the arguments in some places given."""

    def __init__(self, prover: "Prover", name: Relation, given: tuple[int, ...]) -> None:
        self._prover, self._name, self._given = prover, name, given
        self.rules = prover.sheet.definitions.get(name, [])
        stated = [arguments(rule.head) for rule in self.rules if not rule.body]
        self._facts = _Index(lambda: stated, given, name[1])
        self.cycle = prover.sheet.cycle_of(name)
        self.answers = _Memo(partial(prover.settle, self) if self.cycle else self.derive)

    @cached_property
    def _pipelines(self) -> list[Pipeline]:
        prover = self._prover
        return [
            Pipeline(prover.sheet, rule, self._given, partial(prover.answers, rule, self.cycle))
            for rule in self.rules
            if rule.body
        ]

    def derive(self, given: Row) -> Sequence[Row]:
        found = list(self._facts[given])
        for pipeline in self._pipelines:
            if found and len(given) == self._name[1]:
                break
            found += pipeline(given)
        return found if len(found) < 2 else list(dict.fromkeys(found))


Subgoal = tuple[_Procedure, Row]


class _Fixpoint:
    """The subgoals of one recursion. Each is derived again whenever one that it read has grown."""

    def __init__(self, first: Subgoal) -> None:
        self.found: dict[Subgoal, Sequence[Row]] = {first: ()}
        self._readers: dict[Subgoal, dict[Subgoal, None]] = {first: {}}
        self._waiting, self._current = {first: None}, first

    def read(self, subgoal: Subgoal) -> Sequence[Row]:
        if subgoal not in self.found:
            self.found[subgoal], self._readers[subgoal], self._waiting[subgoal] = (), {}, None
        self._readers[subgoal][self._current] = None
        return self.found[subgoal]

    def run(self) -> bool:
        """Derive until nothing grows, and say whether that came to pass."""
        derived = 0
        while self._waiting and derived < limits.DERIVATIONS:
            procedure, given = self._current = self._waiting.popitem()[0]
            rows = procedure.derive(given)
            derived += len(rows) + 1
            if len(rows) > len(self.found[self._current]):
                self.found[self._current] = rows
                self._waiting |= self._readers[self._current]
        return not self._waiting


class _Unsettled:
    """A recursive relation's answers so far, as its own cycle sees them."""

    def __init__(self, procedure: _Procedure, fixpoints: list[_Fixpoint]) -> None:
        self._procedure, self._fixpoints = procedure, fixpoints

    def __getitem__(self, given: Row) -> Sequence[Row]:
        settled = self._procedure.answers.get(given)
        return self._fixpoints[-1].read((self._procedure, given)) if settled is None else settled


class Prover:
    def __init__(self, sheet: Rulesheet) -> None:
        self.sheet = sheet
        self._state: State = frozenset()
        self._done: Sequence[Row] = ()
        self._fluents: dict[Relation, list[Row]] = {}
        self._procedures: dict[tuple[Relation, tuple[int, ...]], _Procedure] = {}
        self._indexes: dict[tuple[Any, ...], _Index] = {}
        self._queries: dict[Term, Pipeline] = {}
        self._fixpoints: list[_Fixpoint] = []
        self._after_moves = sheet.resting_on(DOES)
        self._of_state: list[dict[Row, Sequence[Row]]] = []
        self._of_moves: list[dict[Row, Sequence[Row]]] = []

    def prove(self, query: Term, state: State | None = None, done: Sequence[Row] = ()) -> list[Term]:
        """The true instances of an atom, where `done` pairs roles with moves. A static one needs no state."""
        if state is not None:
            self._enter(state, done)
        names = list(dict.fromkeys(variables(query)))
        if query not in self._queries:
            rule = Rule(("answer", *names), (Literal(query),))
            self._queries[query] = Pipeline(self.sheet, rule, (), partial(self.answers, rule, frozenset()))
        try:
            rows = self._queries[query](())
        except RecursionError:
            raise InputError(
                "the rules rest on one another too many levels deep", self.sheet.source
            ) from None
        if list(arguments(query)) == names and names:
            return [(query[0], *row) for row in rows]
        return [substitute(query, dict(zip(names, row, strict=True))) for row in rows]

    def answers(
        self, rule: Rule, cycle: frozenset[Relation], literal: Literal, given: tuple[int, ...]
    ) -> Answers:
        """Where `rule`, whose head is in `cycle`, looks up `literal`."""
        name = relation(atom := literal.atom)
        if name in (TRUE, DOES):
            return self._index(name, relation(atom[1]) if names_fluent(atom) else None, given)
        if name in self.sheet.built_in:
            return _Memo(partial(self._calculate, rule, name[0], given))
        if (name, given) not in self._procedures:
            self._procedures[name, given] = _Procedure(self, name, given)
            self._forget_in_time(name, self._procedures[name, given].answers)
        procedure = self._procedures[name, given]
        if name in cycle and literal.positive:
            return cast(Answers, _Unsettled(procedure, self._fixpoints))
        return procedure.answers

    def settle(self, procedure: _Procedure, given: Row) -> Sequence[Row]:
        """Solve a recursive subgoal, together with all those that it leads to."""
        self._fixpoints.append(fixpoint := _Fixpoint((procedure, given)))
        try:
            if not fixpoint.run():
                rule = next(rule for rule in procedure.rules if rule.body)
                cause = f"the recursion in '{relation(rule.head)[0]}' does not come to an end"
                raise InputError(cause, self.sheet.source, rule.line)
        finally:
            self._fixpoints.pop()
        for (other, key), rows in fixpoint.found.items():
            other.answers[key] = rows
        return procedure.answers[given]

    def _enter(self, state: State, done: Sequence[Row]) -> None:
        moved = state is not self._state and state != self._state
        if moved:
            self._state, self._fluents = state, {}
            for fluent in state:
                self._fluents.setdefault(relation(fluent), []).append(arguments(fluent))
            for answers in self._of_state:
                answers.clear()
        if moved or done != self._done:
            self._done = done
            for answers in self._of_moves:
                answers.clear()

    def _forget_in_time(self, name: Relation, answers: dict[Row, Sequence[Row]]) -> None:
        if name in self.sheet.dynamic:
            (self._of_moves if name in self._after_moves else self._of_state).append(answers)

    def _index(self, name: Relation, fluent: Relation | None, given: tuple[int, ...]) -> _Index:
        def rows() -> Iterable[Row]:
            if fluent:
                return self._fluents.get(fluent, ())
            return self._done if name == DOES else [(whole,) for whole in self._state]

        if (key := (name, fluent, given)) not in self._indexes:
            self._indexes[key] = _Index(rows, given, (fluent or name)[1])
            self._forget_in_time(name, self._indexes[key])
        return self._indexes[key]

    def _calculate(self, rule: Rule, sign: str, given: tuple[int, ...], values: Row) -> Sequence[Row]:
        numbers = [number for number in map(integer, values) if number is not None]
        if len(numbers) < len(values):
            return ()
        if sign in COMPARISONS:
            return [()] * COMPARISONS[sign](*numbers)
        if len(numbers) == 3:
            return [()] * (OPERATIONS[sign](*numbers[:2]) == numbers[2])
        first, operation, second = SOLUTIONS[sign, 3 - sum(given)]
        result = OPERATIONS[operation](numbers[given.index(first)], numbers[given.index(second)])
        if abs(result) > limits.NUMBER:
            both = " and ".join(map(kif, values))
            cause = f"'{sign}' on {both} runs past the numeric bound of {limits.NUMBER:,}"
            raise InputError(cause, self.sheet.source, rule.line)
        return [(str(result),)]
