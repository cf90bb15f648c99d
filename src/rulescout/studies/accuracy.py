"""How well a rulebook foresees episodes that it was not learned from."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from rulescout.core.kernel import Words
from rulescout.core.observation import ID, KIND, OUTCOMES, Y
from rulescout.core.simulator import header_of
from rulescout.core.trace import Trace
from rulescout.core.vocabulary import Vocabulary
from rulescout.rules.belief import Belief
from rulescout.rules.model import Model
from rulescout.rules.rulebook import Rulebook

HORIZONS = (1, 20)
_MOST_STARTS = 50


@dataclass(frozen=True)
class Accuracy:
    """Shares foreseen exactly, `ticks` ahead. A share is None if there was nothing to foresee."""

    ticks: int
    changed: float | None
    """Of the objects that moved, appeared or vanished. "Nothing changes" scores 0 here."""
    changed_without_chance: float | None
    """The same, for kinds whose moves the rulebook does not leave to chance."""
    states: float | None
    """Of whole states: every object and the outcome."""
    states_baseline: float | None
    """The same for the prediction that nothing changes."""


def _objects(table: Words, old: Words) -> set[tuple[int, ...]]:
    """Objects as id, kind, x, y. No model can know a new object's id, so it counts as -1."""
    rows = table[:, : Y + 1].copy()
    rows[~np.isin(rows[:, ID], old[:, ID]), ID] = -1
    return set(map(tuple, rows.tolist()))


def _changes(start: Words, real: Words, guessed: Words) -> Iterable[tuple[int, bool]]:
    """The kind of each object that changed, and whether the guess has it right."""
    before, after, guess = (_objects(table, start) for table in (start, real, guessed))
    yield from ((thing[KIND], thing in guess) for thing in after - before)
    left, thought_left = ({thing[ID] for thing in things} for things in (after, guess))
    yield from (
        (thing[KIND], thing[ID] not in thought_left) for thing in before - after if thing[ID] not in left
    )


def accuracy(rulebook: Rulebook, trace: Trace) -> list[Accuracy]:
    """Score predictions from up to 50 evenly spaced moments of each episode, given the real moves."""
    model, vocabulary = Model(rulebook, trace.actions), Vocabulary(rulebook.kinds)
    right, asked = Counter[tuple[int, str]](), Counter[tuple[int, str]]()

    def note(ticks: int, measure: str, correct: bool) -> None:
        asked[ticks, measure] += 1
        right[ticks, measure] += correct

    for episode in trace.episodes:
        seen = list(map(vocabulary.translate, episode.observations))
        belief, stride = Belief(seen[0]), len(episode.actions) // _MOST_STARTS + 1
        for start, action in enumerate(episode.actions):
            state, table = belief.state(model), seen[start].table
            header_of(state).random = start << 32
            for ticks, move in enumerate(
                episode.actions[start : start + HORIZONS[-1]] * (start % stride == 0), 1
            ):
                model.simulator.step(model.simulator.tables, state, trace.actions.index(move))
                if ticks in HORIZONS:
                    real, guessed = seen[start + ticks], model.tracks(state)
                    for kind, correct in _changes(table, real.table, guessed):
                        note(ticks, "changed", correct)
                        if real.kinds[kind] in rulebook.predictable:
                            note(ticks, "changed_without_chance", correct)
                    truth = _objects(real.table, table), real.outcome
                    note(
                        ticks,
                        "states",
                        truth == (_objects(guessed, table), OUTCOMES[header_of(state).outcome]),
                    )
                    note(ticks, "states_baseline", truth == (_objects(table, table), "running"))
            belief.update(model, action, seen[start + 1])
    measures = ("changed", "changed_without_chance", "states", "states_baseline")
    return [
        Accuracy(ticks, *(right[ticks, m] / asked[ticks, m] if asked[ticks, m] else None for m in measures))
        for ticks in HORIZONS
    ]
