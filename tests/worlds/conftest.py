import pytest

from rulescout.worlds.make import make


class Sketch:
    """A small game, played and drawn in ASCII.

    Each sprite's name starts with its own letter, which places it; `A` is the avatar and `w` a wall. Lines
    are separated by `; `, and rows by spaces. Cells are 10 pixels wide.
    """

    def __init__(self, folder, sprites, rules, picture, endings="", mapping="", game="", seed=0):
        names = [line.split()[0] for line in sprites.split(";")]
        letters = [f"{name[0]} > {name}" for name in names if name != "avatar"]
        sections = {
            "SpriteSet": sprites,
            "InteractionSet": rules,
            "TerminationSet": endings,
            "LevelMapping": "; ".join([*letters, mapping]),
        }
        body = "".join(f" {name}\n  {text}\n" for name, text in sections.items()).replace("; ", "\n  ")
        (folder / "game.txt").write_text(f"BasicGame square_size=10 {game}\n{body}  . >\n")
        (folder / "game_lvl0.txt").write_text(picture.replace(" ", "\n"))
        self.world = make(folder / "game.txt")
        self.seen = self.world.reset(0, seed)

    def press(self, buttons):
        for button in buttons.split():
            self.seen = self.world.step(button)
        return self

    def wait(self, ticks):
        return self.press("nil " * ticks)

    @property
    def picture(self):
        """The rows, joined by spaces. The avatar hides what it stands on, and a later kind an earlier one."""
        rows = [["."] * (self.seen.width // 10) for _ in range(self.seen.height // 10)]
        for thing in sorted(self.seen.objects, key=lambda thing: thing.id == self.seen.avatar):
            if 0 <= thing.x < self.seen.width and 0 <= thing.y < self.seen.height:
                rows[thing.y // 10][thing.x // 10] = "A" if thing.id == self.seen.avatar else thing.kind[0]
        return " ".join(map("".join, rows))

    def places(self, kind):
        return [(x, y) for name, x, y in self.world.sprites() if name == kind]


@pytest.fixture
def sketch(tmp_path):
    return lambda *parts, **named: Sketch(tmp_path, *parts, **named)
