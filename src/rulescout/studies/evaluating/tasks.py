"""The steps of a study. Each is made by the study, and called in a worker."""

import random
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from rulescout.core.errors import InputError
from rulescout.core.trace import Trace
from rulescout.core.world import check_levels
from rulescout.studies.evaluating.parcels import Parcel
from rulescout.studies.evaluating.results import Diagnosis, Episode, Lesson, Result, pressed, spelled
from rulescout.studies.planning import Planning
from rulescout.studies.standard import split_levels
from rulescout.studies.workers.errands import code_of
from rulescout.studies.workers.serving import cause_of
from rulescout.worlds.make import is_rulesheet, make

if TYPE_CHECKING:
    from rulescout.studies.evaluating.entrants import Entrant, Model
    from rulescout.studies.workers.pulse import Pulse


class _CrashError(InputError):
    """Any other exception of a game or an agent, in words."""


@contextmanager
def _answering(pulse: "Pulse", folder: Path, *parcels: Parcel) -> Iterator[None]:
    """Run a game or an agent under watch. What it says names the user's files, not the worker's copies."""

    def localised(message: str) -> str:
        for parcel in parcels:
            message = parcel.localised(message, folder)
        return message

    try:
        with warnings.catch_warnings(record=True) as caught, pulse.watched():
            yield
    except BaseException as error:
        sort = InputError if isinstance(error, InputError) else _CrashError
        raise sort(localised(cause_of(error))) from None
    finally:
        for note in caught:
            warnings.warn(localised(str(note.message)), stacklevel=2)


def _ready(game: Parcel, folder: Path) -> str:
    """What to make the game from. Its engine is imported now, since a slow disk is no hang."""
    engine = "gdl" if is_rulesheet(game.name) else "vgdl" if game.files else "gym"
    import_module(f"rulescout.worlds.{engine}.world")
    return game.unpacked(folder)


class Outline(NamedTuple):
    """What a check finds."""

    levels: tuple[int, ...] = ()
    needs: tuple[tuple[str, str], ...] = ()
    """The installed packages that it runs on, each with its `code_of`."""
    fault: str | None = None
    """What is wrong with the input."""


def _needs(*modules: str) -> tuple[tuple[str, str], ...]:
    return tuple((package, code_of(package)) for package in {name.partition(".")[0] for name in modules})


@dataclass(frozen=True)
class CheckGame:
    """Read a game, and find the levels to test on. It waits for no compiler."""

    game: Parcel
    planning: Planning
    levels: Sequence[int] | None
    learned: bool
    """Whether an agent must be shown its objects."""

    def __call__(self, pulse: "Pulse", folder: Path) -> Outline:
        game = _ready(self.game, folder)
        try:
            with _answering(pulse, folder, self.game):
                return self._outline(game)
        except _CrashError:
            raise
        except InputError as error:
            return Outline(fault=str(error))

    def _outline(self, game: str) -> Outline:
        world: Any = make(game)
        if is_rulesheet(game) and not self.learned:
            for level in self.levels or ():
                world.reset(level)  # It refuses a level that it lacks.
            return Outline(tuple(world.levels))
        levels = split_levels(world)[1] if self.levels is None else tuple(self.levels)
        self.planning.check(world)
        check_levels(world, levels)
        # In gym:MODULE:ID, the module that registers an environment need not be the one that defines it.
        return Outline(levels, () if self.game.files else _needs(world.module, *game.split(":")[1:-1]))


@dataclass(frozen=True)
class CheckAgent:
    agent: Parcel

    def __call__(self, pulse: "Pulse", folder: Path) -> Outline:
        from rulescout.studies.evaluating.entrants import Guest

        with _answering(pulse, folder, self.agent):
            Guest(self.agent, folder).maker()
        return Outline(needs=() if self.agent.files else _needs(self.agent.name))


@dataclass(frozen=True)
class Rehearse:
    """Get a spare worker ready for the tests, while another learns."""

    agent: Parcel
    planning: Planning

    def __call__(self, pulse: "Pulse", folder: Path) -> None:
        from rulescout.studies.evaluating.entrants import entrant

        entrant(self.agent, self.planning, folder)


