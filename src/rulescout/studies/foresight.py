"""What a rulebook foresees of one real move, and what each of its lines has to do with that.

A line's part in a move is found by running the rules with it and without it, so nothing here needs to know
the words of the rule language.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from rulescout.core.kernel import Words
from rulescout.core.observation import KIND, OUTCOMES, H, Observation, W, X, Y
from rulescout.core.simulator import header_of
from rulescout.core.trace import Episode
from rulescout.core.vocabulary import Vocabulary
from rulescout.rules.belief import Belief, Surprise
from rulescout.rules.language import EDGE, Ending, Motion, Rule
from rulescout.rules.layout import BOARD, COUNTS_AT
from rulescout.rules.model import Model, holdings
from rulescout.rules.printer import either, sentence, sentences
from rulescout.rules.rulebook import Rulebook

Line = Motion | Rule | Ending
Fact = int | tuple[str, str, float]
"""A change over one move. A number is a kind's arrival at a place or its leaving it; see `spot`."""
Forecast = dict[Fact, float]

DRAWS, _MANY_DRAWS = 8, 64
_BITS = 24
_OFFSET = 1 << _BITS - 1


def in_words(line: Line) -> str:
    """A line on its own, so an exception names the kinds that it is about."""
    if isinstance(line, Rule):
        text = sentence(line).strip()
        return f"{either(line.subjects)} {text.removeprefix('except ')}" if line.is_exception else text
    lines = sentences([line], (), (), ()) if isinstance(line, Motion) else sentences((), (), [line], ())
    return lines[0][0]


def lines_of(rulebook: Rulebook) -> list[Line]:
    """In the order of its text."""
    lines: list[Line] = []
    for motion in rulebook.motions:
        lines += [motion, *(r for r in rulebook.rules if r.is_exception and r.subjects == motion.kinds)]
    return [*lines, *(rule for rule in rulebook.rules if not rule.is_exception), *rulebook.endings]


def without(rulebook: Rulebook, line: Line) -> Rulebook:
    if isinstance(line, Motion):
        idle = replace(line, buttons=(), keeps_going=False) if line.buttons else Motion(line.kinds)
        return replace(rulebook, motions=tuple(idle if one == line else one for one in rulebook.motions))
    if isinstance(line, Ending):
        return replace(rulebook, endings=tuple(one for one in rulebook.endings if one != line))
    # A rule of chance stays, all but never firing, so that the other draws fall as they did.
    stays = [replace(line, chance=1e-9)] if line.chance < 1 else []
    return replace(
        rulebook, rules=tuple(r for one in rulebook.rules for r in (stays if one == line else [one]))
    )


def spots(table: Words) -> set[int]:
    rows = table[:, KIND : Y + 1].astype(np.int64)
    return set(((rows[:, 0] << 2 * _BITS) + (rows[:, 1] + _OFFSET << _BITS) + rows[:, 2] + _OFFSET).tolist())


def spot(fact: int) -> tuple[int, int, int]:
    """Its kind's number, x and y."""
    return fact >> 2 * _BITS, (fact >> _BITS) % (2 * _OFFSET) - _OFFSET, fact % (2 * _OFFSET) - _OFFSET


@dataclass(frozen=True, eq=False)
class Moment:
    """A real move, with what was known before it."""

    episode: Episode
    move: int
    """How many moves came before."""
    before: Observation
    tracks: Words
    avatar: int
    after: Observation
    surprise: Surprise

    @property
    def action(self) -> str:
        return self.episode.actions[self.move]

    @cached_property
    def spots(self) -> set[int]:
        return spots(self.before.table)

    def changes(self, table: Words, score: float, held: dict[str, int], outcome: str) -> set[Fact]:
        return {*spots(table) ^ self.spots, *self._events(table, score, held, outcome)}

    def _events(self, table: Words, score: float, held: dict[str, int], outcome: str) -> list[Fact]:
        before, kinds, had = self.before, self.after.kinds, holdings(self.before)
        counts = np.bincount(table[:, KIND], minlength=len(kinds))
        counts -= np.bincount(before.table[:, KIND], minlength=len(kinds))
        changes = [("count", kind, change) for kind, change in zip(kinds, counts.tolist(), strict=True)]
        changes += [("held", name, amount - had.get(name, 0)) for name, amount in held.items()]
        changes += [("score", "", round(score - before.score, 6)), ("outcome", outcome, outcome != "running")]
        return [change for change in changes if change[2]]

    @cached_property
    def events(self) -> list[Fact]:
        """The facts other than where things are."""
        after = self.after
        held = dict.fromkeys(self.before.resources, 0) | holdings(after)
        return self._events(after.table, after.score, held, after.outcome)

    @property
    def facts(self) -> set[Fact]:
        return {*spots(self.after.table) ^ spots(self.before.table), *self.events}

    def boxes(self, kinds: Sequence[str]) -> Words:
        """The objects of some kinds before the move. A kind that has none may come from the avatar."""
        wanted = np.array([kind in kinds for kind in self.before.kinds], np.bool_)
        return self.tracks[wanted[self.tracks[:, KIND]]]


