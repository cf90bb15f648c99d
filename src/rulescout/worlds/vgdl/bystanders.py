"""Which kinds cannot help the player to win, so that a proof may leave them out.

Three wandering bats multiply a level's states by half a million. But if all that they can do to the rest of
the game is kill the player, and that loses at once, then every win with them is a win without them.
"""

from collections.abc import Iterable

from rulescout.worlds.vgdl.description import Ending, Rule, Values
from rulescout.worlds.vgdl.engine.codes import Effect
from rulescout.worlds.vgdl.level import Level
from rulescout.worlds.vgdl.tiles import tile_cells

_KILLS = {Effect.KILL, Effect.KILL_IF_FROM_ABOVE, Effect.KILL_IF_FRONTAL, Effect.KILL_IF_NOT_FRONTAL}
# These change nothing but the first sprite.
_SELFISH = _KILLS | {Effect.NOTHING, Effect.STEP_BACK, Effect.REVERSE, Effect.TURN_AROUND, Effect.FLIP}
_SELFISH |= {Effect.WRAP, Effect.PUSH, Effect.PULL, Effect.CLONE}
# These do the same whether or not the avatar was killed earlier in the tick.
_HEEDLESS = _SELFISH | {Effect.KILL_BOTH, Effect.KILL_IF_OTHER_HAS_MORE, Effect.COLLECT, Effect.TELEPORT}
_HEEDLESS |= {Effect.CHANGE_RESOURCE, Effect.UNDO_ALL, Effect.KILL_ALL, Effect.SHIELD}
# These could bring a dead avatar back, or act at a time that the order of the rules does not show.
_UNRULY = {Effect.TRANSFORM_ALL, Effect.TRANSFORM_IF_COUNT, Effect.TRANSFORM_TO_CHILD, Effect.ADD_TIMER}
_UNRULY |= {Effect.TRANSFORM_TO_SINGLETON}


def covered(level: Level, names: Iterable[str | None]) -> set[str]:
    return {kind for name in names for kind in level.covered(name)}


def named(level: Level, values: Values) -> set[str]:
    """The kinds that some parameters name."""
    names = (name for value in values.values() if isinstance(value, tuple) for name in value)
    return covered(level, (name for name in names if name in level.game.types))


def forms(level: Level) -> set[str]:
    return {name for name in level.present if level.game.types[name].sprite_class.control}


def can_win(ending: Ending) -> bool:
    return bool(ending.values["win"] or ending.values["count_score"])


def involved(level: Level, rule: Rule) -> set[str]:
    return covered(level, (rule.first, rule.second)) | named(level, rule.values)


def _changed(level: Level, rule: Rule) -> set[str]:
    if rule.word.effect in _SELFISH:
        return covered(level, [rule.first])
    return level.present if rule.word.effect == Effect.UNDO_ALL else involved(level, rule)


def _only_kills_avatar(level: Level, rule: Rule) -> bool:
    return rule.word.effect in _KILLS and rule.trigger == "contact" and _changed(level, rule) <= forms(level)


def _death_loses(level: Level) -> bool:
    """Whether the avatar's death ends the game in that tick, with no win that its life would not bring."""
    endings, avatars = level.game.endings, forms(level)
    makers = [level.game.types[name] for name in level.present]
    makings = [sprite.values for sprite in makers if sprite.sprite_class.makes]
    makings += [r.values for r in level.rules if r.word.makes and r.word.effect != Effect.TRANSFORM]
    breeds = any(named(level, values) & avatars for values in makings) or any(
        r.word.effect == Effect.CLONE and covered(level, [r.first]) & avatars for r in level.rules
    )
    # Only a living avatar may become one, or there could be a second.
    heirs = [r for r in level.rules if r.word.effect == Effect.TRANSFORM and named(level, r.values) & avatars]
    if breeds or any(not covered(level, [rule.first]) <= avatars for rule in heirs):
        return False
    if any(r.word.effect in _UNRULY for r in level.rules) or any(e.values["count_score"] for e in endings):
        return False
    goals = {kind for ending in endings if can_win(ending) for kind in named(level, ending.values)}
    ends = any(e.name == "SpriteCounter" and named(level, e.values) == avatars for e in endings)
    never = any(e.name == "SpriteCounter" and e.values["limit"] < 0 for e in endings)
    return ends and not never and goals.isdisjoint(avatars | _swayed_by_death(level))


def _swayed_by_death(level: Level) -> set[str]:
    """The kinds that may end a tick otherwise because the avatar was killed in the course of it."""
    contacts = [rule for rule in level.rules if rule.trigger == "contact"]
    pairs = list(dict.fromkeys((rule.first, rule.second) for rule in contacts))
    swayed: set[str] = set()
    dead = parted = False
    for rule in sorted(contacts, key=lambda rule: pairs.index((rule.first, rule.second))):
        parted |= dead and rule.word.effect not in _HEEDLESS and bool(involved(level, rule) & forms(level))
        if parted:
            swayed |= _changed(level, rule)
        dead |= _only_kills_avatar(level, rule)
    return swayed


def bystanders(level: Level) -> set[str]:
    """The moving kinds without which a level can be won if it can be won at all."""
    types, tiles = level.game.types, set(tile_cells(level)) - level.created
    harmless_death = _death_loses(level)
    needed = forms(level).union(*(named(level, ending.values) for ending in level.game.endings))
    if any(ending.values["count_score"] for ending in level.game.endings):
        return set()
    # While one singleton exists no other is made, and an avatar that lands on a solid notices it.
    needed |= {name for name in level.present if any(types[group].singleton for group in types[name].lineage)}
    if any(types[name].sprite_class.has_feet for name in level.present):
        return set()
    while True:
        before = set(needed)
        for rule in level.rules:
            if harmless_death and _only_kills_avatar(level, rule):
                needed |= covered(level, [rule.second]) & tiles  # They cost nothing, and may bar the way.
            elif _changed(level, rule) & needed or rule.word.effect in {Effect.SHIELD, *_UNRULY}:
                selfish = rule.word.effect in _SELFISH  # Then each kind that it covers is a case apart.
                needed |= covered(level, [rule.second]) if selfish else involved(level, rule)
        for name in level.present:
            makes, names = types[name].sprite_class.makes, named(level, types[name].values)
            if makes and names & needed:
                needed.add(name)
            elif name in needed and not makes:
                needed |= names
        if needed == before:
            return level.present - needed - tiles
