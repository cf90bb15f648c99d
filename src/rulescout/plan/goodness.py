"""What simulation has shown of each kind: whether it is good to touch, and whether it is in the way."""

import numpy as np
from numpy.typing import NDArray

from rulescout.core.kernel import Words
from rulescout.core.simulator import Simulator
from rulescout.plan import notes as tallies
from rulescout.plan.notes import CHANGED, ENTERED, GAIN, LOSSES, PUSHED, SEEN, STIRRED, TAKEN, WINS, Tally
from rulescout.plan.probes import probe
from rulescout.plan.rollouts import Dice, legal_moves, room_for
from rulescout.plan.terrain import BARRIER, Terrain, cells_of, terrain

Kinds = NDArray[np.bool_]

# The cost of a cell that holds something which may be pushed, broken or survived.
_HINDRANCE = 4
_MOST_CAMP_WORDS = 1 << 23


def share(tally: Tally, column: int) -> Tally:
    """A column's mean over the times that each event was seen."""
    return tally[..., column] / np.maximum(tally[..., SEEN], 1e-9)


def goodness_of(tally: Tally) -> Tally:
    """For each event: +1 if never seen, -1 if it harms, 1 to 2 if it pays, 3 if it wins, and otherwise 0.

    The floor is touched whenever anything happens, so what counts is what follows most times.
    """
    gain = share(tally, GAIN)
    good = np.where(gain >= 0.5, 2 - 0.5 / np.maximum(gain, 0.5), tally[..., SEEN] == 0)
    good[(gain <= -0.5) | (share(tally, LOSSES) >= 0.5)] = -1
    good[share(tally, WINS) >= 0.5] = 3
    return good


class Impressions:
    """Notes on one level, and the objects now in it. Call `look` first at each move."""

    def __init__(self, dice: Dice) -> None:
        self._dice = dice
        self.notes = tallies.blank(0, 0, 1)
        self._ground: Terrain | None = None

    def look(self, simulator: Simulator, state: Words) -> None:
        self._simulator, self._state, kinds = simulator, state, len(simulator.kinds)
        if kinds != len(self.notes.contacts):
            self.forget()
        self._scratch = np.empty((2 * simulator.most, 3), np.int32)
        count = simulator.objects(simulator.tables, state, np.ones(kinds, np.bool_), self._scratch)
        self.form, self.place = int(self._scratch[0, 0]), self._scratch[:1, 1:].copy()
        self.rows = self._scratch[1:count].copy()
        self.counts = np.bincount(self.rows[:, 0], minlength=kinds)

    def forget(self) -> None:
        simulator = self._simulator
        self.notes = tallies.blank(len(simulator.kinds), len(simulator.actions), simulator.cell)

    def probe(self, steps: int, camps: int = 1) -> None:
        """Take notes on `steps` steps. With one camp every walk starts here; with more they spread far."""
        simulator, state = self._simulator, self._state
        room = room_for(max(1, min(camps, _MOST_CAMP_WORDS // len(state))), state)
        model, moves = (simulator.step, simulator.objects, simulator.tables), legal_moves(simulator, state)
        probe(*model, state, moves, self.notes, room, self._scratch, steps, self._dice)

    @property
    def contacts(self) -> Tally:
        """The tally of what the avatar, in its present form, has touched."""
        found: Tally = self.notes.contacts[self.form]
        return found

    @property
    def goodness(self) -> Tally:
        """How good each kind is to touch. What is picked up for no reward, like a key, stays at +1."""
        good = goodness_of(self.contacts)
        good[(good == 0) & (share(self.contacts, TAKEN) + share(self.contacts, CHANGED) > 0.5)] = 1
        return good

    @property
    def cargo(self) -> Kinds:
        """The kinds that give way to the avatar and otherwise lie still."""
        stirred = self.notes.events[:, STIRRED, SEEN]
        return (self.contacts[:, PUSHED] > stirred / 2) & (
            self.contacts[:, ENTERED] < self.contacts[:, PUSHED]
        )

    @property
    def roaming(self) -> Kinds:
        steps: float = self.notes.presses[:, tallies.PRESSES].sum()
        return (self.notes.events[:, STIRRED, SEEN] > steps / 50) & ~self.cargo

    @property
    def solid(self) -> Kinds:
        """The kinds that the avatar has tried and always failed to get onto or past."""
        passed = self.contacts[:, [ENTERED, TAKEN, PUSHED, CHANGED, WINS]].sum(axis=1)
        found: Kinds = (self.contacts[:, SEEN] > 20 * passed) & ~self.roaming
        return found

    def places(self, kinds: Kinds) -> Words:
        """The x and y of each object of these kinds."""
        return self.rows[kinds[self.rows[:, 0]], 1:]

    def ground(self, shunned: Kinds | None = None) -> Terrain:
        """The level as the avatar finds it, if it also keeps off the `shunned` kinds."""
        cell = self._simulator.cell
        shape = max(1, -(-self._simulator.height // cell)), max(1, -(-self._simulator.width // cell))
        ground = terrain(np.ones(shape, np.int32), cell)
        risky = (share(self.contacts, LOSSES) > 0.25) & ~self.roaming
        barriers = self.solid if shunned is None else self.solid | shunned
        ground.costs[cells_of(ground, self.places(risky | self.cargo))] = _HINDRANCE
        ground.costs[cells_of(ground, self.places(barriers))] = BARRIER
        # The last one keeps the distances that it has worked out.
        if self._ground is None or not np.array_equal(ground.costs, self._ground.costs):
            self._ground = ground
        return self._ground
