"""One tick of a learned world: things move, contacts resolve, endings are checked."""

from rulescout.core.kernel import Words, entry, kernel, routine
from rulescout.core.observation import LOSE, RUNNING, WIN
from rulescout.rules.board import draw, enter, gather, gather_ahead, keep_links, off_screen, sweep
from rulescout.rules.firing import applies, fire
from rulescout.rules.kinetics.glide import glide
from rulescout.rules.layout import (
    EARLY,
    EDGE_KIND,
    FACED,
    FOUND,
    GLIDES,
    LATE,
    LISTS,
    MOST_RESOURCES,
    MOVERS,
    OWN,
    REMOVED,
    SHOVED,
    STEPPED,
    STILL,
    THE_EDGE,
    Scene,
    among,
    append,
    breed_of,
    item,
    law_at,
    piece_at,
    scene_of,
    thing_at,
    unwrapped,
)
from rulescout.rules.moves import move, wrap
from rulescout.rules.phrases import WINS


@kernel
def _act(scene: Scene, index: int) -> None:
    """Move a thing and put it on the agenda of each stage in which one of its rules could fire."""
    thing, book, present = thing_at(scene, index), scene.book, scene.board.present
    breed = breed_of(scene, thing.kind)
    thing.from_x, thing.from_y, thing.shoved = thing.x, thing.y, 0
    if breed.style == GLIDES:
        glide(scene, index, breed)
        append(scene, LATE, index)
        return
    moved = breed.style != STILL and thing.due <= scene.board.tick and move(scene, thing, breed)
    if among(thing.kind, book.indexed):
        enter(scene, index)
    if moved or among(thing.kind, book.alert):
        if breed.meets[EARLY] & present or (
            among(EDGE_KIND, breed.meets[EARLY]) and off_screen(scene, thing)
        ):
            append(scene, EARLY, index)
        if moved and breed.shoves:
            append(scene, MOVERS, index)
    if breed.meets[FACED]:
        append(scene, FACED, index)
    if breed.meets[OWN]:
        append(scene, OWN, index)
    # A shot made later in this tick is not yet present, but it looks for its own contacts.
    if breed.meets[LATE] & present or (among(EDGE_KIND, breed.meets[LATE]) and off_screen(scene, thing)):
        append(scene, LATE, index)


@kernel
def _shove(scene: Scene) -> None:
    """Each mover takes along what it pushes or carries, which may push on in turn."""
    turn = 0
    while turn < scene.book.lengths[MOVERS]:
        handle = item(scene, MOVERS, turn)
        mover = thing_at(scene, handle)
        scene.book.lengths[FOUND] = 0
        gather(scene, handle, breed_of(scene, mover.kind).shoves)
        for index in range(scene.book.lengths[FOUND]):
            met = item(scene, FOUND, index)
            load = thing_at(scene, met)
            if load.x == load.from_x and load.y == load.from_y:
                load.x += unwrapped(mover.x - mover.from_x, scene.book.width)
                load.y += unwrapped(mover.y - mover.from_y, scene.book.height)
                if breed_of(scene, load.kind).wraps:
                    wrap(scene, load)
                load.shoved = handle + 1
                if among(load.kind, scene.book.indexed):
                    enter(scene, met)
                append(scene, SHOVED, met)
                append(scene, MOVERS, met)
        turn += 1


@routine
def _resolve(scene: Scene, handle: int, stage: int) -> None:
    """Fire one thing's rules of one stage."""
    scene.book.lengths[FOUND] = 0
    if stage == OWN:
        append(scene, FOUND, THE_EDGE)  # It stands in for the other party.
    elif stage == FACED:
        gather_ahead(scene, handle, breed_of(scene, thing_at(scene, handle).kind).meets[stage])
    else:
        gather(scene, handle, breed_of(scene, thing_at(scene, handle).kind).meets[stage])
    if scene.book.lengths[FOUND]:
        fire(scene, handle, stage)


@routine
def _slide(scene: Scene, avatar: int) -> None:
    """Take the steps of a slide but for a last one onto firm ground, which is a step like any other."""
    thing, book = thing_at(scene, avatar), scene.book
    breed = breed_of(scene, thing.kind)
    for _ in range(book.columns + book.rows if thing.due <= scene.board.tick else 0):
        thing.from_x, thing.from_y, due = thing.x, thing.y, thing.due
        book.lengths[FOUND] = 0
        if not move(scene, thing, breed):
            return
        gather(scene, avatar, breed.targets)
        if breed.targets and not book.lengths[FOUND]:
            thing.x, thing.y, thing.due = thing.from_x, thing.from_y, min(due, scene.board.tick)
            return
        _resolve(scene, avatar, EARLY)
        if thing.x == thing.from_x and thing.y == thing.from_y:
            return
        _resolve(scene, avatar, LATE)
        if thing.gone or scene.board.outcome != RUNNING:
            return


@kernel
def _lead(scene: Scene, avatar: int) -> None:
    """The avatar's turn. No other thing is in the index yet, so those that it meets are found by a scan."""
    breed, indexed = breed_of(scene, thing_at(scene, avatar).kind), scene.book.indexed
    if breed.slides:
        scene.book.indexed = 0
        _slide(scene, avatar)
        scene.book.indexed = indexed
    _act(scene, avatar)
    if breed.meets[STEPPED]:
        scene.book.indexed = 0
        _resolve(scene, avatar, STEPPED)
        scene.book.indexed = indexed


@kernel
def _hold(scene: Scene) -> None:
    for resource in range(MOST_RESOURCES):
        scene.book.held[resource] = scene.board.held[resource]


@kernel
def _end(scene: Scene) -> None:
    """The first ending that holds decides. A lost game is lost, even if a contact would have won it."""
    _hold(scene)
    for number in range(scene.book.first_ending, scene.book.last_ending):
        law = law_at(scene, number)
        if applies(scene, law, THE_EDGE):
            if piece_at(scene, law.effects).word != WINS:
                scene.board.outcome = LOSE
            elif scene.board.outcome == RUNNING:
                scene.board.outcome = WIN
            return


@entry
def step(tables: Words, state: Words, action: int) -> None:
    scene = scene_of(tables, state)
    book, board = scene.book, scene.board
    if board.outcome != RUNNING or board.full:
        return
    board.tick += 1
    sticks = breed_of(scene, thing_at(scene, board.avatar).kind).sticks if board.avatar >= 0 else 0
    if not (sticks and board.button >= 0 and draw(scene) < sticks):
        board.button = action
    book.button, book.listed = board.button, 0
    for which in range(LISTS):
        book.lengths[which] = 0
    _hold(scene)
    # The avatar goes first, so that chasers see where it went.
    avatar, things = board.avatar, board.things
    if avatar >= 0:
        _lead(scene, avatar)
    for index in range(things):
        if index != avatar:
            _act(scene, index)
    _shove(scene)
    # The far end of a pushed row settles first, so that a jam reaches back to the pusher.
    for turn in range(book.lengths[SHOVED] - 1, -1, -1):
        _resolve(scene, item(scene, SHOVED, turn), EARLY)
    for stage in range(EARLY, LATE + 1):
        for turn in range(book.lengths[stage]):
            handle = item(scene, stage, turn)
            if stage != EARLY or not thing_at(scene, handle).shoved:
                _resolve(scene, handle, stage)
                # A bounce off one thing may send a diagonal mover into another.
                if stage == EARLY and breed_of(scene, thing_at(scene, handle).kind).diagonal:
                    _resolve(scene, handle, stage)
    keep_links(scene, book.fixed_links)
    if book.lengths[REMOVED]:
        sweep(scene)
    _end(scene)
