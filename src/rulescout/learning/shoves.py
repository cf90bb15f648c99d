"""What pushes or carries each kind."""

from collections.abc import Iterator

from rulescout.learning.evidence import Evidence
from rulescout.learning.strides import strides_of, total
from rulescout.learning.tally import Records
from rulescout.rules.language import Phrase, Rule, Support


def shoves_of(evidence: Evidence, subjects: tuple[str, ...], steps: Records) -> Iterator[Rule]:
    """The fewest kinds whose moves explain these steps."""
    while len(steps):
        shoved = [steps[steps["shovers"] >> kind & 1 == 1] for kind in range(len(evidence.kinds))]
        kind = max(range(len(shoved)), key=lambda kind: total(shoved[kind]))
        if not (count := total(shoved[kind])):
            return
        riding = total(shoved[kind][shoved[kind]["riders"] >> kind & 1 == 1])
        name = evidence.kinds[kind]
        others = tuple(evidence.forms) if name in evidence.forms else (name,)
        effect = Phrase("carried" if 2 * riding > count else "pushed")
        steps, before = steps[steps["shovers"] & evidence.mask(others) == 0], total(steps)
        yield Rule(subjects, "runs into", others, (effect,), support=Support(1, before - total(steps)))


def followers_in(evidence: Evidence, steps: Records) -> int:
    """The kinds that mostly move into the places that others leave, such as a tail."""
    kinds = 0
    for number, kind in enumerate(evidence.kinds):
        its = steps[steps["kind"] == number]
        behind = total(steps[(steps["shovers"] >> number & 1 == 1) & (steps["kind"] != number)])
        if behind >= max(10, total(its) / 2) and kind not in evidence.forms:
            kinds |= (total(its[its["shovers"] != 0]) < behind / 2) << number
    return kinds


def is_passive(others: int, steps: Records) -> bool:
    """Whether it moves only when shoved. Things in convoy seem to shove each other, so `others` must too."""
    # A leap, as across the edge, shows no shover.
    steps = steps[(strides_of(steps) <= 2 * steps["cell"]) | (steps["shovers"] != 0)]
    shoved, by_others = steps[steps["shovers"] != 0], steps[steps["shovers"] & others != 0]
    return total(shoved) >= 0.9 * total(steps) and total(by_others) >= 0.3 * total(steps)
