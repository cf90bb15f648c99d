"""What a rulebook says of the level in view: where the avatar can go, and what should guide a search."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from rulescout.core.observation import KIND, X, Y
from rulescout.plan.guide import CARGO, DEPOT, PLACED, SOUGHT, Guide, guide
from rulescout.plan.subgoals import FATAL, Aim, Facts, Reasoner, harms
from rulescout.plan.terrain import BARRIER, Terrain, cells_of, distances, terrain
from rulescout.rules.belief import Belief
from rulescout.rules.language import DIRECTIONS, Motion, Phrase
from rulescout.rules.model import holdings
from rulescout.rules.rulebook import Rulebook

# The cost of a cell that holds something which may move off, be pushed, be broken or be crossed on a raft.
_HINDRANCE = 4


def facts_of(belief: Belief, rulebook: Rulebook) -> Facts:
    counts = np.bincount(belief.tracks[:, KIND]).tolist()
    present = frozenset(kind for kind, count in zip(belief.seen.kinds, counts, strict=False) if count)
    # What the avatar has set moving may well come to rest as it was.
    present |= {source for mover, source in rulebook.launched.items() if mover in present}
    return Facts(belief.form, present, holdings(belief.seen))


class Survey:
    def __init__(self, rulebook: Rulebook, belief: Belief) -> None:
        self.rulebook, self.facts = rulebook, facts_of(belief, rulebook)
        self._seen, self._tracks, self._avatar = belief.seen, belief.tracks, belief.avatar
        self._barriers: list[str] = []
        self.ground = self._lay_ground()

    def _places(self, kind: str) -> np.ndarray[tuple[int, ...], np.dtype[np.int32]]:
        return self._tracks[self._tracks[:, KIND] == self._seen.kinds.index(kind), X : Y + 1]

    def count(self, kind: str) -> int:
        return len(self._places(kind))

    def _yields(self, kind: str) -> bool:
        """Whether something of this kind may be out of the way by the time the avatar needs it to be."""
        if self.rulebook.motion_of[kind].style != "still" or kind in self.rulebook.shoved_by(
            *self.rulebook.kinds
        ):
            return True
        reasoner = Reasoner(self.rulebook, self.facts)
        reasoner.want(Phrase("none", (kind,)))
        return kind in reasoner.aim.sought

    def _lay_ground(self) -> Terrain:
        seen, rulebook, facts = self._seen, self.rulebook, self.facts
        costs = np.ones((max(1, -(-seen.height // seen.cell)), max(1, -(-seen.width // seen.cell))), np.int32)
        motion = rulebook.motion_of.get(facts.form or "", Motion(()))
        ways = DIRECTIONS if motion.turns else {way for _, way in motion.buttons}
        ground = terrain(costs, seen.cell, sum(1 << DIRECTIONS.index(way) for way in ways))
        for kind, rule in harms(rulebook, facts.form, "blocked", *FATAL):
            met = [facts.meet(condition) for condition in rule.conditions]
            # What roams is for the search to dodge; only what lies still, or falls, shapes a path.
            lies = rulebook.motion_of[kind].style == "still" or (
                rule.does("blocked") and kind in rulebook.predictable
            )
            if kind in facts.present and False not in met and lies:
                firm = None not in met and not self._yields(kind)
                self._barriers += [kind] * firm
                cells = cells_of(ground, self._places(kind))
                ground.costs[cells] = np.maximum(ground.costs[cells], BARRIER if firm else _HINDRANCE)
        jumps = [
            (start, end)
            for kind, rule in harms(rulebook, facts.form, "jumps")
            for effect in rule.effects
            if effect.word == "jumps"
            for start in cells_of(ground, self._places(kind))
            for end in cells_of(ground, self._places(effect.names[0]))
        ]
        return ground._replace(jumps=np.array(jumps, np.int32).reshape(-1, 2))

    @cached_property
    def distances(self) -> dict[str, int]:
        """From the avatar to the nearest object of each kind."""
        if self._avatar < 0:
            return {}
        places = self._tracks[:, X : Y + 1]
        nearest = np.full(len(self._seen.kinds), np.iinfo(np.int32).max, np.int32)
        np.minimum.at(nearest, self._tracks[:, KIND], distances(self.ground, places[self._avatar], places))
        return dict(zip(self._seen.kinds, nearest.tolist(), strict=True))

    def reaches_rim(self, way: str) -> bool:
        """Whether the avatar could get as far in a direction as the screen goes."""
        cell, ground = self._seen.cell, self.ground
        cells = np.indices((ground.columns, ground.rows), np.int32).transpose(1, 2, 0) * cell
        rim = {"up": cells[:, 0], "left": cells[0], "down": cells[:, -1], "right": cells[-1]}[way]
        lengths = distances(ground, self._tracks[self._avatar, X : Y + 1], rim)
        return bool((lengths + ground.costs[cells_of(ground, rim)] < BARRIER).any())

    def reachable(self, kind: str) -> bool:
        return self.distances.get(kind, BARRIER) < BARRIER

    def aim(self, goal: Rulebook) -> Aim | None:
        """What to do next to win by the rules of `goal`, or None if they show no way."""
        reasoner = Reasoner(goal, self.facts)
        if not reasoner.win():
            return None
        aim = reasoner.aim
        if aim.touched and not any(map(self.reachable, aim.sought)):
            opener = Reasoner(goal, self.facts)
            opened = [opener.overcome(kind) for kind in self._barriers if self.reachable(kind)]
            if any(opened) and opener.aim.sought:
                opener.aim.steps += aim.steps
                opener.aim.reasons |= aim.reasons
                opener.aim.worth |= aim.worth
                return opener.aim
        if not aim.sought:
            # Nothing is to be done but wait, so make use of the time.
            earner = Reasoner(goal, self.facts)
            earner.profit()
            aim.sought, aim.waits = earner.aim.sought, True
        return aim

    def guide(self, aim: Aim, actions: Sequence[str], fear: float = 1, earning: bool = False) -> Guide:
        """`fear` is how much progress the making of one deadly chaser undoes. `earning` plays for points."""
        rulebook = self.rulebook
        placed = rulebook.shoved_by(*rulebook.players, *rulebook.tools_of(*rulebook.players))
        roles = {
            SOUGHT: aim.sought,
            CARGO: aim.cargo,
            DEPOT: aim.depots,
            PLACED: {*placed, *rulebook.launched.values()},
        }
        deadly = (kind for kind, _ in harms(rulebook, self.facts.form, *FATAL))
        hunters = {kind: -fear for kind in deadly if rulebook.motion_of[kind].style == "toward" and aim.worth}
        if earning:
            return guide(self._seen.kinds, self.ground, {}, roles, greed=0, stake=1)
        if aim.waits:
            used = rulebook.buttons_of(self.facts.form or "")
            idle = next((at for at, button in enumerate(actions) if button not in used), -1)
            return guide(self._seen.kinds, self.ground, {}, roles, greed=12, idle=idle)
        return guide(self._seen.kinds, self.ground, hunters | aim.worth, roles, greed=1)

    @cached_property
    def calm(self) -> bool:
        """Whether nothing here, or yet to be made here, is left to chance."""
        rulebook, kinds = self.rulebook, set(self.facts.present)
        for _ in rulebook.kinds:
            rules = [rule for rule in rulebook.rules if kinds & set(rule.subjects)]
            kinds |= {name for rule in rules for effect in rule.effects for name in effect.names}
        roaming = kinds & set(rulebook.kinds) - set(rulebook.predictable)
        jumps = [(rule, e.names[0]) for rule in rulebook.rules for e in rule.effects if e.word == "jumps"]
        lottery = any(self.count(kind) > 1 + (kind in rule.others) for rule, kind in jumps)
        lottery |= any(motion.sticks for motion in rulebook.motions)
        return not (
            roaming
            or lottery
            or any(rule.chance < 1 for rule in rulebook.rules if kinds & set(rule.subjects))
        )
