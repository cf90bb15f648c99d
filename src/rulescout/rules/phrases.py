"""What each condition tests and each effect does."""

from rulescout.core.kernel import kernel, routine
from rulescout.core.observation import LOSE, RUNNING, WIN
from rulescout.rules.board import create, draw, enter, gather, gather_ahead, list_all, remove
from rulescout.rules.kinetics.body import body_at, copy_body
from rulescout.rules.kinetics.impulses import impel
from rulescout.rules.kinetics.pieces import FIRST_KINETIC
from rulescout.rules.kinetics.senses import senses
from rulescout.rules.kinetics.wording import KINETIC
from rulescout.rules.language import CONDITIONS, EFFECTS
from rulescout.rules.layout import (
    DIAGONAL,
    FOUND,
    LATE,
    NO_WAY,
    OWN,
    SHOVED,
    STILL,
    TARGETS,
    THE_EDGE,
    THING_WORDS,
    Piece,
    Scene,
    Thing,
    across,
    along,
    among,
    append,
    breed_of,
    item,
    object_at,
    rims,
    thing_at,
)
from rulescout.rules.moves import wrap

WORDS = tuple(word for word in (*CONDITIONS, *EFFECTS) if word not in KINETIC)
HAS, LACKS, ON, OFF, HEADING, OLD, SOME, NONE, BEAT, LATE_TICK, PRESSED, FREE, RIM = range(
    len(CONDITIONS.keys() - KINETIC)
)
BLOCKED, REVERSES, TURNS, JUMPS, WRAPS, SHIFTS, GLANCES, REBOUNDS = map(
    WORDS.index, ("blocked", "reverses", "turns", "jumps", "wraps", "shifts", "glances", "rebounds")
)
VANISHES, BECOMES, RESTARTS, SHOOTS, EMITS, MAKES, LEAVES = map(
    WORDS.index, ("vanishes", "becomes", "restarts", "shoots", "emits", "makes", "leaves")
)
WINS, LOSES, CLEARS, CONVERTS, SCORE, FILLS, GAINS = map(
    WORDS.index, ("win", "lose", "clears", "converts", "score", "fills", "gains")
)


@kernel
def _meets(scene: Scene, handle: int, kinds: int, ahead: bool) -> bool:
    before = scene.book.lengths[FOUND]
    if ahead:
        gather_ahead(scene, handle, kinds)
    else:
        gather(scene, handle, kinds)
    found: bool = scene.book.lengths[FOUND] > before
    scene.book.lengths[FOUND] = before
    return found


@routine
def holds(scene: Scene, condition: Piece, subject: int) -> bool:
    word, board = condition.word, scene.board
    if word in (SOME, NONE):
        return (board.present & condition.kinds != 0) == (word == SOME)
    if word == PRESSED:
        return among(scene.book.button, condition.kinds)
    if word in (HAS, LACKS):
        return bool(scene.book.held[condition.first] >= condition.amount) == (word == HAS)
    if word == BEAT:
        return (board.tick - condition.first) % condition.second == 0
    if word == LATE_TICK:
        return board.tick >= condition.amount
    if word == OLD:
        return board.tick - object_at(scene, subject).born >= condition.amount
    if word == HEADING:
        return object_at(scene, subject).heading == condition.first
    if word >= FIRST_KINETIC:
        return senses(scene, condition, subject)
    if word == RIM:
        thing, book = object_at(scene, subject), scene.book
        return among(condition.first, rims(thing.x, thing.y, book.width - thing.w, book.height - thing.h))
    return _meets(scene, subject, -1 if word == FREE else condition.kinds, word == FREE) == (word == ON)


@kernel
def _list_targets(scene: Scene, kinds: int) -> int:
    scene.book.listed = kinds
    return list_all(scene, kinds, TARGETS)


@kernel
def _bounce(scene: Scene, thing: Thing, sideways: bool) -> None:
    """Undo a diagonal step along one axis, and turn that part of it back. An edge acts only across itself."""
    book = scene.book
    place, last = (thing.x, book.width - thing.w) if sideways else (thing.y, book.height - thing.h)
    moved = place != (thing.from_x if sideways else thing.from_y)
    if moved and thing.heading >= DIAGONAL and (book.other != THE_EDGE or not 0 <= place <= last):
        thing.x, thing.y = (thing.from_x, thing.y) if sideways else (thing.x, thing.from_y)
        thing.heading ^= 3 if sideways else 1


