"""Edited copies of the bundled games, and a small game to playtest."""

import warnings
from pathlib import Path

import rulescout
from rulescout.worlds.make import BUNDLED

YARD = """BasicGame square_size=10
  SpriteSet
    flag  > Immovable
    spike > Immovable
    bell  > Immovable
    gem   > Immovable
    crate > Passive
    hero  > MovingAvatar
  LevelMapping
    f > flag
    x > spike
    b > bell
    g > gem
    c > crate
    A > hero
  InteractionSet
    hero wall  > stepBack
    hero bell  > stepBack scoreChange=1
    crate hero > bounceForward
    crate wall flag > undoAll
    hero spike > killSprite
    gem hero   > killSprite scoreChange=2
    flag hero  > killSprite
  TerminationSet
    SpriteCounter stype=flag win=True
    SpriteCounter stype=hero win=False
"""


def write(folder, text, levels, edits=()):
    """A game from its text and its levels, whose rows are parted by spaces or line ends."""
    folder.mkdir(exist_ok=True)
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    (folder / "game.txt").write_text(text, encoding="utf-8")
    for number, picture in enumerate(levels):
        (folder / f"game_lvl{number}.txt").write_text("\n".join(picture.split()), encoding="utf-8")
    return folder / "game.txt"


def yard(folder, *levels, edits=()):
    return opened(write(folder, YARD, levels, edits))


def bundled(folder, game, *edits, levels=None):
    levels = levels or [(BUNDLED / f"{game}_lvl0.txt").read_text()]
    return opened(write(folder, (BUNDLED / f"{game}.txt").read_text(), levels, edits))


def opened(path):
    with warnings.catch_warnings(action="ignore"):  # A dot is unmapped, and so is empty floor.
        return rulescout.make(path)


class BlackBox:
    """A game with no true model, and if there is an `offset`, with other luck under each seed."""

    def __init__(self, world, offset=0):
        self._world, self._offset = world, offset
        self.actions, self.levels, self.step = world.actions, world.levels, world.step

    def reset(self, level=0, seed=0):
        return self._world.reset(level, seed + self._offset)


def copy_of_crypt(old="", new="", levels=5):
    Path("mine.txt").write_text((BUNDLED / "crypt.txt").read_text().replace(old, new))
    for level in range(levels):
        Path(f"mine_lvl{level}.txt").write_text((BUNDLED / f"crypt_lvl{level}.txt").read_text())
    return "mine.txt"
