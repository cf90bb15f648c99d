"""What stops things: kinds against which motion ends or turns round, and which are not passed through."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from rulescout.core.observation import KIND, Y
from rulescout.learning.watching.samples import (
    AXIS_OF,
    DOWN,
    LEFT,
    RIGHT,
    SIGN_OF,
    UP,
    Flags,
    Numbers,
    Samples,
)
from rulescout.learning.watching.vicinity import Vicinity
from rulescout.rules.language import DIRECTIONS, EDGE, Phrase, Rule, Support

_SIDES = range(4)
# About one halt in so many is a slip of the eye, and must not make a kind solid.
_HALTS_A_SLIP = 300


@dataclass
class Solids:
    """By mover, other kind and the mover's side: whether it is halted there. By mover and side: the rest."""

    halts: Flags
    bounces: Flags
    margins: Numbers
    seen: Numbers
    falls: Flags = field(init=False)
    """By mover: whether it spends time lying on something."""
    against: Flags = field(init=False)
    """By sample and side: whether it lies against something that halts it."""


def _arrests(samples: Samples) -> tuple[Flags, Flags]:
    """By sample and side: whether a motion that way has just ended at once, and whether it turned round."""
    arrested, turned = np.zeros((2, len(samples), 4), np.bool_)
    came = np.roll(samples.after, 2, axis=0), samples.before
    going = samples.after + np.roll(samples.after, -1, axis=0)
    for side in _SIDES:
        axis, sign = AXIS_OF[side], SIGN_OF[side]
        speed, then = np.maximum(*(part[:, axis] * sign for part in came)), going[:, axis] * sign / 2
        ends = samples.known & np.roll(samples.known, 1) & (speed > 0.3) & (then < 0.15 * speed)
        ends &= (speed - then > 0.7 + samples.noise[samples.kind]) & (
            samples.after[:, axis] * sign < 0.3 * speed
        )
        arrested[:, side], turned[:, side] = ends & ~np.roll(ends, 1), then < -0.6 * speed
    return arrested, turned


def _faces(samples: Samples, vicinity: Vicinity, side: int) -> Flags:
    """The pairs in which the other lies across the sample's way, and at about its edge."""
    size, depths = samples.size[vicinity.row, AXIS_OF[side]], vicinity.depths
    breadth = samples.size[vicinity.row, 1 - AXIS_OF[side]]
    across = np.minimum(depths[:, (side + 1) % 4], depths[:, side - 1]) >= np.minimum(3, breadth / 2)
    slack = np.maximum(2, abs(samples.before[vicinity.row, AXIS_OF[side]]) * (vicinity.partner >= 0))
    return np.asarray(across & (depths[:, side] >= -slack) & (depths[:, side] <= np.maximum(3, 0.45 * size)))


def _entries(samples: Samples, vicinity: Vicinity, shape: tuple[int, ...]) -> Numbers:
    """By mover, other kind and side: how often the mover went deep into one, leading with that side."""
    size = samples.size[vicinity.row][:, AXIS_OF]
    inside = vicinity.depths.min(axis=1) > 1
    begun = np.maximum.accumulate(np.where(vicinity.onsets(inside), np.arange(len(size)), 0))
    onsets = np.unique(begun[(vicinity.depths > np.minimum(0.5 * size, 10)).all(axis=1) & inside])
    sides = vicinity.depths[onsets - vicinity.follows[onsets]].argmin(axis=1)
    entries = np.zeros(shape, int)
    np.add.at(entries, (vicinity.mover[onsets], vicinity.kind[onsets], sides), 1)
    return entries


def _explain(events: Numbers, kinds: Numbers, against: Numbers) -> Iterator[tuple[int, int]]:
    """The fewest kinds that account for the events, with counts. `against` is the contrary evidence."""
    slips = len(np.unique(events)) // _HALTS_A_SLIP
    while len(events):
        counts = np.bincount(
            np.unique(np.column_stack([events, kinds]), axis=0)[:, 1], minlength=len(against)
        )
        best = int((counts - 2 * against).argmax())
        if counts[best] <= 2 * against[best] + slips:
            return
        yield best, counts[best]
        left = ~np.isin(events, events[kinds == best])
        events, kinds = events[left], kinds[left]


