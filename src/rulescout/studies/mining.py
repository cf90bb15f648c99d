"""Mining a game from random play, or from a trace."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count, cycle
from pathlib import Path

from rulescout.agents.chance import random_moves
from rulescout.agents.view import LONGEST_EPISODE, is_overrun
from rulescout.core.errors import InputError
from rulescout.core.trace import Episode, Trace
from rulescout.core.world import World, check_levels
from rulescout.learning.mining.mined import CONFIDENCE, SUPPORT, Mined, check_shares, mine_transactions
from rulescout.learning.mining.transactions import Transactions
from rulescout.studies.standard import MOVES, learning_seed, split_levels
from rulescout.vision.logs.names import is_recording
from rulescout.worlds.make import Game, make


def random_episodes(
    world: World, levels: Sequence[int], moves: int | None, episodes: int | None, seed: int
) -> Iterator[Episode]:
    """Random play round the levels until either limit is reached. Nothing is kept, so it may be long."""
    check_levels(world, levels)
    drawn, left = random_moves(tuple(world.actions), seed), moves
    for number, level in zip(count() if episodes is None else range(episodes), cycle(levels), strict=False):
        if left == 0:
            return
        start = learning_seed(seed) + number
        episode = Episode(level, start, [world.reset(level, start)])
        for _ in range(min(left or LONGEST_EPISODE, LONGEST_EPISODE)):
            seen = world.step(action := next(drawn))
            if is_overrun(episode.observations[0], seen):
                break
            episode.actions.append(action)
            episode.observations.append(seen)
            if seen.outcome != "running":
                break
        left = left and left - max(1, len(episode.actions))
        yield episode


def _watched(episodes: Iterable[Episode], watch: Callable[[Episode], object]) -> Iterator[Episode]:
    for episode in episodes:
        watch(episode)
        yield episode


def _recorded(source: Game | Trace, watch: Callable[[Episode], object]) -> Transactions:
    if not isinstance(source, Trace):
        from rulescout.core.parquet import is_saved_trace  # Importing PyArrow is slow.
        from rulescout.vision.logs.reading import read_log

        if is_saved_trace(path := Path(str(source))):
            return Transactions.read(path)
        source = read_log(path)
    return Transactions.of_episodes(_watched(source.episodes, watch), source.actions)


def mine(
    source: Game | Trace,
    levels: Sequence[int] | None = None,
    moves: int | None = None,
    episodes: int | None = None,
    seed: int = 0,
    *,
    support: float = SUPPORT,
    confidence: float = CONFIDENCE,
    then: str | None = None,
    tolerance: float = 0,
    redundant: bool = False,
    watch: Callable[[Episode], object] = lambda episode: None,
) -> Mined:
    """Association rules and endings, from a trace, a file of one, a log, or random play of a game.

    A game is played on `levels`, by default its first three, for 10,000 moves unless a limit is given.
    `then` keeps to the effects that have its words. `tolerance` is how often an ending may be refuted
    for each time that it was right. `redundant` gives every split of every frequent set.
    """
    check_shares(support=support, confidence=confidence, tolerance=tolerance)
    if min(moves or 0, episodes or 0) < 0:
        raise InputError("neither moves nor episodes can be negative")
    if isinstance(source, Trace) or is_recording(source):
        if (levels, moves, episodes) != (None, None, None):
            raise InputError("a trace is mined whole; levels, moves and episodes are for playing a game")
        ticks = _recorded(source, watch)
    else:
        world = make(source)
        chosen = split_levels(world)[0] if levels is None else levels
        played = random_episodes(world, chosen, MOVES if moves is episodes is None else moves, episodes, seed)
        ticks = Transactions.of_episodes(_watched(played, watch), world.actions)
    return mine_transactions(ticks, support, confidence, then, tolerance, redundant)
