"""Effects that depend on the shape of a collision: stopping flush, bouncing and deflecting."""

import math

from rulescout.core.kernel import kernel, routine
from rulescout.worlds.vgdl.engine.access import kind_of, member
from rulescout.worlds.vgdl.engine.codes import Effect
from rulescout.worlds.vgdl.engine.grid import mark
from rulescout.worlds.vgdl.engine.motion import go_back, length, unit
from rulescout.worlds.vgdl.engine.records import Crowd, Game, Kind, Rule, Sprite, State

Box = tuple[int, int, int, int]  # x, y, width, height


@routine
def back_flush(game: Game, sprite: Sprite, wall: Sprite) -> None:
    """Back off until just clear of `wall`; after a slanting move, all the way."""
    own, other = kind_of(game, sprite), kind_of(game, wall)
    dx, dy = sprite.x - sprite.last_x, sprite.y - sprite.last_y
    if dx and not dy:
        sprite.x = wall.x - own.width if dx > 0 else wall.x + other.width
    elif dy and not dx:
        sprite.y = wall.y - own.height if dy > 0 else wall.y + other.height
    else:
        go_back(sprite)


@kernel
def _apart(game: Game, one: Sprite, other: Sprite) -> tuple[float, float]:
    """How far the centre of `one` is from that of `other`."""
    own, size = kind_of(game, one), kind_of(game, other)
    return one.x - other.x + (own.width - size.width) / 2, one.y - other.y + (own.height - size.height) / 2


@kernel
def _slide(kind: Kind, sprite: Sprite, dx: float, dy: float) -> None:
    """Keep only this part of the velocity."""
    sprite.dx, sprite.dy = unit(dx, dy)
    sprite.speed = max(length(dx, dy) * sprite.speed, kind.gravity)


@routine
def stop_at_wall(game: Game, sprite: Sprite, wall: Sprite) -> None:
    back_flush(game, sprite, wall)
    x, y = _apart(game, sprite, wall)
    sideways = abs(x) > abs(y)
    _slide(kind_of(game, sprite), sprite, 0.0 if sideways else sprite.dx, sprite.dy if sideways else 0.0)


@kernel
def _time_to_hit(start: int, size: int, velocity: float, wall: int, wall_size: int) -> float:
    if velocity == 0:
        return math.nan if start == wall else math.inf
    return abs((start + size - wall if velocity > 0 else wall + wall_size - start) / velocity)


@kernel
def _sides_hit(kind: Kind, sprite: Sprite, wall: Box) -> tuple[bool, bool]:
    """Whether a sprite struck a wall from the side, and whether from above or below."""
    x, y, width, height = wall
    sideways = y <= sprite.y and sprite.y + kind.height <= y + height
    upright = x <= sprite.x and sprite.x + kind.width <= x + width
    if sideways or upright:
        return sideways, upright
    across = _time_to_hit(sprite.last_x, kind.width, sprite.dx * sprite.speed, x, width)
    down = _time_to_hit(sprite.last_y, kind.height, sprite.dy * sprite.speed, y, height)
    return across < down, down < across


@kernel
def _wall_of(game: Game, state: State, sprite: Sprite, walls: Crowd) -> tuple[Box, int]:
    """The box to bounce off and how many walls it joins: two that are in line, or else the nearest."""
    wall, last = member(game, state, walls, 0), member(game, state, walls, walls.size - 1)
    size = kind_of(game, wall)
    if walls.size == 2:
        x, y = _apart(game, wall, last)
        if x == 0:
            return (wall.x, min(wall.y, last.y), size.width, 2 * size.height), 2
        if y == 0:
            return (min(wall.x, last.x), wall.y, 2 * size.width, size.height), 2
    best = math.inf
    for place in range(walls.size):
        other = member(game, state, walls, place)
        x, y = _apart(game, sprite, other)
        x += sprite.last_x - sprite.x - other.last_x + other.x
        y += sprite.last_y - sprite.y - other.last_y + other.y
        if length(x, y) < best:
            best, wall = length(x, y), other
    size = kind_of(game, wall)
    return (wall.x, wall.y, size.width, size.height), 1


@routine
def bounce(game: Game, state: State, rule: Rule, sprite: Sprite, walls: Crowd) -> int:
    """Bounce off all the walls that a sprite overlaps at once. Returns the points scored."""
    kind = kind_of(game, sprite)
    box, joined = _wall_of(game, state, sprite, walls)
    sideways, upright = _sides_hit(kind, sprite, box)
    dx = sprite.dx if upright else -sprite.dx
    if rule.effect == Effect.WALL_REVERSE:
        _slide(kind, sprite, dx, 0.0)
    else:
        sprite.dx, sprite.dy = dx, sprite.dy if sideways and not upright else -sprite.dy
    go_back(sprite)
    mark(game, sprite)
    for place in range(walls.size):
        wall = member(game, state, walls, place)
        if wall.handle > 0:
            go_back(wall)
            mark(game, wall)
    return joined * rule.score_change


@kernel
def _time_to_edge(start: int, size: int, velocity: float, bat: int, bat_size: int) -> float:
    return abs(min(abs(start - bat - bat_size), abs(start + size - bat)) / velocity)


@routine
def deflect(game: Game, rule: Rule, ball: Sprite, bat: Sprite) -> None:
    """Send a ball off at an angle that grows toward the ends of the bat."""
    own, size = kind_of(game, ball), kind_of(game, bat)
    across = _time_to_edge(ball.last_x, own.width, ball.dx * ball.speed, bat.x, size.width)
    down = _time_to_edge(ball.last_y, own.height, ball.dy * ball.speed, bat.y, size.height)
    x, y = _apart(game, ball, bat)
    along = x / (0.5 * size.width) if down < across else -y / (0.5 * size.height)
    angle = min(max(along, -1.0), 1.0) * math.radians(rule.max_bounce_angle_deg)
    cos, sin = math.cos(angle), math.sin(angle)
    if down < across:
        ball.dx, ball.dy = unit(sin, -cos if y < 0 else cos)
    elif across < down:
        ball.dx, ball.dy = unit(cos if x > 0 else -cos, -sin)
    else:
        ball.dx = -ball.dx
