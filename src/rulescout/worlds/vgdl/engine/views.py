"""What players and planners read from a state."""

import numpy as np
from numpy.typing import NDArray

from rulescout.core.intrinsics import lowest_bit
from rulescout.core.kernel import Words, entry, kernel, record
from rulescout.core.observation import ID, KIND, H, W, X, Y
from rulescout.core.simulator import mix
from rulescout.worlds.vgdl.engine.access import (
    exactly,
    kind_of,
    listed,
    member,
    roster_of,
    slot_at,
    sprite_at,
)
from rulescout.worlds.vgdl.engine.codes import NIL
from rulescout.worlds.vgdl.engine.grid import cell_along
from rulescout.worlds.vgdl.engine.layout import inside
from rulescout.worlds.vgdl.engine.life import timer_at
from rulescout.worlds.vgdl.engine.records import GAME, NO_KIND, STATE, WORD, Game, Kind, Sprite, State

# The places in the summary that `observe` writes. The avatar's resources follow.
AVATAR, FACING_X, FACING_Y, HEALTH, HELD = range(5)

_FINE = 65536  # Directions and speeds are hashed to this fraction.
_PRIME = 0x100000001B3
# Sorts of atom, other than a kind's place.
_GONE, _HOLDS, _HEALTH, _TIMER = range(-5, -1)


@kernel
def _is_alive(sprite: Sprite) -> bool:
    return not (sprite.killed or sprite.disabled)


@kernel
def _facing(avatar: Sprite) -> tuple[int, int]:
    """The nearest of the four directions, or none."""
    if not avatar.is_oriented or (avatar.dx == 0 and avatar.dy == 0):
        return 0, 0
    if abs(avatar.dx) >= abs(avatar.dy):
        return 1 if avatar.dx > 0 else -1, 0
    return 0, 1 if avatar.dy > 0 else -1


@entry
def observe(tables: Words, words: Words, hidden_too: bool, table: Words, summary: Words) -> int:
    """Fill the rows of an observation's table, and a summary of the avatar. Returns the number of rows."""
    game: Game = record(tables, GAME)
    state: State = record(words, STATE)
    rows = 0
    for place in range(game.present.start, game.present.stop):
        kind = listed(game, place)
        if kind.hidden and not hidden_too:
            continue
        crowd = exactly(game, state, kind)
        for index in range(crowd.size):
            sprite = member(game, state, crowd, index)
            row = table[rows]
            row[ID], row[KIND], row[X], row[Y] = sprite.id, sprite.kind, sprite.x, sprite.y
            row[W], row[H] = kind.width, kind.height
            rows += not sprite.disabled
    avatar = slot_at(state, state.avatar)
    summary[AVATAR] = avatar.id if _is_alive(avatar) and not kind_of(game, avatar).hidden else -1
    summary[FACING_X], summary[FACING_Y] = _facing(avatar)
    summary[HEALTH] = avatar.health_points
    for resource in range(game.resources):
        summary[HELD + resource] = avatar.held[resource]
    return rows


@entry
def paint_planes(
    tables: Words, words: Words, plane_of: Words, planes: NDArray[np.uint8]
) -> tuple[int, float]:
    """Set the cell under each sprite's centre in its kind's plane, if any. Returns the outcome and score."""
    game: Game = record(tables, GAME)
    state: State = record(words, STATE)
    for place in range(game.present.start, game.present.stop):
        kind = listed(game, place)
        if plane_of[kind.index] < 0:
            continue
        crowd, plane = exactly(game, state, kind), planes[plane_of[kind.index]]
        for index in range(crowd.size):
            sprite = member(game, state, crowd, index)
            x, y = sprite.x + (kind.width >> 1), sprite.y + (kind.height >> 1)
            if 0 <= x < game.width and 0 <= y < game.height and not sprite.disabled:
                plane[cell_along(game, y, game.height), cell_along(game, x, game.width)] = 1
    return state.outcome, state.score


@entry
def legal(tables: Words, words: Words, out: Words) -> int:
    game: Game = record(tables, GAME)
    state: State = record(words, STATE)
    buttons = kind_of(game, slot_at(state, state.avatar)).buttons | 1 << NIL
    found = 0
    for action in range(game.action_count):
        if buttons >> game.buttons[action] & 1:
            out[found] = action
            found += 1
    return found


