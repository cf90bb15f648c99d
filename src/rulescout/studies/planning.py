"""One episode by any planner, on either model."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import cast

from rulescout.core.errors import InputError
from rulescout.core.simulator import Simulated
from rulescout.core.trace import Episode
from rulescout.core.world import World
from rulescout.plan.budget import STEPS, Budget, Planner
from rulescout.plan.planners import check_planner, planner_named
from rulescout.rules.rulebook import Rulebook


def check_playable(rules: Rulebook, file: Path | None = None) -> None:
    """Refuse rules that need what no observation shows. They would be run as if everything were at rest."""
    asked = {condition.word for rule in rules.rules for condition in rule.conditions}
    if any(motion.style == "glides" for motion in rules.motions) or asked & {"look", "kept"}:
        raise InputError(
            "these rules speak of speeds or looks, as rules from video do, and `play` does not follow those. "
            "To try them on other footage, use `watch --test`",
            file,
        )


@dataclass(frozen=True)
class Planning:
    """How to plan. Making one checks the choices, and compiles nothing."""

    planner: str = "scout"
    true_model: bool = False
    steps: int | None = None
    """Simulated steps a move."""
    milliseconds: float | None = None

    def __post_init__(self) -> None:
        check_planner(self.planner, self.budget)

    @property
    def budget(self) -> Budget:
        return Budget(STEPS if self.steps is None else self.steps, self.milliseconds)

    @property
    def revises(self) -> bool:
        """Whether this is scout itself, which reads the rulebook and revises it as it plays."""
        return self.planner == "scout" and not self.true_model

    def check(self, world: World) -> None:
        if self.true_model and not isinstance(world, Simulated):
            raise InputError("this world has no true model to plan on; learn its rules and plan on those")

    def play(
        self,
        world: World,
        rules: Rulebook,
        level: int,
        seed: int,
        watch: Callable[[Planner | None], None] = lambda planner: None,
    ) -> Episode:
        """`watch` is shown the planner after each move. On the true model, `rules` are not read."""
        from rulescout.agents.planned import RuleModel, TrueModel, run_planner
        from rulescout.agents.view import refereed
        from rulescout.plan.pilot import STEPS_A_MOVE
        from rulescout.studies.lessons import play_by_rules

        self.check(world)
        if self.revises:
            return play_by_rules(world, rules, level, seed, self.steps or STEPS_A_MOVE, lambda: watch(None))
        planner = planner_named(self.planner)(seed, self.budget)
        source = (
            TrueModel(cast(Simulated, world)) if self.true_model else RuleModel(rules, tuple(world.actions))
        )
        player = partial(run_planner, source=source, planner=planner, level=level)
        return refereed(
            world, level, seed, partial(player, watch=lambda: watch(planner)), rules.players, rules.scenery
        )
