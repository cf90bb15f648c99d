"""A rulesheet as an answer set program, whose grounding holds every rule instance that a match could use.

Any fluent that `init` or `next` can give may be true, and any move that can be legal may be made.
"""

import re
from collections.abc import Iterator

from rulescout.core.kif import parse_term
from rulescout.core.logic import State
from rulescout.core.rulesheet import (
    DISTINCT,
    DOES,
    GOAL,
    LEGAL,
    NEXT,
    TERMINAL,
    TRUE,
    Literal,
    Rule,
    Rulesheet,
    Term,
    arguments,
    is_variable,
    relation,
    substitute,
    symbols,
    variables,
)
from rulescout.worlds.gdl.arithmetic import COMPARISONS, SOLUTIONS, integer
from rulescout.worlds.gdl.checks import ordered, unknowns
from rulescout.worlds.gdl.splitting import split

OUTPUTS = NEXT, LEGAL, GOAL, TERMINAL
# These hold when arithmetic has run past the bound: in the state itself, or in working out the next.
PAST_BOUND, NEXT_PAST_BOUND = "past_bound", "next_past_bound"
_LEAST_BOUND = 100

_PREAMBLE = f"""
{{true(F)}} :- start(F). {{true(F)}} :- next(F). {{does(R,M)}} :- legal(R,M).
#show true/1. #show does/2. #show next/1. #show legal/2. #show goal/2. #show terminal/0.
#show {PAST_BOUND}/0. #show {NEXT_PAST_BOUND}/0.
"""
_CALL = re.compile(r"(\w+)\(")


def numeric_bound(sheet: Rulesheet) -> int:
    """How far from zero to ground built-in arithmetic at first: twice as far as any number but a goal's."""
    atoms = (atom for rule in sheet.rules for atom in (rule.head, *(literal.atom for literal in rule.body)))
    numbers = (integer(word) or 0 for atom in atoms if relation(atom) != GOAL for word in symbols(atom))
    return max(_LEAST_BOUND, 2 * max(map(abs, numbers), default=0)) if sheet.built_in else 0


class Translation:
    """The program's `text`. Symbols are numbered, so that none can mean anything to clingo."""

    def __init__(self, sheet: Rulesheet, initial: State, bound: int) -> None:
        self._sheet, self._bound = sheet, bound
        self._names: dict[str, str] = {}
        self._after_moves = sheet.resting_on(DOES)
        # An output that no rule reads is written under its own name. The others are copied there.
        read = set().union(*sheet.needs.values())
        self._plain = {TRUE, DOES, *(name for name in OUTPUTS if name not in read)}
        needed = sheet.supporting(*OUTPUTS)
        rules = [rule for rule in sheet.rules if relation(rule.head) in needed]
        lines = [f"start({self._term(fluent)})." for fluent in sorted(initial, key=str)]
        lines += [line for rule in rules for line in (*self._lasting(rule), *self._alarms(rule))]
        lines += [self._rule(self._atom(rule.head), rule.body) for rule in split(sheet, rules)]
        for name, count in sorted(set(OUTPUTS) - self._plain):
            brackets = ("", "(A)", "(A,B)")[count]
            lines.append(f"{name}{brackets} :- {self._name(name)}{brackets}.")
        self.text = _PREAMBLE + "\n".join(lines)
        self._symbols = {name: symbol for symbol, name in self._names.items()}

    def read(self, shown: str) -> Term:
        """An atom that clingo shows, in the rulesheet's own symbols."""
        return substitute(parse_term(_CALL.sub(r"(\1 ", shown).replace(",", " ")), self._symbols)

    def _lasting(self, rule: Rule) -> Iterator[str]:
        """An initial fluent that a rule keeps whatever happens, such as a wall, is a fact."""
        if relation(rule.head) == NEXT and Literal(kept := ("true", rule.head[1])) in rule.body:
            rest = tuple(literal for literal in rule.body if literal.atom != kept)
            if len(rest) + 1 == len(rule.body) and not any(
                relation(atom) in self._sheet.dynamic for atom, _ in rest
            ):
                yield self._rule(self._atom(kept), rest, f"start({self._term(kept[1])})")

    def _alarms(self, rule: Rule) -> Iterator[str]:
        """For each sum in a rule, a rule that holds if it is too large and the rest of the body holds."""
        alarm = NEXT_PAST_BOUND if relation(rule.head) in self._after_moves else PAST_BOUND
        sums = self._sums(rule.body)
        for number, (literal, (result, value)) in enumerate(sums.items()):
            later, known = list(sums)[number:], set[str]()
            rest = ordered(self._sheet, (other for other in rule.body if other not in later), known)
            if not known.issuperset(variables(literal.atom)):
                yield self._rule(alarm, tuple(rest), f"{result} = {value}", f"|{result}| > {self._bound}")

    def _sums(self, body: tuple[Literal, ...]) -> dict[Literal, tuple[str, str]]:
        """The literals of arithmetic that give a variable its value, each with that variable and value."""
        known, sums = set[str](), {}
        for literal in ordered(self._sheet, body, set()) if self._bound else ():
            name, parts = relation(literal.atom), list(map(self._term, arguments(literal.atom)))
            if name in self._sheet.built_in and (places := unknowns(literal.atom, known)):
                first, sign, second = SOLUTIONS[name[0], places[0]]
                sums[literal] = parts[places[0]], f"{parts[first]} {sign} {parts[second]}"
            known.update(variables(literal.atom))
        return sums

    def _rule(self, head: str, body: tuple[Literal, ...], *extra: str) -> str:
        sums = self._sums(body)
        parts = [*extra, *(self._literal(literal) for literal in body if literal not in sums)]
        parts += [f"{result} = {value}; |{result}| <= {self._bound}" for result, value in sums.values()]
        return f"{head} :- {'; '.join(parts)}." if parts else f"{head}."

    def _literal(self, literal: Literal) -> str:
        name, parts = relation(literal.atom), [self._term(part) for part in arguments(literal.atom)]
        if name == DISTINCT:
            return (" != " if literal.positive else " = ").join(parts)
        if name not in self._sheet.built_in:
            return "not " * (not literal.positive) + self._atom(literal.atom)
        # Subtracting makes a comparison fail on anything but integers.
        if name[0] in COMPARISONS:
            test = f"{parts[0]} - {parts[1]} {name[0]} 0"
        else:
            test = f"{parts[2]} = {parts[0]} {name[0]} {parts[1]}"
        return test if literal.positive else f"#false : {test}"

    def _atom(self, atom: Term) -> str:
        name = relation(atom)
        return self._call(name[0] if name in self._plain else self._name(name[0]), arguments(atom))

    def _term(self, term: Term) -> str:
        if isinstance(term, tuple):
            return self._call(self._name(str(term[0])), term[1:])
        if self._bound and integer(term) is not None:
            return f"({term})" if term.startswith("-") else term
        return self._name(term).upper() if is_variable(term) else self._name(term)

    def _call(self, name: str, parts: tuple[Term, ...]) -> str:
        return f"{name}({','.join(map(self._term, parts))})" if parts else name

    def _name(self, symbol: str) -> str:
        return self._names.setdefault(symbol, f"s{len(self._names)}")
