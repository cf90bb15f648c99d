"""Splitting rules before they are grounded, so that their instances add up where they would multiply.

A variable that is not in the head is eliminated by giving the literals that hold it a rule of their own
(Morak and Woltran, "Preprocessing of complex non-ground rules in answer set programming", 2012).
"""

from collections.abc import Iterable, Iterator

from rulescout.core.rulesheet import Literal, Rule, Rulesheet, Term, relation, substitute, variables
from rulescout.worlds.gdl.checks import ordered

Body = tuple[Literal, ...]


def split(sheet: Rulesheet, rules: Iterable[Rule]) -> Iterator[Rule]:
    """Rules that mean the same as `rules`. Equal parts of different rules are shared."""
    parts: dict[tuple[tuple[Term, ...], Body], str] = {}
    for head, body, line in rules:
        while part := min(_parts(sheet, head, body), key=lambda part: len(_names(part)), default=None):
            rest = tuple(literal for literal in body if literal not in part)
            outside = _names((Literal(head), *rest))
            shared = [name for name in _names(part) if name in outside]
            plain = {name: f"?{number}" for number, name in enumerate(_names(part))}
            form = (
                tuple(plain[name] for name in shared),
                tuple(Literal(substitute(atom, plain), positive) for atom, positive in part),
            )
            fresh = form not in parts
            # No symbol of a rulesheet holds a space.
            name = parts.setdefault(form, f"part {len(parts)}")
            call = Literal((name, *shared) if shared else name)
            if fresh:
                yield Rule(call.atom, part, line)
            at = body.index(part[0])
            body = (*rest[:at], call, *rest[at:])
        yield Rule(head, body, line)


def _names(body: Body) -> list[str]:
    return list(dict.fromkeys(name for literal in body for name in variables(literal.atom)))


def _parts(sheet: Rulesheet, head: Term, body: Body) -> Iterator[Body]:
    """For each variable worth eliminating, the literals that go with it."""
    everything = _names(body)
    for name in (name for name in everything if name not in variables(head)):
        inside = set(_names(tuple(literal for literal in body if name in variables(literal.atom))))
        part = tuple(literal for literal in body if (own := set(variables(literal.atom))) and own <= inside)
        changes = any(relation(atom) in sheet.dynamic or " " in relation(atom)[0] for atom, _ in part)
        if changes and len(inside) < len(everything) and len(ordered(sheet, part, set())) == len(part):
            yield part
