"""Making a strategy: of the deeds of a win, or as a draft, of a route that the lore shows to one."""

from collections.abc import Collection, Iterable, Iterator
from copy import deepcopy
from dataclasses import replace
from functools import partial
from itertools import product

from rulescout.agents.strategies.form import Step, Strategy
from rulescout.agents.strategies.given.agenda import Agenda
from rulescout.agents.strategies.given.counterparts import spelt
from rulescout.agents.strategies.given.domain import Domain
from rulescout.agents.strategies.given.lifting import Deed, deeds_planned, lift
from rulescout.agents.strategies.given.lore import Amount, Habit, Lore
from rulescout.agents.strategies.given.network import Aim
from rulescout.agents.strategies.given.options import pickups
from rulescout.agents.strategies.given.pursuit import AXES, habit_of
from rulescout.agents.strategies.given.ranging import aimless
from rulescout.agents.strategies.given.routes import QUICK, Route
from rulescout.agents.strategies.given.scene import UNHURT, Scene
from rulescout.agents.strategies.given.wording import warnings

_GLANCE = 3000
"""How many points of a route are looked at for a mere guess at the creatures' gait."""


class Drafter:
    def __init__(self, domain: Domain, agenda: Agenda, start: Scene, game: str) -> None:
        self._domain, self._agenda, self._start, self._game = domain, agenda, start, game

    def lifted(self, deeds: Iterable[Deed], lore: Lore) -> Strategy:
        steps = lift(self._domain, lore, deeds, partial(self._works, lore=lore, wary=True))
        return Strategy(self._game, steps, *warnings(self._domain, lore), lore, rules=spelt(self._domain))

    def draft(self, lore: Lore, watched: Collection[str]) -> Strategy | None:
        """The draft that holds up under the most gaits of the creatures that have not been `watched`."""
        unseen = {self._domain.kinds[piece] for piece in self._domain.creatures}.difference(watched)
        strange = unseen.difference(habit.kind for habit in lore.habits)
        guesses = list(self._gaits(lore, strange or unseen))
        best, most = None, 0
        for habits in guesses:
            effort = QUICK if habits is lore.habits else _GLANCE
            if not (foreseen := self._foresee(replace(lore, habits=habits), effort)):
                continue
            route, hoped = foreseen
            draft = self.lifted(deeds_planned(self._domain, route.legs, pickups(self._domain, hoped)), hoped)
            fitting = [
                other
                for other in guesses
                if other is habits or self._works(draft.steps, replace(hoped, habits=other), False, _GLANCE)
            ]
            # A gait that was seen in a game of the same rules is no guess. Otherwise expect the fastest.
            if len(fitting) > most and (strange or fitting[0] is lore.habits):
                expected = max(fitting, key=partial(self._speed, strange))
                best, most = replace(draft, lore=replace(hoped, habits=list(expected))), len(fitting)
            if most == len(guesses):
                break
        return best

    def _works(self, steps: tuple[Step, ...], lore: Lore, wary: bool, effort: int = QUICK) -> bool:
        return bool(self._agenda.route(self._start, Aim(True, steps, wary=wary), lore, effort))

    def _speed(self, kinds: set[str], habits: list[Habit]) -> int:
        return sum(sum(habit_of(self._domain, Lore(habits=habits), kind, ()).gait.pace) for kind in kinds)

    def _gaits(self, lore: Lore, kinds: set[str]) -> Iterator[list[Habit]]:
        """The lore's habits, then the same with other gaits for some kinds."""
        yield lore.habits
        gaits = {kind: habit_of(self._domain, lore, kind, ()).gait for kind in sorted(kinds)}
        kept = [habit for habit in lore.habits if habit.given or habit.kind not in kinds]
        for axis, pace in product(AXES[:3], (2, 1)):
            others = {kind: replace(gait, pace=(pace, pace), axis=axis) for kind, gait in gaits.items()}
            if others != gaits:
                yield [*kept, *(Habit(kind, (), gait) for kind, gait in others.items())]

    def _foresee(self, lore: Lore, effort: int) -> tuple[Route, Lore] | None:
        """A route to the win that supposes as little as it can, and the lore with those suppositions."""
        likely, possible = self._agenda.analogues(self._start)
        for hopes in dict.fromkeys(((), likely, possible)):
            for feared in self._fears(lore):
                if route := self._agenda.route(self._start, Aim(True, hopes=hopes), feared, effort):
                    hoped = deepcopy(feared)
                    for hope in dict.fromkeys(leg.task.hope for leg in route.legs if leg.task.hope):
                        hoped.methods.append(hope.method)
                        if hope.shape:
                            hoped.shapes[aimless(self._domain, hope.method.action)] = hope.shape
                    return route, hoped
        return None

    def _fears(self, lore: Lore) -> Iterator[Lore]:
        """The lore with a weight for the blows that have never been felt: first fatal, then ever lighter."""
        kinds = {self._domain.kinds[piece] for piece in self._domain.creatures}
        unfelt = sorted(kinds.difference(harm.source for harm in lore.harms if not harm.given))
        full = min(self._domain.full_health, UNHURT)
        for points in sorted({full, full - 1, full // 2, 1} - {0}, reverse=True) if unfelt else (0,):
            yield replace(lore, harms=[*lore.harms, *(Amount(kind, (), points) for kind in unfelt)])
