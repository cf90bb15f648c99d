"""Learning a game and playing it, as the standard test does."""

import time
from collections.abc import Callable, Sequence
from operator import index

from rulescout.agents.chance import random_moves
from rulescout.agents.runs import LEARNING_STEPS, Watch, explore, run_episode
from rulescout.agents.scout import Scout
from rulescout.agents.view import Referee, refereed
from rulescout.core.errors import InputError
from rulescout.core.trace import Episode, Trace
from rulescout.core.world import World
from rulescout.learning.evidence import Evidence
from rulescout.learning.fit import fit
from rulescout.plan.pilot import STEPS_A_MOVE
from rulescout.rules.rulebook import Rulebook
from rulescout.studies.planning import check_playable
from rulescout.studies.replays import rerun
from rulescout.studies.standard import MOVES, SEED_STRIDE, learning_seed, split_levels
from rulescout.vision.avatar import with_avatar
from rulescout.vision.logs.names import is_recording
from rulescout.worlds.make import Game, make


def _unwatched() -> None:
    pass


class Lesson:
    """Scout's course of learning in one world. What it has learned so far stays here if it is interrupted."""

    def __init__(
        self, world: World, levels: Sequence[int] | None = None, moves: int = MOVES, seed: int = 0
    ) -> None:
        self.levels = split_levels(world)[0] if levels is None else tuple(levels)
        self.referee = Referee(world, self.levels, moves, learning_seed(seed), SEED_STRIDE)
        self._scout = Scout(self.referee.view.actions, seed=seed, steps=LEARNING_STEPS)
        self.seconds = 0.0
        """CPU time."""

    @property
    def rulebook(self) -> Rulebook:
        return self._scout.knowledge.rulebook

    def run(self, watch: Watch = _unwatched) -> Rulebook:
        def note() -> None:
            self.referee.trace.episodes[-1].intents.append(self._scout.intent)
            watch()

        start = time.process_time()
        try:
            explore(self.referee.view, self._scout, note)
        finally:
            self.seconds = time.process_time() - start
        if not self.rulebook.players:
            raise InputError("no object follows the buttons, and no observation names one as its `avatar`")
        return self.rulebook


def play_by_rules(
    world: World,
    rules: Rulebook,
    level: int,
    seed: int,
    steps: int = STEPS_A_MOVE,
    watch: Watch = _unwatched,
    player: Callable[[Sequence[str], Rulebook, int, int], Scout] = Scout,
) -> Episode:
    """One episode by a scout that starts from `rules`. Its revisions last only for the episode."""
    scout, intents = player(world.actions, rules, seed, steps), []

    def note() -> None:
        intents.append(scout.intent)
        watch()

    episode = refereed(
        world,
        level,
        seed,
        lambda view: run_episode(view, scout, level, False, note),
        rules.players,
        rules.scenery,
    )
    episode.intents = intents
    return episode


def play_at_random(world: World, level: int, seed: int) -> Episode:
    return rerun(world, level, seed, random_moves(world.actions, seed))


def learn(
    world: Game | Trace, levels: Sequence[int] | None = None, moves: int = MOVES, seed: int = 0
) -> Rulebook:
    """Learn a world's rules in at most `moves` moves on `levels`, by default its first three.

    Given a trace, or the file of a trace or of a log, learn from what it recorded.
    """
    if is_recording(world):
        from rulescout.vision.logs.reading import read_log  # Importing PyArrow is slow.

        world = read_log(str(world))
    if isinstance(world, Trace):
        return fit(Evidence.of(with_avatar(world)))
    if moves < 1:
        raise InputError(f"learning needs at least one move, not {moves}")
    return Lesson(make(world), levels, index(moves), index(seed)).run()


def play(world: Game, rules: Rulebook, level: int = 0, seed: int = 0) -> Episode:
    """Play one episode, planning on `rules` alone. They are not changed."""
    if not isinstance(rules, Rulebook):
        raise InputError(f"`rules` must be a Rulebook, from `learn` or `load`, not a {type(rules).__name__}")
    check_playable(rules)
    return play_by_rules(make(world), rules, index(level), index(seed))
