"""How well a rulebook foresees episodes that it was not learned from."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from statistics import fmean

import numpy as np

from rulescout.core.kernel import Words
from rulescout.core.observation import ID, KIND, OUTCOMES, Observation, Y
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
    """The same, leaving out the moves and births that the rulebook leaves to chance."""
    states: float | None
    """Of whole states: every object and the outcome."""
    states_baseline: float | None
    """The same for the prediction that nothing changes."""


def _objects(table: Words, old: Words) -> set[tuple[int, ...]]:
    """Objects as id, kind, x, y. No model can know a new object's id, so it counts as -1."""
    rows = table[:, : Y + 1].copy()
    rows[~np.isin(rows[:, ID], old[:, ID]), ID] = -1
    return set(map(tuple, rows.tolist()))


def _changes(start: Words, real: Words, guessed: Words) -> Iterator[tuple[tuple[int, ...], bool]]:
    """Each object that changed, and whether the guess has it right."""
    before, after, guess = (_objects(table, start) for table in (start, real, guessed))
    yield from ((thing, thing in guess) for thing in after - before)
    left, thought_left = ({thing[ID] for thing in things} for things in (after, guess))
    yield from ((thing, thing[ID] not in thought_left) for thing in before - after if thing[ID] not in left)


def _verdicts(
    model: Model, state: Words, start: Observation, real: Observation
) -> Iterator[tuple[str, bool]]:
    """For each measure, whether each thing that it counts was foreseen."""
    rulebook, guessed = model.rulebook, model.tracks(state)
    spawned = {name for rule in rulebook.rules if rule.chance < 1 for e in rule.effects for name in e.names}
    for thing, correct in _changes(start.table, real.table, guessed):
        kind = real.kinds[thing[KIND]]
        yield "changed", correct
        if kind in rulebook.predictable and not (thing[ID] < 0 and kind in spawned):
            yield "changed_without_chance", correct
    truth = _objects(real.table, start.table), real.outcome
    yield "states", truth == (_objects(guessed, start.table), OUTCOMES[header_of(state).outcome])
    yield "states_baseline", truth == (_objects(start.table, start.table), "running")


def accuracy(rulebook: Rulebook, trace: Trace) -> list[Accuracy]:
    """Score predictions from up to 50 moments of each episode, given the moves that really followed."""
    model, vocabulary, random = Model(rulebook, trace.actions), Vocabulary(rulebook.kinds), Random(0)
    verdicts: dict[tuple[int, str], list[bool]] = defaultdict(list)
    for episode in trace.episodes:
        seen, moves = list(map(vocabulary.translate, episode.observations)), episode.actions
        belief = Belief(seen[0])
        # Drawn at random, since evenly spaced ones could keep step with a slow mover.
        starts = set(random.sample(range(len(moves)), min(len(moves), _MOST_STARTS)))
        for start, action in enumerate(moves):
            state = belief.state(model)
            header_of(state).random = start << 32
            for ticks, move in enumerate(moves[start : start + HORIZONS[-1]] if start in starts else (), 1):
                model.simulator.step(model.simulator.tables, state, trace.actions.index(move))
                if ticks in HORIZONS:
                    for measure, correct in _verdicts(model, state, seen[start], seen[start + ticks]):
                        verdicts[ticks, measure].append(correct)
            belief.update(model, action, seen[start + 1])
    measures = ("changed", "changed_without_chance", "states", "states_baseline")
    return [
        Accuracy(ticks, *(fmean(verdicts[ticks, m]) if verdicts[ticks, m] else None for m in measures))
        for ticks in HORIZONS
    ]
