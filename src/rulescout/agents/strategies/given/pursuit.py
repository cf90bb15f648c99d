"""How creatures come after the avatar: the gaits that there are, and which one the trace supports."""

from collections import Counter
from collections.abc import Collection, Iterator
from functools import partial
from itertools import product

from rulescout.agents.strategies.given.board import Cell
from rulescout.agents.strategies.given.domain import Domain
from rulescout.agents.strategies.given.lore import Axis, Facts, Gait, Habit, Lore
from rulescout.agents.strategies.given.scene import Move

_PACES = (1, 1), (2, 2), (1, 0), (0, 1), (3, 3), (0, 0)
AXES: tuple[tuple[Axis, Axis], ...] = (0, 0), (1, 1), (0, 1), (1, 0)


def _gaits(rooms: bool) -> Iterator[Gait]:
    """The simplest first."""
    yield from (Gait(solid=solid, awake="never") for solid in (False, True))
    for pace, axis, sidesteps, solid in product(_PACES, AXES, (True, False), (False, True)):
        if rooms:
            yield Gait(pace, axis, sidesteps, solid, "in its room")
        yield Gait(pace, axis, sidesteps, solid)


def is_awake(domain: Domain, gait: Gait, at: Cell, quarry: Cell) -> bool:
    if gait.awake == "in its room":
        return domain.rooms.get(at, -1) == domain.rooms.get(quarry)
    return gait.awake == "always"


def pursue(domain: Domain, gait: Gait, phase: int, at: Cell, quarry: Cell, alive: bool) -> tuple[Cell, bool]:
    """Where a creature goes once the avatar is on `quarry`, and whether it strikes."""
    if not is_awake(domain, gait, at, quarry):
        return at, False
    beside = abs(at[0] - quarry[0]) + abs(at[1] - quarry[1]) == 1
    for _ in range(gait.pace[phase] if alive else 0):
        x, y = at
        dx, dy = (quarry[0] > x) - (quarry[0] < x), (quarry[1] > y) - (quarry[1] < y)
        wishes = [cell for cell in ((x + dx, y), (x, y + dy))[:: -1 if gait.axis[phase] else 1] if cell != at]
        free = [cell for cell in wishes[: 1 + gait.sidesteps] if cell in domain.exits.get(at, ())]
        if free and not (gait.solid and free[0] == quarry):
            at = free[0]
    return at, beside if gait.solid else at == quarry


def mode(domain: Domain, creature: str, flags: Collection[str], timers: Collection[str]) -> Facts:
    """What may change a creature's gait: what is said of it, and the avatar's passing states."""
    return (*domain.marks(creature, flags), *domain.among(domain.on_place[creature], timers))


def habit_of(domain: Domain, lore: Lore, kind: str, given: Facts) -> Habit:
    """The habit seen under the most of these facts, or failing that the fastest other kind's."""
    habits = [habit for habit in lore.habits if set(habit.given) <= set(given)]
    best = max(
        habits, key=lambda habit: (len(habit.given), habit.kind == kind, sum(habit.gait.pace)), default=None
    )
    return best or Habit(
        kind, (), Gait(solid=domain.crowded, awake="in its room" if domain.rooms else "always")
    )


def _difference(known: Gait, gait: Gait) -> int:
    manner = (known.pace != gait.pace) + (known.axis != gait.axis) + (known.sidesteps != gait.sidesteps)
    return 3 * (known.solid != gait.solid) + (known.awake != gait.awake) + manner * (gait.awake != "never")


class GaitFitter:
    """Keeps, for each kind and mode, how often every gait has been wrong."""

    def __init__(self, domain: Domain, lore: Lore) -> None:
        self._domain, self._lore, self._expected = domain, lore, list(lore.habits)
        self._gaits = list(_gaits(bool(domain.rooms)))
        self._errors: dict[tuple[str, Facts], list[int]] = {}
        self._active = Counter[tuple[str, Facts]]()

    @property
    def watched(self) -> set[str]:
        """The kinds that have been seen to move."""
        return {kind for (kind, _), moves in self._active.items() if moves}

    def watch(self, move: Move, struck: Collection[str] | None) -> None:
        """`struck` names the creatures that struck, unless that is in doubt."""
        domain, before, after = self._domain, move.before, move.after
        still = after.phase == before.phase
        self._lore.restless &= not still
        for creature in domain.creatures:
            at, went, alive = (
                before.places.get(creature),
                after.places.get(creature),
                before.points[creature] > 0,
            )
            if at and not alive:
                self._lore.lingers = went is not None
            if not at or not went or not alive:
                continue
            # A blow may wake a sleeper at once.
            flags = after.flags if creature in move.hurt else before.flags
            key = domain.kinds[creature], mode(domain, creature, flags, before.timers)
            errors = self._errors.setdefault(key, [0] * len(self._gaits))
            self._active[key] += went != at
            met = move.action in domain.steps and move.ahead == at
            for number, gait in enumerate(self._gaits):
                cell, strikes = pursue(domain, gait, before.phase, at, after.cell, True)
                errors[number] += cell != went
                errors[number] += struck is not None and strikes != (creature in struck)
                errors[number] += still and is_awake(domain, gait, at, after.cell)
                errors[number] += met and gait.solid != (after.cell == before.cell)
        self._choose()

    def _choose(self) -> None:
        """Among the gaits that were least often wrong, take the one most like what is known of others."""
        chosen = Lore(habits=list(self._expected))
        for key in sorted(self._errors, key=lambda key: (bool(key[1]), -self._active[key])):
            errors, like = self._errors[key], habit_of(self._domain, chosen, *key).gait
            fewest = min(errors)
            standing = [gait for gait, count in zip(self._gaits, errors, strict=True) if count == fewest]
            best = min(standing, key=partial(_difference, like))
            rivals = tuple(
                gait for gait in standing if _difference(best, gait) == 1 and best.awake != "never"
            )
            chosen.habits = [
                *(h for h in chosen.habits if (h.kind, h.given) != key),
                Habit(*key, best, rivals),
            ]
        self._lore.habits = chosen.habits
