"""Shortest paths around the obstacles that a level starts with, worked out when first asked for."""

import numpy as np

from rulescout.core.kernel import kernel, routine
from rulescout.worlds.vgdl.engine.access import add
from rulescout.worlds.vgdl.engine.codes import DOWN, DX, DY, LEFT, NIL, RIGHT, UP
from rulescout.worlds.vgdl.engine.layout import inside
from rulescout.worlds.vgdl.engine.records import ROUTE, Crowd, Game, Route, Sprite

WAYS = np.array([UP, DOWN, LEFT, RIGHT])
NOWHERE = -1


@kernel
def cell_of(game: Game, sprite: Sprite) -> int:
    # Java multiplies by the reciprocal, which can land one cell short.
    column, row = int(sprite.x * (1.0 / game.cell)), int(sprite.y * (1.0 / game.cell))
    return row * game.columns + column if 0 <= column < game.columns and 0 <= row < game.rows else NOWHERE


@kernel
def _pop(game: Game, heap: Crowd) -> int:
    """Take the nearest cell from a binary heap. Its order among equals decides between equal paths."""
    cells = heap.handles
    heap.size -= 1
    nearest, sinking, hole = cells[0], cells[heap.size], 0
    while 2 * hole + 1 < heap.size:
        child = 2 * hole + 1
        if (
            child + 1 < heap.size
            and game.cells[cells[child + 1]].distance < game.cells[cells[child]].distance
        ):
            child += 1
        if game.cells[sinking].distance <= game.cells[cells[child]].distance:
            break
        cells[hole], hole = cells[child], child
    cells[hole] = sinking
    return nearest


@routine
def _explore(game: Game, route: Route, origin: int) -> None:
    route.origin = origin + 1
    for cell in range(game.columns * game.rows):
        route.ways[cell] = NIL
    heap = game.firsts
    heap.size = game.cells[origin].distance = 0
    if not game.cells[origin].blocked:
        add(heap, origin)
    while heap.size:
        here = _pop(game, heap)
        for index in range(game.first_way, 4):
            way = WAYS[index]
            column, row = here % game.columns + int(DX[way]), here // game.columns + int(DY[way])
            there = row * game.columns + column
            on_screen = 0 <= column < game.columns and 0 <= row < game.rows
            if on_screen and there != origin and route.ways[there] == NIL and not game.cells[there].blocked:
                route.ways[there] = way if here == origin else route.ways[here]
                game.cells[there].distance = game.cells[here].distance + 1
                add(heap, there)  # Nothing in the heap is farther, so it need not rise.


@routine
def first_step(game: Game, origin: int, goal: int) -> int:
    """The direction in which the path between two cells starts, or NIL."""
    if origin == NOWHERE or goal == NOWHERE:
        return NIL
    route: Route = inside(game, ROUTE, game.routes + origin % game.route_count * game.route_stride)
    if route.origin != origin + 1:
        _explore(game, route, origin)
    return route.ways[goal]
