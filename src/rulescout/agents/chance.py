"""Random play, which both papers learn from."""

from collections.abc import Iterator
from itertools import cycle
from random import Random

from rulescout.agents.view import View
from rulescout.core.trace import Episode, Trace


def roam(view: View, moves: int, seed: int) -> Trace:
    """Make `moves` random moves, going round the levels. No episode takes more than one level's share."""
    trace, random, left = Trace(view.actions), Random(seed), moves
    levels: Iterator[int] = cycle(view.levels)
    while left:
        episode = Episode(level := next(levels), seed, [seen := view.reset(level)])
        for _ in range(min(left, -(-moves // len(view.levels)))):
            episode.actions.append(action := random.choice(view.actions))
            episode.observations.append(seen := view.step(action))
            if seen.outcome != "running":
                break
        trace.episodes.append(episode)
        left -= len(episode.actions)
    return trace
