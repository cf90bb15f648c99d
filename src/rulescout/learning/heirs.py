"""What takes the place of an object that vanishes. The two events have one cause, so they get one rule."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rulescout.learning.case import VANISHED
from rulescout.learning.cover import NEARLY_ALWAYS
from rulescout.learning.evidence import Evidence
from rulescout.learning.reading import applied, names_in
from rulescout.learning.tally import Records
from rulescout.rules.language import Phrase, Rule
from rulescout.rules.rulebook import Rulebook


class Heirs:
    def __init__(self, evidence: Evidence, cases: Records, known: Sequence[Rule]) -> None:
        self._evidence = evidence
        self._gone = gone = cases[(cases["fate"] == VANISHED) & (cases["steered"] == 0)]
        self._unclaimed = evidence.moments["born"].astype(np.int64)
        made = Rulebook(rules=tuple(known)).made_by(*evidence.kinds)
        self.kinds: set[str] = set()
        """The kinds that come about in no other way."""
        for kind in names_in(evidence, gone["makes"] | gone["leaves"]):
            born = self._unclaimed[:, evidence.kinds.index(kind)]
            deaths = gone[(gone["makes"] | gone["leaves"]) & evidence.mask([kind]) != 0]
            followed = np.minimum(born, np.bincount(deaths["moment"], deaths["count"], len(born))).sum()
            # A beam that is renewed on every tick follows only itself.
            renewed = (deaths["kind"] == evidence.kinds.index(kind)).mean() > 0.5
            if followed >= NEARLY_ALWAYS * born.sum() and kind not in made and not renewed:
                self.kinds.add(kind)

    def bequeathed(self, rule: Rule) -> Rule:
        """A rule that makes its subject vanish, with what that leaves and with the shot that it spends."""
        evidence, effect = self._evidence, rule.effects[0]
        if effect.word != "vanishes":
            return rule
        fired = self._gone[applied(evidence, rule, effect, self._gone, np.ones(len(self._gone), np.bool_))]
        effects = [effect]
        for kind in names_in(evidence, (fired["makes"] | fired["leaves"]) & ~fired["struck"]):
            if kind not in rule.subjects and (word := self._claim(kind, fired)):
                first = word == "makes" and effects[0] == effect
                effects = (
                    [Phrase("becomes", (kind,)), *effects[1:]] if first else [*effects, Phrase(word, (kind,))]
                )
        aimed = fired[fired["aimed"] & evidence.mask(rule.others) != 0]
        # A shot that was seen in some hits has a rule of its own.
        if len(aimed) and not (aimed["struck"] & evidence.mask(rule.others)).any():
            effects.append(Phrase("vanishes", other=True))
        return replace(rule, effects=tuple(effects))

    def _claim(self, kind: str, fired: Records) -> str | None:
        """How these deaths left a kind, if they nearly always did and no other rule has the credit."""
        evidence = self._evidence
        unclaimed, bit = self._unclaimed[:, evidence.kinds.index(kind)], evidence.mask([kind])
        for word in ("makes", "leaves"):
            shown = fired[fired[word] & bit != 0]
            enough = len(shown) >= NEARLY_ALWAYS * len(fired) and (kind in self.kinds or len(shown) > 2)
            if enough and 2 * (unclaimed[shown["moment"]] > 0).sum() > len(shown):
                np.subtract.at(unclaimed, shown["moment"], shown["count"])
                return word
        return None
