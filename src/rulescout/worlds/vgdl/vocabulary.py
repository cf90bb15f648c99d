"""VGDL's sprite classes, effects and terminations, each with its parameters and their defaults."""

from dataclasses import dataclass, field, replace
from typing import Any

from rulescout.worlds.vgdl.engine.codes import Behaviour, Control, Effect
from rulescout.worlds.vgdl.syntax import Names

NAME, NAMES = Names(), Names(many=True)
MAYBE_NAME, MAYBE_NAMES = Names(required=False), Names(required=False, many=True)
NOWHERE, RIGHT = (0, 0), (1, 0)

# These concern only Java's window, its keyboard or how it sorts an observation.
COSMETIC = {
    *("img", "orientedImg", "color", "shrinkfactor", "autotiling", "randomtiling", "frameRate", "draw_arrow"),
    *("invisible", "portal", "is_npc", "is_stochastic", "key_handler"),
}
# Parameters that fill the field of another name.
SYNONYMS = dict.fromkeys(("stype1", "stypes", "stypeMissile", "spawnBehind"), "stype") | dict.fromkeys(
    ("spreadprob", "probability"), "prob"
)

GAME_PARAMETERS = {"square_size": -1, "obs": MAYBE_NAMES, "no_players": 1}


@dataclass(frozen=True)
class SpriteClass:
    defaults: dict[str, Any]
    behaviour: Behaviour = Behaviour.DRIFT
    control: Control = Control.NONE
    buttons: str = ""
    makes: bool = False
    """Whether it creates the sprites that its `stype` names."""
    has_feet: bool = False

    def having(self, **traits: Any) -> "SpriteClass":
        return replace(self, **traits)

    def taking(self, **defaults: Any) -> "SpriteClass":
        return replace(self, defaults=self.defaults | defaults)


_SPRITE = SpriteClass(
    {"speed": 0.0, "cooldown": 1, "orientation": NOWHERE, "is_oriented": False, "rotateInPlace": False}
    | {"is_static": False, "only_active": False, "stationary": False, "singleton": False, "hidden": False}
    | {"healthPoints": 0, "maxHealthPoints": 0, "limitHealthPoints": 1000, "timeToLive": -1}
    | {"physicstype": 0, "mass": 1.0, "gravity": 0.0, "friction": 0.0, "max_speed": -1.0, "rotation": 0.0}
    | {"wMult": 1.0, "hMult": 1.0, "solid": False}
)
_STATIC = _SPRITE.taking(is_static=True)
_RESOURCE = _SPRITE.taking(limit=2, value=1, resource_name=MAYBE_NAME)
_FLICKER = _SPRITE.having(behaviour=Behaviour.FLICKER).taking(limit=1)
_MISSILE = _SPRITE.taking(speed=1.0, is_oriented=True)
_NPC = _SPRITE.having(behaviour=Behaviour.WANDER).taking(speed=1.0, cons=0)
_CHASER = _NPC.having(behaviour=Behaviour.CHASE).taking(stype=NAME, fleeing=False, maxDistance=-1)
_ALT_CHASER = _SPRITE.having(behaviour=Behaviour.CHASE_ANY).taking(speed=1.0, stype1=NAMES)
_HUNTER = _ALT_CHASER.having(behaviour=Behaviour.HUNT).taking(randomTarget=False)
_SPAWNER = _STATIC.having(behaviour=Behaviour.SPAWN, makes=True).taking(
    prob=1.0, total=0, spawnorientation=NOWHERE
)
_BOMBER = _SPAWNER.taking(is_static=False, orientation=RIGHT, is_oriented=True)
_WALKER = _MISSILE.having(behaviour=Behaviour.WALK, has_feet=True).taking(speed=5.0, max_speed=5.0)

_AVATAR = _SPRITE.having(control=Control.MOVE, buttons="up down left right").taking(speed=1.0)
_FACING = _AVATAR.having(control=Control.FACE).taking(orientation=RIGHT, is_oriented=True, rotateInPlace=True)
_SHOOTER = _FACING.having(control=Control.SHOOT, buttons="up down left right use", makes=True).taking(
    stype=NAMES, ammo=MAYBE_NAMES
)
_JUMPER = _AVATAR.having(control=Control.JUMP, buttons="left right use", has_feet=True).taking(
    jump_strength=10.0, ground_speedup_factor=1.0, air_slowdown_factor=2.0, max_speed=30.0
)
_CRAFT = {"speed": 5.0, "orientation": NOWHERE, "angle_diff": 0.3}