@dataclass(frozen=True)
class Pairing:
    """A game and an agent."""

    game: Parcel
    agent: Parcel
    planning: Planning

    @contextmanager
    def meeting(self, pulse: "Pulse", folder: Path, seed: int) -> Iterator[tuple[str, "Entrant"]]:
        from rulescout.studies.evaluating.entrants import entrant

        game = _ready(self.game, folder)
        player = entrant(self.agent, self.planning, folder)
        random.seed(seed)  # For a game or an agent that draws from the shared generators.
        np.random.seed(seed % 2**32)
        with _answering(pulse, folder, self.game, self.agent):
            yield game, player


@dataclass(frozen=True)
class Learn:
    pairing: Pairing
    result: Result
    moves: int

    def __call__(self, pulse: "Pulse", folder: Path) -> tuple[Lesson, "Model"]:
        from rulescout.studies.evaluating.arenas import Arena

        referee, start, result = None, 0.0, self.result
        try:
            with self.pairing.meeting(pulse, folder, result.run) as (game, player):
                arena = Arena(game, pulse.beat)
                referee, learn = player.course(arena.world, self.moves, result.run)
                start = pulse.clock()
                try:
                    learned = learn()
                finally:
                    result = replace(
                        result,
                        learn_moves=referee.moves,
                        learn_seconds=round(pulse.clock() - start, 3),
                        moves_to_first_win=referee.trace.moves_to_first_win,
                    )
                model = player.pack(learned)
        except InputError as error:
            return Lesson(replace(result, error=f"while learning: {error}")), ""
        assert referee
        if not self.pairing.agent.member:
            result = replace(result, rulebook_lines=len(learned.lines()))
        kept = referee.trace.episodes if arena.settling or result.planner else []
        episodes = tuple((e.level, e.seed, spelled(e.actions, arena.world.actions)) for e in kept)
        return Lesson(result, model if isinstance(model, str) else None, episodes, arena.settling), model


@dataclass(frozen=True)
class Play:
    pairing: Pairing
    lesson: Lesson
    model: "Model"
    level: int
    seed: int

    def __call__(self, pulse: "Pulse", folder: Path) -> Episode:
        from rulescout.studies.evaluating.arenas import match_player, world_after

        pairing, result = self.pairing, replace(self.lesson.result, level=self.level, seed=self.seed)
        if is_rulesheet(pairing.game.name):
            import_module("rulescout.studies.gdl")
            file = _ready(pairing.game, folder)
            with _answering(pulse, folder, pairing.game):
                play = match_player(file, pairing.planning if result.true_model else None, pulse.beat)
                start = pulse.clock()
                return Episode(_scored(result, play(self.seed), pulse.clock() - start))
        with pairing.meeting(pulse, folder, self.seed) as (game, player):
            world, learned = world_after(game, self.lesson, pulse.beat), player.unpack(self.model)
            start = pulse.clock()
            episode = player.play(world, learned, self.level, self.seed)
            result = _scored(result, episode, pulse.clock() - start)
            if not result.planner or result.true_model:
                return Episode(result)
            from rulescout.studies.accuracy import accuracy

            share = accuracy(learned, Trace(tuple(world.actions), [episode]))[0].changed
        result = replace(result, foreseen=None if share is None else round(share, 4))
        return Episode(result, None if result.won else spelled(episode.actions, world.actions))


def _scored(result: Result, episode: Any, seconds: float) -> Result:
    moves = len(episode.actions)
    pace = round(1000 * seconds / max(moves, 1), 2)
    return replace(result, won=episode.won, score=episode.score, moves=moves, ms_per_move=pace)


@dataclass(frozen=True)
class Diagnose:
    pairing: Pairing
    lesson: Lesson
    model: "Model"
    lost: Episode

    def __call__(self, pulse: "Pulse", folder: Path) -> Diagnosis:
        from rulescout.studies.evaluating.arenas import world_after
        from rulescout.studies.evaluating.diagnosis import diagnose
        from rulescout.studies.replays import rerun

        result = self.lost.result
        with self.pairing.meeting(pulse, folder, result.seed) as (game, player):
            world, rulebook = world_after(game, self.lesson, pulse.beat), player.unpack(self.model)
            lost, *taught = (
                rerun(world, level, seed, pressed(letters, world.actions), rulebook.players)
                for level, seed, letters in (
                    (result.level, result.seed, self.lost.actions or ""),
                    *self.lesson.episodes,
                )
            )
            cause, detail = diagnose(world, rulebook, Trace(tuple(world.actions), taught), lost)
        return Diagnosis(result.run_name, result.level, result.seed, cause, detail)
