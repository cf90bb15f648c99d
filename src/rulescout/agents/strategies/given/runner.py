"""Running a stored strategy: each step is expanded into moves for the board as it stands."""

from copy import deepcopy
from dataclasses import replace

from rulescout.agents.strategies.form import Step, Strategy, Trial
from rulescout.agents.strategies.given.credit import Bookkeeper
from rulescout.agents.strategies.given.domain import Domain
from rulescout.agents.strategies.given.lore import Lore
from rulescout.agents.strategies.given.network import Aim, Network
from rulescout.agents.strategies.given.options import Options
from rulescout.agents.strategies.given.routes import THOROUGH, Route, Router
from rulescout.agents.strategies.given.scene import Move, Scene
from rulescout.agents.strategies.given.view import TrialView


class Runner:
    """It does no task but the strategy's, in their order.

    It allows for what it sees during a trial, such as a creature's true pace, and keeps none of it.
    """

    def __init__(self, domain: Domain, strategy: Strategy, options: Options) -> None:
        self._domain, self._options, self._lore = domain, options, deepcopy(strategy.lore or Lore())
        self._books = Bookkeeper(domain, self._lore, options)
        self._last: tuple[Scene, str] | None = None
        self._aim = Aim(True, tuple(step for step in strategy.steps if self._applies(step)))
        self._route: Route | None = None
        self._done = 0

    def _applies(self, step: Step) -> bool:
        pieces = {
            "reach": self._domain.things,
            "hit": self._domain.creatures,
            "defeat": self._domain.creatures,
        }
        return step.verb not in pieces or (bool(step.targets) and set(step.targets) <= set(pieces[step.verb]))

    def _plan(self, scene: Scene, wary: bool) -> Route | None:
        network = Network(self._domain, self._lore, scene, replace(self._aim, wary=wary))
        return Router(network, self._options, set()).route(self._done, THOROUGH)

    def act(self, scene: Scene) -> str | None:
        """The next move, or None if the steps that are left have no route."""
        on_course = False
        if self._last:
            self._books.watch(Move(self._domain, *self._last, scene))
        if self._route:
            on_course, self._done = self._route.follow(scene), self._route.done
        if not on_course or not self._route:
            self._route = self._plan(scene, wary=True) or self._plan(scene, wary=False)
        action = self._route.next.task.action if self._route else None
        self._last = (scene, action) if action and action in scene.legal else None
        return action if self._last else None


def run(domain: Domain, strategy: Strategy, view: TrialView) -> Trial:
    """One trial, played by a strategy alone."""
    runner, scene, moves = Runner(domain, strategy, Options(domain)), Scene(domain, view.start()), []
    while not scene.over and (action := runner.act(scene)):
        moves.append(action)
        scene = Scene(domain, view.move(action), len(moves))
    ending = "won by the strategy" if scene.won else "lost" if scene.over else "the steps have no route"
    return Trial(tuple(moves), scene.score, scene.won, True, ending)
