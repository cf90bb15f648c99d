"""Episodes as a page stores them: for each move, only what changed."""

import gzip
import json
from base64 import b64encode
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from rulescout.core.kernel import Words
from rulescout.core.observation import ID, KIND, H, Observation, W, X, Y
from rulescout.core.trace import Episode
from rulescout.report.sprites import FACINGS, Sprites
from rulescout.studies.wording import standing

Record = dict[str, Any]

# Base 64 makes this a third larger, which leaves a page room for the rest within 5 MB.
_MOST_BYTES = 3_000_000
# Following a move in the rules takes time, so a page has no more than this many.
MOST_MOVES = 16_000
_CLOSE_UP_CELLS = 10  # film.js shows nine across.


def packed(value: object) -> bytes:
    text = json.dumps(value, separators=(",", ":"), allow_nan=False)
    return gzip.compress(text.encode(), 6, mtime=0)


def _delta(before: Words, after: Words) -> list[list[int]]:
    """The ids that went, rows of id, dx and dy, and the rows that came. Both tables are sorted by id."""
    if len(before) and before.shape == after.shape and (before[:, ID] == after[:, ID]).all():
        rows = np.arange(len(after))
    elif len(before):
        rows = np.searchsorted(before[:, ID], after[:, ID]).clip(max=len(before) - 1)
    else:
        return [[], [], after.ravel().tolist()]
    change = after - before[rows]
    stays = (change[:, ID] | change[:, KIND] | change[:, W] | change[:, H]) == 0
    kept = np.zeros(len(before), np.bool_)
    kept[rows[stays]] = True
    moved = stays & ((change[:, X] | change[:, Y]) != 0)
    # Gaps between ids are small and repeat, so they pack far better than the ids.
    steps = np.column_stack([np.diff(after[moved, ID], prepend=0), change[moved, X : Y + 1]])
    return [before[~kept, ID].tolist(), steps.ravel().tolist(), after[~stays].ravel().tolist()]


def _around(seen: Observation, x: int, y: int) -> Observation:
    corners, reach = seen.table[:, X : Y + 1] - (x, y), _CLOSE_UP_CELLS * seen.cell
    return replace(
        seen, table=seen.table[((corners < reach) & (corners + seen.table[:, W:] > -reach)).all(axis=1)]
    )


class Film:
    def __init__(self, sprites: Sprites) -> None:
        self.sprites = sprites
        self.reels: list[Record] = []
        """Whole episodes, for the replay."""
        self.clips: list[Record] = []
        """Single moves and stills."""
        self.rate = 6.0
        """Moves a second."""
        self.left_out = 0
        """How many moves there was no room for."""
        self._shared: dict[Hashable, int] = {}
        self._values: list[object] = []
        self._reel_of: dict[int, int] = {}
        self._bytes = 0

    def share(self, value: object) -> int:
        """A number for a value that many moves have."""
        key = value if isinstance(value, str) else (json.dumps(value),)
        if key not in self._shared:
            self._shared[key] = len(self._values)
            self._values.append(value)
        return self._shared[key]

    def _tables(self, observations: Sequence[Observation]) -> Iterator[Words]:
        kinds, numbers = (), np.empty(0, np.int32)  # type: tuple[tuple[str, ...], Words]
        for seen in observations:
            if seen.kinds != kinds:
                kinds, numbers = seen.kinds, np.array(list(map(self.sprites.number, seen.kinds)), np.int32)
            table = seen.table[np.argsort(seen.table[:, ID], kind="stable")]
            table[:, KIND] = numbers[table[:, KIND]]
            yield table

    def _frames(self, observations: Sequence[Observation], actions: Sequence[str]) -> Record:
        first, tables = observations[0], [np.empty((0, 6), np.int32), *self._tables(observations)]
        return {
            "screen": [first.width, first.height, first.cell],
            "deltas": list(map(_delta, tables, tables[1:])),
            "actions": [self.share(action) for action in actions],
            "avatars": [seen.avatar for seen in observations],
            "facings": [FACINGS.index(seen.facing) if seen.facing in FACINGS else 0 for seen in observations],
            "states": [self.share(" · ".join(standing(seen))) for seen in observations],
        }

    def add_reel(self, episode: Episode, title: str, notes: dict[str, list[Any]] | None = None) -> None:
        """`notes` hold something for each move. A reel that does not fit is cut short."""
        moves, values = min(len(episode.actions), MOST_MOVES), len(self._values)
        whole = self._frames(episode.observations[: moves + 1], episode.actions[:moves]) | (notes or {})
        size, room = len(packed([whole, self._values[values:]])), _MOST_BYTES - self._bytes
        kept = moves if size <= room else int(0.9 * moves * room / size)
        self.left_out += len(episode.actions) - kept
        if kept < min(moves, 20):
            self.left_out += kept
            return
        reel = {key: row if key == "screen" else row[: kept + len(row) - moves] for key, row in whole.items()}
        self._bytes += min(size, room)
        self._reel_of[id(episode)] = len(self.reels)
        self.reels.append(reel | {"title": title + f" (its first {kept:,})" * (kept < len(episode.actions))})

    def add_close_up(self, observations: Sequence[Observation], marks: Sequence[Sequence[int]]) -> int:
        """A clip that frames some boxes. Only what lies around the first is shown, or stored."""
        near = [_around(seen, *marks[0][:2]) for seen in observations] if marks else observations
        return self.add_clip(near, marks=marks)

    def add_clip(self, observations: Sequence[Observation], **extras: object) -> int:
        self.clips.append(self._frames(observations, ()) | extras)
        return len(self.clips) - 1

    def reel_of(self, episode: Episode, move: int = 0) -> int | None:
        """The number of an episode's reel, if that has the move."""
        number = self._reel_of.get(id(episode))
        return number if number is not None and move < len(self.reels[number]["deltas"]) else None

    def text(self) -> str:
        data = {
            "rate": self.rate,
            "reels": self.reels,
            "clips": self.clips,
            "shared": self._values,
            "kinds": self.sprites.records(),
        }
        return b64encode(packed(data)).decode()
