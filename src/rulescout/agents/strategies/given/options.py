"""Applicability: which actions there are, and what it takes for each to be legal."""

from collections.abc import Iterable
from functools import cache

from rulescout.agents.strategies.given.board import Cell
from rulescout.agents.strategies.given.domain import Domain
from rulescout.agents.strategies.given.lore import IT, Facts, Lore, Method
from rulescout.agents.strategies.given.proofs import Proof
from rulescout.agents.strategies.given.terms import ANY, symbols, term_of
from rulescout.core.rulesheet import Term, kif


def pickups(domain: Domain, lore: Lore) -> dict[str, Method]:
    """What reaching each thing does: as seen, or else as the rules suggest."""
    seen = {method.target: method for method in lore.methods if not method.action}
    return {
        piece: method for piece, method in (domain.pickups | seen).items() if method.deletes or method.adds
    }


def attainable(flags: Iterable[str], methods: Iterable[Method]) -> set[str]:
    """All that could be had from `flags`, if nothing were ever used up."""
    found, waiting = set(flags), list(methods)
    while ready := [m for m in waiting if found.issuperset(m.needs if m.action else m.deletes[:1])]:
        found.update(fact for method in ready for fact in method.adds)
        waiting = [method for method in waiting if method not in ready]
    return found


class Options:
    """It reads the `legal` rules alone. An option is a method whose effects are not filled in."""

    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self.allows, self._given = cache(self._allows), cache(self._regress)

    def known(self, lore: Lore) -> list[Method]:
        """The actions that would be legal somewhere, given all that is known to be attainable."""
        methods = (*pickups(self._domain, lore).values(), *(m for m in lore.methods if not m.lasts))
        return self._given(frozenset(f for method in methods for f in method.adds if IT not in symbols(f)))

    def option(self, action: str, proof: Proof) -> Method:
        """An action as one proof of its legality shows it."""
        domain = self._domain
        things = [
            place[0] for fact in proof.facts if (place := domain.place(fact)) and place[0] in domain.things
        ]
        needs = domain.flags(proof.facts).difference(map(domain.present, things))
        target = domain.kinds[min(things)] if things and domain.direction(action) else ""
        return Method(domain.lifted(action), tuple(sorted(needs)), target=target)

    def _regress(self, more: frozenset[str]) -> list[Method]:
        domain = self._domain
        facts: list[Term] = [*{*domain.initial, *map(term_of, more)}]
        samples = {
            domain.kinds[piece]: cell for piece, cell in domain.starts.items() if piece in domain.things
        }
        sites = [*samples.values(), *(domain.starts[piece] for piece in (*domain.creatures, domain.avatar))]
        found: set[Method] = set()
        for cell in {near for site in sites for near in domain.exits.get(site, ())}:
            legal = domain.staged(facts, {domain.avatar: cell}).prove(("legal", domain.role, ANY))
            for answer, proofs in legal.items():
                if (action := kif(answer[2])) not in domain.steps:
                    found.update(self.option(action, proof) for proof in proofs)
        return sorted(found, key=lambda option: (option.action, option.target, option.needs))

    def _allows(self, action: str, needs: Facts, cell: Cell, victim: tuple[str, Cell] | None) -> bool:
        """Whether an action whose needs hold is legal on a cell."""
        domain = self._domain
        places = {domain.avatar: cell} | dict([victim] if victim else [])
        prover = domain.staged({*domain.initial, *map(term_of, needs)}, places)
        return bool(prover.prove(("legal", domain.role, term_of(action))))
