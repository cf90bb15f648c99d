"""Precedents: the explanation of a real move, made general so that it holds of other things in other games.

Having seen why two logs and some nails made a bridge, the learner can tell that two drums and a rope will.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import product

from rulescout.agents.strategies.given.domain import Domain
from rulescout.agents.strategies.given.lore import IT, Facts, Lore, Method, Precedent
from rulescout.agents.strategies.given.options import Options, attainable, pickups
from rulescout.agents.strategies.given.proofs import Prover, Theory, TooHardError
from rulescout.agents.strategies.given.scene import Move
from rulescout.agents.strategies.given.terms import Binding, is_ground, match, renamed, symbols, term_of
from rulescout.core.rulesheet import Term, arguments, kif, substitute

_DEEPEST = 4
"""How many actions in a row are followed, each using what the last one gave."""


class Casebook:
    def __init__(self, domain: Domain) -> None:
        self._domain = domain

    @cached_property
    def _theory(self) -> Theory:
        theory = self._domain.theory
        fixed = (fact for facts in theory.fixed.atoms.values() for fact in facts)
        return Theory(theory.sheet, fixed, self._domain.standing)

    def explain(self, move: Move, fact: Term, lost: Iterable[str], target: str) -> Iterator[Precedent]:
        """The reasons why a move on `target` gave a fact and lost some flags, with all places left out."""
        domain, action = self._domain, self._domain.lifted(move.action)
        prover = Prover(self._theory, move.before.facts, ("does", domain.role, term_of(move.action)))
        for proof in prover.prove(("next", fact)).get(("next", fact), ()):
            given = sorted(kif(f) for f in proof.facts if not any(map(domain.is_measure, arguments(f))))
            # What the rules call by name is part of the reason. Anything else could have been another.
            names = dict.fromkeys(s for text in (action, *given) for s in symbols(text) if s[0] != "?")
            free = (s for s in names if s in domain.starts or not (domain.named[s] or domain.is_measure(s)))
            blanks = {s: f"?{number}" for number, s in enumerate(free) if s != domain.avatar} | {target: IT}
            yield Precedent(
                renamed(action, blanks),
                tuple(renamed(text, blanks) for text in given),
                renamed(kif(fact), blanks),
                tuple(renamed(flag, blanks) for flag in sorted(lost)),
            )


def foretold(domain: Domain, lore: Lore, options: Options) -> list[Method]:
    """What this game's actions will do if the precedents hold here."""
    methods: list[Method] = []
    with suppress(TooHardError):  # What is left unforetold is found by experiment.
        for _ in range(_DEEPEST if lore.precedents else 0):
            methods = _within_reach(domain, replace(lore, methods=lore.methods + methods), options)
    return methods


def _within_reach(domain: Domain, lore: Lore, options: Options) -> list[Method]:
    """One method for each action and each set of needs, with all that the precedents say of it."""
    flags = attainable(domain.flags(domain.initial), [*pickups(domain, lore).values(), *lore.methods])
    prover = Prover(domain.theory, sorted({*domain.standing, *map(term_of, flags)}, key=kif))
    methods: dict[tuple[str, str, Facts], Method] = {}
    for option, precedent in product(options.known(lore), lore.precedents):
        for new in _instances(domain, prover, option, precedent):
            old = methods.setdefault(key := (new.action, new.target, new.needs), new)
            adds, deletes = {*old.adds, *new.adds}, {*old.deletes, *new.deletes}
            methods[key] = replace(new, adds=tuple(sorted(adds)), deletes=tuple(sorted(deletes - adds)))
    return list(methods.values())


def _instances(domain: Domain, prover: Prover, option: Method, precedent: Precedent) -> Iterator[Method]:
    piece = next((piece for piece in domain.things if domain.kinds[piece] == option.target), "")
    binding: Binding = {IT: piece} if piece else {}
    if not match(term_of(precedent.action), term_of(option.action), binding):
        return
    given = [term_of(text) for text in precedent.given]
    for values in prover.solve([("true", fact) for fact in given], binding):
        passing = {substitute(fact, values) for fact in given}.difference(domain.standing)
        gives, *ends = (substitute(term_of(text), values) for text in (precedent.gives, *precedent.ends))
        if is_ground(gives):
            adds = tuple(renamed(flag, {piece: IT}) for flag in domain.flags([gives]))
            needs = tuple(sorted({*option.needs, *domain.flags(passing)}))
            yield replace(option, needs=needs, adds=adds, deletes=tuple(map(kif, filter(is_ground, ends))))
