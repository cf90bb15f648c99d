"""Effects that move or turn a sprite."""

from rulescout.core.kernel import kernel, routine
from rulescout.worlds.vgdl.engine.access import exactly, kind_of, listed, member, roster_of, slot_at
from rulescout.worlds.vgdl.engine.bounces import deflect, stop_at_wall
from rulescout.worlds.vgdl.engine.chance import next_double, next_int
from rulescout.worlds.vgdl.engine.codes import DX, DY, Effect
from rulescout.worlds.vgdl.engine.grid import mark
from rulescout.worlds.vgdl.engine.life import kill
from rulescout.worlds.vgdl.engine.motion import go_back, heading, move, shift
from rulescout.worlds.vgdl.engine.records import NO_KIND, Game, Rule, Sprite, State

_CONTINUOUS_CELL = 10  # What Java takes for a cell when it pulls a sprite with continuous physics.


@routine
def undo_all(game: Game, state: State, rule: Rule) -> None:
    for place in range(rule.kinds.start, rule.kinds.stop):
        handle = roster_of(state, listed(game, place)).first
        while handle:
            sprite = slot_at(state, handle)
            if sprite.x != sprite.last_x or sprite.y != sprite.last_y:
                go_back(sprite)
                mark(game, sprite)
            handle = sprite.next


@kernel
def _push(game: Game, pushed: Sprite, pusher: Sprite) -> None:
    """Move `pushed` the way `pusher` just went, or the way it faces if it went backward."""
    dx, dy = heading(pusher)
    way = -dx if dx * pusher.dx < 0 else dx, -dy if dy * pusher.dy < 0 else dy
    move(game, kind_of(game, pushed), pushed, way, pusher.speed)
    pushed.dx, pushed.dy = way


@kernel
def _pull(game: Game, rule: Rule, rider: Sprite, carrier: Sprite) -> None:
    if rider.pulled & rule.pull_bit:
        return
    rider.pulled |= rule.pull_bit
    kind = kind_of(game, rider)
    dx, dy = heading(carrier)
    shift(kind, rider, dx, dy, int(carrier.speed * (_CONTINUOUS_CELL if kind.continuous else game.cell)))
    if kind.continuous:
        rider.y, rider.dy = carrier.y - kind_of(game, carrier).height, 0.0
    if rule.pixel_perfect:
        rider.x, rider.y = carrier.x, carrier.y


@kernel
def _drop_two_steps(game: Game, sprite: Sprite) -> None:
    kind = kind_of(game, sprite)
    go_back(sprite)
    for _ in range(2):
        sprite.rested = kind.cooldown
        move(game, kind, sprite, (0.0, 1.0), sprite.speed)


@kernel
def _wrap(game: Game, rule: Rule, sprite: Sprite) -> None:
    kind = kind_of(game, sprite)
    if sprite.dx:
        sprite.x = int(
            rule.offset * kind.width if sprite.dx > 0 else game.width - kind.width * (1 + rule.offset)
        )
    elif sprite.dy:
        sprite.y = int(
            rule.offset * kind.height if sprite.dy > 0 else game.height - kind.height * (1 + rule.offset)
        )
    sprite.rested = 0


@kernel
def _teleport(game: Game, state: State, sprite: Sprite, portal: Sprite) -> None:
    leads_to = kind_of(game, portal).exit
    if leads_to == NO_KIND:
        return
    exits = exactly(game, state, game.kinds[leads_to])
    if exits.size == 0:
        kill(game, state, sprite)
        return
    way_out = member(game, state, exits, next_int(state, exits.size))
    sprite.x, sprite.y, sprite.rested = way_out.x, way_out.y, 0
    if way_out.is_oriented:
        sprite.dx, sprite.dy = way_out.dx, way_out.dy


@kernel
def _attract(state: State, rule: Rule, sprite: Sprite, guide: Sprite) -> None:
    if sprite.is_oriented and guide.is_oriented and next_double(state) < rule.prob:
        sprite.dx, sprite.dy = guide.dx, guide.dy
        if rule.align and abs(guide.dx) == 1 and guide.dy == 0:
            sprite.y = guide.y
        elif rule.align:
            sprite.x = guide.x


@routine
def shove(game: Game, state: State, rule: Rule, sprite: Sprite, other: Sprite) -> None:
    effect = rule.effect
    if effect == Effect.PUSH:
        _push(game, sprite, other)
    elif effect == Effect.PULL:
        _pull(game, rule, sprite, other)
    elif effect <= Effect.REVERSE:
        if effect == Effect.TURN_AROUND:
            _drop_two_steps(game, sprite)
        sprite.dx, sprite.dy = -sprite.dx, -sprite.dy
    elif effect == Effect.FLIP:
        way = next_int(state, 4)
        sprite.dx, sprite.dy = DX[way], DY[way]
    elif effect == Effect.HALVE_SPEED:
        sprite.speed *= 0.5
    elif effect == Effect.WRAP:
        _wrap(game, rule, sprite)
    elif effect == Effect.TELEPORT:
        _teleport(game, state, sprite, other)
    elif effect == Effect.ALIGN:
        sprite.x, sprite.y = other.x, other.y
        if rule.orient:
            sprite.dx, sprite.dy = other.dx, other.dy
    elif effect == Effect.ATTRACT:
        _attract(state, rule, sprite, other)
    elif effect == Effect.WALL_STOP:
        stop_at_wall(game, sprite, other)
    elif effect == Effect.DEFLECT:
        deflect(game, rule, sprite, other)
