"""Games, places, numbers and lists in words."""

from collections.abc import Sequence

from rulescout.core.observation import ID, Object, Observation


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def every(number: int, noun: str) -> str:
    return f"every {noun if number == 1 else counted(number, noun)}"


def cell_of(thing: Object, cell: int) -> tuple[int, int]:
    """The column and the row of its middle."""
    return (thing.x + thing.w // 2) // cell, (thing.y + thing.h // 2) // cell


def place_of(seen: Observation) -> tuple[int, int] | None:
    """The avatar's cell."""
    rows = [] if seen.avatar is None else seen.table[seen.table[:, ID] == seen.avatar].tolist()
    return cell_of(Object(*rows[0]), seen.cell) if rows else None


def standing(seen: Observation) -> list[str]:
    """The score, what the player has, and how the game ended."""
    held = [f"{name} {amount}" for name, amount in seen.resources.items() if amount]
    ending = {"running": [], "win": ["won"], "lose": ["lost"]}[seen.outcome]
    return [f"score {seen.score:g}", *[f"health {seen.health}"] * bool(seen.health), *held, *ending]


def status(seen: Observation) -> str:
    return "    ".join([f"move {seen.tick}", *standing(seen)])


def at(place: tuple[int, int]) -> str:
    return "column {}, row {}".format(*place)


def listing(names: Sequence[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else names[0]
