"""The results file: a line of settings, then a line for each thing found, written as it arrives."""

import json
import os
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from itertools import count
from pathlib import Path
from typing import Any
from warnings import warn

import msgspec
from filelock import FileLock, Timeout

from rulescout.core.errors import InputError, too_new
from rulescout.core.files import reading, replacing
from rulescout.studies.evaluating.results import Diagnosis, End, Entry, Episode, Lesson, Note, Result
from rulescout.studies.workers.errands import Limits, digest

FORMAT = 1
_SYNC_SECONDS = 1
_UNREADABLE = json.JSONDecodeError, RecursionError, msgspec.MsgspecError
_Line = Lesson | Episode | Diagnosis | Note | End


class _Header(msgspec.Struct):
    study_format: int
    settings: dict[str, Any]
    """All that decides the results."""
    limits: dict[str, float]
    """These decide only what fails."""


class _BusyError(InputError):
    """Another study holds the file."""


def _encoded(line: msgspec.Struct) -> bytes:
    # Unlike msgspec, the standard library keeps a score that is not finite.
    return json.dumps(msgspec.to_builtins(line)).encode() + b"\n"


def _read(path: Path) -> tuple[_Header, list[Entry]]:
    """A last line that a kill has torn is left out."""
    with reading(path):  # A study's file may be of any size.
        lines = path.read_text(encoding="utf-8-sig", errors="replace").split("\n")
    filled = [(number, line) for number, line in enumerate(lines, 1) if line.strip()]
    try:
        fields = json.loads(filled[0][1])
        if (found := fields["study_format"]) > FORMAT:
            raise InputError(too_new("study", found, FORMAT), path)
        header = msgspec.convert(fields, _Header)
    except (*_UNREADABLE, LookupError, TypeError):
        raise InputError("is not a study's results file: it does not begin with its settings", path) from None
    entries = []
    for number, line in filled[1:]:
        try:
            entries.append(msgspec.convert(json.loads(line), _Line))
        except _UNREADABLE as error:
            if number != filled[-1][0]:
                raise InputError(f"is damaged; delete this line to go on ({error})", path, number) from None
    return header, entries


def load_results(path: str | os.PathLike[str]) -> list[Result]:
    """The results so far in a study's file, by game, agent, run, level and episode."""
    header, entries = _read(Path(path))
    games, agents = (
        {name: n for n, name in enumerate(header.settings.get(k, ()))} for k in ("games", "agents")
    )
    diagnoses = {entry.run: entry for entry in entries if isinstance(entry, Diagnosis)}
    results = [entry.result for entry in entries if isinstance(entry, Episode)]
    results.sort(key=lambda r: (games.get(r.game, 0), agents.get(r.agent, 0), r.run, r.level, -r.seed))
    return [diagnoses[r.run_name].added_to(r) if r.run_name in diagnoses else r for r in results]


