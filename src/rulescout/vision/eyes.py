"""From frames to what is in them, using only the frames so far."""

from dataclasses import dataclass

import cv2
import numpy as np

from rulescout.core.kernel import Words
from rulescout.vision.camera import Camera, shifted
from rulescout.vision.colours import CHANGED, gaps, split
from rulescout.vision.matching import LEFT, LOOK, MISFIT, TOP, Mask, Matcher
from rulescout.vision.reading import Frame
from rulescout.vision.sheet import Sheet, kinship
from rulescout.vision.tiles import UNKNOWN, find_phase, grid, recognise

_REACH, _GROPING_REACH, _PATIENCE = 9, 6, 4
# Each cell is read again once in so many frames, and a new reading counts once it is repeated.
_REREAD = 4
_RETRY = 30
_MOST_SPRITES = 64


@dataclass(frozen=True)
class Sighting:
    """One frame. Places are in the scene, whose origin is where the camera began."""

    fresh: bool
    """Whether a scene begins."""
    camera: tuple[int, int]
    sprites: Words
    """Rows of look, x and y."""
    tiles: Words
    """The same. Frames share one array for as long as it holds."""


class _Cells:
    """The tiles on the screen. What a sprite hides is remembered."""

    def __init__(self, sheet: Sheet, view: tuple[int, int]) -> None:
        self._tiles, self._view = np.array([tile.colours for tile in sheet.tiles]), view
        self._side, self._origin, self._frames = sheet.cell, (0, 0), 0
        self._known: dict[tuple[int, int], int] = {}
        self._doubted: dict[tuple[int, int], int] = {}
        self._lost = True
        self.rows: Words = np.empty((0, 3), np.int32)

    def read(self, frame: Frame, covered: Mask, camera: tuple[int, int]) -> None:
        side, (top, bottom), before = self._side, self._view, self._known
        if self._lost and self._frames % _RETRY == 0:
            x, y = find_phase(frame, self._view, self._tiles)
            self._origin = x + camera[0], y + camera[1]
        left, first = (self._origin[0] - camera[0]) % side, (self._origin[1] - camera[1] - top) % side
        corners = grid(left, top + first, frame.shape[1], bottom, side).reshape(-1, 2)
        places = list(zip(*(corners + camera).T.tolist(), strict=True))
        self._known = {place: before[place] for place in places if place in before}
        again = self._frames % _REREAD == 0
        due = [n for n, place in enumerate(places) if again or place not in before]
        names = recognise(frame, corners[due], self._tiles)
        for number, name in zip(due, names.tolist(), strict=True):
            place, (x, y) = places[number], corners[number]
            known = self._known.setdefault(place, name)
            if name not in (known, UNKNOWN) and not covered[y : y + side, x : x + side].any():
                if known == UNKNOWN or self._doubted.pop(place, None) == name:
                    self._known[place] = name
                else:
                    self._doubted[place] = name
            elif self._doubted:
                self._doubted.pop(place, None)
        if again:
            self._lost = bool(np.count_nonzero(names == UNKNOWN) >= np.count_nonzero(names > 0))
        if self._known != before:
            rows = [(name, *place) for place, name in self._known.items() if name > 0]
            self.rows = np.array(rows, np.int32).reshape(-1, 3)
        self._frames += 1


class Eyes:
    def __init__(self, sheet: Sheet, height: int) -> None:
        self._sheet, self._matcher = sheet, Matcher(sheet.sprites)
        self._camera = Camera(height, sheet.view or (0, height))
        self._kin = [np.flatnonzero(row).astype(np.int32) for row in kinship(sheet.sprites)]
        self._sizes = np.array([look.size for look in sheet.sprites], np.int32).reshape(-1, 2)
        self._place = 0, 0
        self._recent: list[tuple[Words, int]] = []
        """Sprites on the screen, each with the frames for which it has been missing."""
        self._cells: _Cells
        self._backdrop: Frame
        self.backdrop: Frame
        """The last frame without its sprites, as far as earlier frames showed what is behind them."""

    def cut(self) -> None:
        self._camera.cut()

    def see(self, picture: Frame) -> Sighting:
        frame, view = split(picture), self._camera.view
        step = self._camera.follow(frame)
        if step is None:
            self._place, self._recent, self._cells = (0, 0), [], _Cells(self._sheet, view)
            self.backdrop, self._backdrop, found = picture, frame, self._matcher.find(frame)
            found = found[~self._matcher.plain[found[:, LOOK]]]  # Such a shape is a sprite only if it moves.
        else:
            self._place = self._place[0] + step[0], self._place[1] + step[1]
            self.backdrop, self._backdrop = (
                shifted(old, step, view) for old in (self.backdrop, self._backdrop)
            )
            found = self._follow(frame, step)
        found = found[:_MOST_SPRITES]
        self._recent += [(row, 0) for row in found.copy()]
        covered = self._boxes(found, 1, frame)
        self.backdrop = np.asarray(cv2.copyTo(self.backdrop, covered, picture.copy()), np.uint8)
        self._backdrop = np.asarray(cv2.copyTo(self._backdrop, covered, frame.copy()), np.uint8)
        if self._sheet.tiles:
            self._cells.read(self._backdrop, covered, self._place)
        sprites = found[:, :MISFIT] + np.array([0, *self._place], np.int32)
        return Sighting(step is None, self._place, sprites, self._cells.rows)

    def _boxes(self, rows: Words, margin: int, frame: Frame) -> Mask:
        mask = np.zeros(frame.shape[:2], np.uint8)
        for look, x, y in rows[:, :MISFIT].tolist():
            width, height = self._sizes[look] + margin
            mask[max(0, y - margin) : max(0, y + height), max(0, x - margin) : max(0, x + width)] = 1
        return mask

    def _spans(self, expected: Words) -> Words:
        """Where to look first: around each sprite of the last frame, for the looks that are akin to its."""
        spans = [np.empty((0, 5), np.int32)]
        for row in expected:
            looks = self._kin[row[LOOK]]
            corners = row[LEFT : TOP + 1] + (self._sizes[row[LOOK]] - self._sizes[looks]) // (2, 1)
            spans.append(np.column_stack([looks, corners - _REACH, corners + _REACH]).astype(np.int32))
        return np.vstack(spans)

    def _follow(self, frame: Frame, step: tuple[int, int]) -> Words:
        recent, self._recent = self._recent, []
        for row, _ in recent:
            row[LEFT : TOP + 1] -= step
        expected = np.array([row for row, _ in recent], np.int32).reshape(-1, 4)
        stirring = (gaps(frame, self._backdrop) > CHANGED) | self._boxes(expected, 0, frame)
        found = self._matcher.find(frame, stirring, likely=self._spans(expected))
        free, groped = np.ones(len(found), np.bool_), []
        for row, missed in recent:
            distances = abs(found[:, LEFT : TOP + 1] - row[LEFT : TOP + 1]).max(axis=1)
            heirs = free & (distances <= 14) & np.isin(found[:, LOOK], self._kin[row[LOOK]])
            if heirs.any():
                free[np.where(heirs, distances, 99).argmin()] = False
                continue
            around = row.copy()
            around[MISFIT] = _GROPING_REACH + missed
            if self._matcher.grope(frame, self._backdrop, around, self._kin[row[LOOK]]):
                groped.append(around)
            elif missed < _PATIENCE:
                self._recent.append((row, missed + 1))
        return np.vstack([found, *groped])
