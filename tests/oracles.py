"""Checking a GDL game against results recorded from another reasoner."""

import gzip
import json
from collections import Counter
from functools import lru_cache
from itertools import product

import numpy as np

from rulescout.core.observation import RUNNING
from rulescout.core.simulator import header_of
from rulescout.plan.rollouts import legal_moves
from rulescout.worlds.gdl.states import ROLE


def oracle(folder, name):
    return json.loads(gzip.decompress((folder / "oracle" / f"{name}.json.gz").read_bytes()))


def disagreements(game, recorded, most_states):
    """Say where the game differs. Perft ends before a level that has more than `most_states` states."""
    if game.roles != recorded["roles"]:
        yield "the roles differ"
    for number, match in enumerate(filter(None, [*recorded["playouts"], recorded["win"]])):
        yield from (f"match {number}: {fault}" for fault in _replay(game, match))
    level = Counter([game.initial])
    for expected in recorded["perft"]:
        if expected["states"] > most_states:
            return
        level = _deeper(game, level) if expected["depth"] else level
        ended = sum(count for state, count in level.items() if game.terminal(state))
        found = {"depth": expected["depth"], "nodes": level.total(), "terminal": ended, "states": len(level)}
        if found != expected:
            yield f"perft gives {found}, not {expected}"


def _replay(game, match):
    state = game.initial
    for number, step in enumerate(match["steps"]):
        if (game.fluents(state), game.legal(state), game.terminal(state)) != (
            step["state"],
            step["legal"],
            False,
        ):
            yield f"step {number} differs"
        state = game.next(state, step["move"])
    final = match["final"]
    goals = [max(map(int, values), default=None) for values in final["goals"]]
    if (game.fluents(state), game.terminal(state), game.goals(state)) != (
        final["state"],
        final["terminal"],
        goals,
    ):
        yield "the end differs"


def _deeper(game, level):
    below = Counter()
    for state, count in level.items():
        if not game.terminal(state):
            for moves in product(*game.legal(state)):
                below[game.next(state, moves)] += count
    return below


class ByEngine:
    """A game whose every answer comes from its JointSimulator, where a GdlGame's come from the prover."""

    def __init__(self, game):
        self.engine = game.with_engine(lambda engine: engine)
        self.roles, self.initial, self.fluents = game.roles, game.initial, game.fluents
        self._joint = self.engine.joint()
        self._encoded = lru_cache(1)(lambda state: self.engine.encode(state, 0))
        self.legal = lru_cache(1)(self._legal)

    def _legal(self, state):
        lists, encoded = [], self._encoded(state).copy()
        for role in range(len(self.roles)):
            model, encoded[ROLE] = self.engine.simulator(role), role
            lists.append(sorted(model.actions[action] for action in legal_moves(model, encoded)))
        return lists

    def next(self, state, moves):
        picks = [own.index(move) for own, move in zip(self.legal(state), moves, strict=True)]
        encoded = self._encoded(state).copy()
        self._joint.advance(self._joint.tables, encoded, np.array(picks, np.int32))
        return self.engine.decode(encoded)

    def terminal(self, state):
        return header_of(self._encoded(state)).outcome != RUNNING

    def goals(self, state):
        return [
            self._joint.goal(self._joint.tables, self._encoded(state), role)
            for role in range(len(self.roles))
        ]
