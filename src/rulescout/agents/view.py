"""What a learning agent is handed in place of a world."""

import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from weakref import WeakKeyDictionary, ref

from rulescout.core import limits
from rulescout.core.errors import InputError
from rulescout.core.interrupts import uninterrupted
from rulescout.core.observation import Observation
from rulescout.core.trace import Episode, Trace
from rulescout.core.vocabulary import Vocabulary
from rulescout.core.world import World, check_levels
from rulescout.vision.avatar import Spotter
from rulescout.vision.covers import Covers

# An episode of a game that has no end of its own is cut off here.
LONGEST_EPISODE = 10_000
_SEEDS = 2**32  # Many games take no larger seed.


class OutOfMovesError(Exception):
    """An agent tried a move beyond its budget."""


class OverrunError(OutOfMovesError):
    """The level has bred too many objects, so the episode is over. Another may be begun."""


def is_overrun(first: Observation, seen: Observation) -> bool:
    """Whether an episode must be left, lest a game that spawns without end fill memory. If so, say so."""
    if len(seen.table) <= 2 * len(first.table) + limits.EPISODE_GROWTH:
        return False
    more = f"{limits.EPISODE_GROWTH:,} more objects than twice what they began with"
    warnings.warn(f"the game spawns without end, so episodes are left once they have {more}", stacklevel=1)
    return True


class Referee:
    """The owner's side: it holds the world, chooses the seeds, counts the moves and keeps the trace."""

    def __init__(
        self,
        world: World,
        levels: Sequence[int],
        moves: int | None,
        first_seed: int,
        stride: int = 1,
        forms: Sequence[str] = (),
        ground: Sequence[str] = (),
    ) -> None:
        """Each episode's seed is `stride` on from the one before.

        Where the world names no avatar, it is what has one of these `forms`, or else what the moves show.
        Such a world may be a flat grid, so its `ground` is kept in view under whatever stands on it.
        """
        check_levels(world, levels)
        self.trace = Trace(tuple(world.actions))
        self.moves, self._overrun = 0, False
        self._world, self._budget, self._seed, self._stride = world, moves, first_seed, stride
        self._levels, self._vocabulary = tuple(levels), Vocabulary()
        self._spotter, self._covers = Spotter(forms), Covers(ground)
        self.view = View(self.trace.actions, self._levels)
        _REFEREES[self.view] = ref(self)

    def _shown(self, seen: Observation, tick: int) -> Observation:
        """The referee keeps the clock, so that a world need not."""
        if not isinstance(seen, Observation):
            raise InputError(
                f"a World's reset and step must return an Observation, not a {type(seen).__name__}"
            )
        seen = self._vocabulary.translate(seen if seen.tick == tick else replace(seen, tick=tick))
        return seen if seen.avatar is not None or self._spotter.told else self._covers.uncover(seen)

    def _reset(self, level: int) -> Observation:
        if level not in self._levels:
            raise InputError(f"level {level} is not among those open to the agent")
        seed, self._seed = self._seed, (self._seed + self._stride) % _SEEDS
        seen = self._spotter.mark(self._shown(self._world.reset(level, seed), 0))
        self.trace.episodes.append(Episode(level, seed, [seen]))
        self._overrun = False
        return seen

    def _step(self, action: str) -> Observation:
        if self.moves == self._budget:
            raise OutOfMovesError
        if self._overrun:
            raise OverrunError
        episode = self.trace.episodes[-1]
        seen = self._shown(self._world.step(action), len(episode.observations))
        if is_overrun(episode.observations[0], seen):
            self.moves, self._overrun = self.moves + 1, True
            raise OverrunError
        unknown = not self._spotter.forms
        seen = self._spotter.mark(seen, episode.observations[-1], action)
        with uninterrupted():  # Ctrl-C must not part an observation from its action.
            episode.observations.append(seen)
            episode.actions.append(action)
            self.moves += 1
        if unknown and self._spotter.forms:
            self.trace.episodes[:] = map(Spotter(self._spotter.forms).marked, self.trace.episodes)
        return seen


class View:
    """Buttons, levels and observations. It holds no reference that leads to the world."""

    __slots__ = ("__weakref__", "actions", "levels")

    def __init__(self, actions: tuple[str, ...], levels: tuple[int, ...]) -> None:
        self.actions, self.levels = actions, levels

    def reset(self, level: int) -> Observation:
        return _referee_of(self)._reset(level)

    def step(self, action: str) -> Observation:
        return _referee_of(self)._step(action)


_REFEREES: WeakKeyDictionary[View, ref[Referee]] = WeakKeyDictionary()


def _referee_of(view: View) -> Referee:
    referee = _REFEREES[view]()
    if referee is None:
        raise OutOfMovesError
    return referee


def refereed(
    world: World,
    level: int,
    seed: int,
    player: Callable[[View], object],
    forms: Sequence[str] = (),
    ground: Sequence[str] = (),
) -> Episode:
    """The one episode that `player` plays through a view."""
    referee = Referee(world, [level], LONGEST_EPISODE, seed, forms=forms, ground=ground)
    with suppress(OutOfMovesError):
        player(referee.view)
    return referee.trace.episodes[0]
