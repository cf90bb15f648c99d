"""The numbers by which tables name buttons, behaviours, effects and endings."""

from enum import IntEnum, auto

import numpy as np

# The directions come in the order in which Java draws them.
BUTTONS = ("up", "left", "down", "right", "use", "nil")
UP, LEFT, DOWN, RIGHT, USE, NIL = range(6)
DX = np.array([0, -1, 0, 1, 0, 0], np.float64)
DY = np.array([-1, 0, 1, 0, 0, 0], np.float64)


class Behaviour(IntEnum):
    """What a sprite does on its turn."""

    DRIFT = auto()
    FLICKER = auto()
    SPREAD = auto()
    SCATTER = auto()
    WANDER = auto()
    CHASE = auto()
    WATCH = auto()
    CHASE_ANY = auto()
    FOLLOW_PATH = auto()
    HUNT = auto()
    SPAWN = auto()
    SPAWN_ANY = auto()
    WANDER_AND_SPAWN = auto()
    WALK = auto()
    HOP = auto()


class Control(IntEnum):
    """How an avatar answers the buttons."""

    NONE = 0
    MOVE = auto()
    FLAK = auto()
    FACE = auto()
    SHOOT = auto()
    AIM = auto()
    FLAP = auto()
    GLIDE = auto()
    STEER = auto()
    STEER_AND_TRAIL = auto()
    JUMP = auto()
    CONJURE = auto()
    DRIVE = auto()
    LAND = auto()
    FLY = auto()


class Effect(IntEnum):
    """What a rule does."""

    NOTHING = auto()
    STEP_BACK = auto()
    KILL = auto()
    KILL_BOTH = auto()
    KILL_ALL = auto()
    KILL_IF_HAS_MORE = auto()
    KILL_IF_HAS_LESS = auto()
    KILL_IF_OTHER_HAS_MORE = auto()
    KILL_IF_FROM_ABOVE = auto()
    KILL_IF_FRONTAL = auto()
    KILL_IF_NOT_FRONTAL = auto()
    KILL_IF_ALIVE = auto()
    KILL_IF_SLOW = auto()
    KILL_IF_FAST = auto()
    KILL_IF_NOT_UPRIGHT = auto()
    TRANSFORM = auto()
    TRANSFORM_ALL = auto()
    TRANSFORM_IF_COUNT = auto()
    TRANSFORM_TO_CHILD = auto()
    TRANSFORM_TO_SINGLETON = auto()
    CLONE = auto()
    SPAWN = auto()
    SPAWN_IF_HAS_MORE = auto()
    SPAWN_IF_HAS_LESS = auto()
    SPAWN_BESIDE = auto()
    CHANGE_RESOURCE = auto()
    COLLECT = auto()
    COLLECT_IF_HELD = auto()
    HEAL = auto()
    HEAL_TO_MAX = auto()
    HURT = auto()
    REMOVE_SCORE = auto()
    ADD_TIMER = auto()
    SHIELD = auto()
    SET_SPEEDS = auto()
    RAISE_SPEEDS = auto()
    LOWER_SPEEDS = auto()
    UNDO_ALL = auto()
    PUSH = auto()
    PULL = auto()
    TURN_AROUND = auto()
    REVERSE = auto()
    FLIP = auto()
    HALVE_SPEED = auto()
    WRAP = auto()
    TELEPORT = auto()
    ALIGN = auto()
    ATTRACT = auto()
    WALL_STOP = auto()
    WALL_BOUNCE = auto()
    WALL_REVERSE = auto()
    DEFLECT = auto()
