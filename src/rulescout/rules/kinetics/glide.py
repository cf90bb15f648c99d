"""The step of a thing that moves at its own speed: its own rules, then along x, then along y."""

from rulescout.core.kernel import kernel, routine
from rulescout.rules.board import gather
from rulescout.rules.firing import fire
from rulescout.rules.kinetics.body import SHIFT, UNIT, body_at, copy_body, spare_body
from rulescout.rules.kinetics.senses import DOWN, LEFT, RIGHT, SLACK, UP, depth
from rulescout.rules.layout import (
    EARLY,
    FOUND,
    NO_WAY,
    OWN,
    THE_EDGE,
    Breed,
    Scene,
    Thing,
    across,
    along,
    append,
    item,
    thing_at,
)


@kernel
def shrink(thing: Thing, breed: Breed, sign: int) -> None:
    """Take a thing's margins off its rectangle, or with a sign of -1 put them back."""
    thing.x += sign * breed.margins[0]
    thing.y += sign * breed.margins[1]
    thing.w -= sign * 2 * breed.margins[0]
    thing.h -= sign * (breed.margins[1] + breed.margins[2])


@routine
def _meet(scene: Scene, handle: int, breed: Breed, way: int, deepest: int) -> None:
    """Fire a thing's rules for whatever its leading side has gone into, by no more than so many pixels."""
    book, thing = scene.book, thing_at(scene, handle)
    book.lengths[FOUND] = 0
    gather(scene, handle, breed.meets[EARLY])
    found, book.lengths[FOUND] = book.lengths[FOUND], 0
    for index in range(found):
        met = item(scene, FOUND, index)
        if 0 < depth(scene, thing, met, way) <= deepest:
            append(scene, FOUND, met)
    book.leg = way
    fire(scene, handle, EARLY)
    book.leg = NO_WAY


@kernel
def _travel(scene: Scene, handle: int, breed: Breed, way: int, length: int) -> None:
    """Go in strides no longer than the thing itself, so as to leap over nothing."""
    thing, scene.book.halted = thing_at(scene, handle), 0
    while length > 0 and not scene.book.halted:
        stride = min(length, max(1, thing.w if way & 1 else thing.h))
        thing.x += across(way) * stride
        thing.y += along(way) * stride
        length -= stride
        _meet(scene, handle, breed, way, stride + SLACK * (way & 1))


@routine
def glide(scene: Scene, handle: int, breed: Breed) -> None:
    thing, body = thing_at(scene, handle), body_at(scene, handle)
    shrink(thing, breed, 1)
    if 0 <= body.vy < UNIT // 2:  # What seems to stand a little deep in the ground is put back on it.
        _meet(scene, handle, breed, DOWN, SLACK)
    copy_body(body, spare_body(scene, 0))
    scene.book.lengths[FOUND] = 0
    append(scene, FOUND, THE_EDGE)
    fire(scene, handle, OWN)
    copy_body(spare_body(scene, 0), body)
    for axis in range(2):
        total = body.rest_y + body.vy if axis else body.rest_x + body.vx
        if axis:
            body.rest_y, way = total & (UNIT - 1), UP if total < 0 else DOWN
        else:
            body.rest_x, way = total & (UNIT - 1), LEFT if total < 0 else RIGHT
        _travel(scene, handle, breed, way, abs(total >> SHIFT))
    shrink(thing, breed, -1)
