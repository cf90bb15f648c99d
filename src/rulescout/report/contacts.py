"""The table of what happens when one kind touches another."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice, pairwise
from typing import Literal, NamedTuple

import numpy as np

from rulescout.core.observation import KIND, H, Observation, W, X, Y
from rulescout.core.trace import Episode
from rulescout.rules.language import EDGE, Rule
from rulescout.rules.printer import conditions, name, sentence
from rulescout.rules.rulebook import Rulebook
from rulescout.studies.comparing.topics import contact_topic, powers, topics_of
from rulescout.vision.moments import CAMERA

# So many moves are looked through for what met what, or so many pairs of objects.
_MOST_MOVES, _MOST_PAIRS = 12_000, 200_000_000


class Cell(NamedTuple):
    sort: Literal["kills", "blocks", "acts", "nothing", "untested", "apart"]
    lines: Sequence[tuple[str, str]] = ()
    """What happens, and on what condition."""


class Contacts(NamedTuple):
    columns: list[str]
    rows: dict[str, list[Cell]]


def _note(before: Observation, after: Observation, movers: set[str], met: set[frozenset[str]]) -> int:
    """Add the kinds that moved or appeared, and what they ended up on. Returns the pairs tried."""
    table, kinds = after.table, after.kinds
    if table.shape == before.table.shape:
        fresh = np.flatnonzero((table != before.table).any(axis=1))
        known = set(map(bytes, before.table[fresh]))
    else:
        fresh, known = np.arange(len(table)), set(map(bytes, before.table))
    rows = [row for row in fresh.tolist() if bytes(table[row]) not in known]
    own = table[rows, None, :]
    across = (own[..., X] < table[:, X] + table[:, W]) & (table[:, X] < own[..., X] + own[..., W])
    over = across & (own[..., Y] < table[:, Y] + table[:, H]) & (table[:, Y] < own[..., Y] + own[..., H])
    over[range(len(rows)), rows] = False
    ones, others = np.nonzero(over)
    movers.update(kinds[kind] for kind in set(own[:, 0, KIND].tolist()))
    pairs = set(zip(own[ones, 0, KIND].tolist(), table[others, KIND].tolist(), strict=True))
    met.update(frozenset((kinds[one], kinds[other])) for one, other in pairs)
    return int(over.size)


def _line(rule: Rule) -> tuple[str, str]:
    effects = sentence(replace(rule, conditions=()))
    start = f"{name(rule.others[0])}: "
    effects = effects[effects.index(start) + len(start) :]
    if rule.is_exception:
        effects = f"{name(rule.subjects[0])} {effects.removeprefix('it ')}"
    return effects, conditions(rule.conditions)


def contacts_of(rulebook: Rulebook, episodes: Iterable[Episode]) -> Contacts:
    """A row for each kind that moves or appears. Two that do neither cannot come to meet."""
    movers = {kind for kind, motion in rulebook.motion_of.items() if motion.style != "still"}
    movers |= set(rulebook.shoved_by(*rulebook.kinds))
    met: set[frozenset[str]] = set()
    tried = 0
    for before, after in islice((pair for e in episodes for pair in pairwise(e.observations)), _MOST_MOVES):
        if (tried := tried + _note(before, after, movers, met)) > _MOST_PAIRS:
            break
    topics, players = topics_of(rulebook), rulebook.players
    untested = set(map(frozenset, rulebook.untested))

    def cell(one: str, other: str) -> Cell:
        rules = [rule for rule in topics.get(contact_topic(one, other), ()) if isinstance(rule, Rule)]
        if rules:
            does = {
                verb for _, verb, _ in powers((replace(r, conditions=(), chance=1) for r in rules), players)
            }
            only_blocks = all(rule.does("blocked") for rule in rules)
            return Cell(
                "kills" if "kills" in does else "blocks" if only_blocks else "acts", list(map(_line, rules))
            )
        if {one, other} <= set(players):
            return Cell("apart")
        pair = frozenset((one, other))
        return Cell("nothing" if pair in met and pair not in untested else "untested")

    columns = sorted(
        (kind for kind in rulebook.kinds if kind != CAMERA or not rulebook.kinetic),
        key=lambda kind: kind not in players,
    )
    edged = any(EDGE in rule.others for rule in rulebook.rules)
    columns += [EDGE] * edged
    return Contacts(
        columns, {one: [cell(one, other) for other in columns] for one in columns if one in movers}
    )
