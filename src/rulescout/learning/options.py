"""The effects that might explain what the cases show."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import log2

import numpy as np
from numpy.typing import NDArray

from rulescout.learning.case import HOME, SLANTED, STAYED, STRAYED, VANISHED, WRAPPED
from rulescout.learning.cover import Indices, Truth
from rulescout.learning.evidence import Evidence
from rulescout.learning.reading import names_in, occurred
from rulescout.learning.strides import in_cells
from rulescout.learning.tally import Records
from rulescout.rules.language import DIRECTIONS, Phrase, Rule
from rulescout.rules.layout import NO_WAY

Subjects = tuple[str, ...]
Unexplained = NDArray[np.int64]
"""By the number of an event, how many of it no rule explains yet."""

# The bits that an event costs while unexplained. A new object costs more: its place must be told too.
_EVENT_BITS = 13
_BIRTH_BITS = 14


@dataclass
class Option:
    """One effect on one group of subjects."""

    subjects: Subjects
    effect: Phrase
    cases: Records
    """Those of the subjects' cases that can tell whether the effect occurred,"""
    rows: Indices
    """where they stand among all of the subjects' cases,"""
    positive: Truth
    """and whether it did."""
    events: NDArray[np.int64]
    """For each case, the event that it would explain: its own row, or else its moment."""
    spent: Truth
    """By row, whether a case has explained an event already."""
    surprise: float = _EVENT_BITS
    cost: float = 0
    unsure: bool = True
    """Whether a rule may leave the effect to chance."""
    fades: bool = False
    """Whether the subjects may be said to vanish by sheer chance."""

    def settle(self, covered: Indices, unexplained: Unexplained) -> None:
        """Strike off the events that a rule over these cases explains."""
        fresh = covered[self.positive[covered] & ~self.spent[self.rows[covered]]]
        np.subtract.at(unexplained, self.events[fresh], self.cases["count"][fresh])
        self.spent[self.rows[fresh]] = True


def option_of(
    evidence: Evidence,
    subjects: Subjects,
    cases: Records,
    effect: Phrase,
    cost: float = 0,
    among: Truth | bool = True,
) -> Option:
    telling, positive = occurred(evidence, effect, cases)
    rows = np.flatnonzero(telling & among)
    return Option(
        subjects, effect, cases[rows], rows, positive[rows], rows, np.zeros(len(cases), np.bool_), cost=cost
    )


def own_fates(evidence: Evidence, subjects: Subjects, cases: Records) -> Iterator[list[Option]]:
    """What befell the subjects themselves, as lists of options that compete for the same events."""
    for shown, word in ((STAYED, "blocked"), (WRAPPED, "wraps"), (VANISHED, "vanishes")):
        if (cases["fate"] == shown).any():
            yield [option_of(evidence, subjects, cases, Phrase(word))]
    if (cases["marks"] & SLANTED).any():
        yield from ([option_of(evidence, subjects, cases, Phrase(w))] for w in ("glances", "rebounds"))
    if (cases["fate"] == STRAYED).any():
        yield list(_leaps(evidence, subjects, cases))
    turned = (cases["turned"] != NO_WAY) & (cases["turned"] != cases["heading"])
    if turned.any():
        options = [option_of(evidence, subjects, cases, Phrase("reverses"))]
        for way in np.unique(cases["turned"][turned]):
            # Going on that way as before is neither for nor against a turn.
            telling = turned | (cases["turned"] != way)
            options.append(
                option_of(evidence, subjects, cases, Phrase("turns", (DIRECTIONS[way],)), 2, telling)
            )
        yield options
    for form in np.unique(cases["became"][cases["became"] >= 0]):
        yield [option_of(evidence, subjects, cases, Phrase("becomes", (evidence.kinds[form],)))]


def _leaps(evidence: Evidence, subjects: Subjects, cases: Records) -> Iterator[Option]:
    strayed = cases[cases["fate"] == STRAYED]
    moments = evidence.moments[strayed["moment"]]
    if (strayed["marks"] & HOME).any():
        yield option_of(evidence, subjects, cases, Phrase("restarts"), -1)
    for kind in names_in(evidence, strayed["landed"]):
        option = option_of(evidence, subjects, cases, Phrase("jumps", (kind,)), 1)
        # Landing on one of many leaves much untold.
        option.surprise -= log2(max(1, moments["counts"][:, evidence.kinds.index(kind)].mean()))
        yield option
    leaps = np.column_stack([moments["cell"], strayed["dx"], strayed["dy"]])
    leaps, counts = np.unique(leaps, axis=0, return_counts=True)
    for cell, dx, dy in leaps[np.argsort(-counts, kind="stable")[:3]].tolist():
        shift = Phrase("shifts", (), (in_cells({cell: dx}), in_cells({cell: dy})))
        yield option_of(evidence, subjects, cases, shift, 12)


def births(
    evidence: Evidence, groups: dict[Subjects, Records], kind: str, rules: Sequence[Rule]
) -> Iterator[Option]:
    """The ways in which new objects of a kind may have come about."""
    # A shot into something that destroys it is never seen, yet it was fired.
    removals = [r for r in rules if any(e.word == "vanishes" and kind in r.party(e) for e in r.effects)]
    fatal = evidence.mask(
        other for rule in removals for other in rule.subjects + rule.others if other != kind
    )
    bit = evidence.mask([kind])
    hit = np.concatenate([c["moment"][(c["fate"] == VANISHED) & (c["ahead"] != 0)] for c in groups.values()])
    ways = [(Phrase(word, (kind,)), cost / 4) for cost, word in enumerate(("makes", "leaves", "shoots"))]
    ways += [(Phrase("emits", (kind, way)), 3) for way in DIRECTIONS]
    for subjects, cases in groups.items():
        spent = np.zeros(len(cases), np.bool_)
        for effect, cost in ways:
            word, positive = effect.word, occurred(evidence, effect, cases)[1]
            if not positive.any() or (word == "leaves" and (positive == (cases["makes"] & bit != 0)).all()):
                continue
            telling = positive | (cases["ahead"] & fatal == 0) | (word != "shoots")
            if word == "shoots":  # Nor is one that destroys what it is aimed at, and itself.
                telling &= positive | ~np.isin(cases["moment"], hit)
            # What vanishes on the spot is the likelier source.
            lasting = 2 * (cases["fate"][positive] != VANISHED).mean()
            option = option_of(evidence, subjects, cases, effect, cost + lasting, telling)
            option.events, option.spent, option.surprise = option.cases["moment"], spent, _BIRTH_BITS
            yield option
