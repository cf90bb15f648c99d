"""Creating, transforming and removing sprites, and setting timers."""

from rulescout.core import limits
from rulescout.core.kernel import kernel, routine
from rulescout.worlds.vgdl.engine.access import (
    add,
    count,
    gone_word,
    kind_of,
    listed,
    member,
    roster_of,
    slot_at,
)
from rulescout.worlds.vgdl.engine.grid import mark
from rulescout.worlds.vgdl.engine.layout import inside
from rulescout.worlds.vgdl.engine.records import TIMER, WORD, Game, Kind, Sprite, State, Timer


@kernel
def _take_slot(game: Game, state: State) -> int:
    handle = state.free
    if handle:
        state.free = slot_at(state, handle).next
    elif state.used + game.stride <= game.capacity:
        handle = state.used
        state.used += game.stride
    else:
        state.full = 1
    return handle


@kernel
def free_slot(state: State, handle: int) -> None:
    slot_at(state, handle).next = state.free
    state.free = handle


@routine
def force(game: Game, state: State, kind: Kind, x: int, y: int) -> int:
    """Create a sprite, singleton or not. Returns its handle, or 0 if there is no room."""
    handle = _take_slot(game, state) if state.sprite_count < limits.LIVE_SPRITES else 0
    if handle == 0:
        return 0
    sprite, roster = slot_at(state, handle), roster_of(state, kind)
    for word in range(game.stride):
        inside(sprite, WORD, word).value = inside(kind.newborn, WORD, word).value
    sprite.handle, sprite.id, sprite.previous = handle, state.next_id, roster.last
    sprite.x = sprite.last_x = x
    sprite.y = sprite.last_y = y
    if roster.last:
        slot_at(state, roster.last).next = handle
    else:
        roster.first = handle
    roster.last = handle
    roster.count += 1
    state.next_id += 1
    state.sprite_count += 1
    mark(game, sprite)
    return handle


@routine
def create(game: Game, state: State, kind: Kind, x: int, y: int) -> int:
    """Like `force`, but nothing is created while a singleton that covers the kind exists."""
    for place in range(kind.singletons.start, kind.singletons.stop):
        if count(game, state, listed(game, place)):
            return 0
    return force(game, state, kind, x, y)


@kernel
def remove(game: Game, sprite: Sprite) -> None:
    """Have a sprite taken away at the end of the tick."""
    if not sprite.killed:
        sprite.killed = True
        add(game.dying, sprite.handle)


@routine
def kill(game: Game, state: State, sprite: Sprite) -> None:
    """Remove a sprite, unless it is an avatar: those stay, disabled."""
    kind = kind_of(game, sprite)
    if not kind.control:
        remove(game, sprite)
    elif not sprite.disabled:
        sprite.disabled = True
        roster_of(state, kind).disabled += 1


@kernel
def take_control(game: Game, state: State, avatar: Sprite) -> None:
    state.avatar = avatar.handle
    state.rotation = kind_of(game, avatar).rotation


@routine
def succeed(game: Game, state: State, old: Sprite, heir: Sprite) -> None:
    """Let `heir` take the place, the resources and, from an avatar, the controls of `old`."""
    heir.last_x, heir.last_y = old.last_x, old.last_y
    for resource in range(game.resources):
        heir.held[resource] = max(0, old.held[resource])
    if kind_of(game, old).control and kind_of(game, heir).control:
        take_control(game, state, heir)
        remove(game, old)
    else:
        kill(game, state, old)


@kernel
def _unlink(state: State, kind: Kind, sprite: Sprite) -> None:
    roster = roster_of(state, kind)
    if sprite.previous:
        slot_at(state, sprite.previous).next = sprite.next
    else:
        roster.first = sprite.next
    if sprite.next:
        slot_at(state, sprite.next).previous = sprite.previous
    else:
        roster.last = sprite.previous
    roster.disabled -= sprite.disabled
    state.sprite_count -= 1
    if not sprite.kept and sprite.handle != state.avatar:
        free_slot(state, sprite.handle)


@kernel
def sweep(game: Game, state: State) -> None:
    """Take away what was killed this tick."""
    for place in range(game.dying.size):
        sprite = member(game, state, game.dying, place)
        kind = kind_of(game, sprite)
        roster_of(state, kind).count -= 1
        if sprite.handle > 0:
            _unlink(state, kind, sprite)
        else:
            sprite.killed = False  # Every state shares a tile's record.
            gone_word(game, state, sprite).value |= 1 << (sprite.id & 31)
    game.dying.size = 0


@kernel
def timer_at(state: State, handle: int) -> Timer:
    timer: Timer = inside(state, TIMER, handle)
    return timer


@routine
def set_timer(game: Game, state: State, rule: int, due: int) -> None:
    """Queue a rule for a tick, ahead of any that are due at the same one."""
    handle = _take_slot(game, state)
    if handle == 0:
        return
    before, after = 0, state.timers
    while after and timer_at(state, after).due < due:
        before, after = after, timer_at(state, after).next
    timer = timer_at(state, handle)
    timer.rule, timer.due, timer.next = rule, due, after
    if before:
        timer_at(state, before).next = handle
    else:
        state.timers = handle
