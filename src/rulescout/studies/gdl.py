"""Matches of a GDL game, in which one role is played by search on the rules."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from random import Random

from rulescout.core.errors import InputError, unknown
from rulescout.core.logic import is_win
from rulescout.plan.budget import STEPS, Budget, Planner
from rulescout.plan.planners import check_planner, planner_named
from rulescout.worlds.gdl.game import GdlGame
from rulescout.worlds.gdl.world import GdlWorld, Player

OPPONENTS = "random", "search"
# The prover takes some hundred times as long over a step as the network does.
_UNGROUNDED_STEPS = 500
_LONG_MATCH = 300
_OTHER_STREAM = 2**61


@dataclass(frozen=True)
class Match:
    roles: list[str]
    role: int
    """Whose match it was."""
    moves: list[list[str]]
    """For each turn, each role's move."""
    goals: list[int | None]

    @property
    def won(self) -> bool:
        return is_win(self.goals, self.role)

    @property
    def score(self) -> int:
        return self.goals[self.role] or 0

    @property
    def actions(self) -> list[str]:
        """The role's own moves."""
        return [moves[self.role] for moves in self.moves]


def search_baseline(
    game: GdlGame,
    seed: int = 0,
    steps: int | None = None,
    *,
    role: str | None = None,
    opponents: str = "random",
    planner: str = "scout",
    player: Player | None = None,
    milliseconds: float | None = None,
    watch: Callable[[], object] = lambda: None,
) -> Match:
    """Play `role`, by default the first, by search. `watch` is called after each turn.

    The default planner is width search in a game of one role, and decoupled tree search in any other.
    A `player` takes the place of the planner.
    """
    if opponents not in OPPONENTS:
        raise InputError(
            f"{unknown('kind of opponent', opponents, OPPONENTS)} (kinds: {', '.join(OPPONENTS)})"
        )
    GdlWorld(game, role)  # Bad input should fail before the wait for the grounder.
    check_planner(planner, None if planner == "scout" else Budget(steps or STEPS, milliseconds))
    grounded = game.with_engine(lambda engine: engine.grounded)
    budget = Budget(steps or (STEPS if grounded else _UNGROUNDED_STEPS), milliseconds)
    rival = _by_tree_search(seed + _OTHER_STREAM, budget) if opponents == "search" else None
    if player is None:
        shared = planner == "scout" and len(game.roles) > 1
        player = _by_tree_search(seed, budget) if shared else _by_planner(planner, seed, budget)
    return _play(GdlWorld(game, role, rival), seed, player, watch)


def random_match(game: GdlGame, seed: int = 0) -> Match:
    chance = Random(seed + _OTHER_STREAM)
    return _play(GdlWorld(game), seed, lambda world, role: chance.choice(world.legal()), lambda: None)


def _play(world: GdlWorld, seed: int, player: Player, watch: Callable[[], object]) -> Match:
    seen = world.reset(0, seed)
    while seen.outcome == "running":
        seen = world.step(player(world, world.role))
        if seen.tick == _LONG_MATCH:
            world.game.playouts(1, seed, world.position)  # This finds an endless game out far sooner.
        watch()
    return Match(world.game.roles, world.role, world.moves, world.game.goals(world.position))


def _by_tree_search(seed: int, budget: Budget) -> Player:
    from rulescout.plan.decoupled import Decoupled  # It compiles as it is imported.

    search = Decoupled(seed, budget)

    def move(world: GdlWorld, role: int) -> str:
        state, joint = world.state(), world.game.with_engine(lambda engine: engine.joint())
        return world.game.legal(world.position)[role][search.pick(joint, state, role)]

    return move


def _by_planner(name: str, seed: int, budget: Budget) -> Player:
    from rulescout.plan.width import Width  # It compiles as it is imported.

    @cache
    def planner(engine: object) -> Planner:
        """A wider engine numbers the moves anew, so it gets a planner of its own."""
        return Width(seed, budget) if name == "scout" else planner_named(name)(seed, budget)

    def move(world: GdlWorld, role: int) -> str:
        simulator, legal = world.simulator(), world.legal()
        action = world.game.with_engine(planner).choose(simulator, world.state())
        # As in the simulator, an action that is not legal stands for one that is.
        return simulator.actions[action] if simulator.actions[action] in legal else legal[action % len(legal)]

    return move
