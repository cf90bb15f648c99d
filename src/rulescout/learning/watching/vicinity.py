"""What lay near each moving thing in each frame."""

import numpy as np

from rulescout.core.observation import ID, KIND, H, W, X, Y
from rulescout.learning.watching.samples import Flags, Numbers, Samples

_NEAR = 8
_EDGE_DEPTH = 1000


class Vicinity:
    """A row for each pair of a sample and something near it. The edge counts as the kind after the last."""

    def __init__(self, samples: Samples) -> None:
        (width, height), self.edge, far = samples.setting.screen, len(samples.setting.kinds), _EDGE_DEPTH
        sides = [(-far, -far, 3 * far, far), (-far, -far, far, 3 * far), (-far, height, 3 * far, far)]
        edges = np.array([(-1, self.edge, *box) for box in (*sides, (width, -far, far, 3 * far))])
        parts = []
        for moment, rows in zip(samples.moments, samples.rows_at, strict=True):
            things = moment.things[1:, : H + 1]
            others = np.vstack([things, moment.scenery, edges + np.array([0, 0, *moment.camera, 0, 0])])
            low, high = others[:, X : Y + 1], others[:, X : Y + 1] + others[:, W:]
            start, end = low[: len(things), None], high[: len(things), None]
            depths = np.concatenate([high - start, end - low], axis=2)[..., [1, 0, 3, 2]]
            mine, theirs = np.nonzero((depths.min(axis=2) >= -_NEAR) & (things[:, ID, None] != others[:, ID]))
            partner = np.append(rows[1:], -1)[np.minimum(theirs, len(things))]
            parts.append(np.column_stack([rows[1:][mine], partner, others[theirs], depths[mine, theirs]]))
        table = np.vstack(parts)
        ids, places = table[:, 2 + ID], table[:, 2 + X : 2 + Y + 1]
        # Scenery is told apart by its place, and each side of the screen by its size.
        others = np.where(ids < -1, -2 - ((places + (1 << 19)) @ [1 << 20, 1]), ids)
        sides_met = np.where(ids == -1, table[:, -4:].argmin(axis=1), 0)
        order = np.lexsort((table[:, 0], sides_met, others, samples.id[table[:, 0]]))
        table, self.other, self.place = table[order], others[order], places[order]
        self.row, self.partner, self.kind = table[:, 0], table[:, 1], table[:, 2 + KIND]
        self.depths = table[:, -4:]
        """How far each side of the sample has gone past the facing side of the other."""
        self.mover = samples.kind[self.row]
        self.follows = np.append(False, (np.diff(self.other) == 0) & (np.diff(self.row) == 1))
        """Whether the row before is the same pair a tick earlier."""
        self.follows &= ~samples.first[self.row]

    def onsets(self, holds: Flags) -> Flags:
        """The rows at which something begins to hold for a pair."""
        return np.asarray(holds & ~(np.roll(holds, 1) & self.follows))

    def less(self, margins: Numbers) -> Numbers:
        """The depths without each kind's margins, which are given by side."""
        return np.asarray(self.depths - margins[self.mover])
