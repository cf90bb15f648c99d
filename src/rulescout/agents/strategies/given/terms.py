"""Matching terms, and passing between terms and the KIF text that facts are kept in."""

from collections.abc import Iterator, Mapping
from functools import lru_cache

from rulescout.core.kif import parse_term
from rulescout.core.rulesheet import ARITHMETIC, Term, arguments, kif, substitute

ANY = "?"
KEYWORDS = {"role", "init", "true", "next", "legal", "does", "goal", "terminal", "distinct"}
KEYWORDS |= {name for name, _ in ARITHMETIC}

Binding = dict[str, Term]

term_of = lru_cache(maxsize=1 << 14)(parse_term)


def is_ground(term: Term) -> bool:
    return term[0] != "?" if isinstance(term, str) else all(map(is_ground, term[1:]))


def blanked(term: Term, binding: Binding) -> Term:
    """`term` with its variables filled in, and `ANY` for those that have no value."""
    if isinstance(term, str):
        return binding.get(term, ANY) if term[0] == "?" else term
    return tuple([blanked(part, binding) for part in term])


def match(pattern: Term, term: Term, binding: Binding) -> bool:
    """Whether `pattern` fits `term`, which may hold blanks. It adds to `binding`, even if it fails."""
    if term == ANY or pattern == ANY:
        return True
    if isinstance(pattern, str):
        if pattern[0] != "?":
            return pattern == term
        return not is_ground(term) or binding.setdefault(pattern, term) == term
    if isinstance(term, str) or len(term) != len(pattern):
        return False
    return all(match(part, other, binding) for part, other in zip(pattern, term, strict=True))


def symbols(text: str) -> tuple[str, ...]:
    """The arguments of a fact or an action."""
    return tuple(map(kif, arguments(term_of(text))))


def renamed(text: str, names: Mapping[str, str]) -> str:
    return kif(substitute(term_of(text), names))


def leaves(term: Term, path: tuple[int, ...] = ()) -> Iterator[tuple[tuple[int, ...], str]]:
    """Each name and variable in a term, after the slots that lead to it."""
    if isinstance(term, str):
        yield path, term
    else:
        for slot, part in enumerate(term):
            yield from leaves(part, (*path, slot))
