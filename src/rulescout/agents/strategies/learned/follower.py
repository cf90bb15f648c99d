"""Running a strategy on any level of its game."""

from collections.abc import Iterator, Sequence

from rulescout.agents.agenda import Agenda
from rulescout.agents.experiments import WIN, Goal
from rulescout.agents.knowledge import Knowledge
from rulescout.agents.scout import Scout
from rulescout.agents.strategies.form import Strategy
from rulescout.plan.subgoals import Aim
from rulescout.plan.survey import Survey
from rulescout.rules.rulebook import Rulebook


class _Orders(Agenda):
    """An agenda with no experiments, that goes for nothing but what the steps name."""

    def __init__(self, knowledge: Knowledge, strategy: Strategy) -> None:
        super().__init__(knowledge)
        self._tasks = {(step.verb, kind) for step in strategy.steps for kind in step.targets or ("",)}

    def goals(self, survey: Survey) -> Iterator[tuple[Goal, Rulebook]]:
        for goal, rules in super().goals(survey):
            if goal is WIN and (aim := survey.aim(rules)) and self._covers(aim):
                yield goal, rules

    def _covers(self, aim: Aim) -> bool:
        """Whether each thing that the win needs is a step. Clearing a level's own barriers comes free."""
        served: dict[object, bool] = {}
        for reason in aim.reasons.values():
            if not any(isinstance(link, str) for link in reason.chain):
                named = any((reason.verb, kind) in self._tasks for kind in reason.kinds or ("",))
                served[reason.chain[:-1]] = served.get(reason.chain[:-1], False) or named
        return all(served.values())


class Follower(Scout):
    """A scout that makes no experiment, and takes up each step of a strategy once that step's needs hold."""

    def __init__(
        self, strategy: Strategy, actions: Sequence[str], known: Rulebook, seed: int, steps: int
    ) -> None:
        super().__init__(actions, known, seed, steps)
        self._agenda = _Orders(self.knowledge, strategy)
