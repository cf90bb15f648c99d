"""The paper's second experiment: how many attempts it takes to finish a level."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

import numpy as np

from rulescout.agents.arcade import Arcade, Runner
from rulescout.core.observation import RUNNING, WIN
from rulescout.core.simulator import header_of
from rulescout.plan.beam import find_route, preferred
from rulescout.studies.video.demonstration import true_course
from rulescout.studies.video.watching import Watched
from rulescout.worlds.ridge.game import Ridge

LONGEST_ATTEMPT = 3000
MOST_PLANNED, MOST_BLIND = 10, 20_000
_HOLD, _CELL = 8, 16
_RATE, _DISCOUNT, _EXPLORING, _DEATH = 0.5, 0.9, 0.02, -100.0


class Attempts(NamedTuple):
    """For each agent, the attempt that first finished the level, or None if none did."""

    level: int
    learned: int | None
    true: int | None
    model_free: int | None

    @property
    def verdict(self) -> str:
        learned, true = (n or f"over {MOST_PLANNED}" for n in (self.learned, self.true))
        blind = f"{self.model_free:,}" if self.model_free else f"over {MOST_BLIND:,}"
        agents = f"{learned} on these rules, {true} on the true engine, {blind} model-free"
        return f"Attempts to finish unseen level {self.level}: {agents}"


def _first_win(attempt: Callable[[int], bool], most: int) -> int | None:
    return next((number + 1 for number in range(most) if attempt(number)), None)


def attempt_by_rules(watched: Watched, game: Arcade, level: int, number: int = 0) -> bool:
    """One attempt by an agent that sees only pixels and has only what it learned from the footage."""
    runner = Runner(watched.rulebook, watched.sheet, watched.cast, watched.heading, game.actions, number)
    game.reset(level)
    for _ in range(LONGEST_ATTEMPT):
        if game.outcome != "running":
            break
        game.step(runner.act(game.frame()))
    return game.outcome == "win"


def _by_true_engine(game: Ridge, level: int, number: int) -> bool:
    game.reset(level)
    model, course = game.simulator(), true_course(game)
    course = course._replace(width=course.width * (number + 1))
    for _ in range(LONGEST_ATTEMPT // course.hold):
        if game.outcome == "running":
            route = find_route(model, [game.state()], course, preferred(game.actions, course)).actions
            for _ in range(course.hold):
                game.step(game.actions[route[0] if len(route) else 0])
    return game.outcome == "win"


def _by_q_learning(game: Ridge, level: int, seed: int) -> int | None:
    """Q-learning on the hero's true cell and direction, paid for progress. It replays attempts backward."""
    game.reset(level)
    model, start, random = game.simulator(), game.state(), Random(seed)
    rows, nothing = np.empty((model.most, 3), np.int32), np.zeros(len(model.kinds), np.bool_)
    values: dict[tuple[int, ...], list[float]] = {}

    def attempt(_: int) -> bool:
        state, steps, x, y = start.copy(), list[tuple[list[float], int, float, list[float]]](), 0, 0
        board, now = header_of(state), values.setdefault((), [0.0] * len(model.actions))
        while board.outcome == RUNNING and len(steps) < LONGEST_ATTEMPT // _HOLD:
            action = max(range(len(now)), key=lambda a: (now[a], random.random()))
            action = random.randrange(len(now)) if random.random() < _EXPLORING else action
            for _ in range(_HOLD):
                model.step(model.tables, state, action)
            model.objects(model.tables, state, nothing, rows)
            dx, dy, (x, y) = rows[0, 1] - x, rows[0, 2] - y, rows[0, 1:].tolist()
            then = values.setdefault((x // _CELL, y // _CELL, np.sign(dx), np.sign(dy)), [0.0] * len(now))
            steps.append((now, action, float(dx) - 1, then))
            now = then
        for number, (before, action, reward, after) in enumerate(reversed(steps)):
            worth = reward + (_DISCOUNT * max(after) if number or board.outcome == RUNNING else _DEATH)
            before[action] += _RATE * (worth - before[action])
        return board.outcome == WIN

    return _first_win(attempt, MOST_BLIND)


def count_attempts(watched: Watched, level: int, seed: int = 0) -> Attempts:
    game = Ridge()
    return Attempts(
        level,
        _first_win(lambda number: attempt_by_rules(watched, game, level, number), MOST_PLANNED),
        _first_win(lambda number: _by_true_engine(game, level, number), MOST_PLANNED),
        _by_q_learning(game, level, seed),
    )
