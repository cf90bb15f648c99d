"""What runs a GDL game for the planners: the network where it can be had, and otherwise the prover."""

from collections.abc import Hashable, Iterator
from typing import Protocol

from rulescout.core.joint import JointSimulator
from rulescout.core.kernel import Words
from rulescout.core.logic import LogicGame, State
from rulescout.core.rulesheet import Term
from rulescout.core.simulator import Simulator
from rulescout.worlds.gdl.compiled import Compiled
from rulescout.worlds.gdl.endings import Playouts
from rulescout.worlds.gdl.grounding import ground
from rulescout.worlds.gdl.interpreted import Interpreted
from rulescout.worlds.gdl.network import wire


class Engine(Hashable, Protocol):
    grounded: bool

    @property
    def strayed(self) -> bool:
        """Whether a simulator has marked a state as full because it was past the numeric bound."""

    def encode(self, state: State, role: int) -> Words:
        """A state for the simulators, as seen by `role`."""

    def decode(self, state: Words) -> State: ...

    def simulator(self, role: int) -> Simulator:
        """The game of one role, in which the others move at random."""

    def joint(self) -> JointSimulator: ...

    def play_out(self, state: State, count: int, seed: int) -> Iterator[Playouts]:
        """Play at random, and every few milliseconds say what has come of it so far."""


def build(game: LogicGame, roles: list[Term], bound: int, most_rules: int) -> Engine:
    grounding = ground(game.rulesheet, game.initial, bound, most_rules)
    return Compiled(game.rulesheet, wire(grounding, roles)) if grounding else Interpreted(game)
