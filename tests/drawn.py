"""Learned worlds drawn in ASCII: a character is the first letter of a kind, and a capital is the avatar."""

from rulescout.core.observation import KIND, OUTCOMES, Object, Observation, X, Y
from rulescout.core.simulator import header_of
from rulescout.core.vocabulary import Vocabulary
from rulescout.rules.belief import Belief
from rulescout.rules.model import Model
from rulescout.rules.parser import parse

BUTTONS = ("up", "left", "down", "right", "use", "nil")
HERO = "hero moves one cell in the direction pressed (up, left, down, right)\n"
CELL = 10


def observe(rulebook, picture, **rest):
    rows, kinds = picture.split(), {kind[0]: kind for kind in rulebook.kinds}
    marks = [(mark, x, y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark != "."]
    objects = [
        Object(n, kinds[m.lower()], x * CELL, y * CELL, CELL, CELL) for n, (m, x, y) in enumerate(marks)
    ]
    avatar = next((n for n, (mark, _, _) in enumerate(marks) if mark.isupper()), None)
    size = {"width": len(rows[0]) * CELL, "height": len(rows) * CELL, "cell": CELL}
    return Vocabulary(rulebook.kinds).translate(Observation.of(objects, avatar=avatar, **size, **rest))


class Imagined:
    """A rulebook's own idea of a level."""

    def __init__(self, rules, picture, seed=0, **rest):
        self.rulebook = parse(rules) if isinstance(rules, str) else rules
        self.seen = observe(self.rulebook, picture, **rest)
        self.model, self.belief = Model(self.rulebook, BUTTONS), Belief(self.seen)
        self.state = self.belief.state(self.model)
        self.simulator = self.model.simulator
        header_of(self.state).random = seed << 32

    def press(self, buttons):
        for button in buttons.split():
            self.simulator.step(self.simulator.tables, self.state, BUTTONS.index(button))
        return self

    @property
    def picture(self):
        """The rows, joined by spaces. The player hides whatever it stands on."""
        grid = [["."] * (self.seen.width // CELL) for _ in range(self.seen.height // CELL)]
        for kind, x, y in self.model.tracks(self.state)[:, KIND : Y + 1].tolist():
            name = self.seen.kinds[kind]
            if not grid[y // CELL][x // CELL].isupper():
                grid[y // CELL][x // CELL] = name[0].upper() if name in self.rulebook.players else name[0]
        return " ".join(map("".join, grid))

    def places(self, kind):
        tracks = self.model.tracks(self.state)
        return sorted(map(tuple, tracks[tracks[:, KIND] == self.seen.kinds.index(kind), X : Y + 1].tolist()))

    @property
    def outcome(self):
        return OUTCOMES[header_of(self.state).outcome]

    @property
    def score(self):
        return header_of(self.state).score
