"""What experiments have shown of a GDL game. Facts and actions are KIF text.

In them `?dir` stands for any direction, and `?it` for the piece that is acted on.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import Annotated, Literal

from msgspec import Meta

IT, DIRECTION = "?it", "?dir"

Facts = tuple[str, ...]
Small = Annotated[int, Meta(ge=0, le=1000)]
Axis = Literal[0, 1]


@dataclass(frozen=True)
class Gait:
    """How a creature comes after the avatar. The pairs are for the game's two alternating phases."""

    pace: tuple[Small, Small] = (1, 1)
    axis: tuple[Axis, Axis] = (0, 0)
    """The coordinate whose gap it closes first."""
    sidesteps: bool = True
    """At a wall it tries the other coordinate."""
    solid: bool = False
    """It stops beside the avatar and strikes from there. Otherwise it strikes where it lands."""
    awake: Literal["always", "in its room", "never"] = "always"


@dataclass(frozen=True)
class Habit:
    """The gait of a kind while some facts hold."""

    kind: str
    given: Facts
    gait: Gait
    rivals: tuple[Gait, ...] = field(default=(), compare=False)
    """Near neighbours of the gait that fit the evidence as well."""


@dataclass(frozen=True)
class Amount:
    """How many points a kind or an action takes away while some facts hold."""

    source: str
    given: Facts
    points: Small


@dataclass(frozen=True)
class Shape:
    """Whom an action hits."""

    form: Literal["line", "clear line", "burst", "named", "row or column", "anywhere"]
    distance: Small = 0
    """How far ahead a burst is centred."""
    radius: Small = 0
    early: bool = False
    """It hits creatures where they stood, not where they go."""


@dataclass(frozen=True)
class Method:
    """What an action does when its needs hold. With no action, it is what reaching `target` does."""

    action: str
    needs: Facts = ()
    adds: Facts = ()
    deletes: Facts = ()
    target: str = ""
    """The piece reached, or the kind that must be next to the avatar in the action's direction."""
    heals: Small = 0
    lasts: Small = 0
    """For how many moves the timed facts among `adds` hold."""


@dataclass(frozen=True)
class Precedent:
    """Why an action gave a fact, with variables for the things that it happened to be done with."""

    action: str
    given: Facts
    gives: str
    ends: Facts = ()


@dataclass
class Lore:
    methods: list[Method] = field(default_factory=list)
    precedents: list[Precedent] = field(default_factory=list)
    habits: list[Habit] = field(default_factory=list)
    harms: list[Amount] = field(default_factory=list)
    """What threats do to the avatar."""
    blows: list[Amount] = field(default_factory=list)
    """What actions do to creatures."""
    shapes: dict[str, Shape] = field(default_factory=dict)
    trails: dict[str, Facts] = field(default_factory=dict)
    """What holds of an opened hazard for one more move after the avatar has stepped off it."""
    rousing: list[str] = field(default_factory=list)
    """The actions whose hit was seen to change a creature's mode, as by waking it."""
    recovery: Small = 0
    """The points regained in a move without harm."""
    lingers: bool | None = None
    """Whether a defeated creature stays on the board."""
    adds_up: bool | None = None
    """Whether the harms of creatures that strike together add up."""
    revives: bool = False
    """Whether a defeated creature rises again if it is hit."""
    restless: bool = True
    """Whether the phase alternates even while no creature is awake."""
    nogoods: dict[str, Small] = field(default_factory=dict)
    """Moves that went wrong against all expectation, each with its situation, and how much to shun them."""

    @property
    def aids(self) -> list[str]:
        """The flags that were seen to bear on a fight."""
        givens = [amount.given for amount in (*self.harms, *self.blows)] + [
            habit.given for habit in self.habits
        ]
        return list(dict.fromkeys(flag for given in givens for flag in given if IT not in flag))

    def terms(self) -> Iterator[str]:
        """Every fact and action in it."""
        for m in self.methods:
            yield from (*filter(None, [m.action]), *m.needs, *m.adds, *m.deletes)
        for p in self.precedents:
            yield from (p.action, *p.given, p.gives, *p.ends)
        for amount in (*self.harms, *self.blows):
            yield from (amount.source, *amount.given)
        yield from chain(self.shapes, self.rousing, *self.trails.values(), *(h.given for h in self.habits))


def amount_of(amounts: list[Amount], source: str, given: Facts, otherwise: int) -> int:
    """The amount that was seen under the most of these facts."""
    fitting = (a for a in amounts if a.source == source and set(a.given) <= set(given))
    best = max(fitting, key=lambda amount: len(amount.given), default=None)
    return best.points if best else otherwise
