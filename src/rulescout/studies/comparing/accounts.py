"""Forks in words, straight from what was seen. No rulebook is needed, so nothing is beyond its language."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeVar

from rulescout.core.observation import Object, Observation
from rulescout.rules.language import DIRECTIONS, EDGE
from rulescout.rules.model import holdings
from rulescout.rules.printer import either, name
from rulescout.rules.tracks import FACINGS
from rulescout.studies.comparing.forks import Fork
from rulescout.studies.wording import at, cell_of, counted, listing

Shared = TypeVar("Shared", str, tuple[str, str])

_ENDS = {"win": "the game is won", "lose": "the game is lost", "running": "the game goes on"}
_FACINGS = {step: DIRECTIONS[way] for step, way in FACINGS.items()}
# A kind that covers this much of a level is the floor, and is touched by everything.
_FLOOR = 0.75


def _step(then: Object, now: Object | None, cell: int) -> str:
    if now is None:
        return "vanishes"
    if now.kind != then.kind:
        return f"becomes {name(now.kind)}"
    ways = ((now.x - then.x, "right", "left"), (now.y - then.y, "down", "up"))
    steps = [f"{abs(far) / cell:.3g} {on if far > 0 else back}" for far, on, back in ways if far]
    return f"moves {' and '.join(steps)}" if steps else "stays" if now == then else "changes size"


class _Side(NamedTuple):
    """One build's last move."""

    before: Observation
    after: Observation

    def fates(self) -> dict[tuple[object, ...], Object | None]:
        """What became of each object, by what and where it was, since ids may differ between builds."""
        now = {thing.id: thing for thing in self.after.objects}
        return {thing[1:]: now.get(thing.id) for thing in self.before.objects}

    def born(self) -> list[Object]:
        old = {thing.id for thing in self.before.objects}
        return [thing for thing in self.after.objects if thing.id not in old]

    def totals(self) -> dict[str, str]:
        had, has = holdings(self.before), holdings(self.after)
        totals = {"score": f"score {self.after.score - self.before.score:+g}"}
        totals |= {f"held {n}": f"{name(n)} {has.get(n, 0) - had.get(n, 0):+}" for n in had | has}
        facing = f"the player faces {_FACINGS.get(self.after.facing, 'no way')}"
        return totals | {"outcome": _ENDS[self.after.outcome], "facing": facing}


def _overlap(one: Object, other: Object) -> bool:
    return -other.w < other.x - one.x < one.w and -other.h < other.y - one.y < one.h


class Account:
    """What differs at one fork."""

    def __init__(self, fork: Fork) -> None:
        self.fork, self._sides = fork, [_Side(*episode.observations[-2:]) for episode in fork.episodes]
        self._before, fates = self._sides[0].before, [side.fates() for side in self._sides]
        self.said: tuple[list[str], list[str]] = [], []
        self._actors: list[Object] = []
        for thing in self._before.objects:
            ends = [own.get(thing[1:]) for own in fates]
            if len({end and end[1:] for end in ends}) > 1:
                self._actors += [thing, *filter(None, ends)]
                self._say(f"{name(thing.kind)} {_step(thing, end, self._before.cell)}" for end in ends)
        fated = {thing.kind for thing in self._actors}
        births = [Counter(thing[1:] for thing in side.born()) for side in self._sides]
        extra = births[0] - births[1], births[1] - births[0]
        self.born = {thing[0] for own in extra for thing in own} - fated
        """The kinds that differ only in what appeared."""
        for kind in dict.fromkeys(thing[0] for own in extra for thing in own):
            places = [[Object(0, *thing) for thing in own if thing[0] == kind] for own in extra]
            self._actors += [thing for own in places for thing in own]
            self._say(
                f"{name(kind)} appears at {at(cell_of(own[0], self._before.cell))}"
                if own
                else f"no {name(kind)} appears"
                for own in places
            )
        old, new = (side.totals() for side in self._sides)
        for total in old | new:
            both = [own.get(total, f"{name(total.removeprefix('held '))} +0") for own in (old, new)]
            if both[0] != both[1] and (total != "facing" or not self.said[0]):
                self._say(both)

    def _say(self, phrases: Iterable[str]) -> None:
        for said, phrase in zip(self.said, phrases, strict=True):
            said.append(phrase)

    @property
    def words(self) -> str:
        was, now = (", ".join(list(dict.fromkeys(said))[:4]) for said in self.said)
        return f"now {now}; was {was}" if was else "the two look different"

    @property
    def evidence(self) -> str:
        script = self.fork.script
        return f"Level {script.level}, seed {script.seed}, move {len(script.actions)}: {self.words}"

    def _movers(self) -> list[Object]:
        """With no object that fares differently, whatever vanished in this move, or else the player."""
        fates = self._sides[0].fates()
        gone = [thing for thing in self._before.objects if fates[thing[1:]] is None]
        return (
            self._actors
            or gone[:3]
            or [t for seen in self._sides[0] for t in seen.objects if t.id == seen.avatar]
        )

    def meetings(self) -> set[tuple[str, str]]:
        """The pairs of kinds that may have met where the builds differ."""
        seen, areas = self._before, Counter[str]()
        for thing in seen.objects:
            areas[thing.kind] += thing.w * thing.h
        # The two builds may number their objects differently, so an actor is known by what and where it is.
        actors, floor = self._movers(), _FLOOR * seen.width * seen.height
        things = {
            t[1:]: t for side in self._sides for one in side for t in one.objects if areas[t.kind] < floor
        }
        places = {actor[1:] for actor in actors}
        pairs = set()
        for actor in actors:
            pairs |= {
                (actor.kind, t.kind)
                for t in things.values()
                if _overlap(actor, t) and (t.kind != actor.kind or t[1:] not in places)
            }
            if not (0 <= actor.x <= seen.width - actor.w and 0 <= actor.y <= seen.height - actor.h):
                pairs.add((actor.kind, EDGE))
        return pairs

    def tolls(self) -> set[str]:
        """How many are left of each kind that became fewer in this move."""
        before, after = (Counter(thing.kind for thing in seen.objects) for seen in self._sides[0])
        return {
            f"{after[kind] or 'no'} {name(kind)} is left" for kind in before if after[kind] < before[kind]
        }


