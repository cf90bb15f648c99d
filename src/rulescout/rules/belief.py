"""Following a real episode in a learned model, and noticing when the two part."""

from enum import IntEnum

import numpy as np

from rulescout.core.kernel import Words, entry, kernel
from rulescout.core.observation import ID, KIND, OUTCOMES, Observation, X, Y
from rulescout.core.simulator import header_of
from rulescout.rules.compiler import mask
from rulescout.rules.layout import BOARD, COUNTS_AT, NO_WAY, among
from rulescout.rules.model import Model, holdings
from rulescout.rules.tracks import BEFORE, HEADING, MOVED, track


class Surprise(IntEnum):
    NONE = 0
    SLIGHT = 1
    """Something that the rules call certain went otherwise. A chance meeting could have caused it."""
    PERSONAL = 2
    """The avatar's place, form or resources, or the outcome, went otherwise."""


class Belief:
    """The latest observation, with what its history and the rules tell about its hidden parts."""

    def __init__(self, seen: Observation) -> None:
        self.seen = seen
        self.tracks, self.avatar = track(seen)

    @property
    def form(self) -> str | None:
        """The avatar's kind."""
        return self.seen.kinds[self.tracks[self.avatar, KIND]] if self.avatar >= 0 else None

    def state(self, model: Model) -> Words:
        return model.load(self.seen, self.tracks, self.avatar)

    def update(self, model: Model, action: str, seen: Observation) -> Surprise:
        """Move on to `seen`, which followed `action`."""
        state, simulator = self.state(model), model.simulator
        header_of(state).random = seen.tick << 20
        simulator.step(simulator.tables, state, simulator.actions.index(action))
        self.seen = seen
        self.tracks, self.avatar = track(seen, self.tracks, self.avatar, simulator.actions.index(action))
        certain = mask(model.rulebook.predictable, seen.kinds)
        agree = _adopt_headings(model.tracks(state), self.tracks, self.avatar, certain, seen.tick)
        avatar = np.empty((1, 3), np.int32)
        simulator.objects(simulator.tables, state, np.zeros(len(simulator.kinds), np.bool_), avatar)
        board, held = state[:COUNTS_AT].view(BOARD)[0], holdings(seen)
        if (
            OUTCOMES[board["outcome"]] != seen.outcome
            or avatar[0].tolist()
            != (self.tracks[self.avatar, KIND : Y + 1].tolist() if self.form else [-1, 0, 0])
            or any(held.get(name, 0) != board["held"][at] for at, name in enumerate(model.resources) if at)
        ):
            return Surprise.PERSONAL
        return Surprise.NONE if agree and board["score"] == seen.score else Surprise.SLIGHT


@kernel
def _counterpart(guess: Words, tracks: Words) -> int:
    """The row of the real object that a foreseen one stands for, or -1."""
    if guess[ID] < 0:
        for row in range(len(tracks)):
            alike = tracks[row, KIND] == guess[KIND] and tracks[row, BEFORE] < 0
            if alike and tracks[row, X] == guess[X] and tracks[row, Y] == guess[Y]:
                return row
        return -1
    low, high = 0, len(tracks)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if tracks[middle, ID] < guess[ID] else (low, middle)
    return low if low < len(tracks) and tracks[low, ID] == guess[ID] else -1


@entry
def _adopt_headings(expected: Words, tracks: Words, avatar: int, certain: int, tick: int) -> bool:
    """Where the model foresaw an object's place, trust its heading too: a turn shows only a step later.

    Returns whether all objects came and went as foreseen, and those of `certain` kinds stand where foreseen.
    """
    agree = len(expected) == len(tracks)
    for index in range(len(expected)):
        guess = expected[index]
        row = _counterpart(guess, tracks)
        if row < 0:
            agree = False
            continue
        foreseen = tracks[row, X] == guess[X] and tracks[row, Y] == guess[Y]
        if among(guess[KIND], certain):
            agree &= foreseen
            if foreseen and row != avatar and guess[HEADING] != NO_WAY:
                tracks[row, HEADING] = guess[HEADING]
        elif guess[MOVED] == tick and tracks[row, MOVED] != tick:
            # A random mover that stayed at its turn ran into something, who knows which way.
            tracks[row, HEADING] = NO_WAY
    return agree
