"""How a rulebook says that a level is won, in words."""

from rulescout.core.observation import Observation
from rulescout.core.vocabulary import Vocabulary
from rulescout.plan.subgoals import FATAL, harms
from rulescout.plan.survey import Survey
from rulescout.rules.belief import Belief
from rulescout.rules.printer import either
from rulescout.rules.rulebook import Rulebook


def strategy(rulebook: Rulebook, seen: Observation) -> str | None:
    """The steps that scout would take from `seen`, or None if the rules show no way to win."""
    survey = Survey(rulebook, Belief(Vocabulary(rulebook.kinds).translate(seen)))
    aim = survey.aim(rulebook)
    if aim is None or not aim.steps:
        return None
    deadly = {kind for kind, _ in harms(rulebook, survey.facts.form, *FATAL)}
    avoided = [kind for kind in rulebook.kinds if kind in deadly]
    return ", then ".join(aim.steps) + (f", avoiding {either(avoided)}" if avoided else "")
