"""An agent that plays from pixels, on rules that it learned by watching."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

import numpy as np

from rulescout.core.observation import Outcome
from rulescout.plan.beam import Course, Route, find_route, preferred
from rulescout.rules.kinetics.body import UNIT
from rulescout.rules.kinetics.reckoning import Reckoner
from rulescout.rules.kinetics.stage import BODY, THING_X, THING_Y, VX, VY, Stage, controls
from rulescout.rules.language import Phrase, Rule
from rulescout.rules.rulebook import Rulebook
from rulescout.vision.cast import Cast, Follower
from rulescout.vision.eyes import Eyes
from rulescout.vision.moments import CAMERA
from rulescout.vision.reading import Frame
from rulescout.vision.sheet import Sheet

# A plan should survive being off by so much in x, in x speed and in y speed, and with a weak jump.
_DOUBTS = (2, 0.3, -0.2), (-2, -0.3, 0.3)
_WEAK, _BERTH = 0.93, 8
_HOLDS, _HORIZON, _MOST_LAG = (4, 3, 5), 96, 3


class Arcade(Protocol):
    """A game that shows only pixels. Its actions are named for directions: `nil`, `left`, `right+up`."""

    @property
    def actions(self) -> Sequence[str]: ...

    @property
    def outcome(self) -> Outcome: ...

    def reset(self, level: int = 0) -> None: ...

    def step(self, action: str) -> None: ...

    def frame(self) -> Frame: ...


def _bare(rulebook: Rulebook) -> Rulebook:
    """Without the rules that only change what is shown."""
    return replace(
        rulebook, rules=tuple(r for r in rulebook.rules if not r.does("shows") and CAMERA not in r.subjects)
    )


def _wary(rulebook: Rulebook, movers: Sequence[str], berth: int) -> Rulebook:
    """Footage of good play shows few deaths, so a mover that was not seen to be harmless is taken to kill.

    With a `berth`, so is untested scenery, and so is coming within that many pixels of a killer's side.
    """
    lose, players = (Phrase("lose"),), rulebook.players
    rules = [Rule(players, "touches", (k,), lose) for _, k in rulebook.untested if berth or k in movers]
    for rule in rulebook.rules:
        sides = tuple(c._replace(word="flank") for c in rule.conditions if c.word == "side")
        if rule.trigger == "touches" and sides and rule.subjects[0] in players and rule.others[0] in movers:
            rules.append(Rule(players, "touches", rule.others, lose, sides if rule.does("sets") else ()))
    deadly = (kind for rule in (*rulebook.rules, *rules) if rule.does("lose") for kind in rule.others)
    killers = tuple(sorted(set(deadly) & set(movers)))
    for side in ("left", "right") if berth and killers else ():
        rules.append(Rule(players, "always", (), lose, (Phrase("near", (*killers, side), (berth,)),)))
    return replace(rulebook, rules=(*rulebook.rules, *rules))


def _with_jumps(rulebook: Rulebook, strength: float) -> Rulebook:
    def scaled(effect: Phrase) -> Phrase:
        leaps = effect.word in ("sets", "nears") and effect.names == ("y",) and effect.numbers[-1] < 0
        return effect._replace(numbers=tuple(n * strength for n in effect.numbers)) if leaps else effect

    rules = (replace(rule, effects=tuple(map(scaled, rule.effects))) for rule in rulebook.rules)
    return replace(rulebook, rules=tuple(rules))


class Runner:
    """Goes the way that the player went in the footage. Each `attempt` thinks a little differently."""

    def __init__(
        self,
        rulebook: Rulebook,
        sheet: Sheet,
        cast: Cast,
        heading: tuple[int, int],
        actions: Sequence[str],
        attempt: int = 0,
    ) -> None:
        self._actions = tuple(action for action in controls(rulebook) if action in actions) or (actions[0],)
        self._eyes, self._follower = Eyes(sheet, cast.screen[1]), Follower(cast)
        self._reckoner = Reckoner(rulebook, cast, self._actions)
        wariest, wary = (_wary(_bare(rulebook), cast.kinds[: cast.movers], berth) for berth in (_BERTH, 0))
        tiers = (_with_jumps(wariest, _WEAK), _DOUBTS), (wariest, ()), (wary, ())
        self._tiers = [(Stage(rules, cast, self._actions), doubts) for rules, doubts in tiers]
        finish, hold = (
            int(np.dot(np.maximum(heading, 0), cast.screen)) - cast.cell,
            _HOLDS[attempt % len(_HOLDS)],
        )
        self._course = Course(*heading, finish, cast.screen[1], hold, _HORIZON // hold, 60 + 6 * attempt)
        self._pressed = deque([0] * _MOST_LAG, maxlen=_MOST_LAG)
        """The latest first."""
        self._lags = np.zeros(_MOST_LAG)
        """How badly the presses explain the pictures, if they show so many frames late."""
        self._left = self._planned = 0

    def act(self, frame: Frame) -> str:
        moment, lag = self._follower.follow(self._eyes.see(frame)), int(self._lags.argmin())
        self._reckoner.see(moment, self._pressed[lag])
        self._lags += self._reckoner.misfits[list(self._pressed)]
        avatar = self._reckoner.stage.avatar(moment)
        if avatar < 0:
            # Out of sight it goes on, and before it is found, it is made to show itself.
            self._planned, self._left = preferred(self._actions, self._course)[0], 0
        elif self._left:
            self._left -= 1
        else:
            self._left, self._planned = self._course.hold - 1, self._plan(avatar, lag)
        self._pressed.appendleft(self._released(self._planned, avatar))
        return self._actions[self._pressed[0]]

    def _released(self, action: int, avatar: int) -> int:
        """Let go of `up` on the way down, since many games want a fresh press for each jump."""
        rest = "+".join(name for name in self._actions[action].split("+") if name != "up") or "nil"
        falling = avatar >= 0 and self._reckoner.bodies[action, avatar, VY] > UNIT
        return self._actions.index(rest) if falling and rest in self._actions else action

    def _plan(self, avatar: int, lag: int) -> int:
        """The first move of the safest plan that leads on."""
        best, order = Route(np.empty(0, np.int32), False, 0), preferred(self._actions, self._course)
        for stage, doubts in self._tiers:
            states = [self._reckoner.state(self._reckoner.held, stage)]
            model = stage.model.simulator
            for shift, haste, weight in doubts:
                states.append(states[0].copy())
                thing = stage.things(states[-1])[avatar]
                thing[THING_X] += shift
                thing[BODY][[VX, VY]] += round(haste * UNIT), round(weight * UNIT)
            for state in states:
                for late in range(lag - 1, -1, -1):
                    model.step(model.tables, state, self._pressed[late])
            route = find_route(model, states, self._course, order)
            if route.safe > best.safe or (
                route.reach > best.reach + model.cell
                if route.safe
                else len(route.actions) > len(best.actions)
            ):
                best = route
            if best.safe and best.reach >= self._course.finish:
                break
        if (
            best.safe
            and best.reach
            < np.dot(stage.things(states[0])[avatar, [THING_X, THING_Y]], self._course[:2]) + model.cell
        ):
            # No plan leads on. The rules may be wrong about how high a jump goes, so find out.
            order.sort(key=lambda action: "up" not in self._actions[action])
            best = find_route(model, states, self._course._replace(depth=self._course.depth // 2), order)
        return int(best.actions[0]) if len(best.actions) else order[0]
