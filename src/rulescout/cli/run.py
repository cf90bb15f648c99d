"""The work of `rulescout learn`: learn, save, show, test, and report."""

import json
import sys
import time
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path

from rulescout.cli.folders import Saving, claim_folder
from rulescout.cli.options import parse_levels
from rulescout.cli.screen import ensure_compiled, err, out, progress, show_table, stages
from rulescout.cli.strategy import STRATEGY_FILE
from rulescout.core.errors import InputError
from rulescout.core.files import name_of
from rulescout.core.parquet import recording
from rulescout.core.trace import Trace
from rulescout.core.world import World, check_levels
from rulescout.studies.accuracy import accuracy
from rulescout.studies.findings import ACCURACY_HEADER, Findings, span
from rulescout.studies.standard import split_levels, trial_seed
from rulescout.vision.logs.reading import read_log
from rulescout.worlds.make import make

_RULES, _TRACE, _PAGE = _FILES = "game.rules", "trace.parquet", "report.html"


class Run:
    def __init__(self, game: str, folder: Path | None, overwrite: bool, as_json: bool) -> None:
        self._game, self._name, self._as_json = game, name_of(game), as_json
        self._chosen, self._overwrite = folder, overwrite

    def from_trace(self) -> None:
        with stages() as begin:
            begin("Reading the log")
            trace = read_log(self._game)
        if not trace.moves:
            raise InputError("holds no moves to learn from", self._game)
        self._prepare((_RULES, _PAGE))
        from rulescout.studies.lessons import learn

        start, levels = time.process_time(), tuple(sorted({episode.level for episode in trace.episodes}))
        with stages() as begin:
            begin("Finding the rules")
            findings = Findings(self._name, learn(trace), levels, trace.moves, time.process_time() - start)
        with self._saving:
            with self._saving.file(_RULES) as path:
                findings.rulebook.save(path)
            self._show_rules(findings, f"Read {span(levels)}")
            self._finish(findings, trace)

    def from_play(self, level_list: str | None, moves: int, seed: int, episodes: int) -> None:
        world = make(self._game)
        levels = split_levels(world)[0] if level_list is None else parse_levels(level_list)
        check_levels(world, levels)
        self._prepare(_FILES)
        with self._saving:
            self._play(world, levels, moves, seed, episodes)

    def _play(self, world: World, levels: tuple[int, ...], moves: int, seed: int, episodes: int) -> None:
        from rulescout.studies.lessons import Lesson

        lesson, doing = Lesson(world, levels, moves, seed), f"Experimenting on {span(levels)}"
        trace, stopped = lesson.referee.trace, False
        with progress() as bars, ExitStack() as draft:
            write = draft.enter_context(recording(trace, self._saving.folder / _TRACE))
            task = bars.add_task(doing, total=moves, unit="moves")

            def watch() -> None:
                bars.advance(task)
                write()

            try:
                lesson.run(watch)
            except KeyboardInterrupt:
                stopped = True
            findings = Findings(self._name, lesson.rulebook, levels, trace.moves, lesson.seconds)
            with self._saving.file(_RULES) as path:
                findings.rulebook.save(path)
            with self._saving.file(_TRACE):
                draft.close()
        try:
            if not stopped:
                self._show_rules(
                    findings, f"{doing} {'━' * 10}" if out.encoding.startswith("utf") else f"{doing}:"
                )
                self._test(findings, world, seed, episodes)
                self._finish(findings, trace)
        except KeyboardInterrupt:
            stopped = True
        if stopped:
            err.print(f"Stopped. {self._saving.summary}")
            sys.exit(130)

    def _prepare(self, files: tuple[str, ...]) -> None:
        folder = claim_folder(self._name, self._chosen, (*files, STRATEGY_FILE), self._overwrite)
        self._saving = Saving(folder)
        ensure_compiled()

    def _show_rules(self, findings: Findings, heading: str) -> None:
        if not self._as_json:
            out.print(f"{heading} {findings.moves:,} moves, {findings.seconds:.1f} s\n")
            out.print("\n".join(findings.rulebook.lines()) + "\n")

    def _test(self, findings: Findings, world: World, seed: int, episodes: int) -> None:
        from rulescout.studies.lessons import play_by_rules

        levels = tuple(level for level in world.levels if level not in findings.levels) or findings.levels
        with progress() as bars:
            task = bars.add_task(f"Playing {span(levels)}", total=len(levels) * episodes, unit="episodes")
            for level in levels:
                for episode in range(episodes):
                    findings.tests.append(
                        play_by_rules(world, findings.rulebook, level, trial_seed(seed, episode))
                    )
                    bars.advance(task)
            findings.accuracy = accuracy(findings.rulebook, Trace(tuple(world.actions), findings.tests))

    def _finish(self, findings: Findings, trace: Trace) -> None:
        from rulescout.agents.strategies.learned.diary import diary
        from rulescout.report.pages import learn_page
        from rulescout.studies.strategies import checked_strategy

        with stages() as begin:
            begin("Checking the strategy")
            findings.experiments = diary(trace.episodes, findings.rulebook)
            strategy = findings.strategy = checked_strategy(self._name, findings.rulebook, trace)
            begin("Writing the report")
            with self._saving.file(_PAGE) as path:
                learn_page(findings, trace).save(path)
        if strategy:
            with self._saving.file(STRATEGY_FILE) as path:
                strategy.save(path)
        if self._as_json:
            print(json.dumps(self._facts(findings)))
            return
        if findings.tests:
            show_table(ACCURACY_HEADER, findings.accuracy_rows)
            out.print(f"\n{findings.verdict}")
        out.print(f"Strategy: {strategy.summary if strategy else 'none; the rules show no way to win'}")
        if strategy:
            out.print("\n".join(strategy.step_lines()))
        out.print(self._saving.summary)

    def _facts(self, findings: Findings) -> dict[str, object]:
        return {
            "game": findings.game,
            "levels": findings.levels,
            "learn_moves": findings.moves,
            "learn_seconds": round(findings.seconds, 3),
            "rules": findings.rulebook.lines(),
            "episodes": [
                {"level": e.level, "seed": e.seed, "won": e.won, "score": e.score} for e in findings.tests
            ],
            "accuracy": [asdict(row) for row in findings.accuracy],
            "strategy": findings.strategy and findings.strategy.summary,
            "steps": [asdict(step) for step in findings.strategy.steps] if findings.strategy else [],
            "folder": str(self._saving.folder),
        }
