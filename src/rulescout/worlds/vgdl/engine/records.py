"""The records that make up a level's tables and a state.

A field named after a VGDL parameter, in snake case, holds that parameter.

Sprites are stored in two ways. A *tile* was placed by the level and can change only by vanishing: its record
is in the tables, and the state keeps one bit for it. Any other sprite has a slot in the state. A *handle*
finds either: it is the record's word offset in the state, or minus its offset in the tables. 0 means none.
"""

from typing import Annotated, Protocol

from rulescout.core import limits
from rulescout.core.kernel import words
from rulescout.worlds.vgdl.engine.layout import Byte, Long, Short, layout

MAX_SPRITES = limits.LEVEL_SPRITES + limits.LIVE_SPRITES
MAX_VISITS = 6 * limits.LIVE_SPRITES
LAST_TICK = 2000
NO_KIND = -1
COUNTLESS = 1 << 20


class Span(Protocol):
    """A stretch of `Game.lists`."""

    start: int
    stop: int


class Sprite(Protocol):
    handle: int
    next: int  # The sprites of a kind are linked in order of creation.
    previous: int
    id: int
    kind: int
    x: int
    y: int
    last_x: int
    last_y: int
    rested: int  # Turns since it last moved.
    dx: float
    dy: float
    speed: float
    age: int  # The behaviour's clock.
    memory: int  # The behaviour's own: a direction, a number of sprites spawned or a cell.
    target: int
    time_to_live: int
    health_points: int
    left: Short  # The cells it covered when it was last marked on the grid.
    right: Short
    top: Short
    bottom: Short
    pulled: Byte  # A bit for each pullWithIt line that has moved it this tick.
    started: bool
    is_oriented: bool
    on_ground: bool
    killed: bool
    disabled: bool
    kept: bool  # Something may hold its handle after its death, so its slot is not reused.
    held: Annotated[list[int], limits.VGDL_RESOURCES]  # Only as many as the game has resources are stored.


class Kind(Protocol):
    index: int
    behaviour: int
    control: int
    buttons: int
    width: int
    height: int
    reach: int  # How far below itself it feels for ground.
    cooldown: int
    bits: Long  # A bit for each type in a collision rule that covers it.
    members: Span  # The kinds that its name covers in a rule or a count.
    singletons: Span
    stype: Span
    ammo: Span
    exit: int  # The kind that it teleports to.
    grid: int  # Where its tiles' handles are, cell by cell; 0 if it has no tiles.
    first_tile: int
    hidden: bool
    is_static: bool
    only_active: bool
    continuous: bool
    stationary: bool
    rotate_in_place: bool
    solid: bool
    fleeing: bool
    random_target: bool
    airsteering: bool
    ignored: bool  # In a proof: no rule covers it, and its sprites are cleared away.
    headless: bool  # In a proof: nothing reads its direction unless it is oriented.
    limit: int
    total: int
    cons: int
    max_distance: int
    min_ammo: int
    ammo_cost: int
    resource: int
    value: int
    limit_health_points: int
    prob: float
    epsilon: float
    spawn_dx: float
    spawn_dy: float
    mass: float
    gravity: float
    friction: float
    max_speed: float
    jump_strength: float
    rotation: float
    angle_diff: float
    ground_speedup_factor: float
    air_slowdown_factor: float
    newborn: Sprite


class Rule(Protocol):
    first_bit: int
    second_bit: int
    shielded: Long  # The epoch in which a shield last stopped it.
    effect: int
    first: int
    second: int
    score_change: int
    score_change_if_killed: int
    stype: int
    stype_to: int
    stype_count: int
    stype_other: int
    estype: int
    kinds: Span
    resource: int
    held_resource: int
    limit: int
    spend: int
    geq: int
    leq: int
    timer: int
    delayed: int  # The rule that its timer runs.
    dx: int
    dy: int
    pull_bit: int
    value: float
    prob: float
    offset: float
    limspeed: float
    max_bounce_angle_deg: float
    repeating: bool
    kill_second: bool
    kill_resource: bool
    force_orientation: bool
    take_orientation: bool
    pixel_perfect: bool
    step_back: bool
    align: bool
    orient: bool
    subtract: bool


