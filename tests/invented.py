"""Valid VGDL games drawn at random from the whole vocabulary."""

import random

from rulescout.worlds.vgdl.engine.codes import Behaviour
from rulescout.worlds.vgdl.syntax import Names
from rulescout.worlds.vgdl.vocabulary import EFFECTS, SPRITE_CLASSES, TERMINATIONS

THINGS = ["a", "b", "c", "d", "e", "f"]
GROUPS = ["pair", "player"]
AVATARS = [name for name, sort in SPRITE_CLASSES.items() if sort.control]
# GVGAI does not seed a WalkerJumper's jumps.
OTHERS = [
    name for name, sort in SPRITE_CLASSES.items() if not sort.control and sort.behaviour != Behaviour.HOP
]
CHOICES = {
    "speed": [0.1, 0.25, 0.5, 1, 1.5],
    "physicstype": ["CONT", "GRID", "GRID"],
    "cooldown": [1, 2, 3],
    "mass": [0.5, 2],
    "timeToLive": [3, 20],
    "healthPoints": [2, 5],
    "limitHealthPoints": [4, 9],
    "maxDistance": [30, 90],
    "max_speed": [4, 12],
    "timer": [2, 7],
    "scoreChange": [-1, 1, 2],
    "resource": ["ore", "ore", "a"],
    "heldResource": ["ore"],
    "ammo": ["ore"],
    "resource_name": ["ore"],
    "ftype": ["killSprite", "stepBack"],
}


def parameters(chance, defaults, often=(), rate=0.4):
    words = []
    for name, default in defaults.items():
        required = name in ("ftype", "stype") or (isinstance(default, Names) and default.required)
        if name in ("wMult", "hMult") or not (required or chance.random() < (0.5 if name in often else rate)):
            continue
        if name in CHOICES:
            choices = CHOICES[name]
        elif isinstance(default, Names):
            choices = THINGS + ["pair", "hero", "other"] * (name in ("stype1", "stypeCount", "notStype"))
        elif isinstance(default, bool):
            choices = [not default]
        elif isinstance(default, tuple):
            choices = ["UP", "DOWN", "LEFT", "RIGHT"]
        else:
            choices = [0, 1, 2, 3] if isinstance(default, int) else [0.2, 0.5, 0.9]
        words.append(f"{name}={chance.choice(choices)}")
    return " ".join(words)


def sprite(chance, classes):
    name = chance.choice(classes)
    defaults = SPRITE_CLASSES[name].defaults
    own = defaults.keys() - SPRITE_CLASSES["Passive"].defaults.keys()
    text = parameters(chance, defaults, {"speed", "orientation", *own}, rate=0.06)
    # GVGAI cannot run without seeing its avatar.
    return f"{name} {text.replace('hidden=True', '') if classes is AVATARS else text}"


def rule(chance):
    name = chance.choice([*EFFECTS, "stepBack", "transformTo", "bounceForward", "collectResource"])
    word, anyone = EFFECTS[name], [*THINGS, *GROUPS, "hero", "ore"]
    first, second = chance.choice(anyone), chance.choice([*anyone, "wall"])
    text = parameters(chance, word.defaults | {"scoreChange": 0}, ["scoreChange"])
    if name.startswith("collect"):
        first = "ore"
    elif name == "addTimer":
        text = f"ftype=transformToAll timer=4 stype={chance.choice(THINGS)} stypeTo=ore scoreChange=1"
    elif name == "transformToRandomChild":
        text += " stype=pair"
    elif name.startswith("transform") and first in ("hero", "player") and chance.random() < 0.8:
        text += f" stype={chance.choice(['hero', 'other'])}"
    if word.sprites < 2 and chance.random() < 0.3:
        second = chance.choice(["EOS", "TIME"])
        text += (
            " "
            + parameters(chance, {"repeating": False, "nextExecution": 0})
            + " timer=9" * (second == "TIME")
        )
    elif chance.random() < 0.1:
        text += " repeat=2"
    return f"{first} {second} > {name} {text}"


def invent(folder, seed):
    """Write a game with one level, and return its path."""
    chance = random.Random(seed)
    kinds = [
        sprite(chance, chance.choice([OTHERS, OTHERS, ["Immovable", "Passive", "Missile"]])) for _ in THINGS
    ]
    ending = chance.choice(list(TERMINATIONS))
    lines = [
        f"BasicGame square_size={chance.choice([10, 20, 33])} obs=wall",
        " SpriteSet",
        "  ore > Resource limit=3",
        *(f"  {name} > {kind}" for name, kind in zip(THINGS[:4], kinds, strict=False)),
        "  pair >",
        *(f"   {name} > {kind}" for name, kind in zip(THINGS[4:], kinds[4:], strict=True)),
        "  player >",
        *(f"   {name} > {sprite(chance, AVATARS)}" for name in ("hero", "other")),
        " InteractionSet",
        *(f"  {name} EOS > stepBack" for name in [*THINGS, "player"] if chance.random() < 0.7),
        *(f"  {rule(chance)}" for _ in range(chance.randrange(3, 14))),
        " TerminationSet",
        f"  {ending} {parameters(chance, TERMINATIONS[ending])}{' limit=50' * (ending == 'Timeout')}",
        " LevelMapping",
        *(f"  {name} > {name}" for name in THINGS),
        f"  2 > {' '.join(chance.choices(THINGS, k=2))}",
        "  o > ore",
        "  A > hero",
    ]
    cells = [*chance.choices("abcdef2ooww" + " " * 16, k=41), "A"]
    chance.shuffle(cells)
    rows = ["".join(cells[start : start + 7]) + "w" for start in range(0, 42, 7)]
    (folder / f"game{seed}.txt").write_text("\n".join(lines))
    (folder / f"game{seed}_lvl0.txt").write_text("\n".join(rows))
    return folder / f"game{seed}.txt"
