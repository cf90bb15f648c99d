"""Domain analysis: quantities, kinds of piece, influences and the goal, all from the rules' structure."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache, cached_property, partial
from typing import NamedTuple

from rulescout.agents.strategies.given.board import Board, Cell, NoGridError
from rulescout.agents.strategies.given.influence import Causes
from rulescout.agents.strategies.given.lore import IT, Method
from rulescout.agents.strategies.given.proofs import Prover, TooHardError, whole
from rulescout.agents.strategies.given.relations import cycles, keeps, may_keep
from rulescout.agents.strategies.given.terms import (
    ANY,
    KEYWORDS,
    Binding,
    blanked,
    match,
    renamed,
    symbols,
    term_of,
)
from rulescout.core.logic import TOP_GOAL
from rulescout.core.rulesheet import (
    DOES,
    TRUE,
    Rule,
    Rulesheet,
    Term,
    arguments,
    kif,
    relation,
    substitute,
    variables,
)

_WIDEST_RANGE = 200


class Limit(NamedTuple):
    """A quantity, with a blank for its value, and the value at which the game ends."""

    quantity: Term
    value: int


class Domain(Board):
    def __init__(self, sheet: Rulesheet) -> None:
        super().__init__(sheet)
        self.cycles = cycles(sheet)
        self.quantities = dict(filter(None, map(self.amount, self.initial)))
        self.flag, self.causes = cache(self._flag), cache(partial(Causes, self.theory))
        future = Prover(self.theory, self._possible(), listed=frozenset(self.coordinates))
        self.endings = future.prove("terminal").get("terminal", [])
        self.wins = next(iter(future.prove(("goal", self.role, str(TOP_GOAL))).values()), [])
        self.clock, self.vital = self._limits()
        counted = [self.amount(fact) for ending in self.endings for fact in ending.facts]
        self.exact = sum(bool(a and self.vital and a[0] == self.vital.quantity) for a in counted) == 1
        """Whether one value alone of the vital quantity is fatal."""
        self.full_health = self.margin(self.quantities[self.vital.quantity]) if self.vital else 1
        self.creatures = [p for p in self.starts if p != self.avatar and (self.points(p) or self._roams(p))]
        self.things = [piece for piece in self.starts if piece not in (self.avatar, *self.creatures)]
        rules = (rule for rule in sheet.rules if rule.body)
        atoms = (atom for rule in rules for atom in (rule.head, *(atom for atom, _ in rule.body)))
        self.named = Counter(_constants(atoms))
        """How often the rules speak of each thing by name."""
        self.kinds = self._kinds()
        self.rooms = self._rooms()
        self.on_avatar = self.causes(("next", self.vital.quantity) if self.vital else "terminal")
        self.on_points = {p: self.causes(("next", self.points(p) or "()")) for p in self.creatures}
        self.on_place = {piece: self.causes(("next", self.at(piece))) for piece in self.creatures}
        own = self.at(self.avatar)
        consulted = (
            fact for fact in self.causes(("next", own)).patterns() if relation(fact) in self.coordinates
        )
        self.crowded = any(not match(own, fact, {}) for fact in consulted)
        """Whether other pieces can stand in the avatar's way."""
        self.on_state = self.causes(("next", ANY))
        self.pickups = {piece: method for piece in self.things if (method := self._pickup(piece)).adds}
        """What the rules suggest that reaching a thing will bring."""

    @cached_property
    def standing(self) -> list[Term]:
        """What holds from the first move to the last, but for walls and tables of numbers."""
        tables = (*self.theory.facts.atoms.items(), *self.theory.fixed.atoms.items())
        facts = [fact for (name, _), atoms in tables if name not in KEYWORDS for fact in atoms]
        facts += [f for f in self.initial if not self.place(f) and self.lasts(kif(f))]
        return [f for f in facts if not all(a in self.directions or self.is_measure(a) for a in arguments(f))]

    def amount(self, fact: Term) -> tuple[Term, int] | None:
        """The quantity and the value that a fact gives, if it has one ordinal argument."""
        slots = self.order.slots(fact)
        if len(slots) != 1 or len(fact) > 3 or any(fact in cycle for cycle in self.cycles):
            return None
        quantity = tuple(ANY if slot in slots else part for slot, part in enumerate(fact))
        owned = {ANY, self.role, *self.starts}.issuperset(arguments(quantity))
        return (quantity, self.order.rank(fact[slots[0]]) or 0) if owned else None

    def points(self, piece: str) -> Term | None:
        """The quantity that is to a creature what the vital one is to the avatar."""
        quantity = substitute(self.vital.quantity, {self.avatar: piece}) if self.vital else None
        return quantity if quantity in self.quantities and piece in arguments(quantity) else None

    def margin(self, value: int) -> int:
        """How far a value of the vital quantity is from the fatal one; negative beyond it."""
        assert self.vital
        falls = self.quantities[self.vital.quantity] > self.vital.value
        return value - self.vital.value if falls else self.vital.value - value

    def _flag(self, fact: Term) -> str | None:
        """A fact as tasks speak of it, with no coordinates and no countdown; None if they never do."""
        if place := self.place(fact):
            return None if place[0] in (self.avatar, *self.creatures) else self.present(place[0])
        if relation(fact) in self.fixed or any(fact in cycle for cycle in self.cycles):
            return None
        if not (amount := self.amount(fact)):
            return kif(fact)
        if any(limit and relation(limit.quantity) == relation(fact) for limit in (self.clock, self.vital)):
            return None
        if len(fact) == 3:
            return kif(tuple(part for part in amount[0] if part != ANY))
        return kif(fact) if whole(fact[1]) is None else None

    def flags(self, facts: Iterable[Term]) -> frozenset[str]:
        return frozenset(filter(None, map(self.flag, facts)))

    def present(self, piece: str) -> str:
        """The flag for a thing lying on the board."""
        return kif((next(iter(self.coordinates))[0], piece))

    def marks(self, piece: str, flags: Iterable[str]) -> tuple[str, ...]:
        """What `flags` say of a piece alone, as they would of any other."""
        about = (flag for flag in flags if symbols(flag) == (piece,) and flag != self.present(piece))
        return tuple(sorted(renamed(flag, {piece: IT}) for flag in about))

    def lasts(self, flag: str) -> bool:
        """Whether a flag holds for good once it holds."""
        return any(map(keeps, self.changes.get(relation(term_of(flag)), ())))

    def among(self, causes: Causes, flags: Iterable[str]) -> tuple[str, ...]:
        """The flags that are among some causes, but for those about pieces of the board's own."""
        names = {name for name, _ in causes.facts - self.coordinates.keys()}
        free = {self.avatar, *self.pickups}
        fitting = (f for f in flags if relation(term_of(f))[0] in names and free.issuperset(symbols(f)))
        return tuple(sorted(fitting))

    def _possible(self) -> Iterator[Term]:
        yield from (fact for fact in self.initial if not self.amount(fact))
        yield from (self.at(self.avatar, cell) for cell in self.exits)
        for fact in self.initial:
            if amount := self.amount(fact):
                like = fact[self.order.slots(fact)[0]]
                values = (self.order.symbol(rank, like) for rank in range(-2, _WIDEST_RANGE))
                yield from (substitute(amount[0], {ANY: value}) for value in values if value)

    def _limits(self) -> tuple[Limit | None, Limit | None]:
        """The deadline, and the quantity that the avatar dies of."""
        amounts = (self.amount(*proof.facts) for proof in self.endings if len(proof.facts) == 1)
        limits = [Limit(*amount) for amount in amounts if amount and amount[0] in self.quantities]
        limits.sort(key=lambda limit: abs(limit.value - self.quantities[limit.quantity]))
        clocks = [limit for limit in limits if not self.causes(("next", limit.quantity)).moves]
        others = (limit for limit in limits if limit not in clocks)
        own = (limit for limit in others if set(arguments(limit.quantity)) <= {ANY, self.avatar, self.role})
        return next(iter(clocks), None), next(own, None)

    def _applies(self, rule: Rule, binding: Binding) -> bool:
        """Whether a rule's tests of type let it speak of what `binding` names."""
        sheet, prover = self.theory.sheet, Prover(self.theory, self.initial)
        tests = (
            substitute(atom, binding)
            for atom, positive in rule.body
            if positive and relation(atom) not in (TRUE, *sheet.resting_on(DOES))
            if not binding.keys().isdisjoint(variables(atom))
        )
        return all(map(prover.prove, tests))

    def _roams(self, piece: str) -> bool:
        """Whether some rule gives a piece a place, and none leaves it where it lies."""
        keeping = set()
        for rule in self.changes.get(relation(self.at(piece)), ()):
            binding: Binding = {}
            if match(rule.head[1], self.at(piece), binding) and self._applies(rule, binding):
                keeping.add(may_keep(rule))
        return keeping == {False}

    def _pickup(self, piece: str) -> Method:
        """The facts about a thing whose rules depend on where things are, and on the avatar's steps."""
        adds = set()
        for rule in (rule for rules in self.changes.values() for rule in rules if not may_keep(rule)):
            binding: Binding = dict.fromkeys(variables(rule.head), piece)
            fact = substitute(rule.head[1], binding)
            if len(binding) <= 1 and piece in arguments(fact) and self._applies(rule, binding):
                causes = [self.causes(blanked(atom, {})) for atom, positive in rule.body if positive]
                if any(all(map(cause.include, self.steps)) for cause in causes) and not self.amount(fact):
                    adds.add(kif(fact))
        return Method("", (), tuple(sorted(adds)), (self.present(piece),), piece)

    def _kinds(self) -> dict[str, str]:
        """Equivalence classes: pieces of which the rules say the same, named after their rarest trait."""
        rules, named = self.theory.sheet.rules, self.named
        facts = [rule.head for rule in rules if not rule.body and relation(rule.head)[0] != "init"]
        facts = [fact for fact in (*facts, *self.initial) if not self.order.slots(fact)]
        traits = {
            piece: frozenset(substitute(fact, {piece: IT}) for fact in facts if piece in arguments(fact))
            | ({piece} if named[piece] else set())
            for piece in self.starts
        }
        kinds: dict[str, str] = {}
        sizes = Counter(traits.values())
        for piece in (p for p in sorted(traits, key=lambda p: -sizes[traits[p]]) if p not in kinds):
            members = [other for other in traits if traits[other] == traits[piece]]
            telling = traits[piece].difference(*(traits[other] for other in traits if other not in members))
            words = {kif(part) for trait in telling for part in arguments(trait)} - {
                IT,
                *kinds.values(),
                *traits,
            }
            name = (
                min(words, key=lambda word: (named[word], -len(word), word))
                if words and not named[piece]
                else piece
            )
            kinds |= dict.fromkeys(members, name)
        return kinds

    def _rooms(self) -> dict[Cell, int]:
        """The number of the rectangle that each cell lies in, where a short table lists rectangles."""
        rooms: dict[Cell, int] = {}
        for (_, arity), facts in self.theory.facts.atoms.items():
            for number, fact in enumerate(sorted(facts, key=kif) if arity == 4 and len(facts) < 20 else ()):
                if len(self.order.slots(fact)) == 4:
                    left, top, right, bottom = (self.order.rank(part) or 0 for part in arguments(fact))
                    rooms |= {
                        c: number for c in self.exits if left <= c[0] <= right and top <= c[1] <= bottom
                    }
        return rooms


def analyse(sheet: Rulesheet) -> Domain | str:
    """A game's domain, or why the learner does not apply to it."""
    try:
        domain = Domain(sheet)
    except (NoGridError, TooHardError) as error:
        return str(error)
    return domain if domain.wins else f"its rules show no way to score {TOP_GOAL}"


def _constants(terms: Iterable[Term]) -> Iterator[str]:
    for term in terms:
        yield from (term,) if isinstance(term, str) else _constants(term[1:])
