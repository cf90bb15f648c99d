"""Reading rulesheets in KIF. Symbols are lower-cased, and `(p)` is read as `p`."""

import re
from collections.abc import Iterator
from itertools import chain, product
from pathlib import Path

from rulescout.core import limits
from rulescout.core.errors import InputError, excerpt
from rulescout.core.files import read_text
from rulescout.core.rulesheet import Literal, Rule, Rulesheet, Term, arguments, is_variable, kif, relation

_TOKEN = re.compile(r"[()]|[^\s()]+")
_LINE_END = re.compile(r"\r\n?|\n")

Body = tuple[Literal, ...]


def read_rulesheet(path: Path) -> Rulesheet:
    """The rules in a `.kif` file."""
    return parse_rulesheet(read_text(path, limits.KIF_BYTES), str(path))


def parse_rulesheet(text: str, source: str = "rulesheet") -> Rulesheet:
    """The rules in `text`. Errors name `source` and the line."""
    rules, literals = list[Rule](), 0
    for term, line in _terms(text, source):
        rules += (fresh := _rules(term, source, line))
        if (literals := literals + sum(len(rule.body) or 1 for rule in fresh)) > limits.KIF_LITERALS:
            raise InputError(f"the rules hold more than {limits.KIF_LITERALS:,} literals", source, line)
    return Rulesheet(tuple(rules), source)


def parse_term(text: str) -> Term:
    """One term, such as a fluent or a move."""
    found = [term for term, _ in _terms(text, f"'{text}'")]
    if len(found) != 1:
        raise InputError(f"'{text}' is not one term, such as noop or (mark 1 2)")
    return found[0]


def _terms(text: str, source: str) -> Iterator[tuple[Term, int]]:
    """Each outermost term, with the line on which it starts."""
    unclosed: list[list[Term]] = []
    start = 1
    for line, code in enumerate(_LINE_END.split(text), 1):
        for token in _TOKEN.findall(code.partition(";")[0].lower()):
            if not unclosed:
                start = line
            if token == "(":
                if len(unclosed) == limits.KIF_DEPTH:
                    raise InputError(f"brackets are nested more than {limits.KIF_DEPTH} deep", source, line)
                unclosed.append([])
                continue
            if token == ")" and not unclosed:
                raise InputError("unbalanced brackets: this ')' closes nothing", source, line)
            if not token.isprintable():
                raise InputError(f"the symbol {excerpt(token)!r} holds a control character", source, line)
            term = _compound(unclosed.pop(), source, line) if token == ")" else token
            if unclosed:
                unclosed[-1].append(term)
            else:
                yield term, start
    if unclosed:
        raise InputError("unbalanced brackets: a '(' on this line is never closed", source, start)


def _compound(parts: list[Term], source: str, line: int) -> Term:
    if not parts or not isinstance(parts[0], str) or is_variable(parts[0]):
        found = kif(parts[0]) if parts else ")"
        raise InputError(f"a name must follow '(', not '{excerpt(found)}'", source, line)
    return parts[0] if len(parts) == 1 else tuple(parts)


def _rules(term: Term, source: str, line: int) -> list[Rule]:
    head, *body = term[1:] if isinstance(term, tuple) and term[0] == "<=" else (term,)
    try:
        return [Rule(_atom(head), literals, line) for literals in _all(body, True)]
    except InputError as error:
        raise InputError(str(error), source, line) from None


def _atom(term: Term) -> Term:
    if is_variable(term):
        raise InputError(f"the variable {term} stands where a relation is needed")
    return term


def _alternatives(term: Term, positive: bool) -> list[Body]:
    """The conjunctions of which one must hold for `term` to be true, or to be false."""
    name, parts = relation(term)[0], list(arguments(term))
    if name == "not":
        if len(parts) != 1:
            raise InputError(f"'not' takes one literal, not {len(parts)}")
        return _alternatives(parts[0], not positive)
    if name not in ("or", "and"):
        return [(Literal(_atom(term), positive),)]
    return _all(parts, positive) if (name == "and") == positive else _any(parts, positive)


def _all(terms: list[Term], positive: bool) -> list[Body]:
    choices: list[list[Body]] = []
    count, length = 1, 0
    for term in terms:
        choices.append(bodies := _alternatives(term, positive))
        if not bodies:
            return []
        count, length = count * len(bodies), length + max(map(len, bodies))
        _check_size(count, length)
    return [tuple(chain.from_iterable(chosen)) for chosen in product(*choices)]


def _any(terms: list[Term], positive: bool) -> list[Body]:
    bodies: list[Body] = []
    for term in terms:
        bodies += _alternatives(term, positive)
        _check_size(len(bodies), 0)
    return bodies


def _check_size(alternatives: int, literals: int) -> None:
    if alternatives > limits.KIF_ALTERNATIVES:
        raise InputError(
            f"this rule's 'or' makes more than {limits.KIF_ALTERNATIVES:,} alternatives; split it"
        )
    if literals > limits.KIF_BODY:
        raise InputError(f"this rule has more than {limits.KIF_BODY:,} literals; split it")
