"""The search that scout uses: plan far on one draw of chances, then vet each move against many."""

from random import Random

import numpy as np

from rulescout.core.kernel import Words
from rulescout.core.simulator import Simulator, header_of
from rulescout.plan.best_first import ANY_VALUE, EXHAUSTED, SPENT, WON, Limits, rehearse, search
from rulescout.plan.guide import Guide
from rulescout.plan.risk import risk

STEPS_A_MOVE = 5000
# A state of this many words takes about as long to copy and step as the rest of a search's work on it.
_PLAIN_STATE = 500
_CROWD = 8
# How many moves' worth of steps one search may borrow. Without chance, one long plan serves many moves.
_CREDIT, _CALM_CREDIT = 6, 60
_RISK_STEPS = 2000
_MOST_SAVED = 40
_MARGIN = 10
_DRAWS = 2
_ARENA_WORDS = 1 << 26


def _weight(state: Words) -> float:
    """How many plain steps one step from this state counts as."""
    size = int(header_of(state).used) / _PLAIN_STATE
    # In a great crowd, things meet many others each.
    return 0.5 + 0.5 * size + max(0, size - _CROWD) ** 2


def _legal(simulator: Simulator, state: Words) -> Words:
    legal = np.empty(len(simulator.actions), np.int32)
    return legal[: simulator.legal(simulator.tables, state, legal)]


class Pilot:
    """Chooses moves for one episode, spending `steps` simulated steps a move on average."""

    def __init__(self, seed: int, steps: int = STEPS_A_MOVE) -> None:
        self._random, self._allowance = Random(seed), steps
        self._arena = np.empty(_ARENA_WORDS, np.int32)
        self._saved = self._needed = 0.0
        self.forget()

    def forget(self) -> None:
        """Drop the plan, because the goal or the rules have changed."""
        self._plan, self._goal, self._value = np.empty(0, np.int32), 0, 0.0
        self.hopeless = False
        """Whether the last search tried every state and found no win."""

    @property
    def winning(self) -> bool:
        """Whether the plan in hand goes all the way."""
        return bool(len(self._plan)) and self._value == np.inf

    @property
    def aimless(self) -> bool:
        """Whether the last search found nothing better than to stay alive."""
        return self._value == ANY_VALUE

    def adopt(self, plan: Words) -> None:
        """Follow a win that was found by other means."""
        self._plan, self._goal, self._value = plan, len(plan), np.inf

    def prepare(self, simulator: Simulator, state: Words, guide: Guide, calm: bool) -> None:
        """Have a plan that still holds, without making a move."""
        self._saved += self._allowance
        if (
            len(self._plan)
            and self._rehearse(simulator, state, guide, self._plan, self._goal) < self._value - 0.5
        ):
            self.forget()
        if not len(self._plan):
            legal = _legal(simulator, state)
            self._search(simulator, state, guide, calm, legal, legal, _weight(state))

    def worth(self, simulator: Simulator, state: Words, guide: Guide) -> float:
        """What the guide makes of a state."""
        return self._rehearse(simulator, state, guide, self._plan[:0], 0)

    def safe_moves(self, simulator: Simulator, state: Words) -> list[int]:
        """The legal moves that risk the least."""
        self.forget()
        moves: list[int] = self._safest(
            simulator, state, _legal(simulator, state), 0, _weight(state)
        ).tolist()
        return moves

    def choose(self, simulator: Simulator, state: Words, guide: Guide, calm: bool, daring: float = 0) -> int:
        """`calm` says that nothing is left to chance. `daring` is the extra risk that a move may carry."""
        self.prepare(simulator, state, guide, calm)
        return self.proceed(simulator, state, guide, calm, daring)

    def proceed(self, simulator: Simulator, state: Words, guide: Guide, calm: bool, daring: float) -> int:
        """The next move of the prepared plan, or a safer one."""
        weight = _weight(state)
        first = legal = _legal(simulator, state)
        if not calm:
            first = self._safest(simulator, state, legal, daring, weight)
            if len(self._plan) and self._plan[0] not in first:
                self._search(simulator, state, guide, calm, first, legal, weight)
        if not len(self._plan):
            return int(self._random.choice(first))
        action, self._goal = int(self._plan[0]), self._goal - 1
        self._plan = self._plan[1:] if self._goal > 0 else self._plan[:0]
        return action

    def _rehearse(self, simulator: Simulator, state: Words, guide: Guide, plan: Words, goal: int) -> float:
        rows, seed = np.empty((simulator.most, 3), np.int32), self._random.getrandbits(48)
        self._saved -= len(plan)
        return rehearse(
            simulator.step, simulator.objects, simulator.tables, state, guide, plan, goal, seed, rows
        )

    def _safest(
        self, simulator: Simulator, state: Words, legal: Words, daring: float, weight: float
    ) -> Words:
        """The moves that are about as safe as any. If the planned one is safe, the rest are not judged."""
        seed, risks = self._random.getrandbits(48), {}
        debt = max(0, -self._saved / self._allowance - _CALM_CREDIT)
        haste = int(1 + _RISK_STEPS * weight / self._allowance + debt)
        for action in dict.fromkeys([*self._plan[:1].tolist(), *legal.tolist()]):
            risks[action], steps = risk(simulator.step, simulator.tables, state, action, legal, seed, haste)
            self._saved -= steps * weight
            if len(self._plan) and risks[self._plan[0]] <= daring:
                break
        return np.array(
            [action for action, lost in risks.items() if lost <= min(risks.values()) + daring], np.int32
        )

    def _search(
        self,
        simulator: Simulator,
        state: Words,
        guide: Guide,
        calm: bool,
        first: Words,
        legal: Words,
        weight: float,
    ) -> None:
        credit = self._allowance * (_CALM_CREDIT if calm else _CREDIT)
        # Take half of what there is: the next search may be the one that needs it.
        budget = min(self._saved + credit, max(4 * credit, 2 * self._needed)) / 2
        # Where a search got nowhere, only a larger one is worth paying for. Small ones keep the player alive.
        least = self._allowance / 6
        steps = (max(budget, least) if budget >= self._needed else least) / weight
        limits = Limits(int(steps), self._random.getrandbits(48), _MARGIN, 1 if calm else _DRAWS, not calm)
        order = np.array(self._random.sample(legal.tolist(), len(legal)), np.int32)
        rows = np.empty((simulator.most, 3), np.int32)
        functions = simulator.step, simulator.key, simulator.objects
        plan = search(*functions, simulator.tables, state, guide, limits, first, order, self._arena, rows)
        self._saved -= plan.steps * weight
        self._plan, self._goal, self._value = plan.actions, plan.goal, plan.value
        self.hopeless = calm and plan.end == EXHAUSTED
        if (
            plan.end != SPENT
            or guide.idle >= 0
            or plan.value > self.worth(simulator, state, guide) + guide.leap / 2
        ):
            self._needed = 0
        elif budget >= self._needed and plan.goal <= 1:
            self._needed = min(2 * budget, _MOST_SAVED * self._allowance)
        if plan.end != WON and not plan.goal:
            # Nothing beats standing here, so follow the way to survive for a while before asking again.
            self._goal, self._value = len(plan.actions) // 2, ANY_VALUE
