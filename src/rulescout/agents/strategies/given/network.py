"""The task network for one aim: the tasks found by working back from it, made ready for route planning."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from rulescout.agents.strategies.form import Step
from rulescout.agents.strategies.given.board import Cell
from rulescout.agents.strategies.given.domain import Domain
from rulescout.agents.strategies.given.lore import DIRECTION, IT, Lore, Method, Shape
from rulescout.agents.strategies.given.options import attainable, pickups
from rulescout.agents.strategies.given.proofs import Proof
from rulescout.agents.strategies.given.ranging import aimless
from rulescout.agents.strategies.given.scene import Scene
from rulescout.agents.strategies.given.terms import renamed, symbols


class Hope(NamedTuple):
    """An untested method, supposed to work."""

    method: Method
    shape: Shape | None = None
    doubt: int = 0
    """How many moves it is worth going round to do without it."""


@dataclass(frozen=True)
class Aim:
    """Where a route is to end: after `steps` and a win, or at the first of the other things named."""

    win: bool = False
    steps: tuple[Step, ...] | None = None
    """If given, no other task may be done."""
    hopes: tuple[Hope, ...] = ()
    tries: tuple[Hope, ...] = ()
    wary: bool = False
    """Harm of unknown amount counts as fatal, and creatures are kept to what they were seen to do."""
    visits: tuple[str, ...] = ()
    """Things to stand on, or creatures to be struck by, even fatally."""


class Task(NamedTuple):
    """One ground action. Flags are bits."""

    action: str
    method: Method
    needs: int = 0
    adds: int = 0
    deletes: int = 0
    direction: Cell | None = None
    shape: Shape | None = None
    victim: int = -1
    hope: Hope | None = None
    idle: bool = False
    """It is worth doing even if it hits nobody."""


class Condition(NamedTuple):
    """A way to win or to end, in the terms of a route."""

    bits: int
    cell: Cell | None
    health: int | None
    points: tuple[tuple[int, int], ...]
    unless: tuple["Condition", ...]


class Network:
    def __init__(self, domain: Domain, lore: Lore, scene: Scene, aim: Aim) -> None:
        self.domain, self.lore, self.scene, self.aim = domain, lore, scene, aim
        self.bits: dict[str, int] = {}
        """The flags that matter to the aim. No others are followed."""
        self.wins = list(filter(None, map(self._condition, domain.wins)))
        self.endings = list(filter(None, map(self._condition, domain.endings)))
        unwanted = {f for win in domain.wins for other in win.unless for f in domain.flags(other.mentions())}
        self.mask(lore.aids)
        self.mask(renamed(mark, {IT: p}) for p in scene.places for mark in domain.marks(p, scene.flags))
        lying = {p: m for p, m in pickups(domain, lore).items() if p in scene.places}
        self.mask(domain.present(p) for step in aim.steps or () for p in step.targets if p in lying)
        offers = [*(Hope(m, lore.shapes.get(aimless(domain, m.action))) for m in lore.methods if m.action)]
        offers += [*aim.hopes, *aim.tries]
        self.attainable = attainable(scene.flags, [*lying.values(), *(offer.method for offer in offers)])
        offers = [offer for offer in offers if self.attainable.issuperset(offer.method.needs)]
        chosen = self._work_back(offers, unwanted)
        self.pickups = {p: m for p, m in lying.items() if not self.bits.keys().isdisjoint(m.adds + m.deletes)}
        self.mask(map(domain.present, self.pickups))
        self.tasks = [task for offer in chosen for task in self._ground(offer, unwanted)]

    def mask(self, flags: Iterable[str]) -> int:
        """The bits of some flags, which matter from now on."""
        return sum({self.bits.setdefault(flag, 1 << len(self.bits)) for flag in flags})

    def known(self, flags: Iterable[str]) -> int:
        """The bits of those flags that matter."""
        return sum({self.bits.get(flag, 0) for flag in flags})

    def flags(self, bits: int) -> list[str]:
        return [flag for flag, bit in self.bits.items() if bit & bits]

    def _work_back(self, offers: list[Hope], unwanted: set[str]) -> list[Hope]:
        """The tasks that bear on the aim, then those that meet their needs, and so on."""
        chosen: dict[Hope, None] = {}
        while fresh := [offer for offer in offers if offer not in chosen and self._helps(offer, unwanted)]:
            chosen |= dict.fromkeys(fresh)
            self.mask(flag for offer in fresh for flag in offer.method.needs)
        return list(chosen)

    def _helps(self, offer: Hope, unwanted: set[str]) -> bool:
        method, steps = offer.method, self.aim.steps
        if not method.needs and not method.adds and not method.deletes and self.domain.creatures:
            return True  # Waiting.
        if steps is not None:
            return any(step.means in (method.action, aimless(self.domain, method.action)) for step in steps)
        return bool(
            offer in self.aim.tries
            or offer.shape
            or method.heals
            or (method.target and method.adds)
            or not self.bits.keys().isdisjoint(method.adds)
            or not unwanted.isdisjoint(method.deletes)
        )

    def _ground(self, offer: Hope, unwanted: set[str]) -> Iterator[Task]:
        domain, method = self.domain, offer.method
        hope = offer if offer in self.aim.hopes or offer in self.aim.tries else None
        victim = next(
            (domain.creatures.index(s) for s in symbols(method.action) if s in domain.creatures), -1
        )
        changes = self.known(method.needs), self.known(method.adds), self.known(method.deletes)
        idle = not offer.shape or not unwanted.isdisjoint(method.deletes)
        aimed = DIRECTION in symbols(method.action)
        for name, step in domain.directions.items() if aimed else [(DIRECTION, None)]:
            action = renamed(method.action, {DIRECTION: name})
            yield Task(action, method, *changes, step, offer.shape, victim, hope, idle)

    def _condition(self, proof: Proof) -> Condition | None:
        """None stands for a condition that no route meets, such as the deadline."""
        domain, cell, points = self.domain, None, {}
        owners = {domain.points(piece): piece for piece in (domain.avatar, *domain.creatures)}
        for fact in proof.facts:
            place, amount = domain.place(fact), domain.amount(fact)
            if place and place[0] == domain.avatar:
                cell = place[1]
            elif amount and amount[0] in owners:
                points[owners[amount[0]]] = domain.margin(amount[1])
            elif not domain.flag(fact):
                return None
        health = points.pop(domain.avatar, None)
        victims = tuple((domain.creatures.index(piece), left) for piece, left in points.items())
        unless = tuple(filter(None, map(self._condition, proof.unless)))
        return Condition(self.mask(sorted(domain.flags(proof.facts))), cell, health, victims, unless)
