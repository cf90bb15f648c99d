"""Finding the grid in a rulesheet: coordinates, pieces, the avatar, and how actions move it."""

from collections.abc import Iterable

from rulescout.agents.strategies.given.lore import DIRECTION
from rulescout.agents.strategies.given.proofs import Prover, Table, Theory
from rulescout.agents.strategies.given.relations import Order, changes, is_functional, keeps
from rulescout.agents.strategies.given.terms import ANY, renamed, symbols, term_of
from rulescout.core.rulesheet import Relation, Rulesheet, Term, arguments, kif, relation

Cell = tuple[int, int]

FAR = 10_000
_MOST_CELLS = 2500


class NoGridError(Exception):
    """The learner does not apply to a game. The message says why."""


class Board:
    def __init__(self, sheet: Rulesheet) -> None:
        prover = Prover(Theory(sheet))
        roles = list(prover.prove(("role", ANY)))
        if len(roles) != 1:
            raise NoGridError(f"it has {len(roles)} players, and the learner plays alone")
        self.role = roles[0][1]
        initial = sorted((atom[1] for atom in prover.prove(("init", ANY))), key=kif)
        self.changes = changes(sheet)
        self.fixed = {name for name, rules in self.changes.items() if all(map(keeps, rules))}
        """The relations of the state that never change, such as walls."""
        self.initial = [fact for fact in initial if relation(fact) not in self.fixed]
        self.theory = Theory(sheet, (fact for fact in initial if relation(fact) in self.fixed))
        self.order = Order(self.theory.facts)
        self.coordinates: dict[Relation, list[int]] = {}
        """The relations that say where pieces are, each with the slots of its two coordinates."""
        for name, facts in Table(self.initial).atoms.items():
            slots = self.order.slots(facts[0])
            alike = all(self.order.slots(fact) == slots for fact in facts)
            if len(slots) == 2 and name[1] <= 3 and alike and is_functional(facts, slots):
                self.coordinates[name] = slots
        self._spots = {place[0]: fact for fact in self.initial if (place := self.place(fact))}
        self.starts = dict(filter(None, map(self.place, self.initial)))
        self.avatar = ""
        self.steps: dict[str, Cell] = {}
        """The actions that move the avatar, and by how much."""
        self.exits: dict[Cell, dict[Cell, str]] = {}
        """For each cell, the cells next to it and the action that leads there."""
        self._distances: dict[Cell, dict[Cell, int]] = {}
        if not any(map(self._steer, sorted(self.starts, key=lambda piece: piece != self.role))):
            raise NoGridError("it shows no piece that the player steers cell by cell on a grid")
        shared = set.intersection(*(set(symbols(action)) for action in self.steps))
        self.directions = {
            s: step for action, step in self.steps.items() for s in set(symbols(action)) - shared
        }
        self.directions = dict(sorted(self.directions.items(), key=lambda item: item[1]))

    def place(self, fact: Term) -> tuple[str, Cell] | None:
        """The piece and the cell that a fact speaks of, if it is a position."""
        slots = self.coordinates.get(relation(fact))
        if not slots:
            return None
        x, y = (self.order.rank(fact[slot]) for slot in slots)
        name = [part for slot, part in enumerate(fact) if slot not in slots][-1]
        return None if x is None or y is None else (kif(name), (x, y))

    def at(self, piece: str, cell: Cell | None = None) -> Term:
        """The fact that a piece is on a cell, or the pattern for it being anywhere."""
        fact = list(self._spots[piece])
        for axis, slot in enumerate(self.coordinates[relation(self._spots[piece])]):
            fact[slot] = ANY if cell is None else self.order.symbol(cell[axis], fact[slot]) or "()"
        return tuple(fact)

    def is_measure(self, symbol: Term) -> bool:
        """Whether a symbol is a number, or of one row with the coordinates."""
        rank, spot = self.order.rank(symbol), self._spots[self.avatar]
        likes = ("0", *(spot[slot] for slot in self.coordinates[relation(spot)]))
        return rank is not None and any(self.order.symbol(rank, like) == symbol for like in likes)

    def staged(self, facts: Iterable[Term], places: dict[str, Cell]) -> Prover:
        """A prover for `facts`, with some pieces put elsewhere."""
        kept = (fact for fact in facts if (self.place(fact) or "_")[0] not in places)
        return Prover(self.theory, [*kept, *(self.at(piece, cell) for piece, cell in places.items())])

    def lifted(self, action: str) -> str:
        """An action with its direction left open. All steps are one action."""
        action = next(iter(self.steps)) if action in self.steps else action
        return renamed(action, dict.fromkeys(self.directions, DIRECTION))

    def direction(self, action: str) -> Cell | None:
        named = (self.directions[symbol] for symbol in symbols(action) if symbol in self.directions)
        return self.steps.get(action) or next(named, None)

    def distances(self, cell: Cell) -> dict[Cell, int]:
        """How many steps from `cell` to each other, walls alone considered."""
        if cell not in self._distances:
            found, queue = {cell: 0}, [cell]
            for here in queue:
                fresh = [there for there in self.exits.get(here, ()) if there not in found]
                found |= dict.fromkeys(fresh, found[here] + 1)
                queue += fresh
            self._distances[cell] = found
        return self._distances[cell]

    def _steer(self, piece: str) -> bool:
        """Map the board as `piece` would walk it, and say whether the player's moves make it walk."""
        shifts: dict[str, Cell] = {}
        self.exits, queue = {}, [self.starts[piece], *self.starts.values()]
        for cell in queue:
            if cell in self.exits or len(self.exits) > _MOST_CELLS:
                continue
            legal = self.staged(self.initial, {piece: cell}).prove(("legal", self.role, ANY))
            ways = {}
            for action in sorted(kif(answer[2]) for answer in legal):
                if (shift := self._shift(piece, cell, action)) and shifts.setdefault(action, shift) == shift:
                    ways[cell[0] + shift[0], cell[1] + shift[1]] = action
            if not ways and not self.exits:
                return False
            # By place, not by name, so that renaming a game changes no route.
            self.exits[cell] = dict(sorted(ways.items()))
            queue += ways
        self.avatar, self.steps = piece, shifts
        return len(set(self.steps.values())) > 1 and len(self.exits) <= _MOST_CELLS

    def _shift(self, piece: str, cell: Cell, action: str) -> Cell | None:
        """What the rule for a piece's position makes of an action, with every other fact left out."""
        alone = Prover(self.theory, [self.at(piece, cell)], ("does", self.role, term_of(action)))
        places = [self.place(arguments(atom)[0]) for atom in alone.prove(("next", self.at(piece)))]
        if len(places) != 1 or not places[0]:
            return None
        dx, dy = (after - before for after, before in zip(places[0][1], cell, strict=True))
        return (dx, dy) if abs(dx) + abs(dy) == 1 else None