def _differences(old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[str]:
    for key, value in new.items():
        if (was := old.get(key)) == value:
            continue
        if isinstance(value, dict) and isinstance(was, dict):
            names = [name for name in was | value if was.get(name) != value.get(name)]
            yield f"{key}: {', '.join(names[:5])}{', ...' * (len(names) > 5)}"
        else:
            yield f"{key}: {json.dumps(was)}, now {json.dumps(value)}"


def _without_failures(entries: Sequence[Entry]) -> list[Entry]:
    failed = {e.result.run_name for e in entries if isinstance(e, Lesson | Episode) and e.result.error}

    def stands(entry: Entry) -> bool:
        if isinstance(entry, Diagnosis):  # Another episode may turn out to be the first loss.
            return entry.cause is not None and entry.run not in failed
        return not (isinstance(entry, Lesson | Episode) and entry.result.error)

    return list(filter(stands, entries))


class Journal:
    """The entries of one study. Without a file, it only lasts as long as this process."""

    def __init__(self, settings: Mapping[str, Any], limits: Limits, retry: bool = False) -> None:
        """What failed before is forgotten if `retry` says so, or if the limits have changed."""
        self.path: Path | None = None
        self.earlier: list[Entry] = []
        """What the file held when it was opened."""
        self._header = _Header(FORMAT, json.loads(json.dumps(settings)), asdict(limits))
        self._retry, self._optional, self._synced = retry, False, 0.0
        self._held = ExitStack()

    @contextmanager
    def _locked(self, path: Path) -> Iterator[None]:
        """The lock is kept if the file is taken. The system frees it when this process dies."""
        with ExitStack() as held:
            try:
                real = path.resolve()
                held.enter_context(FileLock(real.with_name(f".{real.name}.lock"), timeout=0))
            except Timeout:
                raise _BusyError("is in use by a study that is still running", path) from None
            except OSError as error:
                raise InputError(f"cannot be written: {error.strerror}", path) from None
            yield
            if self.path:
                self._held.push(held.pop_all())

    def _stored(self, path: Path) -> list[Entry]:
        if not path.exists() or (path.is_file() and not path.stat().st_size):
            return []
        header, entries = _read(path)
        if changes := list(_differences(header.settings, self._header.settings)):
            raise InputError(f"holds results from other settings ({'; '.join(changes)})", path)
        return _without_failures(entries) if self._retry or header.limits != self._header.limits else entries

    def _take(self, path: Path, entries: Sequence[Entry]) -> None:
        self.earlier = [entry for entry in entries if not isinstance(entry, End)]
        with replacing(path) as draft, draft.open("wb") as file:
            file.writelines(map(_encoded, [self._header, *self.earlier]))
        self._file, self.path = self._held.enter_context(path.open("ab", buffering=0)), path

    def open(self, path: Path, overwrite: bool = False) -> None:
        """Go on with this file. One that holds anything else is replaced only if `overwrite` says so."""
        if path.exists() and not path.is_file():
            raise InputError("is not a file", path)
        if not path.parent.is_dir():
            raise InputError("is in a folder that does not exist", path)
        with self._locked(path):
            try:
                entries = self._stored(path)
            except InputError as error:
                if not overwrite:
                    raise InputError(f"{error}; choose another file, or pass --overwrite") from None
                entries = []
            self._take(path, entries)

    def open_in(self, folder: Path) -> None:
        """Go on with an unfinished study of the same settings, or else begin a new file.

        Nobody asked for the file, so the study goes on if it cannot be written.
        """
        self._optional = True
        name = digest({"": json.dumps(self._header.settings, sort_keys=True).encode()})[:10]
        try:
            folder.mkdir(parents=True, exist_ok=True)
            latest_first = sorted(folder.glob(f"{name}*.jsonl"), key=lambda path: -path.stat().st_mtime)
            fresh = (folder / f"{name}{f'-{n}' * (n > 1)}.jsonl" for n in count(1))
            if not any(map(self._resume, latest_first)):
                next(filter(self._begin, fresh))
        except (InputError, OSError) as error:
            warn(f"the results are not being saved, so this study cannot be resumed: {error}", stacklevel=2)

    def _resume(self, path: Path) -> bool:
        try:
            with self._locked(path):
                entries = self._stored(path)
                if self._retry or End() not in entries:
                    self._take(path, entries)
        except _BusyError:
            pass
        except InputError as error:
            warn(f"not resumed: {error}", stacklevel=2)
        return self.path is not None

    def _begin(self, path: Path) -> bool:
        try:
            with self._locked(path):
                if not path.exists():
                    self._take(path, [])
        except _BusyError:
            pass
        return self.path is not None

    def add(self, entry: Entry) -> None:
        if not self.path:
            return
        line = _encoded(entry)
        try:
            while line:
                line = line[self._file.write(line) :]
            if time.monotonic() > self._synced + _SYNC_SECONDS:  # Against a loss of power.
                os.fsync(self._file.fileno())
                self._synced = time.monotonic()
        except OSError as error:
            fault, self.path = InputError(f"cannot be written: {error.strerror}", self.path), None
            if not self._optional:
                raise fault from None
            warn(f"the results are no longer being saved: {fault}", stacklevel=2)

    def close(self) -> None:
        self._held.close()
