"""The avatar's turn."""

import math

from rulescout.core.kernel import kernel, routine
from rulescout.worlds.vgdl.engine.access import kind_of, listed, slot_at
from rulescout.worlds.vgdl.engine.codes import DOWN, DX, DY, LEFT, NIL, UP, USE, Control
from rulescout.worlds.vgdl.engine.life import create
from rulescout.worlds.vgdl.engine.motion import (
    MOVED,
    STILL,
    begin_turn,
    drift,
    has_left,
    heading,
    jump,
    move,
    unit,
)
from rulescout.worlds.vgdl.engine.records import Game, Kind, Sprite, State

_CONJURING_TICKS = 5


@routine
def _fire(game: Game, state: State, kind: Kind, avatar: Sprite) -> None:
    """Fire the first weapon that has ammunition."""
    dx, dy = unit(avatar.dx, avatar.dy)
    if kind.control == Control.FLY:
        dx, dy = math.cos(state.rotation), math.sin(state.rotation)
    elif kind.control == Control.FLAK:
        dx, dy = 0.0, 0.0
    x, y = int(avatar.x + dx * kind.width), int(avatar.y + dy * kind.height)
    for weapon in range(kind.stype.stop - kind.stype.start):
        limited = kind.ammo.start + weapon < kind.ammo.stop
        ammo = game.lists[kind.ammo.start + weapon] if limited else 0
        if not limited or avatar.held[ammo] > max(kind.min_ammo, 0):
            handle = create(game, state, listed(game, kind.stype.start + weapon), x, y)
            if handle and limited:
                avatar.held[ammo] -= kind.ammo_cost
            if handle and kind.control != Control.FLAK and slot_at(state, handle).is_oriented:
                shot = slot_at(state, handle)
                shot.dx, shot.dy = dx, dy
            return


@kernel
def _walk(game: Game, state: State, kind: Kind, avatar: Sprite, button: int) -> None:
    if kind.continuous:
        drift(game, kind, avatar)
    result = move(game, kind, avatar, (DX[button], DY[button]), avatar.speed)
    if result == MOVED and kind.control >= Control.FACE and not kind.continuous:
        avatar.dx, avatar.dy = heading(avatar)
    if result == STILL and button == USE:
        _fire(game, state, kind, avatar)


@routine
def _thrust(game: Game, state: State, kind: Kind, avatar: Sprite, backward: bool) -> None:
    angle = state.rotation + math.pi if backward else state.rotation
    speed = 5.0 if kind.control == Control.DRIVE else avatar.speed
    move(game, kind, avatar, (math.cos(angle), math.sin(angle)), speed)


@routine
def _aim(game: Game, state: State, kind: Kind, avatar: Sprite, button: int) -> None:
    if button == USE:
        _fire(game, state, kind, avatar)  # Java fires a second time.
    angle = DY[button] * kind.angle_diff
    cos, sin = math.cos(angle), math.sin(angle)
    avatar.dx, avatar.dy = avatar.dx * cos - avatar.dy * sin, avatar.dx * sin + avatar.dy * cos
    state.rotation = math.atan2(avatar.dy, avatar.dx)
    if DY[button]:
        _thrust(game, state, kind, avatar, button == DOWN)


@routine
def _flap(game: Game, state: State, kind: Kind, avatar: Sprite, button: int) -> None:
    onward = 1.0 if abs(avatar.dx) < 0.5 else 0.0
    if button == USE:
        avatar.dy = 0.0
        move(game, kind, avatar, (0.0, -kind.jump_strength), avatar.speed)
    move(game, kind, avatar, (onward, 0.0), avatar.speed)
    state.rotation = math.atan2(avatar.dy, avatar.dx)


@routine
def _keep_going(game: Game, state: State, kind: Kind, avatar: Sprite, button: int) -> None:
    trails = kind.control == Control.STEER_AND_TRAIL
    square = DX[button] * avatar.dx + DY[button] * avatar.dy == 0
    if button < USE and avatar.is_oriented and kind.control != Control.GLIDE and (square or not trails):
        avatar.dx, avatar.dy = DX[button], DY[button]
    drift(game, kind, avatar)
    if button == USE:
        _fire(game, state, kind, avatar)
    if trails and has_left(kind, avatar):
        create(game, state, listed(game, kind.stype.start), avatar.last_x, avatar.last_y)


@routine
def _conjure(game: Game, state: State, kind: Kind, avatar: Sprite, button: int) -> None:
    avatar.age = max(avatar.age - 1, 0)
    if button == UP and avatar.age == 0 and state.tick >= _CONJURING_TICKS:
        avatar.age = _CONJURING_TICKS
        move(game, kind, avatar, (0.0, 1.0), -1.0)
        x = int(avatar.x + (-1.0 if avatar.memory == LEFT else 1.0) * kind.width * 1.2)
        for place in range(kind.stype.start, kind.stype.stop):
            create(game, state, listed(game, place), x, avatar.y)
    if DX[button]:
        avatar.memory = button


@routine
def _run(game: Game, state: State, kind: Kind, avatar: Sprite, button: int) -> None:
    if button < USE:
        dx = (
            DX[button] * kind.ground_speedup_factor
            if avatar.on_ground
            else DX[button] / kind.air_slowdown_factor
        )
        move(game, kind, avatar, (dx, DY[button]), avatar.speed)
    if button == USE and avatar.on_ground:
        jump(game, kind, avatar)
    if kind.control == Control.CONJURE:
        _conjure(game, state, kind, avatar, button)
    avatar.on_ground = False


@routine
def _pilot(game: Game, state: State, kind: Kind, avatar: Sprite, button: int) -> None:
    if button == USE:
        for _ in range(2):  # Java fires twice.
            _fire(game, state, kind, avatar)
    state.rotation += DX[button] * kind.angle_diff
    if kind.control == Control.DRIVE:
        if DY[button]:
            avatar.memory = button
        _thrust(game, state, kind, avatar, avatar.memory == DOWN)
    elif button == UP or (button == DOWN and kind.control == Control.FLY):
        _thrust(game, state, kind, avatar, button == DOWN)


@kernel
def play(game: Game, state: State, button: int) -> None:
    avatar = slot_at(state, state.avatar)
    if avatar.disabled or avatar.killed:
        return
    kind = kind_of(game, avatar)
    if not kind.buttons >> button & 1:
        button = NIL
    begin_turn(avatar)
    if kind.control <= Control.FLAP:
        _walk(game, state, kind, avatar, button)
        if kind.control == Control.AIM:
            _aim(game, state, kind, avatar, button)
        elif kind.control == Control.FLAP:
            _flap(game, state, kind, avatar, button)
    elif kind.control <= Control.STEER_AND_TRAIL:
        _keep_going(game, state, kind, avatar, button)
    else:
        if kind.continuous:
            drift(game, kind, avatar)
        if kind.control <= Control.CONJURE:
            _run(game, state, kind, avatar, button)
        else:
            _pilot(game, state, kind, avatar, button)
