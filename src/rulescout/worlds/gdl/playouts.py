"""Random playouts on the network, 512 at a time. A node holds one bit for each, in its lane.

Moves are drawn in all lanes at once too: the legal ones are counted in binary, with a row for each digit, and
a number below that count is drawn by rejection. A lane whose playout has ended begins another.
"""

from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from rulescout.core.kernel import Words, entry, kernel, record, routine, words
from rulescout.core.simulator import mix
from rulescout.worlds.gdl.lanes import PARTS, Lanes, Rows, population, read, rows_of, some, spread, write
from rulescout.worlds.gdl.network import PAST_BOUND_SIGNAL, TERMINAL_SIGNAL, Blocks, Network, first_places

GOING, DONE, PAST_BOUND, STUCK, ENDLESS = range(5)

RUN = np.dtype([(name, "i8") for name in ("waiting", "moves", "rounds", "longest", "random", "status")])
# The rows of scratch space: the playouts under way, those that have lasted since the last look at the clock,
# random bits, and the digits of a count and of a draw.
_PLAYING, _LASTING, _RANDOM, _COUNT, _DRAW, _SCRATCH = 0, 1, 2, 3, 35, 67


class Run(Protocol):
    waiting: int  # How many playouts have yet to begin.
    moves: int
    rounds: int
    longest: int
    random: int
    status: int


class Wiring(NamedTuple):
    blocks: Blocks
    first_rule: NDArray[np.uint32]
    first_literal: NDArray[np.uint32]
    literals: NDArray[np.uint32]
    cycles: Words
    first_moves: Words
    first_goals: Words


class Batch(NamedTuple):
    """Playouts that can be taken up again."""

    run: Words
    start: NDArray[np.bool_]
    nodes: Rows
    scratch: Rows
    reached: NDArray[np.int64]
    """How many playouts have ended with each goal node as their role's best."""


def wiring_of(network: Network) -> Wiring:
    return Wiring(
        network.blocks,
        first_places(network.heads, network.blocks.end).astype(np.uint32),
        np.concatenate([[0], np.cumsum(network.lengths)]).astype(np.uint32),
        network.literals.astype(np.uint32),
        network.cycles,
        np.array(network.first_moves, np.int32),
        np.array(network.first_goals, np.int32),
    )


def batch_of(wiring: Wiring, fluents: list[int], count: int, longest: int, seed: int) -> Batch:
    """`count` playouts from the state in which `fluents` hold."""
    run, start = np.zeros(words(RUN), np.int32), np.zeros(wiring.blocks.moves, bool)
    run.view(RUN)[0], start[fluents] = (count, 0, 0, longest, seed, GOING), True
    reached = np.zeros(wiring.first_goals[-1], np.int64)
    return Batch(run, start, rows_of(wiring.blocks.end), rows_of(_SCRATCH), reached)


@kernel
def _derived(wiring: Wiring, nodes: Rows, node: int) -> Lanes:
    holds: Lanes = spread(0)
    for rule in range(wiring.first_rule[np.uint32(node)], wiring.first_rule[np.uint32(node + 1)]):
        body = spread(-1)
        for at in range(wiring.first_literal[rule], wiring.first_literal[np.uint32(rule + 1)]):
            literal = np.int64(wiring.literals[at])
            body &= read(nodes, literal >> 1) ^ spread(-(literal & 1))
        holds |= body
    return holds


@routine
def _sweep(wiring: Wiring, nodes: Rows, start: int, end: int) -> None:
    for node in range(start, end):
        write(nodes, node, _derived(wiring, nodes, node))


@routine
def _close(wiring: Wiring, nodes: Rows, start: int, end: int) -> None:
    """Evaluate a cycle: from nothing, until no more holds."""
    for node in range(start, end):
        write(nodes, node, spread(0))
    before, held = -1, 0
    while held > before:
        _sweep(wiring, nodes, start, end)
        before, held = held, 0
        for node in range(start, end):
            held += population(read(nodes, node))


@routine
def _evaluate(wiring: Wiring, nodes: Rows, start: int, end: int) -> None:
    for cycle in range(len(wiring.cycles)):
        first, after = wiring.cycles[cycle, 0], wiring.cycles[cycle, 1]
        if start <= first < end:
            _sweep(wiring, nodes, start, first)
            _close(wiring, nodes, first, after)
            start = after
    _sweep(wiring, nodes, start, end)


@kernel
def _random(run: Run, scratch: Rows) -> Lanes:
    for part in range(PARTS):
        scratch[_RANDOM, part] = mix(run.random + part)
    run.random += PARTS
    found: Lanes = read(scratch, _RANDOM)
    return found


@kernel
def _count(nodes: Rows, scratch: Rows, start: int, end: int) -> int:
    """Count the nodes that hold in each lane, and say how many digits that takes."""
    digits = 0
    for node in range(start, end):
        carry = read(nodes, node)
        if some(carry):
            for digit in range(_COUNT, _COUNT + digits):
                old = read(scratch, digit)
                write(scratch, digit, old ^ carry)
                carry &= old
            write(scratch, _COUNT + digits, carry)
            digits += some(carry)
    return digits


