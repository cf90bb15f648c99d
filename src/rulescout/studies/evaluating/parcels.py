"""Games and agents, packed with their files. A worker needs no disk of ours, and an edit cannot reach it."""

import ast
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from shutil import rmtree

from rulescout.core import limits
from rulescout.core.errors import InputError, too_many, unknown
from rulescout.core.files import reading
from rulescout.studies.workers.errands import digest
from rulescout.worlds.make import is_rulesheet, locate, make

AGENTS = "scout", "fma", "miner", "random"
_MOST_AGENT_BYTES = 250_000_000


@dataclass(frozen=True)
class Parcel:
    name: str
    """The main file's name or, where there are no files, what a worker knows it by."""
    files: Mapping[str, bytes] = field(default_factory=dict)
    home: str = ""
    """The user's folder, for messages."""
    member: str = ""
    """The class of a user's agent."""

    @cached_property
    def digest(self) -> str:
        return digest({"": ascii((self.name, self.member)).encode(), **self.files})

    def unpacked(self, folder: Path) -> str:
        """Its name on a worker, whose scratch folder this is."""
        if not self.files:
            return self.name
        own = folder / self.digest
        if not own.exists():
            try:
                for name, content in self.files.items():
                    (own / name).parent.mkdir(parents=True, exist_ok=True)
                    (own / name).write_bytes(content)
            except OSError:
                rmtree(own, ignore_errors=True)
                raise
        return str(own / self.name)

    def localised(self, message: str, folder: Path) -> str:
        """A worker's message, with the user's own paths in it."""
        own = f"{folder / self.digest}{os.sep}"
        return message.replace(own, self.home).replace(repr(own)[1:-1], self.home)


def _home(file: Path) -> str:
    return str(file).removesuffix(file.name)


def _read(file: Path, limit: int) -> bytes:
    """One byte more than `limit`, if there is one, which shows the file to be too large."""
    with reading(file), file.open("rb") as stream:
        return stream.read(limit + 1)


def pack_game(game: str) -> Parcel:
    if game.startswith("gym:"):
        return Parcel(game)
    from rulescout.worlds.vgdl.level import level_files

    main = locate(game)
    if is_rulesheet(game):
        return Parcel(main.name, {main.name: _read(main, limits.KIF_BYTES)}, _home(main))
    try:
        files = [main, *level_files(main).values()]
    except InputError:
        make(game)  # It knows better what is wrong.
        raise
    return Parcel(main.name, {file.name: _read(file, limits.VGDL_BYTES) for file in files}, _home(main))


def _read_whole(file: Path) -> bytes:
    if len(content := _read(file, _MOST_AGENT_BYTES)) > _MOST_AGENT_BYTES:
        raise InputError(too_many("bytes", _MOST_AGENT_BYTES), file)
    return content


def _imported(source: bytes, file: Path, home: Path) -> Iterator[Path]:
    """The files under `home` that a Python file's import statements name."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError) as error:
        cause, line = getattr(error, "msg", error), getattr(error, "lineno", None)
        raise InputError(f"is not valid Python: {cause}", file, line) from None
    for node in ast.walk(tree):
        if not isinstance(node, ast.Import | ast.ImportFrom):
            continue
        within = file.relative_to(home).parts[: -getattr(node, "level", 0)]
        for alias in node.names:
            module = getattr(node, "module", None) or ""
            parts = [*within, *filter(None, f"{module}.{alias.name}".split("."))]
            for end in range(1, len(parts) + 1):
                stem = home.joinpath(*parts[:end])
                yield from filter(Path.is_file, (stem.with_suffix(".py"), stem / "__init__.py"))


def _attached(paths: Sequence[Path], home: Path) -> Iterator[Path]:
    for path in paths:
        with suppress(ValueError):  # It may be another agent's.
            inside = home / (path.parent.resolve() / path.name).relative_to(home.resolve())
            found = filter(Path.is_file, inside.rglob("*")) if inside.is_dir() else [inside]
            yield from (file for file in found if "__pycache__" not in file.parts)


def _pack_agent(agent: str, attachments: Sequence[Path]) -> Parcel:
    if agent in AGENTS:
        return Parcel(agent)
    place, _, member = agent.rpartition(":")
    if not (place and member.isidentifier()):
        if agent.endswith(".py"):
            raise InputError(f"name the agent's class too, as in {agent}:MyAgent")
        raise InputError(
            f"{unknown('agent', agent, AGENTS)} (agents: {', '.join(AGENTS)}, FILE.py:CLASS or MODULE:CLASS)"
        )
    if all(map(str.isidentifier, place.split("."))) and not place.endswith(".py"):
        return Parcel(place, member=member)
    main = Path(place)
    files = {file: _read_whole(file) for file in _attached(attachments, main.parent)}
    waiting, followed = [main], set()
    while waiting:
        if (file := waiting.pop()) not in followed:
            followed.add(file)
            files[file] = _read_whole(file)
            waiting += _imported(files[file], file, main.parent)
    named = {file.relative_to(main.parent).as_posix(): content for file, content in files.items()}
    return Parcel(main.name, named, _home(main), member)


def pack_agents(agents: Sequence[str], attachments: Sequence[Path]) -> dict[str, Parcel]:
    """An agent's file takes along the modules beside it that it imports, and the `attachments` there."""
    parcels = {agent: _pack_agent(agent, attachments) for agent in agents}
    homes = [Path(parcel.home) for parcel in parcels.values() if parcel.files]
    for path in attachments:
        if not any(any(_attached([path], home)) for home in homes):
            raise InputError("cannot be attached: it is no file in the folder of an agent's file", path)
    return parcels
