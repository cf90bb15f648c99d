"""Whom an action hits: the shapes that it may have, and those that the trace leaves standing."""

from rulescout.agents.strategies.given.board import Cell
from rulescout.agents.strategies.given.domain import Domain
from rulescout.agents.strategies.given.lore import DIRECTION, IT, Lore, Shape
from rulescout.agents.strategies.given.proofs import whole
from rulescout.agents.strategies.given.scene import UNHURT, Move
from rulescout.agents.strategies.given.terms import renamed, symbols


def aimless(domain: Domain, action: str) -> str:
    """An action with its direction and its victim left open."""
    return renamed(domain.lifted(action), dict.fromkeys(domain.creatures, IT))


def is_weapon(domain: Domain, action: str) -> bool:
    """Whether an action bears on some creature's points."""
    return any(causes.include(action) for causes in domain.on_points.values())


def hits(domain: Domain, shape: Shape, cell: Cell, step: Cell | None, named: Cell | None, at: Cell) -> bool:
    """Whether a creature on `at` is hit from `cell`. `named` is where the action's named victim is."""
    dx, dy = at[0] - cell[0], at[1] - cell[1]
    sx, sy = step or (0, 0)
    if shape.form == "burst":
        return abs(dx - sx * shape.distance) + abs(dy - sy * shape.distance) <= shape.radius
    if shape.form in ("line", "clear line"):
        ahead = dx * sx + dy * sy
        in_line = ahead >= 0 and (dx, dy) == (sx * ahead, sy * ahead)
        return in_line and (shape.form == "line" or domain.distances(cell).get(at) == ahead)
    if shape.form == "named":
        return at == named
    return shape.form == "anywhere" or not dx or not dy


def shapes_of(action: str) -> list[Shape]:
    """The narrowest first, since a shot that would hit under those hits under the wider ones too."""
    numbers = [number for symbol in symbols(action) if (number := whole(symbol)) and 0 < number < 100]
    timings = False, True
    if IT in symbols(action):
        return [Shape("named")]
    if DIRECTION not in symbols(action):
        near = [Shape("burst", 0, radius, early) for radius in (1, 2) for early in timings[::-1]]
        return [*near, *(Shape("row or column", early=early) for early in timings), Shape("anywhere")]
    bursts = [
        Shape("burst", distance, radius, early)
        for early in timings
        for distance in numbers or (1, 2, 3)
        for radius in (0, 1, 2)
    ]
    lines = [Shape(form, early=early) for early in timings for form in ("clear line", "line")]
    crosses = [Shape("row or column", early=early) for early in timings]
    return [*bursts, *lines] if numbers else [*lines, *crosses, *bursts]


class Rangefinder:
    def __init__(self, domain: Domain, lore: Lore) -> None:
        self._domain, self._lore = domain, lore
        self._standing: dict[str, list[Shape]] = {}

    def standing(self, action: str) -> list[Shape]:
        """The shapes that no use of an action has contradicted."""
        if action not in self._standing:
            known = [self._lore.shapes[action]] if action in self._lore.shapes else []
            self._standing[action] = list(dict.fromkeys([*known, *shapes_of(action)]))
        return self._standing[action]

    def watch(self, move: Move) -> None:
        action = aimless(self._domain, move.action)
        standing = self._standing[action] = [s for s in self.standing(action) if self._foresees(s, move)]
        if standing and (move.hurt or action in self._lore.shapes):
            self._lore.shapes[action] = standing[0]
        elif not move.hurt:
            self._lore.shapes.pop(action, None)

    def _foresees(self, shape: Shape, move: Move) -> bool:
        domain, before = self._domain, move.before
        places = before.places if shape.early else before.places | move.after.places
        named = next((places.get(s) for s in symbols(move.action) if s in domain.creatures), None)
        living = (
            piece
            for piece in domain.creatures
            if piece in before.places and before.points[piece] < UNHURT
            if before.points[piece] or piece in move.hurt
        )
        return move.hurt == [
            p for p in living if hits(domain, shape, before.cell, move.direction, named, places[p])
        ]
