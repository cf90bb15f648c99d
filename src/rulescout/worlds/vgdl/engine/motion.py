"""Grid and continuous physics. The arithmetic keeps Java's order, since positions are truncated from it."""

import math

import numpy as np

from rulescout.core.kernel import kernel, routine
from rulescout.worlds.vgdl.engine.records import Game, Kind, Sprite

STILL, TURNED, MOVED = range(3)


@kernel
def length(x: float, y: float) -> float:
    return math.sqrt(x * x + y * y)


@kernel
def unit(x: float, y: float) -> tuple[float, float]:
    size = length(x, y)
    return (x / size, y / size) if size else (0.0, 0.0)


@kernel
def heading(sprite: Sprite) -> tuple[float, float]:
    """The direction in which a sprite has moved this tick."""
    return unit(float(sprite.x - sprite.last_x), float(sprite.y - sprite.last_y))


@kernel
def has_left(kind: Kind, sprite: Sprite) -> bool:
    """Whether a sprite is clear of where it was before its turn."""
    return abs(sprite.x - sprite.last_x) >= kind.width or abs(sprite.y - sprite.last_y) >= kind.height


@kernel
def begin_turn(sprite: Sprite) -> None:
    sprite.last_x, sprite.last_y = sprite.x, sprite.y
    sprite.rested += 1
    sprite.pulled = 0


@kernel
def go_back(sprite: Sprite) -> None:
    sprite.x, sprite.y = sprite.last_x, sprite.last_y


@kernel
def shift(kind: Kind, sprite: Sprite, dx: float, dy: float, pixels: int) -> bool:
    """Move a sprite if its cooldown allows, and say whether it did."""
    if pixels == 0:
        pixels = int(sprite.speed)
    if sprite.rested < kind.cooldown or pixels == 0 or (dx == 0 and dy == 0):
        return False
    sprite.x += int(dx * pixels)
    sprite.y += int(dy * pixels)
    sprite.rested = 0
    return True


@routine
def accelerate(kind: Kind, sprite: Sprite, dx: float, dy: float, speed: float) -> None:
    """Add a force to the velocity that a sprite would have at `speed`."""
    if speed == 0 or speed == -1:
        speed = sprite.speed
    mass = float(np.float32(kind.mass))
    x, y = dx / mass + sprite.dx * speed, dy / mass + sprite.dy * speed
    sprite.speed = length(x, y) if kind.max_speed == -1 else min(length(x, y), kind.max_speed)
    sprite.dx, sprite.dy = unit(x, y)


@routine
def move(game: Game, kind: Kind, sprite: Sprite, way: tuple[float, float], speed: float) -> int:
    """A sprite's own move, or a push. Returns STILL, TURNED or MOVED."""
    dx, dy = way
    idle = dx == 0 and dy == 0
    if kind.continuous:
        accelerate(kind, sprite, dx, dy, speed)
        return STILL if idle else MOVED
    if idle or kind.stationary:
        return STILL
    if kind.rotate_in_place and sprite.is_oriented and (sprite.dx != dx or sprite.dy != dy):
        sprite.dx, sprite.dy = dx, dy
        return TURNED
    if speed == 0:
        speed = sprite.speed if sprite.speed > 0 else 1.0
    return MOVED if shift(kind, sprite, dx, dy, int(speed * game.cell)) else STILL


@routine
def _coast(kind: Kind, sprite: Sprite) -> None:
    shift(kind, sprite, sprite.dx, sprite.dy, int(sprite.speed))
    if kind.gravity > 0 and kind.mass > 0 and not sprite.on_ground:
        accelerate(kind, sprite, 0.0, kind.gravity * kind.mass, 0.0)
    sprite.speed *= 1 - kind.friction


@kernel
def drift(game: Game, kind: Kind, sprite: Sprite) -> None:
    """The passive move along a sprite's orientation. The first is skipped."""
    if kind.is_static or kind.only_active:
        return
    if sprite.started and sprite.speed != 0:
        if kind.continuous:
            _coast(kind, sprite)
        elif sprite.is_oriented:
            speed = 1.0 if sprite.speed == -1 else sprite.speed
            shift(kind, sprite, sprite.dx, sprite.dy, int(speed * game.cell))
    sprite.started = True


@routine
def jump(game: Game, kind: Kind, sprite: Sprite) -> None:
    sprite.dy = 0.0
    move(game, kind, sprite, (0.0, -kind.jump_strength), sprite.speed)
    sprite.rested = kind.cooldown
    shift(kind, sprite, 0.0, -1.0, 5)
