"""Replay files: some moves, and what should come of them."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

from rulescout.agents.view import View, refereed
from rulescout.core.errors import InputError, read_text
from rulescout.core.files import replacing
from rulescout.core.observation import OUTCOMES, Observation
from rulescout.core.trace import Episode
from rulescout.core.world import World

FORMAT = 1
_ENDS = {"win": "won", "lose": "lost", "running": "still running"}


def rerun(world: World, level: int, seed: int, actions: Iterable[str]) -> Episode:
    """Make these moves in the real game, or as many as come before its end."""

    def player(view: View) -> None:
        seen = view.reset(level)
        for action in actions:
            if seen.outcome != "running":
                break
            seen = view.step(action)

    return refereed(world, level, seed, player)


def counted(number: float, noun: str) -> str:
    return f"{number:,g} {noun}{'s' * (number != 1)}"


def place_of(seen: Observation) -> tuple[int, int] | None:
    """The avatar's column and row."""
    found = seen.table[seen.table[:, 0] == seen.avatar].tolist() if seen.avatar is not None else []
    return next((((x + w // 2) // seen.cell, (y + h // 2) // seen.cell) for *_, x, y, w, h in found), None)


def _course(episode: Episode) -> list[str]:
    """Where the player is after each move."""
    places = map(place_of, episode.observations)
    return ["-" if place is None else "{},{}".format(*place) for place in places]


class Check(NamedTuple):
    holds: bool
    words: str
    episode: Episode


@dataclass(frozen=True)
class Replay:
    game: str
    shows: str
    """The finding, in words."""
    level: int
    seed: int
    actions: list[str]
    outcome: str
    score: float
    course: list[str]

    @classmethod
    def of(cls, game: str, shows: str, episode: Episode) -> "Replay":
        end = episode.observations[-1]
        moves = list(episode.actions)
        return cls(game, shows, episode.level, episode.seed, moves, end.outcome, end.score, _course(episode))

    def save(self, path: Path | str) -> None:
        fields = {"replay_format": FORMAT} | asdict(self)
        lines = (f" {json.dumps(name)}: {json.dumps(value)}" for name, value in fields.items())
        with replacing(Path(path)) as draft:
            draft.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8", newline="\n")

    def check(self, world: World) -> Check:
        """Run it again. A win holds if it still wins; anything else, if it ends as and where it did."""
        if self.level not in world.levels:
            first = rerun(world, world.levels[0], self.seed, [])
            return Check(False, f"the game no longer has a level {self.level}", first)
        known = next((at for at, move in enumerate(self.actions) if move not in world.actions), None)
        episode = rerun(world, self.level, self.seed, self.actions[:known])
        end, course = episode.observations[-1], _course(episode)
        now = _ending(end.outcome, len(episode.actions), end.score)
        then = _ending(self.outcome, len(self.actions), self.score)
        if known is not None and end.outcome == "running":
            return Check(False, f"the game no longer has the button {self.actions[known]!r}", episode)
        if now == then and course[-1:] == self.course[-1:]:
            return Check(True, f"{now}, as recorded", episode)
        words = f"{now}; it was {then}" if now != then else f"{now}, but not where it was"
        parting = next(
            (at for at, (a, b) in enumerate(zip(course, self.course, strict=False)) if a != b), None
        )
        if parting is not None:
            words += f". The player leaves the recorded path at move {parting}"
        return Check(self.outcome == end.outcome == "win", words, episode)


def _ending(outcome: str, moves: int, score: float) -> str:
    return f"{_ENDS[outcome]} after {counted(moves, 'move')}, with a score of {score:g}"  # type: ignore[index]


_FIELDS: dict[str, tuple[Any, str]] = {
    "game": (str, "text"),
    "shows": (str, "text"),
    "level": (int, "a whole number"),
    "seed": (int, "a whole number"),
    "actions": (list, "a list of text"),
    "outcome": (str, "text"),
    "score": (int | float, "a number"),
    "course": (list, "a list of text"),
}


def load_replay(path: Path | str) -> Replay:
    try:
        fields = json.loads(read_text(Path(path)))
    except json.JSONDecodeError as error:
        raise InputError(f"is not a replay file, which is JSON: {error.msg}", path, error.lineno) from None
    if not isinstance(fields, dict) or "replay_format" not in fields:
        raise InputError("is not a replay file: it has no 'replay_format'", path)
    if fields["replay_format"] != FORMAT:
        raise InputError(f"has replay format {fields['replay_format']!r}; this version reads {FORMAT}", path)
    for name, (sort, words) in _FIELDS.items():
        value = fields.get(name)
        if not isinstance(value, sort) or (sort is list and not all(isinstance(one, str) for one in value)):
            raise InputError(f"'{name}' must be {words}", path)
    if fields["outcome"] not in OUTCOMES or fields["seed"] < 0:
        raise InputError(f"'outcome' must be one of {', '.join(OUTCOMES)}, and 'seed' at least 0", path)
    return Replay(**{name: fields[name] for name in _FIELDS})
