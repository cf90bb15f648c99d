"""The pictures that a game is made of."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from rulescout.core.errors import InputError
from rulescout.core.files import make_folder, replacing
from rulescout.vision.colours import CHANGED, gaps, split
from rulescout.vision.reading import Frame, pictures_in, read_picture


@dataclass(frozen=True, eq=False)
class Look:
    """One picture of a sprite or a tile."""

    picture: Frame
    mask: NDArray[np.bool_]
    """Which pixels are its own."""
    name: str = ""
    """What a user's file calls it."""
    mirrors: int = -1
    """The look whose mirror image it is, if it was made as one."""

    @property
    def size(self) -> tuple[int, int]:
        return self.mask.shape[1], self.mask.shape[0]

    @cached_property
    def colours(self) -> Frame:
        """The picture in brightness and chroma."""
        return split(np.ascontiguousarray(self.picture))

    def trimmed(self) -> "Look":
        rows, columns = np.nonzero(self.mask)
        box = np.s_[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
        return replace(self, picture=self.picture[box].copy(), mask=self.mask[box].copy())

    def image(self) -> Image.Image:
        return Image.fromarray(np.dstack([self.picture, self.mask * np.uint8(255)]))

    def paint(self, canvas: Frame, x: int, y: int) -> None:
        (width, height), left, top = self.size, max(0, -x), max(0, -y)
        area = canvas[y + top : max(0, y + height), x + left : max(0, x + width)]
        part = np.s_[top : top + area.shape[0], left : left + area.shape[1]]
        np.copyto(area, self.picture[part], where=self.mask[part][..., None])


@dataclass(frozen=True)
class Sheet:
    sprites: tuple[Look, ...]
    """What moves."""
    tiles: tuple[Look, ...] = ()
    """The squares that the scenery is made of. The first is the bare backdrop."""
    view: tuple[int, int] | None = None
    """The span of lines between the status bars."""

    @property
    def cell(self) -> int:
        return self.tiles[0].size[0] if self.tiles else 8


def kinship(looks: Sequence[Look]) -> NDArray[np.bool_]:
    """For each pair of looks, whether their colours and sizes allow them to be of one kind."""
    # Each look's colours as a blurred histogram, so that a shade either side of a step still counts.
    steps = np.stack(np.meshgrid(*[np.arange(16, 256, 32)] * 3), axis=-1).reshape(-1, 3)
    palettes = np.zeros((len(looks), len(steps)))
    for palette, look in zip(palettes, looks, strict=True):
        pixels = look.picture[look.mask][:: max(1, int(look.mask.sum()) // 256)].astype(float)
        nearness = np.exp(-((pixels[:, None] - steps) ** 2).sum(axis=2) / (2 * 28**2))
        palette[:] = (nearness / nearness.sum(axis=1, keepdims=True)).mean(axis=0)
    shared = np.sqrt(palettes) @ np.sqrt(palettes).T
    return np.asarray((shared > 0.85) & similar_sizes([look.size for look in looks]))


def resemble(one: Look, other: Look) -> bool:
    """Whether two looks are nearly one picture, with their feet in the same place."""
    if max(abs(a - b) for a, b in zip(one.size, other.size, strict=True)) > 2:
        return False
    width, height = np.maximum(one.size, other.size).tolist()
    canvases = np.zeros((2, height, width, 3), np.uint8)
    for canvas, look in zip(canvases, (one, other), strict=True):
        replace(look, picture=look.colours).paint(canvas, (width - look.size[0]) // 2, height - look.size[1])
    return bool(gaps(*canvases)[canvases.any(axis=(0, 3))].mean() < CHANGED * 0.6)


def similar_sizes(sizes: Sequence[tuple[int, int]]) -> NDArray[np.bool_]:
    width, height = np.array(sizes, float).reshape(-1, 2).T
    fits = (width[:, None] <= 2 * width + 6) & (height[:, None] <= 1.4 * height + 1)
    return np.asarray(fits & fits.T)


def _cut_out(file: Path) -> Look:
    """Without transparency, a colour that fills all four corners is taken as the backdrop."""
    pixels = read_picture(file, "RGBA")
    mask, corners = pixels[..., 3] > 127, pixels[[0, 0, -1, -1], [0, -1, 0, -1]]
    if mask.all() and (corners == corners[0]).all():
        from scipy.ndimage import binary_fill_holes

        figure = binary_fill_holes((pixels != corners[0]).any(axis=2))
        mask = figure if 0.1 < figure.mean() < 0.9 else mask
    if not mask.any():
        raise InputError("is transparent all over", file)
    return Look(pixels[..., :3], mask, file.stem).trimmed()


def read_sprites(folder: Path) -> list[Look]:
    """The pictures of a user's folder, one sprite to a file."""
    if not folder.is_dir():
        raise InputError("is not a folder of sprites", folder)
    looks = [_cut_out(file) for file in pictures_in(folder)]
    if not looks:
        raise InputError("holds no pictures of sprites", folder)
    return looks


def save_sprites(named: Iterable[tuple[str, Look]], folder: Path) -> None:
    make_folder(folder)
    for name, look in named:
        with replacing(folder / (re.sub(r"[^\w-]", "_", name) + ".png")) as draft:
            look.image().save(draft, "PNG")
