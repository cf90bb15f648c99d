"""From videos, or tables of sprites, to a rulebook."""

import os
import re
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from pathlib import Path

import numpy as np

from rulescout.core.errors import InputError
from rulescout.learning.watching.fit import fit
from rulescout.learning.watching.player import find_players, heading_of
from rulescout.learning.watching.samples import Samples
from rulescout.rules.rulebook import Rulebook
from rulescout.studies.video.demonstration import Demonstration
from rulescout.vision import parsed
from rulescout.vision.cast import Cast, Follower, cast_of
from rulescout.vision.discovery import Survey
from rulescout.vision.eyes import Eyes, Sighting
from rulescout.vision.framing import Footage
from rulescout.vision.logs.names import is_recording
from rulescout.vision.moments import Moment
from rulescout.vision.reading import Source, open_source
from rulescout.vision.sheet import Sheet, read_sprites
from rulescout.worlds.ridge.game import NAME

Video = str | os.PathLike[str] | Source
Progress = Callable[[str, int], None]
"""It is told what is being done, and to how many more frames."""

# Rules are learned from no more frames than this, so that memory and time have a limit.
MOST_FRAMES = 36_000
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
    def mean_conditions(self) -> float:
        """A button, and the contact that sets a rule off, each count as one."""
        counts = [len(rule.conditions) + (rule.trigger != "always") for rule in self.rulebook.rules]
        return float(np.mean(counts)) if counts else 0


def is_table(video: Video) -> bool:
    return is_recording(video) and not Path(str(video)).is_dir()


def source_of(video: Video, test: bool = False) -> Source:
    """The bundled game's name stands for footage of it. As a test, that shows another level."""
    if not isinstance(video, str | os.PathLike):
        return video
    if video == NAME and not Path(NAME).exists():
        return Demonstration((3,), seed=1, last=4) if test else Demonstration()
    return open_source(Path(video))


def check_test(video: Video, test: Video) -> None:
    """Refuse, before any work is done, footage that the rules could not be tested on."""
    if is_table(video) != is_table(test):
        raise InputError("rules from a video are tested on a video, and rules from a table on a table")
    parsed.read_parsed(Path(str(test))) if is_table(test) else source_of(test, test=True)


def _sightings(footage: Footage, sheet: Sheet, progress: Progress) -> Iterator[Sighting]:
    eyes = Eyes(sheet, footage.framing.size[1])
    for frame in footage:
        yield eyes.see(frame)
        progress("Tracking", 1)


def _view(sources: Sequence[Source], sprites: Path | None, progress: Progress) -> tuple[list[Footage], Sheet]:
    survey, footage = Survey(read_sprites(sprites) if sprites else ()), [Footage(sources[0])]
    footage += [Footage(source, footage[0]) for source in sources[1:]]
    slowest = min(clip.rate for clip in footage)
    for clip in footage:
        clip.skip, clip.most = max(1, round(clip.rate / slowest)), MOST_FRAMES // len(footage)
        survey.view(clip, clip.framing.size[1], lambda frames: progress("Finding sprites", frames))
    return footage, survey.sheet(footage[0].framing.scale)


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
    if all(tables):
        if sprites:
            raise InputError("a table of sprites is parsed already, so it takes no folder of sprites")
        read, name, footage = (
            [parsed.read_parsed(Path(str(video))) for video in videos],
            str(videos[0]),
            list[Footage](),
        )
        sheet = parsed.sheet_of(read)
        clips = [list(parsed.sightings_of(table, sheet)) for table in read]
        screen, akin = read[0].screen, parsed.akin(sheet.sprites)
    else:
        sources = [source_of(video) for video in videos]
        footage, sheet = _view(sources, None if sprites is None else Path(sprites), progress)
        clips = [list(_sightings(clip, sheet, progress)) for clip in footage if sheet.sprites]
        name, screen, akin = sources[0].name, footage[0].framing.size, None
    sightings = [sighting for clip in clips for sighting in clip]
    if not sheet.sprites or (cast := cast_of(sightings, sheet, screen, akin)).movers < 2:
        raise InputError(f"shows none of the sprites in {sprites} on the move" if sprites else _NOTHING, name)
    progress("Searching for rules", 0)
    moments = list(map(Follower(cast).follow, sightings))
    samples = Samples(moments, cast)
    players = find_players(samples)
    samples.setting = cast = _named_player(cast, players)
    rulebook = fit(samples, players, list(accumulate(map(len, clips))))
    notes = [f"{clip.source.name}: {note}" for clip in footage if (note := clip.shortfall)]
    notes += [] if players else ["nothing moves as if a player steered it, so there are no control rules"]
    stem = Path(name).name.partition(".")[0] or Path(name).resolve().name
    return Watched(
        stem,
        rulebook,
        sheet,
        cast,
        moments,
        footage,
        heading_of(samples, players),
        time.process_time() - start,
        notes,
    )
