"""The standard test over many games and seeds, on every core."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any
from warnings import catch_warnings

from joblib import Parallel, delayed

from rulescout.agents.view import Referee
from rulescout.core.errors import InputError, unknown
from rulescout.core.files import name_of
from rulescout.core.simulator import Simulated
from rulescout.core.trace import Episode, Trace
from rulescout.core.world import World, check_levels
from rulescout.plan.budget import Budget
from rulescout.plan.planners import planner_named
from rulescout.rules.rulebook import Rulebook
from rulescout.studies.accuracy import accuracy
from rulescout.studies.baselines import BASELINES, baseline, play_baseline
from rulescout.studies.diagnosis import diagnose
from rulescout.studies.gdl import Match, random_match, search_baseline
from rulescout.studies.lessons import Lesson, play_at_random
from rulescout.studies.planning import Planning
from rulescout.studies.replays import rerun
from rulescout.studies.standard import EPISODES, MOVES, learning_seed, split_levels, trial_seed
from rulescout.studies.warmup import load_kernels
from rulescout.worlds.gdl.game import GdlGame
from rulescout.worlds.make import is_rulesheet, make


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
    score: float = 0
    moves: int = 0
    ms_per_move: float = 0
    learn_moves: int = 0
    learn_seconds: float = 0
    moves_to_first_win: int | None = None
    rulebook_lines: int | None = None
    foreseen: float | None = None
    """The share of changed objects that the rulebook foresaw exactly, one tick ahead."""
    cause: str | None = None
    """Why it was lost, for a run's first loss: the language, learner, exploration or planner."""
    diagnosis: str | None = None
    error: str | None = None
    """Why the episode could not be played. It counts as lost."""


Moves = tuple[int, int, list[str]]
"""An episode's level, seed and actions."""
AGENTS = "scout", *BASELINES, "random"


@cache
def _world(game: str) -> World:
    load_kernels()  # Loading the kernels is no part of any game's time.
    with catch_warnings(action="ignore"):  # `Study` has said them once.
        return make(game)


@cache
def _load_planner(name: str) -> None:
    """Some kernels are loaded only at their first call, so make a move."""
    world = make("crypt")
    assert isinstance(world, Simulated)
    planner_named(name)(0, Budget(1000)).choose(world.simulator(), world.state())


def _moves_of(episode: Episode) -> Moves:
    return episode.level, episode.seed, episode.actions


def _learn(game: str, result: Result, moves: int) -> tuple[Result, Any, list[Moves]]:
    """The agent's model, which for scout is a rulebook, and the moves that taught it."""
    model: Any = Rulebook()
    if result.true_model or result.agent == "random":
        return result, model, []
    world = _world(game)
    learn: Callable[[], Any]
    if result.agent in BASELINES:
        referee = Referee(world, split_levels(world)[0], moves, learning_seed(result.run))
        learn = partial(baseline(result.agent).learn, referee.view, moves, result.run)
    else:
        lesson = Lesson(world, moves=moves, seed=result.run)
        referee, learn = lesson.referee, lesson.run
    start = time.process_time()
    try:
        model = learn()
    except Exception as error:
        result = replace(result, error=f"while learning: {error!r}")
    return (
        replace(
            result,
            learn_moves=referee.moves,
            learn_seconds=round(time.process_time() - start, 3),
            moves_to_first_win=referee.trace.moves_to_first_win,
            rulebook_lines=len(model.lines()),
        ),
        model,
        list(map(_moves_of, referee.trace.episodes)),
    )


def _player(agent: str, world: World, model: Any, planning: Planning) -> Callable[[int, int], Episode]:
    """What plays an episode from its level and seed, with its kernels loaded."""
    if agent == "random":
        return partial(play_at_random, world)
    if agent in BASELINES:
        baseline(agent)
        return partial(play_baseline, agent, world, model)
    if not planning.revises:
        _load_planner(planning.planner)
    return partial(planning.play, world, model)


@cache
def _match_player(agent: str, name: str, planning: Planning) -> Callable[[int, int], Match]:
    """The same for a GDL game, which has one level."""
    game = GdlGame(name)
    if agent == "random":
        return lambda level, seed: random_match(game, seed)
    search = partial(search_baseline, game, planner=planning.planner, milliseconds=planning.milliseconds)
    with suppress(InputError):  # Each match reports it.
        search(0, 1)  # Grounding and loading the kernels are no part of a match's time.
    return lambda level, seed: search(seed, planning.steps)