SPRITE_CLASSES = {
    "Immovable": _STATIC,
    "Door": _STATIC,
    "Conveyor": _STATIC.taking(is_oriented=True),
    "Portal": _STATIC.taking(stype=MAYBE_NAME),
    "Passive": _SPRITE,
    "SpriteProducer": _SPRITE,
    "Resource": _RESOURCE,
    "ResourcePack": _RESOURCE.taking(is_static=True),
    "Flicker": _FLICKER,
    "OrientedFlicker": _FLICKER.taking(is_oriented=True),
    "Spreader": _FLICKER.having(behaviour=Behaviour.SPREAD, makes=True).taking(
        spreadprob=1.0, stype=MAYBE_NAME
    ),
    "Missile": _MISSILE,
    "ErraticMissile": _MISSILE,
    "RandomMissile": _MISSILE.having(behaviour=Behaviour.SCATTER).taking(orientation=(-1, -1)),
    "RandomNPC": _NPC,
    "RandomInertial": _NPC.taking(physicstype=1, is_oriented=True),
    "Chaser": _CHASER,
    "Fleeing": _CHASER.taking(fleeing=True),
    "LOSChaser": _CHASER.having(behaviour=Behaviour.WATCH),
    "PathChaser": _NPC.having(behaviour=Behaviour.FOLLOW_PATH).taking(stype=NAME),
    "AlternateChaser": _ALT_CHASER,
    "RandomAltChaser": _ALT_CHASER.taking(epsilon=0.0),
    "PathAltChaser": _HUNTER,
    "RandomPathAltChaser": _HUNTER.taking(epsilon=0.0),
    "SpawnPoint": _SPAWNER.taking(stype=NAME),
    "SpawnPointMultiSprite": _SPAWNER.taking(stypes=NAMES, orientation=RIGHT, is_oriented=True),
    "Bomber": _BOMBER.taking(stype=NAME),
    "RandomBomber": _BOMBER.having(behaviour=Behaviour.WANDER_AND_SPAWN).taking(stype=NAME, speed=1.0),
    "BomberRandomMissile": _BOMBER.having(behaviour=Behaviour.SPAWN_ANY).taking(stypeMissile=NAMES),
    "Walker": _WALKER.taking(airsteering=False),
    "WalkerJumper": _WALKER.having(behaviour=Behaviour.HOP).taking(probability=0.1, jump_strength=1.0),
    "MovingAvatar": _AVATAR,
    "HorizontalAvatar": _AVATAR.having(buttons="left right"),
    "VerticalAvatar": _AVATAR.having(buttons="up down"),
    "NullAvatar": _AVATAR.having(buttons=""),
    "FlakAvatar": _AVATAR.having(control=Control.FLAK, buttons="left right use", makes=True).taking(
        stype=NAME, ammo=MAYBE_NAME, minAmmo=-1, ammoCost=1
    ),
    "OrientedAvatar": _FACING,
    "ShootAvatar": _SHOOTER,
    "MissileAvatar": _FACING.having(control=Control.GLIDE),
    "OngoingAvatar": _FACING.having(control=Control.STEER),
    "OngoingShootAvatar": _SHOOTER.having(control=Control.STEER),
    "OngoingTurningAvatar": _FACING.having(control=Control.STEER_AND_TRAIL, makes=True).taking(
        spawnBehind=MAYBE_NAME
    ),
    "AimedAvatar": _SHOOTER.having(control=Control.AIM, buttons="up down use").taking(
        speed=0.0, stationary=True, angle_diff=0.15
    ),
    "BirdAvatar": _FACING.having(control=Control.FLAP, buttons="use").taking(jump_strength=10.0),
    "PlatformerAvatar": _JUMPER,
    "WizardAvatar": _JUMPER.having(control=Control.CONJURE, buttons="up left right use", makes=True).taking(
        speed=0.0, stype=NAMES
    ),
    "CarAvatar": _FACING.having(control=Control.DRIVE).taking(speed=0.0, angle_diff=0.15),
    "LanderAvatar": _FACING.having(control=Control.LAND).taking(**_CRAFT),
    "SpaceshipAvatar": _SHOOTER.having(control=Control.FLY).taking(**_CRAFT),
}