class Ending(Protocol):
    """The game ends once `from_tick` has come and the count of `kinds` is within bounds."""

    kinds: Span
    from_tick: int
    fewest: int
    most: int
    variety: int  # How many different kinds there must be, or -1.
    win: bool
    count_score: bool


class Cell(Protocol):
    tiles: Long  # The type bits of its tiles.
    once: Long  # Those of everything in it this tick.
    twice: Long  # Those that two sprites in it share.
    visit: int  # The latest visit to it, or 0.
    distance: Short
    blocked: bool


class Visit(Protocol):
    """A sprite having been marked in a cell this tick."""

    handle: int
    earlier: int


class Crowd(Protocol):
    """A list of handles, for scratch."""

    size: int
    handles: Annotated[list[int], 2 * MAX_SPRITES]


class Game(Protocol):
    """A level's tables. The tiles, their grids and the routes follow it in the buffer."""

    cell: int
    columns: int
    rows: int
    width: int
    height: int
    stride: int  # Words in a sprite's record.
    resources: int
    tile_count: int
    gone: int  # Where in a state the bits of vanished tiles are.
    bit_count: int
    edge_rules: int  # The rules are those for contacts, from here those for the edge, then those for timers.
    timer_rules: int
    ending_count: int
    action_count: int
    routes: int
    route_count: int
    route_stride: int
    first_way: int  # Paths try the directions of `paths.WAYS` from this one on.
    timed: bool  # In a proof: a later tick may be better than an earlier one,
    scored: bool  # and the score bears on the outcome.
    per_cell: Long  # 2**40 / cell, rounded up.
    present: Span  # Every kind that can exist in this level.
    turns: Span  # Those that take turns, in order.
    colliding: Span
    buttons: Annotated[list[int], 6]
    caps: Annotated[list[int], limits.VGDL_RESOURCES]
    endings: Annotated[list[Ending], limits.VGDL_ENDINGS]
    kinds: Annotated[list[Kind], limits.VGDL_KINDS]
    rules: Annotated[list[Rule], limits.VGDL_RULES]
    lists: Annotated[list[int], limits.VGDL_MENTIONS]
    cells: Annotated[list[Cell], limits.LEVEL_CELLS]
    # The rest is scratch.
    epoch: Long  # Counts the steps of all states together.
    capacity: int
    meets: Annotated[list[Long], 64]
    busy: Annotated[list[Long], limits.LEVEL_CELLS // 64]
    visit_count: int  # At MAX_VISITS, the visits are incomplete.
    visits: Annotated[list[Visit], MAX_VISITS + 1]
    firsts: Crowd
    seconds: Crowd
    others: Crowd
    dying: Crowd
    ways: Annotated[list[Byte], 8 * MAX_SPRITES]


class State(Protocol):
    """It begins with the simulator's header. The rosters, the tiles' bits and the slots follow it."""

    used: int
    outcome: int
    tick: int
    full: int
    score: float
    random: Long
    rotation: float  # The avatar's.
    avatar: int
    next_id: int
    sprite_count: int  # Not counting tiles.
    free: int
    timers: int
    ways: int  # If not 0, chance is rigged, and this tick's draws so far could have gone this many ways.


class Roster(Protocol):
    """The sprites of one kind."""

    first: int
    last: int
    count: int  # Tiles, disabled avatars and sprites killed this tick are included.
    disabled: int


class Timer(Protocol):
    """A rule that is due at some tick. It takes a sprite's slot."""

    rule: int
    next: int
    due: int


class Route(Protocol):
    """The first step from one cell toward each other."""

    origin: int  # That cell plus one.
    ways: Annotated[list[Byte], limits.LEVEL_CELLS]


class Word(Protocol):
    value: int


SPRITE, GAME, STATE = layout(Sprite), layout(Game), layout(State)
ROSTER, TIMER, ROUTE, WORD = layout(Roster), layout(Timer), layout(Route), layout(Word)
STATE_WORDS, ROSTER_WORDS = words(STATE), words(ROSTER)
