"""Between tracked objects and the state of a learned world."""

from rulescout.core.kernel import Words, entry, kernel
from rulescout.core.observation import ID, KIND, H, W, X, Y
from rulescout.rules.board import count_in, create, enter, keep_links, list_all
from rulescout.rules.layout import (
    EDGE_KIND,
    FOUND,
    NO_WAY,
    Scene,
    Thing,
    among,
    breed_of,
    fixture_at,
    item,
    object_at,
    scene_of,
    thing_at,
)
from rulescout.rules.tracks import (
    BORN,
    HEADING,
    HOME_X,
    HOME_Y,
    MOVED,
    NEVER,
    PRESSED,
    heading_of,
    next_step,
    period_of,
)


@kernel
def _fill(thing: Thing, track: Words) -> None:
    thing.id, thing.kind, thing.w, thing.h = track[ID], track[KIND], track[W], track[H]
    thing.x = thing.from_x = track[X]
    thing.y = thing.from_y = track[Y]
    thing.born, thing.gone = track[BORN], 0


@kernel
def _is_fixture(scene: Scene, tracks: Words, row: int, avatar: int) -> bool:
    return among(tracks[row, KIND], scene.book.fixed) and row != avatar


@entry
def load(tables: Words, state: Words, tracks: Words, avatar: int) -> None:
    """Put tracked objects into a zeroed state, and the fixtures among them into the tables."""
    scene = scene_of(tables, state)
    book, board = scene.book, scene.board
    keep_links(scene, 0)
    # Fixtures lie sorted by kind, after the edge: count them, then share out the places.
    for kind in range(book.kinds):
        breed_of(scene, kind).last_fixture = 0
    for row in range(len(tracks)):
        breed_of(scene, tracks[row, KIND]).last_fixture += _is_fixture(scene, tracks, row, avatar)
    fixture_at(scene, 0).kind, fixture_at(scene, 0).heading, book.fixtures = EDGE_KIND, NO_WAY, 1
    for kind in range(book.kinds):
        breed = breed_of(scene, kind)
        count = breed.last_fixture
        breed.first_fixture = breed.last_fixture = book.fixtures
        book.fixtures += count
    board.used = book.things_at = book.bits_at + (book.fixtures + 31) // 32
    board.avatar = -1
    for row in range(len(tracks)):
        track, breed = tracks[row], breed_of(scene, tracks[row, KIND])
        if _is_fixture(scene, tracks, row, avatar):
            _fill(fixture_at(scene, breed.last_fixture), track)
            fixture_at(scene, breed.last_fixture).heading = NO_WAY
            enter(scene, ~breed.last_fixture)
            count_in(scene, track[KIND])
            breed.last_fixture += 1
            continue
        index = create(scene, track[KIND], 0, 0, NO_WAY)
        thing = thing_at(scene, index)
        _fill(thing, track)
        thing.due = next_step(track, board.tick + 1, breed)
        thing.heading, thing.period = heading_of(track, breed), period_of(track, breed)
        if breed.own_pace and (track[MOVED] == NEVER or track[MOVED] + thing.period <= board.tick):
            thing.due, thing.period = board.tick + 1, 0
        if row == avatar:
            board.avatar, book.home_x, book.home_y = index, track[HOME_X], track[HOME_Y]
            board.button = track[PRESSED]
    book.fixed_links = book.links


@entry
def unload(tables: Words, state: Words, out: Words) -> int:
    """Write each object as a track, with id -1 if the model made it, and return their number."""
    scene = scene_of(tables, state)
    count = list_all(scene, -1, FOUND)
    for row in range(count):
        thing, track = object_at(scene, item(scene, FOUND, row)), out[row]
        track[ID], track[KIND], track[X], track[Y] = thing.id, thing.kind, thing.x, thing.y
        track[W], track[H], track[HEADING] = thing.w, thing.h, thing.heading
        track[MOVED] = thing.due - thing.period  # Its last try, blocked or not.
    return count