def _neighbours(samples: Samples, solid: Flags, unentered: Flags) -> Flags:
    """Adds the unentered kinds of scenery that nearly always lie beside or under a solid one."""
    scenes = np.cumsum([moment.fresh for moment in samples.moments]).tolist()
    kinds = {
        (scene, x, y): kind
        for scene, moment in zip(scenes[::20], samples.moments[::20], strict=True)
        for kind, x, y in moment.scenery[:, KIND : Y + 1].tolist()
    }
    cell, solid = samples.setting.cell, solid.copy()
    for _ in range(2):
        joined, total = np.zeros((2, len(solid)))
        for (scene, x, y), kind in kinds.items():
            around = (kinds.get((scene, *place)) for place in ((x - cell, y), (x + cell, y), (x, y - cell)))
            joined[kind] += any(other is not None and solid[other] for other in around)
            total[kind] += 1
        solid |= unentered & (joined > 0.7 * total)
    return solid


def _hits(
    samples: Samples,
    vicinity: Vicinity,
    faces: Flags,
    arrested: Flags,
    turned: Flags,
    players: tuple[int, ...],
) -> Flags:
    """By pair and side: whether the other may have halted the sample there."""
    hits = faces & arrested[vicinity.row]
    # A player who springs off another mover has done something to it: that is a contact, not a wall.
    settled = np.max([abs(np.roll(samples.after, -later, axis=0)) for later in (1, 2, 3)], axis=0) < 1
    hits &= (
        ~(np.isin(vicinity.mover, players) & (vicinity.partner >= 0))[:, None]
        | settled[vicinity.row][:, AXIS_OF]
    )
    # To stay level on top of something, where there was no fall to be arrested, is evidence too.
    level = samples.known & (abs(samples.after[:, 1]) + abs(samples.before[:, 1]) < 0.1)
    landed = np.isin(vicinity.mover, vicinity.mover[hits[:, DOWN] & ~turned[vicinity.row, DOWN]])
    resting = faces[:, DOWN] & level[vicinity.row] & (vicinity.partner < 0) & (vicinity.kind != vicinity.edge)
    hits[:, DOWN] |= (
        resting
        & (vicinity.row % 8 == 0)
        & (landed | (vicinity.depths[:, DOWN] <= 1) & (vicinity.depths[:, DOWN] >= 0))
    )
    return np.asarray(hits)


def _against(samples: Samples, vicinity: Vicinity, faces: Flags, found: Solids) -> Flags:
    flush = (vicinity.less(found.margins) >= 0) & faces & found.halts[vicinity.mover, vicinity.kind]
    shrunk = vicinity.less(found.margins) > 0
    flush &= (
        np.roll(shrunk, 1, axis=1) & np.roll(shrunk, -1, axis=1) | (vicinity.kind == vicinity.edge)[:, None]
    )
    flush[:, [LEFT, RIGHT]] &= (vicinity.depths[:, DOWN] > found.margins[vicinity.mover, DOWN] + 2)[:, None]
    against = np.zeros((len(samples), 4), np.bool_)
    np.logical_or.at(against, vicinity.row, flush)
    return against


