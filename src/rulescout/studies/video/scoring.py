"""How well a rulebook foresees other footage. Each frame is foreseen from earlier ones alone."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import cv2
import numpy as np

from rulescout.core.errors import InputError
from rulescout.core.kernel import Words
from rulescout.core.observation import ID, KIND, X, Y
from rulescout.rules.kinetics.reckoning import Reckoner
from rulescout.rules.kinetics.stage import SHOWN
from rulescout.studies.video.watching import Video, Watched, open_test
from rulescout.vision import parsed
from rulescout.vision.camera import shifted
from rulescout.vision.cast import Follower, look_of
from rulescout.vision.eyes import Eyes
from rulescout.vision.framing import Footage
from rulescout.vision.moments import LOOK, Moment
from rulescout.vision.reading import Frame
from rulescout.vision.sheet import Look

# A pixel is wrong if a channel is off by more than this, so that mild compression is not held against a rule.
TOLERANCE = 24
BEST, HELD, PRIOR, STEADY = WAYS = "best control", "last control held", "previous frame", "keeps its speed"
_PLACE = slice(X, Y + 1)


def _differing(frame: Frame, other: Frame) -> np.typing.NDArray[np.bool_]:
    return np.asarray(cv2.inRange(cv2.absdiff(frame, other), np.zeros(3), np.full(3, float(TOLERANCE))) == 0)


def wrong_share(frame: Frame, other: Frame) -> float:
    return float(np.count_nonzero(_differing(frame, other)) / frame[..., 0].size)


@dataclass
class Scores:
    name: str
    frames: int = 0
    pixels: Counter[str] = field(default_factory=Counter)
    """By way of foreseeing, the sum over frames of the share of wrong pixels."""
    objects: Counter[str] = field(default_factory=Counter)
    """By kind, how many next places were foreseen."""
    misses: dict[str, Counter[str]] = field(default_factory=lambda: {way: Counter() for way in WAYS})
    """By way and kind, how many of those were off by more than a pixel."""
    notes: list[str] = field(default_factory=list)

    def pixel_error(self, way: str = BEST) -> float | None:
        return self.pixels[way] / self.frames if self.pixels else None

    def object_error(self, way: str = BEST) -> float | None:
        return self.misses[way].total() / self.objects.total() if self.objects else None


class _Shot(NamedTuple):
    moment: Moment
    frame: Frame | None
    backdrop: Frame | None


class Trial:
    """Iterating gives each true frame with the best foreseen one, and adds up `scores`."""

    def __init__(self, watched: Watched, video: Video) -> None:
        self._watched, self._ticks, self.rate = watched, 1, watched.rate
        test = open_test(video, from_table=not watched.footage)
        self._test: Footage | parsed.Parsed
        if isinstance(test, parsed.Parsed):
            self._test, self.scores = test, Scores(str(test.path))
        else:
            self._test, self.scores = Footage(test, watched.footage[0]), Scores(test.name)
            ratio = self._test.rate / watched.rate
            self._test.skip, self._ticks = max(1, round(ratio)), max(1, round(1 / ratio))
            self.rate = self._test.rate / self._test.skip

    def run(self) -> Scores:
        for _ in self:
            pass
        return self.scores

    def _shots(self) -> Iterator[_Shot]:
        sheet, follow = self._watched.sheet, Follower(self._watched.cast).follow
        if isinstance(self._test, Footage):
            eyes = Eyes(sheet, self._test.framing.size[1])
            yield from (_Shot(follow(eyes.see(frame)), frame, eyes.backdrop) for frame in self._test)
            self.scores.notes += [f"{self.scores.name}: {note}" for note in [self._test.shortfall] if note]
        else:
            yield from (
                _Shot(follow(sighting), None, None) for sighting in parsed.sightings_of(self._test, sheet)
            )

    def __iter__(self) -> Iterator[tuple[Frame, Frame]]:
        reckoner = Reckoner(self._watched.rulebook, self._watched.cast, ticks=self._ticks)
        scores = self.scores
        before, steps = None, dict[int, Words]()
        for shot in self._shots():
            if before is not None:
                things = before.moment.things
                steady = things[:, _PLACE] + np.array(
                    [steps.get(key, (0, 0)) for key in things[:, ID].tolist()]
                )
                places = {HELD: reckoner.places[reckoner.held], PRIOR: things[:, _PLACE], STEADY: steady}
                best, steps = self._judge(reckoner, things, shot.moment, places, steps)
                scores.frames += 1
                if shot.frame is not None and before.frame is not None:
                    drawn = {
                        way: self._drawn(before, reckoner, at)
                        for way, at in ((BEST, best), (HELD, reckoner.held))
                    }
                    drawn |= {
                        PRIOR: before.frame,
                        STEADY: self._moved(before.frame, steady[0] - things[0, _PLACE]),
                    }
                    for way, frame in drawn.items():
                        scores.pixels[way] += wrong_share(frame, shot.frame)  # type: ignore[assignment]
                    yield shot.frame, drawn[BEST]
            reckoner.see(shot.moment)
            before = shot
        if not scores.frames:
            raise InputError("has only one frame, so there is nothing to foresee", scores.name)
        if not scores.objects:
            scores.notes.append(f"{scores.name}: none of the sprites that were learned is in it")

    def _judge(
        self,
        reckoner: Reckoner,
        things: Words,
        now: Moment,
        places: dict[str, Words],
        steps: dict[int, Words],
    ) -> tuple[int, dict[int, Words]]:
        """Count the misses of things seen in three frames running. Returns the best action and the steps."""
        if now.fresh:
            return reckoner.held, {}
        best, old, new = reckoner.best(now)
        ids, truth = things[old, ID], now.things[new, _PLACE]
        counted = [at for at, key in enumerate(ids.tolist()) if key and key in steps]
        kinds = np.array(self._watched.cast.kinds)[things[old[counted], KIND]]
        self.scores.objects.update(kinds.tolist())
        for way, guess in (places | {BEST: reckoner.places[best]}).items():
            self.scores.misses[way].update(kinds[abs(guess[old] - truth).max(axis=1)[counted] > 1].tolist())
        return best, dict(zip(ids.tolist(), truth - things[old, _PLACE], strict=True))

    def _moved(self, frame: Frame, step: Words) -> Frame:
        dx, dy = step.clip(-32, 32).tolist()
        return shifted(frame, (dx, dy), self._watched.sheet.view or (0, len(frame)))

    def _drawn(self, shot: _Shot, reckoner: Reckoner, action: int) -> Frame:
        """The last frame with its things lifted off, moved as the camera will, and the things put back."""
        assert shot.frame is not None and shot.backdrop is not None
        (camera, *places), sheet, cast = reckoner.places[action], self._watched.sheet, self._watched.cast
        scenery, figures = shot.frame.copy(), []
        for row, (thing, place) in enumerate(zip(shot.moment.things[1:], places, strict=True), 1):
            shown = reckoner.bodies[action, row, SHOWN]
            was, look = look_of(cast, thing[KIND], thing[LOOK]), look_of(cast, thing[KIND], shown)
            corner = thing[_PLACE] + cast.sprites.offsets[was] - shot.moment.camera
            (left, top), (right, bottom) = (
                (corner - 1).clip(0),
                (corner + sheet.sprites[was].size + 1).clip(0),
            )
            box = np.s_[top:bottom, left:right]
            scenery[box] = shot.backdrop[box]
            if look != was and reckoner.there[action, row]:
                figures.append((sheet.sprites[look], place + cast.sprites.offsets[look] - camera))
            elif reckoner.there[action, row] and scenery[box].size:
                # Its own pixels are truer than the sheet's, which may lack this pose.
                figure = Look(shot.frame[box], _differing(shot.frame[box], shot.backdrop[box]))
                figures.append((figure, place - thing[_PLACE] + shot.moment.camera - camera + (left, top)))
        frame = self._moved(scenery, camera - shot.moment.camera)
        for figure, (x, y) in figures[::-1]:
            figure.paint(frame, int(x), int(y))
        return frame


def score(watched: Watched, video: Video) -> Scores:
    """How well what was learned foresees each frame of other footage, beside two baselines."""
    return Trial(watched, video).run()
