"""The engine of a game that has been grounded."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from random import Random

from rulescout.core import limits
from rulescout.core.joint import JointSimulator
from rulescout.core.kernel import Words, record
from rulescout.core.logic import State
from rulescout.core.rulesheet import Rulesheet, kif
from rulescout.core.simulator import Simulator
from rulescout.worlds.gdl import contract, playouts, states
from rulescout.worlds.gdl.bits import unpacked
from rulescout.worlds.gdl.circuit import CIRCUIT, tables_of
from rulescout.worlds.gdl.endings import PastBoundError, Playouts, never_ends, stuck
from rulescout.worlds.gdl.network import Network

_LITERALS_A_SLICE = 10_000_000  # A kernel does not see Ctrl-C.


class Compiled:
    grounded = True

    def __init__(self, sheet: Rulesheet, network: Network) -> None:
        self._sheet, self.network = sheet, network
        self._numbers = {fluent: number for number, fluent in enumerate(network.fluents)}
        self._actions = [tuple(map(kif, own)) for own in network.moves]
        self._wiring = playouts.wiring_of(network)

    @cached_property
    def _tables(self) -> Words:
        return tables_of(self.network)

    @property
    def strayed(self) -> bool:
        return bool(record(self._tables, CIRCUIT).strayed)

    def encode(self, state: State, role: int) -> Words:
        encoded = states.state_of(self._numbered(state), self.network.blocks.moves, role)
        if not contract.judge(self._tables, encoded):
            raise PastBoundError
        return encoded

    def decode(self, state: Words) -> State:
        return frozenset(self.network.fluents[number] for number in unpacked(state[states.FLUENTS :]))

    def simulator(self, role: int) -> Simulator:
        most = len(self._numbers) + 1
        return states.simulator_of(self._tables, self._actions[role], most, contract.step, contract.legal)

    def joint(self) -> JointSimulator:
        return JointSimulator(
            self._tables, len(self._actions), contract.choices, contract.advance, contract.goal
        )

    def play_out(self, state: State, count: int, seed: int) -> Iterator[Playouts]:
        network, stream = self.network, Random(seed).getrandbits(62)
        batch = playouts.batch_of(self._wiring, self._numbered(state), count, limits.MATCH_MOVES, stream)
        run = record(batch.run, playouts.RUN)
        rounds = 1 + _LITERALS_A_SLICE // (len(network.literals) + network.blocks.end)
        while run.status == playouts.GOING:
            playouts.play_on(self._wiring, batch, rounds)
            if run.status == playouts.PAST_BOUND:
                raise PastBoundError
            if run.status in (playouts.STUCK, playouts.ENDLESS):
                raise stuck(self._sheet) if run.status == playouts.STUCK else never_ends(self._sheet)
            worth = batch.reached * network.goal_values
            totals = [int(worth[start:end].sum()) for start, end in pairwise(network.first_goals)]
            yield Playouts(count - int(run.waiting), int(run.moves), totals)

    def _numbered(self, state: State) -> list[int]:
        if not state <= self._numbers.keys():
            raise PastBoundError
        return [self._numbers[fluent] for fluent in state]
