"""What chance decides shows only over many moves: how often a kind appears, how fast it goes, and turns."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from rulescout.core.observation import ID, KIND, Observation, X, Y
from rulescout.core.vocabulary import Vocabulary
from rulescout.core.world import World
from rulescout.rules.printer import name
from rulescout.studies.comparing.forks import Script, run
from rulescout.studies.comparing.results import Change
from rulescout.studies.wording import every

# Some thirty habits are tested, so luck alone shows a change in one comparison of a thousand or fewer.
_LUCK = 3e-5
_USUAL = 0.05
_WORDS = {
    "births": "{kind} appears {more} often: {now:.3g} times in 100 ticks, was {was:.3g}",
    "pace": "{kind} moves {more}: {now:.3g} cells in 100 ticks, was {was:.3g}",
    "turns": "{kind} turns {more} often: at {now:.0f}% of its steps, was {was:.0f}%",
}

_Gaits = dict[str, Counter[tuple[int, float]]]
"""For each kind, its steps by the ticks since the one before and by their length in cells."""


class _Share(NamedTuple):
    part: float
    whole: float


def _habits(
    seen: Sequence[Observation], vocabulary: Vocabulary, gaits: _Gaits
) -> dict[tuple[str, str], _Share]:
    """An episode's share in each habit of each kind. Its steps are added to `gaits`."""
    tables = [vocabulary.translate(one).table for one in seen]
    rows, ticks = np.concatenate(tables), np.repeat(np.arange(len(seen)), list(map(len, tables)))
    order = np.argsort(rows[:, ID], kind="stable")
    rows, ticks, kinds = rows[order], ticks[order], len(vocabulary.names)
    goes_on = np.r_[False, rows[1:, ID] == rows[:-1, ID]][: len(rows)]
    steps = np.diff(rows[:, X : Y + 1], axis=0, prepend=rows[:1, X : Y + 1]) * goes_on[:, None]
    moved = steps.any(axis=1)
    movers, ways = rows[moved], np.sign(steps[moved])
    again = movers[1:, ID] == movers[:-1, ID]
    strides = (np.abs(steps[moved][1:]).sum(axis=1) / seen[0].cell).round(2)
    for kind, *step in zip(
        *(row[again].tolist() for row in (movers[1:, KIND], np.diff(ticks[moved]), strides)), strict=True
    ):
        gaits[vocabulary.names[kind]][step[0], step[1]] += 1

    def tally(table: np.ndarray, weights: np.ndarray) -> list[float]:
        return list(np.bincount(table[:, KIND], weights, kinds))

    shares = {
        "births": (tally(rows, ~goes_on & (ticks > 0)), [len(seen) - 1.0] * kinds),
        "pace": (tally(rows, np.abs(steps).sum(axis=1) / seen[0].cell), tally(rows, goes_on)),
        "turns": (tally(movers[1:], again & (ways[1:] != ways[:-1]).any(axis=1)), tally(movers[1:], again)),
    }
    return {
        (habit, kind): _Share(part, whole)
        for habit, (parts, wholes) in shares.items()
        for kind, part, whole in zip(vocabulary.names, parts, wholes, strict=True)
    }


def _luck(pairs: Sequence[tuple[_Share, _Share]]) -> float:
    """How likely luck alone is to favour one build so much. By luck, any pair could as well be swapped."""
    # What the new build has more than its share of the pair's whole would give it.
    excess = np.array(
        [new.part - (old.part + new.part) * new.whole / (old.whole + new.whole) for old, new in pairs]
    ).round(9)
    # Roots keep one long episode from outweighing the rest.
    excess = np.sign(excess) * np.sqrt(np.abs(excess))
    return float(2 * ndtr(-abs(excess.sum()) / np.sqrt(excess @ excess))) if excess.any() else 1.0


def _gait(steps: Counter[tuple[int, float]]) -> tuple[int, float] | None:
    """The least usual wait between steps, and the usual length of one."""
    waits, lengths = Counter[int](), Counter[float]()
    for (wait, length), times in steps.items():
        waits[wait] += times
        lengths[length] += times
    usual = [wait for wait, times in waits.items() if times >= _USUAL * steps.total()]
    return (min(usual), lengths.most_common(1)[0][0]) if usual else None


def _in_words(habit: str, kind: str, pairs: Sequence[tuple[_Share, _Share]], gaits: Sequence[_Gaits]) -> str:
    old, new = (_gait(own[kind]) for own in gaits)
    if habit != "births" and old and new and old != new:
        ways = [f"{length:g} cell{'s' * (length != 1)} {every(wait, 'tick')}" for wait, length in (new, old)]
        return f"{name(kind)} now moves {ways[0]}; was {ways[1]}"
    was, now = (100 * sum(p[side].part for p in pairs) / sum(p[side].whole for p in pairs) for side in (0, 1))
    return _WORDS[habit].format(kind=name(kind), more="more" if now > was else "less", now=now, was=was)


def changed_habits(builds: tuple[World, World], scripts: Iterable[Script]) -> list[Change]:
    """The changes, clearest first. Each script is played in both builds."""
    vocabulary, found, moves = Vocabulary(), defaultdict(list), 0
    gaits: list[_Gaits] = [defaultdict(Counter), defaultdict(Counter)]
    for script in scripts:
        runs = [list(run(build, script)) for build in builds]
        length = min(map(len, runs))
        old, new = (_habits(seen[:length], vocabulary, own) for seen, own in zip(runs, gaits, strict=True))
        moves += length - 1
        for key, now in new.items():
            was = old.get(key, _Share(0, now.whole * (key[0] == "births")))
            if was.whole and now.whole:
                found[key].append((was, now))
    evidence = f"Counted over {moves:,} fresh moves in each build; luck would do this with a chance of "
    return [
        Change(
            "rule",
            _in_words(habit, kind, found[habit, kind], gaits),
            f"{evidence}{luck:.0e}",
            frozenset([kind]),
        )
        for luck, (habit, kind) in sorted((_luck(pairs), key) for key, pairs in found.items())
        if luck < _LUCK
    ]
