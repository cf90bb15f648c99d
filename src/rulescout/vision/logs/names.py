"""What the files and the columns of a log are called."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from rulescout.core import limits
from rulescout.core.errors import InputError, excerpt, too_many

CSV, JSON_LINES, PARQUET = (".csv", ".tsv"), (".jsonl", ".ndjson"), (".parquet",)

REQUIRED = "tick", "kind", "x", "y"
# Each column, with the other names that it is taken under when the log lacks its own.
COLUMNS = {
    "tick": ("frame", "step", "turn", "t", "time"),
    "kind": ("type", "class", "sprite", "sprite_name", "tag", "name"),
    "x": ("pos_x", "position_x", "col", "column"),
    "y": ("pos_y", "position_y", "row"),
    "id": ("object_id", "entity_id", "instance_id", "uid"),
    "episode": ("episode_id", "run", "attempt"),
    "action": ("input", "button"),
    "score": ("points",),
    "outcome": ("result",),
    "avatar": ("is_avatar", "is_player", "player"),
    "health": ("hp",),
    "cell": ("cell_size", "tile_size"),
    **dict.fromkeys(("level", "seed", "w", "h", "width", "height", "screen_width", "screen_height"), ()),
    **dict.fromkeys(("facing", "facing_x", "facing_y", "resources"), ()),
}
_RESOURCE = re.compile(r"resources?\s*[:._]\s*([^\x00-\x1f\x7f-\x9f]+)", re.IGNORECASE)


def suffix_of(path: Path) -> str:
    """So `Log.CSV.gz` has the suffix `.csv`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def is_recording(source: object) -> bool:
    """Whether `source` names a log or a saved trace, and not a game."""
    return isinstance(source, str | os.PathLike) and suffix_of(Path(source)) in CSV + JSON_LINES + PARQUET


def candidates(header: Iterable[str], column: str) -> list[str]:
    """The titles that could be `column`: those with its own name, or else those with another of its names."""
    plain = [(title, _plain(title)) for title in header]
    others = {_plain(name) for name in COLUMNS[column]}
    own = [title for title, name in plain if name == _plain(column)]
    return own or [title for title, name in plain if name in others]


def titles_in(header: list[str], path: Path) -> dict[str, str]:
    """The title of each column that a log has. A resource's column is called `resource:NAME`."""
    if len(header) > limits.LOG_COLUMNS:
        raise InputError(too_many("columns", limits.LOG_COLUMNS), path)
    titles = {}
    for name in COLUMNS:
        if len(found := candidates(header, name)) > 1:
            cause = f"the columns {' and '.join(map(repr, found))} could each be the {name}"
            raise InputError(f"{cause}; call the right one '{name}', and only that one", path)
        if found:
            titles[name] = found[0]
    if missing := [name for name in REQUIRED if name not in titles]:
        cause = f"has no column for {' or '.join(missing)}. A log needs {', '.join(REQUIRED)}"
        raise InputError(f"{cause}; its columns are {str([*map(excerpt, header[:30])])[1:-1]}", path)
    return titles | {f"resource:{held[1]}": held[0] for held in map(_RESOURCE.fullmatch, header) if held}


def _plain(title: str) -> str:
    """So `Pos X`, `posX` and `pos.x` are all `pos_x`."""
    return re.sub(r"[\s._-]", "", title).lower()
