"""One run of one agent in one game: what is known of it, and what can be done next."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from rulescout.studies.evaluating.results import Diagnosis, Entry, Episode, Lesson, Result
from rulescout.studies.evaluating.tasks import Diagnose, Learn, Pairing, Play
from rulescout.studies.standard import trial_seed
from rulescout.studies.workers.errands import Reply

if TYPE_CHECKING:
    from rulescout.studies.evaluating.entrants import Model

Task = Learn | Play | Diagnose


class Run:
    """It learns once and is then tested. Its number seeds both."""

    def __init__(
        self,
        pairing: Pairing,
        blank: Result,
        levels: Sequence[int],
        moves: int,
        episodes: int,
        diagnosing: bool,
    ) -> None:
        self.pairing, self.name = pairing, blank.run_name
        self.tests = [(level, trial_seed(blank.run, n)) for level in levels for n in range(episodes)]
        self._learn, self._diagnosing = Learn(pairing, blank, moves), diagnosing
        self.lesson = Lesson(blank, "") if blank.true_model or blank.agent == "random" else None
        self._model: Model | None = "" if self.lesson else None
        self._fault: str | None = None
        self._episodes: dict[tuple[int, int], Episode] = {}
        self._diagnosis: Diagnosis | None = None
        self._sent: set[object] = set()
        self._shown = 0

    @property
    def played(self) -> int:
        return len(self._episodes)

    @property
    def unstored(self) -> bool:
        """Whether a kill would cost its lesson."""
        return isinstance(self._model, bytes)

    @property
    def over(self) -> bool:
        return self.lesson is not None and self._shown == len(self.tests)

    def know(self, entry: Entry) -> None:
        if isinstance(entry, Lesson):
            self.lesson, self._model, self._fault = entry, entry.model, entry.result.error
        elif isinstance(entry, Episode):
            self._episodes[entry.result.level, entry.result.seed] = entry
        elif isinstance(entry, Diagnosis):
            self._diagnosis = entry

    def _loss(self) -> Episode | None:
        """The first loss, once that is known, if it awaits its diagnosis."""
        for test in self.tests if self._diagnosing and not self._diagnosis else ():
            if (episode := self._episodes.get(test)) is None or episode.actions is not None:
                return episode
        return None

    def tasks(self) -> Iterator[Task]:
        """What has become possible since this was last asked."""
        left, loss = [test for test in self.tests if test not in self._episodes], self._loss()
        if self._fault or (self.lesson and not left and not loss):
            return
        possible: dict[object, Task] = {Learn: self._learn}
        if self.lesson and self._model is not None:
            given = self.pairing, self.lesson, self._model
            possible = {test: Play(*given, *test) for test in left if test not in self._sent}
            possible |= {Diagnose: Diagnose(*given, loss)} if loss else {}
        for key, task in possible.items():
            if key not in self._sent:
                self._sent.add(key)
                yield task

    def fail(self, cause: str) -> list[Entry]:
        """Give up what is left of the run. Returns the new entries."""
        self._fault = cause
        entries: list[Entry] = [] if self.lesson else [Lesson(replace(self._learn.result, error=cause))]
        result = self.lesson.result if self.lesson else self._learn.result
        for level, seed in self.tests:
            if (level, seed) not in self._episodes:
                entries.append(Episode(replace(result, level=level, seed=seed, error=cause)))
        if loss := self._loss():
            entries.append(_undiagnosed(loss.result, cause))
        for entry in entries:
            self.know(entry)
        return entries

    def take(self, task: Task, reply: Reply) -> list[Entry]:
        """Take in a task's reply. Returns the new entries."""
        entry: Entry = reply.value
        if isinstance(task, Learn):
            return self._take_lesson(reply)
        if reply.error and isinstance(task, Play):
            entry = Episode(replace(task.lesson.result, level=task.level, seed=task.seed, error=reply.error))
        elif reply.error and isinstance(task, Diagnose):
            entry = _undiagnosed(task.lost.result, reply.error)
        self.know(entry)
        return [entry]

    def _take_lesson(self, reply: Reply) -> list[Entry]:
        if reply.error:
            return self.fail(f"while learning: {reply.error}")
        lesson, self._model = reply.value
        # A lesson that is held again, because its model could not be stored, keeps its first record.
        entries: list[Entry] = [] if self.lesson else [lesson]
        self.lesson = self.lesson or lesson
        return entries + (self.fail(lesson.result.error) if lesson.result.error else [])

    def results(self) -> Iterator[Result]:
        """Those that have become final since this was last asked, in order."""
        loss = self._loss()
        for test in self.tests[self._shown :]:
            if (episode := self._episodes.get(test)) is None or episode is loss:
                return
            self._shown += 1
            diagnosis = self._diagnosis if self._diagnosing else None
            yield diagnosis.added_to(episode.result) if diagnosis else episode.result

    def release(self) -> None:
        """Let go of the model, if no task can need it."""
        if self.lesson and self.played == len(self.tests) and not self._loss():
            self._model = None


def _undiagnosed(lost: Result, cause: str) -> Diagnosis:
    return Diagnosis(lost.run_name, lost.level, lost.seed, None, f"the diagnosis failed: {cause}")
