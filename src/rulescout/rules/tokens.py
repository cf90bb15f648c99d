"""One line of a rulebook, read word by word against templates."""

import json
import math
import re
from collections.abc import Callable, Collection
from functools import cache
from typing import Any

from rulescout.core import limits
from rulescout.core.errors import excerpt, unknown
from rulescout.rules.kinetics.wording import AXES, SIDES
from rulescout.rules.language import DIRECTIONS, EDGE, HEALTH, Phrase
from rulescout.rules.printer import NAME_BLANKS, RESERVED, WORD

_STRING = r'"(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*"'
_NUMBER = r"[+-]?(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+)(?:\.[0-9]+)?"
_TWO_WORDS = "|".join(r"\s+".join(name.split()) + r"\b" for name in (EDGE, HEALTH))
_TOKEN = re.compile(rf"#.*|{_STRING}|{_TWO_WORDS}|{_NUMBER}|{WORD}|\{{\w+\}}|\S")
_FAR = limits.RULEBOOK_LENGTH


def _fits(value: float) -> bool:
    """Whether it is a whole number that an observation can hold."""
    return value == int(value) and -(2**31) <= value < 2**31


# What each numeric blank accepts, and how an error describes it.
_NUMBERS: dict[str, tuple[str, Callable[[float], bool]]] = {
    "whole": ("a whole number", lambda value: value >= 0 and _fits(value)),
    "count": ("a whole number above 0", lambda value: value > 0 and _fits(value)),
    "change": ("a whole number such as +1", _fits),
    "signed": ("a number such as +1", lambda value: True),
    "number": (f"a number from -{_FAR} to {_FAR}", lambda value: abs(value) <= _FAR),
    "length": (f"a number above 0, up to {_FAR}", lambda value: 0 < value <= _FAR),
    "percent": ("a number from 0 to 100", lambda value: 0 <= value <= 100),
}


def _split(text: str) -> list[str]:
    tokens = (token for token in _TOKEN.findall(text) if not token.startswith("#"))
    return [token if token.startswith('"') else " ".join(token.split()) for token in tokens]


_template = cache(_split)


class Tokens:
    """A cursor that remembers how far it ever got, and what would have let it go on."""

    def __init__(self, line: str, kinds: Collection[str] | None) -> None:
        """`kinds` are the names that may stand for a kind; None allows any."""
        self._tokens = [*_split(line), ""]
        self._kinds = kinds
        self._furthest = 0
        self._wanted: list[str] = []
        self.at = 0

    def take(self, template: str) -> Phrase | None:
        """Read what fits `template` and return what filled its blanks, or read nothing."""
        start = self.at
        names: list[str] = []
        numbers: list[float] = []
        for part in _template(template):
            blank = part.strip("{}") if len(part) > 1 and part[0] == "{" else None
            found = self._word(part) if blank is None else self._blank(blank)
            if found is None:
                self.at = start
                return None
            if blank is not None:
                (names if blank in (*NAME_BLANKS, "others") else numbers).extend(found)
        return Phrase(template, tuple(names), tuple(numbers))

    def ended(self) -> bool:
        if self._tokens[self.at]:
            self._miss("{the end of the line}")
        return not self._tokens[self.at]

    def complaint(self) -> str:
        """Why the line could not be read."""
        found = self._tokens[self._furthest]
        wanted = list(dict.fromkeys(self._wanted))
        words = [word for word in wanted if word[0].isalpha()]
        if re.fullmatch(f"{WORD}|{_STRING}", found):
            if "{a kind}" in wanted and self._kinds:
                return unknown("kind or word" if words else "kind", found.strip('"'), [*self._kinds, *words])
            if words:
                return unknown("word", found, words)
        choices = " or ".join(word[1:-1] if word[0] == "{" else f"'{word}'" for word in wanted[:6])
        return f"expected {choices}, but " + (f"found '{excerpt(found)}'" if found else "the line ends")

    def _miss(self, wanted: str) -> None:
        if self.at > self._furthest:
            self._furthest, self._wanted = self.at, []
        if self.at == self._furthest:
            self._wanted.append(wanted)

    def _accept(self, fits: bool, value: Any, wanted: str) -> list[Any] | None:
        if not fits:
            self._miss(wanted)
            return None
        self.at += 1
        return [value]

    def _word(self, word: str) -> list[Any] | None:
        return self._accept(self._tokens[self.at] == word, word, word)

    def _blank(self, blank: str) -> list[Any] | None:
        token = self._tokens[self.at]
        if blank in ("kinds", "others"):
            return self._list("kind" if blank == "kinds" else "other")
        if blank in ("direction", "axis"):
            return next(filter(None, map(self._word, AXES if blank == "axis" else DIRECTIONS)), None)
        if blank == "side":
            return next(([way] for way, words in SIDES.items() if self.take(words)), None)
        if blank in _NUMBERS:
            wanted, allows = _NUMBERS[blank]
            value = float(token.replace(",", "")) if re.fullmatch(_NUMBER, token) else math.inf
            return self._accept(math.isfinite(value) and allows(value), value, f"{{{wanted}}}")
        if token == {"other": EDGE, "resource": HEALTH}.get(blank):
            return self._word(token)
        quoted = re.fullmatch(_STRING, token)
        text = json.loads(token) if quoted else token
        fits = bool(quoted or (re.fullmatch(WORD, token) and token not in RESERVED))
        if blank in ("kind", "other"):
            return self._accept(fits and (self._kinds is None or text in self._kinds), text, "{a kind}")
        return self._accept(fits, text, f"{{a {blank}}}")

    def _list(self, blank: str) -> list[Any] | None:
        """Read "a", or "a, b or c"."""
        first = self._blank(blank)
        if first is None:
            return None
        alone, names = self.at, list(first)
        while self._word(",") and (more := self._blank(blank)):
            names += more
        if self._word("or") and (last := self._blank(blank)):
            return list(dict.fromkeys(names + last))
        self.at = alone
        return first
