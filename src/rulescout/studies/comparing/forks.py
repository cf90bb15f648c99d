"""The same seeds and moves in two builds, and the first move at which they part."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtr

from rulescout.core.observation import KIND, Observation, X
from rulescout.core.trace import Episode
from rulescout.core.world import World
from rulescout.rules.model import holdings
from rulescout.studies.replays import rerun
from rulescout.studies.standard import spread_seed

_WEIGHTS = np.array([1 << 42, 1 << 21, 1_000_000_007, 998_244_353], np.int64)
# Luck alone splits so many runs of each build perfectly once in a million times, at the most.
_REPEATS = 10
_MOST_CONTROLS, _LUCK = 40, 1e-4


class Script(NamedTuple):
    level: int
    seed: int
    actions: Sequence[str]

    @classmethod
    def of(cls, episode: Episode) -> "Script":
        return cls(episode.level, episode.seed, episode.actions)


def run(world: World, script: Script) -> Iterator[Observation]:
    yield (seen := world.reset(script.level, script.seed))
    for action in script.actions:
        if seen.outcome != "running":
            return
        yield (seen := world.step(action))


@lru_cache(64)
def _codes(kinds: tuple[str, ...]) -> NDArray[np.int64]:
    return np.array([crc32(kind.encode(errors="replace")) * 0x7FFFFFFF for kind in kinds], np.int64)


def _look(seen: Observation) -> Hashable:
    """All that is shown, but for the ids, which one more hidden object would shift."""
    objects = seen.table[:, X:] @ _WEIGHTS + _codes(seen.kinds)[seen.table[:, KIND]]
    objects.sort()
    held = frozenset(item for item in seen.resources.items() if item[1])
    return (
        objects.tobytes(),
        seen.width,
        seen.height,
        seen.facing,
        seen.health,
        held,
        seen.score,
        seen.outcome,
    )


def parting(one: Iterator[Observation], other: Iterator[Observation]) -> tuple[int, bool]:
    """How many observations agree, and whether one then differs. The runs may share a world."""
    looks = list(map(_look, one))
    agreed = next(
        (n for n, (look, seen) in enumerate(zip(looks, other, strict=False)) if look != _look(seen)), None
    )
    return (len(looks), False) if agreed is None else (agreed, True)


def state_facts(seen: Observation) -> set[tuple[Hashable, ...]]:
    """Each begins with its sort and with what it is about."""
    facts: set[tuple[Hashable, ...]] = {("place", *thing[1:]) for thing in seen.objects}
    facts |= {("count", *item) for item in Counter(thing.kind for thing in seen.objects).items()}
    facts |= {("held", *item) for item in holdings(seen).items() if item[1]}
    screen = "screen", "", seen.width, seen.height
    return facts | {
        ("score", "", seen.score),
        ("outcome", "", seen.outcome),
        ("facing", "", seen.facing),
        screen,
    }


@dataclass(frozen=True, eq=False)
class Fork:
    """The builds agree until the last move of the script, or differ from the start if it has none."""

    builds: tuple[World, World]
    script: Script
    forms: Sequence[str]

    @cached_property
    def episodes(self) -> tuple[Episode, Episode]:
        old, new = (rerun(build, *self.script, self.forms) for build in self.builds)
        return old, new

    @cached_property
    def differences(self) -> set[tuple[Hashable, ...]]:
        old, new = (state_facts(episode.observations[-1]) for episode in self.episodes)
        return old ^ new

    @cached_property
    def subjects(self) -> frozenset[tuple[Hashable, ...]]:
        return frozenset(fact[:2] for fact in self.differences)

    @cached_property
    def is_certain(self) -> bool:
        """Whether something holds here in one build under every fresh seed, and in the other under none."""
        suspected, held = set(self.differences), state_facts(self.episodes[0].observations[-1])
        for repeat in range(2 * _REPEATS):
            is_new, seed = repeat % 2, spread_seed(self.script.seed % 1000, 500 + repeat)
            seen = list(run(self.builds[is_new], self.script._replace(seed=seed)))
            facts = state_facts(seen[-1])
            suspected = {fact for fact in suspected if (fact in facts) == ((fact in held) != is_new)}
            if not suspected or len(seen) <= len(self.script.actions):
                return False
        return True


class Pairing:
    def __init__(self, old: World, new: World) -> None:
        self.builds = old, new
        self.forms: Sequence[str] = ()
        self.forks: list[Fork] = []
        self.scripts: list[tuple[Script, int, bool]] = []
        """Each with how many observations agreed, and whether one then differed."""
        self.moves = 0

    def play(self, script: Script) -> int:
        """Returns how many moves the builds agreed for."""
        agreed, parted = parting(run(self.builds[0], script), run(self.builds[1], script))
        self.scripts.append((script, agreed, parted))
        self.moves += agreed - (not parted)
        if parted:
            self.forks.append(Fork(self.builds, script._replace(actions=script.actions[:agreed]), self.forms))
        return agreed - 1

    def shares_dice(self) -> bool:
        """Whether the builds have the same luck under the same seed, so that any fork shows a change.

        If so, they stay together for longer than the old build does with itself under another seed.
        """
        old, longer, shorter = self.builds[0], 0, 0
        for number, (script, agreed, parted) in enumerate(sorted(self.scripts, key=lambda one: one[0].seed)):
            if number >= _MOST_CONTROLS and longer < shorter + 5:
                break
            script = script._replace(actions=script.actions[: agreed + 1])
            # Some generators begin alike from neighbouring seeds, so one control is a neighbour.
            seeds = script.seed + 1, spread_seed(number, 900)
            controls = [parting(run(old, script), run(old, script._replace(seed=seed))) for seed in seeds]
            longer += all(differs and length + 2 < agreed for length, differs in controls)
            shorter += (
                parted
                and all(length >= agreed for length, differs in controls)
                and any(differs for _, differs in controls)
            )
            if longer and bdtr(shorter, longer + shorter, 0.5) < _LUCK:
                return True
        return False
