"""What an exhaustive search needs of the engine: rigged chance, and an exact account of a state."""

from rulescout.core.kernel import Words, entry, kernel, record
from rulescout.worlds.vgdl.engine.access import listed, roster_of, slot_at
from rulescout.worlds.vgdl.engine.codes import Behaviour
from rulescout.worlds.vgdl.engine.layout import inside
from rulescout.worlds.vgdl.engine.life import remove, sweep, timer_at
from rulescout.worlds.vgdl.engine.records import GAME, SPRITE, STATE, WORD, Game, Kind, Sprite, State

_DX, _SPEED = (SPRITE.fields[name][1] // 4 for name in ("dx", "speed"))  # type: ignore[index]
_SCORE, _ROTATION = (STATE.fields[name][1] // 4 for name in ("score", "rotation"))  # type: ignore[index]


@entry
def rig(tables: Words, words: Words, way: int) -> None:
    """Clear away what is ignored, and have the next tick's draws go the way of this number."""
    game: Game = record(tables, GAME)
    state: State = record(words, STATE)
    state.random, state.ways = way, 1
    for place in range(game.present.start, game.present.stop):
        kind = listed(game, place)
        handle = roster_of(state, kind).first if kind.ignored else 0
        while handle:
            remove(game, slot_at(state, handle))
            handle = slot_at(state, handle).next
    sweep(game, state)


@kernel
def _put(out: Words, at: int, value: int) -> int:
    out[at] = value
    return at + 1


@kernel
def _put_number(out: Words, at: int, source: Sprite | State, word: int) -> int:
    """The very bits of a floating-point field."""
    out[at], out[at + 1] = inside(source, WORD, word).value, inside(source, WORD, word + 1).value
    return at + 2


@kernel
def _portray(game: Game, state: State, kind: Kind, sprite: Sprite, out: Words, at: int) -> int:
    steered = sprite.handle == state.avatar
    flags = sprite.started + 2 * sprite.is_oriented + 4 * sprite.on_ground + 8 * sprite.disabled
    at = _put(out, at, 32 * kind.index + 16 * steered + flags)
    at = _put(out, _put(out, at, sprite.x), sprite.y)
    if kind.control and (sprite.disabled or not steered):
        # It takes no turn, so nothing overwrites these.
        at = _put(out, _put(out, _put(out, at, sprite.last_x), sprite.last_y), sprite.pulled)
        at = _put(out, at, min(sprite.rested, kind.cooldown))
    else:
        at = _put(out, at, min(sprite.rested + 1, kind.cooldown))
    wanders = kind.behaviour == Behaviour.WANDER or kind.behaviour == Behaviour.CHASE
    at = _put(out, _put(out, at, sprite.age), 0 if wanders and sprite.age >= kind.cons else sprite.memory)
    at = _put(out, _put(out, at, sprite.time_to_live), sprite.health_points)
    at = _put_number(out, at, sprite, _SPEED)
    if sprite.is_oriented or not kind.headless:
        at = _put_number(out, _put_number(out, at, sprite, _DX), sprite, _DX + 2)
    for resource in range(game.resources):
        at = _put(out, at, sprite.held[resource])
    return at


@entry
def portray(tables: Words, words: Words, out: Words) -> int:
    """Write how many ways the last tick could go, then all that bears on whether a win can follow.

    Unlike `key` it is no hash, and it keeps the order of sprites. A hunter's target is left out: hunting
    draws on `aside`, which no rigged search gets past. Returns the number of words.
    """
    game: Game = record(tables, GAME)
    state: State = record(words, STATE)
    at = _put(out, _put(out, 0, state.ways), state.tick if game.timed else 0)
    at = _put_number(out, at, state, _ROTATION)
    if game.scored:
        at = _put_number(out, at, state, _SCORE)
    # An avatar that has been removed still holds what it held, and timers still act on it.
    avatar = slot_at(state, state.avatar)
    if avatar.killed:
        at = _put(out, _put(out, _put(out, at, -2), avatar.last_x), avatar.last_y)
        at = _portray(game, state, game.kinds[avatar.kind], avatar, out, at)
    for place in range(game.present.start, game.present.stop):
        kind = listed(game, place)
        handle = 0 if kind.ignored else roster_of(state, kind).first
        while handle:
            at = _portray(game, state, kind, slot_at(state, handle), out, at)
            handle = slot_at(state, handle).next
    at = _put(out, at, -1)
    for word in range((game.tile_count + 31) >> 5):
        at = _put(out, at, inside(state, WORD, game.gone + word).value)
    handle = state.timers
    while handle:
        timer = timer_at(state, handle)
        at, handle = _put(out, _put(out, at, timer.rule), timer.due - state.tick), timer.next
    return at
