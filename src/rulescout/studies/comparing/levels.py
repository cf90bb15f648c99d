"""What changed in the levels: their layouts, and whether and how soon they can be won."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rulescout.agents.strategies.learned.steps import survey_of
from rulescout.core.trace import Episode
from rulescout.core.world import World
from rulescout.rules.rulebook import Rulebook
from rulescout.studies.comparing.accounts import layout_in_words
from rulescout.studies.comparing.forks import Fork
from rulescout.studies.comparing.results import Change
from rulescout.studies.playtesting.searches import (
    STEPS,
    TrueLevel,
    cause_in_words,
    imagine,
    is_provable,
    proof_in_words,
)
from rulescout.studies.replays import rerun
from rulescout.studies.wording import counted

_SHOWN = 6


class Prospect(NamedTuple):
    """What a search of one build's true model says of a level."""

    win: Episode | None = None
    least: int = 0
    cause: str | None = None
    proof: str | None = None

    @property
    def moves(self) -> int | None:
        return len(self.win.actions) if self.win else None


def prospect(world: World, level: int, seed: int, effort: int) -> Prospect:
    if not is_provable(world):
        return Prospect()
    truth = TrueLevel(world, level, STEPS * effort // 2)
    graph = truth.chart()
    if graph.hopeless:
        return Prospect(cause=cause_in_words(graph, world.reset(level, seed)), proof=proof_in_words(graph))
    win = rerun(world, level, seed, graph.win or ())
    return Prospect(win if win.won else truth.win(seed), graph.least)


def guessed(world: World, rules: Rulebook, level: int, seed: int) -> Prospect:
    """For a black box: the shortest win that the learned rules know, if they leave nothing to chance."""
    if not rules.players:
        return Prospect()
    start = rerun(world, level, seed, (), rules.players).observations[0]
    if not survey_of(rules, start).calm:
        return Prospect()
    win = rerun(world, level, seed, imagine(rules, world.actions, start).win or ())
    return Prospect(win if win.won else None)


def changed_layouts(forks: Sequence[Fork]) -> Iterator[Change]:
    """Levels that start otherwise, whatever the seed. Those that differ alike are named together."""
    found: dict[str, list[Fork]] = {}
    for fork in {fork.script.level: fork for fork in forks if not fork.script.actions}.values():
        if fork.is_certain:
            parts = layout_in_words(*(episode.observations[0] for episode in fork.episodes))
            more = f"; and {len(parts) - _SHOWN} more" if len(parts) > _SHOWN else ""
            found.setdefault("; ".join(parts[:_SHOWN]) + more, []).append(fork)
    for words, alike in found.items():
        levels = ", ".join(f"level {level}" for level in sorted(fork.script.level for fork in alike))
        yield Change("level", f"{levels}: {words}", episodes=alike[0].episodes)


def changed_win(level: int, old: Prospect, new: Prospect, was_won: bool, is_won: bool) -> Change | None:
    """A search that merely got further in one build shows nothing, so it is not told."""
    if new.proof and (old.win or was_won):
        return Change(
            "level",
            f"level {level} can no longer be won{f': {new.cause}' if new.cause else ''}",
            new.proof.capitalize(),
        )
    if old.proof and (new.win or is_won):
        moves = f", in {counted(new.moves, 'move')}" if new.moves else ""
        return Change("level", f"level {level} can now be won{moves}", f"In the old build, {old.proof}")
    if old.moves and new.moves and (new.moves < old.least or old.moves < new.least):
        words = f"level {level} is now won in {counted(new.moves, 'move')}, was {old.moves}"
        build, least = ("old", old.least) if new.moves < old.moves else ("new", new.least)
        return Change(
            "level", words, f"A search shows that no win in the {build} build takes fewer than {least}"
        )
    if old.moves and new.moves and old.moves != new.moves and not old.least and not new.least:
        words = f"level {level} is now won in {counted(new.moves, 'move')}, was {old.moves}"
        return Change(
            "level", words, "These are the shortest wins by the learned rules, each checked by play"
        )
    return None