@kernel
def _fact(sort: int, first: int, second: int) -> int:
    return mix((sort * _PRIME + first) * _PRIME + second)


@kernel
def _fingerprint(game: Game, state: State, kind: Kind, sprite: Sprite) -> int:
    """A hash of all about a sprite that bears on the future."""
    code = (sprite.kind * _PRIME + sprite.x) * _PRIME + sprite.y
    code = (code * _PRIME + min(sprite.rested + 1, kind.cooldown)) * _PRIME + sprite.age
    code = (code * _PRIME + sprite.memory) * _PRIME + sprite.time_to_live
    code = (code * _PRIME + sprite.health_points) * _PRIME + int(sprite.speed * _FINE)
    code = code * 8 + 4 * sprite.on_ground + 2 * sprite.disabled
    if sprite.is_oriented or kind.continuous:
        code += sprite.started and sprite.speed != 0
        code = (code * _PRIME + int(sprite.dx * _FINE)) * _PRIME + int(sprite.dy * _FINE)
    if sprite.target:
        target = sprite_at(game, state, sprite.target)
        code = (code * _PRIME + target.x) * _PRIME + target.y
    for resource in range(game.resources):
        code = code * _PRIME + sprite.held[resource]
    return mix(code)


@entry
def key(tables: Words, words: Words) -> int:
    game: Game = record(tables, GAME)
    state: State = record(words, STATE)
    total = _fact(NO_KIND, state.outcome, int(state.rotation * _FINE))
    for place in range(game.present.start, game.present.stop):
        kind = listed(game, place)
        handle = roster_of(state, kind).first
        while handle:
            total += _fingerprint(game, state, kind, slot_at(state, handle))
            handle = slot_at(state, handle).next
    for word in range((game.tile_count + 31) >> 5):
        total += _fact(_GONE, word, inside(state, WORD, game.gone + word).value)
    handle = state.timers
    while handle:
        timer = timer_at(state, handle)
        total += _fact(_TIMER, timer.rule, timer.due - state.tick)
        handle = timer.next
    return total


@entry
def atoms(tables: Words, words: Words, out: NDArray[np.int64]) -> int:
    game: Game = record(tables, GAME)
    state: State = record(words, STATE)
    avatar = slot_at(state, state.avatar)
    dx, dy = _facing(avatar)
    # The avatar's place is exact, so that a slow one still gets somewhere new with each move.
    out[0] = _fact(avatar.kind, 9 * avatar.x + 3 * dx + dy, _FINE + avatar.y)
    out[1] = _fact(_HEALTH, avatar.health_points, 0)
    found = 2
    for resource in range(game.resources):
        out[found] = _fact(_HOLDS, resource, avatar.held[resource])
        found += 1
    for place in range(game.present.start, game.present.stop):
        handle = roster_of(state, listed(game, place)).first
        while handle:
            sprite = slot_at(state, handle)
            column, row = cell_along(game, sprite.x, game.width), cell_along(game, sprite.y, game.height)
            out[found] = _fact(sprite.kind, column, row)
            found += handle != state.avatar
            handle = sprite.next
    for word in range((game.tile_count + 31) >> 5):
        gone = inside(state, WORD, game.gone + word).value & 0xFFFFFFFF
        while gone:
            out[found] = _fact(_GONE, word, lowest_bit(gone))
            found += 1
            gone &= gone - 1
    return found


@entry
def objects(tables: Words, words: Words, wanted: NDArray[np.bool_], out: Words) -> int:
    game: Game = record(tables, GAME)
    state: State = record(words, STATE)
    avatar = slot_at(state, state.avatar)
    out[0, 0], out[0, 1], out[0, 2] = avatar.kind if _is_alive(avatar) else NO_KIND, avatar.x, avatar.y
    found = 1
    for place in range(game.present.start, game.present.stop):
        kind = listed(game, place)
        if wanted[kind.index] and not kind.hidden:
            crowd = exactly(game, state, kind)
            for index in range(crowd.size):
                sprite = member(game, state, crowd, index)
                out[found, 0], out[found, 1], out[found, 2] = sprite.kind, sprite.x, sprite.y
                found += sprite.handle != state.avatar and not sprite.disabled
    return found
