"""Deliberative experimental learning: trials, post-mortems, and a strategy that must prove itself."""

from collections.abc import Callable, Collection, Iterable, Sequence
from copy import deepcopy
from random import Random

from rulescout.agents.strategies.form import RUNS_TO_MASTER, Course, Step, Strategy, Trial
from rulescout.agents.strategies.given.agenda import Agenda, Plan
from rulescout.agents.strategies.given.credit import Account, Bookkeeper
from rulescout.agents.strategies.given.domain import Domain
from rulescout.agents.strategies.given.legs import Legs
from rulescout.agents.strategies.given.lifting import Deed, deeds_done, deeds_planned, lift
from rulescout.agents.strategies.given.lore import Lore
from rulescout.agents.strategies.given.network import Aim, Network
from rulescout.agents.strategies.given.options import Options, pickups
from rulescout.agents.strategies.given.runner import Runner
from rulescout.agents.strategies.given.scene import Move, Scene
from rulescout.agents.strategies.given.transfer import adapt, roles
from rulescout.agents.strategies.given.view import Sight, TrialView
from rulescout.agents.strategies.given.wording import analysis, listed, warnings
from rulescout.agents.strategies.log import Experiment, LearningGoal

# How many moves it is worth going round to avoid a nogood: one that misled, and one that killed.
_MISLEADING, _FATAL = 3, 100


