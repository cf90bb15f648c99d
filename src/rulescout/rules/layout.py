"""How a compiled rulebook and its state lie in memory.

Objects that never move are fixtures: they lie in the tables, and a state keeps one bit for each.
All others are things, in the state. A handle is a thing's index, or the complement of a fixture's.
"""

from collections.abc import Sequence
from typing import NamedTuple, Protocol, get_args

import numba
import numpy as np

from rulescout.core import limits
from rulescout.core.kernel import Words, kernel, record, words
from rulescout.core.simulator import HEADER, Header
from rulescout.rules.language import Style

# A set of kinds is one 64-bit mask, in which the screen's edge counts as a kind.
MOST_KINDS = EDGE_KIND = limits.RULEBOOK_KINDS
MOST_RESOURCES = limits.RULEBOOK_RESOURCES + 1  # Health is one more.
MOST_BUTTONS = limits.RULEBOOK_BUTTONS
STILL, BUTTON, STRAIGHT, RANDOM, TOWARD, AWAY, GLIDES = range(len(get_args(Style)))
NO_WAY = -1
# The ways 0-3 are up, left, down and right. From DIAGONAL on, each lies an eighth of a turn further left.
DIAGONAL = 4
# What a button may stand for, after the four directions.
FORWARD, TURN_LEFT, TURN_RIGHT = range(4, 7)
THE_EDGE = ~0
CERTAIN = 1 << 30

# The stages of a tick in which rules fire. Shoved things try their early rules before all others do.
STEPPED, EARLY, FACED, OWN, LATE, SHOVED = range(6)


def _layout(narrow: str, wide: str = "", *arrays: tuple[object, ...]) -> np.dtype[np.void]:
    fields = [(name, "i8") for name in wide.split()] + [(name, "i4") for name in narrow.split()]
    return np.dtype([*fields, *arrays], align=True)


THING = _layout("id kind x y w h from_x from_y heading due period born gone shoved")


class Thing(Protocol):
    id: int
    kind: int
    x: int
    y: int
    w: int
    h: int
    from_x: int  # Where it began this tick.
    from_y: int
    heading: int
    due: int  # The tick of its next step.
    period: int  # Or 0, if there is no telling when it will step.
    born: int
    gone: int  # It has vanished, but others still meet it until the tick ends.
    shoved: int  # One more than the index of what pushed or carried it in this tick, or 0.


BREED = _layout(
    "style step period delay heading keeps holds turns_first keeps_going diagonal drop own_pace "
    "wraps slides sticks first_fixture last_fixture",
    "targets shoves",
    ("meets", "i8", 5),
    ("rules", "i4", 6),
    ("ways", "i4", MOST_BUTTONS),
    ("margins", "i4", 3),
)


class Breed(Protocol):
    """All that the rules say of one kind."""

    style: int
    step: int
    period: int
    delay: int
    heading: int
    keeps: int
    holds: int
    turns_first: int
    keeps_going: int
    diagonal: int
    drop: int
    own_pace: int
    wraps: int  # It comes back at the far side before it meets anything there.
    slides: int
    sticks: int
    first_fixture: int
    last_fixture: int
    targets: int
    shoves: int  # The kinds that it pushes or carries.
    meets: Sequence[int]  # By stage, the kinds that it has rules for.
    rules: Sequence[int]  # By stage, where its rules begin; the next stage's begin where they end.
    ways: Sequence[int]  # By button, a direction.
    margins: Sequence[int]


NOBODY, SUBJECT, OTHER = range(3)
LAW = _layout("flipped chance removes once conditions effects end", "others")


class Law(Protocol):
    """A rule or an ending, filed under the kind that looks for the contact."""

    others: int
    flipped: int  # That kind is the rule's other party, not its subject.
    chance: int
    removes: int  # The first party that it removes. It cannot fire for one that is gone already.
    once: int  # It fires once a tick for a thing, however many others that thing meets.
    conditions: int  # Its pieces: conditions from here, then effects, up to `end`.
    effects: int
    end: int


PIECE = _layout("word other first second", "kinds", ("amount", "f8"))


class Piece(Protocol):
    """A condition or an effect."""

    word: int
    other: int
    first: int
    second: int
    kinds: int
    amount: float


CELL = _layout("link", "kinds")
LINK = _layout("handle cell link", "kinds")


class Cell(Protocol):
    kinds: int
    link: int  # The newest entry in this cell's list, or -1.


class Link(Cell, Protocol):
    """An object's entry in a cell's list. `kinds` and `link` are what the cell held before it."""

    handle: int
    cell: int


BOOK = _layout(
    "width height cell columns rows kinds buttons fixtures room first_ending last_ending home_x home_y "
    "laws_at pieces_at fixtures_at cells_at links_at lists_at bits_at things_at "
    "bodies_at stride most_links fixed_links links button other leg halted",
    "fixed indexed alert aging oriented reciprocal listed",
    ("held", "i4", MOST_RESOURCES),
    ("lengths", "i4", 10),
    ("breeds", BREED, 64),
)


