"""Scout's search for action, and novelty search for puzzles, with the avatar waiting until they are solved.

Scout's search always moves, and in a puzzle a hopeful move can be fatal. Where nothing is left to chance and
waiting costs nothing, this planner saves its steps for one search after another. Each has another leaning,
and many start from part of the way along an earlier one's best path, so memory stays bounded however long it
thinks.
"""

from dataclasses import replace
from random import Random
from typing import NamedTuple

import numpy as np

from rulescout.core.kernel import Words
from rulescout.core.simulator import Simulator, header_of
from rulescout.plan.budget import Budget
from rulescout.plan.hauls import hauls_of
from rulescout.plan.hunches import idle_move, worth_of
from rulescout.plan.notes import SEEN, WENT, Tally
from rulescout.plan.novelty import Leaning, delve
from rulescout.plan.rest import REST_TICKS, Rest, rest_from
from rulescout.plan.rollouts import after, legal_moves, wins
from rulescout.plan.unaided import UnaidedScout

_ARENA_WORDS = 1 << 26
_PILOT_SHARE = 4
# The steps of the first search, which may be borrowed, and of the largest, which Ctrl-C has to wait for.
_CREDIT_MOVES, _LARGEST = 4, 1_000_000
_GREEDS, _HASTES = (0.5, 1.0, 2.0, 4.0), (0.0, 0.1, 0.3, 1.0)
_WHIMS = (-0.25, -1.0)
_PATHS_KEPT = 6
# The chance that a search starts afresh, or else that it goes on from the last, if that got so many moves.
_AFRESH, _ONWARD, _FAR = 0.3, 0.7, 30
_LONGEST_HAUL = 20
# A kind that is this common and has never been seen to change is scenery.
_COMMON = 20


class _Trail(NamedTuple):
    """The best path of an earlier search."""

    merit: float
    path: Words
    leaning: Leaning


