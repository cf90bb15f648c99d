"""`rulescout playtest`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from rulescout.cli.options import Effort, Game, Json, Out, Overwrite, Seed, parse_levels

if TYPE_CHECKING:
    from rulescout.cli.folders import Saving
    from rulescout.studies.playtesting.results import LevelTest, Playtest

_FILES = "report.html", "game.rules", "level*.replay"


def _level_facts(test: "LevelTest", folder: Path) -> dict[str, Any]:
    return {
        "level": test.level,
        "verdict": test.verdict,
        "actions": test.win.actions if test.win else None,
        "seed": test.win.seed if test.win else None,
        "shortest_possible": test.is_shortest,
        "cause": test.cause,
        "proof": test.proof,
        "win_rates": {player: rate._asdict() for player, rate in test.rates.items()},
        "deaths": [{"column": x, "row": y, "count": count} for (x, y), count in test.deaths.most_common()],
        "findings": [
            {"sort": finding.sort, "words": finding.words, "replay": str(folder / file)}
            for file, finding in test.named_findings().items()
        ],
    }


def _facts(found: "Playtest", folder: Path) -> dict[str, Any]:
    return {
        "game": found.game,
        "levels": [_level_facts(test, folder) for test in found.levels],
        "never_needed": found.never_needed,
        "notes": found.notes,
        "seconds": round(found.seconds, 2),
        "folder": str(folder),
    }


def _save(found: "Playtest", game: str, actions: tuple[str, ...], saving: "Saving") -> None:
    from rulescout.report.pages import playtest_page
    from rulescout.studies.replays import Replay

    with saving.file("game.rules") as path:
        found.rulebook.save(path)
    for test in found.levels:
        for name, finding in test.named_findings().items():
            with saving.file(name) as path:
                Replay.of(game, saving.folder, finding.words, finding.episode).save(path)
    with saving.file("report.html") as path:
        playtest_page(found, actions).save(path)


def _show(found: "Playtest", saving: "Saving") -> None:
    from rulescout.cli.screen import out, show_table
    from rulescout.studies.playtesting.results import RATE_HEADER

    out.print("\n".join(found.lines()) + "\n")
    show_table(RATE_HEADER, found.rate_rows)
    named = sorted((name for name in saving.names if name in _FILES), key=_FILES.index)
    replays = f"{len(saving.names) - len(named)} replay files"
    out.print(f"\nSaved in {saving.folder}: {' and '.join(filter(None, [', '.join(named), replays]))}")


def playtest(
    game: Game,
    levels: Annotated[
        str | None, Option(metavar="LIST", help="Which to test, such as 0-2 or 0,3. [default: all]")
    ] = None,
    seed: Seed = 0,
    effort: Effort = 1,
    out: Out = None,
    overwrite: Overwrite = False,
    as_json: Json = False,
) -> None:
    """Say of each level whether it can be won, and find its traps, score loops and deadly places."""
    from rulescout.cli import screen
    from rulescout.cli.folders import Saving, claim_folder
    from rulescout.core.files import name_of
    from rulescout.core.world import check_levels
    from rulescout.worlds.make import make

    world = make(game)
    chosen = world.levels if levels is None else parse_levels(levels)
    check_levels(world, chosen)
    folder = claim_folder(f"{name_of(game)}-playtest", out, _FILES, overwrite)
    screen.ensure_compiled()
    from rulescout.studies.playtesting.study import playtest

    with Saving(folder) as saving:
        with screen.stages() as tell:
            found = playtest(world, chosen, seed, effort, tell)
            found.game = name_of(game)
            tell("Saving")
            _save(found, game, tuple(world.actions), saving)
        if as_json:
            print(json.dumps(_facts(found, folder)))
        else:
            _show(found, saving)
