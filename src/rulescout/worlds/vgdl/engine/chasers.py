"""Sprites that choose a direction: at random, or by where their targets are."""

import math

from rulescout.core.kernel import kernel, routine
from rulescout.worlds.vgdl.engine.access import (
    add_group,
    exactly,
    kind_of,
    listed,
    member,
    sprite_at,
)
from rulescout.worlds.vgdl.engine.chance import aside, next_int
from rulescout.worlds.vgdl.engine.codes import DX, DY, NIL, Behaviour
from rulescout.worlds.vgdl.engine.motion import length
from rulescout.worlds.vgdl.engine.paths import cell_of, first_step
from rulescout.worlds.vgdl.engine.records import Crowd, Game, Kind, Sprite, State


@kernel
def wander(state: State, kind: Kind, sprite: Sprite) -> int:
    """A random direction, kept for `cons` more turns."""
    if sprite.age < kind.cons:
        sprite.age += 1
    else:
        sprite.age, sprite.memory = 0, next_int(state, 4)
    return sprite.memory


@kernel
def _distance(kind: Kind, x: float, y: float) -> float:
    return length(x, y) if kind.continuous else abs(x) + abs(y)


@kernel
def _sees(watcher: Sprite, x: float, y: float) -> bool:
    """Whether an offset is straight ahead of the way a sprite last wandered."""
    dx, dy = DX[watcher.memory], DY[watcher.memory]
    return bool(watcher.memory != NIL and x * dy == y * dx and x * dx + y * dy >= 0)


@routine
def _keep_nearest(game: Game, state: State, kind: Kind, sprite: Sprite, targets: Crowd) -> None:
    best, kept = math.inf, 0
    for place in range(targets.size):
        target = member(game, state, targets, place)
        x, y = float(target.x - sprite.x), float(target.y - sprite.y)
        distance = _distance(kind, x, y)
        if distance <= best and (kind.behaviour != Behaviour.WATCH or _sees(sprite, x, y)):
            if distance < best:
                best, kept = distance, 0
            targets.handles[kept] = target.handle
            kept += 1
    targets.size = kept


@routine
def _nearest(game: Game, state: State, kind: Kind, sprite: Sprite) -> Crowd:
    """The nearest sprites of exactly the target type or, if there are none, of its subtypes."""
    wanted = listed(game, kind.stype.start)
    targets = exactly(game, state, wanted)
    if targets.size == 0:
        add_group(game, state, targets, wanted)
    _keep_nearest(game, state, kind, sprite, targets)
    return targets


@routine
def _any_targets(game: Game, state: State, kind: Kind, sprite: Sprite) -> Crowd:
    """The targets of one of several types. Those of exactly that type are listed twice, as in Java."""
    choice = int(aside(state, sprite.id) * (kind.stype.stop - kind.stype.start))
    wanted = listed(game, kind.stype.start + choice)
    targets = exactly(game, state, wanted)
    add_group(game, state, targets, wanted)
    if not kind.random_target:
        _keep_nearest(game, state, kind, sprite, targets)
    return targets


@routine
def chase(game: Game, state: State, kind: Kind, sprite: Sprite) -> int:
    """One of the directions that lead toward a nearest target, or away from one."""
    several = kind.behaviour == Behaviour.CHASE_ANY
    targets = _any_targets(game, state, kind, sprite) if several else _nearest(game, state, kind, sprite)
    choices = 0
    for place in range(targets.size):
        target = member(game, state, targets, place)
        x, y = float(target.x - sprite.x), float(target.y - sprite.y)
        distance = _distance(kind, x, y)
        if kind.max_distance == -1 or distance <= kind.max_distance:
            for way in range(4):
                after = _distance(kind, x - DX[way], y - DY[way])
                game.ways[choices] = way
                choices += after > distance if kind.fleeing else after < distance
    if choices:
        return game.ways[next_int(state, choices)]
    return next_int(state, 4) if several else wander(state, kind, sprite)


@routine
def follow_path(game: Game, state: State, kind: Kind, sprite: Sprite) -> int:
    targets = _nearest(game, state, kind, sprite)
    if targets.size == 0:
        return wander(state, kind, sprite)
    sprite.age = kind.cons
    return first_step(game, cell_of(game, sprite), cell_of(game, member(game, state, targets, 0)))


@kernel
def _covers(game: Game, kind: Kind, sprite: Sprite, other: Sprite) -> bool:
    size = kind_of(game, other)
    across = 0 <= other.x - sprite.x <= kind.width - size.width
    return across and 0 <= other.y - sprite.y <= kind.height - size.height


@routine
def hunt(game: Game, state: State, kind: Kind, sprite: Sprite) -> int:
    """Follow a path to one target until it is reached, even to where it died."""
    first_hunt = sprite.target == 0
    if first_hunt or _covers(game, kind, sprite, sprite_at(game, state, sprite.target)):
        targets = _any_targets(game, state, kind, sprite)
        if targets.size == 0:
            return next_int(state, 4)
        sprite.target = targets.handles[next_int(state, targets.size) if kind.random_target else 0]
    target = sprite_at(game, state, sprite.target)
    target.kept = True
    here, goal = cell_of(game, sprite), cell_of(game, target)
    way = first_step(game, here, goal)
    if way == NIL and not first_hunt:
        return first_step(game, here, sprite.memory)
    sprite.memory = goal
    return way
