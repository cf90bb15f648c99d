"""Deliberative experimental learning: trials, post-mortems, and a strategy that must prove itself."""

from collections.abc import Callable, Collection, Sequence
from copy import deepcopy
from dataclasses import replace
from random import Random

from rulescout.agents.strategies.form import RUNS_TO_MASTER, Course, Strategy, Trial
from rulescout.agents.strategies.given.agenda import Agenda, Plan
from rulescout.agents.strategies.given.credit import Account, Bookkeeper
from rulescout.agents.strategies.given.domain import Domain
from rulescout.agents.strategies.given.drafts import Drafter
from rulescout.agents.strategies.given.legs import Legs
from rulescout.agents.strategies.given.lifting import deeds_done
from rulescout.agents.strategies.given.lore import Lore
from rulescout.agents.strategies.given.network import Aim, Network
from rulescout.agents.strategies.given.options import Options
from rulescout.agents.strategies.given.runner import Runner
from rulescout.agents.strategies.given.scene import LONGEST_TRIAL, Move, Scene
from rulescout.agents.strategies.given.transfer import adapt
from rulescout.agents.strategies.given.view import Sight, TrialView
from rulescout.agents.strategies.given.wording import analysis, carried, listed, warnings
from rulescout.agents.strategies.log import Experiment, LearningGoal

# How many moves it is worth going round to avoid a nogood: one that misled, and one that killed.
_MISLEADING, _FATAL = 3, 100
_PATIENCE = 2
"""How many trials may go wrong before all that other games taught is set aside."""


class Learner:
    def __init__(
        self, domain: Domain, view: TrialView, name: str, seed: int = 0, sources: Sequence[Strategy] = ()
    ) -> None:
        self.course = Course(name, analysis=list(analysis(domain)))
        self._domain, self._view, self._random = domain, view, Random(seed)
        self._options, self._adapted = Options(domain), bool(sources)
        lore = adapt(sources, domain, self._options)
        if sources:
            self.course.analysis.append(carried([source.game for source in sources], lore))
        self._believe(lore)
        self._traces: list[list[Account]] = []
        self._scene: Scene
        self._start: Scene
        self._runs = 0
        """How many times running the strategy has won; -1 once it has failed."""
        self._mishaps = 0
        """How many trials were lost, or left unfinished by the strategy."""

    def learn(self, trials: int, watch: Callable[[], None] = lambda: None) -> Course:
        """Play until the game is mastered or the trials run out. `watch` sees each move."""
        course, self._watch = self.course, watch
        while len(course.trials) < trials and not course.mastered:
            self._scene = self._start = Scene(self._domain, self._view.start())
            self._traces.append([])
            if self._adapted and not course.trials and (self._lore.habits or not self._domain.creatures):
                self._draft()
            strategy = course.strategy if self._runs >= 0 else None
            by_strategy = bool(strategy and self._run(strategy))
            self._experiment()
            self._post_mortem(bool(strategy), by_strategy)
        return course

    @property
    def _trace(self) -> list[Account]:
        return self._traces[-1]

    @property
    def _drafter(self) -> Drafter:
        return Drafter(self._domain, self._agenda, self._start, self.course.game)

    def _believe(self, lore: Lore) -> None:
        # An action that no rule asks about is a way to wait.
        options = self._options.known(lore)
        idle = (o for o in options if not o.needs and not self._domain.on_state.include(o.action))
        lore.methods += [option for option in idle if option not in lore.methods]
        self._lore, self._books = lore, Bookkeeper(self._domain, lore, self._options)
        self._agenda = Agenda(self._domain, lore, self._options, self._books)

    def _unlearn(self) -> None:
        """Keep only what this game's own moves have shown: a false belief can bar the test of itself."""
        self._adapted = False
        self._believe(Lore())
        for trace in self._traces:
            trace[:] = [self._books.watch(account.move) for account in trace]
        self._agenda.setbacks = sum(not trial.won for trial in self.course.trials)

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
        drafted = "it was drafted from what is known, and " * (not self.course.first_win)
        self._log("win the game", "run the strategy", f"{drafted}it must win {RUNS_TO_MASTER} times running")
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

    def _post_mortem(self, ran: bool, by_strategy: bool) -> None:
        """The strategy `ran` if it began the trial, which is `by_strategy` if it also ended it."""
        course, scene = self.course, self._scene
        self._mishaps += not scene.won or ran != by_strategy
        if misled := self._adapted and self._mishaps >= _PATIENCE:
            self._unlearn()
        if scene.won and by_strategy:
            self._runs, ending = self._runs + 1, "won by the strategy"
            # A draft's warnings were guesses. They play no part in running it.
            assert course.strategy
            avoid, notes = warnings(self._domain, self._lore)
            course.strategy = replace(course.strategy, avoid=avoid, notes=notes)
        elif scene.won:
            strategy = self._drafter.lifted(deeds_done(self._domain, self._trace), deepcopy(self._lore))
            course.strategy, self._runs, ending = strategy, 0, "won, and lifted to a strategy"
            if not self._agenda.route(self._start, Aim(True, strategy.steps)):
                self._draft()  # The win owed something to luck.
        else:
            self._runs, ending = -1, self._explain_loss()
            self._agenda.setbacks += 1
            if self._trace and not scene.health and (last := self._trace[-1].move).bystanders:
                self._shun(last.before, last.action, _MISLEADING)
            if ran and self._draft():
                ending += "; the strategy is repaired"
        ending += "; what other games taught is set aside" * misled
        if self._trace:
            course.experiments[-1].note(ending)
        moves = tuple(account.move.action for account in self._trace)
        course.trials.append(Trial(moves, scene.score, scene.won, by_strategy, ending))
        course.mastered = self._runs >= RUNS_TO_MASTER

    def _explain_loss(self) -> str:
        scene, strikers = self._scene, self._trace[-1].move.strikers if self._trace else []
        if not scene.health:
            cause = f"health ran out at {listed(strikers)}, a threat" if strikers else "health ran out"
        elif scene.legal and scene.moves == LONGEST_TRIAL:
            cause = f"the game had not ended after {LONGEST_TRIAL} moves, and may never end"
        else:
            cause = "the game ended short of the goal" if scene.moves_left else "time ran out"
        goals = self._agenda.open_goals(self._start)
        more = f" and {len(goals) - 4} more" * (len(goals) > 4)
        return f"lost: {cause}" + f"; still to learn about: {', '.join(goals[:4])}{more}" * bool(goals)

    def _draft(self) -> bool:
        """Make a strategy of a route that the lore shows to a win, and say whether it shows one."""
        if draft := self._drafter.draft(self._lore, self._books.gaits.watched):
            self.course.strategy, self._runs = draft, 0
        return bool(draft)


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
