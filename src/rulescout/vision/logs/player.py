"""What a log says of the player: which object it is, what it holds, and what was pressed."""

import json
import warnings
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulescout.core.trace import Episode
from rulescout.vision.avatar import obedience
from rulescout.vision.logs.clock import Moments, extremes, shared
from rulescout.vision.logs.table import BLANK, Indices, Reals, Table, printable, whole

IDLE = "nil"
_YES, _NO = {"1", "1.0", "true", "yes", "y", "x"}, {"0", "0.0", "false", "no", "n"}
_FACINGS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0), "none": (0, 0)}
_CLEARLY = 5  # In nats.


def marked_rows(table: Table, moments: Moments) -> NDArray[np.bool_]:
    """The rows that the avatar column points to. It holds a flag, or else the avatar's id or kind."""
    column = table["avatar"]
    words = [word.lower() for word in column.words]
    least, greatest = extremes(column.codes.astype(float), moments.starts)
    flagged = np.array([word in _YES for word in [*words, ""]])[column.codes]
    if set(words) <= _YES | _NO and (least < greatest).any():
        twice = np.add.reduceat(flagged.astype(int), moments.starts) > 1
        table.refuse(flagged & twice[moments.owners], f"{column.title!r} marks several objects in this tick")
        return flagged
    named = np.maximum.reduceat(column.codes, moments.starts)[moments.owners]
    for name in ("id", "kind"):
        codes = {_name(word): code for code, word in enumerate(table[name].words)}
        meant = np.array([codes.get(_name(word), BLANK - 1) for word in [*column.words, ""]])
        if (marked := meant[named] == table[name].codes).any():
            return np.asarray(marked)
    return np.zeros(len(table), bool)


def _name(word: str) -> str:
    """A column with blanks in it is often saved as floats."""
    return word.removesuffix(".0")


def actions_of(table: Table, moments: Moments) -> list[str]:
    """What was pressed at each moment."""
    column = table["action"]
    codes = shared(table, "action", np.where(column.codes == BLANK, np.nan, column.codes), moments.starts)
    words = table.meanings("action", printable, IDLE)
    return [words[code] for code in np.nan_to_num(codes, nan=BLANK).astype(int).tolist()]


def with_actions(table: Table, episodes: list[Episode], pressed: list[list[str]]) -> list[Episode]:
    """A tick's action is the one that follows it, unless the moves show that it is the one that led to it."""
    following = [replace(episode, actions=own[:-1]) for episode, own in zip(episodes, pressed, strict=True)]
    leading = [replace(episode, actions=own[1:]) for episode, own in zip(episodes, pressed, strict=True)]
    if "action" in table and obedience(leading) > max(obedience(following), 0) + _CLEARLY:
        warnings.warn(f"{table.path}: each action is read as the one that led to its tick", stacklevel=2)
        return leading
    return following


def belongings(table: Table, moments: Moments, avatars: Indices) -> list[dict[str, Any]]:
    """For each moment, the player's part of its observation. `avatars` gives its row, or -1."""

    def own(values: Reals) -> Reals:
        """Where other objects have values of their own, the avatar's counts. A blank is no change."""
        least, greatest = extremes(values, moments.starts)
        found = np.where(avatars >= 0, values[avatars], np.nan) if (least < greatest).any() else least
        given = ~np.isnan(found)
        given[[episode.start for episode in moments.episodes]] = True
        return np.nan_to_num(found[np.maximum.accumulate(np.where(given, np.arange(len(found)), 0))])

    def amounts(name: str) -> list[int]:
        return list(own(table.numbers(name, whole)).astype(int).tolist())

    def meant(name: str, meanings: list[Any]) -> list[Any]:
        codes = own(np.where(table[name].codes == BLANK, np.nan, table[name].codes + 1))
        return [meanings[code - 1] for code in codes.astype(int).tolist()]

    signs = (np.sign(own(table.numbers(name))).astype(int).tolist() for name in ("facing_x", "facing_y"))
    facings = list(zip(*signs, strict=True))
    if "facing" in table:
        facings = meant("facing", table.meanings("facing", _facing, (0, 0)))
    held = [dict(found) for found in meant("resources", table.meanings("resources", _holdings, {}))]
    for resource, name in table.resources.items():
        for holdings, amount in zip(held, amounts(name), strict=True):
            holdings[resource] = amount
    columns = zip(own(table.numbers("score")).tolist(), amounts("health"), facings, held, strict=True)
    return [dict(zip(("score", "health", "facing", "resources"), values, strict=True)) for values in columns]


def _facing(word: str) -> tuple[int, int]:
    if word.lower() not in _FACINGS:
        raise ValueError("is not up, down, left or right")
    return _FACINGS[word.lower()]


def _holdings(word: str) -> dict[str, int]:
    try:
        return {
            printable(name): int(whole(str(amount)))
            for name, amount in json.loads(word).items()
            if amount is not None
        }
    except (ValueError, AttributeError, RecursionError):
        raise ValueError('is not a JSON object of amounts, such as {"key": 1}') from None
