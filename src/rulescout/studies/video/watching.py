"""From videos, or tables of sprites, to a rulebook."""

import os
import re
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rulescout.core.errors import InputError
from rulescout.learning.watching.fit import fit
from rulescout.learning.watching.player import find_players, heading_of
from rulescout.learning.watching.samples import Samples
from rulescout.rules.rulebook import Rulebook
from rulescout.vision import parsed
from rulescout.vision.cast import Cast, Follower, cast_of
from rulescout.vision.discovery import Survey
from rulescout.vision.eyes import Eyes, Sighting
from rulescout.vision.framing import Footage
from rulescout.vision.kinds import Pairs
from rulescout.vision.logs.names import is_recording
from rulescout.vision.moments import Moment
from rulescout.vision.reading import Source, open_source
from rulescout.vision.sheet import Sheet, read_sprites
from rulescout.worlds.ridge.game import NAME

Video = str | os.PathLike[str] | Source
Progress = Callable[[str, int], None]
"""It is told what is being done, and to how many more frames."""

# Rules are learned from no more frames, and sprites in them, so that memory and time have a limit.
MOST_FRAMES, MOST_SIGHTINGS = 36_000, 400_000
_TABLE_RATE = 30
_NOTHING = "shows nothing to track: no sprite was seen to move across the scenery"


@dataclass
class Watched:
    """What footage taught."""

    name: str
    rulebook: Rulebook
    sheet: Sheet
    cast: Cast
    moments: list[Moment] = field(repr=False)
    footage: list[Footage]
    """Empty if tables were read."""
    heading: tuple[int, int]
    """The way in which the player mostly went."""
    seconds: float
    """CPU time."""
    notes: list[str]

    @property
    def rate(self) -> float:
        """Moments a second."""
        return self.footage[0].rate / self.footage[0].skip if self.footage else _TABLE_RATE

    @property
    def mean_conditions(self) -> float:
        """A button, and the contact that sets a rule off, each count as one."""
        counts = [len(rule.conditions) + (rule.trigger != "always") for rule in self.rulebook.rules]
        return float(np.mean(counts)) if counts else 0


def is_table(video: Video) -> bool:
    return is_recording(video) and not Path(str(video)).is_dir()


def is_bundled(video: Video) -> bool:
    """The bundled game's name stands for footage of it."""
    return video == NAME and not Path(NAME).exists()


def source_of(video: Video, test: bool = False) -> Source:
    """As a test, the bundled game shows another level."""
    if is_bundled(video):
        from rulescout.studies.video.demonstration import Demonstration  # It loads a planner.

        return Demonstration((3,), seed=1, last=4) if test else Demonstration()
    source = open_source(Path(video)) if isinstance(video, str | os.PathLike) else video
    if len(list(islice(source, 2))) < 2:
        raise InputError("is a single picture, so there is nothing to track or to foresee", source.name)
    return source


def open_test(test: Video, from_table: bool) -> Source | parsed.Parsed:
    if is_table(test) != from_table:
        raise InputError("rules from a video are tested on a video, and rules from a table on a table")
    return parsed.read_parsed(Path(str(test))) if from_table else source_of(test, test=True)


class _Seen(NamedTuple):
    name: str
    sheet: Sheet
    clips: list[list[Sighting]]
    screen: tuple[int, int]
    footage: list[Footage]
    akin: Pairs | None = None


def _read(paths: Sequence[Path], progress: Progress) -> _Seen:
    tables = list(map(parsed.read_parsed, paths))
    progress("Finding sprites", 0)
    sheet = parsed.sheet_of(tables)
    progress("Tracking", 0)
    clips = [list(parsed.sightings_of(table, sheet)) for table in tables]
    return _Seen(str(paths[0]), sheet, clips, tables[0].screen, [], parsed.akin(sheet.sprites))


def _sightings(clip: Footage, sheet: Sheet, room: int, progress: Progress) -> Iterator[Sighting]:
    eyes = Eyes(sheet, clip.framing.size[1])
    for shown, frame in enumerate(clip, 1):
        yield (sighting := eyes.see(frame))
        progress("Tracking", 1)
        if (room := room - len(sighting.sprites)) <= 0:
            clip.most = shown


def _view(sources: Sequence[Source], sprites: Path | None, progress: Progress) -> _Seen:
    survey, footage = Survey(read_sprites(sprites) if sprites else ()), [Footage(sources[0])]
    footage += [Footage(source, footage[0]) for source in sources[1:]]
    slowest = min(clip.rate for clip in footage)
    for clip in footage:
        clip.skip, clip.most = max(1, round(clip.rate / slowest)), MOST_FRAMES // len(footage)
        survey.view(clip, clip.framing.size[1], lambda frames: progress("Finding sprites", frames))
    sheet, room = survey.sheet(footage[0].framing.scale), MOST_SIGHTINGS // len(footage)
    clips = [list(_sightings(clip, sheet, room, progress)) for clip in footage if sheet.sprites]
    return _Seen(sources[0].name, sheet, clips, footage[0].framing.size, footage)


def _nothing(seen: _Seen, sprites: Path | None) -> InputError:
    cause = f"shows none of the sprites in {sprites} on the move" if sprites else _NOTHING
    return InputError("; ".join([cause, *filter(None, (clip.shortfall for clip in seen.footage))]), seen.name)


def _stem(name: str) -> str:
    path = Path(name)
    return path.resolve().name if path.is_dir() else Path(path.name.removesuffix(".gz")).stem


def _named_player(cast: Cast, players: tuple[int, ...]) -> Cast:
    kinds = list(cast.kinds)
    for number, kind in enumerate(players):
        name = f"player{number + 1 if number else ''}"
        if re.search(r"_sprite\d*$", kinds[kind]) and name not in kinds:
            kinds[kind] = name
    return replace(cast, kinds=tuple(kinds))


def watch(
    *videos: Video, sprites: str | os.PathLike[str] | None = None, progress: Progress = lambda *_: None
) -> Watched:
    """Learn one rulebook from videos, GIFs or folders of frames of a game, or from tables of its sprites."""
    start, tables = time.process_time(), [is_table(video) for video in videos]
    if not videos or any(tables) != all(tables):
        raise InputError("give one or more videos, or one or more tables of sprites, but not some of each")
    folder = None if sprites is None else Path(sprites)
    if all(tables):
        if folder:
            raise InputError("a table of sprites is parsed already, so it takes no folder of sprites")
        seen = _read([Path(str(video)) for video in videos], progress)
    else:
        seen = _view(list(map(source_of, videos)), folder, progress)
    name, sheet, clips, screen, footage, akin = seen
    sightings = [sighting for clip in clips for sighting in clip]
    if not sheet.sprites or (cast := cast_of(sightings, sheet, screen, akin)).movers < 2:
        raise _nothing(seen, folder)
    progress("Searching for rules", 0)
    moments = list(map(Follower(cast).follow, sightings))
    samples = Samples(moments, cast)
    players = find_players(samples)
    samples.setting = cast = _named_player(cast, players)
    rulebook = fit(samples, players, list(accumulate(map(len, clips))))
    notes = [f"{clip.source.name}: {note}" for clip in footage if (note := clip.shortfall)]
    notes += [] if players else ["nothing moves as if a player steered it, so there are no control rules"]
    heading, seconds = heading_of(samples, players), time.process_time() - start
    return Watched(_stem(name), rulebook, sheet, cast, moments, footage, heading, seconds, notes)
