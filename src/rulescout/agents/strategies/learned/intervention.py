"""Checking a step in the learned model: win there, take away what the step needs, and try again."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle, pairwise

import numpy as np

from rulescout.agents.strategies.learned.steps import survey_of
from rulescout.core.kernel import Words
from rulescout.core.observation import ID, KIND, OUTCOMES, H, Observation
from rulescout.core.trace import Episode
from rulescout.core.vocabulary import Vocabulary
from rulescout.plan.pilot import Pilot
from rulescout.plan.subgoals import Aim, Facts, Reason
from rulescout.plan.survey import Survey, facts_of
from rulescout.rules.belief import Belief
from rulescout.rules.language import Phrase, Rule
from rulescout.rules.layout import BOARD, COUNTS_AT
from rulescout.rules.model import Model, holdings
from rulescout.rules.printer import either
from rulescout.rules.rulebook import Rulebook

# A check starts this many moves before a real win finished with the step, which keeps it short.
_RUN_UP = 12
_SPARE_MOVES, _MOST_MOVES, _SURVEY_MOVES = 30, 200, 10
# The simulated steps a move of each try at a win.
_EFFORTS = 250, 500, 1000, 1000


def check(rulebook: Rulebook, actions: Sequence[str], reason: Reason, wins: Sequence[Episode]) -> str:
    """In words, what becomes of the win without a step. `wins` are real episodes to start from."""
    wanted = next((link for link in reversed(reason.chain) if isinstance(link, Phrase)), None)
    moments = [
        (len(won.actions) - tick, tick, won) for won in wins if (tick := _last_need(won, reason, wanted)) >= 0
    ]
    moments.sort(key=lambda moment: moment[0])
    verdict = "not confirmed: the model found no win to take away"
    for seed, (steps, (left, tick, episode)) in enumerate(zip(_EFFORTS, cycle(moments), strict=False)):
        seen = Vocabulary(rulebook.kinds).translate(episode.observations[max(0, tick - _RUN_UP)])
        most = min(2 * (left + _RUN_UP) + _SPARE_MOVES, _MOST_MOVES)
        if moves := _imagine(rulebook, rulebook, actions, seen, most, Pilot(seed, steps)):
            change, altered, start = _without(rulebook, seen, reason, wanted)
            patience = min(most, 2 * moves + _SPARE_MOVES)
            where = f"level {episode.level} from move {seen.tick}"
            if other := _imagine(altered, rulebook, actions, start, patience, Pilot(seed, steps)):
                verdict = f"not needed in the model: {change}, {where} is still won, in {other} moves"
                continue  # Another level may need it.
            return f"{change}, the win goes: the model wins {where} in {moves} moves, and then finds no win"
    return verdict


def _last_need(episode: Episode, reason: Reason, wanted: Phrase | None) -> int:
    """The last tick at which a step was still to be done, or -1."""
    met_later = False
    for tick, seen in reversed(list(enumerate(episode.observations))):
        present = frozenset(seen.kinds[kind] for kind in np.unique(seen.table[:, KIND]).tolist())
        met = Facts(None, present, holdings(seen)).meet(wanted) if wanted else None
        if met_later and not met and (not reason.kinds or present.intersection(reason.kinds)):
            return tick
        met_later |= met is not False
    # A barrier need not be wholly gone: the step was done when there was last less of it.
    counts = [sum(thing.kind in reason.kinds for thing in seen.objects) for seen in episode.observations]
    return max((tick for tick, (now, then) in enumerate(pairwise(counts)) if then < now), default=-1)


def _without(
    rulebook: Rulebook, seen: Observation, reason: Reason, wanted: Phrase | None
) -> tuple[str, Rulebook, Observation]:
    """The intervention in words, with the rules and the level that it leaves."""
    rule = next((link for link in reversed(reason.chain) if isinstance(link, Rule)), None)
    counted = {
        kind for ending in rulebook.endings for condition in ending.conditions for kind in condition.names
    }
    if (
        rule
        and reason.kinds
        and wanted
        and wanted.word in ("has", "some")
        and counted.isdisjoint(reason.kinds)
    ):
        kept = ~np.isin(seen.table[:, KIND], [seen.kinds.index(kind) for kind in reason.kinds])
        return f"with {either(reason.kinds)} taken away", rulebook, replace(seen, table=seen.table[kept])
    if rule:
        rules = tuple(other for other in rulebook.rules if other != rule)
        return "with that rule struck out", replace(rulebook, rules=rules), seen
    endings = tuple(ending for ending in rulebook.endings if wanted not in ending.conditions)
    return "with that ending struck out", replace(rulebook, endings=endings), seen


def _imagine(
    rules: Rulebook, hoped: Rulebook, actions: Sequence[str], seen: Observation, most: int, pilot: Pilot
) -> int:
    """In how many moves scout's search wins in the model of `rules`, or 0.

    Where those rules suggest nothing, it is steered by `hoped`, so that it does try.
    """
    model, belief = Model(rules, actions), Belief(seen)
    state, facts, guide = belief.state(model), None, None
    for move in range(most):
        if facts != facts_of(belief, rules) or move % _SURVEY_MOVES == 0:
            survey, facts = Survey(rules, belief), facts_of(belief, rules)
            aim = survey.aim(rules) or survey.aim(hoped) or survey_of(hoped, seen).aim(hoped)
            guide = survey.guide(aim or Aim(), actions)
        assert guide
        action = pilot.choose(model.simulator, state, guide, survey.calm)
        if pilot.hopeless:
            return 0
        model.simulator.step(model.simulator.tables, state, action)
        belief = Belief(_observe(model, state, seen))
        if belief.seen.outcome != "running":
            return (move + 1) * (belief.seen.outcome == "win")
    return 0


def _observe(model: Model, state: Words, like: Observation) -> Observation:
    table, board = model.tracks(state)[:, : H + 1].copy(), state[:COUNTS_AT].view(BOARD)[0]
    table[:, ID] = np.arange(len(table))
    players = np.flatnonzero(
        np.isin(table[:, KIND], [like.kinds.index(kind) for kind in model.rulebook.players])
    )
    return replace(
        like,
        table=table,
        avatar=int(players[0]) if len(players) else None,
        resources=dict(zip(model.resources, board["held"].tolist(), strict=False)),
        tick=int(board["tick"]),
        outcome=OUTCOMES[board["outcome"]],
    )
