"""What stands for what in two games, whose names may all be different or may mislead."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from rulescout.agents.strategies.form import Strategy
from rulescout.agents.strategies.given.digests import renaming
from rulescout.agents.strategies.given.domain import Domain, analyse
from rulescout.agents.strategies.given.terms import KEYWORDS, leaves, symbols
from rulescout.core.kif import parse_rulesheet
from rulescout.core.rulesheet import Rule, Term, arguments, is_variable, kif

_ALIKE = 0.25
"""The least share of their uses that two names must have in common."""


class Counterparts(NamedTuple):
    names: dict[str, str]
    """The new name for an old one, where it is not the same."""
    pieces: dict[str, list[str]]
    """For each old piece, all the new ones of which the rules say the same."""
    kinds: dict[str, list[str]]

    def renamings(self, *texts: str) -> Iterator[dict[str, str]]:
        """Each way of saying some facts and actions of this game's pieces."""
        old = list(dict.fromkeys(s for text in texts for s in symbols(text) if s in self.pieces))
        for new in product(*(self.pieces[piece] for piece in old)):
            if len(set(new)) == len(new):
                yield self.names | dict(zip(old, new, strict=True))

    def like(self, kind: str) -> list[str]:
        return self.kinds.get(kind, [self.names.get(kind, kind)])


def spelt(domain: Domain) -> tuple[str, ...]:
    """A game's rules, for a strategy to keep."""

    def text(rule: Rule) -> str:
        body = (atom if positive else ("not", atom) for atom, positive in rule.body)
        return kif(("<=", rule.head, *body) if rule.body else rule.head)

    return tuple(map(text, domain.theory.sheet.rules))


def counterparts(source: Strategy, new: Domain) -> Counterparts:
    title = f"the rules in the strategy for {source.game}"
    old = analyse(parse_rulesheet("\n".join(source.rules), title))
    if isinstance(old, str):
        return Counterparts(renaming(source.roles, new), {}, {})
    names = _align(old, new)
    # Two things differ by a word that the rules of both games know, and by any other only in what it implies.
    shared = {a: b for a, b in names.items() if old.named[a] and new.named[b]}
    words = {a: b for a, b in names.items() if a in shared or a not in _arguments(old)}
    traits = {piece: _traits(new, piece, {b: b for b in words.values()}) for piece in new.starts}
    pieces = {old.avatar: [new.avatar]}
    for piece in (*old.creatures, *old.things):
        own, others = _traits(old, piece, words), new.creatures if piece in old.creatures else new.things
        fitting = [other for other in others if traits[other] == own]
        pieces[piece] = [shared[piece]] if shared.get(piece) in fitting else fitting
    kinds = {old.kinds[piece]: sorted({new.kinds[p] for p in found}) for piece, found in pieces.items()}
    # A creature that the rules treat otherwise than before is another creature, whatever it is called.
    for kind in {old.kinds[piece] for piece in old.creatures} & shared.keys():
        rest = {a: b for a, b in names.items() if a != kind}
        if _uses(old, rest).get(kind) != _uses(new, {b: b for b in rest.values()}).get(shared[kind]):
            kinds[kind] = []
    return Counterparts(names, pieces, kinds)


def _arguments(domain: Domain) -> set[Term]:
    return {part for fact in domain.standing for part in arguments(fact)}


def _traits(domain: Domain, piece: str, words: dict[str, str]) -> set[tuple[object, ...]]:
    """What is said of a piece, and of its sort: that it is mail, and that mail turns two points."""
    own = [fact for fact in domain.standing if piece in arguments(fact)]
    sorts = {p for fact in own for p in arguments(fact) if p not in words and not domain.is_measure(p)}
    general = (fact for fact in domain.standing if domain.starts.keys().isdisjoint(arguments(fact)))

    def said(part: Term) -> object:
        if domain.is_measure(part):
            return domain.order.rank(part)
        return "" if part in domain.starts else words.get(kif(part), "?")

    return {tuple(map(said, fact)) for fact in (*own, *(f for f in general if sorts & set(arguments(f))))}


def _align(old: Domain, new: Domain) -> dict[str, str]:
    """Pair the names that are used most alike. Each pair found tells more of the others apart."""
    names = {name: name for name in _vocabulary(old) & _vocabulary(new)} | {name: name for name in KEYWORDS}
    steps = {step: name for name, step in new.directions.items()}
    names |= {name: steps[step] for name, step in old.directions.items() if step in steps}
    names[old.avatar] = new.avatar
    while True:
        before, after = _uses(old, names), _uses(new, {name: name for name in names.values()})
        scores = {
            (a, b): len(common) / len(before[a] | after[b])
            for a, b in product(before, after)
            if (common := before[a] & after[b])
        }
        best: dict[tuple[int, str], float] = {}
        for pair, score in scores.items():
            best |= {end: max(score, best.get(end, _ALIKE)) for end in enumerate(pair)}
        tops = [pair for pair, score in scores.items() if all(best[end] == score for end in enumerate(pair))]
        rivals = Counter(end for pair in tops for end in enumerate(pair))
        clear = {pair[0]: pair[1] for pair in tops if all(rivals[end] == 1 for end in enumerate(pair))}
        if not clear:
            return names
        names |= clear


def _rules(domain: Domain) -> Iterator[Sequence[tuple[bool | None, Term]]]:
    """The head and the literals of each rule, and of each fact that is not about places or numbers."""
    for rule in domain.theory.sheet.rules:
        if rule.body:
            yield [(None, rule.head), *((positive, atom) for atom, positive in rule.body)]
    yield from ([(None, fact)] for fact in domain.standing)
    yield from ([(None, ("init", fact))] for fact in domain.initial if not domain.place(fact))


def _vocabulary(domain: Domain) -> set[str]:
    return {name for rule in _rules(domain) for _, atom in rule for _, name in leaves(atom)}


def _uses(domain: Domain, known: dict[str, str]) -> dict[str, set[object]]:
    """For each name that is not `known`, the places where it stands, told by the names that are."""
    labels = {s: "?" if is_variable(s) else "#" if domain.is_measure(s) else "" for s in _vocabulary(domain)}
    labels |= {name: known[name] for name, label in labels.items() if not label and name in known}
    uses: dict[str, set[object]] = {}
    for rule in _rules(domain):
        shapes = [(sign, *((path, labels[name]) for path, name in leaves(atom))) for sign, atom in rule]
        whole = frozenset(Counter(shapes).items())
        for shape, (_, atom) in zip(shapes, rule, strict=True):
            for path, name in leaves(atom):
                if not labels[name]:
                    uses.setdefault(name, set()).update({(path, shape), (path, shape, whole)})
    return uses
