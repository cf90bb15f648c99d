"""The coarse pass of collision detection: which types of sprite share a cell this tick.

Each type named in a collision rule has a bit, shared if there are over 64. Marks are only ever added during a
tick, so the grid may claim a contact that is not there but never misses one.
"""

from rulescout.core.intrinsics import lowest_bit
from rulescout.core.kernel import kernel, routine
from rulescout.worlds.vgdl.engine.access import kind_of, listed, roster_of, slot_at
from rulescout.worlds.vgdl.engine.layout import unsigned
from rulescout.worlds.vgdl.engine.records import MAX_VISITS, Game, Kind, Rule, Sprite, State


@kernel
def cell_along(game: Game, pixel: int, size: int) -> int:
    """The column or row of a pixel, or the nearest on screen."""
    return (min(max(pixel, 0), size - 1) * game.per_cell) >> 40


@kernel
def _visit(game: Game, kind: Kind, sprite: Sprite, index: int) -> int:
    """Mark a sprite in a cell, and return the bits that were there already."""
    cell, latest = game.cells[unsigned(index)], min(game.visit_count + 1, MAX_VISITS)
    near, visit = cell.once, game.visits[unsigned(latest)]
    cell.once, cell.twice = near | kind.bits, cell.twice | near & kind.bits
    visit.handle, visit.earlier = sprite.handle, cell.visit
    game.visit_count = cell.visit = latest
    game.busy[unsigned(index >> 6)] |= 1 << (index & 63)
    return near


@kernel
def _cover(game: Game, kind: Kind, sprite: Sprite) -> int:
    """Visit each of a sprite's cells."""
    left = sprite.left = cell_along(game, sprite.x, game.width)
    right = sprite.right = cell_along(game, sprite.x + kind.width - 1, game.width)
    top = sprite.top = cell_along(game, sprite.y, game.height)
    bottom = sprite.bottom = cell_along(game, sprite.y + kind.height + kind.reach - 1, game.height)
    if left == right and top == bottom:
        return _visit(game, kind, sprite, top * game.columns + left)
    near = 0
    for row in range(top, bottom + 1):
        for column in range(left, right + 1):
            near |= _visit(game, kind, sprite, row * game.columns + column)
    return near


@kernel
def _meet(game: Game, kind: Kind, near: int) -> None:
    bits = kind.bits
    while bits:
        game.meets[lowest_bit(bits)] |= near
        bits &= bits - 1


@routine
def mark(game: Game, sprite: Sprite) -> None:
    """Note where a sprite is now. An effect that moves or creates one must call this."""
    kind = kind_of(game, sprite)
    _meet(game, kind, _cover(game, kind, sprite))


@kernel
def mark_all(game: Game, state: State) -> None:
    """Start afresh from where the sprites are."""
    for word in range((game.columns * game.rows + 63) >> 6):
        busy = game.busy[word]
        while busy:
            cell = game.cells[unsigned(64 * word + lowest_bit(busy))]
            cell.once, cell.twice, cell.visit = cell.tiles, 0, 0
            busy &= busy - 1
        game.busy[word] = 0
    game.visit_count = 0
    for bit in range(game.bit_count):
        game.meets[bit] = 0
    for place in range(game.colliding.start, game.colliding.stop):
        kind = listed(game, place)
        handle, near = roster_of(state, kind).first, 0
        while handle:
            sprite = slot_at(state, handle)
            near |= _cover(game, kind, sprite)
            handle = sprite.next
        if near:
            _meet(game, kind, near)


@kernel
def may_apply(game: Game, rule: Rule) -> bool:
    one_way = game.meets[unsigned(rule.first_bit)] >> rule.second_bit
    return (one_way | game.meets[unsigned(rule.second_bit)] >> rule.first_bit) & 1 != 0


@kernel
def _beside(game: Game, kind: Kind, row: int, column: int) -> int:
    cell = game.cells[unsigned(row * game.columns + column)]
    return cell.once & ~kind.bits | cell.twice


@kernel
def around(game: Game, kind: Kind, sprite: Sprite) -> int:
    """The bits of the other sprites in a sprite's cells. All bits, if it spans more than two by two."""
    if (sprite.right - sprite.left) | (sprite.bottom - sprite.top) > 1:
        return -1
    upper = _beside(game, kind, sprite.top, sprite.left) | _beside(game, kind, sprite.top, sprite.right)
    return (
        upper
        | _beside(game, kind, sprite.bottom, sprite.left)
        | _beside(game, kind, sprite.bottom, sprite.right)
    )