def _common(sets: Sequence[set[Shared]]) -> list[Shared]:
    """What the most of them hold, if that is most of them."""
    tally = Counter(one for own in sets for one in own)
    least = max(len(sets) // 2 + 1, *tally.values(), 0)
    return sorted(one for one, times in tally.items() if times >= least)


def usual_meetings(accounts: Sequence[Account]) -> list[tuple[str, str]]:
    return _common([account.meetings() for account in accounts])


def summed_up(accounts: Sequence[Account]) -> str:
    """What several forks of one sort have in common."""
    first, moves = accounts[0], {len(account.fork.script.actions) for account in accounts}
    if first.fork.subjects == {("outcome", "")}:
        tolls = _common([account.tolls() for account in accounts])
        when = f"when {listing(tolls)}" if tolls else f"at move {min(moves)}" + " or later" * (len(moves) > 1)
        return f"{when}: {first.words}"
    if pairs := usual_meetings(accounts):
        others = [other for one, other in pairs if one == pairs[0][0]]
        first = next(account for account in accounts if pairs[0] in account.meetings())
        return f"when {name(pairs[0][0])} meets {either(others)}: {first.words}"
    return f"at move {min(moves)}: {first.words}" if len(moves) == 1 < len(accounts) else first.words


def layout_in_words(old: Observation, new: Observation) -> list[str]:
    """How two starts of a level differ."""
    sizes = [f"{seen.width // seen.cell} by {seen.height // seen.cell}" for seen in (new, old)]
    words = [f"it is {sizes[0]} cells, was {sizes[1]}"] if sizes[0] != sizes[1] else []
    was, now = (Counter((t.kind, cell_of(t, seen.cell)) for t in seen.objects) for seen in (old, new))
    for kind in dict.fromkeys(kind for kind, _ in (was - now) + (now - was)):
        gone, come = ([cell for k, cell in own.elements() if k == kind] for own in (was - now, now - was))
        if len(gone) == len(come) == 1:
            words.append(f"{name(kind)} has moved from {at(gone[0])} to {at(come[0])}")
            continue
        for cells, verb in ((gone, "removed"), (come, "added")):
            if cells:
                which = (
                    f"{name(kind)} at {at(cells[0])} is"
                    if len(cells) == 1
                    else f"{name(kind)} in {len(cells)} cells is"
                )
                words.append(f"{which} {verb}")
    had, has = holdings(old), holdings(new)
    words += [
        f"the player starts with {has.get(n, 0)} {name(n)}, was {had.get(n, 0)}"
        for n in had | has
        if had.get(n, 0) != has.get(n, 0)
    ]
    if old.cell != new.cell:
        words.append(f"a cell is {counted(new.cell, 'pixel')} wide, was {old.cell}")
    return words or ["its start differs in the size, the exact place or the facing of something"]
