"""One leg of a route: where the avatar and its pursuers are expected to be after a step or a task.

All of it comes from the lore. The game's `next` rules play no part.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from rulescout.agents.strategies.given.board import Cell
from rulescout.agents.strategies.given.lore import IT, Gait, Habit, Method, Shape, amount_of
from rulescout.agents.strategies.given.network import Network, Task
from rulescout.agents.strategies.given.options import Options
from rulescout.agents.strategies.given.pursuit import habit_of, is_awake, mode, pursue
from rulescout.agents.strategies.given.ranging import aimless, hits
from rulescout.agents.strategies.given.scene import UNHURT, Scene
from rulescout.agents.strategies.given.terms import renamed, symbols

_MOST_HEALTH = 12
"""How many points above the first ones a route will heal to."""
_STRANGE, _LITTER = 4, 0.25
"""What it costs to tread on a thing of which nothing is known, and to pick up one that is not needed."""
_UNSURE = 4
"""What it costs a wary route to count on a creature's move that the evidence leaves open."""

Creature = tuple[Cell | None, int]


class Point(NamedTuple):
    """A point on a route."""

    cell: Cell
    health: int
    phase: int
    creatures: tuple[Creature, ...]
    """Each one's cell and points."""
    bits: int
    timers: tuple[tuple[int, int], ...]

    @property
    def situation(self) -> str:
        return f"{self.cell} {self.health} {self.phase} {self.creatures}"


class Leg(NamedTuple):
    task: Task
    end: Point
    cost: float
    victims: tuple[int, ...]
    strikers: tuple[int, ...]
    target: str
    """The thing that the task acts on."""


