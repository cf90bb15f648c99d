"""What a study finds out, in the pieces in which it arrives and is stored."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from msgspec import Struct

RunName = tuple[str, str, int]
"""A game, an agent and a run's number."""
Moves = tuple[int, int, str]
"""An episode's level, seed and spelled actions."""


@dataclass(frozen=True)
class Result:
    """One test episode, with the facts of the learning that came before it."""

    game: str
    agent: str
    run: int
    planner: str | None = None
    true_model: bool = False
    level: int = 0
    seed: int = 0
    won: bool = False
    score: int | float = 0
    moves: int = 0
    ms_per_move: float = 0.0
    learn_moves: int = 0
    learn_seconds: float = 0.0
    moves_to_first_win: int | None = None
    rulebook_lines: int | None = None
    foreseen: float | None = None
    """The share of changed objects that the rulebook foresaw exactly, one tick ahead."""
    cause: str | None = None
    """Why it was lost, for a run's first loss: the language, learner, exploration or planner."""
    diagnosis: str | None = None
    error: str | None = None
    """Why the episode could not be played. It counts as lost."""

    @property
    def run_name(self) -> RunName:
        return self.game, self.agent, self.run


class Entry(Struct, frozen=True, omit_defaults=True, tag=str.lower):
    """A line of a results file."""


class Lesson(Entry, frozen=True):
    result: Result
    """What each of the run's results starts from."""
    model: str | None = None
    """What was learned, if it can be written as text."""
    episodes: tuple[Moves, ...] = ()
    """Observations are too bulky to keep, so whoever needs them makes the moves again."""
    settling: int = 0
    """How many of the moves it took for the world's decoder to stop changing its mind."""


class Episode(Entry, frozen=True):
    result: Result
    actions: str | None = None
    """The moves of a loss that can be diagnosed."""


class Diagnosis(Entry, frozen=True):
    run: RunName
    level: int
    seed: int
    cause: str | None
    detail: str

    def added_to(self, result: Result) -> Result:
        if (result.level, result.seed) != (self.level, self.seed):
            return result
        return replace(result, cause=self.cause, diagnosis=self.detail)


class Note(Entry, frozen=True):
    text: str


class End(Entry, frozen=True):
    """The study is complete, and its results were handed over."""


def spelled(actions: Sequence[str], buttons: Sequence[str]) -> str:
    """A letter for each move, from `a` for the first button."""
    letters = {button: chr(ord("a") + number) for number, button in enumerate(buttons)}
    return "".join(letters[action] for action in actions)


def pressed(letters: str, buttons: Sequence[str]) -> list[str]:
    return [buttons[ord(letter) - ord("a")] for letter in letters]
