"""What the files and the columns of a log are called."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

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
RESOURCE = re.compile(r"resources?\s*[:._]\s*([^\x00-\x1f\x7f-\x9f]+)", re.IGNORECASE)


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


def _plain(title: str) -> str:
    """So `Pos X`, `posX` and `pos.x` are all `pos_x`."""
    return re.sub(r"[\s._-]", "", title).lower()