def moments_of(episode: Episode, model: Model, vocabulary: Vocabulary | None = None) -> Iterator[Moment]:
    """Follow an episode. `vocabulary` must hold the kinds of every rulebook that will be asked about it."""
    vocabulary = vocabulary or Vocabulary(model.rulebook.kinds)
    belief = Belief(vocabulary.translate(episode.observations[0]))
    for move, action in enumerate(episode.actions):
        after = vocabulary.translate(episode.observations[move + 1])
        if after.kinds != belief.seen.kinds:
            belief.seen = replace(belief.seen, kinds=after.kinds)
        known = belief.seen, belief.tracks, belief.avatar
        yield Moment(episode, move, *known, after, belief.update(model, action, after))


def outcomes(model: Model, moment: Moment, draws: int) -> Iterator[Words]:
    """The model's state after the move, under one draw of chance after another."""
    start = model.load(moment.before, moment.tracks, moment.avatar)
    simulator, action = model.simulator, model.actions.index(moment.action)
    state, used = start.copy(), header_of(start).used
    luck = state[: BOARD.itemsize // 4].view(BOARD)["random"]
    for draw in range(draws):
        state[:used], luck[0] = start[:used], (moment.move << 12) + draw << 32
        first = int(luck[0])
        simulator.step(simulator.tables, state, action)
        yield state
        if luck[0] == first:  # Nothing was left to chance.
            return


def changes_in(model: Model, moment: Moment, state: Words) -> set[Fact]:
    board = state[:COUNTS_AT].view(BOARD)[0]
    held = dict(zip(model.resources, board["held"].tolist(), strict=False))
    return moment.changes(model.tracks(state), float(board["score"]), held, OUTCOMES[board["outcome"]])


def forecast(model: Model, moment: Moment, draws: int = DRAWS) -> Forecast:
    """How likely the model makes each change."""
    drawn = [changes_in(model, moment, state) for state in outcomes(model, moment, draws)]
    return {fact: times / len(drawn) for fact, times in Counter(f for facts in drawn for f in facts).items()}


def may_apply(line: Line, rulebook: Rulebook, moment: Moment) -> bool:
    """A quick test, which errs toward yes: are the kinds that a line speaks of near enough to each other?"""
    if isinstance(line, Ending):
        return True
    if isinstance(line, Motion) or not line.others:
        return bool(len(moment.boxes(line.kinds if isinstance(line, Motion) else line.subjects)))
    tools = set(rulebook.made_by(*rulebook.players))
    one, other = (
        moment.boxes((*kinds, *rulebook.players) if tools & set(kinds) else kinds)
        for kinds in (line.subjects, line.others)
    )
    seen, reach = moment.before, 2 * moment.before.cell
    if EDGE in line.others and len(one):
        beyond = one[:, X : Y + 1] + one[:, W : H + 1] + reach > (seen.width, seen.height)
        if beyond.any() or (one[:, X : Y + 1] < reach).any():
            return True
    gaps = one[:, None, X : Y + 1] - other[None, :, X : Y + 1]
    gaps = np.maximum(np.maximum(gaps - other[None, :, W : H + 1], -gaps - one[:, None, W : H + 1]), 0)
    return bool((gaps.sum(axis=2) < reach).any())


class Witness:
    """Says whether a move bears out one line of a rulebook."""

    def __init__(self, model: Model, line: Line) -> None:
        self._line, self._with = line, model
        self._without = Model(without(model.rulebook, line), model.actions)

    def verdict(self, moment: Moment) -> Literal["supports", "contradicts"] | None:
        if not may_apply(self._line, self._with.rulebook, moment):
            return None
        verdict = self._weigh(moment, DRAWS)
        # A few draws can all fall one way.
        return self._weigh(moment, _MANY_DRAWS) if verdict == "contradicts" else verdict

    def places(self, moment: Moment) -> list[tuple[int, int, int]]:
        """Where the line makes a difference to a move, as kind, x and y."""
        said, unsaid = forecast(self._with, moment), forecast(self._without, moment)
        differing = (fact for fact in {*said, *unsaid} if said.get(fact) != unsaid.get(fact))
        return sorted(spot(fact) for fact in differing if isinstance(fact, int))

    def _weigh(self, moment: Moment, draws: int) -> Literal["supports", "contradicts"] | None:
        said, unsaid, facts = (
            forecast(self._with, moment, draws),
            forecast(self._without, moment, draws),
            moment.facts,
        )
        # For each change: how likely the truth about it is, with the line and without it.
        odds = [
            (said.get(f, 0), unsaid.get(f, 0)) if f in facts else (1 - said.get(f, 0), 1 - unsaid.get(f, 0))
            for f in {*said, *unsaid}
        ]
        borne_out = sum(own > 0 == other for own, other in odds)
        if getattr(self._line, "chance", 1) == 1 and odds.count((0, 1)) > borne_out:
            return "contradicts"
        return "supports" if borne_out else None


def telling_first(moments: Iterable[Moment]) -> list[Moment]:
    """The rarest sorts of move first, since a rare rule shows nowhere else."""
    sorts = [(frozenset(moment.events), moment.surprise, moment) for moment in moments]
    seen, ranked = Counter[object](), []
    for events, surprise, moment in sorts:
        seen[events, surprise] += 1
        ranked.append((seen[events, surprise], moment))
    return [moment for _, moment in sorted(ranked, key=lambda pair: pair[0])]
