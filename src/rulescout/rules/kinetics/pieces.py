"""From a phrase about speeds, sides or looks to the fields of its piece."""

from collections.abc import Sequence

from rulescout.rules.kinetics.body import UNIT
from rulescout.rules.kinetics.wording import AXES, KINETIC
from rulescout.rules.language import DIRECTIONS, Phrase

# These words are numbered apart from all others, so that one comparison tells them.
FIRST_KINETIC = 1000
_SPEEDS = ("faster", "slower", "sets", "nears")


def code(word: str) -> int:
    return FIRST_KINETIC + list(KINETIC).index(word)


def arguments(phrase: Phrase) -> tuple[Sequence[str], int, int, float]:
    """The kinds that a phrase names, its axis or direction, its last number and its first."""
    template, names, where = KINETIC[phrase.word], phrase.names, 0
    if "{axis}" in template:
        names, where = names[:-1], AXES.index(names[-1])
    elif "{side}" in template or "{direction}" in template:
        names, where = names[:-1], DIRECTIONS.index(names[-1])
    numbers = [round(number * (UNIT if phrase.word in _SPEEDS else 1)) for number in phrase.numbers] or [1]
    return names, where, numbers[-1], numbers[0]
