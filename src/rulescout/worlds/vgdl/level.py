"""A level: the sprites that its file places, and what can come of them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from rulescout.core import limits
from rulescout.core.errors import InputError, too_many
from rulescout.core.files import reading
from rulescout.worlds.vgdl.description import Description, Rule
from rulescout.worlds.vgdl.engine.codes import Effect
from rulescout.worlds.vgdl.syntax import read_lines

_ENDING = re.compile(r"(_lvl([0-9]{1,9})\.txt)$", re.IGNORECASE)
_WINDOW = 800  # Without square_size, Java fits the level into a window of this many pixels.


@dataclass
class Level:
    game: Description
    file: Path
    columns: int
    rows: int
    placed: list[tuple[str, int]] = field(default_factory=list)
    """Each sprite's type and cell, in order of creation."""
    unmapped: set[str] = field(default_factory=set)
    overlong: list[int] = field(default_factory=list)
    """The lines that run on past the first one's end."""

    def without_effect(self) -> list[str]:
        """The parts of the file that change nothing."""
        parts = [f"unmapped '{character}'" for character in sorted(self.unmapped)]
        parts += [f"what line {line} has past the end of line 1" for line in self.overlong[:1]]
        return [f"{part} in {self.file.name}" for part in parts]

    @property
    def cell(self) -> int:
        size: int = self.game.values["square_size"]
        return size if size > 0 else max(2, _WINDOW // max(self.columns, self.rows))

    @cached_property
    def present(self) -> set[str]:
        """The types of which a sprite can ever exist."""
        present: set[str] = set()
        fresh = {name for name, _ in self.placed}
        while fresh:
            present |= fresh
            fresh = set(self._offspring(present)) - present
        return present

    @cached_property
    def created(self) -> set[str]:
        """The types of which play can add a sprite."""
        cloned = (rule.first for rule in self.rules if rule.word.effect == Effect.CLONE)
        return set(self._offspring(self.present)).union(*map(self.covered, cloned))

    @cached_property
    def rules(self) -> list[Rule]:
        """The rules that can ever apply."""
        return list(self._rules_among(self.present))

    def covered(self, name: str | None) -> list[str]:
        """The types present that a name covers."""
        return [member for member in self.game.types[name].members if member in self.present] if name else []

    def _rules_among(self, present: set[str]) -> Iterator[Rule]:
        for rule in self.game.rules:
            if all(
                present.intersection(self.game.types[name].members)
                for name in (rule.first, rule.second)
                if name
            ):
                yield from (rule, rule.delayed) if rule.delayed else (rule,)

    def _offspring(self, present: set[str]) -> Iterator[str]:
        for sprite in self.game.types.values():
            if sprite.name in present and sprite.fault:
                raise sprite.fault
            if sprite.name in present and sprite.sprite_class.makes:
                yield from sprite.values["stype"]
        for rule in self._rules_among(present):
            for parameter in rule.word.makes:
                yield from rule.values[parameter]
            if rule.word.effect == Effect.TRANSFORM_TO_CHILD:
                yield from filter(None, children(self.game, rule))


def children(game: Description, rule: Rule) -> list[str | None]:
    """What transformToRandomChild draws from. Java includes the ancestors, even those without a class."""
    (parent,) = rule.values["stype"]
    members = (game.types[name] for name in game.types[parent].members if name != parent)
    return [sprite.name if sprite.is_leaf or not sprite.fault else None for sprite in members]


def level_files(game: Path) -> dict[int, Path]:
    """The files NAME_lvlN.txt beside a game, by N."""
    found: dict[int, Path] = {}
    with reading(game.parent):
        endings = {match for file in game.parent.iterdir() for match in _ENDING.findall(file.name)}
        # Only the file system knows whether letter case and the form of an accent make two names differ.
        for ending, number in sorted(endings):
            file = game.with_name(game.stem + ending)
            if file.exists() and not (first := found.setdefault(int(number), file)).samefile(file):
                raise InputError(f"'{first.name}' and '{file.name}' are both level {int(number)}", game)
    if not found:
        raise InputError(f"has no levels; the first is expected beside it as '{game.stem}_lvl0.txt'", game)
    return dict(sorted(found.items()))


def read_level(game: Description, file: Path) -> Level:
    lines = read_lines(file)
    while lines and not lines[-1].strip():
        lines.pop()
    if not lines or not lines[0]:
        raise InputError("the first line of a level sets its width, so it must not be empty", file, 1)
    columns = len(lines[0])
    if len(lines[0].split()) == 1 and not lines[0][0].isspace():
        # The first row draws no cell as a space, so spaces that trail every row are not cells.
        columns = min(columns, max(len(line.rstrip()) for line in lines))
    if columns * len(lines) > limits.LEVEL_CELLS:
        raise InputError(too_many("cells", limits.LEVEL_CELLS), file)
    level, has_avatar = Level(game, file, columns, len(lines)), False
    for row, text in enumerate(lines):
        if text[columns:].strip():
            level.overlong.append(row + 1)
        for column, character in enumerate(text[:columns]):
            if character not in game.mapping:
                level.unmapped.update(character.strip())
                continue
            line, names = game.mapping[character]
            for name in names:
                game.check_name(line, name)
                if fault := game.types[name].fault:
                    raise fault
                is_avatar = bool(game.types[name].sprite_class.control)
                if not (is_avatar and has_avatar):
                    level.placed.append((name, row * columns + column))
                has_avatar |= is_avatar
            if len(level.placed) > limits.LEVEL_SPRITES:
                raise InputError(too_many("sprites", limits.LEVEL_SPRITES), file, row + 1)
    if not has_avatar:
        raise InputError("has no avatar; 'A' places one unless the LevelMapping says otherwise", file)
    return level
