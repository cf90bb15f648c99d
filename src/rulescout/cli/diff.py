"""`rulescout diff`."""

import json
import sys
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from rulescout.cli.options import Effort, Json, Seed, parse_levels

if TYPE_CHECKING:
    from rulescout.studies.comparing.results import Change


def _facts(change: "Change") -> dict[str, Any]:
    facts = {
        "sort": change.sort,
        "words": change.words,
        "evidence": change.evidence,
        "kinds": sorted(change.kinds),
    }
    shown = change.episodes[0] if change.episodes else None
    return facts | {key: getattr(shown, key, None) for key in ("level", "seed", "actions")}


def diff(
    old: Annotated[str, Argument(metavar="OLD", help="A game, or a .rules file.")],
    new: Annotated[str, Argument(metavar="NEW", help="Another of the same sort.")],
    levels: Annotated[
        str | None, Option(metavar="LIST", help="Where to play, such as 0-2 or 0,3. [default: all]")
    ] = None,
    seed: Seed = 0,
    effort: Effort = 1,
    as_json: Json = False,
) -> None:
    """Say what changed between two builds or two rulebooks. The exit status is 1 if something did."""
    from rulescout.cli.screen import ensure_compiled, out, stages
    from rulescout.core.world import check_shows_objects
    from rulescout.studies.comparing.study import diff, is_rulebook
    from rulescout.worlds.make import make

    chosen = None if levels is None else parse_levels(levels)
    if is_rulebook(old) or is_rulebook(new):
        found = diff(old, new, chosen)
    else:
        builds = make(old), make(new)  # Bad input should fail before the wait for the compiler.
        for build in builds:
            check_shows_objects(build)
        ensure_compiled()
        with stages() as tell:
            found = diff(*builds, chosen, seed, effort, tell)
    if as_json:
        rest = {"notes": found.notes, "moves": found.moves, "seconds": round(found.seconds, 2)}
        print(json.dumps({"changes": list(map(_facts, found.changes))} | rest))
    else:
        out.print(str(found))
    sys.exit(1 if found.changes else 0)
