"""The first phase of a tick: each thing takes its own step."""

from rulescout.core.kernel import kernel, routine
from rulescout.rules.board import draw, list_all
from rulescout.rules.layout import (
    AWAY,
    BUTTON,
    DIAGONAL,
    FORWARD,
    NO_WAY,
    RANDOM,
    STRAIGHT,
    TARGETS,
    TURN_LEFT,
    Breed,
    Scene,
    Thing,
    across,
    along,
    item,
    object_at,
    thing_at,
    wrapped,
)

EVERY_WAY = 0b1111


@kernel
def ways_between(dx: int, dy: int, away: bool) -> int:
    """The directions, as bits, that lead nearer to something at this offset, or further from it."""
    nearer = (dy < 0) | (dx < 0) << 1 | (dy > 0) << 2 | (dx > 0) << 3
    return EVERY_WAY ^ nearer if away else nearer


@kernel
def _between_choices(age: int, delay: int, period: int, holds: int) -> bool:
    """Whether a random mover has had no turn to choose since its last step."""
    return holds > 0 and (age - delay) % holds >= period


@kernel
def _any_of(scene: Scene, ways: int) -> int:
    while True:
        way = draw(scene) & 3
        if ways >> way & 1:
            return way


@routine
def _pursue(scene: Scene, thing: Thing, breed: Breed) -> int:
    if scene.book.listed != breed.targets:
        scene.book.listed = breed.targets
        list_all(scene, breed.targets, TARGETS)
    nearest, ways = 1 << 40, 0
    for index in range(scene.book.lengths[TARGETS]):
        target = object_at(scene, item(scene, TARGETS, index))
        dx, dy = target.x - thing.x, target.y - thing.y
        distance = abs(dx) + abs(dy)
        if distance <= nearest:
            ways = (ways if distance == nearest else 0) | ways_between(dx, dy, breed.style == AWAY)
            nearest = distance
    return _any_of(scene, ways or EVERY_WAY)


@kernel
def _steer(scene: Scene, thing: Thing, breed: Breed) -> int:
    way = breed.ways[scene.book.button]
    if way == NO_WAY:
        return thing.heading if breed.keeps_going else NO_WAY
    if way >= FORWARD:
        if way != FORWARD and thing.heading != NO_WAY:
            thing.heading = (thing.heading + (1 if way == TURN_LEFT else 3)) & 3
        return thing.heading if way == FORWARD else NO_WAY
    if breed.turns_first and way != thing.heading:
        thing.heading = way
        return NO_WAY
    return way


@routine
def _meets_edge(scene: Scene, kind: int, step: int) -> bool:
    """Whether a step sideways from where it began the tick would take any thing of a kind off the screen."""
    for index in range(scene.board.things):
        thing = thing_at(scene, index)
        x = thing.from_x if thing.due > scene.board.tick else thing.x
        if thing.kind == kind and not 0 <= x + step <= scene.book.width - thing.w:
            return True
    return False


@kernel
def wrap(scene: Scene, thing: Thing) -> None:
    thing.x = wrapped(thing.x, scene.book.width - thing.w)
    thing.y = wrapped(thing.y, scene.book.height - thing.h)


@kernel
def move(scene: Scene, thing: Thing, breed: Breed) -> bool:
    """Take a step, whatever lies in the way, and say whether one was taken."""
    if not thing.period:
        # Its pace is not known, or it is late, so it may go at any tick.
        if draw(scene) % 3:
            return False
        thing.period = breed.period
    if breed.style == STRAIGHT and thing.heading != NO_WAY:
        way = thing.heading
    elif breed.style == BUTTON:
        way = _steer(scene, thing, breed)
        if way == NO_WAY:
            return False
    elif breed.style <= RANDOM:
        luck = draw(scene)
        kept = luck < breed.keeps or _between_choices(
            scene.board.tick - thing.born, breed.delay, breed.period, breed.holds
        )
        way = thing.heading if kept and thing.heading != NO_WAY else DIAGONAL * breed.diagonal + (luck & 3)
        way |= breed.drop != NO_WAY  # A formation marches left or right.
    else:
        way = _pursue(scene, thing, breed)
    thing.heading, thing.due = way, scene.board.tick + thing.period
    if breed.drop != NO_WAY and _meets_edge(scene, thing.kind, across(way) * breed.step):
        thing.heading, way = way ^ 2, breed.drop
    thing.x += across(way) * breed.step
    thing.y += along(way) * breed.step
    if breed.wraps:
        wrap(scene, thing)
    return True
