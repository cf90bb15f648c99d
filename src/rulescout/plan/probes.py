"""Random walks through a simulator, made only to take notes on what happens."""

from typing import Any

import numpy as np
from numba import types

from rulescout.core.kernel import Words, kernel, typed_entry
from rulescout.core.simulator import KEY, OBJECTS, STEP, WORDS, Key, Objects, Step, clone, header, mix
from rulescout.plan.containers import SLOT, slot_of, table_length
from rulescout.plan.notes import NOTES, Notes, Sequel, note
from rulescout.plan.rollouts import DICE, ROWS, Dice, branch, goes_on, roll

_WALK = 16


@kernel
def stroll(action: int, moves: Words, dice: Dice) -> int:
    """The next move of a walk. It is often the last one again, which gets further than dithering."""
    return action if action >= 0 and roll(dice, 2) else moves[roll(dice, len(moves))]


@typed_entry((STEP, OBJECTS, WORDS, WORDS, WORDS, NOTES, ROWS, ROWS, types.int64, DICE))
def probe(
    step: Step,
    objects: Objects,
    tables: Words,
    root: Words,
    moves: Words,
    notes: Notes,
    camps: Words,
    rows: Words,
    steps: int,
    dice: Dice,
) -> None:
    """Walk for `steps` steps. `rows` is scratch space for two lists of objects.

    A walk that gets somewhere new leaves a camp there, if there is room. Each starts from the least used.
    """
    state, everything = np.empty_like(root), np.ones(len(notes.contacts), np.bool_)
    before, after = rows[: len(rows) // 2], rows[len(rows) // 2 :]
    reached: Any = np.zeros(table_length(len(camps)), SLOT)
    uses = np.zeros(len(camps), np.int32)
    clone(root, camps[0])
    pitched = 1
    while steps > 0:
        camp = pitched - 1 - uses[:pitched][::-1].argmin()
        uses[camp] += 1
        branch(camps[camp], state, dice)
        count, last = objects(tables, state, everything, before), -1
        for _ in range(min(_WALK, steps)):
            action, score = stroll(last, moves, dice), header(state).score
            step(tables, state, action)
            steps -= 1
            found = objects(tables, state, everything, after)
            sequel = Sequel(header(state).score - score, header(state).outcome)
            note(notes, before[:count], after[:found], action, action == last, sequel)
            if not goes_on(state):
                break
            if pitched < len(camps):
                form, column, row = after[0, 0], after[0, 1] // notes.cell, after[0, 2] // notes.cell
                place = slot_of(reached, mix((form << 40) + (column << 20) + row))
                if not place.count:
                    place.count = 1
                    clone(state, camps[pitched])
                    pitched += 1
            before, after, count, last = after, before, found, action


@typed_entry((STEP, KEY, WORDS, WORDS, WORDS, types.int64, DICE))
def shows_chance(
    step: Step, key: Key, tables: Words, root: Words, moves: Words, steps: int, dice: Dice
) -> bool:
    """Whether the same moves, with other luck, lead to another state within `steps` steps."""
    one, other, action = np.empty_like(root), np.empty_like(root), -1
    for made in range(steps // 2):
        if not made or not goes_on(one):
            branch(root, one, dice)
            branch(root, other, dice)
        action = stroll(action, moves, dice)
        step(tables, one, action)
        step(tables, other, action)
        if key(tables, one) != key(tables, other):
            return True
    return False
