"""Single edits to a VGDL game, drawn at random, with what a true account of each must mention."""

import random
import re
import shutil
import warnings
from dataclasses import dataclass
from pathlib import Path

import rulescout
from rulescout.worlds.make import bundled, locate
from rulescout.worlds.vgdl.level import level_files

SORTS = ("effect", "score", "speed", "period", "chance", "limit", "ending", "level")


@dataclass
class Edit:
    sort: str
    said: str
    kinds: list[set[str]]
    """One of each set must be named,"""
    pattern: str = ""
    """and this must match."""


def games(paths):
    return [*(path for path in map(locate, bundled()) if path.suffix == ".txt"), *map(Path, paths)]


def copy(game, folder):
    folder.mkdir(parents=True, exist_ok=True)
    for file in (game, *level_files(game).values()):
        shutil.copyfile(file, folder / file.name)
    return folder / game.name


def quietly(path):
    with warnings.catch_warnings(action="ignore"):
        return rulescout.make(path)


def _with(line, name, value):
    line = line.split("#")[0].rstrip()
    changed, found = re.subn(rf"\b{name}=\S+", f"{name}={value}", line)
    return changed if found else f"{line} {name}={value}"


class Editor:
    def __init__(self, path, chance):
        self.path, self.chance, self.world = path, chance, quietly(path)
        self.game = self.world.layouts[self.world.levels[0]].game
        self.lines = path.read_text(encoding="utf-8").splitlines()
        self.shown = set(self.world.visible_kinds)
        self.sprites = [s for s in self.game.types.values() if s.name in self.world.visible_kinds]
        self.present = {name for level in self.world.layouts.values() for name in level.present}

    def leaves(self, *names):
        found = {m for name in names if name for m in self.game.types[name].members}
        return found & self.shown

    def put(self, number, text):
        old, self.lines[number] = self.lines[number], text
        self.path.write_text("\n".join(self.lines) + "\n", encoding="utf-8")
        return f"{' '.join(old.split())}  =>  {' '.join(text.split()) or 'removed'}"

    def rule(self, wanted=lambda rule: True):
        rule = self.chance.choice([rule for rule in self.game.rules if wanted(rule)])
        seconds = [one.second for one in self.game.rules if one.line is rule.line]
        others = self.leaves(*seconds) | ({"edge"} if None in seconds else set())
        return rule, rule.line.number - 1, [self.leaves(rule.first), others]

    def effect(self):
        rule, at, kinds = self.rule()
        how = self.chance.choice(["remove", "replace", "add"])
        if how == "remove":
            return Edit("effect", self.put(at, ""), kinds)
        effect = self.chance.choice([e for e in ("killSprite", "stepBack", "killBoth") if e != rule.name])
        if how == "replace":
            return Edit("effect", self.put(at, f"{self.lines[at].split('>')[0]}> {effect}"), kinds)
        mover = self.chance.choice([s.name for s in self.sprites if not s.values["is_static"]])
        other = self.chance.choice(sorted(self.shown - {mover, "floor"}))
        indent = re.match(r"\s*", self.lines[at])[0]
        self.put(at, f"{self.lines[at]}\n{indent}{mover} {other} > {effect}")
        return Edit("effect", f"added {mover} {other} > {effect}", [{mover}, {other}])

    def score(self):
        rule, at, kinds = self.rule()
        value = self.chance.choice([v for v in (-2, -1, 1, 2, 3, 5) if v != rule.values["scoreChange"]])
        return Edit(
            "score", self.put(at, _with(self.lines[at], "scoreChange", value)), kinds, rf"score \{value:+}"
        )

    def _parameter(self, sort, name, sprites, values, pattern=""):
        sprite = self.chance.choice(sprites)
        value = self.chance.choice([v for v in values(sprite.values[name]) if v != sprite.values[name]])
        at = sprite.line.number - 1
        made = sprite.values.get("stype", ()) if sprite.sprite_class.makes else ()
        said = self.put(at, _with(self.lines[at], name, value))
        return Edit(sort, said, [self.leaves(sprite.name, *made)], pattern.format(value))

    def _having(self, name):
        return [s for s in self.game.types.values() if s.name in self.present and name in s.values]

    def speed(self):
        movers = [s for s in self.sprites if s.values["speed"] > 0 and not s.values["is_static"]]
        return self._parameter("speed", "speed", movers, lambda v: [v / 2, min(2 * v, 1)], "moves|cell")

    def period(self):
        timed = [s for s in self._having("cooldown") if s.values["speed"] > 0 or s.sprite_class.makes]
        values = lambda v: [max(v, 1) + 1, 2 * max(v, 1), v - 1 if v > 1 else 3]  # noqa: E731
        return self._parameter("period", "cooldown", timed, values, "every|multiple|appears|tick")

    def chance_(self):
        lucky = [s for s in self._having("prob") if s.values["prob"] < 1]
        stubborn = [s for s in self._having("cons") if s.class_name == "RandomNPC"]
        if stubborn and (not lucky or self.chance.random() < 0.3):
            return self._parameter("chance", "cons", stubborn, lambda v: [v + 4, v // 3], "way|turns")
        return self._parameter("chance", "prob", lucky, lambda v: [v / 2, min(2 * v, 1)], "%|appears")

    def limit(self):
        given = [(s, n) for s in self.game.types.values() for n in ("limit", "total") if n in s.given]
        ruled = [rule for rule in self.game.rules if rule.values.get("limit")]
        if ruled and (not given or self.chance.random() < 0.5):
            rule, at, kinds = self.rule(ruled.__contains__)
            value = rule.values["limit"] + self.chance.choice([-1, 1])
            return Edit(
                "limit",
                self.put(at, _with(self.lines[at], "limit", value)),
                kinds,
                rf"\b{value}\b|no longer|now:",
            )
        sprite, name = self.chance.choice(given)
        told = "appears (more|less)" if name == "total" else r"ticks old|\b{}\b"
        return self._parameter("limit", name, [sprite], lambda v: [v + 2, max(1, v // 2)], told)

    def ending(self):
        found = [at for at, line in enumerate(self.lines) if re.match(r"\s*(\w*SpriteCounter|Timeout)", line)]
        at = self.chance.choice(found)
        ending, line = self.game.endings[found.index(at)], self.lines[at]
        counted = self.leaves(*(n for key, names in ending.values.items() if "stype" in key for n in names))
        kinds, how = [counted] if counted else [], self.chance.choice(["flip", "limit", "remove", "timeout"])
        if how == "timeout":
            limit, indent = self.chance.choice([40, 150, 600]), re.match(r"\s*", line)[0]
            self.put(at, f"{line}\n{indent}Timeout limit={limit} win=False")
            return Edit("ending", f"added Timeout limit={limit}", [], rf"\b({limit}|{limit + 1})\b")
        limit = ending.values["limit"] // 2 if ending.name == "Timeout" else ending.values["limit"] + 1
        text = {"flip": _with(line, "win", not ending.values["win"]), "limit": _with(line, "limit", limit)}
        return Edit("ending", self.put(at, text.get(how, "")), kinds, r"\b(win|won|lose|lost)\b")

    def level(self):
        number, file = self.chance.choice(list(level_files(self.path).items()))
        rows = [list(row) for row in file.read_text(encoding="utf-8").splitlines()]
        cells = [
            (y, x) for y in range(1, len(rows) - 1) for x in range(1, len(rows[y]) - 1) if rows[y][x] != "A"
        ]
        (y, x), mark = self.chance.choice(cells), self.chance.choice(sorted({rows[y][x] for y, x in cells}))
        was, now = (set(self.game.mapping.get(one, (0, []))[1]) for one in (rows[y][x], mark))
        said, rows[y][x] = f"level {number}: {rows[y][x]!r} at {x},{y} becomes {mark!r}", mark
        file.write_text("\n".join(map("".join, rows)) + "\n", encoding="utf-8")
        return Edit("level", said, [(was ^ now) & self.shown], f"level {number}")


def draw(game, sort, folder, chance: random.Random):
    """An edited copy of a game and its Edit, or None if the game has nothing of that sort to edit."""
    path = copy(game, folder)
    editor = Editor(path, chance)
    try:
        edit = getattr(editor, "chance_" if sort == "chance" else sort)()
        quietly(path).reset()
    except (IndexError, rulescout.InputError):
        return None
    return (path, edit) if all(edit.kinds) else None
