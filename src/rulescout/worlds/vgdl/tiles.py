"""Which of a level's sprites are tiles: they can change only by vanishing, and so stay out of a state."""

from collections import defaultdict

from rulescout.worlds.vgdl.description import SpriteType
from rulescout.worlds.vgdl.engine.codes import Behaviour
from rulescout.worlds.vgdl.level import Level


def tile_cells(level: Level) -> dict[str, list[int]]:
    """The cells of each type that the level places as tiles."""
    cells: dict[str, list[int]] = defaultdict(list)
    for name, cell in level.placed:
        cells[name].append(cell)
    types, altered = level.game.types, _altered(level)
    tiles = {
        name: set(where)
        for name, where in cells.items()
        if _is_inert(types[name])
        and name not in altered
        and not any(types[group].singleton for group in types[name].lineage)
        and len(set(where)) == len(where)
    }
    # The engine looks for collisions only where some sprite is not a tile.
    for rule in level.rules:
        for first in level.covered(rule.first):
            for second in level.covered(rule.second):
                if first != second and first in tiles and second in tiles and tiles[first] & tiles[second]:
                    del tiles[min(first, second, key=lambda name: len(cells[name]))]
    return {name: cells[name] for name in tiles}


def _is_inert(sprite: SpriteType) -> bool:
    values = sprite.values
    passive = sprite.sprite_class.behaviour == Behaviour.DRIFT and not sprite.sprite_class.control
    still = values["is_static"] or values["speed"] == 0
    return passive and still and values["timeToLive"] < 0 and values["wMult"] == values["hMult"] == 1


def _altered(level: Level) -> set[str]:
    altered: set[str] = set()
    for rule in level.rules:
        named = {
            "first": rule.first,
            "second": rule.second,
            "stype": next(iter(rule.values.get("stype", ())), None),
        }
        for role in rule.word.alters.split():
            altered.update(level.covered(named[role]))
    return altered
