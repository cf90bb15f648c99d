"""A study: the check of its inputs, its settings, and the order of its work."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any
from warnings import warn

from rulescout.core.errors import InputError
from rulescout.core.files import name_of
from rulescout.studies.evaluating.dispatch import Dispatch
from rulescout.studies.evaluating.journal import Journal
from rulescout.studies.evaluating.parcels import AGENTS, pack_agents, pack_game
from rulescout.studies.evaluating.results import Diagnosis, Entry, Episode, Lesson, Note, Result
from rulescout.studies.evaluating.runs import Run
from rulescout.studies.evaluating.tasks import CheckAgent, CheckGame, Learn, Outline, Pairing, Play, Rehearse
from rulescout.studies.planning import Planning
from rulescout.studies.standard import EPISODES, MOVES
from rulescout.studies.workers.errands import Limits, Runner, code_of
from rulescout.studies.workers.local import Local
from rulescout.worlds.folders import games_in
from rulescout.worlds.make import is_rulesheet

# A lesson cannot be split and may be long, so it starts this many runs a worker ahead of the tests.
_LEAD = 8
_USUAL_LEVELS = 3, 4


@dataclass(frozen=True)
class Design:
    """What a study is asked to do."""

    games: Sequence[str]
    agents: Sequence[str] = ("scout",)
    runs: range = range(1)
    moves: int = MOVES
    episodes: int = EPISODES
    planning: Planning = field(default_factory=Planning)
    levels: Sequence[int] | None = None
    """Those to test on, by default the ones not learned on."""
    attachments: Sequence[Path] = ()
    diagnosing: bool = True

    def __post_init__(self) -> None:
        if not (self.games and self.agents and self.runs) or min(self.moves, self.episodes) < 1:
            raise InputError("a study needs at least one game, agent, run, move and episode")
        if self.runs[0] < 0:
            raise InputError(f"a seed cannot be negative, as {self.runs[0]} is")


def _labelled(names: Iterable[str], short: Callable[[str], str]) -> dict[str, str]:
    """By label: each name's short form, or the whole name where that would be ambiguous."""
    shorts = {name: short(name) for name in names}
    uses = Counter(shorts.values())
    return {label if uses[label] == 1 else name: name for name, label in shorts.items()}


def _class_of(agent: str) -> str:
    name = agent.rpartition(":")[2]
    return agent if name in AGENTS else name


def _runner(jobs: int | None, scheduler: str | None) -> Runner:
    if jobs is not None and jobs < 1:
        raise InputError(f"jobs must be at least 1, not {jobs}")
    if scheduler is None:
        return Local(jobs)
    from rulescout.studies.workers.cluster import Cluster

    return Cluster(scheduler, jobs)


