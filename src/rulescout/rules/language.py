"""The rule language: its vocabulary, and the sentences made from it.

Each condition and effect is worded here once. The printer and the parser both read these tables.
"""

from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from rulescout.rules.kinetics.wording import COLLISIONS, IMPULSES, SENSES

DIRECTIONS = ("up", "left", "down", "right")
# A button may also steer by the way that the avatar faces.
STEERINGS = ("forward", "turn left", "turn right")
EDGE = "the edge"
HEALTH = "health points"

FORMATION = "sideways in formation (and {direction} at the edge)"

CONDITIONS = {
    "has": "the player has at least {whole} {resource}",
    "lacks": "the player has less than {whole} {resource}",
    "on": "it is on {kinds}",
    "off": "it is not on {kinds}",
    "heading": "it heads {direction}",
    "old": "it is {whole} ticks old",
    "some": "there is some {kinds}",
    "none": "no {kinds} is left",
    "beat": "the tick is {whole} plus a multiple of {count}",
    "late": "the tick is at least {whole}",
    "pressed": "{button} is pressed",
    "free": "it faces nothing",
    "rim": "it is all the way {direction}",
    **SENSES,
}
# Conditions that speak of the rule's subject, and so mean nothing in an ending.
ABOUT_IT = frozenset({"on", "off", "heading", "old", "free", "rim", *SENSES})

# What can become of an object's own move.
DETOURS = {
    "blocked": "is blocked",
    "reverses": "turns back",
    "turns": "turns {direction}",
    "pushed": "is pushed along",
    "carried": "is carried along",
    "jumps": "jumps to {kind}",
    "wraps": "comes back at the far side",
    "shifts": "shifts {number} right and {number} down",
    "glances": "bounces sideways",
    "rebounds": "bounces up or down",
    **COLLISIONS,
}
SHOVES = frozenset({"pushed", "carried"})

# What can happen to an object.
EVENTS = {
    "vanishes": "vanishes",
    "becomes": "becomes {kind}",
    "restarts": "goes back to its start",
    "shoots": "makes {kind} ahead",
    "emits": "makes {kind} just {side} it",
    "makes": "makes {kind}",
    "leaves": "leaves {kind} behind",
    **IMPULSES,
}
REMOVALS = frozenset({"vanishes", "becomes"})
BIRTHS = frozenset({"shoots", "emits", "makes", "leaves"})

# What can happen to the game as a whole.
CHANGES = {
    "win": "win",
    "lose": "lose",
    "clears": "every {kind} vanishes",
    "converts": "every {kind} becomes {kind}",
    "score": "score {signed}",
    "fills": "{resource} {change} up to {whole}",
    "gains": "{resource} {change}",
}
EFFECTS = DETOURS | EVENTS | CHANGES

Style = Literal["still", "button", "straight", "random", "toward", "away", "glides"]
Trigger = Literal["always", "runs into", "touches", "faces", "steps on"]
# Contacts that cannot be told from the other side.
ONE_SIDED = ("faces", "steps on")


class Phrase(NamedTuple):
    """A condition or an effect: a key of the tables above, and what fills its blanks."""

    word: str
    names: tuple[str, ...] = ()
    numbers: tuple[float, ...] = ()
    other: bool = False
    """An effect that befalls the other party to the contact, not the subject."""


class Support(NamedTuple):
    """How often a line applied while learning, and in what share of those cases it was right."""

    weight: float = 1.0
    seen: int = 0


@dataclass(frozen=True)
class Rule:
    """When an object of one of the `subjects` kinds meets one of `others`, or on every tick, things happen.

    "runs into" is tested where objects try to go, "touches" where they end up, and "faces" in the cell
    before the subject. "steps on" is tested when the avatar has stepped and nothing else has.
    """

    subjects: tuple[str, ...]
    trigger: Trigger
    others: tuple[str, ...]
    effects: tuple[Phrase, ...]
    conditions: tuple[Phrase, ...] = ()
    chance: float = 1.0
    support: Support = field(default=Support(), compare=False)

    @property
    def is_exception(self) -> bool:
        """Whether it changes its subject's own move, and so stands under that kind's motion."""
        return self.effects[0].word in DETOURS

    def does(self, *words: str) -> bool:
        return any(effect.word in words for effect in self.effects)

    def mirrored(self) -> "Rule":
        """The same contact told from the other side."""
        effects = (e if e.word in CHANGES else e._replace(other=not e.other) for e in self.effects)
        return replace(self, subjects=self.others, others=self.subjects, effects=tuple(effects))

    def party(self, effect: Phrase) -> tuple[str, ...]:
        """The kinds that `effect` befalls."""
        return self.others if effect.other else self.subjects


@dataclass(frozen=True)
class Motion:
    """How objects of some kinds move when nothing interferes."""

    kinds: tuple[str, ...]
    style: Style = "still"
    speed: float = 1.0
    """Cells a step. A step is rounded down to whole pixels."""
    period: int = 1
    delay: int = 0
    """The age at the first step; 0 stands for one period."""
    heading: str | None = None
    """Where a straight mover first goes. Without one it goes its maker's way, or any way."""
    diagonal: bool = False
    """A straight mover steps along both axes at once."""
    drop: str | None = None
    """A straight mover marches sideways with its kind. At the edge, all step this way and turn."""
    own_pace: bool = False
    """Each object keeps the period that it last showed. `period` is for those that have shown none."""
    keeps: float = 0.0
    """The chance that a random mover repeats its last direction without drawing a new one."""
    holds: int = 0
    """If set, a random mover draws a direction only once in this many ticks, counted from its first step."""
    targets: tuple[str, ...] = ()
    buttons: tuple[tuple[str, str], ...] = ()
    """Pairs of a button and a direction, or one of the STEERINGS."""
    turns_first: bool = False
    keeps_going: bool = False
    """With no direction pressed, the player's object moves the way it faces."""
    slides: bool = False
    """The avatar steps on within one tick until it is blocked, or no longer on one of the `targets`."""
    sticks: float = 0.0
    """The chance that the button before counts instead of the one pressed."""
    steered: bool = False
    """It glides, and is the player's object."""
    margins: tuple[int, ...] = (0, 0, 0)
    """The pixels of a glider's rectangle that may pass into other objects: at each side, above and below."""
    support: Support = field(default=Support(), compare=False)

    @property
    def turns(self) -> bool:
        """Whether the buttons steer it by the way that it faces."""
        return any(way in STEERINGS for _, way in self.buttons)


@dataclass(frozen=True)
class Ending:
    """The game is over once all the conditions hold."""

    outcome: Literal["win", "lose"]
    conditions: tuple[Phrase, ...]
    support: Support = field(default=Support(), compare=False)


def pixels(cells: float, cell: int) -> int:
    """A length in whole pixels, rounded toward zero."""
    return int(cells * cell * (1 + 1e-9))
