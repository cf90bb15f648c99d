"""MCTS with an influence map (Park and Kim, "MCTS with influence map for general video game playing", 2015).

At each move: learn from simulated collisions which kinds are good to touch, spread that over the level, and
run open-loop MCTS with the map's value at the avatar's place added to UCB1.
"""

import numpy as np

from rulescout.core.kernel import Words
from rulescout.core.simulator import Simulator
from rulescout.plan.budget import Budget
from rulescout.plan.deadlines import Deadlines
from rulescout.plan.goodness import Impressions
from rulescout.plan.hauls import hauls_of, stances
from rulescout.plan.influence import Heat, Influence, normalised, plain, spread
from rulescout.plan.notes import Tally
from rulescout.plan.open_loop import OpenLoopMcts
from rulescout.plan.terrain import BARRIER, Terrain, cells_of

# One step in this many goes to learning about collisions, up to a limit.
_PROBE_SHARE, _MOST_PROBED = 10, 2000
_STANCE, _NEED = 2.0, 10.0


class InfluenceMcts(OpenLoopMcts):
    """The paper's agent. Goodness spreads in straight lines."""

    def __init__(self, seed: int, budget: Budget) -> None:
        super().__init__(seed, budget)
        self._seen, self._form = Impressions(self._dice), -1
        self._probed = min(budget.steps // _PROBE_SHARE, _MOST_PROBED)
        self.heat: Heat = np.empty((0, 0))
        """The map behind the latest move, by row and column, before it was scaled. Barriers are NaN."""

    def choose(self, simulator: Simulator, state: Words) -> int:
        seen = self._seen
        seen.look(simulator, state)
        if seen.form != self._form:
            self._form = seen.form
            seen.forget()
        seen.probe(self._probed)
        influence, spent = self._survey(simulator, state, seen.goodness)
        return self._search(simulator, state, influence, self._probed + spent)

    def _survey(self, simulator: Simulator, state: Words, goodness: Tally) -> tuple[Influence, int]:
        """The map, and the further steps that it took to make."""
        ground = self._seen.ground()
        heat = self._map(ground, self._sources(goodness), along_paths=False)
        return plain(ground, heat, len(goodness)), 0

    def _map(self, ground: Terrain, sources: list[tuple[float, Words]], along_paths: bool) -> Heat:
        heat = spread(ground, sources, along_paths)
        self.heat = np.where(ground.costs < BARRIER, heat, np.nan).reshape(-1, ground.columns)
        return normalised(ground, heat, self._seen.place, along_paths)

    def _sources(self, goodness: Tally) -> list[tuple[float, Words]]:
        rows, kinds = self._seen.rows, np.flatnonzero(goodness * self._seen.counts)
        return [(goodness[kind], rows[rows[:, 0] == kind, 1:]) for kind in kinds]


class MendedInfluenceMcts(InfluenceMcts):
    """Goodness spreads along paths, cargo is steered clear of dead ends, and a pressing need comes first."""

    def __init__(self, seed: int, budget: Budget) -> None:
        super().__init__(seed, budget)
        self._deadlines = Deadlines(self._dice)

    def _survey(self, simulator: Simulator, state: Words, goodness: Tally) -> tuple[Influence, int]:
        seen, spent = self._seen, self._deadlines.walk(simulator, state, self._probed)
        # Paths go round a trap already, and its chill would close them.
        goodness[seen.solid & (goodness < 0)] = 0
        goodness[self._deadlines.needed()] = _NEED
        ground = seen.ground(seen.cargo)
        bound, hauls = hauls_of(seen, ground)
        rows = seen.rows[bound[seen.rows[:, 0]]]
        goodness[bound] = 0  # It is not the cargo that should be neared, but the right side of it.
        sources = [*self._sources(goodness), (_STANCE, stances(seen, ground, bound, hauls))]
        if not (goodness * seen.counts > 0).any() and not bound.any():
            seen.forget()  # With nothing left to seek, what was once of no use is worth another try.
        haul = int(hauls[rows[:, 0], cells_of(ground, rows[:, 1:])].sum())
        return Influence(ground, self._map(ground, sources, along_paths=True), bound, hauls, haul), spent