@kernel
def _draw(run: Run, scratch: Rows, digits: int, wanting: Lanes) -> Lanes:
    """Draw a number below the count in each `wanting` lane. Returns those in which the count is zero."""
    counted: Lanes = spread(0)
    for digit in range(digits):
        counted |= read(scratch, _COUNT + digit)
    empty, wanting = wanting & ~counted, wanting & counted
    while some(wanting):
        begun, below, equal = spread(0), spread(0), spread(-1)
        for digit in range(digits - 1, -1, -1):
            count = read(scratch, _COUNT + digit)
            begun |= count
            bit = _random(run, scratch) & begun
            below |= equal & count & ~bit
            equal &= ~(count ^ bit)
            write(scratch, _DRAW + digit, read(scratch, _DRAW + digit) & ~wanting | bit & wanting)
        wanting &= ~below
    return empty


@routine
def _choose(wiring: Wiring, batch: Batch, role: int) -> None:
    """Make a move in each playout: count the draw down, and take the legal move at which it borrows."""
    run, nodes, scratch = record(batch.run, RUN), batch.nodes, batch.scratch
    start, end, wanting = wiring.first_moves[role], wiring.first_moves[role + 1], read(scratch, _PLAYING)
    digits = _count(nodes, scratch, wiring.blocks.legal + start, wiring.blocks.legal + end)
    if some(_draw(run, scratch, digits, wanting)):
        run.status = STUCK
    for move in range(start, end):
        borrow = read(nodes, wiring.blocks.legal + move) & wanting
        if some(borrow):
            for digit in range(_DRAW, _DRAW + digits):
                old = read(scratch, digit)
                write(scratch, digit, old ^ borrow)
                borrow &= ~old
            wanting &= ~borrow
        write(nodes, wiring.blocks.moves + move, borrow)


@routine
def _score(wiring: Wiring, batch: Batch, ended: Lanes) -> None:
    """Each role's goal nodes are in rising order of value, and the highest that holds is its goal."""
    for role in range(len(wiring.first_goals) - 1):
        unscored = ended
        for goal in range(wiring.first_goals[role + 1] - 1, wiring.first_goals[role] - 1, -1):
            scored = read(batch.nodes, wiring.blocks.goals + goal) & unscored
            batch.reached[goal] += population(scored)
            unscored &= ~scored


@kernel
def _admitted(run: Run, scratch: Rows, idle: Lanes) -> Lanes:
    """The idle lanes in which a playout begins."""
    if population(idle) > run.waiting:
        write(scratch, _RANDOM, idle if run.waiting else spread(0))
        for part in range(PARTS):
            while scratch[_RANDOM, part] and population(read(scratch, _RANDOM)) > run.waiting:
                scratch[_RANDOM, part] &= scratch[_RANDOM, part] - 1
        idle = read(scratch, _RANDOM)
    run.waiting -= population(idle)
    return idle


@routine
def _round(wiring: Wiring, batch: Batch) -> None:
    run, nodes, scratch, blocks = record(batch.run, RUN), batch.nodes, batch.scratch, wiring.blocks
    _evaluate(wiring, nodes, blocks.present, blocks.change)
    playing = read(scratch, _PLAYING)
    astray = playing & read(nodes, blocks.signals + PAST_BOUND_SIGNAL)
    ended = playing & read(nodes, blocks.signals + TERMINAL_SIGNAL)
    _score(wiring, batch, ended)
    playing &= ~ended
    write(scratch, _PLAYING, playing)
    for role in range(len(wiring.first_moves) - 1):
        _choose(wiring, batch, role)
    _evaluate(wiring, nodes, blocks.change, blocks.end)
    fresh = _admitted(run, scratch, ~playing)
    for fluent in range(len(batch.start)):
        begun = fresh & spread(-np.int64(batch.start[fluent]))
        write(nodes, fluent, read(nodes, blocks.next + fluent) & playing | begun)
    run.moves, run.rounds = run.moves + population(playing), run.rounds + 1
    lasting = read(scratch, _LASTING) & playing
    if some(astray | playing & read(nodes, blocks.past_bound)):
        run.status = PAST_BOUND
    elif not some(playing | fresh):
        run.status = DONE
    elif run.rounds % run.longest == 1 and some(lasting):
        run.status = ENDLESS
    write(scratch, _LASTING, playing | fresh if run.rounds % run.longest == 1 else lasting)
    write(scratch, _PLAYING, playing | fresh)


@entry
def play_on(wiring: Wiring, batch: Batch, rounds: int) -> None:
    """Make up to `rounds` moves in every lane."""
    for _ in range(rounds):
        if record(batch.run, RUN).status == GOING:
            _round(wiring, batch)