class Legs:
    def __init__(self, network: Network, options: Options, visited: set[str]) -> None:
        self._network, self._options = network, options
        self._domain, self._lore = domain, lore = network.domain, network.lore
        self._steps = {a: Task(a, Method(domain.lifted(a)), direction=d) for a, d in domain.steps.items()}
        self._things: dict[Cell, list[str]] = {}
        self._costs: dict[Cell, float] = {}
        visited = visited | {harm.source for harm in lore.harms}
        goals = {win.cell for win in network.wins}
        for piece, cell in network.scene.places.items():
            if piece in domain.things:
                self._things.setdefault(cell, []).append(piece)
                strange = (
                    domain.kinds[piece] not in visited and piece not in domain.pickups and cell not in goals
                )
                self._costs[cell] = _STRANGE if strange else _LITTER * (piece not in network.pickups)
        self._threats = {harm.source for harm in lore.harms if harm.points}
        self._taken = {
            piece: (network.known(m.deletes[:1]), network.known(m.adds), network.known(m.deletes))
            for piece, m in network.pickups.items()
        }
        self._marks = [network.known(f for f in network.bits if symbols(f) == (p,)) for p in domain.creatures]
        self._timed = {flag for method in lore.methods if method.lasts for flag in method.adds}
        self._timed |= network.scene.timers.keys()
        self._habits, self._reaction = cache(self._habits_under), cache(self._react)
        self._harm, self._blow, self._tread = (
            cache(self._harm_of),
            cache(self._blow_of),
            cache(self._tread_on),
        )

    def point(self, scene: Scene) -> Point:
        """A real scene, as a route sees it."""
        network = self._network
        creatures = tuple((scene.places.get(piece), scene.points[piece]) for piece in self._domain.creatures)
        behind = (piece for cell, pieces in self._things.items() for piece in pieces if cell != scene.cell)
        fading = scene.timers | {
            flag: 1 for piece in behind for flag in self._trail(piece) if flag in scene.flags
        }
        timers = tuple(sorted((bit, left) for flag, left in fading.items() if (bit := network.known([flag]))))
        phase = scene.phase if creatures else 0
        return Point(scene.cell, scene.health, phase, creatures, network.known(scene.flags), timers)

    def _trail(self, piece: str) -> list[str]:
        return [renamed(mark, {IT: piece}) for mark in self._lore.trails.get(self._domain.kinds[piece], ())]

    def onward(self, point: Point) -> Iterator[Leg]:
        for action in self._domain.exits.get(point.cell, {}).values():
            yield self.step(point, action)
        for task in self._network.tasks:
            if point.bits & task.needs == task.needs and (leg := self._do(point, task)):
                yield leg

    def step(self, point: Point, action: str) -> Leg:
        task = self._steps[action]
        dx, dy = self._domain.steps[action]
        cell = point.cell[0] + dx, point.cell[1] + dy
        habits = self._habits(point.bits)
        met = tuple([n for n, (at, _) in enumerate(point.creatures) if at == cell and habits[n].gait.solid])
        if met:
            return self._settle(point, task, point.cell, point.bits, met)
        return self._settle(point, task, cell, point.bits, ())

    def _do(self, point: Point, task: Task) -> Leg | None:
        domain, method, bits = self._domain, task.method, point.bits & ~task.deletes | task.adds
        if method.target and task.direction:
            cell = point.cell[0] + task.direction[0], point.cell[1] + task.direction[1]
            near = self._things.get(cell, ()) if cell in domain.exits[point.cell] else ()
            piece = next((piece for piece in near if domain.kinds[piece] == method.target), None)
            if not piece or domain.marks(piece, self._network.flags(point.bits)):
                return None
            marks = (renamed(flag, {IT: piece}) for flag in method.adds if IT in symbols(flag))
            return self._settle(point, task, point.cell, bits | self._network.mask(marks), (), piece)
        victims = self._victims(point, task, task.shape) if task.shape else ()
        known = self._lore.shapes.get(aimless(domain, method.action)) if task.hope and victims else None
        if known and known != task.shape and victims == self._victims(point, task, known):
            return None  # It would not tell the two shapes apart.
        fallen = [number for number in victims if not point.creatures[number][1]]
        victims = tuple(number for number in victims if number not in fallen)
        # Whatever fell at exactly no points may rise again with fewer.
        if (not victims and not task.idle) or (fallen and self._lore.revives):
            return None
        at = point.creatures[task.victim][0] if task.victim >= 0 else None
        victim = (domain.creatures[task.victim], at) if at else None
        if (task.victim >= 0 and not at) or not self._options.allows(
            task.action, method.needs, point.cell, victim
        ):
            return None
        return self._settle(point, task, point.cell, bits, victims)

    def _victims(self, point: Point, task: Task, shape: Shape) -> tuple[int, ...]:
        gaits, cell = [habit.gait for habit in self._habits(point.bits)], point.cell
        places = [
            at if shape.early or not at else self._reaction(gait, point.phase, at, cell, left > 0)[0]
            for gait, (at, left) in zip(gaits, point.creatures, strict=True)
        ]
        named = places[task.victim] if task.victim >= 0 else None
        return tuple(
            number
            for number, at in enumerate(places)
            if at and hits(self._domain, shape, cell, task.direction, named, at)
        )

    def _settle(
        self, point: Point, task: Task, cell: Cell, bits: int, victims: tuple[int, ...], target: str = ""
    ) -> Leg:
        """What follows once the avatar is on `cell` and has done its task."""
        rousing = victims and (not task.shape or aimless(self._domain, task.action) in self._lore.rousing)
        roused = point.bits & ~sum([self._marks[number] for number in victims]) if rousing else point.bits
        bits &= ~(point.bits ^ roused)
        harm, trail, cost = 0, 0, 1.0
        if cell in self._things or point.cell in self._things:
            harm, bits, trail = self._tread(point.cell, cell, bits)
            cost += self._costs.get(cell, 0) if cell != point.cell else 0
        adds_up = self._lore.adds_up
        creatures, strikers, stirring = [], [], self._lore.restless and bool(point.creatures)
        for number, (habit, (at, left)) in enumerate(zip(self._habits(roused), point.creatures, strict=True)):
            if at:
                gait, moment = habit.gait, (point.phase, at, cell, left > 0)
                at, strikes, awake = self._reaction(gait, *moment)
                if self._network.aim.wary and any(
                    self._reaction(rival, *moment)[0] != at for rival in habit.rivals
                ):
                    cost += _UNSURE
                stirring |= awake
                if strikes:
                    strikers.append(number)
                    points = self._harm(number, point.bits)
                    harm = harm + points if adds_up or (adds_up is None and gait.solid) else max(harm, points)
                if not left and (gait.solid if self._lore.lingers is None else not self._lore.lingers):
                    at = None
                elif number in victims and left < UNHURT:
                    left = max(0, left - self._blow(task.method.action, number, point.bits))
            creatures.append((at, left))
        full = self._domain.full_health
        health = min(point.health + task.method.heals, full + _MOST_HEALTH) - harm
        if not harm and health < full:
            health = min(full, health + self._lore.recovery)
        timers = point.timers
        if timers or task.method.lasts or trail:
            bits &= ~sum(bit for bit, left in timers if left == 1 and not bit & task.adds)
            known = self._network.bits.values()
            fresh = {bit: task.method.lasts for bit in known if bit & task.adds and task.method.lasts}
            fresh |= {bit: 1 for bit in known if bit & trail}
            timers = tuple(sorted(({bit: left - 1 for bit, left in timers if left > 1} | fresh).items()))
        end = Point(cell, max(0, health), point.phase ^ stirring, tuple(creatures), bits, timers)
        return Leg(task, end, cost + (task.hope.doubt if task.hope else 0), victims, tuple(strikers), target)

    def _tread_on(self, left: Cell, cell: Cell, bits: int) -> tuple[int, int, int]:
        """The harm of being on `cell`, the flags once what lies there is taken, and those that will fade."""
        domain, network, harm, trail = self._domain, self._network, 0, 0
        flags = network.flags(bits)
        for piece in self._things.get(cell, ()):
            marks = domain.marks(piece, flags)
            harms = (harm for harm in self._lore.harms if harm.given == marks)
            harm += amount_of(list(harms), domain.kinds[piece], marks, 0)
            present, adds, deletes = self._taken.get(piece, (0, 0, 0))
            if bits & present and cell != left:
                bits = bits & ~deletes | adds
        for piece in self._things.get(left, ()) if cell != left else ():
            if domain.kinds[piece] in self._threats:
                marks = tuple(mark for mark in domain.marks(piece, flags) if not domain.lasts(mark))
                bits &= ~network.known(renamed(mark, {IT: piece}) for mark in marks)
                trail |= network.mask(self._trail(piece)) if marks else 0
        return harm, bits | trail, trail

    def _habits_under(self, bits: int) -> list[Habit]:
        domain, flags = self._domain, self._network.flags(bits)
        timers = self._timed.intersection(flags)
        return [
            habit_of(domain, self._lore, domain.kinds[p], mode(domain, p, flags, timers))
            for p in domain.creatures
        ]

    def _react(self, gait: Gait, phase: int, at: Cell, cell: Cell, alive: bool) -> tuple[Cell, bool, bool]:
        return *pursue(self._domain, gait, phase, at, cell, alive), is_awake(self._domain, gait, at, cell)

    def _harm_of(self, number: int, bits: int) -> int:
        """A creature that has never struck is taken to strike like the mildest that has."""
        harms, flags = self._lore.harms, tuple(self._network.flags(bits))
        others = (amount_of(harms, habit.kind, flags, 0) for habit in self._lore.habits)
        guess = UNHURT if self._network.aim.wary else min(filter(None, others), default=1)
        return amount_of(harms, self._domain.kinds[self._domain.creatures[number]], flags, guess)

    def _blow_of(self, action: str, number: int, bits: int) -> int:
        domain = self._domain
        if not domain.on_points[domain.creatures[number]].include(action):
            return 0
        otherwise = 1 if action == domain.lifted(next(iter(domain.steps))) else UNHURT
        return amount_of(
            self._lore.blows, aimless(domain, action), tuple(self._network.flags(bits)), otherwise
        )
