"""Applying a rule to a pair of sprites. A function that returns a bool says whether the rule scores."""

import math

import numpy as np

from rulescout.core.kernel import kernel, routine
from rulescout.worlds.vgdl.engine.access import add_group, count, exactly, kind_of, listed, member, slot_at
from rulescout.worlds.vgdl.engine.bounces import back_flush
from rulescout.worlds.vgdl.engine.chance import next_double, next_int
from rulescout.worlds.vgdl.engine.codes import Effect
from rulescout.worlds.vgdl.engine.grid import mark
from rulescout.worlds.vgdl.engine.life import create, force, kill, remove, set_timer, succeed
from rulescout.worlds.vgdl.engine.motion import go_back, has_left, heading, length
from rulescout.worlds.vgdl.engine.records import NO_KIND, Game, Rule, Sprite, State
from rulescout.worlds.vgdl.engine.shoves import shove, undo_all


@kernel
def _give(sprite: Sprite, resource: int, amount: int) -> None:
    sprite.held[resource] = max(0, sprite.held[resource] + amount)


@kernel
def _relative_speed(game: Game, sprite: Sprite, other: Sprite) -> float:
    if kind_of(game, sprite).is_static:
        return other.speed
    return (
        sprite.speed if kind_of(game, other).is_static else length(sprite.dx - other.dx, sprite.dy - other.dy)
    )


@kernel
def _is_fatal(game: Game, state: State, rule: Rule, sprite: Sprite, other: Sprite) -> bool:
    """The condition of one of the killIf effects."""
    effect = rule.effect
    if effect == Effect.KILL_IF_HAS_MORE:
        return sprite.held[rule.resource] >= rule.limit
    if effect == Effect.KILL_IF_HAS_LESS:
        return sprite.held[rule.resource] <= rule.limit
    if effect == Effect.KILL_IF_OTHER_HAS_MORE:
        return other.held[rule.resource] >= rule.limit
    if effect == Effect.KILL_IF_FROM_ABOVE:
        return other.y > other.last_y and sprite.last_y > other.last_y + (kind_of(game, other).height >> 1)
    if effect <= Effect.KILL_IF_NOT_FRONTAL:
        (dx, dy), (other_dx, other_dy) = heading(sprite), heading(other)
        head_on = dx + other_dx == 0 and dy + other_dy == 0
        return (dx == 0 and dy == 0) or head_on == (effect == Effect.KILL_IF_FRONTAL)
    if effect == Effect.KILL_IF_ALIVE:
        return not other.killed
    if effect <= Effect.KILL_IF_FAST:
        speed = _relative_speed(game, sprite, other)
        return speed < rule.limspeed if effect == Effect.KILL_IF_SLOW else speed > rule.limspeed
    rotation = state.rotation if sprite.handle == state.avatar else kind_of(game, sprite).rotation
    return not 4.4 < np.fmod(rotation + 2 * math.pi, 2 * math.pi) < 5.0


@routine
def _destroy(game: Game, state: State, rule: Rule, sprite: Sprite, other: Sprite) -> bool:
    if rule.effect == Effect.KILL_ALL:
        doomed = exactly(game, state, game.kinds[rule.stype])
        for place in range(doomed.size):
            kill(game, state, member(game, state, doomed, place))
        return True
    if rule.effect > Effect.KILL_ALL and not _is_fatal(game, state, rule, sprite, other):
        return rule.effect >= Effect.KILL_IF_ALIVE  # Java pays for these whatever happens.
    kill(game, state, sprite)
    if rule.effect == Effect.KILL_BOTH:
        kill(game, state, other)
    if rule.subtract:
        _give(other, rule.resource, -rule.limit)
    return True


@routine
def _become(game: Game, state: State, rule: Rule, old: Sprite, handle: int) -> bool:
    """Let the new sprite of this handle, if one was created, replace `old`."""
    if handle == 0:
        return False
    heir = slot_at(state, handle)
    plain = rule.effect != Effect.TRANSFORM_TO_SINGLETON
    has_own_way = plain and (heir.dx != 0 or heir.dy != 0)
    if rule.force_orientation or (heir.is_oriented and old.is_oriented and not has_own_way):
        heir.dx, heir.dy = old.dx, old.dy
    if plain:
        heir.health_points = old.health_points
    succeed(game, state, old, heir)
    return True


