"""What a user's own agent offers, so that `eval` can test it."""

from typing import Protocol

from rulescout.agents.view import View


class Agent(Protocol):
    """A class that takes no arguments. Each run makes one, and each test episode gets a copy of it.

    If it also has `save() -> str` and `load(text)`, the copies are made with these, and the text is stored.
    """

    def learn(self, view: View, moves: int, seed: int) -> None:
        """Play `view.levels`. A move beyond `moves` raises `OutOfMovesError`, which need not be caught."""

    def play(self, view: View, level: int, seed: int) -> None:
        """Call `view.reset(level)`, and then `view.step` until the outcome is no longer "running"."""
