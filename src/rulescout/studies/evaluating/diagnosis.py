"""Why a game was lost: the language, the learner, the exploration or the planner.

The evidence is a witness: a win of the lost level by a planner that has the true model, or else the lost
episode itself. What the rulebook fails to foresee of it is then learned again, with the witness to hand.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from rulescout.core.observation import KIND, X, Y
from rulescout.core.simulator import Simulated
from rulescout.core.trace import Episode, Trace
from rulescout.core.world import World
from rulescout.learning.evidence import Evidence
from rulescout.learning.fit import fit
from rulescout.rules.belief import Surprise
from rulescout.rules.model import Model
from rulescout.rules.rulebook import Rulebook
from rulescout.studies.foresight import Moment, changes_in, moments_of, outcomes
from rulescout.studies.planning import Planning

Cause = Literal["language", "learner", "exploration", "planner"]
_DRAWS = 24
_STRAYS = "where the avatar goes"


class Diagnosis(NamedTuple):
    cause: Cause
    detail: str


def _worded(sort: str, name: str, change: float) -> str:
    if sort == "outcome":
        return "the win" if name == "win" else "the loss"
    if sort == "held":
        return f"{name} being {'gained' if change > 0 else 'spent'}"
    return f"{name} {'appearing' if change > 0 else 'vanishing'}"


def _verdicts(model: Model, moment: Moment) -> Iterator[tuple[str, bool]]:
    """What happened in a move, in words, and whether any draw of the rules foresaw it."""
    rulebook, after = model.rulebook, moment.after
    # What comes by chance, or from nowhere, is followed once it is there. That seldom loses a game.
    sure = {name for rule in rulebook.rules if rule.chance == 1 for e in rule.effects for name in e.names}
    events = [fact for fact in moment.events if isinstance(fact, tuple) and fact[0] != "score"]
    events = [(sort, name, n) for sort, name, n in events if sort != "count" or n < 0 or name in sure]
    own = after.table[after.table[:, 0] == after.avatar, KIND : Y + 1].tolist()
    missed, strayed = set(events), bool(own) and moment.surprise == Surprise.PERSONAL
    for state in outcomes(model, moment, _DRAWS) if moment.surprise and (missed or strayed) else ():
        missed -= changes_in(model, moment, state)
        strayed = strayed and own[0] not in model.tracks(state)[:, [KIND, X, Y]].tolist()
        if not missed and not strayed:
            break
    yield from ((_worded(*event), not moment.surprise or event not in missed) for event in events)
    if strayed:
        yield _STRAYS, False


def blind_spots(rulebook: Rulebook, actions: Sequence[str], episode: Episode) -> list[str]:
    """The events of an episode that a rulebook misses more often than not, in the order of their coming."""
    model, balance = Model(rulebook, actions), Counter[str]()
    for moment in moments_of(episode, model):
        for event, foreseen in _verdicts(model, moment):
            balance[event] += 1 if foreseen else -1
    return [event for event, lead in balance.items() if lead < 0]


def _witness(world: World, lost: Episode) -> Episode:
    if not isinstance(world, Simulated):
        return lost
    return Planning("patient", true_model=True).play(world, Rulebook(), lost.level, lost.seed)


def diagnose(world: World, rulebook: Rulebook, lesson: Trace, lost: Episode) -> Diagnosis:
    """`rulebook` was learned from `lesson`, and `lost` was played by it."""
    actions, witness = lesson.actions, _witness(world, lost)
    if witness is not lost and not witness.won:
        return Diagnosis("planner", "it is lost with the true model too")
    blind = blind_spots(rulebook, actions, witness)
    if not blind and not rulebook.winnable:
        return Diagnosis("exploration", "no win was ever seen")
    if not blind:
        return Diagnosis("planner", f"the rules foresee {'a whole win' if witness.won else 'the loss'}")

    def left_after(*episodes: Episode) -> list[str]:
        still = blind_spots(fit(Evidence.of(Trace(actions, list(episodes)))), actions, witness)
        return [event for event in blind if event in still]

    if not (left := left_after(*lesson.episodes, witness)):
        return Diagnosis("exploration", f"one more episode would have taught {blind[0]}")
    if unsaid := [event for event in left_after(witness) if event in left]:
        return Diagnosis("language", f"no rule fits {unsaid[0]}")
    return Diagnosis("learner", f"a rule fits {left[0]}, but the whole lesson does not yield it")