def find_solids(samples: Samples, vicinity: Vicinity, players: tuple[int, ...]) -> Solids:
    movers, shape = samples.setting.movers, (samples.setting.movers, vicinity.edge + 1, 4)
    arrested, turned = _arrests(samples)
    entries, faces = (
        _entries(samples, vicinity, shape),
        np.array([_faces(samples, vicinity, s) for s in _SIDES]).T,
    )
    hits = _hits(samples, vicinity, faces, arrested, turned, players)
    found = Solids(
        np.zeros(shape, np.bool_),
        np.zeros((movers, 4), np.bool_),
        np.zeros((movers, 4), int),
        np.zeros(shape[:2], int),
    )
    for mover in range(1, movers):
        pairs, sides = np.nonzero(hits & (vicinity.mover == mover)[:, None])
        events, kinds = vicinity.row[pairs] * 4 + sides, vicinity.kind[pairs]
        doubt = (np.arange(shape[1]) < movers) | (np.arange(shape[1]) == vicinity.edge)
        # Scenery may be a ledge, which is passed from all sides but the top. The rest needs more evidence.
        passes = np.where(np.arange(shape[1]) < movers, entries[mover].sum(axis=1), entries[mover, :, DOWN])
        for kind, count in _explain(events, kinds, np.append(passes[:-1], 0) + doubt):
            met = np.bincount(sides[kinds == kind], minlength=4)
            porous = entries[mover, kind].sum() > 1 + 0.1 * count or kind == vicinity.edge
            found.halts[mover, kind] = met > 2 * entries[mover, kind] + 3 if porous else True
            found.seen[mover, kind] = count
        for side in _SIDES:
            own = pairs[(sides == side) & found.halts[mover, kinds, side]]
            if len(own):
                found.margins[mover, side] = np.median(vicinity.depths[own, side]).round()
                found.bounces[mover, side] = turned[vicinity.row[own], side].mean() > 0.5
        found.margins[mover, [LEFT, RIGHT]] = found.margins[mover, [LEFT, RIGHT]].max()
        found.bounces[mover, [LEFT, RIGHT]] = found.bounces[mover, [LEFT, RIGHT]].any()
        if UP not in sides[found.halts[mover, kinds, UP]]:
            found.bounces[mover, UP] = found.bounces[mover, LEFT]
    found.margins[found.margins == -1] = 0  # It had only begun to come away.
    _spread(samples, found, entries)
    found.against = _against(samples, vicinity, faces, found)
    lying = np.bincount(samples.kind, found.against[:, DOWN] & ~found.against[:, UP], movers)
    found.falls = lying > 0.1 * np.bincount(samples.kind, minlength=movers)
    return found


def _spread(samples: Samples, found: Solids, entries: Numbers) -> None:
    """Scenery that halts one mover is taken to halt each that collides at all, unless it was seen not to."""
    scenery = slice(samples.setting.movers, -1)
    colliders = found.seen[:, scenery].sum(axis=1) > 2 * (
        entries[:, scenery] * found.halts[:, scenery].any(axis=0)
    ).sum(axis=(1, 2))
    found.halts[~colliders, scenery] = False
    passed = entries[colliders].sum(axis=0) > 1 + 0.1 * found.seen[colliders].sum(axis=0)[:, None]
    general = found.halts[colliders].any(axis=0) & ~passed
    general[passed.any(axis=1), :DOWN] = general[passed.any(axis=1), RIGHT] = False
    general[
        _neighbours(samples, general.all(axis=1), entries[colliders].sum(axis=(0, 2)) == 0)
        & ~general.any(axis=1)
    ] = True
    found.halts[colliders, scenery] = general[scenery]


def exceptions(found: Solids, kinds: tuple[str, ...], mover: int) -> Iterator[Rule]:
    """A mover's `except` lines."""
    names, lines = (*kinds, EDGE), dict[tuple[str, tuple[int, ...]], list[int]]()
    for kind in np.argsort(-found.seen[mover], kind="stable").tolist():
        for word, turns in (("stops", 0), ("bounces", 1)):
            sides = tuple(np.flatnonzero(found.halts[mover, kind] & (found.bounces[mover] == turns)).tolist())
            for part in [sides] if len(sides) > 2 else [(side,) for side in sides]:
                lines.setdefault((word, part), []).append(kind)
    for (word, sides), others in lines.items():
        when = [Phrase("flank", (DIRECTIONS[side],)) for side in range(4) if side not in sides]
        when = [Phrase("side", (DIRECTIONS[sides[0]],))] if len(sides) == 1 else when
        support = Support(1, int(found.seen[mover, others].sum()))
        yield Rule(
            (kinds[mover],),
            "runs into",
            tuple(names[k] for k in others),
            (Phrase(word),),
            tuple(when),
            1,
            support,
        )
