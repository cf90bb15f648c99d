"""Mined rules as CSV and JSON."""

import csv
import json
from pathlib import Path
from typing import Any

from rulescout.core.errors import InputError, unknown
from rulescout.core.files import replacing
from rulescout.learning.mining.mined import Mined

FORMAT = 1
_COLUMNS = "when", "then", "support", "confidence", "ticks", "frequency", "ending", "mined_format"


def facts(mined: Mined) -> dict[str, Any]:
    return {
        "mined_format": FORMAT,
        "ticks": len(mined.transactions),
        "rules": mined.records(),
        "endings": mined.termination.compressed(),
        "scenery": sorted(mined.scenery),
        "notes": list(mined.notes),
    }


def _write_json(mined: Mined, path: Path) -> None:
    path.write_text(json.dumps(facts(mined), indent=2) + "\n", encoding="utf-8", newline="\n")


def _write_csv(mined: Mined, path: Path) -> None:
    # No cell can start a formula: an item starts with a word, and any name that is not one is in quotes.
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, _COLUMNS)
        writer.writeheader()
        for record in mined.records():
            sides = {side: " and ".join(record[side]) for side in ("when", "then")}
            writer.writerow(record | sides | {"mined_format": FORMAT})


_WRITERS = {".csv": _write_csv, ".json": _write_json}


def check_format(path: Path) -> None:
    if path.suffix.lower() not in _WRITERS:
        raise InputError(f"{unknown('format', path.suffix, _WRITERS)} (formats: {', '.join(_WRITERS)})", path)


def save_mined(mined: Mined, path: Path | str) -> None:
    """Write the rules and endings to a .csv or .json file."""
    check_format(path := Path(path))
    with replacing(path) as draft:
        _WRITERS[path.suffix.lower()](mined, draft)
