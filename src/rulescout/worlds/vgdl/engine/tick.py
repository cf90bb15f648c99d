"""One tick of a game, and the start of a level."""

from rulescout.core.kernel import Words, entry, kernel, record
from rulescout.core.observation import LOSE, RUNNING, WIN
from rulescout.worlds.vgdl.engine.access import add_group, listed, member, roster_of, slot_at
from rulescout.worlds.vgdl.engine.avatars import play
from rulescout.worlds.vgdl.engine.behaviours import take_turns
from rulescout.worlds.vgdl.engine.collisions import collide_all
from rulescout.worlds.vgdl.engine.effects import apply
from rulescout.worlds.vgdl.engine.life import create, free_slot, set_timer, sweep, take_control, timer_at
from rulescout.worlds.vgdl.engine.records import (
    GAME,
    LAST_TICK,
    NO_KIND,
    STATE,
    Ending,
    Game,
    Kind,
    Rule,
    State,
)


@kernel
def _ring_timers(game: Game, state: State) -> None:
    while state.timers and timer_at(state, state.timers).due <= state.tick:
        handle = state.timers
        index, state.timers = timer_at(state, handle).rule, timer_at(state, handle).next
        free_slot(state, handle)
        rule, subjects = game.rules[index], game.firsts
        subjects.size, subjects.handles[0] = rule.first == NO_KIND, state.avatar
        if rule.first != NO_KIND:
            add_group(game, state, subjects, game.kinds[rule.first])
        for place in range(subjects.size):
            sprite = member(game, state, subjects, place)
            if rule.first == NO_KIND or not (sprite.killed or sprite.disabled):
                apply(game, state, rule, sprite, sprite)
                state.score += rule.score_change  # A timer pays whatever its effect does.
        if rule.repeating:
            set_timer(game, state, index, state.tick + rule.timer)


@kernel
def _meet_edge(game: Game, state: State, rule: Rule, kind: Kind) -> None:
    roster = roster_of(state, kind)
    handle, last = roster.first, roster.last
    # Java gives up on a kind once the effect has made another of it.
    while handle and roster.last == last:
        sprite = slot_at(state, handle)
        within = 0 <= sprite.x <= game.width - kind.width and 0 <= sprite.y <= game.height - kind.height
        if not (within or sprite.killed or sprite.disabled):
            points = apply(game, state, rule, sprite, sprite)
            state.score += points
        handle = sprite.next


@kernel
def _has_come(game: Game, state: State, ending: Ending) -> bool:
    total = variety = 0
    for place in range(ending.kinds.start, ending.kinds.stop):
        roster = roster_of(state, listed(game, place))
        total += roster.count - roster.disabled
        variety += roster.count > roster.disabled
    counted = ending.fewest <= total <= ending.most
    return counted and state.tick >= ending.from_tick and (ending.variety < 0 or variety == ending.variety)


@kernel
def _outcome(game: Game, state: State) -> int:
    for index in range(game.ending_count):
        ending = game.endings[index]
        if _has_come(game, state, ending):
            won = state.score != 0 if ending.count_score else ending.win
            return WIN if won else LOSE
    return LOSE if state.tick >= LAST_TICK else RUNNING


@entry
def step(tables: Words, words: Words, action: int) -> None:
    game: Game = record(tables, GAME)
    state: State = record(words, STATE)
    if state.outcome != RUNNING:
        return
    game.capacity = len(words)
    game.epoch += 1
    play(game, state, game.buttons[action])
    take_turns(game, state)
    _ring_timers(game, state)
    for index in range(game.edge_rules, game.timer_rules):
        rule = game.rules[index]
        members = game.kinds[rule.first].members
        for place in range(members.start, members.stop):
            _meet_edge(game, state, rule, listed(game, place))
    collide_all(game, state)
    sweep(game, state)
    state.outcome = _outcome(game, state)
    state.tick += 1


@entry
def populate(tables: Words, words: Words, sprites: Words, timers: Words) -> None:
    """Create a level's sprites, from rows of kind, x, y, and its timers, from rows of rule, tick."""
    game: Game = record(tables, GAME)
    state: State = record(words, STATE)
    game.capacity = len(words)
    for row in range(len(sprites)):
        kind = game.kinds[sprites[row, 0]]
        handle = create(game, state, kind, sprites[row, 1], sprites[row, 2])
        if handle and kind.control:
            take_control(game, state, slot_at(state, handle))
    for row in range(len(timers)):
        set_timer(game, state, timers[row, 0], timers[row, 1])
