"""A first viewing of footage, which finds the pictures that the game is made of."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Generic, TypeVar

import cv2
import numpy as np
from numpy.typing import NDArray

from rulescout.vision.blobs import Piles, blobs, travellers
from rulescout.vision.camera import Camera
from rulescout.vision.colours import CHANGED, gaps
from rulescout.vision.matching import LOOK, MISFIT, Matcher
from rulescout.vision.mosaic import Mosaic, Stretch, mosaic_of, stretches
from rulescout.vision.reading import Frame
from rulescout.vision.sheet import Look, Sheet
from rulescout.vision.tiles import find_tiles

_MOST_SPRITES = 120
# A rare tile, such as a goal, shows in few mosaics, so many are kept: so many pixels of them.
_MOSAIC_PIXELS, _MOST_SAMPLED = 30_000_000, 16
_RARE = 0.06
# Accidents recur in long footage, so a look must also be seen once in so many frames.
_FEWEST_BLOBS, _FRAMES_A_BLOB = 4, 700
_SAMPLES, _BLOBS_A_FRAME = 3, 4
_LEAST_NOISE = 3

T = TypeVar("T")
Sample = tuple[Frame, Frame]
"""A frame, and the scenery behind it."""


def _noise(frame: Frame, scenery: Frame) -> float:
    """The usual gap between two sights of one pixel of detailed scenery."""
    apart = gaps(frame, scenery)[:, 1:]
    detailed = (gaps(scenery[:, 1:], scenery[:, :-1]) > CHANGED) & (apart < CHANGED)
    noise = float(apart[detailed].mean()) if detailed.any() else 0
    # Compression spares what stands still, so any trace of it, such as a halo, means more on what moves.
    halo = np.count_nonzero((apart > 0) & (apart <= _LEAST_NOISE)) > np.count_nonzero(apart > CHANGED) / 2
    return max(noise, _LEAST_NOISE) if noise > 0.2 or halo else noise


def _distinct(looks: Iterable[tuple[Look, int]], noise: float) -> list[Look]:
    """Each look that adds something to those before it, followed by its mirror image if that does too."""
    kept, counts, matcher = list[Look](), list[int](), Matcher([])
    for look, count in looks:
        turned = Look(look.picture[:, ::-1].copy(), look.mask[:, ::-1].copy(), look.name, len(kept))
        for candidate in (look, turned):
            picture, mask = np.pad(candidate.colours, ((8, 8), (8, 8), (0, 0))), np.pad(candidate.mask, 8)
            found = matcher.find(picture, hidden=~mask)
            usual = counts[found[0, LOOK]] if len(found) else 0
            if usual and not (candidate is look and look.name):
                covered, area = (
                    np.count_nonzero(matcher.taken[mask]),
                    sum(kept[n].mask.sum() for n in found[:, LOOK]),
                )
                close = found[0, MISFIT] <= 16 * (2 + 2 * noise) * len(found)
                if count < _RARE * usual:
                    # It is part of a known look, was cut out with something else, or was compressed badly.
                    if covered > 0.7 * mask.sum() and (close or noise >= _LEAST_NOISE):
                        break
                elif close and covered > (0.97 - 0.025 * noise) * max(mask.sum(), area):
                    break
            kept.append(candidate)
            # Compression splits one look into several, and what is rare beside the first is rare beside all.
            counts.append(max(count, usual * (noise >= _LEAST_NOISE)))
            matcher = Matcher(kept)
        if len(kept) >= _MOST_SPRITES and not look.name:
            break
    return kept


def _scenic(looks: Sequence[Look], samples: Sequence[Sample]) -> NDArray[np.bool_]:
    """Which looks are part of the scenery: nearly wherever a frame shows them, so does the mosaic."""
    scenic = np.zeros(len(looks), np.bool_)
    for number, look in enumerate(looks):
        matcher, fixed, loose = Matcher([look]), 0, 0
        for frame, scenery in samples:
            behind = {(x, y) for _, x, y, _ in matcher.find(scenery).tolist()}
            shown = {(x, y) for _, x, y, _ in matcher.find(frame).tolist()}
            fixed, loose = fixed + len(behind), loose + len(shown - behind)
        # The player may stand still for a stretch, and a bat may look like a stroke of the score.
        excused = not look.name and (fixed <= 2 or (4 * loose >= len(samples) and fixed <= 4 * len(samples)))
        scenic[number] = fixed > loose and not excused
    return scenic


def _named(tiles: Sequence[Look], pictures: Sequence[Look]) -> tuple[Look, ...]:
    """Each tile takes the name of the user's picture that it is a part of."""
    cell, canvases = tiles[0].size[0], []
    for picture in pictures:
        canvases.append(np.full((*np.add(picture.mask.shape, 2 * cell), 3), tiles[0].picture[0, 0], np.uint8))
        picture.paint(canvases[-1], cell, cell)

    def name(tile: Look) -> str:
        errors = [cv2.matchTemplate(canvas, tile.picture, cv2.TM_SQDIFF).min() for canvas in canvases]
        fits = min(errors, default=np.inf) < CHANGED**2 * tile.picture.size
        return pictures[int(np.argmin(errors))].name if fits else ""

    return (tiles[0], *(replace(tile, name=name(tile)) for tile in tiles[1:]))