@kernel
def _become_the_only(game: Game, state: State, rule: Rule, sprite: Sprite, other: Sprite) -> None:
    rivals = exactly(game, state, game.kinds[rule.stype])
    for place in range(rivals.size):
        rival = member(game, state, rivals, place)
        _become(game, state, rule, rival, create(game, state, game.kinds[rule.stype_other], rival.x, rival.y))
    handle = create(game, state, game.kinds[rule.stype], sprite.x, sprite.y)
    if _become(game, state, rule, sprite, handle) and rule.take_orientation:
        heir = slot_at(state, handle)
        heir.dx, heir.dy, heir.is_oriented = -other.dx, -other.dy, True


@routine
def _transform(game: Game, state: State, rule: Rule, sprite: Sprite, other: Sprite) -> bool:
    changed, scores = False, True
    if rule.effect == Effect.TRANSFORM_TO_SINGLETON:
        _become_the_only(game, state, rule, sprite, other)
    elif rule.effect == Effect.TRANSFORM_ALL:
        crowd = exactly(game, state, game.kinds[rule.stype])
        for place in range(crowd.size):
            old = member(game, state, crowd, place)
            changed |= _become(
                game, state, rule, old, force(game, state, game.kinds[rule.stype_to], old.x, old.y)
            )
    elif rule.effect == Effect.TRANSFORM_IF_COUNT:
        scores = rule.geq <= count(game, state, game.kinds[rule.stype_count]) <= rule.leq
        into = rule.stype if scores else rule.estype
        if into != NO_KIND:
            changed = _become(
                game, state, rule, sprite, force(game, state, game.kinds[into], sprite.x, sprite.y)
            )
    else:
        into = NO_KIND if sprite.disabled else rule.stype
        if rule.effect == Effect.TRANSFORM_TO_CHILD:
            choices = rule.kinds.stop - rule.kinds.start
            into = game.lists[rule.kinds.start + next_int(state, choices)] if choices else NO_KIND
        if into != NO_KIND:
            changed = _become(
                game, state, rule, sprite, create(game, state, game.kinds[into], sprite.x, sprite.y)
            )
    if changed and rule.kill_second:
        remove(game, other)
    return scores


@routine
def _spawn(game: Game, state: State, rule: Rule, sprite: Sprite, other: Sprite) -> bool:
    if rule.effect == Effect.CLONE:
        create(game, state, kind_of(game, sprite), sprite.x, sprite.y)
        return True
    lucky, made = next_double(state) < rule.prob, game.kinds[rule.stype]
    if rule.effect == Effect.SPAWN_BESIDE:
        x, y = (other.last_x, other.last_y) if rule.step_back else (other.x, other.y)
        if lucky and (not rule.step_back or has_left(kind_of(game, other), other)):
            create(game, state, made, x + rule.dx * game.cell, y + rule.dy * game.cell)
        return True
    if rule.effect != Effect.SPAWN:
        surplus = sprite.held[rule.resource] - rule.limit
        lucky &= surplus >= 0 if rule.effect == Effect.SPAWN_IF_HAS_MORE else surplus <= 0
    if lucky:
        create(game, state, made, sprite.x, sprite.y)
        if rule.spend:
            _give(sprite, rule.resource, -rule.spend)
    return lucky or rule.effect == Effect.SPAWN


@routine
def _trade(game: Game, state: State, rule: Rule, sprite: Sprite, other: Sprite) -> bool:
    value = int(rule.value)
    if rule.effect == Effect.CHANGE_RESOURCE:
        fits = sprite.held[rule.resource] + value <= game.caps[rule.resource]
        if fits:
            _give(sprite, rule.resource, value)
            if rule.kill_resource:
                remove(game, other)
        return fits
    item = kind_of(game, sprite)
    if item.resource < 0:
        return True
    room = game.caps[item.resource] - other.held[item.resource]
    if rule.effect == Effect.COLLECT:
        taken = fits = room > 0
    else:
        taken = other.held[rule.held_resource] >= value
        fits = taken and room >= item.value
    if fits:
        _give(other, item.resource, min(item.value, room))
    if taken and rule.kill_resource:
        remove(game, sprite)
    return fits


