"""What the learner is handed in place of a GDL game."""

from typing import NamedTuple
from weakref import WeakKeyDictionary, ref

from rulescout.agents.view import OutOfMovesError
from rulescout.core.logic import LogicGame, State


class Sight(NamedTuple):
    """The present state of a trial. It has no legal moves once it is over."""

    facts: State
    legal: tuple[str, ...]
    score: int


class Umpire:
    """The owner's side: it holds the game, and counts the trials and their moves."""

    def __init__(self, game: LogicGame) -> None:
        self.trials = self.moves = 0
        self.view = TrialView()
        self._game, self._state = game, game.initial
        _UMPIRES[self.view] = ref(self)

    def _start(self) -> Sight:
        self.trials += 1
        self._state = self._game.initial
        return self._sight()

    def _move(self, action: str) -> Sight:
        self.moves += 1
        self._state = self._game.next(self._state, [action])
        return self._sight()

    def _sight(self) -> Sight:
        if self._game.terminal(self._state):
            return Sight(self._state, (), self._game.goals(self._state)[0] or 0)
        return Sight(self._state, tuple(self._game.legal(self._state)[0]), 0)


class TrialView:
    """It can start a trial and make a real move. It holds no reference that leads to the game."""

    __slots__ = ("__weakref__",)

    def start(self) -> Sight:
        return _umpire_of(self)._start()

    def move(self, action: str) -> Sight:
        return _umpire_of(self)._move(action)


_UMPIRES: WeakKeyDictionary[TrialView, ref[Umpire]] = WeakKeyDictionary()


def _umpire_of(view: TrialView) -> Umpire:
    umpire = _UMPIRES[view]()
    if umpire is None:
        raise OutOfMovesError
    return umpire
