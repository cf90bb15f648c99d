"""Replay files: some moves, and what should come of them."""

import json
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec

from rulescout.agents.view import View, refereed
from rulescout.core.errors import InputError
from rulescout.core.files import write_text
from rulescout.core.observation import Outcome
from rulescout.core.stored import read_stored
from rulescout.core.trace import Episode
from rulescout.core.world import World
from rulescout.studies.wording import counted, place_of
from rulescout.worlds.make import bundled

FORMAT = 1
_ENDS = {"win": "won", "lose": "lost", "running": "still running"}


def rerun(world: World, level: int, seed: int, actions: Iterable[str], forms: Sequence[str] = ()) -> Episode:
    """Make these moves in the real game, or as many as come before its end. `forms` are the player's."""

    def player(view: View) -> None:
        seen = view.reset(level)
        for action in actions:
            if seen.outcome != "running":
                break
            seen = view.step(action)

    return refereed(world, level, seed, player, forms)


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
    seed: Annotated[int, msgspec.Meta(ge=0, le=2**63 - 1)]
    actions: list[str]
    outcome: Outcome
    score: float
    course: list[str]

    @classmethod
    def of(cls, game: str, folder: Path, shows: str, episode: Episode) -> "Replay":
        """A game's file is named as seen from the `folder` to save in, so that the two can move together."""
        if game not in bundled() and Path(game).is_file():
            with suppress(ValueError):  # Windows has no way from one drive to another.
                game = os.path.relpath(Path(game).resolve(), folder.resolve())
            game = (
                Path(game).resolve().as_posix() if Path(game).is_absolute() else f"./{Path(game).as_posix()}"
            )
        end, moves = episode.observations[-1], list(episode.actions)
        return cls(game, shows, episode.level, episode.seed, moves, end.outcome, end.score, _course(episode))

    def game_from(self, folder: Path) -> str:
        """What to make the game from, if the replay file is in `folder`."""
        if self.game.startswith("gym:") and ":" in self.game.removeprefix("gym:"):
            # Gymnasium would import the module, and a file from elsewhere must not run code.
            raise InputError(f"the replay's game imports a module, so name it yourself: {self.game!r}")
        return str(folder / self.game) if self.game.startswith("./") else self.game

    def save(self, path: Path | str) -> None:
        fields = {"replay_format": FORMAT} | asdict(self)
        lines = (f" {json.dumps(name)}: {json.dumps(value)}" for name, value in fields.items())
        write_text(Path(path), "{\n" + ",\n".join(lines) + "\n}\n")

    def check(self, world: World) -> Check:
        """Run it again. A win holds if it still wins; anything else, if it ends as and where it did."""
        if self.level not in world.levels:
            first = rerun(world, world.levels[0], self.seed, [])
            return Check(False, f"the game no longer has a level {self.level}", first)
        known = next((n for n, move in enumerate(self.actions) if move not in world.actions), None)
        episode = rerun(world, self.level, self.seed, self.actions[:known])
        end, course = episode.observations[-1], _course(episode)
        now = _ending(end.outcome, len(episode.actions), end.score)
        then = _ending(self.outcome, len(self.actions), self.score)
        if known is not None and end.outcome == "running":
            return Check(False, f"the game no longer has the button {self.actions[known]!r}", episode)
        if now == then and course[-1:] == self.course[-1:]:
            return Check(True, f"{now}, as recorded", episode)
        words = f"{now}; it was {then}" if now != then else f"{now}, but not where it was"
        parting = next((n for n, (a, b) in enumerate(zip(course, self.course, strict=False)) if a != b), None)
        if parting is not None:
            words += f". The player leaves the recorded path at move {parting}"
        return Check(self.outcome == end.outcome == "win", words, episode)


def _ending(outcome: str, moves: int, score: float) -> str:
    return f"{_ENDS[outcome]} after {counted(moves, 'move')}, with a score of {score:g}"


def load_replay(path: Path | str) -> Replay:
    return read_stored(path, "replay", FORMAT, Replay)
