"""A guide for scout's search where there is no rulebook, made from what simulation shows."""

import numpy as np

from rulescout.core.kernel import Words
from rulescout.core.observation import WIN
from rulescout.core.simulator import Simulator, header_of
from rulescout.plan.goodness import Impressions, Kinds, goodness_of, share
from rulescout.plan.guide import CARGO, DEPOT, PLACED, SOUGHT, Guide, guide
from rulescout.plan.notes import (
    ACROSS,
    BOUNTY,
    CAME,
    CHANGED,
    DOWN,
    EMPTIED,
    GAIN,
    LOSSES,
    MADE,
    OWN,
    PRESSES,
    SEEN,
    SHOTS,
    TAKEN,
    WENT,
    WINS,
    Tally,
)
from rulescout.plan.rollouts import legal_moves

_LASTING = 15
_LATE = 1 << 20
# What vanishes at a touch and pays nothing is taken for keys if there are this few, and otherwise for soil.
_FEW = 12


def idle_move(seen: Impressions, moves: Words) -> int:
    """The move that does least."""
    presses = seen.notes.presses[moves]
    bustle = np.abs(presses[:, [ACROSS, DOWN, SHOTS]]).sum(axis=1) / (presses[:, PRESSES] + 1)
    return int(moves[::-1][bustle[::-1].argmin()])


def time_wins(simulator: Simulator, state: Words) -> bool:
    """Whether this state would be a win if only it were late enough."""
    late = state.copy()
    header_of(late).tick = _LATE
    simulator.step(simulator.tables, late, int(legal_moves(simulator, state)[-1]))
    return bool(header_of(late).outcome == WIN)


def _own(seen: Impressions) -> Kinds:
    """The kinds that the avatar makes, such as shots."""
    events = seen.notes.events
    made: Kinds = events[:, MADE, SEEN] > OWN * events[:, CAME, SEEN]
    return made & (goodness_of(seen.contacts) <= 1)


def _works(seen: Impressions) -> Tally:
    """A worth for what the avatar builds, if that lasts and does no harm. It may pay beyond any horizon."""
    came, went = seen.notes.events[:, CAME], seen.notes.events[:, WENT]
    lasting = seen.notes.ticks > _LASTING * went[:, SEEN]
    harmless = (share(came, GAIN) >= 0) & (share(came, LOSSES) < 0.2)
    return np.where(_own(seen) & lasting & harmless & ~seen.roaming, 0.5, 0.0)


def worth_of(seen: Impressions) -> Tally:
    """For each kind, the progress that one more of it stands for."""
    events, worth = seen.notes.events, np.zeros(len(seen.counts))
    went, emptied, came = events[:, WENT], events[:, EMPTIED], events[:, CAME]
    taken = (share(seen.contacts, TAKEN) > 0.5) & (goodness_of(seen.contacts) >= 0) & ~seen.cargo
    worth[taken & (seen.counts <= _FEW)] = -0.5
    # A raider may mostly vanish at a loss, with what it raids. What counts is that it ever pays to remove it.
    bounties = events[:, BOUNTY, SEEN]
    worth[(share(went, GAIN) > 0.3) | (bounties > bounties.sum() / 20)] = -1
    worth[(share(came, GAIN) < -0.5) | (share(came, LOSSES) > 0.5)] = -1
    worth[(share(went, GAIN) < -0.5) & (worth == 0) & ~seen.roaming] = 1
    worth[(share(emptied, LOSSES) > 0.9) & (worth == 0) & ~seen.roaming] = 1
    # Making a killer that stays for good is a setback, even if it is made of something that had to go.
    worth[(goodness_of(seen.contacts) < 0) & (came[:, SEEN] > 0) & (went[:, SEEN] == 0)] = -2
    worth[_own(seen)] = 0
    worth[share(emptied, WINS) > 0.9] = -1
    return worth


def sought_by(seen: Impressions, worth: Tally) -> Kinds:
    """The most promising kinds to get near: those that win, else those that pay, else those never touched."""
    good, untouched = goodness_of(seen.contacts), seen.contacts[:, SEEN] == 0
    prey = (worth < 0) & (seen.notes.events[:, WENT, SEEN] > 0)
    useful = ((good > 0) & ~untouched) | prey | (share(seen.contacts, CHANGED) > 0.5) & (good >= 0)
    for kinds in (good > 2, useful, seen.cargo, untouched):
        if (found := kinds & (seen.counts > 0) & ~_own(seen)).any():
            break
    return found


def hunch(seen: Impressions, simulator: Simulator, state: Words) -> Guide:
    worth, cargo = worth_of(seen), seen.cargo
    depots = (goodness_of(seen.notes.contacts[cargo]) > 1).any(axis=0) & ~cargo
    chosen = {SOUGHT: sought_by(seen, worth), CARGO: cargo & depots.any(), DEPOT: depots, PLACED: cargo}
    kinds = simulator.kinds
    roles = {role: [kinds[kind] for kind in np.flatnonzero(bits)] for role, bits in chosen.items()}
    if time_wins(simulator, state):
        idle = idle_move(seen, legal_moves(simulator, state))
        return guide(kinds, seen.ground(), dict(zip(kinds, _works(seen), strict=True)), roles, 12, idle)
    return guide(kinds, seen.ground(), dict(zip(kinds, worth, strict=True)), roles, greed=1)