@kernel
def _jump(scene: Scene, thing: Thing) -> None:
    """Land on one of the listed targets, other than the one that it ran into if there is a choice."""
    count = scene.book.lengths[TARGETS]
    way_out = item(scene, TARGETS, draw(scene) % count)
    while way_out == scene.book.other and count > 1:
        way_out = item(scene, TARGETS, draw(scene) % count)
    thing.x, thing.y = object_at(scene, way_out).x, object_at(scene, way_out).y


@routine
def _take_back_shoves(scene: Scene) -> None:
    """What was shoved by something that is back at its start goes back too. Shovers are listed first."""
    for turn in range(scene.book.lengths[SHOVED]):
        load = thing_at(scene, item(scene, SHOVED, turn))
        shover = thing_at(scene, load.shoved - 1)
        if shover.x == shover.from_x and shover.y == shover.from_y:
            load.x, load.y = load.from_x, load.from_y


@kernel
def _detour(scene: Scene, effect: Piece, handle: int) -> None:
    word, thing = effect.word, thing_at(scene, handle)
    if word == BLOCKED:
        thing.x, thing.y = thing.from_x, thing.from_y
        if breed_of(scene, thing.kind).shoves:
            _take_back_shoves(scene)
    elif word == REVERSES:
        thing.heading = NO_WAY if thing.heading == NO_WAY else thing.heading ^ 2
    elif word == TURNS:
        thing.heading = effect.first
    else:
        if word == WRAPS:
            wrap(scene, thing)
        elif word in (GLANCES, REBOUNDS):
            _bounce(scene, thing, word == GLANCES)
        elif word == SHIFTS:
            thing.x, thing.y = thing.from_x + effect.first, thing.from_y + effect.second
        elif _list_targets(scene, effect.kinds):
            _jump(scene, thing)
        if among(thing.kind, scene.book.indexed):
            enter(scene, handle)


@routine
def _become(scene: Scene, handle: int, kind: int, heading: int) -> None:
    thing = object_at(scene, handle)
    if not thing.gone:
        remove(scene, handle)
        heir = create(scene, kind, thing.x, thing.y, heading)
        if heir >= 0 and scene.book.stride > THING_WORDS:
            copy_body(body_at(scene, handle), body_at(scene, heir))
            thing_at(scene, heir).w, thing_at(scene, heir).h = thing.w, thing.h
        if handle >= 0 and handle == scene.board.avatar:
            scene.board.avatar = heir


@kernel
def _make(scene: Scene, effect: Piece, maker: Thing, stage: int) -> None:
    x, y = (maker.from_x, maker.from_y) if effect.word == LEAVES else (maker.x, maker.y)
    way = effect.second if effect.word == EMITS else maker.heading
    if effect.word <= EMITS and way != NO_WAY:
        x += across(way) * scene.book.cell
        y += along(way) * scene.book.cell
    made = create(scene, effect.first, x, y, way)
    # A shot strikes in the tick of its making. What a contact makes must wait.
    if made >= 0 and stage == OWN:
        if among(effect.first, scene.book.indexed):
            enter(scene, made)
        if breed_of(scene, effect.first).meets[LATE]:
            append(scene, LATE, made)


@routine
def apply(scene: Scene, effect: Piece, handle: int, partner: int, stage: int) -> None:
    """Have an effect on one party to a contact."""
    word, board = effect.word, scene.board
    if word >= FIRST_KINETIC:
        impel(scene, effect, handle, stage)
    elif word < VANISHES:
        _detour(scene, effect, handle)
    elif word == VANISHES:
        remove(scene, handle)
    elif word == BECOMES:
        # What lay still goes the way of whatever set it off.
        lay = breed_of(scene, object_at(scene, handle).kind).style == STILL and stage != OWN
        _become(scene, handle, effect.first, object_at(scene, partner if lay else handle).heading)
    elif word == RESTARTS:
        if handle >= 0 and handle == board.avatar:
            thing_at(scene, handle).x, thing_at(scene, handle).y = scene.book.home_x, scene.book.home_y
    elif word <= LEAVES:
        _make(scene, effect, object_at(scene, handle), stage)
    elif word == SCORE:
        board.score += effect.amount
    elif word in (FILLS, GAINS):
        held = board.held[effect.first]
        board.held[effect.first] = max(0, min(held + int(effect.amount), max(held, effect.second)))
    elif word in (CLEARS, CONVERTS):
        for index in range(_list_targets(scene, 1 << effect.first)):
            if word == CLEARS:
                remove(scene, item(scene, TARGETS, index))
            else:
                each = item(scene, TARGETS, index)
                _become(scene, each, effect.second, object_at(scene, each).heading)
    elif board.outcome == RUNNING:
        board.outcome = WIN if word == WINS else LOSE
