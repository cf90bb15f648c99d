"""The course of a playtest."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from operator import index

from rulescout.agents.strategies.learned.steps import outline, reasons_from, survey_of
from rulescout.agents.view import LONGEST_EPISODE
from rulescout.core.errors import InputError
from rulescout.core.files import name_of
from rulescout.core.observation import Observation
from rulescout.core.trace import Episode, Trace
from rulescout.core.world import World, check_levels
from rulescout.plan.exhaustive import Graph
from rulescout.rules.printer import name
from rulescout.rules.rulebook import Rulebook
from rulescout.studies.lessons import Lesson, learn
from rulescout.studies.planning import Planning
from rulescout.studies.playtesting.graphs import Shape
from rulescout.studies.playtesting.loops import SHOWN_LAPS, Loop, find_loop, glimpsed
from rulescout.studies.playtesting.mechanics import Mechanics
from rulescout.studies.playtesting.players import Coroner, attempt, errands, until
from rulescout.studies.playtesting.results import PLAYERS, Finding, LevelTest, Playtest, Rate
from rulescout.studies.playtesting.searches import (
    STEPS,
    TrueLevel,
    cause_in_words,
    imagine,
    is_provable,
    proof_in_words,
)
from rulescout.studies.playtesting.traps import fallen_into, find_traps
from rulescout.studies.replays import rerun
from rulescout.studies.standard import spread_seed
from rulescout.studies.wording import listing
from rulescout.worlds.make import Game, make

Tell = Callable[[str], None]

_LESSON_MOVES = 3000
# For each player on each level: the most episodes, and the moves after which it starts no third.
_ROUNDS = {"strong": (5, 400), "weak": (8, 400), "random": (30, 3000)}
# An episode is given up after so many times the moves of the shortest win, within these bounds.
_PATIENCE, _SHORTEST_TRY, _LONGEST_TRY = 4, 200, 2100
# A level that nobody has won gets this many times the usual search.
_LAST_EFFORT = 25
_PLANNER_STEPS, _PLANNER_MOVES = 5000, 600


class _Level:
    """The work on one level."""

    def __init__(self, world: World, level: int, seed: int, effort: int) -> None:
        self._world, self._level, self._seed, self._effort = world, level, seed, effort
        self._truth = TrueLevel(world, level, STEPS * effort) if is_provable(world) else None
        self._forms: Sequence[str] = ()
        self._traps: list[list[str]] = []
        self._loops: list[Loop] = []
        self.test = LevelTest(level, self._play(seed, []).observations[0])

    def _play(self, seed: int, actions: list[str]) -> Episode:
        return rerun(self._world, self._level, seed, actions, self._forms)

    def _offer(self, episode: Episode | None) -> None:
        best = self.test.win
        if episode and episode.won and (best is None or len(episode.actions) < len(best.actions)):
            self.test.win = episode

    def _read(self, graph: Graph) -> None:
        """Take what is wanted from a graph, which is too large to keep."""
        shape = Shape(graph)
        self._traps = list(islice(shape.traps(), 12))
        self._loops = [Loop(self._seed, way, lap, SHOWN_LAPS) for way, lap in islice(shape.loops(), 3)]
        if graph.win:
            self._offer(self._play(self._seed, graph.win))

    def _disprove(self, graph: Graph | None) -> None:
        if graph and graph.hopeless:
            self.test.proof, self.test.cause = proof_in_words(graph), cause_in_words(graph, self.test.start)

    def search(self) -> None:
        """Ask the true model, if there is one."""
        if truth := self._truth:
            graph = truth.chart(thorough=True)
            self._read(graph)
            self._disprove(graph)
            self.test.least = graph.least
            if not self.test.is_shortest and not graph.hopeless:
                self._offer(truth.win(self._seed, 1 if graph.widest > 1 or graph.maze.ignored else 5))

    def _rounds(self, player: str, rules: Rulebook) -> Iterator[Episode]:
        episodes, moves = (self._effort * amount for amount in _ROUNDS[player])
        for number in range(episodes):
            if moves <= 0 and number >= 2:
                return
            win = self.test.win
            most = max(_SHORTEST_TRY, _PATIENCE * len(win.actions)) if win else _LONGEST_TRY
            if not win and (player != "strong" or number):
                most //= 4
            seed = spread_seed(self._seed, number)
            yield (
                episode := attempt(player, self._world, rules, self._level, seed, min(most, LONGEST_EPISODE))
            )
            self._offer(episode)
            moves -= len(episode.actions)

    def play(self, rules: Rulebook, lesson: Sequence[Episode]) -> None:
        test, self._forms, played = self.test, rules.players, {}
        for episode in lesson:
            self._offer(episode)
        if not self._truth and rules.players:
            test.start = self._play(self._seed, []).observations[0]
            self._imagine(rules)
        for player in reversed(PLAYERS):
            able = player == "random" or (rules.players and not test.proof)
            played[player] = list(self._rounds(player, rules)) if able else []
            if player == "strong" and test.verdict == "unknown":
                self._persist()
        test.rates = {p: Rate(sum(e.won for e in played[p]), len(played[p])) for p in PLAYERS}
        episodes = list(chain(*played.values()))
        if self._truth and test.win and not test.is_shortest:
            self._offer(self._truth.shortened(test.win))
        self._conclude(rules, episodes)
        test.deaths, deadliest = Coroner(rules, self._world.actions).inquest(episodes)
        test.findings += deadliest + self._find_traps(played["random"])
        test.findings += find_loop(chain(self._loops, glimpsed([*episodes, *lesson])), self._play)

    def _imagine(self, rules: Rulebook) -> None:
        graph = imagine(rules, self._world.actions, self.test.start, STEPS * self._effort)
        self._read(graph)
        if not (graph.win and survey_of(rules, self.test.start).calm):
            self._traps = []

    def _persist(self) -> None:
        """Nobody has won, so search harder, for a proof and for a win."""
        if not (truth := self._truth):
            return
        self._disprove(truth.disproof(_LAST_EFFORT))
        if not self.test.proof:
            self._offer(truth.win(self._seed + 1, _LAST_EFFORT))
        if self.test.verdict == "unknown":
            planning, watch = Planning("patient", True, _PLANNER_STEPS), until(_PLANNER_MOVES * self._effort)
            self._offer(planning.play(self._world, Rulebook(), self._level, self._seed, lambda _: watch()))

    def _conclude(self, rules: Rulebook, episodes: Sequence[Episode]) -> None:
        test = self.test
        if win := test.win:
            # Whoever found it, a win counts only if it repeats from a fresh start.
            if self._play(win.seed, win.actions).won:
                test.proof = test.cause = None
                test.findings.append(Finding("win", test.words.capitalize(), win))
                return
            test.win, test.cause = None, "it was won once, but the same seed and moves did not win again"
        elif not test.proof:
            test.cause = _suggestion(rules, test.start)
        best = max(episodes, key=lambda episode: (episode.score, len(episode.actions)))
        test.findings.append(Finding("attempt", f"The best attempt, with a score of {best.score:g}", best))

    def _find_traps(self, wanderings: Sequence[Episode]) -> list[Finding]:
        if not self.test.win:
            return []
        truth, candidates = self._truth, map(partial(self._play, self._seed), self._traps)
        found = find_traps(candidates, truth.is_lost if truth else None)
        if truth and not found and not self.test.is_shortest:
            return find_traps(fallen_into(truth, wanderings[:2]), truth.is_lost)
        return found


def _suggestion(rules: Rulebook, start: Observation) -> str:
    way = outline("", rules, reasons_from(rules, [start])) if rules.players else None
    if way is None:
        return "nobody won, and the learned rules show no way to win"
    survey = survey_of(rules, start)
    aim = survey.aim(rules)
    far = [name(kind) for kind in rules.kinds if aim and kind in aim.touched and not survey.reachable(kind)]
    return f"the learned rules say: {way.summary}; but " + (
        f"{listing(far)} seems out of reach" if far else "nobody won"
    )


def _round_out(found: Playtest, world: World, seed: int) -> None:
    """A mechanic that scout never met is just what a maker should hear of."""
    hopeful = [test.level for test in found.levels if not test.proof]
    episodes = list(errands(world, found.rulebook, hopeful, seed))
    if episodes:
        found.lesson += episodes
        found.rulebook = learn(Trace(tuple(world.actions), found.lesson))


def playtest(
    game: Game,
    levels: Sequence[int] | None = None,
    seed: int = 0,
    effort: int = 1,
    tell: Tell = lambda doing: None,
) -> Playtest:
    """Test some levels, by default all. `effort` multiplies every budget, and `tell` hears of each stage."""
    start, world = time.process_time(), make(game)
    chosen = tuple(world.levels if levels is None else map(index, levels))
    check_levels(world, chosen)
    if effort < 1 or seed < 0:
        raise InputError("the effort must be at least 1, and the seed at least 0")
    works = []
    for level in chosen:
        tell(f"Searching level {level}")
        works.append(_Level(world, level, index(seed), index(effort)))
        works[-1].search()
    found = Playtest(name_of(game), [work.test for work in works])
    tell("Learning the rules")
    hopeful = [test.level for test in found.levels if not test.proof]
    lesson = Lesson(world, hopeful or chosen, _LESSON_MOVES * effort // (1 if hopeful else 4), seed)
    try:
        found.rulebook = lesson.run()
    except InputError as error:
        found.notes.append(f"The rules could not be learned, so scout did not play: {error}")
    found.lesson = list(lesson.referee.trace.episodes)
    if found.rulebook.untested:
        _round_out(found, world, seed)
    if not is_provable(world):
        found.notes.append("This game is a black box, so no level can be proved impossible.")
    mechanics = Mechanics(world, found.rulebook)
    for work, test in zip(works, found.levels, strict=True):
        tell(f"Playing level {test.level}")
        work.play(found.rulebook, [episode for episode in found.lesson if episode.level == test.level])
        if test.win and found.rulebook.players:
            test.findings += mechanics.examine(test.win)
    found.never_needed, found.seconds = mechanics.never_needed, time.process_time() - start
    return found
