"""Which looks are one kind of thing, and where each look lies in its kind's rectangle."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components

from rulescout.core.kernel import Words
from rulescout.vision.eyes import Sighting
from rulescout.vision.sheet import similar_sizes

Pairs = NDArray[np.bool_]
_LEAST_TRAVEL = 6


@dataclass(frozen=True)
class Casting:
    """By look: its kind, or -1 if it is of no use; its corner in the kind's rectangle; and that size."""

    kinds: Words
    offsets: Words
    sizes: Words

    def members(self, kind: int) -> list[int]:
        found: list[int] = np.flatnonzero(self.kinds == kind).tolist()
        return found


def close_pairs(one: Words, other: Words, reach: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The pairs of rows of look, x and y that have one look and lie within `reach` each way."""
    # Sorted by look and x, each row's candidates are one run of the others.
    keys, others = ((rows[:, 0].astype(np.int64) << 32) + rows[:, 1] for rows in (one, other))
    order = np.argsort(others, kind="stable")
    starts, stops = np.searchsorted(others[order], (keys - reach, keys + reach + 1))
    old = np.repeat(np.arange(len(one)), stops - starts)
    new = order[np.arange(len(old)) + (stops - np.cumsum(stops - starts))[old]]
    near = abs(one[old, 2] - other[new, 2]) <= reach
    return old[near], new[near]


def _heirs(before: Words, rows: Words, sizes: Words, akin: Pairs) -> dict[int, int]:
    """For rows of look, x and y, the row of the frame before that each follows. Near ones pair first."""
    # In half pixels, the middle of the feet. Any look may follow any other, so they count as one.
    then, now = (
        np.column_stack([0 * r[:, 0], 2 * r[:, 1:] + sizes[r[:, 0]] * [1, 2]]) for r in (before, rows)
    )
    reaches = 2 * np.maximum(12, 0.8 * sizes[rows[:, 0], 1])
    old, new = close_pairs(then, now, int(reaches.max(initial=0)))
    steps, was, looks = abs(then[old] - now[new]), before[old, 0], rows[new, 0]
    links = np.column_stack([steps.sum(axis=1) + 2 * (was != looks), old, new])
    heirs, taken = dict[int, int](), set[int]()
    for _, at, number in sorted(links[akin[was, looks] & (steps.max(axis=1) <= reaches[new])].tolist()):
        if number not in heirs and at not in taken:
            heirs[number] = at
            taken.add(at)
    return heirs


def _chains(sightings: Sequence[Sighting], sizes: Words, akin: Pairs) -> list[Words]:
    """Runs of sprites, as rows of look, x and y, of which each is the one nearest to the last."""
    chains: list[list[list[int]]] = []
    ends: list[list[list[int]]] = []
    before: Words = np.empty((0, 3), np.int32)
    for sighting in sightings:
        heirs = {} if sighting.fresh else _heirs(before, sighting.sprites, sizes, akin)
        before, rows = sighting.sprites, sighting.sprites.tolist()
        ends = [ends[heirs[number]] if number in heirs else [] for number in range(len(rows))]
        for chain, row in zip(ends, rows, strict=True):
            chains += [] if chain else [chain]
            chain.append(row)
    return [np.array(chain, np.int32) for chain in chains]


def _groups(turns: Counter[tuple[int, int]], alike: Pairs) -> Words:
    """Looks are of one kind if each leads to the other in time. A one-way turn is a change of kind."""
    links = alike.copy()
    for was, now in turns:
        links[was, now] = True
    return np.asarray(connected_components(links, connection="strong")[1], np.int32)


def _split(groups: Words, seen: NDArray[np.int64], fits: Pairs) -> Words:
    """Half-hidden looks can link a ball to a bat. So a look must be of a size with its group's commonest."""
    heads = np.full(len(groups), -1, np.int32)
    for look in np.argsort(-seen, kind="stable"):
        if heads[look] < 0:
            heads[(groups == groups[look]) & fits[look] & (heads < 0)] = look
    return heads


def _offsets(chains: Sequence[Words], guess: NDArray[np.float64]) -> NDArray[np.float64]:
    """The offsets that make motion smoothest: a change of pose must not read as a jerk."""
    runs = [np.stack([c[:-3], c[1:-2], c[2:-1], c[3:]], axis=1) for c in chains if len(c) > 3]
    fours = np.vstack([np.empty((0, 4, 3), np.int32), *runs])
    fours = fours[fours[:, 1, 0] != fours[:, 2, 0]]
    jerk, swerve = np.array([0.5, -1.5, 1.5, -0.5]), np.array([1, -1, -1, 1])
    terms, offsets = np.zeros((len(fours), len(guess))), guess.copy()
    np.add.at(terms, (np.arange(len(fours))[:, None], fours[..., 0]), jerk)
    for axis in range(2):
        for _ in range(8):
            places = fours[..., 1 + axis] - offsets[fours[..., 0], axis]
            # Only steady motion tells: a jump or a landing changes the pose and jerks as well.
            weighted = terms.T * (abs(places @ swerve) < 1.5) / (1 + (places @ jerk) ** 2 / 4) ** 2
            held = np.eye(len(guess)) * (0.5, 2)[axis]
            wanted = weighted @ (fours[..., 1 + axis] @ jerk) + held @ guess[:, axis]
            offsets[:, axis] = np.linalg.solve(weighted @ terms + held, wanted)
    return offsets


def cast_sprites(
    sightings: Sequence[Sighting],
    sizes: Words,
    akin: Pairs,
    alike: Pairs,
    mirrors: Sequence[int],
) -> Casting:
    """`akin` looks may be of one kind, and `alike` ones are. Kinds that never get anywhere are left out."""
    chains = _chains(sightings, sizes, akin)
    turns = Counter(pair for chain in chains for pair in pairwise(chain[:, 0].tolist()))
    groups = _groups(turns, alike)
    seen = np.bincount(np.concatenate([[], *(chain[:, 0] for chain in chains)]).astype(int), None, len(sizes))
    groups = _split(groups, seen, similar_sizes(sizes.tolist()) | alike)
    travel = np.zeros(len(sizes))
    for chain in chains:
        for group in np.unique(groups[chain[:, 0]]):
            own = chain[groups[chain[:, 0]] == group]
            feet = own[:, 1:] + sizes[own[:, 0]] * [0.5, 1]
            travel[group] += len(own) * (len(own) > 3 and np.ptp(feet, axis=0).max() >= _LEAST_TRAVEL)
    changed = {groups[now] for was, now in turns if groups[was] != groups[now] and travel[groups[was]]}
    totals = np.bincount(groups, seen, len(sizes))
    kept = [g for g in np.argsort(-totals, kind="stable") if travel[g] > 0.15 * totals[g] or g in changed]
    kinds, boxes = np.full(len(sizes), -1, np.int32), sizes.copy()
    for number, group in enumerate(kept):
        kinds[groups == group] = number
        boxes[groups == group] = sizes[np.where(groups == group, seen, -1).argmax()]
    offsets = _offsets(chains, (boxes - sizes) * [0.5, 1])
    for number in range(len(kept)):
        offsets[kinds == number] -= offsets[np.where(kinds == number, seen, -1).argmax()]
    for look, twin in enumerate(mirrors):
        if twin >= 0:
            rare, usual = sorted((look, twin), key=lambda n: seen[n])
            if seen[rare] < 0.05 * seen[usual]:
                offsets[rare] = boxes[rare, 0] - sizes[rare, 0] - offsets[usual, 0].round(), offsets[usual, 1]
    return Casting(kinds, offsets.round().astype(np.int32), boxes)


def _repaints(sightings: Sequence[Sighting]) -> Iterator[tuple[int, int]]:
    for before, after in pairwise(sightings):
        if before.tiles is not after.tiles and not after.fresh:
            was = {(x, y): look for look, x, y in before.tiles.tolist()}
            yield from (
                (was[x, y], look) for look, x, y in after.tiles.tolist() if was.get((x, y), look) != look
            )


def cast_tiles(sightings: Sequence[Sighting], sizes: Words, alike: Pairs, most: int) -> Casting:
    """The commonest kinds of scenery."""
    groups = _groups(Counter(_repaints(sightings)), alike)
    totals = np.zeros(len(sizes))
    for sighting in sightings[::8]:
        totals += np.bincount(groups[sighting.tiles[:, 0]], minlength=len(sizes))
    kinds = np.full(len(sizes), -1, np.int32)
    for number, group in enumerate(np.argsort(-totals, kind="stable")[: min(most, np.count_nonzero(totals))]):
        kinds[groups == group] = number
    return Casting(kinds, np.zeros_like(sizes), sizes)