class Learner:
    def __init__(
        self, domain: Domain, view: TrialView, name: str, seed: int = 0, sources: Sequence[Strategy] = ()
    ) -> None:
        self.course = Course(name, analysis=list(analysis(domain)))
        self._domain, self._view, self._random = domain, view, Random(seed)
        self._options = Options(domain)
        self._lore = lore = adapt(sources, domain, self._options) if sources else Lore()
        self._forewarned = bool(sources and (lore.habits or not domain.creatures))
        """Whether other games have taught enough to draft a strategy before any trial."""
        # An action that no rule asks about is a way to wait.
        idle = (o for o in self._options.known(lore) if not o.needs and not domain.on_state.include(o.action))
        lore.methods += [option for option in idle if option not in lore.methods]
        self._books = Bookkeeper(domain, lore, self._options)
        self._agenda = Agenda(domain, lore, self._options, self._books)
        self._trace: list[Account] = []
        self._scene: Scene
        self._start: Scene
        self._runs = 0
        """How many times running the strategy has won; -1 once it has failed."""

    def learn(self, trials: int, watch: Callable[[], None] = lambda: None) -> Course:
        """Play until the game is mastered or the trials run out. `watch` sees each move."""
        course, self._watch = self.course, watch
        while len(course.trials) < trials and not course.mastered:
            self._trace, self._scene = [], Scene(self._domain, self._view.start())
            self._start = self._scene
            if self._forewarned and not course.trials:
                self._draft()
            by_strategy = bool(course.strategy and self._runs >= 0 and self._run(course.strategy))
            self._experiment()
            self._post_mortem(by_strategy)
        return course

    def _log(self, goal: LearningGoal, tried: str, why: str) -> None:
        log, trial = self.course.experiments, len(self.course.trials) + 1
        if not log or (log[-1].trial, log[-1].tried) != (trial, tried):
            log.append(Experiment(trial, self._scene.moves, goal, tried, why))

    def _move(self, action: str, sought: Collection[str]) -> bool:
        """Make a real move and learn from it. Say whether the lore changed."""
        before, known = self._scene, deepcopy(self._lore)
        sight: Sight = self._view.move(action)
        self._scene = Scene(self._domain, sight, before.moves + 1)
        account = self._books.watch(Move(self._domain, before, action, self._scene, sought))
        self._trace.append(account)
        experiment = self.course.experiments[-1]
        for finding in account.findings:
            experiment.note(finding)
        if account.ambiguous:
            experiment.note("one result had more than one possible cause, and was set aside")
        self._check(account.move)
        self._watch()
        return _unordered(known) != _unordered(self._lore)

    def _check(self, move: Move) -> None:
        """Post a nogood if the lore, though it has seen a move, would still expect better of it."""
        legs = self._legs(move.before)
        start, end = legs.point(move.before), legs.point(move.after)
        leg = next((leg for leg in legs.onward(start) if leg.task.action == move.action), None)
        if (
            leg
            and not move.after.won
            and (leg.end.situation != end.situation and leg.end.health >= end.health)
        ):
            self._shun(move.before, move.action, _MISLEADING if end.health else _FATAL)

    def _legs(self, scene: Scene) -> Legs:
        return Legs(Network(self._domain, self._lore, scene, Aim()), self._options, self._books.visited)

    def _run(self, strategy: Strategy) -> bool:
        """Let the stored strategy play, and say whether it saw the trial to its end."""
        self._log("win the game", "run the strategy", f"it must win {RUNS_TO_MASTER} times running")
        runner = Runner(self._domain, strategy, self._options)
        while not self._scene.over:
            if not (action := runner.act(self._scene)):
                self.course.experiments[-1].note("it found no way on")
                return False
            self._move(action, self._domain.things)
        return True

    def _experiment(self) -> None:
        while not self._scene.over:
            if plan := self._agenda.plan(self._scene):
                self._log(plan.goal, plan.tried, plan.why)
                self._follow(plan)
            else:
                self._wander()

    def _follow(self, plan: Plan) -> None:
        """Keep to a route until it ends or something unexpected happens."""
        route = plan.route
        while route and not self._scene.over:
            leg = route.next
            if leg.task.action not in self._scene.legal:
                self._shun(self._scene, leg.task.action, _FATAL)
                return self._wander(1)
            news = self._move(leg.task.action, route.sought)
            if not route.follow(self._scene):
                return None
            if news and (leg.task.hope or self._scene.places.keys() & set(self._domain.creatures)):
                return None
        return None

    def _wander(self, most: int = -1) -> None:
        self._log("effect of an action", "make random moves", "no experiment has a route from here")
        while most and not self._scene.over and not self._move(self._random.choice(self._scene.legal), ()):
            most -= 1

    def _shun(self, scene: Scene, action: str, weight: int) -> None:
        nogoods, key = self._lore.nogoods, f"{self._legs(scene).point(scene).situation} {action}"
        nogoods[key] = min(nogoods.get(key, 0) + weight, 10 * _FATAL)

    def _post_mortem(self, by_strategy: bool) -> None:
        course, scene = self.course, self._scene
        if scene.won and by_strategy:
            self._runs, ending = self._runs + 1, "won by the strategy"
        elif scene.won:
            self._keep(deeds_done(self._domain, self._trace), deepcopy(self._lore))
            ending = "won, and lifted to a strategy"
            if course.strategy and not self._agenda.route(self._start, Aim(True, course.strategy.steps)):
                self._draft()  # The win owed something to luck.
        else:
            self._runs, ending = -1, self._explain_loss()
            self._agenda.setbacks += 1
            if self._trace and not scene.health and (last := self._trace[-1].move).bystanders:
                self._shun(last.before, last.action, _MISLEADING)
        if self._trace:
            course.experiments[-1].note(ending)
        moves = tuple(account.move.action for account in self._trace)
        course.trials.append(Trial(moves, scene.score, scene.won, by_strategy, ending))
        course.mastered = self._runs >= RUNS_TO_MASTER

    def _explain_loss(self) -> str:
        scene, strikers = self._scene, self._trace[-1].move.strikers if self._trace else []
        if not scene.health:
            cause = f"health ran out at {listed(strikers)}, a threat" if strikers else "health ran out"
        else:
            cause = "the game ended short of the goal" if scene.moves_left else "time ran out"
        goals = self._agenda.open_goals(self._start)
        more = f" and {len(goals) - 4} more" * (len(goals) > 4)
        return f"lost: {cause}" + f"; still to learn about: {', '.join(goals[:4])}{more}" * bool(goals)

    def _draft(self) -> None:
        """Make a strategy of the route that the lore shows to a win, if it shows one."""
        if foreseen := self._agenda.foresee(self._start):
            route, lore = foreseen
            self._keep(deeds_planned(self._domain, route.legs, pickups(self._domain, lore)), lore)

    def _keep(self, deeds: Iterable[Deed], lore: Lore) -> None:
        def works(steps: tuple[Step, ...]) -> bool:
            return bool(self._agenda.route(self._start, Aim(True, steps, wary=True), lore))

        domain = self._domain
        threats = {
            *(harm.source for harm in lore.harms if harm.points),
            *(habit.kind for habit in lore.habits),
        }
        avoid = tuple(sorted(threats.intersection(domain.kinds.values())))
        notes = tuple(note for note in warnings(lore) if note.split()[0] in avoid)
        steps = lift(domain, lore, deeds, works)
        self.course.strategy = Strategy(self.course.game, steps, avoid, notes, lore, roles(domain))
        self._runs = 0


def _unordered(lore: Lore) -> tuple[object, ...]:
    known = frozenset((*lore.methods, *lore.habits, *lore.harms, *lore.blows))
    return (
        known,
        lore.shapes,
        lore.trails,
        lore.rousing,
        lore.recovery,
        lore.lingers,
        lore.adds_up,
        lore.revives,
        lore.restless,
    )
