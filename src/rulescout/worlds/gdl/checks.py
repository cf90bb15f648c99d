"""What makes a rulesheet a game: its keywords are used rightly, and its rules are safe and stratified."""

from collections.abc import Iterable

from rulescout.core.errors import InputError
from rulescout.core.rulesheet import (
    DISTINCT,
    DOES,
    GOAL,
    INIT,
    LEGAL,
    NEXT,
    ROLE,
    TERMINAL,
    TRUE,
    Literal,
    Relation,
    Rule,
    Rulesheet,
    Term,
    arguments,
    is_variable,
    kif,
    relation,
    symbols,
    variables,
)
from rulescout.worlds.gdl.arithmetic import SOLUTIONS, integer

_KEYWORDS = dict((TRUE, DOES, DISTINCT, ROLE, INIT, NEXT, LEGAL, GOAL, TERMINAL))
_SEES = "sees", 2
_GIVEN = ("true", "does", "distinct", "not", "or", "and")
_INDEPENDENT = {TRUE: (ROLE, INIT), DOES: (ROLE, INIT, LEGAL, GOAL, TERMINAL)}
_ESSENTIAL = {
    ROLE: "has no (role ...), so nobody plays",
    LEGAL: "has no rule for legal, so nobody can move",
    TERMINAL: "has no rule for terminal, so the game never ends",
}


def check(sheet: Rulesheet) -> None:
    """Raise an InputError that names the first faulty rule and its fault."""
    for rule in sheet.rules:
        _check_keywords(sheet, rule)
        _check_safety(sheet, rule)
    _check_strata(sheet)
    _check_dependence(sheet)
    for name, complaint in _ESSENTIAL.items():
        if name not in sheet.definitions:
            raise InputError(complaint, sheet.source)


def ordered(sheet: Rulesheet, body: Iterable[Literal], known: set[str]) -> list[Literal]:
    """The literals that can be tried, in order. Their variables are added to the `known` ones.

    Tests come as soon as their variables are known. A search through all of a relation comes last, since
    its answers multiply those so far. Otherwise the author's order stands.
    """
    waiting, order = list(body), []
    while waiting:
        ready = (literal for literal in waiting if _is_determined(sheet, literal, known))
        searches = (literal for literal in waiting if _searches(sheet, literal))
        chosen = next(ready, None) or min(searches, key=lambda one: _is_blind(one.atom, known), default=None)
        if chosen is None:
            break
        waiting.remove(chosen)
        order.append(chosen)
        known.update(variables(chosen.atom))
    return order


def _is_blind(atom: Term, known: set[str]) -> bool:
    """Whether nothing narrows a search: neither a known variable, nor the state or the moves."""
    return relation(atom) not in (TRUE, DOES) and known.isdisjoint(variables(atom))


def unknowns(atom: Term, known: Iterable[str]) -> list[int]:
    """The places of the arguments that hold a variable which is not `known`."""
    return [place for place, part in enumerate(arguments(atom)) if set(variables(part)).difference(known)]


def _searches(sheet: Rulesheet, literal: Literal) -> bool:
    name = relation(literal.atom)
    return literal.positive and name != DISTINCT and name not in sheet.built_in


def _is_determined(sheet: Rulesheet, literal: Literal, known: set[str]) -> bool:
    name, places = relation(literal.atom), unknowns(literal.atom, known)
    if len(places) == 1 and literal.positive and name in sheet.built_in:
        return (name[0], places[0]) in SOLUTIONS
    return not places


def _compares(atom: Term) -> bool:
    """Whether an atom that holds `<=` is the comparison of two numbers, and not a rule."""
    numeric = (is_variable(part) or integer(part) is not None for part in arguments(atom))
    return relation(atom) == ("<=", 2) and all(numeric)


def _check_keywords(sheet: Rulesheet, rule: Rule) -> None:
    if (head := relation(rule.head)[0]) in _GIVEN:
        raise InputError(f"'{head}' cannot be stated as a fact or be a rule's head", sheet.source, rule.line)
    if relation(rule.head) == _SEES:
        cause = "'sees' belongs to GDL-II, and games with hidden information are not supported"
        raise InputError(cause, sheet.source, rule.line)
    for atom in (rule.head, *(literal.atom for literal in rule.body)):
        name, count = relation(atom)
        if "<=" in symbols(atom) and not _compares(atom):
            cause = "unbalanced brackets: this rule is not closed before the next one begins"
            raise InputError(cause, sheet.source, rule.line)
        if _KEYWORDS.get(name, count) != count:
            cause = f"'{name}' takes {_KEYWORDS[name]} argument(s), but {kif(atom)} has {count}"
            raise InputError(cause, sheet.source, rule.line)


def _check_safety(sheet: Rulesheet, rule: Rule) -> None:
    known: set[str] = set()
    ordered(sheet, rule.body, known)
    for atom, positive in (*rule.body, Literal(rule.head)):
        for variable in variables(atom):
            if variable not in known:
                place = kif(atom if positive else ("not", atom))
                cause = f"unsafe rule: no positive literal of its body gives a value to {variable} in {place}"
                raise InputError(cause, sheet.source, rule.line)


def _check_strata(sheet: Rulesheet) -> None:
    for name, rules in sheet.definitions.items():
        negated = [(rule, atom) for rule in rules for atom, positive in rule.body if not positive]
        cycle = sheet.cycle_of(name) if negated else frozenset()
        for rule, atom in negated:
            if _leads_to(sheet, atom, rule, cycle):
                cause = f"negation through recursion: '{name[0]}' depends on itself through (not {kif(atom)})"
                raise InputError(cause, sheet.source, rule.line)


def _leads_to(sheet: Rulesheet, start: Term, target: Rule, cycle: frozenset[Relation]) -> bool:
    """Whether proving `start` may call on `target`. So (goal r 100) may rest on (not (goal r 0))."""
    reached, waiting = set[Rule](), [start]
    while waiting and target not in reached:
        if relation(atom := waiting.pop()) in cycle:
            fresh = {
                rule for rule in sheet.definitions[relation(atom)] if _may_match(atom, rule.head)
            } - reached
            reached |= fresh
            waiting += [literal.atom for rule in fresh for literal in rule.body]
    return target in reached


def _may_match(one: Term, other: Term) -> bool:
    if is_variable(one) or is_variable(other):
        return True
    return relation(one) == relation(other) and all(map(_may_match, arguments(one), arguments(other)))


def _check_dependence(sheet: Rulesheet) -> None:
    for source, names in _INDEPENDENT.items():
        tainted = sheet.resting_on(source)
        for rule in (rule for name in names for rule in sheet.definitions.get(name, ())):
            for atom, _ in rule.body:
                if relation(atom) in tainted:
                    head = relation(rule.head)[0]
                    cause = f"'{head}' may not depend on '{source[0]}', as it does through {kif(atom)}"
                    raise InputError(cause, sheet.source, rule.line)
