"""A real state, read in the terms that domain analysis found, and a real move between two of them."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from rulescout.agents.strategies.given.board import Cell
from rulescout.agents.strategies.given.domain import Domain
from rulescout.agents.strategies.given.proofs import Prover
from rulescout.agents.strategies.given.terms import symbols, term_of
from rulescout.agents.strategies.given.view import Sight
from rulescout.core.logic import TOP_GOAL
from rulescout.core.rulesheet import Term, kif, relation

LONGEST_TRIAL = 500
UNHURT = 99
"""The points of a creature that has none to lose."""


class Scene:
    def __init__(self, domain: Domain, sight: Sight, moves: int = 0) -> None:
        self.legal, self.score, self.moves = sight.legal, sight.score, moves
        self.facts = sorted((fact for fact in sight.facts if relation(fact) not in domain.fixed), key=kif)
        self.flags = domain.flags(self.facts)
        self.places = dict(filter(None, map(domain.place, self.facts)))
        self.cell = self.places.get(domain.avatar, domain.starts[domain.avatar])
        amounts = {fact: amount for fact in self.facts if (amount := domain.amount(fact))}
        # Careless rules may give a quantity two values at once, and the lower is the one to fear.
        values = dict(sorted(amounts.values(), key=lambda amount: -amount[1]))
        clock, vital = domain.clock, domain.vital
        self.moves_left = LONGEST_TRIAL - moves
        if clock and clock.quantity in values:
            self.moves_left = min(self.moves_left, abs(clock.value - values[clock.quantity]))
        self.over, self.won = not sight.legal or not self.moves_left, sight.score >= TOP_GOAL
        self.points = dict.fromkeys(domain.creatures, UNHURT)
        """How far the avatar and each creature are from defeat."""
        self.points[domain.avatar] = int(not self.over or self.won or not self.moves_left)
        for piece in self.points if vital else ():
            if (quantity := domain.points(piece)) and vital:
                margin = domain.margin(values.get(quantity, vital.value))
                # Where only the very threshold is fatal, what has passed it can never be defeated.
                self.points[piece] = margin if margin >= 0 else UNHURT * domain.exact
        # Careless rules may also leave the avatar with no value at all, and then nothing can hurt it.
        self.health = UNHURT if vital and vital.quantity not in values else self.points[domain.avatar]
        self.timers = {
            flag: value
            for fact, (quantity, value) in amounts.items()
            if (flag := domain.flag(fact)) and symbols(flag) == (domain.avatar,)
            if quantity not in domain.quantities
        }
        """The avatar's passing states, each with the moves that it has left."""
        pair = next((cycle for cycle in domain.cycles if len(cycle) == 2), None)
        self.phase = int(pair.intersection(domain.initial).isdisjoint(sight.facts)) if pair else moves % 2


@dataclass
class Move:
    """One real move of the trace, with what it was made for."""

    domain: Domain
    before: Scene
    action: str
    after: Scene
    sought: Collection[str] = ()
    """The things that the route was meant to reach."""

    @cached_property
    def _prover(self) -> Prover:
        return Prover(self.domain.theory, self.before.facts, ("does", self.domain.role, term_of(self.action)))

    def explain(self, conclusion: Term) -> frozenset[Term]:
        """Regress something that came of this move to the facts before it that it rested on."""
        proofs = [proof.facts for found in self._prover.prove(conclusion).values() for proof in found]
        return min(proofs, key=lambda facts: (len(facts), sorted(map(kif, facts))), default=frozenset())

    def involved(self, facts: frozenset[Term]) -> list[str]:
        """The pieces, other than the avatar, whose places are among `facts`."""
        places = filter(None, map(self.domain.place, facts))
        return sorted(piece for piece, _ in places if piece != self.domain.avatar)

    @cached_property
    def direction(self) -> Cell | None:
        return self.domain.direction(self.action)

    @cached_property
    def ahead(self) -> Cell | None:
        """The next cell in the action's direction."""
        (x, y), step = self.before.cell, self.direction
        return (x + step[0], y + step[1]) if step else None

    @cached_property
    def hurt(self) -> list[str]:
        """The creatures that lost points."""
        before, after = self.before.points, self.after.points
        return [
            p for p in self.domain.creatures if after[p] < before[p] or (after[p] == UNHURT and not before[p])
        ]

    @cached_property
    def bystanders(self) -> set[str]:
        """The creatures that were within a cell of where the avatar went."""
        near = {self.after.cell, *self.domain.exits.get(self.after.cell, ())}
        scenes = self.before, self.after
        return {p for p in self.domain.creatures if any(scene.places.get(p) in near for scene in scenes)}

    @cached_property
    def strikers(self) -> list[str]:
        """The pieces that the rule for the avatar's vital quantity called on."""
        domain, after = self.domain, self.after
        if not domain.vital:
            return [p for p, cell in after.places.items() if cell == after.cell and p != domain.avatar]
        involved = self.involved(self.explain(("next", domain.vital.quantity)))
        return [
            piece for piece in involved if piece in domain.creatures or after.places.get(piece) == after.cell
        ]
