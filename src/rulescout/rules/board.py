"""Finding, adding and removing the objects of a learned world."""

import numpy as np

from rulescout.core.kernel import kernel, routine
from rulescout.core.simulator import mix
from rulescout.rules.kinetics.body import body_at, clear_body
from rulescout.rules.layout import (
    CERTAIN,
    COUNTS_AT,
    DIAGONAL,
    EDGE_KIND,
    FOUND,
    NO_WAY,
    REMOVED,
    THE_EDGE,
    THING_WORDS,
    Scene,
    Thing,
    across,
    along,
    among,
    append,
    breed_of,
    cell_at,
    fixture_at,
    item,
    link_at,
    object_at,
    thing_at,
)

# A heap of things on one spot would otherwise cost the cube of its size.
_MOST_CONTACTS = 32


@kernel
def draw(scene: Scene) -> int:
    """A random number below CERTAIN."""
    scene.board.random += 1
    return mix(scene.board.random) & (CERTAIN - 1)


@kernel
def overlap(one: Thing, other: Thing) -> bool:
    sideways = (one.x < other.x + other.w) & (other.x < one.x + one.w)
    return sideways & (one.y < other.y + other.h) & (other.y < one.y + one.h)


@kernel
def off_screen(scene: Scene, thing: Thing) -> bool:
    book = scene.book
    return (thing.x | thing.y | (book.width - thing.x - thing.w) | (book.height - thing.y - thing.h)) < 0


@kernel
def _band(scene: Scene, pixel: int, bands: int) -> int:
    """The column or row of a pixel. Whatever is off the screen belongs to the nearest one."""
    return min((max(pixel, 0) * scene.book.reciprocal) >> 32, bands - 1)


@kernel
def standing(scene: Scene, fixture: int) -> bool:
    return not scene.state[np.uint32(scene.book.bits_at + (fixture >> 5))] >> (fixture & 31) & 1


@routine
def enter(scene: Scene, handle: int) -> None:
    """List an object in each cell that it covers, now or as the tick began, since it may be sent back."""
    book, thing = scene.book, object_at(scene, handle)
    left = _band(scene, min(thing.x, thing.from_x), book.columns)
    right = _band(scene, max(thing.x, thing.from_x) + thing.w - 1, book.columns)
    top = _band(scene, min(thing.y, thing.from_y), book.rows)
    for row in range(top, _band(scene, max(thing.y, thing.from_y) + thing.h - 1, book.rows) + 1):
        for index in range(row * book.columns + left, row * book.columns + right + 1):
            if book.links == book.most_links:
                scene.board.full = 1
                return
            cell, link = cell_at(scene, index), link_at(scene, book.links)
            link.handle, link.cell, link.link, link.kinds = handle, index, cell.link, cell.kinds
            cell.link = book.links
            cell.kinds |= 1 << thing.kind
            book.links += 1


@kernel
def keep_links(scene: Scene, count: int) -> None:
    """Undo all but the first `count` entries in the cells' lists."""
    for index in range(scene.book.links - 1, count - 1, -1):
        link = link_at(scene, index)
        cell = cell_at(scene, link.cell)
        cell.link, cell.kinds = link.link, link.kinds
    scene.book.links = count


@kernel
def _found_before(scene: Scene, start: int, handle: int) -> bool:
    for index in range(start, scene.book.lengths[FOUND]):  # noqa: SIM110
        if item(scene, FOUND, index) == handle:
            return True
    return False


@routine
def gather(scene: Scene, handle: int, kinds: int) -> None:
    """Append to the list FOUND each object of `kinds` that this one overlaps."""
    book, thing = scene.book, object_at(scene, handle)
    start = book.lengths[FOUND]
    if among(EDGE_KIND, kinds) and off_screen(scene, thing):
        append(scene, FOUND, THE_EDGE)
    if kinds & (book.fixed | book.indexed):
        left = _band(scene, thing.x, book.columns)
        right = _band(scene, thing.x + thing.w - 1, book.columns)
        for row in range(
            _band(scene, thing.y, book.rows), _band(scene, thing.y + thing.h - 1, book.rows) + 1
        ):
            for index in range(row * book.columns + left, row * book.columns + right + 1):
                cell = cell_at(scene, index)
                at, ahead = cell.link, cell.kinds
                while ahead & kinds and book.lengths[FOUND] - start < _MOST_CONTACTS:
                    link = link_at(scene, at)
                    met = link.handle
                    other = object_at(scene, met)
                    there = among(other.kind, kinds) and met != handle and overlap(thing, other)
                    if there and (met >= 0 or standing(scene, ~met)) and not _found_before(scene, start, met):
                        append(scene, FOUND, met)
                    at, ahead = link.link, link.kinds
    unlisted = kinds & scene.board.loose & ~book.indexed
    if unlisted:
        for index in range(scene.board.things):
            other = thing_at(scene, index)
            if among(other.kind, unlisted) & overlap(thing, other) and index != handle:
                append(scene, FOUND, index)