class Study:
    """Making one checks the inputs. Close it to end its workers."""

    def __init__(
        self, design: Design, limits: Limits, jobs: int | None = None, scheduler: str | None = None
    ) -> None:
        self._design, self._local, self._said = design, scheduler is None, set[str]()
        packed = pack_agents(design.agents, design.attachments)
        self._agents = {label: packed[name] for label, name in _labelled(packed, _class_of).items()}
        if "scout" not in self._agents and design.planning != Planning():
            agent = next(iter(self._agents))
            reason = "does not plan" if agent == "random" else "has a search of its own"
            raise InputError(f"the {agent} agent {reason}, so it takes no planner, model or budget")
        names = _labelled(games_in(design.games), name_of)
        self._games = {label: pack_game(name) for label, name in names.items()}
        guests = any(agent.member for agent in self._agents.values())
        private = guests or not all(game.files for game in self._games.values())
        self._runner = _runner(jobs, scheduler)
        self._dispatch = Dispatch(self._runner, limits, private, {"rulescout": code_of("rulescout")})
        try:
            self._levels, self._broken = self._check()
        except BaseException:
            self.close()
            raise
        self.runs = list(self._runs())
        self.learned = self.played = 0
        """How many lessons and test episodes are done."""

    def close(self) -> None:
        self._runner.close()

    def _say(self, text: str) -> None:
        if text not in self._said:
            self._said.add(text)
            warn(text, stacklevel=2)

    def _check(self) -> tuple[dict[str, Sequence[int]], dict[str, str]]:
        """Each game's test levels, and the cause for each that crashes as it is made."""
        design = self._design
        learned = not set(self._agents) <= {"random", *["scout"] * design.planning.true_model}
        for label, agent in self._agents.items():
            if agent.member:
                self._dispatch.add(CheckAgent(agent), ("agent", label))
        for label, game in self._games.items():
            self._dispatch.add(CheckGame(game, design.planning, design.levels, learned), ("game", label))
        replies = {owner: reply for _, owner, reply in self._dispatch.replies(self._say)}
        for label in self._agents:
            if (reply := replies.get(("agent", label))) and reply.error:
                raise InputError(f"the agent {label} cannot be loaded: {reply.error}")
        levels, broken = dict[str, Sequence[int]](), dict[str, str]()
        for label, game in self._games.items():
            reply = replies["game", label]
            usual = (0,) if is_rulesheet(game.name) else _USUAL_LEVELS
            outline = reply.value or Outline(tuple(design.levels or usual))
            if outline.fault:
                raise InputError(outline.fault)
            levels[label] = outline.levels
            broken |= {label: f"while starting: {reply.error}"} if reply.error else {}
        for reply in replies.values():
            self._dispatch.needs.update(reply.value.needs if reply.value else ())
            for note in reply.notes:
                self._say(note)
        return levels, broken

    def _runs(self) -> Iterator[Run]:
        design, planning = self._design, self._design.planning
        for game, levels in self._levels.items():
            for agent in self._agents:
                pairing = Pairing(self._games[game], self._agents[agent], planning)
                how = (planning.planner, planning.true_model) if agent == "scout" else (None, False)
                for run in design.runs:
                    blank = Result(game, agent, run, *how)
                    yield Run(pairing, blank, levels, design.moves, design.episodes, design.diagnosing)

    @property
    def settings(self) -> Mapping[str, Any]:
        """All that decides the results."""
        design = self._design
        return {
            "source code": dict(sorted(self._dispatch.needs.items())),
            "games": {label: game.digest for label, game in self._games.items()},
            "agents": {label: agent.digest for label, agent in self._agents.items()},
            "levels": self._levels,
            "seed": design.runs[0],
            "runs": len(design.runs),
            "moves": design.moves,
            "episodes": design.episodes,
            **asdict(design.planning),
        }

    def compile(self) -> None:
        """Once here, and not in each worker at the same time."""
        built_in = any(not agent.member for agent in self._agents.values())
        if self._local and built_in and not all(is_rulesheet(game.name) for game in self._games.values()):
            from rulescout.studies.warmup import compile_kernels

            compile_kernels()

    def resume(self, journal: Journal) -> None:
        """Take over what the journal holds."""
        runs = {run.name: run for run in self.runs}
        for entry in journal.earlier:
            if isinstance(entry, Lesson | Episode | Diagnosis):
                name = entry.run if isinstance(entry, Diagnosis) else entry.result.run_name
                if name in runs:
                    runs[name].know(entry)
        self.learned = sum(run.lesson is not None for run in self.runs)
        self.played = sum(run.played for run in self.runs)

    def results(self, journal: Journal, watch: Callable[[], object] = lambda: None) -> Iterator[Result]:
        """The results in order, the same wherever they were made. `watch` is called as each task ends."""
        dispatch, lead = self._dispatch, _LEAD * self._runner.room()

        def advance(place: int, run: Run) -> None:
            for task in run.tasks():
                rank = place - lead if isinstance(task, Learn) else place
                dispatch.add(task, place, (not run.unstored, rank, isinstance(task, Play)))
            run.release()

        def record(entries: Iterable[Entry]) -> None:
            for entry in entries:
                journal.add(entry)
                self.learned += isinstance(entry, Lesson)
                self.played += isinstance(entry, Episode)

        def tell(news: str) -> None:
            journal.add(Note(news))
            self._say(news)

        def ready() -> Iterator[Result]:
            while unshown:
                yield from unshown[0].results()
                if not unshown[0].over:
                    return
                unshown.popleft()

        unshown = deque(self.runs)
        for place, run in enumerate(self.runs):
            if cause := self._broken.get(run.name[0]):
                record(run.fail(cause))
            advance(place, run)
        if learning := [run for run in self.runs if not run.lesson]:
            pairing, tests = learning[0].pairing, sum(len(run.tests) - 1 for run in learning)
            for _ in range(min(dispatch.spare(), tests)):
                dispatch.add(Rehearse(pairing.agent, pairing.planning), rank=(True, len(self.runs), True))
        watch()
        yield from ready()
        for task, place, reply in dispatch.replies(tell):
            record(self.runs[place].take(task, reply))
            for note in reply.notes:
                self._say(note)
            advance(place, self.runs[place])
            watch()
            yield from ready()
