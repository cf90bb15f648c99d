"""What a trace's file must hold, since another program may have edited it and kernels will read it."""

import json
from typing import Any

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from rulescout.core import limits
from rulescout.core.errors import InputError, excerpt, too_many
from rulescout.core.observation import OUTCOMES

_MAY_BE_EMPTY = "action", "avatar", "id", "kind", "x", "y", "w", "h"


def check_rows(rows: Any, starts: NDArray[np.intp], due: int) -> int:
    """Check whole moments that begin at the rows `starts` with the move `due`. Returns the next one due."""
    for name in rows.column_names:
        if rows[name].null_count and name not in _MAY_BE_EMPTY:
            raise InputError(f"its column '{name}' has empty cells")
    if any(not rows[name].is_null().equals(rows["kind"].is_null()) for name in ("id", "x", "y", "w", "h")):
        raise InputError("an object lacks its id, kind, place or size")
    if np.diff(starts, append=len(rows)).max() > limits.TICK_OBJECTS:
        raise InputError(too_many("objects in one tick", limits.TICK_OBJECTS))
    for name in ("w", "h"):
        _check_range(rows, name, 0, limits.SCREEN_PIXELS)
    heads = rows.take(starts)
    _check_screens(heads)
    _check_range(heads, "tick", 0, limits.NUMBER)
    for word in heads["outcome"].combine_chunks().dictionary.to_pylist():
        if word not in OUTCOMES:
            raise InputError(f"the outcome '{excerpt(word)}' is not running, win or lose")
    for word in heads["resources"].combine_chunks().dictionary.to_pylist():
        _check_resources(word)
    if not np.isfinite(heads["score"].to_numpy()).all():
        raise InputError("a score is not a finite number")
    moves = heads["move"].to_numpy()
    follows = np.where(heads["action"].is_null().to_numpy(), 0, moves + 1)
    if (wrong := moves != np.append(due, follows[:-1])).any():
        episode = heads["episode"][int(wrong.argmax())]
        raise InputError(f"rows are missing or out of order before episode {episode}, move {moves[wrong][0]}")
    return int(follows[-1])


def _check_range(rows: Any, name: str, least: int, most: int) -> None:
    for value in pc.min_max(rows[name]).as_py().values():
        if value is not None and not least <= value <= most:
            raise InputError(f"its column '{name}' holds {value:,}, which is not from {least} to {most:,}")


def _check_screens(heads: Any) -> None:
    for name in ("width", "height", "cell"):
        _check_range(heads, name, 1, limits.SCREEN_PIXELS)
    width, height, cell = (heads[name].to_numpy().astype(np.int64) for name in ("width", "height", "cell"))
    if (-(-width // cell) * -(-height // cell)).max() > limits.SCREEN_CELLS:
        raise InputError(f"its screen {too_many('cells', limits.SCREEN_CELLS)}")


def _check_resources(word: str) -> None:
    try:
        fits = all(isinstance(n, int | float) and -(2**31) <= n < 2**31 for n in json.loads(word).values())
    except (ValueError, AttributeError, RecursionError):
        fits = False
    if not fits:
        raise InputError(f"the resources '{excerpt(word)}' are not a JSON object of amounts")