@dataclass(frozen=True)
class EffectWord:
    effect: Effect
    sprites: int
    """How many sprites it needs. With fewer, as at the screen's edge, it does nothing."""
    defaults: dict[str, Any] = field(default_factory=dict)
    alters: str = ""
    """Whom it can change without killing them: "first", "second" or "stype"."""
    makes: tuple[str, ...] = ()
    """The parameters that name what it creates."""
    fixed: dict[str, Any] = field(default_factory=dict)


_MORPH = {"stype": NAME, "killSecond": False, "forceOrientation": False}
_STOCK = {"resource": NAME, "limit": 0}
_BIRTH = {"stype": NAME, "prob": 1.0}
_CURE = {"value": 1, "killSecond": False}
_STYPE = ("stype",)


def _beside(dx: int, dy: int) -> EffectWord:
    return EffectWord(
        Effect.SPAWN_BESIDE, 2, _BIRTH | {"stepBack": False}, makes=_STYPE, fixed={"dx": dx, "dy": dy}
    )


EFFECTS = {
    "stepBack": EffectWord(Effect.STEP_BACK, 1, {"pixelPerfect": False}),
    "undoAll": EffectWord(Effect.UNDO_ALL, 0, {"notStype": MAYBE_NAMES}),
    "killSprite": EffectWord(Effect.KILL, 1),
    "killBoth": EffectWord(Effect.KILL_BOTH, 2),
    "killAll": EffectWord(Effect.KILL_ALL, 0, {"stype": NAME}),
    "killIfHasMore": EffectWord(Effect.KILL_IF_HAS_MORE, 1, _STOCK),
    "killIfHasLess": EffectWord(Effect.KILL_IF_HAS_LESS, 1, _STOCK),
    "killIfOtherHasMore": EffectWord(
        Effect.KILL_IF_OTHER_HAS_MORE, 2, _STOCK | {"subtract": False}, "second"
    ),
    "killIfFromAbove": EffectWord(Effect.KILL_IF_FROM_ABOVE, 2),
    "killIfFrontal": EffectWord(Effect.KILL_IF_FRONTAL, 2),
    "killIfNotFrontal": EffectWord(Effect.KILL_IF_NOT_FRONTAL, 2),
    "killIfAlive": EffectWord(Effect.KILL_IF_ALIVE, 2),
    "killIfSlow": EffectWord(Effect.KILL_IF_SLOW, 2, {"limspeed": 1.0}),
    "killIfFast": EffectWord(Effect.KILL_IF_FAST, 2, {"limspeed": 1.0}),
    "killIfNotUpright": EffectWord(Effect.KILL_IF_NOT_UPRIGHT, 1),
    "transformTo": EffectWord(Effect.TRANSFORM, 1, _MORPH, makes=_STYPE),
    "transformToAll": EffectWord(Effect.TRANSFORM_ALL, 0, _MORPH | {"stypeTo": NAME}, makes=("stypeTo",)),
    "transformIfCount": EffectWord(
        Effect.TRANSFORM_IF_COUNT,
        2,
        _MORPH | {"stypeCount": NAME, "estype": MAYBE_NAME, "geq": 0, "leq": 10_000},
        makes=("stype", "estype"),
    ),
    "transformToRandomChild": EffectWord(Effect.TRANSFORM_TO_CHILD, 1, _MORPH),
    "transformToSingleton": EffectWord(
        Effect.TRANSFORM_TO_SINGLETON,
        2,
        {"stype": NAME, "stype_other": NAME, "takeOrientation": False},
        makes=("stype", "stype_other"),
    ),
    "cloneSprite": EffectWord(Effect.CLONE, 1),
    "spawn": EffectWord(Effect.SPAWN, 1, _BIRTH, makes=_STYPE),
    "spawnIfHasMore": EffectWord(
        Effect.SPAWN_IF_HAS_MORE, 1, _BIRTH | _STOCK | {"spend": 0}, "first", _STYPE
    ),
    "spawnIfHasLess": EffectWord(Effect.SPAWN_IF_HAS_LESS, 1, _BIRTH | _STOCK, makes=_STYPE),
    "spawnBehind": EffectWord(Effect.SPAWN_BESIDE, 2, _BIRTH, makes=_STYPE, fixed={"stepBack": True}),
    "spawnAbove": _beside(0, -1),
    "spawnBelow": _beside(0, 1),
    "spawnLeft": _beside(-1, 0),
    "spawnRight": _beside(1, 0),
    "changeResource": EffectWord(
        Effect.CHANGE_RESOURCE, 2, {"resource": NAME, "value": 1, "killResource": False}, "first"
    ),
    "collectResource": EffectWord(Effect.COLLECT, 2, {"killResource": True}, "second"),
    "collectResourceIfHeld": EffectWord(
        Effect.COLLECT_IF_HELD, 2, {"heldResource": NAME, "value": 1, "killResource": True}, "second"
    ),
    "addHealthPoints": EffectWord(Effect.HEAL, 1, _CURE, "first"),
    "addHealthPointsToMax": EffectWord(Effect.HEAL_TO_MAX, 1, _CURE, "first"),
    "subtractHealthPoints": EffectWord(
        Effect.HURT, 1, {"value": 1, "limit": 0, "stype": MAYBE_NAME, "scoreChangeIfKilled": 0}, "first stype"
    ),
    "removeScore": EffectWord(Effect.REMOVE_SCORE, 1, {"stype": MAYBE_NAME, "killSecond": False}),
    "addTimer": EffectWord(Effect.ADD_TIMER, 0, {"ftype": "", "timer": -1}),
    "shieldFrom": EffectWord(Effect.SHIELD, 1, {"stype": NAME, "ftype": ""}),
    "setSpeedForAll": EffectWord(Effect.SET_SPEEDS, 0, {"stype": NAME, "value": 0.0}, "stype"),
    "increaseSpeedToAll": EffectWord(Effect.RAISE_SPEEDS, 0, {"stype": NAME, "value": 0.1}, "stype"),
    "decreaseSpeedToAll": EffectWord(Effect.LOWER_SPEEDS, 0, {"stype": NAME, "value": 0.1}, "stype"),
    "bounceForward": EffectWord(Effect.PUSH, 2, alters="first"),
    "pullWithIt": EffectWord(Effect.PULL, 2, {"pixelPerfect": False}, "first"),
    "turnAround": EffectWord(Effect.TURN_AROUND, 1, alters="first"),
    "reverseDirection": EffectWord(Effect.REVERSE, 1, alters="first"),
    "flipDirection": EffectWord(Effect.FLIP, 1, alters="first"),
    "halfSpeed": EffectWord(Effect.HALVE_SPEED, 1, alters="first"),
    "wrapAround": EffectWord(Effect.WRAP, 1, {"offset": 0.0}, "first"),
    "teleportToExit": EffectWord(Effect.TELEPORT, 2, alters="first"),
    "align": EffectWord(Effect.ALIGN, 2, {"orient": True}, "first"),
    "attractGaze": EffectWord(Effect.ATTRACT, 2, {"prob": 1.0, "align": False}, "first"),
    "wallStop": EffectWord(Effect.WALL_STOP, 2, alters="first"),
    "wallBounce": EffectWord(Effect.WALL_BOUNCE, 2, alters="first"),
    "wallReverse": EffectWord(Effect.WALL_REVERSE, 2, alters="first"),
    "bounceDirection": EffectWord(Effect.DEFLECT, 2, {"maxBounceAngleDeg": 60.0}, "first"),
}
NO_EFFECT = EffectWord(Effect.NOTHING, 0)

_ENDING = {"win": False, "limit": 0, "count_score": False}
TERMINATIONS: dict[str, dict[str, Any]] = {
    "Timeout": _ENDING,
    "SpriteCounter": _ENDING | {"stype": NAME},
    "SpriteCounterMore": _ENDING | {"stype": NAME},
    "MultiSpriteCounter": _ENDING
    | dict.fromkeys(("stype1", "stype2", "stype3"), MAYBE_NAME)
    | {"min": False},
    "MultiSpriteCounterSubTypes": _ENDING | {"stype1": NAME, "subTypesNum": -1},
}
