"""Objects from an environment that gives only pixels, found as they are in a video."""

import numpy as np

from rulescout.vision.cast import Cast, cast_of
from rulescout.vision.discovery import Survey
from rulescout.vision.eyes import Eyes
from rulescout.vision.kinds import Casting
from rulescout.vision.reading import Frame
from rulescout.vision.sheet import Look, Sheet, kinship
from rulescout.worlds.gym.picture import Picture

# The pictures are studied in batches as they come. No move is made for the purpose.
_BATCH, _BATCHES = 200, 4
_MOST_KINDS = 40


class Pixels:
    """It shows no objects until it has seen one batch of frames."""

    reach = 32

    def __init__(self) -> None:
        self._survey, self.revisions = Survey(), 0
        self._frames: list[Frame] = []
        self._names: list[str] = []
        self._models: list[tuple[Look, bool]] = []
        """For each kind, its usual look, and whether that is a sprite."""
        self._seeing: tuple[Eyes, Cast, list[int]] | None = None

    def __call__(self, observation: Frame, first: bool) -> Picture:
        frame, rows, cell = np.array(observation, np.uint8), [np.empty((0, 5), int)], Sheet(()).cell
        if self.revisions < _BATCHES:
            self._frames.append(frame)
            if len(self._frames) == _BATCH * (1 + bool(self.revisions)):
                self._study()
        if self._seeing:
            eyes, cast, numbers = self._seeing
            if first:
                eyes.cut()
            seen, cell = eyes.see(frame), cast.cell
            for start, casting, found in (
                (1, cast.sprites, seen.sprites),
                (cast.movers, cast.tiles, seen.tiles),
            ):
                found = found[casting.kinds[found[:, 0]] >= 0]
                looks = found[:, 0]
                places = found[:, 1:] - casting.offsets[looks] - seen.camera
                rows.append(
                    np.column_stack(
                        [np.take(numbers, start + casting.kinds[looks]), places, casting.sizes[looks]]
                    )
                )
        table = np.vstack(rows).astype(np.int32)
        return Picture(table[table[:, 0] >= 0], tuple(self._names), frame.shape[1], len(frame), cell)

    def _study(self) -> None:
        frames, self._frames = self._frames, []
        height, width, _ = frames[0].shape
        self._survey.view(frames, height)
        sheet = self._survey.sheet()
        if sheet.sprites:
            eyes = Eyes(sheet, height)
            cast = cast_of([eyes.see(frame) for frame in frames[:-1]], sheet, (width, height))
            sprites = self._numbers(cast.kinds[1 : cast.movers], cast.sprites, sheet.sprites, True)
            tiles = self._numbers(cast.kinds[cast.movers :], cast.tiles, sheet.tiles, False)
            self._seeing, self.revisions = (eyes, cast, [-1, *sprites, *tiles]), self.revisions + 1

    def _numbers(
        self, names: tuple[str, ...], casting: Casting, looks: tuple[Look, ...], moves: bool
    ) -> list[int]:
        """A kind keeps the number of an earlier one that it is like, so that what was learned still holds."""
        numbers = []
        for kind, name in enumerate(names):
            look = looks[casting.members(kind)[0]]
            like = kinship([look, *(model for model, _ in self._models)])[0, 1:]
            known = [n for n, (_, sprite) in enumerate(self._models) if like[n] and sprite == moves]
            if not known and len(self._names) < _MOST_KINDS:
                known = [len(self._names)]
                self._names.append(f"{name}_{len(self._names)}" if name in self._names else name)
                self._models.append((look, moves))
            numbers.append(known[0] if known else -1)
        return numbers
