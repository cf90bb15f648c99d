"""The rest of the Simulator contract for learned worlds."""

import numpy as np
from numpy.typing import NDArray

from rulescout.core.kernel import Words, entry, kernel
from rulescout.core.simulator import mix
from rulescout.rules.board import list_all
from rulescout.rules.kinetics.body import body_at, body_key
from rulescout.rules.layout import (
    BUTTON,
    FOUND,
    MOST_RESOURCES,
    THING_WORDS,
    Scene,
    Thing,
    among,
    breed_of,
    item,
    object_at,
    scene_of,
    thing_at,
)


@entry
def legal(tables: Words, state: Words, out: Words) -> int:
    buttons = scene_of(tables, state).book.buttons
    for button in range(buttons):
        out[button] = button
    return int(np.int64(buttons))


@kernel
def _place(kind: int, x: int, y: int) -> int:
    return (kind << 48) + (x << 24) + y


@kernel
def _inner(scene: Scene, thing: Thing) -> int:
    """What besides its place decides a thing's future."""
    heading = thing.heading if among(thing.kind, scene.book.oriented) else 0
    age = scene.board.tick - thing.born if among(thing.kind, scene.book.aging) else 0
    wait = max(thing.due - scene.board.tick, 1) if breed_of(scene, thing.kind).style >= BUTTON else 0
    return ((age << 12) + wait << 3) + heading


@entry
def key(tables: Words, state: Words) -> int:
    scene = scene_of(tables, state)
    total = np.int64(scene.board.outcome)
    for resource in range(MOST_RESOURCES):
        total = total * 1_000_003 + scene.board.held[resource]
    for word in range(scene.book.bits_at, scene.book.things_at):
        total = np.int64(mix(total + state[word]))
    for index in range(scene.board.things):
        thing = thing_at(scene, index)
        place = _place(thing.kind, thing.x, thing.y)
        if scene.book.stride > THING_WORDS:
            place += body_key(body_at(scene, index))
        total += mix(place + _inner(scene, thing) * 0x2545F4914F6CDD1D)
    return int(total)


@entry
def atoms(tables: Words, state: Words, out: NDArray[np.int64]) -> int:
    scene = scene_of(tables, state)
    cell = scene.book.cell
    for index in range(scene.board.things):
        thing = thing_at(scene, index)
        out[index] = mix(_place(thing.kind, (thing.x + cell // 2) // cell, (thing.y + cell // 2) // cell))
    count = int(np.int64(scene.board.things))
    for word in range(scene.book.bits_at, scene.book.things_at):
        out[count] = mix(_place(-1, word, 0) ^ mix(state[word]))
        count += 1
    for resource in range(MOST_RESOURCES):
        if scene.board.held[resource]:
            out[count] = mix(_place(-2, resource, scene.board.held[resource]))
            count += 1
    return count


@entry
def objects(tables: Words, state: Words, wanted: NDArray[np.bool_], out: Words) -> int:
    scene = scene_of(tables, state)
    avatar = scene.board.avatar
    out[0, 0], out[0, 1], out[0, 2] = -1, 0, 0
    if avatar >= 0:
        thing = thing_at(scene, avatar)
        out[0, 0], out[0, 1], out[0, 2] = thing.kind, thing.x, thing.y
    kinds = 0
    for kind in range(scene.book.kinds):
        kinds |= int(wanted[kind]) << kind
    count = 1
    for index in range(list_all(scene, kinds, FOUND)):
        handle = item(scene, FOUND, index)
        if handle < 0 or handle != avatar:
            thing = object_at(scene, handle)
            out[count, 0], out[count, 1], out[count, 2] = thing.kind, thing.x, thing.y
            count += 1
    return count
