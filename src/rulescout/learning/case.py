"""The record of one object in one tick."""

from typing import Protocol

from rulescout.learning.tally import counted

CASE = counted(
    "kind moment steered age heading early_sure early_maybe late_sure late_maybe struck aimed met_last "
    "ahead trodden fate turned dx dy landed became marks makes leaves shoots up left down right"
)
IDLE, WENT, STAYED, GLANCED, REBOUNDED, STRAYED, WRAPPED, VANISHED = range(8)
# The bits of `marks`. The first four are the directions in which it was as far as the screen goes.
OFF_SIDE, OFF_END, SLANTED, PASSED, HOME, STOOD = (1 << bit for bit in range(4, 10))
OLDEST = 101


class Case(Protocol):
    """One object in one tick. Sets of kinds are masks."""

    kind: int
    moment: int  # The tick's number in the evidence, or -1 if nothing happened and the avatar had no part.
    steered: int
    age: int
    heading: int
    early_sure: int  # What it met where it tried to go.
    early_maybe: int
    late_sure: int  # What it met where it ended up.
    late_maybe: int
    struck: int  # The shots that were made on top of it in this very tick.
    aimed: int  # The shots that would have been, had they not been spent at once and so never seen.
    met_last: int  # What a straight mover met at its previous step, which explains a turn seen now.
    ahead: int  # What lay one cell before the avatar; for that, the avatar if it stood still.
    trodden: int  # The movers that lay where the avatar went, before they moved.
    fate: int
    turned: int  # Where a straight mover with a known heading went.
    dx: int  # How far it strayed.
    dy: int
    landed: int  # What lay exactly where it strayed to.
    became: int  # The avatar's new form, or -1.
    marks: int
    makes: int  # What appeared where it ended up,
    leaves: int  # where it began,
    shoots: int  # one cell before it,
    up: int  # and one cell to each side.
    left: int
    down: int
    right: int
    count: int
