"""Finding the pairs of sprites that each collision rule applies to, in Java's order."""

from rulescout.core.intrinsics import lowest_bit
from rulescout.core.kernel import kernel, routine
from rulescout.worlds.vgdl.engine.access import (
    add,
    kind_of,
    listed,
    member,
    roster_of,
    slot_at,
    sprite_at,
    tile_in,
)
from rulescout.worlds.vgdl.engine.bounces import bounce
from rulescout.worlds.vgdl.engine.codes import Effect
from rulescout.worlds.vgdl.engine.effects import apply
from rulescout.worlds.vgdl.engine.grid import around, mark_all, may_apply
from rulescout.worlds.vgdl.engine.records import MAX_VISITS, Game, Kind, Rule, Sprite, State

_FEW = 8  # Testing this many sprites is quicker than asking the grid.
_SEVERAL = -1


@kernel
def _touches(kind: Kind, sprite: Sprite, other_kind: Kind, other: Sprite) -> bool:
    """Whether two sprites overlap. A sprite with feet also notices here that it has landed."""
    x, y = other.x - sprite.x, other.y - sprite.y
    across = (x < kind.width) & (-x < other_kind.width) & (other.handle != sprite.handle)
    if kind.reach and across and other_kind.solid and -other_kind.height < y - kind.reach < kind.height:
        sprite.on_ground |= sprite.y > sprite.last_y and other.last_y > sprite.last_y + (kind.height >> 1)
    return across & (y < kind.height) & (-y < other_kind.height)


@kernel
def _add_tiles(game: Game, state: State, sprite: Sprite, kind: Kind) -> None:
    for row in range(sprite.top, sprite.bottom + 1):
        for column in range(sprite.left, sprite.right + 1):
            handle = tile_in(game, state, kind, row * game.columns + column)
            if handle and _touches(kind_of(game, sprite), sprite, kind, sprite_at(game, state, handle)):
                add(game.seconds, handle)


@kernel
def _only_neighbour(game: Game, state: State, sprite: Sprite, kind: Kind) -> int:
    """The one other sprite of a kind that has been in a sprite's cells this tick: 0 if none, or _SEVERAL."""
    found = 0
    for row in range(sprite.top, sprite.bottom + 1):
        for column in range(sprite.left, sprite.right + 1):
            latest = game.cells[row * game.columns + column].visit
            while latest:
                handle, latest = game.visits[latest].handle, game.visits[latest].earlier
                if handle != sprite.handle and handle != found and slot_at(state, handle).kind == kind.index:
                    if found:
                        return _SEVERAL
                    found = handle
    return found


@kernel
def _add_others(game: Game, state: State, sprite: Sprite, kind: Kind, born: int) -> None:
    roster, only = roster_of(state, kind), _SEVERAL
    if roster.first and roster.count > _FEW and game.visit_count < MAX_VISITS:
        only = _only_neighbour(game, state, sprite, kind)
    handle = roster.first if only == _SEVERAL else only
    while handle:
        other = slot_at(state, handle)
        if _touches(kind_of(game, sprite), sprite, kind, other) and other.id < born:
            add(game.seconds, handle)
        handle = other.next if only == _SEVERAL else 0


@kernel
def _find_seconds(game: Game, state: State, rule: Rule, sprite: Sprite, born: int) -> None:
    """List what a sprite overlaps, of the rule's second type and older than id `born`."""
    members = game.kinds[rule.second].members
    game.seconds.size = 0
    for place in range(members.start, members.stop):
        kind = listed(game, place)
        if kind.grid:
            _add_tiles(game, state, sprite, kind)
        _add_others(game, state, sprite, kind, born)


@routine
def _collide(game: Game, state: State, rule: Rule, sprite: Sprite, born: int) -> None:
    _find_seconds(game, state, rule, sprite, born)
    if game.seconds.size and Effect.WALL_BOUNCE <= rule.effect <= Effect.WALL_REVERSE:
        state.score += bounce(game, state, rule, sprite, game.seconds)
        return
    for place in range(game.seconds.size):
        other = member(game, state, game.seconds, place)
        if not sprite.killed and _touches(kind_of(game, sprite), sprite, kind_of(game, other), other):
            points = apply(game, state, rule, sprite, other)
            state.score += points


@kernel
def _collide_tiles(game: Game, state: State, rule: Rule, kind: Kind, born: int) -> None:
    """No rule joins two tiles, so only cells that hold another sprite matter."""
    for word in range((game.columns * game.rows + 63) >> 6):
        waiting = game.busy[word]
        while waiting:
            bit = lowest_bit(waiting)
            if game.cells[64 * word + bit].once >> rule.second_bit & 1:
                handle = tile_in(game, state, kind, 64 * word + bit)
                if handle:
                    _collide(game, state, rule, sprite_at(game, state, handle), born)
            waiting = game.busy[word] & (-2 << bit)  # The effect may have marked more cells.


@routine
def _run(game: Game, state: State, rule: Rule) -> None:
    born, members = state.next_id, game.kinds[rule.first].members
    for place in range(members.start, members.stop):
        kind = listed(game, place)
        if kind.grid:
            _collide_tiles(game, state, rule, kind, born)
        handle = roster_of(state, kind).first
        while handle:
            sprite = slot_at(state, handle)
            if sprite.id < born and around(game, kind, sprite) >> rule.second_bit & 1:
                _collide(game, state, rule, sprite, born)
            handle = sprite.next


@kernel
def collide_all(game: Game, state: State) -> None:
    mark_all(game, state)
    for index in range(game.edge_rules):
        rule = game.rules[index]
        if may_apply(game, rule) and rule.shielded != game.epoch:
            _run(game, state, rule)
