"""Matches of a GDL game, in which one role is played by search on the rules."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from random import Random
from typing import TYPE_CHECKING

from rulescout.core.errors import InputError, unknown
from rulescout.core.logic import is_win
from rulescout.plan.budget import STEPS, Budget
from rulescout.plan.planners import check_planner, planner_named
from rulescout.worlds.gdl.endings import PastBoundError
from rulescout.worlds.gdl.game import GdlGame
from rulescout.worlds.gdl.world import GdlWorld, Player

if TYPE_CHECKING:
    from rulescout.worlds.gdl.engines import Engine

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

    def budget(engine: "Engine") -> Budget:
        return Budget(steps or (STEPS if engine.grounded else _UNGROUNDED_STEPS), milliseconds)

    def searcher(seed: int, name: str) -> Player:
        if name == "scout" and len(game.roles) > 1:
            return _searching(lambda engine: _by_tree_search(engine, seed, budget(engine)))
        return _searching(lambda engine: _by_planner(engine, name, seed, budget(engine)))

    rival = searcher(seed + _OTHER_STREAM, "scout") if opponents == "search" else None
    return _play(GdlWorld(game, role, rival), seed, player or searcher(seed, planner), watch)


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


def _searching(player_on: Callable[["Engine"], Player]) -> Player:
    """A search that ran past the numeric bound missed states, so it is made again on a wider engine."""
    players = cache(player_on)

    def move(world: GdlWorld, role: int) -> str:
        def search(engine: "Engine") -> str:
            found = players(engine)(world, role)
            if engine.strayed:
                world.game.playouts(1, 0, world.position)  # The cause may be that the game never ends.
                raise PastBoundError
            return found

        return world.game.with_engine(search)

    return move


def _by_tree_search(engine: "Engine", seed: int, budget: Budget) -> Player:
    from rulescout.plan.decoupled import Decoupled  # It compiles as it is imported.

    search = Decoupled(seed, budget)

    def move(world: GdlWorld, role: int) -> str:
        pick = search.pick(engine.joint(), engine.encode(world.position, role), role)
        return world.game.legal(world.position)[role][pick]

    return move


def _by_planner(engine: "Engine", name: str, seed: int, budget: Budget) -> Player:
    from rulescout.plan.width import Width  # It compiles as it is imported.

    planner = Width(seed, budget) if name == "scout" else planner_named(name)(seed, budget)

    def move(world: GdlWorld, role: int) -> str:
        state, legal = engine.encode(world.position, role), world.legal()
        action = planner.choose(simulator := engine.simulator(role), state)
        # As in the simulator, an action that is not legal stands for one that is.
        return simulator.actions[action] if simulator.actions[action] in legal else legal[action % len(legal)]

    return move
