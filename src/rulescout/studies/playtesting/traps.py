"""Traps: moves after which the game goes on, but can no longer be won."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from rulescout.core.trace import Episode
from rulescout.rules.printer import name
from rulescout.studies.playtesting.results import Finding
from rulescout.studies.playtesting.searches import TrueLevel
from rulescout.studies.wording import at, cell_of, counted, place_of

_MOST_TRAPS, _MOST_TRIES = 3, 12


def _last_move(episode: Episode) -> str:
    """What the last move did near the player, or else where it took the player."""
    before, after = episode.observations[-2:]
    place, now = place_of(after), {thing.id: thing for thing in after.objects}
    if place is None:
        return "the player is gone"
    for thing in before.objects:
        column, row = cell_of(thing, before.cell)
        if thing.id != before.avatar and abs(column - place[0]) + abs(row - place[1]) <= 1:
            if thing.id not in now:
                return f"the {name(thing.kind)} at {at((column, row))} is gone"
            if (column, row) == place != cell_of(now[thing.id], before.cell):
                return f"{name(thing.kind)} is at {at(cell_of(now[thing.id], before.cell))}"
    return f"the player is at {at(place)}"


def fallen_into(truth: TrueLevel, episodes: Iterable[Episode]) -> Iterator[Episode]:
    """Episodes that never ended, cut back to where they can first be proved hopeless."""
    for episode in episodes:
        seed, moves = episode.seed, episode.actions
        if episode.observations[-1].outcome == "running" and truth.is_lost(seed, moves):
            cut = bisect_left(range(len(moves)), True, 1, key=lambda n: truth.is_lost(seed, moves[:n]))
            yield Episode(episode.level, seed, episode.observations[: cut + 1], moves[:cut])


def find_traps(
    candidates: Iterable[Episode], is_lost: Callable[[int, list[str]], bool] | None
) -> list[Finding]:
    """The first few that differ. Without a proof, a trap is only suspected."""
    found: dict[str, Finding] = {}
    for episode in islice(candidates, _MOST_TRIES):
        if episode.observations[-1].outcome != "running" or not episode.actions:
            continue
        move = _last_move(episode)
        if move not in found and (is_lost is None or is_lost(episode.seed, episode.actions)):
            start = "Trap: no win remains" if is_lost else "Likely trap: the learned rules leave no win"
            found[move] = Finding(
                "trap", f"{start} once {move} ({counted(len(episode.actions), 'move')})", episode
            )
        if len(found) == _MOST_TRAPS:
            break
    return list(found.values())
