"""Comparing two builds by playing them. Neither's description is read to find a change in its rules."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import chain, cycle, islice

from rulescout.agents.chance import random_moves
from rulescout.agents.experiments import SURVIVE
from rulescout.core.errors import InputError
from rulescout.core.observation import Observation
from rulescout.core.trace import Episode, Trace
from rulescout.core.world import World
from rulescout.rules.printer import name
from rulescout.rules.rulebook import Rulebook
from rulescout.studies.comparing.forks import Fork, Pairing, Script
from rulescout.studies.comparing.habits import changed_habits
from rulescout.studies.comparing.levels import changed_layouts, changed_win, guessed, prospect
from rulescout.studies.comparing.naming import Naming
from rulescout.studies.comparing.results import Change, Comparison
from rulescout.studies.comparing.trials import Court
from rulescout.studies.foresight import Moment, telling_first
from rulescout.studies.lessons import Lesson, learn
from rulescout.studies.playtesting.players import attempt, errands
from rulescout.studies.playtesting.searches import is_provable
from rulescout.studies.replays import rerun
from rulescout.studies.standard import spread_seed

# Budgets in moves, at an effort of 1.
_LESSON, _SECOND_LESSON, _WANDERING, _HABITS = 4000, 1500, 12_000, 9000
_LONGEST, _OUTLAST = 2100, 1100
_FORKS_LEARNED, _AFTERMATH, _HABIT_EPISODES = 6, 10, 50


class _Common:
    """A build with only the buttons that the other has too. It counts its moves."""

    def __init__(self, world: World, actions: Sequence[str]) -> None:
        self._world, self.actions, self.levels = world, actions, world.levels
        self.moves = 0

    def reset(self, level: int = 0, seed: int = 0) -> Observation:
        return self._world.reset(level, seed)

    def step(self, action: str) -> Observation:
        self.moves += 1
        return self._world.step(action)


class Builds:
    def __init__(
        self,
        old: World,
        new: World,
        levels: Sequence[int] | None,
        seed: int,
        effort: int,
        tell: Callable[[str], None],
    ) -> None:
        self._worlds, self._seed, self._effort, self._tell = (old, new), seed, effort, tell
        self._asked = sorted({*old.levels, *new.levels}) if levels is None else levels
        self._levels = [level for level in self._asked if level in old.levels and level in new.levels]
        self._actions = [action for action in old.actions if action in new.actions]
        if not self._levels or not self._actions:
            raise InputError("the builds have no level or no button in common, so they cannot be compared")
        self._builds = _Common(old, self._actions), _Common(new, self._actions)
        self._pairing = Pairing(*self._builds)
        self._found = Comparison()
        self._lessons: list[Episode] = []
        self._won: tuple[set[int], set[int]] = set(), set()

    def compare(self) -> Comparison:
        changes, pairing = self._found.changes, self._pairing
        changes += self._changed_menus()
        self._tell("Experimenting in the old build")
        rules = self._learn(0, _LESSON)
        self._tell("Making the same moves in both builds")
        for episode in errands(pairing.builds[0], rules, self._levels, self._seed):
            self._note(0, episode)
        self._wander(rules)
        prospects = {
            n: [prospect(w, n, self._seed, self._effort) for w in self._worlds] for n in self._levels
        }
        for win in (one.win for both in prospects.values() for one in both if one.win):
            if set(win.actions) <= set(self._actions):
                pairing.play(Script.of(win))
        layouts = list(changed_layouts(pairing.forks))
        if pairing.forks:
            self._tell("Experimenting in the new build")
            books = rules, self._learn(1, _SECOND_LESSON)
            changes += self._changed_rules() + layouts
            if changes and not all(map(is_provable, self._worlds)):
                sides = list(zip(pairing.builds, books, strict=True))
                prospects = {n: [guessed(*side, n, self._seed) for side in sides] for n in self._levels}
        for level, (old, new) in prospects.items():
            changes += filter(
                None, [changed_win(level, old, new, level in self._won[0], level in self._won[1])]
            )
        self._found.moves = self._builds[1].moves
        return self._found

    def _changed_menus(self) -> Iterator[Change]:
        old, new = self._worlds
        for one, other, verb in ((old, new, "is gone"), (new, old, "is new")):
            yield from (
                Change("buttons", f"the button {name(a)} {verb}")
                for a in one.actions
                if a not in other.actions
            )
            lone = (level for level in self._asked if level in one.levels and level not in other.levels)
            yield from (Change("level", f"level {level} {verb}") for level in lone)

    def _learn(self, side: int, moves: int) -> Rulebook:
        """Let scout experiment in one build, and repeat all that it did in the other."""
        lesson = Lesson(self._pairing.builds[side], self._levels, moves * self._effort, self._seed + side)
        try:
            lesson.run()
        except InputError as error:
            note = f"The rules could not be learned, so changes are told only as they were seen: {error}"
            self._found.notes += [note] * (note not in self._found.notes)
        self._pairing.forms = self._pairing.forms or lesson.rulebook.players
        for episode in lesson.referee.trace.episodes:
            self._note(side, episode)
        return lesson.rulebook

    def _note(self, side: int, episode: Episode) -> None:
        self._lessons.append(episode)
        self._pairing.play(Script.of(episode))
        if episode.won:
            self._won[side].add(episode.level)

    def _random_scripts(self, first: int, longest: int, levels: Sequence[int] = ()) -> Iterator[Script]:
        for number, level in enumerate(cycle(levels or self._levels), first):
            seed = spread_seed(self._seed, number)
            yield Script(level, seed, list(random_moves(self._actions, seed, longest)))

    def _wander(self, rules: Rulebook) -> None:
        """Random play finds what scout avoids, and long play finds time limits."""
        pairing, longest = self._pairing, 0
        enough = pairing.moves + _WANDERING * self._effort
        for number, script in enumerate(self._random_scripts(0, 300)):
            pairing.play(script)
            if number >= len(self._levels) and (pairing.moves >= enough or number >= 150 * self._effort):
                break
        for level in self._levels[:5]:
            idle = Script(level, spread_seed(self._seed, 999), self._actions[-1:] * _LONGEST)
            longest = max(longest, pairing.play(idle))
        if rules.players and longest < _OUTLAST and not pairing.forks:
            level, seed = self._levels[0], spread_seed(self._seed, 998)
            pairing.play(
                Script.of(
                    attempt("strong", pairing.builds[0], SURVIVE.supposed(rules), level, seed, _OUTLAST)
                )
            )

    def _traces(self, groups: Sequence[Sequence[Fork]]) -> list[Trace]:
        """The same moves in each build, so that the two rulebooks differ as little as luck allows."""
        scripts, left = [], _LESSON * self._effort
        for episode in sorted(self._lessons, key=lambda episode: len(episode.actions)):
            scripts.append(Script(episode.level, episode.seed, episode.actions[:left]))
            if (left := left - len(episode.actions)) <= 0:
                break
        for fork in chain(*(group[:_FORKS_LEARNED] for group in groups[:8])):
            more = random_moves(self._actions, fork.script.seed, _AFTERMATH)
            scripts.append(fork.script._replace(actions=[*fork.script.actions, *more]))
        forms, actions = self._pairing.forms, tuple(self._actions)
        return [
            Trace(actions, [rerun(b, *script, forms) for script in scripts]) for b in self._pairing.builds
        ]

    def _changed_rules(self) -> list[Change]:
        pairing, alike = self._pairing, defaultdict(list)
        for fork in sorted(pairing.forks, key=lambda fork: len(fork.script.actions)):
            if fork.script.actions:
                alike[fork.subjects].append(fork)
        groups = sorted(alike.values(), key=len, reverse=True)
        shared = bool(groups) and pairing.shares_dice()
        self._tell("Learning the rules of both")
        traces, books = self._traces(groups), [Rulebook(), Rulebook()]
        with suppress(InputError):  # A note has said so.
            books = [learn(trace) for trace in traces]
        court = Court(pairing, books[0], books[1], self._actions)
        naming = Naming(court, shared)
        self._tell("Testing each suspected change")
        naming.name_forks(groups)

        @cache
        def pool(side: int) -> list[Moment]:
            return telling_first(m for episode in traces[side].episodes for m in court.moments(episode, side))

        for suspect in naming.untried():
            if evidence := court.trial(suspect, pool, self._seed):
                naming.convict(suspect, evidence)
        if length := naming.habit_moves:
            count = self._effort * max(_HABIT_EPISODES, _HABITS // length)
            scripts = islice(self._random_scripts(5000, length, naming.habit_levels), count)
            naming.add_habits(changed_habits(pairing.builds, scripts))
        changes = naming.changes()
        if groups and not changes:
            self._found.notes.append(
                "Under one seed the builds have different luck, so they were compared by statistics."
            )
        return changes
