"""Footage of the bundled platform game, made on the spot by a player who dawdles and sometimes dies."""

from collections.abc import Iterator, Sequence
from functools import cache
from random import Random

from rulescout.plan.beam import Course, find_route, preferred
from rulescout.vision.reading import Frame
from rulescout.worlds.ridge.game import NAME, RATE, Ridge

_PAUSE = 12
_LONGEST = 2400
_WHIMS = ("nil", "nil", "left", "left", "up", "left+up", "right", "right", "right")
# The player grows careless after this many ticks in each of its first attempts at a level.
_CARELESS = (150, 330)


def true_course(game: Ridge) -> Course:
    model = game.simulator()
    return Course(1, 0, model.width, model.height)


def _attempt(game: Ridge, level: int, random: Random, careless: int) -> list[str]:
    game.reset(level)
    model, course, moves = game.simulator(), true_course(game), ["nil"] * 10
    order = preferred(game.actions, course)
    for move in moves:
        game.step(move)
    while game.outcome == "running" and len(moves) < _LONGEST:
        state, planned = game.state(), [random.choice(_WHIMS)] * random.randrange(8, 28)
        for move in planned:
            model.step(model.tables, state, game.actions.index(move))
        if len(moves) > careless:
            stuck = find_route(model, [game.state()], course._replace(depth=1), order[:1]).actions.size
            planned = ["right+up" if stuck and len(moves) % 90 > 75 else "right"] * course.hold
        elif random.random() > 0.25 or not find_route(model, [state], course, order).safe:
            route = find_route(model, [game.state()], course, order).actions[:4].tolist() or order[:1]
            planned = [game.actions[action] for action in route for _ in range(course.hold)]
        for move in planned:
            if game.outcome == "running":
                game.step(move)
                moves.append(move)
    return moves


@cache
def _script(levels: tuple[int, ...], seed: int, last: int) -> list[tuple[int, list[str]]]:
    game, random = Ridge(), Random(seed)
    attempts = [(level, careless) for level in levels for careless in (*_CARELESS, _LONGEST)]
    # A start on the next level shows that the last was won.
    return [(level, _attempt(game, level, random, at)) for level, at in (*attempts, (last, 100))]


class Demonstration:
    """A source of frames, like a video."""

    name, rate, damage = NAME, RATE, ""

    def __init__(self, levels: Sequence[int] = (0, 1), seed: int = 0, last: int = 2) -> None:
        """Each of `levels` is tried until it is won. The film ends with a start on level `last`."""
        self._script = _script(tuple(levels), seed, last)

    def __iter__(self) -> Iterator[Frame]:
        game = Ridge()
        for level, moves in self._script:
            game.reset(level)
            yield from [game.blank()] * _PAUSE
            for move in moves:
                game.step(move)
                yield game.frame()
