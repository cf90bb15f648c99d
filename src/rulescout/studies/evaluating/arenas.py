"""A game inside a worker. Each task meets it as new, so no result depends on what the worker did before."""

from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any, cast
from warnings import catch_warnings

from rulescout.core.errors import InputError
from rulescout.core.observation import Observation
from rulescout.core.world import World
from rulescout.studies.evaluating.results import Lesson, pressed
from rulescout.studies.planning import Planning
from rulescout.worlds.make import make

if TYPE_CHECKING:
    from rulescout.worlds.gym.world import GymWorld


class Arena:
    """A new world, whose every move is a sign of life."""

    def __init__(self, game: str, beat: Callable[[], None]) -> None:
        with catch_warnings(action="ignore"):  # The study's check has said them once.
            self.world: World = make(game)
        self.moves = self.settling = 0
        self._step, self._beat, self._revisions = self.world.step, beat, 0
        # A wrapper would hide what else the world offers, such as its simulator.
        self.world.step = self._counted  # type: ignore[method-assign]

    def _counted(self, action: str) -> Observation:
        seen = self._step(action)
        self.moves += 1
        self._beat()
        if (revisions := getattr(self.world, "revisions", 0)) != self._revisions:
            self._revisions, self.settling = revisions, self.moves
        return seen


@lru_cache(maxsize=1)
def _decoder_after(game: str, lesson: Lesson, beat: Callable[[], None]) -> Any:
    arena = Arena(game, beat)
    for level, seed, letters in lesson.episodes:
        if arena.moves < lesson.settling:
            arena.world.reset(level, seed)
            for action in pressed(letters[: lesson.settling - arena.moves], arena.world.actions):
                arena.world.step(action)
    return cast("GymWorld", arena.world).decoder


def world_after(game: str, lesson: Lesson, beat: Callable[[], None]) -> World:
    """A new world, read as the lesson came to read it: a decoder finds a floor or sprites as play goes on."""
    world = Arena(game, beat).world
    if lesson.settling:
        cast("GymWorld", world).decoder = deepcopy(_decoder_after(game, lesson, beat))
    return world


def _search(game: Any, seed: int, planning: Planning, beat: Callable[[], None]) -> Any:
    from rulescout.studies.gdl import search_baseline

    return search_baseline(
        game, seed, planning.steps, planner=planning.planner, milliseconds=planning.milliseconds, watch=beat
    )


@lru_cache(maxsize=1)
def _grounded(file: str, planning: Planning, beat: Callable[[], None]) -> Any:
    from rulescout.worlds.gdl.game import GdlGame

    game = GdlGame(file)
    with suppress(InputError):  # Each match reports it.
        _search(game, 0, replace(planning, steps=1), beat)
    return game


def match_player(file: str, planning: Planning | None, beat: Callable[[], None]) -> Callable[[int], Any]:
    """What plays a GDL match from its seed, by search or else at random. Grounding is no part of its time."""
    from rulescout.studies.gdl import random_match
    from rulescout.worlds.gdl.game import GdlGame

    if planning is None:
        fresh = GdlGame(file)
        return lambda seed: random_match(fresh, seed)
    game = _grounded(file, planning, beat)
    first_engine = game.with_engine(lambda engine: engine)

    def play(seed: int) -> Any:
        try:
            return _search(game, seed, planning, beat)
        finally:
            if game.with_engine(lambda engine: engine is not first_engine):
                _grounded.cache_clear()  # The next match must not start on the widened one.

    return play
