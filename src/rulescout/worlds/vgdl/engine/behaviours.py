"""The turn of every sprite but the avatar."""

from rulescout.core.kernel import kernel, routine
from rulescout.worlds.vgdl.engine.access import listed, roster_of, slot_at
from rulescout.worlds.vgdl.engine.chance import aside, next_double, next_float, next_int
from rulescout.worlds.vgdl.engine.chasers import chase, follow_path, hunt, wander
from rulescout.worlds.vgdl.engine.codes import DX, DY, Behaviour
from rulescout.worlds.vgdl.engine.life import create, remove
from rulescout.worlds.vgdl.engine.motion import begin_turn, drift, jump, move
from rulescout.worlds.vgdl.engine.records import Game, Kind, Sprite, State


@kernel
def _live(game: Game, kind: Kind, sprite: Sprite) -> None:
    """Drift, and run down `timeToLive`."""
    drift(game, kind, sprite)
    if sprite.time_to_live > 0:
        sprite.time_to_live -= 1
    elif sprite.time_to_live == 0:
        remove(game, sprite)


@routine
def _spread(game: Game, state: State, kind: Kind, sprite: Sprite) -> None:
    for way in range(4):
        if next_double(state) < kind.prob:
            x, y = sprite.last_x + int(DX[way]) * kind.width, sprite.last_y + int(DY[way]) * kind.height
            create(game, state, listed(game, kind.stype.start), x, y)


@kernel
def _flicker(game: Game, state: State, kind: Kind, sprite: Sprite) -> None:
    _live(game, kind, sprite)
    if sprite.age > kind.limit:
        remove(game, sprite)
    sprite.age += 1
    if sprite.age == 2 and kind.behaviour == Behaviour.SPREAD:
        _spread(game, state, kind, sprite)


@routine
def _emit(game: Game, state: State, kind: Kind, spawner: Sprite, made: Kind) -> None:
    handle = create(game, state, made, spawner.x, spawner.y)
    if handle:
        spawner.memory += kind.total > 0
        child = slot_at(state, handle)
        if kind.spawn_dx or kind.spawn_dy:
            child.dx, child.dy = kind.spawn_dx, kind.spawn_dy
        elif child.dx == 0 and child.dy == 0:
            child.dx, child.dy = spawner.dx, spawner.dy


@kernel
def _spawn(game: Game, state: State, kind: Kind, sprite: Sprite) -> None:
    start, stop = kind.stype.start + 0, kind.stype.stop + 0
    if kind.behaviour == Behaviour.SPAWN_ANY:
        start += next_int(state, stop - start)
        stop = start + 1
    elif kind.behaviour == Behaviour.WANDER_AND_SPAWN:
        way = next_int(state, 4)
        move(game, kind, sprite, (DX[way], DY[way]), sprite.speed)
    # The age runs from 1 to the cooldown. Java's phase is the tick plus the tick of the first turn.
    if sprite.age == 0:
        sprite.age = 2 * state.tick % kind.cooldown + 1
    if next_float(state) < kind.prob and sprite.age == 1:
        for place in range(start, stop):
            _emit(game, state, kind, sprite, listed(game, place))
    sprite.age = sprite.age + 1 if sprite.age < kind.cooldown else 1
    _live(game, kind, sprite)
    if 0 < kind.total <= sprite.memory:
        remove(game, sprite)


@routine
def _walk(game: Game, state: State, kind: Kind, sprite: Sprite) -> None:
    if kind.behaviour == Behaviour.WALK:
        if kind.airsteering or sprite.x == sprite.last_x:
            rightward = sprite.dx > 0 if sprite.dx else next_int(state, 2) == 1
            sprite.dx, sprite.dy = 1.0 if rightward else -1.0, 0.0
            move(game, kind, sprite, (sprite.dx, 0.0), kind.max_speed)
        sprite.speed = kind.max_speed
    elif sprite.on_ground and aside(state, sprite.id) < kind.prob:
        jump(game, kind, sprite)
    else:
        move(game, kind, sprite, (sprite.dx, sprite.dy), sprite.speed)
    sprite.on_ground = False


@kernel
def _choose_way(game: Game, state: State, kind: Kind, sprite: Sprite) -> int:
    if kind.behaviour == Behaviour.WANDER:
        return wander(state, kind, sprite)
    if kind.epsilon >= 0 and next_double(state) < kind.epsilon:
        return next_int(state, 4)
    if kind.behaviour == Behaviour.FOLLOW_PATH:
        return follow_path(game, state, kind, sprite)
    if kind.behaviour == Behaviour.HUNT:
        return hunt(game, state, kind, sprite)
    return chase(game, state, kind, sprite)


@kernel
def _act(game: Game, state: State, kind: Kind, sprite: Sprite) -> None:
    behaviour = kind.behaviour
    if behaviour == Behaviour.DRIFT:
        _live(game, kind, sprite)
    elif behaviour <= Behaviour.SPREAD:
        _flicker(game, state, kind, sprite)
    elif behaviour >= Behaviour.SPAWN and behaviour <= Behaviour.WANDER_AND_SPAWN:
        _spawn(game, state, kind, sprite)
    else:
        if behaviour == Behaviour.SCATTER and sprite.dx == -1 and sprite.dy == -1:
            way = next_int(state, 4)
            sprite.dx, sprite.dy = DX[way], DY[way]
        drift(game, kind, sprite)
        if behaviour >= Behaviour.WALK:
            _walk(game, state, kind, sprite)
        elif behaviour != Behaviour.SCATTER:
            way = _choose_way(game, state, kind, sprite)
            move(game, kind, sprite, (DX[way], DY[way]), sprite.speed)


@kernel
def take_turns(game: Game, state: State) -> None:
    for place in range(game.turns.start, game.turns.stop):
        kind = listed(game, place)
        handle, last = roster_of(state, kind).first, roster_of(state, kind).last
        while handle:
            sprite = slot_at(state, handle)
            begin_turn(sprite)
            _act(game, state, kind, sprite)
            handle = 0 if handle == last else sprite.next  # What a kind makes of itself waits a tick.
