"""What the effects on speeds and looks do."""

from rulescout.core.kernel import kernel, routine
from rulescout.rules.kinetics.body import UNIT, body_at, spare_body
from rulescout.rules.kinetics.pieces import code
from rulescout.rules.kinetics.senses import DOWN, LEFT, RIGHT, UP, nearest
from rulescout.rules.kinetics.wording import COLLISIONS, IMPULSES
from rulescout.rules.layout import (
    GLIDES,
    NO_WAY,
    OWN,
    THE_EDGE,
    Piece,
    Scene,
    across,
    along,
    breed_of,
    object_at,
)

STOPS, BOUNCES = map(code, COLLISIONS)
SETS, NEARS, FLIPS, FOLLOWS, TRAILS, SHOWS = map(code, IMPULSES)


@kernel
def _collide(scene: Scene, handle: int, bounces: bool) -> None:
    """Lay a thing against what it has just run into, and end or reverse its speed that way."""
    book, thing, body = scene.book, object_at(scene, handle), body_at(scene, handle)
    other, edge, way = object_at(scene, book.other), book.other == THE_EDGE, book.leg
    if way == NO_WAY:  # It moves by steps, so it has no speed to lose.
        thing.x, thing.y = thing.from_x, thing.from_y
        return
    if way == UP:
        thing.y = max(thing.y, 0 if edge else other.y + other.h)
    elif way == DOWN:
        thing.y = min(thing.y, (book.height if edge else other.y) - thing.h)
    elif way == LEFT:
        thing.x = max(thing.x, 0 if edge else other.x + other.w)
    else:
        thing.x = min(thing.x, (book.width if edge else other.x) - thing.w)
    rest = (UNIT - 1) * (way >= DOWN)  # Right against it, so that the least push meets it again.
    if across(way) * body.vx > 0:
        body.vx, body.rest_x = -body.vx * bounces, rest
    elif along(way) * body.vy > 0:
        body.vy, body.rest_y = -body.vy * bounces, rest
    book.halted = 1


@kernel
def _chasing(scene: Scene, effect: Piece, handle: int, axis: int) -> int:
    """The pixels to move in order to follow another object or to keep it at a distance."""
    thing, target = object_at(scene, handle), nearest(scene, handle, effect.kinds)
    other = object_at(scene, target)
    if target == handle:
        return 0
    if effect.word == TRAILS:
        offset = effect.second if effect.first in (DOWN, RIGHT) else -effect.second
        return (other.y - thing.y if axis else other.x - thing.x) - offset
    move = other.y - other.from_y if axis else other.x - other.from_x
    return max(0, move - effect.second) if move > 0 else min(0, move + effect.second)


@routine
def impel(scene: Scene, effect: Piece, handle: int, stage: int) -> None:
    word = effect.word
    if handle < 0:
        return
    if word <= BOUNCES:
        _collide(scene, handle, word == BOUNCES)
        return
    body = target = body_at(scene, handle)
    # A glider's own rules all start from the body that it had, so the last to change something decides.
    if stage == OWN and breed_of(scene, object_at(scene, handle).kind).style == GLIDES:
        target = spare_body(scene, 0)
    if word == SHOWS:
        target.since = body.since if body.look == effect.second else scene.board.tick
        target.look = effect.second
        return
    axis = ~effect.first & 1 if word == TRAILS else effect.first
    speed = body.vy if axis else body.vx
    if word == SETS:
        speed = effect.second
    elif word == NEARS:
        speed += max(-int(effect.amount), min(int(effect.amount), effect.second - speed))
    elif word == FLIPS:
        speed = -speed
    else:
        speed = UNIT * _chasing(scene, effect, handle, axis)
    if axis:
        target.vy = speed
    else:
        target.vx = speed
