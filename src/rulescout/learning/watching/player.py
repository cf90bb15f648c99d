"""Which kinds are the player's, where no button tells: alone of its kind, ever present, and erratic."""

import numpy as np

from rulescout.learning.watching.samples import Flags, Samples

_SHORTEST_FORM, _LEAST_TRAVEL, _HANDOVER_TICKS = 90, 32, 12


def _hands_over(samples: Samples, one: Flags, other: Flags) -> bool:
    """Whether a track of one ever begins or ends about when and where a track of the other does."""
    ends = samples.first | samples.last
    later = samples.in_time(other & ends)
    for row in np.flatnonzero(one & ends):
        soon = later(samples.tick[row] - _HANDOVER_TICKS, samples.tick[row] + _HANDOVER_TICKS)
        if (abs(samples.feet[soon] - samples.feet[row]).max(axis=1) <= samples.setting.cell * 1.5).any():
            return True
    return False


def find_players(samples: Samples) -> tuple[int, ...]:
    """The player's commonest form, then those that stand in for it."""
    counts = np.zeros((samples.setting.movers, len(samples.moments)), int)
    np.add.at(counts, (samples.kind, samples.tick), 1)
    present, alone = counts > 0, (counts == 1).sum(axis=1)
    merits = alone**2 / np.maximum(1, counts.sum(axis=1)) * np.sqrt(samples.arcs)
    if not merits.any():
        return ()
    players = [int(merits.argmax())]
    for kind in np.argsort(-merits).tolist()[1:]:
        theirs = samples.kind == kind
        apart = (present[kind] & present[players].any(axis=0)).sum() < 0.1 * present[kind].sum()
        roams = abs(samples.step[theirs, 0]).sum() >= _LEAST_TRAVEL and alone[kind] >= _SHORTEST_FORM
        if merits[kind] and apart and roams and _hands_over(samples, np.isin(samples.kind, players), theirs):
            players.append(kind)
    return tuple(players)


def heading_of(samples: Samples, players: tuple[int, ...]) -> tuple[int, int]:
    """The direction in which the player got furthest, all told."""
    dx, dy = samples.step[np.isin(samples.kind, players)].sum(axis=0).tolist()
    return (1 if dx >= 0 else -1, 0) if abs(dx) >= abs(dy) else (0, 1 if dy > 0 else -1)
