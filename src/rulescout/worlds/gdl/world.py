"""A GDL game as a World: one role's view of it, with the other roles played for it."""

from collections.abc import Callable
from random import Random
from typing import TYPE_CHECKING

from rulescout.core import limits
from rulescout.core.errors import InputError, unknown
from rulescout.core.logic import is_win
from rulescout.core.observation import Observation, Outcome
from rulescout.worlds.gdl.endings import never_ends, stuck
from rulescout.worlds.gdl.game import GdlGame

if TYPE_CHECKING:
    from rulescout.core.kernel import Words
    from rulescout.core.simulator import Simulator

Player = Callable[["GdlWorld", int], str]
"""The move of the role with this number."""


class GdlWorld:
    """Its observations hold a score and an outcome, but no objects: the fluents are in `position`.

    `role` is by default the first. Without an `opponent`, the other roles move at random.
    """

    levels = (0,)

    def __init__(self, game: GdlGame, role: str | None = None, opponent: Player | None = None) -> None:
        if role is not None and role.lower() not in game.roles:
            raise InputError(f"{unknown('role', role, game.roles)} (roles: {', '.join(game.roles)})")
        self.game, self.rulesheet, self._opponent = game, game.rulesheet, opponent
        self.role = 0 if role is None else game.roles.index(role.lower())
        self.reset()

    @property
    def actions(self) -> tuple[str, ...]:
        """The moves that the role may have at some time. `legal` says which it has now."""
        return self.simulator().actions

    def legal(self) -> list[str]:
        return self.game.legal(self.position)[self.role]

    def reset(self, level: int = 0, seed: int = 0) -> Observation:
        if level not in self.levels:
            raise InputError(f"a GDL game has only level 0, not level {level}")
        self.position, self._chance = self.game.initial, Random(seed)
        self.moves: list[list[str]] = []
        """The joint moves so far."""
        return self._observe()

    def step(self, action: str) -> Observation:
        if not self.game.terminal(self.position):
            legal = self.game.legal(self.position)
            moves = [
                action if role == self.role else self._reply(role, own) for role, own in enumerate(legal)
            ]
            self.position = self.game.next(self.position, moves)
            self.moves.append(moves)
        return self._observe()

    def simulator(self) -> "Simulator":
        """In it the other roles move at random, whoever plays them here."""
        self.state()  # The engine may have to be widened to reach this position.
        return self.game.with_engine(lambda engine: engine.simulator(self.role))

    def state(self) -> "Words":
        from rulescout.core.simulator import header_of

        state = self.game.with_engine(lambda engine: engine.encode(self.position, self.role))
        header_of(state).tick = len(self.moves)
        return state

    def _reply(self, role: int, legal: list[str]) -> str:
        return self._opponent(self, role) if self._opponent and len(legal) > 1 else self._chance.choice(legal)

    def _observe(self) -> Observation:
        goals = self.game.goals(self.position)
        outcome: Outcome = "running"
        if self.game.terminal(self.position):
            outcome = "win" if is_win(goals, self.role) else "lose"
        elif not all(legal := self.game.legal(self.position)):
            raise stuck(self.rulesheet, self.game.roles[legal.index([])])
        elif len(self.moves) >= limits.MATCH_MOVES:
            raise never_ends(self.rulesheet)
        score = goals[self.role] or 0
        return Observation.of([], width=1, height=1, score=score, tick=len(self.moves), outcome=outcome)