@kernel
def _heal(game: Game, state: State, rule: Rule, sprite: Sprite, other: Sprite) -> bool:
    healed, limit = sprite.health_points + int(rule.value), kind_of(game, sprite).limit_health_points
    if healed >= limit and rule.effect == Effect.HEAL:
        return False
    sprite.health_points = min(healed, limit)
    if rule.kill_second:
        kill(game, state, other)
    return True


@kernel
def _hurt(game: Game, state: State, rule: Rule, sprite: Sprite) -> int:
    """Returns the points scored. With `stype`, the victim is the oldest of the last kind that has sprites."""
    for place in range(rule.kinds.start, rule.kinds.stop):
        candidates = exactly(game, state, listed(game, place))
        if candidates.size:
            sprite = member(game, state, candidates, 0)
    sprite.health_points -= int(rule.value)
    if sprite.health_points > rule.limit:
        return rule.score_change
    kill(game, state, sprite)
    return rule.score_change_if_killed


@kernel
def _change_speeds(game: Game, state: State, rule: Rule) -> None:
    game.others.size = 0
    add_group(game, state, game.others, game.kinds[rule.stype])
    for place in range(game.others.size):
        sprite = member(game, state, game.others, place)
        if rule.effect == Effect.SET_SPEEDS:
            sprite.speed = rule.value
        elif rule.effect == Effect.RAISE_SPEEDS:
            sprite.speed += rule.value
        else:
            sprite.speed = max(sprite.speed - rule.value, 0.0)


@kernel
def _shield(game: Game, rule: Rule, sprite: Sprite) -> None:
    """For this tick, stop the rules that name exactly this kind, `stype` and `ftype`."""
    for place in range(rule.kinds.start, rule.kinds.stop):
        stopped = game.rules[game.lists[place]]
        if stopped.first == sprite.kind:
            stopped.shielded = game.epoch


@routine
def _apply_rare(game: Game, state: State, rule: Rule, sprite: Sprite, other: Sprite) -> int:
    effect, scores = rule.effect, True
    if effect <= Effect.KILL_IF_NOT_UPRIGHT:
        scores = effect == Effect.NOTHING or _destroy(game, state, rule, sprite, other)
    elif effect <= Effect.TRANSFORM_TO_SINGLETON:
        scores = _transform(game, state, rule, sprite, other)
    elif effect <= Effect.SPAWN_BESIDE:
        scores = _spawn(game, state, rule, sprite, other)
    elif effect <= Effect.COLLECT_IF_HELD:
        scores = _trade(game, state, rule, sprite, other)
    elif effect <= Effect.HEAL_TO_MAX:
        scores = _heal(game, state, rule, sprite, other)
    elif effect == Effect.HURT:
        return _hurt(game, state, rule, sprite)
    elif effect == Effect.REMOVE_SCORE:
        if slot_at(state, state.avatar).kind == (sprite.kind if rule.stype == NO_KIND else rule.stype):
            state.score = 0.0
            if rule.kill_second:
                remove(game, other)
    elif effect == Effect.ADD_TIMER:
        set_timer(game, state, rule.delayed, state.tick + rule.timer)
    elif effect == Effect.SHIELD:
        _shield(game, rule, sprite)
    elif effect <= Effect.LOWER_SPEEDS:
        _change_speeds(game, state, rule)
    elif effect == Effect.UNDO_ALL:
        undo_all(game, state, rule)
    else:
        shove(game, state, rule, sprite, other)
    return rule.score_change if scores else 0


@kernel
def apply(game: Game, state: State, rule: Rule, sprite: Sprite, other: Sprite) -> int:
    """Apply a rule's effect and return the points scored. A rule with one sprite is given it twice."""
    x, y, points = sprite.x, sprite.y, rule.score_change + 0
    if rule.effect != Effect.STEP_BACK:
        points = _apply_rare(game, state, rule, sprite, other)
    elif rule.pixel_perfect:
        back_flush(game, sprite, other)
    else:
        go_back(sprite)
    if sprite.x != x or sprite.y != y:
        mark(game, sprite)
    return points
