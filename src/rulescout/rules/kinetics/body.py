"""What a thing has besides its place, in a rulebook that speaks of speeds or looks.

A body lies right after its thing. Other rulebooks leave no room for one, so their states stay small.
"""

from typing import Protocol

import numpy as np

from rulescout.core.kernel import kernel, record, words
from rulescout.core.simulator import mix
from rulescout.rules.layout import THING_WORDS, Scene

# Speeds and remainders are in this many parts of a pixel.
SHIFT = 10
UNIT = 1 << SHIFT
BODY = np.dtype([(name, "i4") for name in ("vx", "vy", "rest_x", "rest_y", "look", "since")])
BODY_WORDS = words(BODY)


class Body(Protocol):
    vx: int
    vy: int
    rest_x: int  # How far it is past its whole pixel.
    rest_y: int
    look: int
    since: int  # The tick at which it took that look.


@kernel
def spare_body(scene: Scene, which: int) -> Body:
    """Number 0 collects what a thing's own rules decide. Number 1 stands for every fixture's."""
    found: Body = record(scene.tables, BODY, scene.book.bodies_at + which * BODY_WORDS)
    return found


@kernel
def body_at(scene: Scene, handle: int) -> Body:
    if handle < 0:
        return spare_body(scene, 1)
    found: Body = record(scene.state, BODY, scene.book.things_at + handle * scene.book.stride + THING_WORDS)
    return found


@kernel
def copy_body(source: Body, target: Body) -> None:
    target.vx, target.vy, target.rest_x, target.rest_y = source.vx, source.vy, source.rest_x, source.rest_y
    target.look, target.since = source.look, source.since


@kernel
def clear_body(body: Body, tick: int) -> None:
    body.vx = body.vy = body.look = 0
    body.rest_x = body.rest_y = UNIT // 2
    body.since = tick


@kernel
def body_key(body: Body) -> int:
    return mix((body.vx << 42) + (body.vy << 21) + (body.rest_x << SHIFT) + body.rest_y) + body.look