@routine
def gather_ahead(scene: Scene, handle: int, kinds: int) -> None:
    """Append to the list FOUND what lies in the cell that an object faces. It is laid there to find out."""
    thing = object_at(scene, handle)
    if thing.heading != NO_WAY:
        x, y = thing.x, thing.y
        thing.x += across(thing.heading) * scene.book.cell
        thing.y += along(thing.heading) * scene.book.cell
        gather(scene, handle, kinds)
        thing.x, thing.y = x, y


@routine
def list_all(scene: Scene, kinds: int, which: int) -> int:
    """Fill a scratch list with every object of `kinds`."""
    scene.book.lengths[which] = 0
    if kinds & scene.board.loose:
        for index in range(scene.board.things):
            if among(thing_at(scene, index).kind, kinds):
                append(scene, which, index)
    fixed, kind = kinds & scene.book.fixed & scene.board.present, 0
    while fixed >> kind:
        if among(kind, fixed):
            breed = breed_of(scene, kind)
            for index in range(breed.first_fixture, breed.last_fixture):
                if standing(scene, index):
                    append(scene, which, ~index)
        kind += 1
    count: int = scene.book.lengths[which]
    return count


@kernel
def count_in(scene: Scene, kind: int) -> None:
    scene.state[COUNTS_AT + kind] += 1
    scene.board.present |= 1 << kind


@routine
def create(scene: Scene, kind: int, x: int, y: int, heading: int) -> int:
    """Add a thing and return its index, or -1 if the state is full."""
    board, breed = scene.board, breed_of(scene, kind)
    if board.things == scene.book.room or board.used + scene.book.stride > len(scene.state):
        board.full = 1
        return -1
    thing = thing_at(scene, board.things)
    thing.id, thing.kind, thing.gone, thing.shoved = -1, kind, 0, 0
    thing.x = thing.from_x = x
    thing.y = thing.from_y = y
    thing.w = thing.h = scene.book.cell
    thing.heading = heading if breed.heading == NO_WAY else breed.heading
    if (heading >= DIAGONAL) != breed.diagonal:
        thing.heading = breed.heading
    thing.period = breed.period
    thing.born, thing.due = board.tick, board.tick + breed.delay
    if scene.book.stride > THING_WORDS:
        clear_body(body_at(scene, board.things), board.tick)
    board.things += 1
    board.used += scene.book.stride
    board.loose |= 1 << kind
    count_in(scene, kind)
    return board.things - 1


@kernel
def remove(scene: Scene, handle: int) -> None:
    thing = object_at(scene, handle)
    if not thing.gone:
        thing.gone = 1
        append(scene, REMOVED, handle)


@routine
def sweep(scene: Scene) -> None:
    """Take away what vanished during the tick. The things keep their order."""
    board, state = scene.board, scene.state
    kept, stride = board.things, scene.book.stride
    for index in range(scene.book.lengths[REMOVED]):
        handle = item(scene, REMOVED, index)
        kind = object_at(scene, handle).kind
        state[COUNTS_AT + kind] -= 1
        if not state[COUNTS_AT + kind]:
            board.present &= ~(1 << kind)
        if handle >= 0:
            kept = min(kept, handle)
        else:
            fixture_at(scene, ~handle).gone = 0
            state[scene.book.bits_at + (~handle >> 5)] |= 1 << (~handle & 31)
    for index in range(kept, board.things):
        gone = thing_at(scene, index).gone
        if index == board.avatar:
            board.avatar = -1 if gone else kept
        if not gone:
            source, target = (
                scene.book.things_at + index * stride,
                scene.book.things_at + kept * stride,
            )
            for word in range(stride):
                state[np.uint32(target + word)] = state[np.uint32(source + word)]
            kept += 1
    board.things = kept
    board.used = scene.book.things_at + kept * stride