def _test(game: str, result: Result, model: Any, planning: Planning) -> tuple[Result, list[str]]:
    """The result, and the moves if they were made by a learned rulebook."""
    if result.error:
        return result, []
    play: Callable[[int, int], Episode | Match]
    if is_rulesheet(game):
        play = _match_player(result.agent, game, planning)
    else:
        play = _player(result.agent, _world(game), model, planning)
    start = time.process_time()
    try:
        episode = play(result.level, result.seed)
    except Exception as error:
        return replace(result, error=repr(error)), []
    moves = len(episode.actions)
    pace = round(1000 * (time.process_time() - start) / max(moves, 1), 2)
    result = replace(result, won=episode.won, score=episode.score, moves=moves, ms_per_move=pace)
    if result.agent != "scout" or result.true_model or not isinstance(episode, Episode):
        return result, []
    share = accuracy(model, Trace(tuple(_world(game).actions), [episode]))[0].changed
    return replace(result, foreseen=None if share is None else round(share, 4)), episode.actions


def _diagnosed(game: str, result: Result, rulebook: Rulebook, lesson: list[Moves], lost: list[str]) -> Result:
    """Observations are too bulky to pass between processes, so the moves are made again."""
    world = _world(game)
    *taught, episode = (
        rerun(world, *moves, rulebook.players) for moves in (*lesson, (result.level, result.seed, lost))
    )
    cause, detail = diagnose(world, rulebook, Trace(tuple(world.actions), taught), episode)
    return replace(result, cause=cause, diagnosis=detail)


def _test_levels(
    game: str, agents: Sequence[str], planning: Planning, levels: Sequence[int] | None
) -> Sequence[int]:
    world = make(game)
    if is_rulesheet(game) and set(agents) <= {"random", *["scout"] * planning.true_model}:
        for level in levels or ():
            world.reset(level)  # It refuses a level that it lacks.
        return world.levels
    levels = split_levels(world)[1] if levels is None else levels
    planning.check(world)
    check_levels(world, levels)
    return levels


class Study:
    """Runs of one agent or of several. Each run learns once and is then tested; its number seeds both."""

    def __init__(
        self,
        games: Sequence[str],
        agents: str | Sequence[str],
        runs: Sequence[int],
        moves: int = MOVES,
        episodes: int = EPISODES,
        planning: Planning | None = None,
        levels: Sequence[int] | None = None,
    ) -> None:
        """`levels` are those to test on, by default the ones not learned on."""
        self._planning = planning = planning or Planning()
        agents = [agents] if isinstance(agents, str) else list(dict.fromkeys(agents))
        for agent in agents:
            if agent not in AGENTS:
                raise InputError(f"{unknown('agent', agent, AGENTS)} (agents: {', '.join(AGENTS)})")
            if "scout" not in agents and planning != Planning():
                reason = "does not plan" if agent == "random" else "has a search of its own"
                raise InputError(f"the {agent} agent {reason}, so it takes no planner, model or budget")
        self._levels = {game: _test_levels(game, agents, planning, levels) for game in games}
        stems = [name_of(game) for game in self._levels]
        names = {
            game: stem if stems.count(stem) == 1 else game
            for game, stem in zip(self._levels, stems, strict=True)
        }
        how = {"scout": (planning.planner, planning.true_model)}
        self._lessons = [
            (game, Result(name, agent, run, *how.get(agent, (None, False))))
            for game, name in names.items()
            for agent in agents
            for run in runs
        ]
        self._moves, self._episodes = moves, episodes
        self.lessons = len(self._lessons)
        self.tests = sum(len(self._levels[game]) * episodes for game, _ in self._lessons)

    def run(
        self, jobs: int = -1, learned: Callable[[], Any] = lambda: None, diagnosing: bool = False
    ) -> Iterator[Result]:
        """The results in order, the same for any number of `jobs`. `learned` is called after each lesson."""
        parallel = Parallel(n_jobs=jobs, return_as="generator", batch_size=1)
        tests, undiagnosed = [], {}
        taught = parallel(delayed(_learn)(game, result, self._moves) for game, result in self._lessons)
        for (result, model, lesson), (game, _) in zip(taught, self._lessons, strict=True):
            learned()
            undiagnosed[result.game, result.agent, result.run] = game, model, lesson
            for level in self._levels[game]:
                for episode in range(self._episodes):
                    test = replace(result, level=level, seed=trial_seed(result.run, episode))
                    tests.append(delayed(_test)(game, test, model, self._planning))
        for result, moves in parallel(tests):
            run = result.game, result.agent, result.run
            if diagnosing and moves and not result.won and run in undiagnosed:
                game, model, lesson = undiagnosed.pop(run)
                result = _diagnosed(game, result, model, lesson, moves)
            yield result
