"""Learning that several tests share, and small games to learn."""

from functools import cache

import rulescout


@cache
def learned(game):
    return rulescout.learn(rulescout.make(game))


def sentences(rulebook):
    """A rulebook's lines, without their supports or indents."""
    return [line.split("  [")[0].strip() for line in rulebook.lines()]


class Corridor:
    """A World in plain Python: "." is floor, "H" the hero, "l" lava, "f" the flag and "#" a wall."""

    actions = ("up", "left", "down", "right", "nil")

    def __init__(self, *pictures, deadly="l"):
        self._pictures, self._deadly, self.levels = pictures, deadly, tuple(range(len(pictures)))

    def reset(self, level=0, seed=0):
        rows = self._pictures[level].split()
        self._size = {"width": len(rows[0]), "height": len(rows)}
        self._marks = {
            (x, y): mark for y, row in enumerate(rows) for x, mark in enumerate(row) if mark != "."
        }
        self._hero = next(place for place, mark in self._marks.items() if mark == "H")
        del self._marks[self._hero]
        self._tick = 0
        return self._observe()

    def step(self, action):
        dx, dy = {"up": (0, -1), "left": (-1, 0), "down": (0, 1), "right": (1, 0), "nil": (0, 0)}[action]
        x, y = self._hero[0] + dx, self._hero[1] + dy
        if self._marks.get((x, y)) != "#" and 0 <= x < self._size["width"] and 0 <= y < self._size["height"]:
            self._hero = x, y
        self._tick += 1
        return self._observe()

    def _observe(self):
        names = {"l": "lava", "f": "flag", "#": "wall", "a": "acid"}
        objects = [
            rulescout.Object(n, names[mark], *at) for n, (at, mark) in enumerate(self._marks.items(), 1)
        ]
        under = self._marks.get(self._hero, ".")
        outcome = "lose" if under in self._deadly else "win" if under == "f" else "running"
        objects.append(rulescout.Object(0, "hero", *self._hero))
        return rulescout.Observation.of(objects, avatar=0, tick=self._tick, outcome=outcome, **self._size)
