"""The part of a rulebook that evidence is read through."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from rulescout.learning.places import Roles
from rulescout.learning.tally import Records
from rulescout.rules.compiler import Compiled, mask
from rulescout.rules.layout import MOST_KINDS
from rulescout.rules.rulebook import Rulebook


class Lens:
    """Two lenses are equal if they read all evidence alike, so that it need not be read again."""

    def __init__(
        self,
        rulebook: Rulebook,
        kinds: Sequence[str],
        actions: Sequence[str],
        forms: Iterable[str],
        appeared: int,
        vanished: int,
    ) -> None:
        self._compiling = rulebook, kinds, actions
        self._breeds: dict[int, Records] = {}
        moving = {kind: motion for kind, motion in rulebook.motion_of.items() if motion.style != "still"}
        loads = {kind: set(shoved) for kind in kinds if (shoved := rulebook.shoved_by(kind))}
        lively = mask([*moving, *forms, *(kind for shoved in loads.values() for kind in shoved)], kinds)
        walls, obstacles = np.zeros((2, MOST_KINDS), np.int64)
        for rule in (rule for rule in rulebook.rules if rule.does("blocked")):
            others = mask(rule.others, kinds)
            for subject in map(kinds.index, rule.subjects):
                walls[subject] |= 0 if rule.conditions else others & ~lively
                obstacles[subject] |= others
        fires = np.zeros(len(actions), np.int64)
        for rule in (rule for rule in rulebook.rules if rule.trigger == "always"):
            shot = mask([effect.names[0] for effect in rule.effects if effect.word == "shoots"], kinds)
            fires[[actions.index(c.names[0]) for c in rule.conditions if c.word == "pressed"]] |= shot
        # What the avatar makes by no button is more likely a misreading than a shot.
        fired = tuple(rule for rule in rulebook.rules if any(c.word == "pressed" for c in rule.conditions))
        shots = mask(Rulebook(rules=fired).made_by(*forms), kinds)
        self.roles = Roles(lively | appeared, shots, appeared & vanished, walls, obstacles, fires)
        # Whatever steps in an unknown direction is read alike, whether it wanders, chases or flees.
        gaits = {
            kind: replace(
                motion,
                kinds=(),
                keeps=0,
                holds=0,
                sticks=0,
                targets=motion.targets * motion.slides,
                style=style,
            )
            for kind, motion in moving.items()
            for style in [motion.style if motion.style in ("button", "straight") else "random"]
        }
        wraps = rulebook.wrapping
        self._reading = self.roles[:3], [masks.tolist() for masks in self.roles[3:]], gaits, loads, wraps

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Lens) and self._reading == other._reading

    def breeds(self, cell: int) -> Records:
        if cell not in self._breeds:
            self._breeds[cell] = Compiled(*self._compiling, cell).book["breeds"][0]
        return self._breeds[cell]
