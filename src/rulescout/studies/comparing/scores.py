"""Where only the score differs: which of the old build's rules was at work there, and nowhere before?

A learner can pin a new score on the wrong rule, above all when the right one is a mere bump. A fork cannot.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from rulescout.rules.language import Phrase, Rule
from rulescout.rules.model import Model
from rulescout.studies.comparing.forks import Fork
from rulescout.studies.comparing.topics import Suspect, topics_of
from rulescout.studies.foresight import Moment, Witness, may_apply, telling_first

_AGREED, _SLIPS = 120, 2


def _repriced(rule: Rule, change: float) -> Rule:
    total = round(sum(effect.numbers[0] for effect in rule.effects if effect.word == "score") + change, 6)
    effects = [effect for effect in rule.effects if effect.word != "score"]
    return replace(rule, effects=(*effects, *[Phrase("score", (), (total,))] * (bool(total) or not effects)))


def repricings(model: Model, forks: dict[Fork, Sequence[Moment]]) -> Iterator[tuple[Suspect, list[Fork]]]:
    """Each rule whose score has changed, with the forks that it explains. A fork comes with its moves."""
    rules = {r: topic for topic, own in topics_of(model.rulebook).items() for r in own if isinstance(r, Rule)}
    near = [r for r in rules if any(may_apply(r, model.rulebook, moments[-1]) for moments in forks.values())]
    witnesses = {rule: Witness(model, rule) for rule in near}
    fired = {r: [f for f in forks if witnesses[r].verdict(forks[f][-1]) == "supports"] for r in near}
    agreed = telling_first(moment for moments in forks.values() for moment in moments[:-1])
    left = set(forks)
    loads = model.rulebook.shoved_by(*model.rulebook.kinds)

    def claim(rule: Rule) -> tuple[float, bool]:
        # When a load jams, its pusher is stopped too, but only as a result.
        jam = rule.does("blocked") and rule.subjects[0] in loads
        return len(left.intersection(fired[rule])) * (1 + jam), not rule.is_exception

    while fired and left:
        rule = max(fired, key=claim)
        own = [fork for fork in fired.pop(rule) if fork in left]
        if not own:
            return
        asked = islice((moment for moment in agreed if may_apply(rule, model.rulebook, moment)), _AGREED)
        earlier = (moment for moment in asked if witnesses[rule].verdict(moment) == "supports")
        if len(list(islice(earlier, _SLIPS))) < min(_SLIPS, len(own)):
            gaps = Counter(f.episodes[1].score - f.episodes[0].score for f in own)
            # Where it fired for several objects at once, the gap is a multiple.
            yield Suspect(rules[rule], (rule,), (_repriced(rule, min(gaps, key=abs)),)), own
            left -= set(own)
