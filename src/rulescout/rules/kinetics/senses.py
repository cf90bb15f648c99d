"""What the conditions on speeds, sides and looks test."""

from rulescout.core.kernel import kernel, routine
from rulescout.rules.board import gather, list_all
from rulescout.rules.kinetics.body import body_at
from rulescout.rules.kinetics.pieces import code
from rulescout.rules.kinetics.wording import SENSES
from rulescout.rules.layout import (
    EARLY,
    EDGE_KIND,
    FOUND,
    NO_WAY,
    TARGETS,
    THE_EDGE,
    Piece,
    Scene,
    Thing,
    across,
    along,
    breed_of,
    item,
    object_at,
)

(
    FASTER,
    SLOWER,
    BEYOND,
    BEFORE,
    BESIDE,
    CLEAR,
    WALLED,
    OPEN,
    NEAR,
    FAR,
    CLOSE,
    MOVED,
    SIDE,
    FLANK,
    LOOK,
    KEPT,
) = map(code, SENSES)
UP, LEFT, DOWN, RIGHT = range(4)
# Seen places are a little off, so a thing this many pixels inside another still counts as lying against it.
SLACK = 2


@routine
def nearest(scene: Scene, subject: int, kinds: int) -> int:
    """The nearest other object of `kinds`, or `subject` if there is none."""
    thing, found, least = object_at(scene, subject), subject, 1 << 40
    scene.book.listed = kinds
    for index in range(list_all(scene, kinds, TARGETS)):
        handle = item(scene, TARGETS, index)
        other = object_at(scene, handle)
        distance = abs(other.x - thing.x) + abs(other.y - thing.y)
        if handle != subject and distance < least:
            found, least = handle, distance
    return found


@kernel
def depth(scene: Scene, thing: Thing, met: int, way: int) -> int:
    """How far a thing's leading side has gone into an object or past the edge."""
    other, edge = object_at(scene, met), met == THE_EDGE
    if way == UP:
        return (0 if edge else other.y + other.h) - thing.y
    if way == LEFT:
        return (0 if edge else other.x + other.w) - thing.x
    if way == DOWN:
        return thing.y + thing.h - (scene.book.height if edge else other.y)
    return thing.x + thing.w - (scene.book.width if edge else other.x)


@kernel
def _within(scene: Scene, subject: int, kinds: int, way: int, reach: int) -> bool:
    """Whether something lies in the strip along one side. The object itself is laid there to find out."""
    thing, before = object_at(scene, subject), scene.book.lengths[FOUND]
    x, y, w, h = thing.x, thing.y, thing.w, thing.h
    if way & 1:
        thing.x, thing.w = x + w if way == RIGHT else x - reach, reach
    else:
        thing.y, thing.h = y + h if way == DOWN else y - reach, reach
    gather(scene, subject, kinds)
    thing.x, thing.y, thing.w, thing.h = x, y, w, h
    found = False
    for index in range(before, scene.book.lengths[FOUND]):
        found |= depth(scene, thing, item(scene, FOUND, index), way) <= SLACK
    scene.book.lengths[FOUND] = before
    return found


@kernel
def _side_of(thing: Thing, other: Thing) -> int:
    """Where the other lay as the tick began: along the axis with the wider gap between them."""
    if other.kind == EDGE_KIND:
        return UP if thing.y < 0 else LEFT if thing.x < 0 else DOWN if thing.y > thing.from_y else RIGHT
    up, down = thing.from_y - other.from_y - other.h, other.from_y - thing.from_y - thing.h
    left, right = thing.from_x - other.from_x - other.w, other.from_x - thing.from_x - thing.w
    if max(up, down) >= max(left, right):
        return UP if up > down else DOWN
    return LEFT if left > right else RIGHT


@routine
def senses(scene: Scene, condition: Piece, subject: int) -> bool:
    word, way, number = condition.word, condition.first, condition.second
    thing, body = object_at(scene, subject), body_at(scene, subject)
    if word <= SLOWER:
        return ((body.vy if way else body.vx) >= number) == (word == FASTER)
    if word <= BEFORE:
        return ((thing.y if way else thing.x) >= number) == (word == BEYOND)
    if word <= NEAR:
        solid = breed_of(scene, thing.kind).meets[EARLY] & ~(1 << EDGE_KIND)
        kinds = solid if word in (WALLED, OPEN) else condition.kinds
        return _within(scene, subject, kinds, way, number) == (word not in (CLEAR, OPEN))
    if word <= MOVED:
        handle = nearest(scene, subject, condition.kinds)
        other = object_at(scene, handle)
        x, y = (other.from_x, other.from_y) if word == MOVED else (thing.x, thing.y)
        length = (other.x - x) * across(way) + (other.y - y) * along(way)
        return handle != subject and (length >= number) == (word != CLOSE)
    if word <= FLANK:
        side = scene.book.leg
        if side == NO_WAY:
            side = _side_of(thing, object_at(scene, scene.book.other))
        return (side == way) == (word == SIDE)
    return body.look == number if word == LOOK else scene.board.tick - body.since >= number
