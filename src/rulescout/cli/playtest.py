"""`rulescout playtest`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from rulescout.cli.options import Effort, Game, Json, Out, Overwrite, Seed, parse_levels

if TYPE_CHECKING:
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


def _show(found: "Playtest") -> None:
    from rulescout.cli.screen import out, show_table
    from rulescout.studies.playtesting.results import RATE_HEADER

    out.print("\n".join(found.lines()) + "\n")
    show_table(RATE_HEADER, found.rate_rows)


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
    from rulescout.cli.folders import claim_folder
    from rulescout.core.files import name_of
    from rulescout.core.world import check_levels
    from rulescout.studies.replays import Replay
    from rulescout.worlds.make import make

    world = make(game)
    chosen = world.levels if levels is None else parse_levels(levels)
    check_levels(world, chosen)
    folder = claim_folder(f"{name_of(game)}-playtest", out, _FILES, overwrite)
    screen.ensure_compiled()
    from rulescout.report.pages import playtest_page
    from rulescout.studies.playtesting.study import playtest

    with screen.stages() as tell:
        found = playtest(world, chosen, seed, effort, tell)
        found.game = name_of(game)
        tell("Saving")
        found.rulebook.save(folder / "game.rules")
        named = {file: finding for test in found.levels for file, finding in test.named_findings().items()}
        for file, finding in named.items():
            Replay.of(game, folder, finding.words, finding.episode).save(folder / file)
        playtest_page(found, tuple(world.actions)).save(folder / "report.html")
    if as_json:
        facts = {"game": found.game, "levels": [_level_facts(test, folder) for test in found.levels]}
        rest = {"never_needed": found.never_needed, "notes": found.notes, "seconds": round(found.seconds, 2)}
        print(json.dumps(facts | rest | {"folder": str(folder)}))
    else:
        _show(found)
        screen.out.print(f"\nSaved in {folder}: report.html, game.rules and {len(named)} replay files")
