"""The coarse pass of collision detection: which types of sprite share a cell this tick.

Each type named in a collision rule has a bit, shared if there are over 64. Marks are only ever added during a
tick, so the grid may claim a contact that is not there but never misses one.
"""

from rulescout.core.kernel import kernel, routine
from rulescout.worlds.vgdl.engine.access import kind_of, listed, roster_of, slot_at
from rulescout.worlds.vgdl.engine.layout import lowest_bit
from rulescout.worlds.vgdl.engine.records import Game, Kind, Rule, Sprite, State


@kernel
def cell_along(game: Game, pixel: int, size: int) -> int:
    """The column or row of a pixel, or the nearest on screen."""
    return (min(max(pixel, 0), size - 1) * game.per_cell) >> 40


@kernel
def _cover(game: Game, kind: Kind, sprite: Sprite) -> int:
    """Mark a sprite's cells, and return the bits that were there already."""
    left = sprite.left = cell_along(game, sprite.x, game.width)
    right = sprite.right = cell_along(game, sprite.x + kind.width - 1, game.width)
    top = sprite.top = cell_along(game, sprite.y, game.height)
    bottom = sprite.bottom = cell_along(game, sprite.y + kind.height + kind.reach - 1, game.height)
    near = 0
    for row in range(top, bottom + 1):
        for index in range(row * game.columns + left, row * game.columns + right + 1):
            cell = game.cells[index]
            near |= cell.once
            cell.twice |= cell.once & kind.bits
            cell.once |= kind.bits
            game.busy[index >> 6] |= 1 << (index & 63)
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
            cell = game.cells[64 * word + lowest_bit(busy)]
            cell.once, cell.twice = cell.tiles, 0
            busy &= busy - 1
        game.busy[word] = 0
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
    one_way = game.meets[rule.first_bit] >> rule.second_bit
    return (one_way | game.meets[rule.second_bit] >> rule.first_bit) & 1 != 0


@kernel
def around(game: Game, kind: Kind, sprite: Sprite) -> int:
    """The bits of the other sprites in a sprite's cells."""
    near = 0
    for row in range(sprite.top, sprite.bottom + 1):
        for index in range(row * game.columns + sprite.left, row * game.columns + sprite.right + 1):
            cell = game.cells[index]
            near |= cell.once & ~kind.bits | cell.twice
    return near