class Patient(UnaidedScout):
    def __init__(self, seed: int, budget: Budget) -> None:
        super().__init__(seed, replace(budget, steps=max(1, budget.steps // _PILOT_SHARE)))
        self._random, self._allowance = Random(seed), budget.steps
        self._arena, self._plan = np.empty(_ARENA_WORDS, np.int32), np.empty(0, np.int32)
        self._saved = self._size = min(_CREDIT_MOVES * budget.steps, _LARGEST)
        self._rest: Rest | None = None
        self._went_far = False
        self._hint: Tally | None = None
        self._start, self._paths = (0, 0), list[_Trail]()

    def choose(self, simulator: Simulator, state: Words) -> int:
        if not wins(simulator, state, self._plan, self._dice):
            if len(self._plan):
                self._plan, self._rest = self._plan[:0], None
            guide = self._orient(simulator, state)
            if not self._calm or guide.idle >= 0:
                self._rest = None
                return self._steer(simulator, state, guide)
            idle = idle_move(self._seen, legal_moves(simulator, state))
            resting = self._ponder(simulator, state, idle)
            if not len(self._plan):
                return idle if resting else self._steer(simulator, state, guide)
        action, self._plan = int(self._plan[0]), self._plan[1:]
        return action

    def solve(self, simulator: Simulator, state: Words, hint: Tally, steps: int) -> Words:
        """A win, or no moves, after thinking for about `steps` steps at once. `hint` adds to kinds' worth."""
        self._hint, self._saved, self._plan = hint, steps, self._plan[:0]
        self._size = min(self._size, steps // 4)
        self._orient(simulator, state)
        self._ponder(simulator, state, idle_move(self._seen, legal_moves(simulator, state)))
        return self._plan

    def bide(self, simulator: Simulator, state: Words, hint: Tally) -> tuple[Words, int | None]:
        """Think for one move. Returns a win, or no moves, and the move with which to wait if that is safe."""
        self._hint, self._plan = hint, self._plan[:0]
        self._orient(simulator, state)
        idle = idle_move(self._seen, legal_moves(simulator, state))
        resting = self._ponder(simulator, state, idle)
        return self._plan, idle if resting else None

    def _worth(self) -> Tally:
        worth = worth_of(self._seen)
        return worth if self._hint is None else np.where(self._hint != 0, self._hint.clip(-1, 1), worth)

    def _ponder(self, simulator: Simulator, state: Words, idle: int) -> bool:
        """Search if enough steps have been saved, and say whether it is safe to wait."""
        if self._rest is None or self._surveyed:
            old, self._rest = self._rest, rest_from(simulator, state, idle, self._dice)
            self._saved -= REST_TICKS * bool(self._paths)
            if old and old.found and self._rest.found:
                self._rest = self._rest._replace(key=old.key)
        rest, here = self._rest, simulator.key(simulator.tables, state)
        self._saved += self._allowance if rest.found else self._allowance // 2
        if (here, len(simulator.kinds)) != self._start:
            # Paths are of use only from the state that they were found in, so wait for one that comes round.
            overdue = self._saved > self._size + REST_TICKS * self._allowance
            if rest.found and self._paths and here != rest.key and not overdue:
                return True
            self._start, self._paths = (here, len(simulator.kinds)), []
        while self._saved >= self._size and not len(self._plan):
            self._saved -= max(self._search(simulator, state, rest, idle), self._size // 4)
            self._size = min(self._size * 5 // 4 + 1, _LARGEST)
        return rest.found

    def _whim(self, worth: Tally) -> Tally:
        """Sometimes suppose that a kind which can be got rid of, to no known end, ought to be."""
        whim, seen = np.zeros_like(worth), self._seen
        spare = np.flatnonzero((seen.notes.events[:, WENT, SEEN] > 0) & (seen.counts > 0) & (worth == 0))
        if len(spare) and self._paths and self._random.random() < 0.5:
            whim[self._random.choice(spare.tolist())] = self._random.choice(_WHIMS)
        return whim

    def _leaning(self, rest: Rest, idle: int) -> Leaning:
        random, seen = self._random, self._seen
        ground, worth = seen.ground(), self._worth()
        changing = (seen.counts < _COMMON) | seen.notes.events[:, :, SEEN].any(axis=1) | seen.cargo
        settles = rest.found and not rest.restless.any() and self._paths and random.random() < 0.5
        staged = not self._paths or random.random() < 0.7
        return Leaning(
            ground,
            watched=changing & ~rest.restless,
            worth=worth + self._whim(worth),
            hauls=np.minimum(hauls_of(seen, ground)[1], _LONGEST_HAUL),
            greed=random.choice(_GREEDS) * staged,
            haste=random.choice(_HASTES),
            staged=staged,
            idle=idle if settles else -1,
        )

    def _opening(self, leaning: Leaning) -> tuple[Words, Leaning]:
        """The moves after which the next search starts, and its leaning."""
        if not self._paths or self._random.random() < _AFRESH:
            return np.empty(0, np.int32), leaning
        if self._went_far and self._random.random() < _ONWARD:
            return self._paths[-1].path, self._paths[-1].leaning
        path = self._random.choice(self._paths).path
        return path[: self._random.randint(0, len(path))], leaning

    def _search(self, simulator: Simulator, state: Words, rest: Rest, idle: int) -> int:
        """Make one search, and say what it cost."""
        seen = self._seen
        seen.look(simulator, state)
        head, leaning = self._opening(self._leaning(rest, idle))
        model = simulator.step, simulator.key, simulator.objects, simulator.tables
        root, rows = after(simulator, state, head, self._dice), np.empty((simulator.most, 3), np.int32)
        moves = legal_moves(simulator, state)
        found = delve(*model, root, moves, leaning, self._arena, rows, self._size, self._dice)
        path = np.concatenate([head, found.path])
        self._went_far = len(found.path) > _FAR
        if found.won:
            self._plan = path
        end, probed = after(simulator, state, path, self._dice), self._size // 100
        seen.look(simulator, end)
        # What lies at the end of the best path may be out of the reach of walks from here.
        seen.probe(probed)
        merit = header_of(end).score + float(self._worth() @ seen.counts) - len(path) / 100
        best = sorted(self._paths, key=lambda trail: -trail.merit)[:_PATHS_KEPT]
        self._paths = [*best, _Trail(merit, path, leaning)]
        return found.steps + probed + len(head) + len(path)
