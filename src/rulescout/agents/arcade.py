"""An agent that plays from pixels, on rules that it learned by watching."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

import numpy as np

from rulescout.core.kernel import Words
from rulescout.core.observation import Outcome
from rulescout.plan.beam import Course, find_route, preferred
from rulescout.rules.kinetics.body import UNIT
from rulescout.rules.kinetics.reckoning import Reckoner
from rulescout.rules.kinetics.stage import BODY, THING_X, VX, VY, Stage, controls
from rulescout.rules.language import Phrase, Rule
from rulescout.rules.rulebook import Rulebook
from rulescout.vision.cast import Cast, Follower
from rulescout.vision.eyes import Eyes
from rulescout.vision.moments import CAMERA, Moment
from rulescout.vision.reading import Frame
from rulescout.vision.sheet import Sheet

# Pixels, and pixels a tick, by which the plan should survive being off.
_DOUBTS = (2, 0.3), (-2, -0.3)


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


def _wary(rulebook: Rulebook, movers: Sequence[str]) -> Rulebook:
    """Footage of good play shows few deaths, so whatever was not seen to be harmless is taken to kill."""
    lose, players = (Phrase("lose"),), rulebook.players
    rules = [Rule(players, "touches", (kind,), lose) for _, kind in rulebook.untested]
    for rule in rulebook.rules:
        sides = tuple(c._replace(word="flank") for c in rule.conditions if c.word == "side")
        if rule.trigger == "touches" and sides and rule.subjects[0] in players and rule.others[0] in movers:
            rules.append(Rule(players, "touches", rule.others, lose, sides if rule.does("sets") else ()))
    return replace(rulebook, rules=(*rulebook.rules, *rules))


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
        wary, plain = (
            Stage(_bare(r), cast, self._actions)
            for r in (_wary(rulebook, cast.kinds[: cast.movers]), rulebook)
        )
        self._tiers = (wary, _DOUBTS), (wary, ()), (plain, ())
        finish = int(np.dot(np.maximum(heading, 0), cast.screen)) - cast.cell
        self._course = Course(
            *heading, finish, cast.screen[1], hold=(4, 3, 5, 2)[attempt % 4], width=72 + 12 * attempt
        )
        self._course = self._course._replace(depth=96 // self._course.hold)
        self._action: int | None = None
        self._left = self._planned = 0

    def act(self, frame: Frame) -> str:
        moment = self._follower.follow(self._eyes.see(frame))
        self._reckoner.see(moment, self._action)
        avatar = self._reckoner.stage.avatar(moment)
        if not self._left and avatar >= 0:
            self._left, self._planned = self._course.hold, self._plan(avatar)
        self._left = max(0, self._left - 1)
        if avatar < 0:
            # Out of sight it goes on as it was, and before it is found, it is made to show itself.
            self._planned = self._planned or preferred(self._actions, self._course)[0]
        self._action = self._least(self._planned, moment, avatar)
        return self._actions[self._action]

    def _least(self, action: int, moment: Moment, avatar: int) -> int:
        """Let go of `up` when it is of no use, since many games want a fresh press for each jump."""
        names, bodies = set(self._actions[action].split("+")), self._reckoner.bodies[:, avatar]
        for other, name in enumerate(self._actions if avatar >= 0 else ()):
            fewer = set(name.split("+")) - {"nil"} == names - {"up"}
            falling = (
                self._action is not None and "up" in self._actions[self._action] and bodies[action, VY] >= 0
            )
            if fewer and (falling or (bodies[other] == bodies[action]).all()):
                return other
        return action

    def _plan(self, avatar: int) -> int:
        best: Words = np.zeros(1, np.int32)
        for stage, doubts in self._tiers:
            states = [self._reckoner.state(self._reckoner.held, stage)]
            for shift, haste in doubts:
                states.append(states[0].copy())
                thing = stage.things(states[-1])[avatar]
                thing[THING_X] += shift
                thing[BODY][VX] += round(haste * UNIT)
            route = find_route(
                stage.model.simulator, states, self._course, preferred(self._actions, self._course)
            )
            if route.safe:
                return int(route.actions[0])
            best = max(best, route.actions, key=len)
        return int(best[0])
