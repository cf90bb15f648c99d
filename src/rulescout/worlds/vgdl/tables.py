"""Writing a level as the tables and the first state that the engine runs."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np

from rulescout.core import limits
from rulescout.core.errors import InputError, too_many
from rulescout.core.kernel import Words, record, words
from rulescout.worlds.vgdl.description import Ending, Rule, SpriteType, Values
from rulescout.worlds.vgdl.engine import records
from rulescout.worlds.vgdl.engine.codes import BUTTONS, NIL, Behaviour, Effect
from rulescout.worlds.vgdl.engine.records import GAME, NO_KIND, SPRITE, STATE
from rulescout.worlds.vgdl.engine.tick import populate
from rulescout.worlds.vgdl.level import Level, children
from rulescout.worlds.vgdl.tiles import tile_cells
from rulescout.worlds.vgdl.vocabulary import MAYBE_NAME, NAME

_FOOT_REACH = 3
_ROUTE_BYTES = 2**24
_ANY_NUMBER = 2**31 - 1
_RESOURCE_PARAMETERS = ("resource", "heldResource", "ammo")


@cache
def _field(parameter: str) -> str:
    return re.sub("[A-Z]", lambda capital: "_" + capital[0].lower(), parameter)


def _fill(target: np.void, **fields: Any) -> None:
    for name, value in fields.items():
        target[name] = value


def _fill_parameters(target: np.void, values: Values) -> None:
    """Store each number or flag in the field named after it, where there is one."""
    for parameter, value in values.items():
        if isinstance(value, int | float) and _field(parameter) in (target.dtype.names or ()):
            target[_field(parameter)] = value


def _resource_of(sprite: SpriteType) -> str | None:
    """The resource that collecting a sprite gives."""
    return (*sprite.values["resource_name"], sprite.name)[0] if "resource_name" in sprite.values else None


class Tables:
    """A level, ready to run: `words` for the kernels, and `start`, the used part of its first state."""

    def __init__(self, level: Level, actions: Sequence[str]) -> None:
        self.level = level
        self._types = level.game.types
        self._index = {name: index for index, name in enumerate(self._types)}
        self._tiles = tile_cells(level)
        self._lists: list[int] = []
        contacts, edges, timed = self._ordered_rules()
        self._rules = contacts + edges + timed
        named = dict.fromkeys(name for rule in contacts for name in (rule.first, rule.second))
        self._bits = {name: place % 64 for place, name in enumerate(named)}
        self.resources = self._resources()
        self._check(len(self._rules), limits.VGDL_RULES, "rules, counting repeats")
        self._check(len(self.resources), limits.VGDL_RESOURCES, "resources")

        self.stride = words(SPRITE) - limits.VGDL_RESOURCES + len(self.resources)
        self.stride += self.stride % 2
        self.tile_count = sum(map(len, self._tiles.values()))
        cells = level.columns * level.rows
        routes = words(GAME) + self.tile_count * self.stride + len(self._tiles) * cells
        route_count = min(cells, _ROUTE_BYTES // cells) if self._needs_routes() else 0
        route_stride = 2 + cells // 4
        self.words = np.zeros(routes + route_count * route_stride, np.int32)
        self._game = self.words[: words(GAME)].view(GAME)[0]

        _fill(
            self._game,
            cell=level.cell,
            per_cell=-(-(2**40) // level.cell),
            columns=level.columns,
            rows=level.rows,
        )
        _fill(
            self._game, width=level.columns * level.cell, height=level.rows * level.cell, stride=self.stride
        )
        _fill(self._game, routes=routes, route_count=route_count, route_stride=route_stride)
        _fill(self._game, edge_rules=len(contacts), timer_rules=len(contacts) + len(edges))
        _fill(
            self._game,
            resources=len(self.resources),
            tile_count=self.tile_count,
            bit_count=min(len(named), 64),
        )
        _fill(self._game, action_count=len(actions), ending_count=len(level.game.endings))
        self._game["buttons"] = [BUTTONS.index(action) for action in actions] + [NIL] * (6 - len(actions))
        self._write_kinds()
        self._write_tiles()
        self._write_obstacles()
        for rule, target in zip(self._rules, self._game["rules"], strict=False):
            self._write_rule(rule, target)
        for ending, target in zip(level.game.endings, self._game["endings"], strict=False):
            self._write_ending(ending, target)
        self._check(len(self._lists), limits.VGDL_MENTIONS, "references to sprites")
        self._game["lists"][: len(self._lists)] = self._lists
        self.start = self._first_state()

    def _check(self, count: int, limit: int, what: str) -> None:
        if count > limit:
            raise InputError(too_many(what, limit), self.level.file)

    def _ordered_rules(self) -> tuple[list[Rule], list[Rule], list[Rule]]:
        """The rules for contacts, the edge and timers, each in the order in which Java runs them."""
        rules = self.level.rules
        pairs: dict[tuple[str | None, str | None], list[Rule]] = {}
        for rule in rules:
            if rule.trigger in ("contact", "edge"):
                pairs.setdefault((rule.first, rule.second), []).extend([rule] * rule.values.get("repeat", 1))
        contacts = [rule for group in pairs.values() for rule in group if rule.trigger == "contact"]
        edges = [rule for rule in rules if rule.trigger == "edge"]
        self._check(
            sum(len(pairs[rule.first, None]) for rule in edges), limits.VGDL_RULES, "rules for the edge"
        )
        # Each line for the edge runs all of its type's lines.
        edges = [rule for line in edges for rule in pairs[line.first, None]]
        return contacts, edges, [rule for rule in rules if rule.trigger in ("time", "delay")]

    def _resources(self) -> list[str]:
        present = [sprite for sprite in self._types.values() if sprite.name in self.level.present]
        holders = [*(sprite.values for sprite in present), *(rule.values for rule in self.level.rules)]
        named = [name for values in holders for key in _RESOURCE_PARAMETERS for name in values.get(key, ())]
        return list(dict.fromkeys([*filter(None, map(_resource_of, present)), *named]))

    def _needs_routes(self) -> bool:
        behaviours = {self._types[name].sprite_class.behaviour for name in self.level.present}
        return bool(behaviours & {Behaviour.FOLLOW_PATH, Behaviour.HUNT})

    def _span(self, numbers: Iterable[int]) -> tuple[int, int]:
        start = len(self._lists)
        self._lists += numbers
        return start, len(self._lists)

    def _kinds(self, names: Iterable[str | None]) -> tuple[int, int]:
        return self._span(self._kind(name) for name in names)

    def _kind(self, name: str | None) -> int:
        return self._index[name] if name else NO_KIND

    def _write_kinds(self) -> None:
        level, kinds = self.level, self._game["kinds"]
        for index, sprite in enumerate(self._types.values()):
            _fill(kinds[index], index=index, members=self._kinds(level.covered(sprite.name)))
            if sprite.name in level.present:
                self._write_kind(sprite, kinds[index])
            resource = _resource_of(sprite)
            if sprite.class_name == "Resource" and resource in self.resources:
                self._game["caps"][self.resources.index(resource)] = sprite.values["limit"]
        present = [name for name in self._types if name in level.present]
        slotted = [name for name in present if name not in self._tiles or name in level.created]
        turns = [
            name
            for name in level.game.order
            if name in slotted and not self._types[name].sprite_class.control
        ]
        colliding = [name for name in slotted if kinds[self._index[name]]["bits"]]
        _fill(
            self._game,
            present=self._kinds(present),
            turns=self._kinds(turns[::-1]),
            colliding=self._kinds(colliding),
        )

    def _write_kind(self, sprite: SpriteType, kind: np.void) -> None:
        values, sort, cell = sprite.values, sprite.sprite_class, self.level.cell
        _fill(kind, epsilon=-1, max_distance=-1, ammo_cost=1)
        _fill_parameters(kind, values)
        groups = {
            bit for name, bit in self._bits.items() if name and sprite.name in self._types[name].members
        }
        resource = _resource_of(sprite)
        # In Java, any class with a single `stype` serves as a portal.
        leads_on = sort.defaults.get("stype") in (NAME, MAYBE_NAME) and "stype" in sprite.given
        kind["spawn_dx"], kind["spawn_dy"] = values.get("spawnorientation", (0, 0))
        _fill(
            kind,
            behaviour=sort.behaviour,
            control=sort.control,
            buttons=sum(1 << BUTTONS.index(button) for button in sort.buttons.split()),
            width=max(1, int(cell * values["wMult"])),
            height=max(1, int(cell * values["hMult"])),
            reach=_FOOT_REACH * sort.has_feet,
            cooldown=max(1, values["cooldown"]),
            continuous=values["physicstype"] == 1,
            bits=np.uint64(sum(1 << bit for bit in groups)).astype(np.int64),
            singletons=self._kinds(name for name in sprite.lineage if self._types[name].singleton),
            stype=self._kinds(values.get("stype", ())),
            exit=self._kind(values["stype"][0] if leads_on else None),
            ammo=self._span(map(self.resources.index, values.get("ammo", ()))),
            resource=self.resources.index(resource) if resource else -1,
        )
        newborn, (dx, dy) = kind["newborn"], values["orientation"]
        _fill_parameters(newborn, values)
        _fill(newborn, kind=kind["index"], dx=dx, dy=dy, is_oriented=values["is_oriented"] or dx or dy)
        newborn["health_points"] = min(values["healthPoints"], values["maxHealthPoints"] or _ANY_NUMBER)
        newborn["memory"] = NIL if "cons" in values else 0

    def _write_tiles(self) -> None:
        level, place, first_id = self.level, words(GAME), 0
        for name, where in self._tiles.items():
            kind, cells = self._game["kinds"][self._index[name]], np.array(where)
            tiles = np.full(len(cells), kind["newborn"])
            handles = -(place + self.stride * np.arange(len(cells)))
            tiles["handle"], tiles["id"] = handles, first_id + np.arange(len(cells))
            tiles["next"][:-1] = handles[1:]
            tiles["top"], tiles["left"] = tiles["bottom"], tiles["right"] = row, column = np.divmod(
                cells, level.columns
            )
            tiles["x"] = tiles["last_x"] = column * level.cell
            tiles["y"] = tiles["last_y"] = row * level.cell
            stored = tiles.view(np.int32).reshape(len(cells), -1)[:, : self.stride].ravel()
            grid = place + len(stored)
            self.words[place:grid], self.words[grid + cells] = stored, handles
            _fill(kind, first_tile=handles[0], grid=grid)
            for marks in ("tiles", "once"):
                self._game["cells"][marks][cells] |= kind["bits"]
            place, first_id = grid + level.columns * level.rows, first_id + len(cells)

    def _write_obstacles(self) -> None:
        obstacles = [
            name for name in self.level.game.values["obs"] if not self._types[name].values.get("hidden")
        ]
        self._game["cells"]["blocked"][[cell for name, cell in self.level.placed if name in obstacles]] = True
        # Java's paths run only sideways when the avatar has three actions.
        buttons = max(len(self._types[name].sprite_class.buttons.split()) for name in dict(self.level.placed))
        self._game["first_way"] = 2 if buttons == 3 else 0

    def _write_rule(self, rule: Rule, target: np.void) -> None:
        values = rule.values
        _fill_parameters(target, values)
        _fill(target, effect=rule.word.effect, first=self._kind(rule.first), second=self._kind(rule.second))
        _fill(target, first_bit=self._bits.get(rule.first, 0), second_bit=self._bits.get(rule.second, 0))
        for parameter in ("stype", "stypeTo", "stypeCount", "stype_other", "estype"):
            target[_field(parameter)] = self._kind(next(iter(values.get(parameter, ())), None))
        for parameter in ("resource", "heldResource"):
            for name in values.get(parameter, ()):
                target[_field(parameter)] = self.resources.index(name)
        match rule.word.effect:
            case Effect.ADD_TIMER if rule.delayed:
                target["delayed"] = self._rules.index(rule.delayed)
            case Effect.PULL:
                lines = list(dict.fromkeys(other.line for other in self._rules if other.name == rule.name))
                target["pull_bit"] = 1 << lines.index(rule.line) % 7
            case Effect.UNDO_ALL:
                undone = self.level.present - set(values["notStype"])
                target["kinds"] = self._kinds(name for name in self.level.game.order if name in undone)
            case Effect.TRANSFORM_TO_CHILD:
                target["kinds"] = self._kinds(children(self.level.game, rule))
            case Effect.HURT if values["stype"]:
                target["kinds"] = self._kinds(self.level.covered(*values["stype"]))
            case Effect.SHIELD:
                stopped = (*values["stype"], values["ftype"])
                places = (
                    place for place, other in enumerate(self._rules) if (other.second, other.name) == stopped
                )
                target["kinds"] = self._span(places)

    def _write_ending(self, ending: Ending, target: np.void) -> None:
        values, limit = ending.values, ending.values["limit"]
        groups = [name for key, names in values.items() if key.startswith("stype") for name in names]
        _fill_parameters(target, values)
        target["kinds"] = self._kinds(name for group in groups for name in self.level.covered(group))
        _fill(target, fewest=limit, most=_ANY_NUMBER if values.get("min") else limit, variety=-1)
        match ending.name:
            case "Timeout":
                _fill(target, from_tick=limit, fewest=0, most=0)
            case "SpriteCounter":
                target["fewest"] = 0
            case "SpriteCounterMore":
                target["most"] = _ANY_NUMBER
            case "MultiSpriteCounterSubTypes":
                target["variety"] = values["subTypesNum"] if values["subTypesNum"] >= 0 else _ANY_NUMBER

    def _first_state(self) -> Words:
        level = self.level
        sprites = [
            (self._index[name], cell % level.columns * level.cell, cell // level.columns * level.cell)
            for name, cell in level.placed
            if name not in self._tiles
        ]
        self._check(len(sprites), limits.LIVE_SPRITES, "sprites that can move or change")
        timers = [
            (place, -1 if rule.values["nextExecution"] == -1 else rule.values["timer"])
            for place, rule in enumerate(self._rules)
            if rule.trigger == "time"
        ]
        gone = self._game["gone"] = records.STATE_WORDS + len(self._types) * records.ROSTER_WORDS
        slots = gone + 2 * ((self.tile_count + 63) // 64)
        start = np.zeros(slots + (len(sprites) + len(timers)) * self.stride, np.int32)
        state = record(start, STATE)
        state.used, state.next_id = slots, self.tile_count
        rosters = start[records.STATE_WORDS : gone].view(records.ROSTER)
        for name, cells in self._tiles.items():
            rosters["count"][self._index[name]] = len(cells)
        populate(self.words, start, np.array(sprites, np.int32), np.array(timers, np.int32).reshape(-1, 2))
        if not state.avatar:
            raise InputError("has no avatar: a singleton placed before it takes its place", level.file)
        return start[: state.used]
