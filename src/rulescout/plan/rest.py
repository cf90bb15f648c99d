"""Whether a player can safely stop to think: doing nothing must lead the game round in a circle."""

from typing import Any, NamedTuple

import numpy as np
from numba import types

from rulescout.core.kernel import Words, typed_entry
from rulescout.core.simulator import KEY, OBJECTS, STEP, WORDS, Key, Objects, Simulator, Step, header
from rulescout.plan.containers import SLOT, slot_of, table_length
from rulescout.plan.goodness import Kinds
from rulescout.plan.rollouts import DICE, ROWS, Dice, branch, goes_on

# A rest must be safe for this long, which also leaves time to act before a game's clock runs out.
REST_TICKS = 250


class Rest(NamedTuple):
    found: bool
    key: int
    """Of a state that comes round again and again."""
    restless: Kinds
    """The kinds that keep moving meanwhile."""


@typed_entry((STEP, KEY, OBJECTS, WORDS, WORDS, types.int64, types.int64, ROWS, DICE))
def _idle(
    step: Step,
    key: Key,
    objects: Objects,
    tables: Words,
    root: Words,
    idle: int,
    kinds: int,
    rows: Words,
    dice: Dice,
) -> Rest:
    state = np.empty_like(root)
    met: Any = np.zeros(table_length(REST_TICKS), SLOT)
    everything, restless = np.ones(kinds, np.bool_), np.zeros(kinds, np.bool_)
    places, found, anchor = np.zeros((2, kinds), np.int64), False, 0
    branch(root, state, dice)
    for tick in range(REST_TICKS):
        if not found:
            slot = slot_of(met, key(tables, state))
            found, anchor, slot.count = slot.count > 0, slot.key, 1
        step(tables, state, idle)
        if not goes_on(state) or header(state).score < header(root).score:
            found = False
            break
        if tick % 7 == 0:
            places[1] = 0
            for row in range(1, objects(tables, state, everything, rows)):
                places[1, rows[row, 0]] += 1 + rows[row, 1] * 4099 + rows[row, 2]
            for kind in range(kinds):
                restless[kind] |= tick > 14 and places[0, kind] != places[1, kind]
                places[0, kind] = places[1, kind]
    return Rest(found, anchor, restless)


def rest_from(simulator: Simulator, state: Words, idle: int, dice: Dice) -> Rest:
    """It takes up to `REST_TICKS` steps."""
    model = simulator.step, simulator.key, simulator.objects, simulator.tables
    return _idle(*model, state, idle, len(simulator.kinds), np.empty((simulator.most, 3), np.int32), dice)
