"""A Gymnasium environment as a World."""

from collections.abc import Sequence
from enum import EnumMeta
from typing import Any

from gymnasium import Env, spaces

from rulescout.core.errors import InputError, unknown
from rulescout.core.observation import ID, Observation, Outcome
from rulescout.vision.tracker import Tracker
from rulescout.worlds.gym.decoders import comes_from, decoder_for

_LEVELS = 5


def _button_names(env: Any, space: "spaces.Discrete[Any]") -> tuple[str, ...]:
    """The environment's own names, if it has one for each action."""
    inner = env.unwrapped
    numbers = range(space.start, space.start + space.n)
    names: Sequence[str] = ()
    if hasattr(inner, "get_action_meanings"):
        names = inner.get_action_meanings()
    elif isinstance(getattr(inner, "actions", None), EnumMeta):
        names = [action.name for action in inner.actions if action.value in numbers]
    fits = space == inner.action_space and len(set(names)) == len(numbers)
    return tuple(name.lower() for name in names) if fits else tuple(f"button{number}" for number in numbers)


class GymWorld:
    """A plain grid names no avatar: whoever plays finds out which object the buttons steer."""

    def __init__(self, env: Env[Any, Any]) -> None:
        if not isinstance(env.action_space, spaces.Discrete):
            raise InputError(f"the action space {env.action_space} is not supported. Supported is Discrete")
        self._env, self.decoder = env, decoder_for(env)
        self._first_action = int(env.action_space.start)
        self.actions = _button_names(env, env.action_space)
        self.levels = tuple(range(_LEVELS))
        self._tracker: Tracker
        self._seen: Observation | None = None
        # What a decoder guesses from its first sight must not depend on which level is played first.
        self.decoder(env.reset(seed=0, options={"level": 0})[0], True)

    @property
    def module(self) -> str:
        """Where the environment is defined."""
        return type(self._env.unwrapped).__module__

    @property
    def revisions(self) -> int:
        """How often play has changed the way that observations are read."""
        return getattr(self.decoder, "revisions", 0)

    def reset(self, level: int = 0, seed: int = 0) -> Observation:
        if comes_from(self._env, "minatar"):  # Its sticky button would last into the next episode.
            self._env.get_wrapper_attr("game").last_action = 0
        shown, _ = self._env.reset(seed=seed % 2**32, options={"level": level})
        return self._observe(shown, 0, 0, "running")

    def step(self, action: str) -> Observation:
        if action not in self.actions:
            raise InputError(unknown("action", action, self.actions))
        if self._seen is None:
            raise InputError("call reset before step")
        if self._seen.outcome != "running":
            return self._seen
        shown, reward, ended, cut, info = self._env.step(self._first_action + self.actions.index(action))
        won = info.get("is_success", ended and float(reward) > 0)
        outcome: Outcome = "win" if won else "lose" if ended or cut else "running"
        return self._observe(shown, self._seen.score + float(reward), self._seen.tick + 1, outcome)

    def _observe(self, shown: Any, score: float, tick: int, outcome: Outcome) -> Observation:
        picture = self.decoder(shown, not tick)
        if not tick:
            self._tracker = Tracker(self.decoder.reach, (picture.width, picture.height))
        table = self._tracker.follow(picture.rows, picture.flat)
        self._seen = Observation(
            table,
            picture.kinds,
            picture.width,
            picture.height,
            picture.cell,
            avatar=None if picture.avatar is None else int(table[picture.avatar, ID]),
            facing=picture.facing,
            resources=picture.resources,
            score=score,
            tick=tick,
            outcome=outcome,
        )
        return self._seen
