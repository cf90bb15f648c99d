"""A VGDL level as a maze that can be searched to the last state."""

from dataclasses import replace

from rulescout.core.kernel import words
from rulescout.core.maze import Maze
from rulescout.worlds.vgdl.bystanders import bystanders, can_win, covered, forms, involved, named
from rulescout.worlds.vgdl.engine.codes import Behaviour, Control, Effect
from rulescout.worlds.vgdl.engine.portraits import portray, rig
from rulescout.worlds.vgdl.engine.records import GAME
from rulescout.worlds.vgdl.level import Level
from rulescout.worlds.vgdl.world import VgdlWorld

# These read the direction of neither sprite.
_AIMLESS = {Effect.NOTHING, Effect.STEP_BACK, Effect.UNDO_ALL, Effect.KILL, Effect.KILL_BOTH}
_SPAWNERS = {Behaviour.SPAWN, Behaviour.SPAWN_ANY, Behaviour.WANDER_AND_SPAWN}


def _is_timed(level: Level) -> bool:
    """Whether a state may be better for coming later. If not, a search need keep only its earliest visit."""
    for name in level.present:
        sort, values = level.game.types[name].sprite_class, level.game.types[name].values
        # A new spawner takes its phase from the tick.
        if sort.control == Control.CONJURE or (
            sort.behaviour in _SPAWNERS and name in level.created and values["cooldown"] > 1
        ):
            return True
    return any(ending.name == "Timeout" and can_win(ending) for ending in level.game.endings)


def _is_headless(level: Level, name: str) -> bool:
    """Whether it cannot matter which way a crate was last pushed."""
    sprite = level.game.types[name]
    if sprite.sprite_class.control or sprite.sprite_class.behaviour != Behaviour.DRIFT:
        return False
    for rule in level.rules:
        effect, first = rule.word.effect, name in covered(level, [rule.first])
        second = name in covered(level, [rule.second])
        passive = (effect == Effect.PUSH and not second) or (effect == Effect.TRANSFORM and not first)
        plain = effect in _AIMLESS and not rule.values.get("pixelPerfect")
        if name in involved(level, rule) and not (plain or passive):
            return False
    return bool(sprite.values["physicstype"] != 1)


def _means(level: Level) -> set[str]:
    """The kinds whose meeting with the avatar does more than stop or kill it."""
    avatars, means = forms(level), set[str]()
    for rule in level.rules:
        first, second = covered(level, [rule.first]), covered(level, [rule.second])
        if second & avatars and rule.word.effect != Effect.STEP_BACK:
            means |= first
        elif first & avatars and rule.word.effect not in {*_AIMLESS, Effect.HURT, Effect.KILL_IF_FROM_ABOVE}:
            means |= second
    return means - avatars


def maze_of(world: VgdlWorld, number: int, whole: bool = True) -> Maze:
    """The maze of a level, to which the world is reset. Unless it is `whole`, bystanders are left out."""
    world.restart(number, 0)
    level, simulator = world.layouts[number], world.simulator()
    ignored, tables = set() if whole else bystanders(level), simulator.tables.copy()
    game, endings = tables[: words(GAME)].view(GAME)[0], level.game.endings
    game["timed"], game["scored"] = _is_timed(level), any(end.values["count_score"] for end in endings)
    for name, kind in zip(world.kinds, game["kinds"], strict=False):
        kind["ignored"], kind["headless"] = (
            name in ignored,
            name in level.present and _is_headless(level, name),
        )
        values = level.game.types[name].values
        if kind["behaviour"] == Behaviour.SPAWN and not kind["total"] and named(level, values) <= ignored:
            kind["behaviour"] = Behaviour.DRIFT  # Its draws would only multiply the work.
        start, stop = kind["members"].item()
        kept = [member for member in game["lists"][start:stop] if world.kinds[member] not in ignored]
        game["lists"][start : start + len(kept)], kind["members"] = kept, (start, start + len(kept))
    goals = {kind for ending in endings if can_win(ending) for kind in named(level, ending.values)}
    limits = [end.values["limit"] for end in endings if end.name == "Timeout" and not can_win(end)]
    shown = [name for name in world.visible_kinds if name in level.present and name not in ignored]
    return Maze(
        replace(simulator, tables=tables),
        portray,
        rig,
        ignored=tuple(name for name in world.kinds if name in ignored),
        goals=tuple(name for name in shown if name in goals),
        means=tuple(name for name in shown if name in _means(level) - goals),
        last_tick=min(limits, default=None),
        has_win=any(map(can_win, endings)),
    )
