"""The steps that a rulebook calls for, each with the rules that make it necessary."""

from collections.abc import Iterable, Iterator
from itertools import islice

from rulescout.agents.strategies.form import Step, Strategy
from rulescout.core.observation import Observation
from rulescout.core.trace import Episode
from rulescout.core.vocabulary import Vocabulary
from rulescout.plan.subgoals import FATAL, Reason, harms
from rulescout.plan.survey import Survey
from rulescout.rules.belief import Belief
from rulescout.rules.language import Phrase, Rule
from rulescout.rules.printer import conditions, either, name, sentence
from rulescout.rules.rulebook import Rulebook

_LATEST_OPENING, _OPENING_STRIDE = 200, 20


def survey_of(rulebook: Rulebook, seen: Observation) -> Survey:
    return Survey(rulebook, Belief(Vocabulary(rulebook.kinds).translate(seen)))


def reasons_from(rulebook: Rulebook, starts: Iterable[Observation]) -> dict[str, Reason]:
    """The steps that any of some levels needs, in words, in the order of play."""
    order: list[str] = []
    reasons: dict[str, Reason] = {}
    for start in starts:
        aim = survey_of(rulebook, start).aim(rulebook)
        place = len(order)
        for words in reversed(aim.steps if aim else []):
            if words not in order and aim:
                order.insert(place, words)
                reasons[words] = aim.reasons[words]
            place = order.index(words)
    return {words: reasons[words] for words in order if not _subsumed(reasons[words], reasons.values())}


def _subsumed(reason: Reason, others: Iterable[Reason]) -> bool:
    """Whether another step does the same to more kinds."""
    alike = (other for other in others if (other.verb, other.chain) == (reason.verb, reason.chain))
    return any(set(reason.kinds) < set(other.kinds) for other in alike)


def openings(rulebook: Rulebook, episodes: Iterable[Episode]) -> Iterator[Observation]:
    """For each level, an early moment that calls for some step. Its target may not be there at first."""
    for episode in {episode.level: episode for episode in episodes}.values():
        early = episode.observations[:_LATEST_OPENING:_OPENING_STRIDE]
        yield from islice((seen for seen in early if reasons_from(rulebook, [seen])), 1)


def outline(game: str, rulebook: Rulebook, reasons: dict[str, Reason]) -> Strategy | None:
    """A strategy whose steps are not yet checked, or None if the rules show no way to win."""
    if not reasons:
        return None
    chains = [reason.chain for reason in reasons.values()]
    steps = []
    for number, (words, reason) in enumerate(reasons.items(), 1):
        served = [(len(c), at) for at, c in enumerate(chains, 1) if at > number and _within(reason.chain, c)]
        serves = max(served)[1] if served else None
        why = _why(rulebook, reason, serves)
        steps.append(Step(reason.verb, reason.kinds, " or ".join(reason.means), words, why, serves=serves))
    fatal = {(kind, rule): None for form in rulebook.players for kind, rule in harms(rulebook, form, *FATAL)}
    avoid = tuple(name(kind) for kind in rulebook.kinds if any(kind == deadly for deadly, _ in fatal))
    notes = tuple(dict.fromkeys(_said(rule) for _, rule in fatal))
    return Strategy(game, tuple(steps), avoid, notes, rulebook=tuple(str(rulebook).split("\n")))


def _within(chain: tuple[object, ...], other: tuple[object, ...]) -> bool:
    return 0 < len(other) < len(chain) and chain[: len(other)] == other


def _said(rule: Rule) -> str:
    text = sentence(rule).strip()
    return f"{either(rule.subjects)} moves, {text}" if rule.is_exception else text


def _why(rulebook: Rulebook, reason: Reason, serves: int | None) -> str:
    rules = [_said(link) for link in reason.chain if isinstance(link, Rule)]
    wanted = [link for link in reason.chain if isinstance(link, Phrase)]
    barriers = [link for link in reason.chain if isinstance(link, str)]
    parts = [f'"{rule}"' for rule in rules[-1:]]
    if serves and wanted:
        parts.append(f"step {serves} needs that {conditions(wanted[-1:])}")
    elif barriers:
        parts.append(f"{name(barriers[-1])} bars the way")
    else:
        endings = (
            end for end in rulebook.endings if end.outcome == "win" and {*wanted[:1]} & {*end.conditions}
        )
        parts += [f'"win when {conditions(ending.conditions)}"' for ending in endings][:1]
    return ", and ".join(parts)