class Book(Protocol):
    width: int
    height: int
    cell: int
    columns: int
    rows: int
    kinds: int
    buttons: int
    fixtures: int
    room: int  # The most things, and the most fixtures.
    first_ending: int
    last_ending: int
    home_x: int  # Where the avatar began the level.
    home_y: int
    laws_at: int
    pieces_at: int
    fixtures_at: int
    cells_at: int
    links_at: int
    lists_at: int
    bits_at: int
    things_at: int
    bodies_at: int
    stride: int  # The words from one thing to the next: more than a thing's own if each has a body.
    most_links: int
    fixed_links: int
    fixed: int  # The kinds that load as fixtures.
    indexed: int  # The kinds whose things enter the cells' lists. Others are found by a scan.
    alert: int  # The kinds that try their early rules even when they stand still.
    aging: int  # The kinds whose age matters.
    oriented: int  # The kinds whose heading matters.
    reciprocal: int  # 2**32 / cell, rounded up.
    breeds: Sequence[Breed]
    # The rest is scratch space for one tick.
    links: int
    button: int
    other: int  # The other party to the rule that is being tried.
    leg: int  # The direction in which a glider is moving at this moment.
    halted: int
    listed: int  # The kinds now in the list of targets.
    held: Words  # Resources as the tick began, which is what conditions see.
    lengths: Words


BOARD = np.dtype(
    [
        *HEADER.descr,
        ("present", "i8"),
        ("loose", "i8"),
        ("things", "i4"),
        ("avatar", "i4"),
        ("button", "i8"),
        ("held", "i4", MOST_RESOURCES),
    ]
)


class Board(Header, Protocol):
    """The start of a state. Counts by kind follow, then the fixtures' bits, then the things."""

    present: int
    loose: int  # The kinds that may have things.
    things: int
    avatar: int
    button: int  # The one that counted last, or -1.
    held: Words


THING_WORDS, LAW_WORDS, PIECE_WORDS, CELL_WORDS, LINK_WORDS = map(words, (THING, LAW, PIECE, CELL, LINK))
COUNTS_AT = words(BOARD)

# Scratch lists of handles. Those numbered by the stages are their agendas.
MOVERS, FOUND, REMOVED, TARGETS = range(6, 10)
LISTS = 10


class Scene(NamedTuple):
    tables: Words
    state: Words
    book: Book
    board: Board


@numba.njit(inline="always")  # type: ignore[untyped-decorator]  # A call cannot return a tuple of records.
def scene_of(tables: Words, state: Words) -> Scene:
    return Scene(tables, state, record(tables, BOOK), record(state, BOARD))


@kernel
def thing_at(scene: Scene, index: int) -> Thing:
    found: Thing = record(scene.state, THING, scene.book.things_at + index * scene.book.stride)
    return found


@kernel
def fixture_at(scene: Scene, index: int) -> Thing:
    found: Thing = record(scene.tables, THING, scene.book.fixtures_at + index * THING_WORDS)
    return found


@kernel
def object_at(scene: Scene, handle: int) -> Thing:
    return thing_at(scene, handle) if handle >= 0 else fixture_at(scene, ~handle)


@kernel
def breed_of(scene: Scene, kind: int) -> Breed:
    # The mask shows the compiler that the index is not negative.
    return scene.book.breeds[kind & 63]


@kernel
def law_at(scene: Scene, index: int) -> Law:
    found: Law = record(scene.tables, LAW, scene.book.laws_at + index * LAW_WORDS)
    return found


@kernel
def piece_at(scene: Scene, index: int) -> Piece:
    found: Piece = record(scene.tables, PIECE, scene.book.pieces_at + index * PIECE_WORDS)
    return found


@kernel
def cell_at(scene: Scene, index: int) -> Cell:
    found: Cell = record(scene.tables, CELL, scene.book.cells_at + index * CELL_WORDS)
    return found


@kernel
def link_at(scene: Scene, index: int) -> Link:
    found: Link = record(scene.tables, LINK, scene.book.links_at + index * LINK_WORDS)
    return found


@kernel
def append(scene: Scene, which: int, handle: int) -> None:
    """Add to a scratch list. Each has room for every object once."""
    book = scene.book
    scene.tables[np.uint32(book.lists_at + book.lengths[which] * LISTS + which)] = handle
    book.lengths[which] += 1


@kernel
def item(scene: Scene, which: int, index: int) -> int:
    found: int = scene.tables[np.uint32(scene.book.lists_at + index * LISTS + which)]
    return found


@kernel
def among(kind: int, kinds: int) -> bool:
    return (kinds >> kind) & 1 != 0


@kernel
def across(way: int) -> int:
    """The x part of a way. Each pair of bits holds one, plus 1."""
    return (0b10_10_00_00_10_01_00_01 >> 2 * way & 3) - 1


@kernel
def along(way: int) -> int:
    """The y part of a way."""
    return (0b00_10_10_00_01_10_01_00 >> 2 * way & 3) - 1


@kernel
def way_of(dx: int, dy: int) -> int:
    """The direction of a step along one axis."""
    if dx == 0:
        return NO_WAY if dy == 0 else (0 if dy < 0 else 2)
    return NO_WAY if dy != 0 else (1 if dx < 0 else 3)


@kernel
def slant_of(dx: int, dy: int) -> int:
    """The diagonal way of a step along both axes."""
    return DIAGONAL + ((0 if dy < 0 else 1) if dx < 0 else (3 if dy < 0 else 2))


@kernel
def wrapped(place: int, last: int) -> int:
    """Where something comes back that has gone before 0 or past `last`."""
    return last if place < 0 else (0 if place > last else place)


@kernel
def unwrapped(step: int, side: int) -> int:
    """The step that took something across the edge of a screen with this side, to the far side."""
    return step - side if 2 * step > side else (step + side if 2 * step < -side else step)


@kernel
def rims(x: int, y: int, last_x: int, last_y: int) -> int:
    """The directions, as bits, in which something at this place can go no further on the screen."""
    return (y <= 0) | (x <= 0) << 1 | (y >= last_y) << 2 | (x >= last_x) << 3
