"""What a VGDL file says: its sprite types, rules, endings and level mapping."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from rulescout.core import limits
from rulescout.core.errors import InputError, too_many, unknown
from rulescout.worlds.vgdl.engine.codes import Behaviour, Effect
from rulescout.worlds.vgdl.syntax import (
    Line,
    Names,
    Parameter,
    plain_values,
    read_tree,
    split_arrow,
    split_parameters,
)
from rulescout.worlds.vgdl.vocabulary import (
    COSMETIC,
    EFFECTS,
    GAME_PARAMETERS,
    NO_EFFECT,
    SPRITE_CLASSES,
    SYNONYMS,
    TERMINATIONS,
    EffectWord,
    SpriteClass,
)

SECTIONS = ("SpriteSet", "InteractionSet", "TerminationSet", "LevelMapping")

Values = dict[str, Any]
"""Parameters by their VGDL names. One that names sprites holds a tuple of names, empty if it is not given."""
Trigger = Literal["contact", "edge", "time", "delay"]


@dataclass(eq=False)
class SpriteType:
    name: str
    line: Line
    class_name: str | None
    given: dict[str, Parameter]
    lineage: tuple[str, ...]
    """Its ancestors, then itself."""
    members: list[str]
    """What its name covers in a rule or a count: its lineage, then its descendants."""
    singleton: bool = False
    values: Values = field(default_factory=dict)
    fault: InputError | None = None
    """Why no sprite of it can be made. That is harmless for a type that only groups others."""

    @property
    def sprite_class(self) -> SpriteClass:
        return SPRITE_CLASSES[self.class_name or ""]

    @property
    def is_leaf(self) -> bool:
        return self.members[-1] == self.name


@dataclass(eq=False)
class Rule:
    line: Line
    trigger: Trigger
    first: str | None
    second: str | None
    name: str
    word: EffectWord
    values: Values
    delayed: "Rule | None" = None


@dataclass
class Ending:
    name: str
    values: Values


class Description:
    """A game file, read as Java reads it, but refused where Java would drop a part or crash."""

    def __init__(self, path: Path) -> None:
        self._parameters: list[Parameter] = []
        self._notes: list[tuple[int, str]] = []
        root = read_tree(path)
        self.types = {
            name: SpriteType(name, root, class_name, given, (name,), [name])
            for name, class_name, given in [
                ("wall", "Immovable", {"solid": Parameter("solid", "True", root)}),
                ("avatar", "MovingAvatar", {}),
            ]
        }
        self.order = ["wall"]
        """The types that take turns, in order of definition."""
        self.rules: list[Rule] = []
        self.endings: list[Ending] = []
        self.mapping = {"w": (root, ["wall"]), "A": (root, ["avatar"])}

        given = self._split(root, root.words[1:])[1]
        if plain_values(given, GAME_PARAMETERS)["no_players"] != 1:
            raise root.fault("this game is for two players; only single-player VGDL is supported")
        sections = self._sections(root)
        self._read_sprites(sections["SpriteSet"], None, None)
        self.order = [name for name in self.order if name != "avatar"] + ["avatar"]
        self.values = self._values(root, "BasicGame", given, GAME_PARAMETERS)
        if self.values["square_size"] != -1 and not 1 <= self.values["square_size"] <= limits.VGDL_SCALE:
            raise root.fault(f"square_size must be from 1 to {limits.VGDL_SCALE}")
        for sprite in self.types.values():
            self._settle(sprite)
        for line in self._flat(sections["InteractionSet"]):
            self._read_rule(line)
        for line in self._flat(sections["TerminationSet"]):
            self._read_ending(line)
        for line in self._flat(sections["LevelMapping"]):
            before, names = split_arrow(line, "character > sprite ...")
            self.mapping[before[0][0]] = line, names

    def check_name(self, line: Line, name: str) -> None:
        if name not in self.types:
            raise line.fault(unknown("sprite", name, self.types))

    def without_effect(self) -> list[str]:
        """The parts of the file that change nothing, each with its line."""
        idle = [each for each in self._parameters if not each.used and each.name not in COSMETIC]
        notes = {*self._notes, *((each.line.number, f"{each.name}={each.text}") for each in idle)}
        return [f"{text} (line {number})" for number, text in sorted(notes)]

    def _split(self, line: Line, words: list[str]) -> tuple[list[str], dict[str, Parameter]]:
        bare, given = split_parameters(line, words)
        self._parameters += given.values()
        return bare, given

    def _sections(self, root: Line) -> dict[str, list[Line]]:
        sections: dict[str, list[Line]] = {name: [] for name in SECTIONS}
        for line in root.children:
            if line.words[0] not in sections:
                raise line.fault(unknown("section", line.words[0], SECTIONS))
            sections[line.words[0]] += line.children
        if not sections["SpriteSet"]:
            raise root.fault("the game has no SpriteSet with sprites indented under it")
        return sections

    def _flat(self, lines: list[Line]) -> list[Line]:
        for line in lines:
            if line.children:
                raise line.children[0].fault(
                    f"this line is indented more than line {line.number}, so GVGAI would drop it; "
                    "line the two up (a tab counts as one space)"
                )
        return lines

    def _values(self, line: Line, owner: str, given: Mapping[str, Parameter], defaults: Values) -> Values:
        values = plain_values(given, defaults)
        for name, default in defaults.items():
            if not isinstance(default, Names):
                continue
            values[name] = ()
            if name in given:
                parameter = given[name]
                values[name] = (
                    tuple(filter(None, parameter.text.split(","))) if default.many else (parameter.text,)
                )
                parameter.used = True
                for sprite in values[name]:
                    self.check_name(parameter.line, sprite)
            if default.required and not values[name]:
                raise line.fault(f"{owner} needs {name}=SPRITE")
        return values

    def _read_sprites(
        self, lines: Iterable[Line], parent: SpriteType | None, inherited: str | None
    ) -> list[str]:
        """Define sprite types under `parent`, and return their names and their descendants'."""
        names: list[str] = []
        for line in lines:
            before, after = split_arrow(line, "name > Class parameter=value ...")
            name = before[0]
            bare, own = self._split(line, before[1:] + after)
            class_name = bare[-1] if bare else None
            if class_name and class_name not in SPRITE_CLASSES:
                raise line.fault(unknown("sprite class", class_name, SPRITE_CLASSES))
            lineage = (*parent.lineage, name) if parent else (name,)
            given = (parent.given if parent else {}) | own
            # A parent's class beats the child's own, which reaches only the child's children.
            sprite = SpriteType(
                name, line, inherited or class_name, given, lineage, list(dict.fromkeys(lineage))
            )
            sprite.singleton = plain_values(own, {"singleton": False})["singleton"]
            sprite.singleton |= name in self.types and self.types[name].singleton
            self.types[name] = sprite
            if len(self.types) > limits.VGDL_KINDS:
                raise line.fault(f"the game {too_many('sprite types', limits.VGDL_KINDS)}")
            if not line.children:
                self.order = [other for other in self.order if other != name] + [name]
            descendants = self._read_sprites(line.children, sprite, class_name or inherited)
            sprite.members = list(dict.fromkeys(sprite.members + descendants))
            names += [name, *descendants]
        return names

    def _settle(self, sprite: SpriteType) -> None:
        try:
            if not sprite.class_name:
                raise sprite.line.fault(f"sprite '{sprite.name}' has no class, such as Immovable")
            values = self._values(sprite.line, sprite.class_name, sprite.given, sprite.sprite_class.defaults)
            for name in ("mass", "wMult", "hMult"):
                if not 0 < values[name] <= limits.VGDL_SCALE:
                    raise sprite.given[name].line.fault(
                        f"{name} must be above 0 and at most {limits.VGDL_SCALE}"
                    )
        except InputError as fault:
            sprite.fault = fault
            return
        sprite.values = {SYNONYMS.get(name, name): value for name, value in values.items()}
        if sprite.sprite_class.makes and not sprite.values["stype"]:
            spreads = sprite.sprite_class.behaviour == Behaviour.SPREAD
            sprite.values["stype"] = (sprite.name if spreads else "wall",)

    def _read_rule(self, line: Line) -> None:
        form = "sprite other > effect parameter=value ..."
        (first, *seconds), after = split_arrow(line, form)
        bare, given = self._split(line, after)
        if not seconds or not bare:
            raise line.fault(f"expected '{form}'")
        for second in seconds:
            pair = [first, second]
            trigger: Trigger = "contact"
            for name in (first, second):
                if name not in self.types and name.upper() in ("EOS", "TIME") and trigger == "contact":
                    trigger = "edge" if name.upper() == "EOS" else "time"
                    pair.remove(name)
                else:
                    self.check_name(line, name)
            partner = pair[1] if trigger == "contact" else None
            self.rules.append(self._rule(line, trigger, pair[0], partner, bare[-1], given))
        if len(self.rules) > limits.VGDL_RULES:
            raise line.fault(f"the game {too_many('rules', limits.VGDL_RULES)}")

    def _rule(
        self,
        line: Line,
        trigger: Trigger,
        first: str | None,
        second: str | None,
        name: str,
        given: dict[str, Parameter],
    ) -> Rule:
        if name not in EFFECTS:
            raise line.fault(unknown("effect", name, EFFECTS))
        word = EFFECTS[name]
        timed = {"timer": -1, "repeating": False}
        by_trigger = {
            "contact": {"repeat": 1},
            "edge": {},
            "time": timed | {"nextExecution": -1},
            "delay": timed,
        }
        values = self._values(line, name, given, {"scoreChange": 0} | by_trigger[trigger] | word.defaults)
        if values.get("repeat", 1) > limits.VGDL_REPEAT:
            raise line.fault(f"repeat may be at most {limits.VGDL_REPEAT}")
        if (values.get("repeating") or (trigger == "delay" and name == "addTimer")) and values["timer"] < 1:
            raise line.fault("a repeating timer needs timer=1 or more, or it would never stop")
        if "ftype" in values and not values["ftype"]:
            raise line.fault(f"{name} needs ftype=EFFECT")
        if "ftype" in values and (values["ftype"] not in EFFECTS or values["ftype"] == "addTimer" == name):
            raise line.fault(unknown("effect", values["ftype"], EFFECTS.keys() - {name}))
        sprites = (first is not None) + (second is not None)
        if sprites < word.sprites - bool(word.effect == Effect.HURT and values["stype"]):
            self._notes.append((line.number, f"{name}, which needs {'a second' if sprites else 'a'} sprite"))
            word = NO_EFFECT
        if second is None:
            values |= {"killSecond": False, "pixelPerfect": False}
        rule = Rule(line, trigger, first, second, name, word, values | word.fixed)
        if word.effect == Effect.ADD_TIMER:
            rule.delayed = self._rule(line, "delay", None, None, values["ftype"], given)
        return rule

    def _read_ending(self, line: Line) -> None:
        name = line.words[0]
        if name not in TERMINATIONS:
            raise line.fault(unknown("termination", name, TERMINATIONS))
        if len(self.endings) == limits.VGDL_ENDINGS:
            raise line.fault(f"the game {too_many('terminations', limits.VGDL_ENDINGS)}")
        given = self._split(line, line.words[1:])[1]
        self.endings.append(Ending(name, self._values(line, name, given, TERMINATIONS[name])))
