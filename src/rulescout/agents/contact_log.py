"""Which contacts have been seen, and in what circumstances."""

from collections import Counter
from collections.abc import Hashable, Mapping

import numpy as np

from rulescout.learning.evidence import Evidence
from rulescout.learning.reading import names_in
from rulescout.rules.language import DIRECTIONS
from rulescout.rules.rulebook import Rulebook


class ContactLog:
    def __init__(self, evidence: Evidence, known: Rulebook) -> None:
        self._evidence, self._known = evidence, known
        self._noted: set[Hashable] = set()
        self.met: set[tuple[str, str]] = set()
        """Pairs of kinds, both ways round."""
        self.explained: frozenset[tuple[str, str]] = frozenset()
        """Pairs whose meeting is known only from what came of it."""
        self.overlapped: set[str] = set()
        """The kinds that the avatar has ended a tick on."""
        self.rims = Counter[str]()
        """For each direction, how often the avatar has been as far as the screen goes."""
        self.empty_handed: set[tuple[str, str]] = set()
        """The forms of the avatar, each with a kind that it has met while it held nothing."""
        self.richest: dict[tuple[str, str], Mapping[str, int]] = {}
        """For a form of the avatar and a kind, the most of each resource held when they met."""

    def note(self) -> bool:
        """Take in the contacts of the latest tick, and say whether any was new."""
        evidence, cases = self._evidence, self._evidence.latest
        held = tuple(evidence.moments["held0"][-1].tolist())
        before = len(self.met), len(self.overlapped)
        richer = False
        for marks in cases["marks"][cases["steered"] == 1].tolist():
            self.rims.update(way for at, way in enumerate(DIRECTIONS) if marks >> at & 1)
        cases = cases[(cases["early_sure"] | cases["late_sure"] | cases["struck"]) != 0]
        for case in dict.fromkeys(cases[["kind", "steered", "early_sure", "late_sure", "struck"]].tolist()):
            kind, steered, early, late, struck = case
            if (key := (case, held if steered else ())) in self._noted:
                continue
            self._noted.add(key)
            mover, others = evidence.kinds[kind], names_in(evidence, np.array([early | late | struck]))
            self.met |= {pair for other in others for pair in ((mover, other), (other, mover))}
            if steered:
                self.overlapped.update(names_in(evidence, np.array([late])))
                for other in others:
                    richer |= self._enrich((mover, other), dict(zip(evidence.resources, held, strict=False)))
        return richer or (len(self.met), len(self.overlapped)) != before

    def _enrich(self, pair: tuple[str, str], held: Mapping[str, int]) -> bool:
        if not any(held.values()):
            self.empty_handed.add(pair)
        before = self.richest.get(pair, held)
        self.richest[pair] = {name: max(amount, before.get(name, 0)) for name, amount in held.items()}
        return any(amount > before.get(name, 0) for name, amount in held.items())

    def untested(self, mover: str, kind: str) -> bool:
        """Whether neither this agent nor the rulebook that it started from has seen the two meet."""
        if (mover, kind) in self.met or (mover, kind) in self.explained:
            return False
        return (mover, kind) in self._known.untested or not {mover, kind} <= set(self._known.kinds)
