"""A strategy: a network of tasks, with what must be known to carry them out."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from rulescout.agents.strategies.given.lore import Lore
from rulescout.agents.strategies.log import Experiment
from rulescout.core import limits
from rulescout.core.errors import InputError
from rulescout.core.files import replacing
from rulescout.core.kif import parse_rulesheet, parse_term
from rulescout.core.stored import read_stored
from rulescout.core.trace import Episode
from rulescout.rules.rulebook import Rulebook

FORMAT = 1
RUNS_TO_MASTER = 2
_CONTROL = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f]")

Verb = Literal["reach", "do", "open", "hit", "defeat", "push", "survive"]


@dataclass(frozen=True)
class Step:
    """One task. It names things and relations, never a place."""

    verb: Verb
    targets: tuple[str, ...]
    means: str
    """The action, shot or load that it uses, if any."""
    words: str
    why: str = ""
    """The rule or the need that makes it necessary."""
    check: str = ""
    """What became of the win when the step was made impossible."""
    serves: int | None = None
    """The number of the later step that needs this one, from 1. Without it, the win itself does."""


@dataclass(frozen=True, repr=False)
class Strategy:
    """Steps in the order of play. `lore` is for a GDL game, `rulebook` for one whose rules were learned."""

    game: str
    steps: Annotated[tuple[Step, ...], msgspec.Meta(max_length=limits.STRATEGY_STEPS)]
    avoid: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    """What is known of the threats, in words."""
    lore: Lore | None = None
    roles: dict[str, str] = field(default_factory=dict)
    """In a file that has no `rules`: for each name, a digest of its place in them."""
    rulebook: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()
    """The GDL game that it was learned in, by which to tell what stands for what in another."""

    @property
    def summary(self) -> str:
        """The steps in one line."""
        avoiding = f", avoiding {' or '.join(self.avoid)}" if self.avoid else ""
        return ", then ".join(step.words for step in self.steps) + avoiding

    def depth(self, step: Step) -> int:
        """How many tasks stand between a step and the win."""
        return 0 if step.serves is None else 1 + self.depth(self.steps[step.serves - 1])

    def step_lines(self) -> list[str]:
        lines = []
        for number, step in enumerate(self.steps, 1):
            indent = "  " * self.depth(step)
            lines.append(f"{number:>2}. {indent}{step.words}")
            remarks = (("why", step.why), ("check", step.check))
            lines += [f"      {indent}{label}: {remark}" for label, remark in remarks if remark]
        return lines

    def lines(self) -> list[str]:
        return [*self.step_lines(), *(f"Beware: {note}" for note in self.notes)]

    def __str__(self) -> str:
        return "\n".join(self.lines())

    __repr__ = __str__

    def save(self, path: Path | str) -> None:
        stored = msgspec.json.encode({"strategy_format": FORMAT, **msgspec.to_builtins(self)})
        with replacing(Path(path)) as draft:
            draft.write_bytes(msgspec.json.format(stored, indent=1) + b"\n")


def load_strategy(path: Path | str) -> Strategy:
    """The strategy that `Strategy.save` wrote."""
    strategy = read_stored(path, "strategy", FORMAT, Strategy)
    for number, step in enumerate(strategy.steps, 1):
        if _CONTROL.search(step.words + step.why + step.check):
            raise InputError(f"step {number} holds a control character", path)
        if step.serves is not None and not number < step.serves <= len(strategy.steps):
            raise InputError(f"step {number} must serve a later step, not step {step.serves}", path)
    if _CONTROL.search("".join((strategy.game, *strategy.avoid, *strategy.notes))):
        raise InputError("holds a control character in its name or its notes", path)
    try:
        parse_rulesheet("\n".join(strategy.rules), "rules")
        for text in strategy.lore.terms() if strategy.lore else ():
            parse_term(text)
    except InputError as error:
        raise InputError(f"is damaged: {error}", path) from None
    return strategy


@dataclass(frozen=True)
class Trial:
    """One game, from its start."""

    moves: tuple[str, ...]
    score: float
    won: bool
    by_strategy: bool = False
    """The stored strategy played all of it."""
    ending: str = ""
    """The post-mortem, in words."""


@dataclass
class Course:
    """All that came of looking for a strategy."""

    game: str
    strategy: Strategy | None = None
    mastered: bool = False
    trials: list[Trial] = field(default_factory=list)
    experiments: list[Experiment] = field(default_factory=list)
    analysis: list[str] = field(default_factory=list)
    """What the rules alone showed, or why the learner does not apply, in words."""
    seconds: float = 0
    """CPU time."""
    searched: bool = False
    """The learner did not apply, and the one trial is the search baseline's."""
    rulebook: Rulebook | None = None
    """Where the rules were not given: what was learned of them,"""
    episodes: list[Episode] = field(default_factory=list)
    """and each trial in full."""

    @property
    def first_win(self) -> int | None:
        """The number of the first trial that was won, from 1."""
        return next((number for number, trial in enumerate(self.trials, 1) if trial.won), None)

    @property
    def verdict(self) -> str:
        runs = [trial for trial in self.trials if trial.by_strategy]
        trials = f"{len(self.trials)} trial{'s' * (len(self.trials) != 1)}"
        if self.searched:
            return f"No strategy. The search baseline {'won' if self.first_win else 'did not win'}."
        if not self.strategy:
            return f"No strategy after {trials}."
        if self.rulebook or len(runs) == len(self.trials) == 1:
            return f"The strategy won {sum(run.won for run in runs)} of {len(runs)}."
        first = f"; the first win came in trial {self.first_win}" if self.first_win else ""
        return f"{'Mastered' if self.mastered else 'Not mastered'} in {trials}{first}."
