"""Finding a strategy for a game, and running one."""

import os
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from operator import index

from rulescout.agents.strategies.form import RUNS_TO_MASTER, Course, Strategy, Trial
from rulescout.core.errors import InputError
from rulescout.core.files import name_of
from rulescout.core.trace import Episode, Trace
from rulescout.core.world import World, check_levels
from rulescout.rules.parser import parse
from rulescout.rules.rulebook import Rulebook
from rulescout.studies.standard import MOVES, trial_seed
from rulescout.worlds.gdl.game import GdlGame
from rulescout.worlds.make import Game, is_rulesheet, make

TRIALS = 10


def _unwatched() -> None:
    pass


def open_game(game: Game | GdlGame) -> tuple[str, World | GdlGame]:
    """A game's name, and the game."""
    if isinstance(game, GdlGame):
        return name_of(game.rulesheet.source), game
    if not isinstance(game, str | os.PathLike):
        return type(game).__name__, make(game)
    return name_of(game), GdlGame(game) if is_rulesheet(game) else make(game)


def find_strategy(
    game: Game | GdlGame,
    sources: Strategy | Sequence[Strategy] = (),
    trials: int = TRIALS,
    levels: Sequence[int] | None = None,
    moves: int = MOVES,
    seed: int = 0,
    watch: Callable[[], None] = _unwatched,
    name: str = "",
) -> Course:
    """Learn to win by experiment.

    A GDL game gets at most `trials`, and may start from the `sources` that other variants taught. Any other
    game gets at most `moves` on `levels`, and its strategy is then run on the other levels.
    """
    start = time.process_time()
    found, opened = open_game(game)
    name = name or found
    if min(trials, moves) < 1:
        raise InputError(f"learning needs at least one trial and one move, not {trials} and {moves}")
    sources = [sources] if isinstance(sources, Strategy) else sources
    check_sources(sources, opened)
    if isinstance(opened, GdlGame):
        course = _by_given_rules(name, opened, sources, index(trials), index(seed), watch)
    else:
        course = _by_learned_rules(name, opened, levels, index(moves), index(seed), watch)
    course.seconds = time.process_time() - start
    return course


def check_sources(sources: Sequence[Strategy], game: World | GdlGame) -> None:
    if not all(source.lore and isinstance(game, GdlGame) for source in sources):
        raise InputError("a strategy can be adapted only from one GDL game to another; any other can be run")


def run_strategy(game: Game | GdlGame, strategy: Strategy, level: int = 0, seed: int = 0) -> Trial:
    """One game, played by a strategy alone."""
    return run_course(*open_game(game), strategy, [index(level)], index(seed)).trials[0]


def run_course(
    name: str, game: World | GdlGame, strategy: Strategy, levels: Sequence[int] | None, seed: int
) -> Course:
    """A strategy's one trial of a GDL game, or of each of some levels. It is `mastered` if all are won."""
    if isinstance(game, GdlGame) != bool(strategy.lore):
        sort = "a GDL game" if strategy.lore else "a game whose rules are not given"
        raise InputError(f"the strategy for {strategy.game} is for {sort}, and {name} is not one")
    course = Course(name, strategy)
    if isinstance(game, GdlGame):
        course.trials = [_run_given(name, game, strategy)]
    else:
        check_levels(game, levels or game.levels)
        course.rulebook = _rulebook(strategy)
        course.episodes = [_follow(game, strategy, level, seed) for level in levels or game.levels]
        course.trials = [_trial(episode, True) for episode in course.episodes]
    course.mastered = all(trial.won for trial in course.trials)
    return course


def _run_given(name: str, game: GdlGame, strategy: Strategy) -> Trial:
    from rulescout.agents.strategies.given.domain import analyse
    from rulescout.agents.strategies.given.runner import run
    from rulescout.agents.strategies.given.view import Umpire

    domain, umpire = analyse(game.rulesheet), Umpire(game)
    if isinstance(domain, str):
        raise InputError(f"no strategy can run on {name}: {domain}")
    return run(domain, strategy, umpire.view)


