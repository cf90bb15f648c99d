"""A rulebook's lines, each with a move that supports it and any that contradict it."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import islice
from random import Random
from typing import NamedTuple

from rulescout.core.observation import ID, H, Observation, X
from rulescout.core.trace import Episode
from rulescout.report.film import Film
from rulescout.rules.language import Motion, Rule
from rulescout.rules.model import Model
from rulescout.rules.printer import sentence
from rulescout.rules.rulebook import Rulebook
from rulescout.studies.foresight import (
    Line,
    Moment,
    Witness,
    forecast,
    in_words,
    lines_of,
    may_apply,
    telling_first,
)

_ASKED, _DOUBTED, _SHOWN = 300, 150, 3


class Exhibit(NamedTuple):
    supports: bool
    clip: int
    caption: str
    reel: int | None
    move: int


class Row(NamedTuple):
    """A line of a rulebook, or a mined rule."""

    pieces: list[tuple[str, int | None]]
    weight: float | None
    seen: int
    exhibits: list[Exhibit]
    indented: bool = False


def exhibit(
    film: Film, supports: bool, episode: Episode, move: int, boxes: Iterable[Sequence[int]] = ()
) -> Exhibit:
    """The move that follows `move` others. `boxes` frame what matters, or else the player is framed."""
    pair = episode.observations[move : move + 2]
    marks = [list(box) for box in boxes] or [box for seen in pair for box in _avatar_box(seen)]
    caption = f"level {episode.level}, move {move + 1:,}: {episode.actions[move]}"
    return Exhibit(
        supports, film.add_close_up(pair, marks), caption, film.reel_of(episode, move + 1), move + 1
    )


def _avatar_box(seen: Observation) -> list[list[int]]:
    return (
        [] if seen.avatar is None else list(seen.table[seen.table[:, ID] == seen.avatar, X : H + 1].tolist())
    )


def _is_mistaken(model: Model, moment: Moment) -> bool:
    """Whether the rules were sure of something that did not happen, or saw nothing of one that did."""
    said, facts = forecast(model, moment), moment.facts
    return any(odds == 1 and fact not in facts for fact, odds in said.items()) or not facts <= set(said)


def _exhibits(
    film: Film, model: Model, line: Line, asked: Iterable[Sequence[Moment]], doubted: Sequence[Moment]
) -> list[Exhibit]:
    near = (
        m for some in asked for m in islice(filter(partial(may_apply, line, model.rulebook), some), _ASKED)
    )
    if isinstance(line, Motion) and line.style == "still":
        return [
            exhibit(film, True, m.episode, m.move, m.boxes(line.kinds)[:1, X : H + 1].tolist())
            for m in islice(near, 1)
        ]
    witness = Witness(model, line)
    found = [(True, moment) for moment in islice((m for m in near if witness.verdict(m) == "supports"), 1)]
    found += [
        (False, moment)
        for moment in islice((m for m in doubted if witness.verdict(m) == "contradicts"), _SHOWN)
    ]
    exhibits = []
    for supports, moment in found:
        cell, places = moment.before.cell, [place[1:] for place in witness.places(moment)]
        # Of many objects that do the same, one is enough.
        boxes = [
            (x, y, cell, cell) for x, y in places if abs(x - places[0][0]) + abs(y - places[0][1]) <= cell
        ]
        exhibits.append(exhibit(film, supports, moment.episode, moment.move, boxes))
    return exhibits


def rule_rows(film: Film, model: Model, moments: Sequence[Moment]) -> list[Row]:
    rulebook, telling = model.rulebook, telling_first(moments)
    surprises = islice((moment for moment in telling if moment.surprise), _DOUBTED)
    doubted = [moment for moment in surprises if _is_mistaken(model, moment)][: _DOUBTED // 3]
    # A plain move makes the clearest example of a motion or a bump. They are drawn from all over the run.
    plain = [moment for moment in moments if not moment.events]
    Random(0).shuffle(plain)
    rows = []
    for line in lines_of(rulebook):
        is_exception = isinstance(line, Rule) and line.is_exception
        asked = [plain, telling] if is_exception or isinstance(line, Motion) else [telling]
        rows.append(row_of(film, rulebook, line, _exhibits(film, model, line, asked, doubted)))
    return rows


def row_of(film: Film, rulebook: Rulebook, line: Line, exhibits: list[Exhibit]) -> Row:
    text = sentence(line) if isinstance(line, Rule) else in_words(line)
    weight, seen = line.support
    pieces = film.sprites.spelled(text.strip(), rulebook.kinds)
    return Row(pieces, weight if seen else None, seen, exhibits, indented=text[0] == " ")
