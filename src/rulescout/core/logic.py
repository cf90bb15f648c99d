"""The LogicGame contract: a game whose rules are given in GDL, for agents that may read them."""

from collections.abc import Sequence
from typing import Protocol

from rulescout.core.rulesheet import Rulesheet, Term

State = frozenset[Term]
"""The fluents that are true."""

TOP_GOAL = 100


def is_win(goals: Sequence[int | None], role: int) -> bool:
    """Whether a role has the top goal value, or has opponents and is ahead of them all."""
    own, others = goals[role] or 0, [goal or 0 for other, goal in enumerate(goals) if other != role]
    return own >= TOP_GOAL or own > max(others, default=own)


class LogicGame(Protocol):
    """Moves are lower-case KIF strings, and lists follow `roles`."""

    @property
    def rulesheet(self) -> Rulesheet: ...

    @property
    def roles(self) -> list[str]: ...

    @property
    def initial(self) -> State: ...

    def fluents(self, state: State) -> list[str]:
        """What is true, as sorted text."""

    def legal(self, state: State) -> list[list[str]]:
        """Each role's moves, sorted."""

    def next(self, state: State, moves: Sequence[str]) -> State:
        """The state after each role has made its move."""

    def terminal(self, state: State) -> bool: ...

    def goals(self, state: State) -> list[int | None]:
        """Each role's goal value: None if the rules give it none, and the highest if they give several."""

    def facts(self, name: str) -> list[Term]:
        """Every atom of the static relation called `name`, whether stated or derived."""

    def holds(self, state: State, query: Term, moves: Sequence[str] | None = None) -> list[Term]:
        """The true atoms that fit `query`: a relation's name, or an atom that may have variables.

        Without `moves`, no `does` holds.
        """