def _by_given_rules(
    name: str, game: GdlGame, sources: Sequence[Strategy], trials: int, seed: int, watch: Callable[[], None]
) -> Course:
    from rulescout.agents.strategies.given.domain import analyse
    from rulescout.agents.strategies.given.learner import Learner
    from rulescout.agents.strategies.given.proofs import TooHardError
    from rulescout.agents.strategies.given.view import Umpire

    domain, umpire = analyse(game.rulesheet), Umpire(game)
    if not isinstance(domain, str):
        try:
            return Learner(domain, umpire.view, name, seed, sources).learn(trials, watch)
        except TooHardError as error:
            domain = str(error)
    from rulescout.studies.gdl import search_baseline

    match = search_baseline(game, seed=seed)
    searched = Trial(
        tuple(match.actions), match.score, match.won, ending="played by plain search on the rules"
    )
    statement = f"The learner does not apply to {name}: {domain}."
    return Course(name, trials=[searched], analysis=[statement], searched=True)


def _by_learned_rules(
    name: str, world: World, levels: Sequence[int] | None, moves: int, seed: int, watch: Callable[[], None]
) -> Course:
    from rulescout.agents.strategies.learned.diary import diary
    from rulescout.studies.lessons import Lesson

    lesson = Lesson(world, levels, moves, seed)
    rulebook, trace = lesson.run(watch), lesson.referee.trace
    strategy = checked_strategy(name, rulebook, trace)
    unseen = [level for level in world.levels if level not in lesson.levels] or lesson.levels
    rounds = [(level, trial_seed(seed, run)) for level in unseen for run in range(RUNS_TO_MASTER)]
    runs = [_follow(world, strategy, level, chance, watch) for level, chance in rounds] if strategy else []
    trials = [*(_trial(episode, False) for episode in trace.episodes), *(_trial(run, True) for run in runs)]
    mastered, log = bool(runs) and all(run.won for run in runs), diary(trace.episodes, rulebook)
    return Course(name, strategy, mastered, trials, log, rulebook=rulebook, episodes=[*trace.episodes, *runs])


def checked_strategy(game: str, rulebook: Rulebook, trace: Trace) -> Strategy | None:
    """The strategy that a rulebook gives for the levels of a trace, each step checked by intervention."""
    from rulescout.agents.strategies.learned.intervention import check
    from rulescout.agents.strategies.learned.steps import openings, outline, reasons_from

    reasons = reasons_from(rulebook, openings(rulebook, trace.episodes)) if rulebook.players else {}
    if not (strategy := outline(game, rulebook, reasons)):
        return None
    wins = [episode for episode in trace.episodes if episode.won]
    checks = (check(rulebook, trace.actions, reason, wins) for reason in reasons.values())
    steps = (replace(step, check=verdict) for step, verdict in zip(strategy.steps, checks, strict=True))
    return replace(strategy, steps=tuple(steps))


def _follow(
    world: World, strategy: Strategy, level: int, seed: int, watch: Callable[[], None] = _unwatched
) -> Episode:
    from rulescout.agents.strategies.learned.follower import Follower
    from rulescout.studies.lessons import play_by_rules

    return play_by_rules(
        world, _rulebook(strategy), level, seed, watch=watch, player=partial(Follower, strategy)
    )


def _rulebook(strategy: Strategy) -> Rulebook:
    return parse("\n".join(strategy.rulebook), f"the rulebook in the strategy for {strategy.game}")


def _trial(episode: Episode, by_strategy: bool) -> Trial:
    outcome = {"win": "won", "lose": "lost", "running": "left"}[episode.observations[-1].outcome]
    ending = f"{outcome} level {episode.level}" + " by the strategy" * by_strategy
    return Trial(tuple(episode.actions), episode.score, episode.won, by_strategy, ending)
