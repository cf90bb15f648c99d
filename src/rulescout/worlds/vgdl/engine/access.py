"""Finding sprites, kinds and counts in the tables and the state."""

from rulescout.core.kernel import kernel, routine
from rulescout.worlds.vgdl.engine.layout import inside, unsigned
from rulescout.worlds.vgdl.engine.records import (
    ROSTER,
    ROSTER_WORDS,
    SPRITE,
    STATE_WORDS,
    WORD,
    Crowd,
    Game,
    Kind,
    Roster,
    Sprite,
    State,
    Word,
)


@kernel
def slot_at(state: State, handle: int) -> Sprite:
    """The sprite of a handle that is known not to be a tile's."""
    sprite: Sprite = inside(state, SPRITE, handle)
    return sprite


@kernel
def sprite_at(game: Game, state: State, handle: int) -> Sprite:
    sprite: Sprite = inside(state, SPRITE, handle) if handle > 0 else inside(game, SPRITE, -handle)
    return sprite


@kernel
def kind_of(game: Game, sprite: Sprite) -> Kind:
    return game.kinds[unsigned(sprite.kind)]


@kernel
def listed(game: Game, place: int) -> Kind:
    """The kind at a place in a span."""
    return game.kinds[unsigned(game.lists[unsigned(place)])]


@kernel
def roster_of(state: State, kind: Kind) -> Roster:
    roster: Roster = inside(state, ROSTER, STATE_WORDS + kind.index * ROSTER_WORDS)
    return roster


@kernel
def gone_word(game: Game, state: State, tile: Sprite) -> Word:
    """The word whose bit `tile.id % 32` says that the tile has vanished."""
    word: Word = inside(state, WORD, game.gone + (tile.id >> 5))
    return word


@kernel
def is_gone(game: Game, state: State, tile: Sprite) -> bool:
    return (gone_word(game, state, tile).value >> (tile.id & 31)) & 1 != 0


@kernel
def tile_in(game: Game, state: State, kind: Kind, cell: int) -> int:
    """The handle of the tile of this kind in this cell, or 0."""
    handle: int = inside(game, WORD, kind.grid + cell).value
    return 0 if handle == 0 or is_gone(game, state, inside(game, SPRITE, -handle)) else handle


@kernel
def count(game: Game, state: State, group: Kind) -> int:
    """How many sprites a name covers, those that died this tick included."""
    total = 0
    for place in range(group.members.start, group.members.stop):
        total += roster_of(state, listed(game, place)).count
    return total


@kernel
def add(crowd: Crowd, handle: int) -> None:
    crowd.handles[crowd.size] = handle
    crowd.size += 1


@kernel
def member(game: Game, state: State, crowd: Crowd, place: int) -> Sprite:
    return sprite_at(game, state, crowd.handles[place])


@routine
def add_kind(game: Game, state: State, crowd: Crowd, kind: Kind) -> None:
    """Add the sprites of exactly this kind, in order of creation."""
    handle = kind.first_tile
    while handle:
        tile: Sprite = inside(game, SPRITE, -handle)
        if not is_gone(game, state, tile):
            add(crowd, handle)
        handle = tile.next
    handle = roster_of(state, kind).first
    while handle:
        add(crowd, handle)
        handle = slot_at(state, handle).next


@routine
def add_group(game: Game, state: State, crowd: Crowd, group: Kind) -> None:
    """Add every sprite that a name covers."""
    for place in range(group.members.start, group.members.stop):
        add_kind(game, state, crowd, listed(game, place))


@kernel
def exactly(game: Game, state: State, kind: Kind) -> Crowd:
    """The sprites of exactly this kind. The list lasts until `game.others` is next used."""
    game.others.size = 0
    add_kind(game, state, game.others, kind)
    return game.others
