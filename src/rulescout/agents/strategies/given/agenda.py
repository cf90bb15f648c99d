"""Which learning goal to pursue next, and the experiment for it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from rulescout.agents.strategies.given.credit import Bookkeeper
from rulescout.agents.strategies.given.domain import Domain
from rulescout.agents.strategies.given.influence import links
from rulescout.agents.strategies.given.lore import IT, Amount, Habit, Lore
from rulescout.agents.strategies.given.network import Aim, Hope, Network
from rulescout.agents.strategies.given.options import Options, attainable, pickups
from rulescout.agents.strategies.given.pursuit import habit_of
from rulescout.agents.strategies.given.ranging import aimless, is_weapon
from rulescout.agents.strategies.given.routes import QUICK, THOROUGH, Route, Router
from rulescout.agents.strategies.given.scene import Scene
from rulescout.agents.strategies.given.terms import symbols, term_of
from rulescout.agents.strategies.given.wording import listed, reach_of
from rulescout.agents.strategies.log import LearningGoal

_DOUBT, _MOST_SHAPES = 3, 4
_OPENED = f"(opened {IT})"


class Plan(NamedTuple):
    route: Route
    goal: LearningGoal
    tried: str
    why: str


class _Gaps(NamedTuple):
    """What is not known, as far as it can be tested from here."""

    plain: tuple[Hope, ...]
    weapons: tuple[Hope, ...]
    openers: tuple[Hope, ...]
    aids: tuple[str, ...]
    hopeful: Lore
    """The lore, supposing the best of the `aids`."""


class Agenda:
    def __init__(self, domain: Domain, lore: Lore, options: Options, books: Bookkeeper) -> None:
        self._domain, self._lore, self._options, self._books = domain, lore, options, books
        self._tried_parts: set[str] = set()
        self.setbacks = 0
        """How many trials have been lost."""

    def plan(self, scene: Scene) -> Plan | None:
        """A known way to win, or else the lowest model's experiment that has a route."""
        return next(self._plans(scene), None)

    def open_goals(self, scene: Scene) -> list[str]:
        """The learning goals that stand at a scene, in words."""
        gaps = self._gaps(scene)
        actions = dict.fromkeys(
            aimless(self._domain, h.method.action) for h in (*gaps.plain, *gaps.weapons, *gaps.openers)
        )
        return [
            *actions,
            *gaps.aids,
            *dict.fromkeys(map(self._domain.kinds.__getitem__, self._strangers(scene))),
        ]

    def route(self, scene: Scene, aim: Aim, lore: Lore | None = None, most: int = QUICK) -> Route | None:
        network = Network(self._domain, lore or self._lore, scene, aim)
        return Router(network, self._options, self._books.visited).route(most=most)

    def analogues(self, scene: Scene) -> tuple[tuple[Hope, ...], tuple[Hope, ...]]:
        """Untried weapons and openers of a sort that has been seen to work: the likely, and the possible."""
        gaps, lore = self._gaps(scene), self._lore
        gifts = [*(p.gives for p in lore.precedents), *(flag for m in lore.methods for flag in m.adds)]
        opens = any(IT in symbols(flag) for flag in gifts)
        openers = [hope for hope in gaps.openers if opens and hope.doubt == _DOUBT]
        weapons = [hope for hope in gaps.weapons if aimless(self._domain, hope.method.action) in lore.shapes]
        return (*(hope for hope in weapons if hope.doubt == _DOUBT), *openers), (*weapons, *openers)

    def _plans(self, scene: Scene) -> Iterator[Plan]:
        # A trial's first move is worth more thought, once a quick look has let a trial go by.
        most = THOROUGH if self.setbacks > 1 and not scene.moves else QUICK
        if route := self.route(scene, Aim(win=True), most=most):
            yield Plan(route, "win the game", "go for the win", "what is known so far allows a route to it")
        gaps, domain = self._gaps(scene), self._domain
        if (gaps.weapons or gaps.aids) and (
            route := self.route(scene, Aim(True, hopes=gaps.weapons), gaps.hopeful, most)
        ):
            yield self._test(route, gaps, "no known way wins, and this would if it works")
        if route := self.route(scene, Aim(tries=gaps.plain, hopes=gaps.openers)):
            yield self._test(route, gaps, "its effect is unknown")
        if gaps.openers and (route := self.route(scene, Aim(True, hopes=gaps.openers + gaps.weapons))):
            yield self._test(route, gaps, "the way to the win is barred, and this would open it if it works")
        treasures = tuple(piece for piece in self._strangers(scene) if piece in domain.pickups)
        route = self.route(scene, Aim(visits=treasures, hopes=gaps.openers)) if gaps.openers else None
        if route and any(leg.task.hope for leg in route.legs):
            yield self._test(route, gaps, "it would open the way to something that has never been reached")
        if route := self.route(scene, Aim(tries=gaps.openers + gaps.weapons)):
            yield self._test(route, gaps, "it has not been seen to have an effect")
        if route := self.route(scene, Aim(visits=self._strangers(scene))):
            piece = next(p for p in self._strangers(scene) if scene.places[p] == route.legs[-1].end.cell)
            yield Plan(route, "affordances of an entity", f"go to {piece}", "what it does is unknown")
        blamed = {harm.source for harm in self._lore.harms}
        for suspect in sorted(p for p in self._books.suspects if domain.kinds[p] not in blamed):
            if route := self.route(scene, Aim(visits=(suspect,))):
                self._books.suspects.remove(suspect)
                why = "health fell when it was near, but it was not alone"
                yield Plan(route, "source of a trend", f"meet {suspect} alone", why)
        wanted = {flag for win in domain.wins for flag in domain.flags(win.facts)} - scene.flags
        for piece, method in pickups(domain, self._lore).items():
            fresh = (
                piece in scene.places and piece not in self._tried_parts and wanted.intersection(method.adds)
            )
            if fresh and (route := self.route(scene, Aim(visits=(piece,)))):
                self._tried_parts.add(piece)
                why = "no route meets the whole goal, and this is a part of it"
                yield Plan(route, "decomposition", f"achieve {listed(sorted(fresh))} first", why)

    def _test(self, route: Route, gaps: _Gaps, why: str) -> Plan:
        """Name a route after the first untested thing that it depends on."""
        for number, leg in enumerate(route.legs):
            if hope := leg.task.hope:
                method = hope.method
                if hope.shape:
                    return Plan(
                        route, "contextual conditions", f"{method.action} {reach_of(hope.shape)}", why
                    )
                if method.target:
                    return Plan(
                        route, "contextual conditions", f"{method.action} next to {method.target}", why
                    )
                if number:
                    return Plan(route, "applicability", f"make {method.action} legal, and do it", why)
                return Plan(route, "effect of an action", method.action, why)
        return Plan(route, "contextual conditions", f"face the creatures with {listed(gaps.aids, 'or')}", why)

    def _strangers(self, scene: Scene) -> tuple[str, ...]:
        domain, goals = self._domain, {fact for win in self._domain.wins for fact in win.facts}
        things = (piece for piece in domain.things if domain.kinds[piece] not in self._books.visited)
        return tuple(p for p in things if p in scene.places and domain.at(p, scene.places[p]) not in goals)

    def _gaps(self, scene: Scene) -> _Gaps:
        domain, lore = self._domain, self._lore
        lying = [method for piece, method in pickups(domain, lore).items() if piece in scene.places]
        within = attainable(scene.flags, [*lying, *(method for method in lore.methods if method.action)])
        threats = {harm.source for harm in lore.harms if harm.points}
        plain, weapons, openers = [], [], []
        for option in self._options.known(lore):
            tested = [m for m in lore.methods if (m.action, m.target) == (option.action, option.target)]
            tested = [m for m in tested if within.issuperset(m.needs) and set(m.needs) >= set(option.needs)]
            if not within.issuperset(option.needs):
                continue
            # An untested action is supposed to use up what it needs, so that no route counts on it twice.
            guess = tested[0] if tested else replace(option, deletes=option.needs)
            if is_weapon(domain, option.action):
                action = aimless(domain, option.action)
                shapes = enumerate(self._books.ranges.standing(action)[:_MOST_SHAPES], 1)
                weapons += [
                    Hope(guess, s, _DOUBT * n)
                    for n, s in shapes
                    if not tested or s != lore.shapes.get(action)
                ]
            elif not tested and not option.target:
                plain.append(Hope(guess))
            elif not tested and option.target in threats:
                piece = next(piece for piece in domain.things if domain.kinds[piece] == option.target)
                likely = links(domain, option.action, piece, map(term_of, within))
                openers.append(Hope(replace(guess, adds=(_OPENED,)), None, _DOUBT * (1 if likely else 4)))
        return _Gaps(tuple(plain), tuple(weapons), tuple(openers), *self._aids(within))

    def _aids(self, within: set[str]) -> tuple[tuple[str, ...], Lore]:
        """The attainable flags that bear on a fight and have never been in one."""
        domain, lore = self._domain, self._lore
        harms, blows, habits = list(lore.harms), list(lore.blows), list(lore.habits)
        timed = [flag for method in lore.methods if method.lasts for flag in method.adds if flag in within]
        melee = domain.lifted(next(iter(domain.steps)))
        for creature in domain.creatures:
            kind = domain.kinds[creature]
            for flag in domain.among(domain.on_avatar, within):
                if not any(harm.source == kind and flag in harm.given for harm in harms):
                    harms.append(Amount(kind, (flag,), 0))
            for flag in domain.among(domain.on_points[creature], within):
                if not any(blow.source == melee and flag in blow.given for blow in blows):
                    blows.append(Amount(melee, (flag,), 1 + max([2, *(b.points for b in lore.blows)])))
            for flag in domain.among(domain.on_place[creature], timed):
                if not any(flag in habit.given for habit in lore.habits):
                    habits.append(
                        Habit(kind, (flag,), replace(habit_of(domain, lore, kind, ()).gait, pace=(0, 0)))
                    )
        supposed = Lore(
            habits=habits[len(lore.habits) :], harms=harms[len(lore.harms) :], blows=blows[len(lore.blows) :]
        )
        return tuple(supposed.aids), replace(lore, harms=harms, blows=blows, habits=habits)
