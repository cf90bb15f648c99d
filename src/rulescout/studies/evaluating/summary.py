"""The results of `eval` as tables, for the screen and the page alike."""

from collections.abc import Sequence
from statistics import mean, median
from typing import TYPE_CHECKING

from rulescout.studies.evaluating.points import formula_one
from rulescout.studies.standard import interval

if TYPE_CHECKING:
    from rulescout.studies.evaluating.results import Result

HEADER = ("game", "won", "rate (95%)", "score", "ms/move", "learn s", "moves", "1st win", "lines")


def _middle(values: Sequence[float | None], form: str) -> str:
    """The median, where None stands for never."""
    value = median(float("inf") if value is None else value for value in values)
    return "-" if value == float("inf") else format(value, form)


def summary_row(name: str, results: Sequence["Result"]) -> list[str]:
    """Under HEADER."""
    wins, lessons = sum(r.won for r in results), list({(r.game, r.run): r for r in results}.values())
    return [
        name,
        f"{wins}/{len(results)}",
        "{:.2f} ({:.2f}-{:.2f})".format(wins / len(results), *interval(wins, len(results))),
        f"{mean(r.score for r in results):.1f}",
        f"{max(r.ms_per_move for r in results):.1f}",
        _middle([r.learn_seconds for r in lessons], ".1f"),
        _middle([r.learn_moves for r in lessons], ",.0f"),
        _middle([r.moves_to_first_win for r in lessons], ",.0f"),
        _middle([r.rulebook_lines for r in lessons], ".0f"),
    ]


def by_game(results: Sequence["Result"]) -> list[tuple[str, Sequence["Result"]]]:
    """Each game's results, and then all of them if there are several games."""
    games = dict.fromkeys(result.game for result in results)
    groups: list[tuple[str, Sequence[Result]]] = [(g, [r for r in results if r.game == g]) for g in games]
    return groups + [("all", results)] * (len(groups) > 1)


def causes_table(results: Sequence["Result"]) -> tuple[list[str], list[list[str]]]:
    """Why games were lost: the header and the rows."""
    rows = dict.fromkeys((r.game, r.cause, str(r.diagnosis)) for r in results if r.cause)
    return ["lost", "what failed", "evidence"], [list(row) for row in rows]


def points_table(results: Sequence["Result"]) -> tuple[list[str], list[list[str]]]:
    """The header and the rows."""
    agents, points = list(dict.fromkeys(result.agent for result in results)), formula_one(results)
    rows = [[game, *(str(won.get(agent, "-")) for agent in agents)] for game, won in points.items()]
    rows.append(["all", *(str(sum(won.get(agent, 0) for won in points.values())) for agent in agents)])
    return ["game", *agents], rows
