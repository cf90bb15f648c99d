"""The miner: it mines random play, plans on the rules, and mines the better traces that this gives."""

from functools import cache
from itertools import cycle
from random import Random

from rulescout.agents.chance import played, roam
from rulescout.agents.planned import RuleModel
from rulescout.agents.view import View
from rulescout.core.trace import Episode, Trace
from rulescout.learning.evidence import Evidence
from rulescout.learning.mining.mined import mine_transactions
from rulescout.learning.mining.rulebook import rulebook_of
from rulescout.learning.mining.transactions import Transactions
from rulescout.learning.motions import fit_motions
from rulescout.plan.budget import Budget
from rulescout.plan.unaided import UnaidedScout
from rulescout.rules.rulebook import Rulebook

ROUNDS = 4
_LEARNING_STEPS, _PLAYING_STEPS = 300, 1000
# While learning, this share of the moves is random, or what the rules lack would never be seen.
_CURIOSITY = 0.15
# How things move shows within this many moves.
_WATCHED_MOVES = 2500


def rules_from(trace: Trace) -> Rulebook:
    """Transactions say nothing of how other objects move, so that is fitted as scout fits it."""
    watched = Trace(trace.actions)
    for episode in trace.episodes:
        if watched.moves < _WATCHED_MOVES:
            watched.episodes.append(episode)
    motions, _ = fit_motions(Evidence.of(watched), Rulebook())
    return rulebook_of(mine_transactions(Transactions.of(trace), support=0), motions)


def _planned(view: View, rules: Rulebook, level: int, seed: int, moves: int | None) -> Episode:
    """One episode. With a limit on its `moves`, it is for learning."""
    source, random = RuleModel(rules, view.actions), Random(seed)
    budget = Budget(_PLAYING_STEPS if moves is None else _LEARNING_STEPS)

    @cache
    def planner(kinds: int) -> UnaidedScout:
        """A new one once a new kind has shown, since its notes are by kind."""
        return UnaidedScout(seed, budget)

    def choose(so_far: Episode) -> str:
        simulator, state = source.follow(
            so_far.actions[-1] if so_far.actions else None, so_far.observations[-1]
        )
        if not rules.players or (moves and random.random() < _CURIOSITY):
            return random.choice(view.actions)
        return view.actions[planner(len(simulator.kinds)).choose(simulator, state)]

    return played(view, level, seed, moves, choose)


def learn(view: View, moves: int, seed: int) -> Rulebook:
    """Spend the moves in equal rounds, the first of them at random, and mine all play so far after each."""
    trace, levels = roam(view, -(-moves // ROUNDS), seed), cycle(view.levels)
    longest = -(-moves // ROUNDS // len(view.levels))
    for done in range(2, ROUNDS + 1):
        rules = rules_from(trace)
        while (left := moves * done // ROUNDS - trace.moves) > 0:
            trace.episodes.append(_planned(view, rules, next(levels), seed + trace.moves, min(left, longest)))
            if not trace.episodes[-1].actions:
                break
    return rules_from(trace)


def play(view: View, rules: Rulebook, level: int, seed: int) -> None:
    """Play until the game ends, on the rules as they are."""
    _planned(view, rules, level, seed, None)
