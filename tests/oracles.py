"""Checking a GDL game against results recorded from another reasoner."""

import gzip
import json
from collections import Counter
from itertools import product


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
