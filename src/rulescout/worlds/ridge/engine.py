"""Ridge's true engine. It shares nothing with the rule engine, which has to learn it from pictures."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from rulescout.core.kernel import Words, entry, kernel, record, words
from rulescout.core.observation import LOSE, RUNNING, WIN
from rulescout.core.simulator import HEADER, Header, mix
from rulescout.worlds.ridge.levels import CELL, GEM, GOAL, PLANK, ROWS, SKY, SOIL, STONE, THORNS, layout

ACTIONS = ("nil", "left", "right", "up", "left+up", "right+up")
WIDTH, WIDE, TALL = 256, 12, 14
# Places and speeds are in this many parts of a pixel.
FINE = 256
_THRUST, _DRAG, _TOP_SPEED = 32, 24, 2 * FINE
_LEAP, _BOUNCE, _LIFT, _GRAVITY, _FALL = -5 * FINE, -3 * FINE, 56, 112, 5 * FINE
_CRAWL = FINE // 2
_MOST_WALKERS, _MOST_COLUMNS = 8, 256

WALKER = np.dtype([(name, "i4") for name in ("x", "y", "vx", "vy", "alive", "grounded")])
GAME = np.dtype(
    [
        *HEADER.descr,
        ("camera", "i4"),
        ("facing", "i4"),
        ("walkers", WALKER, _MOST_WALKERS),
        ("taken", "i1", _MOST_COLUMNS),
    ]
)


_HEADER_WORDS, _GAME_WORDS = words(HEADER), words(GAME)


class Walker(Protocol):
    x: int
    y: int
    vx: int
    vy: int
    alive: int
    grounded: int


class Game(Header, Protocol):
    camera: int
    facing: int
    walkers: Sequence[Walker]  # The hero, then the beetles.
    taken: Words  # By column, whether its gem is gone.


def start(level: int) -> tuple[Words, Words]:
    """A level's tables, which are its cells column by column, and its first state."""
    cells, beetles = layout(level)
    state = np.zeros(words(GAME), np.int32)
    game = state.view(GAME)[0]
    game["used"], game["facing"] = len(state), 1
    for number, (x, y) in enumerate([(3, ROWS - 3), *beetles]):
        game["walkers"][number] = (
            x * CELL * FINE,
            ((y + 1) * CELL - TALL) * FINE,
            -_CRAWL * (number > 0),
            0,
            1,
            1,
        )
    return cells.T.ravel(), state


@kernel
def _cell(tables: Words, x: int, y: int) -> int:
    column, row = x // CELL, y // CELL
    if not 0 <= column < len(tables) // ROWS:
        return STONE
    return int(tables[column * ROWS + row]) if 0 <= row < ROWS else SKY


@kernel
def _blocks(tables: Words, x: int, y: int, planks: bool) -> bool:
    cell = _cell(tables, x, y)
    return SOIL <= cell <= STONE or (planks and cell == PLANK)


@kernel
def _walk(tables: Words, walker: Walker, rebound: int) -> None:
    walker.x += walker.vx
    top, front = walker.y // FINE, walker.x // FINE + (WIDE - 1) * (walker.vx > 0)
    if _blocks(tables, front, top, False) or _blocks(tables, front, top + TALL - 1, False):
        edge = front // CELL * CELL
        walker.x = (edge - WIDE) * FINE + FINE - 1 if walker.vx > 0 else (edge + CELL) * FINE
        walker.vx *= -rebound
    walker.y += walker.vy
    left, front = walker.x // FINE, walker.y // FINE + (TALL - 1) * (walker.vy > 0)
    edge = front // CELL * CELL
    planks, walker.grounded = walker.vy > 0 and top + TALL <= edge, 0
    if _blocks(tables, left, front, planks) or _blocks(tables, left + WIDE - 1, front, planks):
        walker.y = (edge - TALL) * FINE + FINE - 1 if walker.vy > 0 else (edge + CELL) * FINE
        walker.grounded, walker.vy = walker.vy > 0, 0


@kernel
def _steer(game: Game, hero: Walker, action: int) -> None:
    way, leaping = (action % 3 == 2) - (action % 3 == 1), action >= 3
    rate = _THRUST if way else _DRAG
    hero.vx += max(-rate, min(rate, way * _TOP_SPEED - hero.vx))
    game.facing = way or game.facing
    if leaping and hero.grounded:
        hero.vy = _LEAP
    else:
        hero.vy = min(_FALL, hero.vy + (_LIFT if leaping and hero.vy < 0 else _GRAVITY))


@kernel
def _touch_scenery(tables: Words, game: Game, hero: Walker) -> None:
    for corner in range(4):
        x, y = hero.x // FINE + 2 + (WIDE - 5) * (corner & 1), hero.y // FINE + 2 + (TALL - 7) * (corner >> 1)
        cell = _cell(tables, x, y)
        if cell == GEM and not game.taken[x // CELL]:
            game.taken[x // CELL] = 1
            game.score += 1
        elif cell == GOAL:
            game.outcome = WIN
        elif cell == THORNS or hero.y > ROWS * CELL * FINE:
            game.outcome = LOSE


@entry
def step(tables: Words, state: Words, action: int) -> None:
    game: Game = record(state, GAME)
    if game.outcome != RUNNING:
        return
    game.tick += 1
    hero = game.walkers[0]
    foot = hero.y + TALL * FINE
    _steer(game, hero, action)
    _walk(tables, hero, 0)
    _touch_scenery(tables, game, hero)
    for number in range(1, _MOST_WALKERS):
        beetle = game.walkers[number]
        if beetle.alive and beetle.x // FINE < game.camera + WIDTH + CELL:
            beetle.vy = min(_FALL, beetle.vy + _GRAVITY)
            _walk(tables, beetle, 1)
            if abs(beetle.x - hero.x) < (WIDE - 1) * FINE and abs(beetle.y - hero.y) < (TALL - 1) * FINE:
                if foot <= beetle.y + 2 * FINE:
                    beetle.alive, hero.vy = 0, _BOUNCE
                    game.score += 2
                else:
                    game.outcome = LOSE
    x = hero.x // FINE
    game.camera = max(0, min(max(game.camera, x - 112), x - 48, len(tables) // ROWS * CELL - WIDTH))


@entry
def legal(tables: Words, state: Words, out: Words) -> int:
    for action in range(len(ACTIONS)):
        out[action] = action
    return int(np.int64(len(ACTIONS)))


@entry
def atoms(tables: Words, state: Words, out: NDArray[np.int64]) -> int:
    game: Game = record(state, GAME)
    for number in range(_MOST_WALKERS):
        walker = game.walkers[number]
        out[number] = mix((number << 40) + walker.alive * ((walker.x // FINE << 16) + walker.y // FINE))
    return int(np.int64(_MOST_WALKERS))


@entry
def key(tables: Words, state: Words) -> int:
    total = np.int64(record(state, GAME).outcome)
    for word in range(_HEADER_WORDS, _GAME_WORDS):
        total = np.int64(mix(total + state[word]))
    return int(total)


@entry
def objects(tables: Words, state: Words, wanted: NDArray[np.bool_], out: Words) -> int:
    game: Game = record(state, GAME)
    count = int(np.int64(0))
    for number in range(_MOST_WALKERS if wanted[1] else 1):
        walker = game.walkers[number]
        out[count, 0], out[count, 1], out[count, 2] = number > 0, walker.x // FINE, walker.y // FINE
        count += walker.alive
    return count
