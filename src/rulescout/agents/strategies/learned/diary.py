"""Scout's experiment log, read from what it meant by each move and what became of its rulebook."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from rulescout.agents.experiments import SECOND_CONTACT, SURVIVE, WIN
from rulescout.agents.intent import Intent
from rulescout.agents.strategies.log import Experiment, LearningGoal
from rulescout.core.trace import Episode
from rulescout.rules.printer import conditions, either, sentences
from rulescout.rules.rulebook import Rulebook

_MOST_NAMED = 3


def _purpose(intent: Intent) -> tuple[LearningGoal, str, str]:
    """The learning goal behind a move, what it tried, and why."""
    goal = intent.goal
    if goal is None or intent.aim is None:
        if intent.otherwise == Intent._field_defaults["otherwise"]:
            return "source of a trend", "roam and watch", "no experiment has a route from here"
        return "effect of an action", "press each button", "what it does in this form is unknown"
    if goal is WIN:
        return "win the game", ", then ".join(intent.aim.steps) or "win", "the rules so far say that it wins"
    if goal.keys == SURVIVE.keys:
        return "source of a trend", "outlast the game", "time alone may end it"
    if contacts := [rule for rule in goal.contacts if rule.others]:
        meetings = [f"{either(rule.subjects)} {rule.trigger} {either(rule.others)}" for rule in contacts]
        more = f", or one of {len(meetings) - _MOST_NAMED} more" * (len(meetings) > _MOST_NAMED)
        tried = f"see what happens when {', or '.join(meetings[:_MOST_NAMED])}{more}"
        if goal.tier <= SECOND_CONTACT:
            return "affordances of an entity", tried, "they have never met"
        return "contextual conditions", tried, "the player's form or holdings have changed since they met"
    wishes = [condition for ending in goal.endings for condition in ending.conditions]
    if any(wish.word == "none" for wish in wishes):
        return "decomposition", f"bring it about that {conditions(wishes)}", "it may be part of the win"
    return "applicability", f"bring it about that {conditions(wishes)}", "more may be possible then"


def _lines(rulebook: Rulebook) -> list[str]:
    """The rules as sentences that stand alone, without the odds, which change at every move."""
    motions = [replace(motion, keeps=0) for motion in rulebook.motions]
    rules = [replace(rule, chance=1) for rule in rulebook.rules]
    lines, subject = [], ""
    for line, _ in sentences(motions, rules, rulebook.endings, ()):
        subject = subject if line.startswith(" ") else line.split(" moves ")[0]
        lines.append(f"{subject}: {line.strip()}" if line.startswith(" ") else line)
    return lines


def diary(episodes: Sequence[Episode], final: Rulebook) -> list[Experiment]:
    """The experiments of a course of learning that ended with the rulebook `final`."""
    stints = list(_stints(episodes))
    books = [*(intent.rulebook for _, intent, _ in stints[1:]), final]
    known: list[str] = []
    for (experiment, _, ending), after in zip(stints, books, strict=False):
        lines = _lines(after)
        for line in lines:
            if line not in known:
                experiment.note(line)
        if ending:
            experiment.note(ending)
        known = lines
    return _joined([experiment for experiment, _, _ in stints])


def _joined(stints: list[Experiment]) -> list[Experiment]:
    """One entry for an experiment that a fruitless press of a button cut in two, and one for a try to win."""
    log: list[Experiment] = []
    for stint in stints:
        last = log[-1] if log and log[-1].trial == stint.trial else None
        if last and (stint.tried == last.tried or stint.goal == last.goal == "win the game"):
            for finding in filter(None, stint.showed.split("; ")):
                last.note(finding)
        elif stint.showed or stint.goal != "effect of an action":
            log.append(stint)
    return log


def _stints(episodes: Sequence[Episode]) -> Iterator[tuple[Experiment, Intent, str]]:
    """Each run of moves with one purpose, its first intent, and the outcome if it ended the episode."""
    for trial, episode in enumerate(episodes, 1):
        move = len(episode.actions) - len(episode.intents)
        for purpose, group in groupby(episode.intents, _purpose):
            intents = list(group)
            experiment, move = Experiment(trial, move, *purpose), move + len(intents)
            ending = {"win": "won", "lose": "lost"}.get(episode.observations[move].outcome, "")
            yield experiment, intents[0], ending and f"{ending} level {episode.level}"
