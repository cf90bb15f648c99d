"""What can be said of one tick, and how it is worded."""

from enum import IntEnum, auto
from typing import Any, NamedTuple

from rulescout.rules.printer import name


class Attribute(IntEnum):
    """In the order in which a rule names them. Those up to `APPEARS` may have several values in one tick."""

    ABOVE = 0
    LEFT = auto()
    BELOW = auto()
    RIGHT = auto()
    TOUCHES = auto()
    COLLISION = auto()
    BECOMES = auto()
    VANISHES = auto()
    APPEARS = auto()
    FACING = auto()
    ACTION = auto()
    POSITION = auto()
    TICK = auto()
    SCORE = auto()
    MOVE_X = auto()
    MOVE_Y = auto()
    STAYS = auto()
    GONE = auto()
    RESOURCE_CHANGE = auto()
    SCORE_CHANGE = auto()
    RESULT = auto()
    # Only endings speak of these.
    NONE_LEFT = auto()
    SOME = auto()
    HOLDS = auto()
    LACKS = auto()
    LATE = auto()
    RICH = auto()


SIDES = Attribute.ABOVE, Attribute.LEFT, Attribute.BELOW, Attribute.RIGHT
CONTACTS = Attribute.TOUCHES, Attribute.COLLISION
MOVES = Attribute.MOVE_X, Attribute.MOVE_Y, Attribute.STAYS
CONDITIONS = *SIDES, *CONTACTS, Attribute.FACING, Attribute.ACTION
EFFECTS = (
    *MOVES, Attribute.GONE, Attribute.BECOMES, Attribute.VANISHES, Attribute.APPEARS,
    Attribute.RESOURCE_CHANGE, Attribute.SCORE_CHANGE, Attribute.RESULT,
)  # fmt: skip

_WORDS = {
    Attribute.ABOVE: "{} is above",
    Attribute.LEFT: "{} is to the left",
    Attribute.BELOW: "{} is below",
    Attribute.RIGHT: "{} is to the right",
    Attribute.TOUCHES: "player touches {}",
    Attribute.COLLISION: "{} touches {}",
    Attribute.BECOMES: "player becomes {}",
    Attribute.VANISHES: "{} vanishes",
    Attribute.APPEARS: "{} appears",
    Attribute.FACING: "player faces {}",
    Attribute.ACTION: "{} is pressed",
    Attribute.POSITION: "player is at {},{}",
    Attribute.TICK: "tick is {}",
    Attribute.SCORE: "score is {:g}",
    Attribute.STAYS: "player stays",
    Attribute.GONE: "player is gone",
    Attribute.RESOURCE_CHANGE: "{} {:+}",
    Attribute.SCORE_CHANGE: "score {:+g}",
    Attribute.NONE_LEFT: "no {} is left",
    Attribute.SOME: "there is some {}",
    Attribute.HOLDS: "{} is at least {}",
    Attribute.LACKS: "{} is less than {}",
    Attribute.LATE: "tick is at least {}",
    Attribute.RICH: "score is at least {:g}",
}
_WAYS = {Attribute.MOVE_X: ("left", "right"), Attribute.MOVE_Y: ("up", "down")}


class Item(NamedTuple):
    """Sides, facing and position are from before the tick; all else is what it did or left."""

    attribute: Attribute
    values: tuple[Any, ...] = ()

    @property
    def kinds(self) -> tuple[str, ...]:
        """The kinds of object that it speaks of."""
        named = self.attribute <= Attribute.APPEARS or self.attribute in (Attribute.NONE_LEFT, Attribute.SOME)
        return self.values if named else ()

    def __str__(self) -> str:
        if self.attribute == Attribute.RESULT:
            return str(self.values[0])
        if self.attribute in _WAYS:
            cells = self.values[0]
            far = "" if abs(cells) == 1 else f" {abs(cells):g} cells"
            return f"player moves {_WAYS[self.attribute][cells > 0]}{far}"
        return _WORDS[self.attribute].format(*(name(v) if isinstance(v, str) else v for v in self.values))


def item(attribute: Attribute, *values: Any) -> Item:
    return Item(attribute, values)


STAYS, GONE = item(Attribute.STAYS), item(Attribute.GONE)
RUNS, WINS, LOSES = (item(Attribute.RESULT, outcome) for outcome in ("running", "win", "lose"))
