"""Random play, which both papers learn from."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import count, cycle, islice
from random import Random

from rulescout.agents.view import OutOfMovesError, View
from rulescout.core.trace import Episode, Trace


def random_moves(actions: Sequence[str], seed: int, most: int | None = None) -> Iterator[str]:
    random = Random(seed)
    return (random.choice(actions) for _ in islice(count(), most))


def played(view: View, level: int, seed: int, most: int | None, choose: Callable[[Episode], str]) -> Episode:
    """An episode of at most so many moves, or as far as the view lets it go."""
    episode = Episode(level, seed, [seen := view.reset(level)])
    with suppress(OutOfMovesError):
        while seen.outcome == "running" and len(episode.actions) != most:
            episode.observations.append(seen := view.step(action := choose(episode)))
            episode.actions.append(action)
    return episode


def roam(view: View, moves: int, seed: int) -> Trace:
    """Make `moves` random moves, going round the levels. No episode takes more than one level's share."""
    trace, drawn, left = Trace(view.actions), random_moves(view.actions, seed), moves
    levels, share = cycle(view.levels), -(-moves // len(view.levels))
    while left:
        episode = played(view, next(levels), seed, min(left, share), lambda _: next(drawn))
        trace.episodes.append(episode)
        left -= max(1, len(episode.actions))
    return trace
