"""`rulescout mine`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from rulescout.cli.options import Json, Overwrite, Report, Seed, check_free, parse_levels

if TYPE_CHECKING:
    from rulescout.core.trace import Episode
    from rulescout.learning.mining.mined import Mined

# The report takes its examples from the first so many moves. A longer trace is never in memory as a whole.
_SHOWN_MOVES = 10_000


def _share(text: str) -> object:
    return Option(min=0, max=1, metavar="SHARE", help=text)


def _show(mined: "Mined") -> None:
    from rulescout.cli.screen import out

    def table(title: str, endings: bool) -> None:
        rules = [rule for rule in mined.listed if (rule in mined.endings) == endings]
        if rules:
            out.print(f"\n{'support':>8}{'confidence':>12}{'ticks':>9}  {title}", style="dim")
        for rule in rules:
            out.print(f"{rule.support:8.4f}{rule.confidence:12.2f}{rule.hits:9,}  {rule.summary}")

    out.print(f"Mined {len(mined.transactions):,} ticks")
    table("rule", endings=False)
    table("ending", endings=True)
    closing = list(mined.notes)
    if len(short := mined.termination.compressed()) < len(mined.endings):
        closing.insert(0, f"In short: {'; '.join(short)}")
    if closing:
        out.print("\n" + "\n".join(closing))


def mine(
    game: Annotated[
        str,
        Argument(
            metavar="GAME",
            help="A bundled game such as crypt or flag, a VGDL file, gym:ID, a trace or a log.",
        ),
    ],
    then: Annotated[
        str | None,
        Option(metavar="WORDS", help="Only the rules with this effect, such as lose, win or score."),
    ] = None,
    levels: Annotated[
        str | None, Option(metavar="LIST", help="Where to play, such as 0-2 or 0,3. [default: 0-2]")
    ] = None,
    moves: Annotated[
        int | None, Option(metavar="N", min=1, help="The most random moves to make. [default: 10000]")
    ] = None,
    episodes: Annotated[
        int | None, Option(metavar="N", min=1, help="Play this many episodes in place of 10000 moves.")
    ] = None,
    seed: Seed = 0,
    support: Annotated[float, _share("The least share of all ticks in which a rule must hold.")] = 0.0005,
    confidence: Annotated[float, _share("How often a rule must be right where it applies.")] = 0.5,
    tolerance: Annotated[float, _share("How often an ending may be wrong for each time it is right.")] = 0,
    redundant: Annotated[
        bool, Option("--all", help="Keep redundant rules, and use every attribute.")
    ] = False,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="Save the rules in this .csv or .json file.")
    ] = None,
    report: Report = None,
    overwrite: Overwrite = False,
    as_json: Json = False,
) -> None:
    """Find association rules and endings, in random play or in a trace."""
    from rulescout.cli.folders import Saving, save_report
    from rulescout.cli.screen import err, progress
    from rulescout.core.files import name_of
    from rulescout.learning.mining.export import check_format, facts, save_mined
    from rulescout.studies import mining
    from rulescout.vision.logs.names import is_recording

    if out:
        check_format(out)
        check_free([out], overwrite)
    check_free([report] if report else [], overwrite)
    chosen = None if levels is None else parse_levels(levels)
    kept: list[Episode] = []
    with progress() as bars:
        task = bars.add_task("Mining", total=moves, unit="moves")

        def watch(episode: "Episode") -> None:
            if bars.tasks[0].completed < _SHOWN_MOVES:
                kept.append(episode)
            bars.advance(task, len(episode.actions))

        mined = mining.mine(
            game, chosen, moves, episodes, seed,
            support=support, confidence=confidence, then=then, tolerance=tolerance, redundant=redundant,
            watch=watch,
        )  # fmt: skip
    with Saving() as saving:
        if out:
            with saving.file(out) as path:
                save_mined(mined, path)
                err.print(f"Saved in {out}")
        if as_json:
            print(json.dumps(facts(mined)))
        else:
            _show(mined)
        from rulescout.report.tallies import mine_page

        if not kept and is_recording(game) and len(mined.transactions) <= 2 * _SHOWN_MOVES:
            from rulescout.vision.logs.reading import read_log  # Importing PyArrow is slow.

            kept = read_log(game).episodes
        save_report(mine_page(name_of(game), mined, kept), f"{name_of(game)}-mine", report, overwrite)
