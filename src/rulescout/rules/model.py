"""A rulebook as a simulator."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from rulescout.core.kernel import Words, record, words
from rulescout.core.observation import OUTCOMES, Observation
from rulescout.core.simulator import Simulator
from rulescout.core.vocabulary import Vocabulary
from rulescout.rules import contract, tick
from rulescout.rules.compiler import Compiled
from rulescout.rules.kinetics.body import BODY_WORDS
from rulescout.rules.language import HEALTH
from rulescout.rules.layout import (
    BOARD,
    BOOK,
    CELL_WORDS,
    COUNTS_AT,
    LINK_WORDS,
    LISTS,
    MOST_RESOURCES,
    THING_WORDS,
)
from rulescout.rules.loading import load, unload
from rulescout.rules.rulebook import Rulebook
from rulescout.rules.tracks import COLUMNS, track

_SPARE = 256


def holdings(seen: Observation) -> dict[str, int]:
    """The avatar's resources, with its health as one of them."""
    return {HEALTH: seen.health, **seen.resources}


class Model:
    """Runs a rulebook from any observation whose `kinds` include all of the rulebook's."""

    def __init__(self, rulebook: Rulebook, actions: Sequence[str]) -> None:
        self.rulebook, self.actions = rulebook, tuple(actions)
        self.simulator: Simulator
        self.resources: tuple[str, ...] = ()
        self._shape: tuple[Any, ...] = ()
        self._room = 0

    def load(self, seen: Observation, tracks: Words, avatar: int) -> Words:
        """The state that `seen` shows. It rewrites `simulator`, so earlier states no longer hold."""
        shape = seen.kinds, seen.width, seen.height, seen.cell
        if shape != self._shape or len(tracks) + _SPARE // 2 > self._room:
            self._shape = shape
            self._build(seen, len(tracks) * 3 // 2 + _SPARE)
        state = np.zeros(self._state_words, np.int32)
        board = state[:COUNTS_AT].view(BOARD)
        board["tick"], board["score"], board["outcome"] = seen.tick, seen.score, OUTCOMES.index(seen.outcome)
        held = holdings(seen)
        board["held"][0, : len(self.resources)] = [held.get(name, 0) for name in self.resources]
        load(self.simulator.tables, state, tracks, avatar)
        if board["full"][0]:  # Large objects cover more cells than there were links for.
            self._build(seen, self._room * 2)
            return self.load(seen, tracks, avatar)
        return state

    def tracks(self, state: Words) -> Words:
        """The objects of a state, in no order. Those that the model made have the id -1."""
        out = np.empty((2 * self._room, COLUMNS), np.int32)
        return out[: unload(self.simulator.tables, state, out)]

    def _build(self, seen: Observation, room: int) -> None:
        compiled = Compiled(self.rulebook, seen.kinds, self.actions, seen.cell)
        columns, rows = max(1, -(-seen.width // seen.cell)), max(1, -(-seen.height // seen.cell))
        parts = {
            "laws_at": compiled.laws.view(np.int32),
            "pieces_at": compiled.pieces.view(np.int32),
            "cells_at": np.zeros(columns * rows * CELL_WORDS, np.int32),
            "links_at": np.zeros(8 * room * LINK_WORDS, np.int32),
            "fixtures_at": np.zeros(room * THING_WORDS, np.int32),
            "bodies_at": np.zeros(2 * BODY_WORDS, np.int32),
            # A condition may gather contacts on top of those that its rule is working through.
            "lists_at": np.zeros(4 * room * LISTS, np.int32),
        }
        tables = np.concatenate([compiled.book.view(np.int32), *parts.values()])
        book, start = record(tables, BOOK), words(BOOK)
        for name, part in parts.items():
            book[name], start = start, start + len(part)
        book.width, book.height, book.cell = seen.width, seen.height, seen.cell
        book.columns, book.rows, book.reciprocal = columns, rows, -(-(1 << 32) // seen.cell)
        book.kinds, book.buttons, book.room, book.most_links = (
            len(seen.kinds),
            len(self.actions),
            room,
            8 * room,
        )
        book.bits_at = COUNTS_AT + len(seen.kinds)
        bits = room // 32 + 1
        self._room, self._state_words = room, int(book.bits_at) + bits + room * int(book.stride)
        self.resources = compiled.resources
        self.simulator = Simulator(
            tables,
            self.actions,
            seen.kinds,
            seen.width,
            seen.height,
            seen.cell,
            most=2 * room + bits + MOST_RESOURCES,
            step=tick.step,
            legal=contract.legal,
            key=contract.key,
            atoms=contract.atoms,
            objects=contract.objects,
        )


def simulate(rulebook: Rulebook, actions: Sequence[str], seen: Observation) -> tuple[Simulator, Words]:
    """A rulebook's simulator, and its state for the first observation of an episode."""
    model, seen = Model(rulebook, actions), Vocabulary(rulebook.kinds).translate(seen)
    state = model.load(seen, *track(seen))
    return model.simulator, state