def _resized(look: Look, scale: float) -> Look:
    size = tuple(max(1, round(side / scale)) for side in look.size)
    mask = cv2.resize(look.mask.astype(np.uint8), size, interpolation=cv2.INTER_NEAREST_EXACT) > 0
    return replace(
        look, picture=np.asarray(cv2.resize(look.picture, size), np.uint8), mask=mask | ~mask.any()
    )


class _Spread(Generic[T]):
    """An even spread of all that was added, which is thinned to keep its total size within `room`."""

    def __init__(self, room: int, size: Callable[[T], int] = lambda _: 1) -> None:
        self.kept: list[T] = []
        self._room, self._size, self._added, self._every = room, size, 0, 1

    def add(self, item: T) -> None:
        if self._added % self._every == 0:
            self.kept.append(item)
        if sum(map(self._size, self.kept)) > self._room:
            self.kept, self._every = self.kept[::2], 2 * self._every
        self._added += 1


class Survey:
    """Gathers what footage of one game shows. With `given` sprites, it looks for no others."""

    def __init__(self, given: Sequence[Look] = ()) -> None:
        self._given, self._piles = list(given), Piles()
        self._mosaics = _Spread[Mosaic](_MOSAIC_PIXELS, lambda mosaic: mosaic.known.size)
        self._samples = _Spread[list[Sample]](_MOST_SAMPLED)
        self._camera: Camera | None = None
        self._scenes = self._frames = 0
        self._noises: list[float] = []

    @property
    def noise(self) -> float:
        return float(np.median(self._noises)) if self._noises else 0

    def view(
        self, frames: Iterable[Frame], height: int, watch: Callable[[int], None] = lambda _: None
    ) -> None:
        self._camera, scenes = self._camera or Camera(height), self._scenes
        self._camera.cut()
        for stretch in stretches(frames, self._camera):
            stretch.scene += scenes
            self._scenes = stretch.scene + 1
            self._study(stretch, mosaic_of(stretch, self._camera.view))
            watch(len(stretch.frames))

    def _study(self, stretch: Stretch, mosaic: Mosaic) -> None:
        samples, found, every = [], [], -(-len(stretch.frames) // _SAMPLES)
        for number, (frame, camera) in enumerate(zip(stretch.frames, stretch.cameras, strict=True)):
            behind = mosaic.behind(camera, frame)
            scenery, known = mosaic.picture[behind], mosaic.known[behind]
            found.append([] if self._given else list(blobs(frame, scenery, known, camera)))
            if number % every == every // 2:
                samples.append((frame, np.where(known[..., None], scenery, frame)))
        self._noises = [*self._noises[-100:], *(_noise(*sample) for sample in samples)]
        noise, cuts, most = self.noise, list(travellers(found)), _BLOBS_A_FRAME * len(found)
        # A crowd shows each look many times over, and no two of its overlaps alike.
        for at in np.sort(np.random.default_rng(0).permutation(len(cuts))[:most]):
            self._piles.add(cuts[at], noise)
        if mosaic.known.any():
            self._mosaics.add(mosaic)
            self._samples.add(samples)
        self._frames += len(stretch.frames)

    def sheet(self, scale: float = 1) -> Sheet:
        """Given sprites may have been cut from the footage as it was recorded, enlarged by `scale`."""
        if not self._mosaics.kept or self._camera is None:
            return Sheet(())
        samples = [sample for group in self._samples.kept for sample in group]
        fewest = max(_FEWEST_BLOBS, self._frames // _FRAMES_A_BLOB)
        counted = [(look, 1) for look in self._given] or self._piles.looks(fewest)
        looks = [look for look, _ in counted]
        if self._given and scale > 1.1:

            def shown(looks: list[Look]) -> int:
                """The area of the looks that are found. A count would favour small ones."""
                matcher = Matcher(looks)
                found = {look for frame, _ in samples[::4] for look in matcher.find(frame)[:, LOOK].tolist()}
                return sum(int(looks[look].mask.sum()) for look in found if not matcher.plain[look])

            looks = max(looks, [_resized(look, scale) for look in looks], key=shown)
        scenic = _scenic(looks, samples if self._given else samples[1::_SAMPLES])
        named = [look for look, fixed in zip(looks, scenic, strict=True) if fixed and look.name]
        sprites = _distinct(((looks[n], counted[n][1]) for n in np.flatnonzero(~scenic)), self.noise)
        tiles = _named(find_tiles(self._mosaics.kept, self.noise), named)
        return Sheet(tuple(sprites), tiles, self._camera.view)
