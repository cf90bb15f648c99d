"""Small Gymnasium games on a grid of integers, where a cell shows only what lies on top."""

import gymnasium
import numpy as np

MARKS = " #Akdfl_bost+"
FLOOR, WALL, HERO, KEY, DOOR, FLAG, LAVA, ICE, BOX, SPOT, SWITCH, PAD, STORED = range(len(MARKS))
STEPS = ((0, 1), (-1, 0), (0, 0), (0, -1), (1, 0))


class Grid(gymnasium.Env):
    """The hero walks, takes keys that open doors, and wins on the flag. No observation says what it holds."""

    pictures = (
        "#######/#A #  #/#  d f#/#k #l #/#######",
        "#######/#f# k #/# #   #/# d lA#/#######",
        "#######/#k  A #/###d###/#l   f#/#######",
        "#########/#A l  #f#/#  l  # #/#    kd #/#########",
        "#########/#f d   A#/#### ll #/#k      #/#########",
    )

    def __init__(self, codes=None):
        self.codes = np.arange(len(MARKS)) if codes is None else np.array(codes)
        self.action_space = gymnasium.spaces.Discrete(len(STEPS))
        self.observation_space = gymnasium.spaces.Box(0, 99, (9, 11), np.int64)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.ground = np.full((9, 11), WALL)
        rows = [[MARKS.index(mark) for mark in row] for row in self.pictures[options["level"]].split("/")]
        self.ground[: len(rows), : len(rows[0])] = rows
        (self.hero,), self.boxes = (set(map(tuple, np.argwhere(self.ground == k))) for k in (HERO, BOX))
        self.ground[np.isin(self.ground, (HERO, BOX))] = FLOOR
        self.keys = self.ticks = 0
        return self.shown(), {}

    def shown(self):
        grid = self.ground.copy()
        for box in self.boxes:
            grid[box] = STORED if grid[box] == SPOT else BOX
        grid[self.hero] = HERO
        return self.codes[grid]

    def walk(self, step):
        there = tuple(np.add(self.hero, step))
        beyond = tuple(np.add(there, step))
        if self.ground[there] == DOOR and self.keys:
            self.ground[there], self.keys = FLOOR, self.keys - 1
        if self.ground[there] in (WALL, DOOR) or not any(step):
            return False
        if there in self.boxes:
            if self.ground[beyond] == WALL or beyond in self.boxes:
                return False
            self.boxes ^= {there, beyond}
        self.hero = there
        if self.ground[there] == KEY:
            self.ground[there], self.keys = FLOOR, self.keys + 1
        if self.ground[there] == SWITCH:
            self.ground[self.ground == DOOR] = FLOOR
        if self.ground[there] == PAD:
            self.hero = next(p for p in map(tuple, np.argwhere(self.ground == PAD)) if p != there)
        return True

    def slips(self):
        return self.ground[self.hero] == ICE

    def won(self):
        return self.ground[self.hero] == FLAG

    def step(self, action):
        while self.walk(STEPS[action]) and self.ground[self.hero] not in (FLAG, LAVA) and self.slips():
            pass
        self.ticks += 1
        ended = self.won() or self.ground[self.hero] == LAVA
        return self.shown(), float(self.won()), bool(ended), self.ticks >= 200, {}


class Switches(Grid):
    pictures = (
        "#######/#A #  #/#  d f#/#s #  #/#######",
        "#######/#f# s #/# #   #/# d  A#/#######",
        "#######/#s  A #/###d###/#    f#/#######",
        "#########/#A   d#f#/# ## d# #/#s#  dd #/#########",
        "#########/#f d   A#/#### ## #/#s      #/#########",
    )


class Pads(Grid):
    pictures = (
        "#######/#A #t #/#  # f#/#t #  #/#######",
        "#######/#f# t #/# #   #/#t#  A#/#######",
        "#######/#t  A #/#######/#  t f#/#######",
        "#########/#A   #f #/# ## #  #/#t#  # t#/#########",
        "#########/#f  t# A#/######  #/#t      #/#########",
    )


class Stores(Grid):
    pictures = (
        "#######/#     #/#Ab o #/#     #/#######",
        "#######/#   o #/# b b #/# o  A#/#     #/#######",
        "#######/#     #/# obA #/#  b o#/#     #/#######",
        "########/#      #/# b  b #/#o#  o #/#  A   #/########",
        "########/#  o   #/#  ##b #/# b A o#/#   b o#/#      #/########",
    )

    def won(self):
        return all(self.ground[box] == SPOT for box in self.boxes)


class Ponds(Grid):
    pictures = (
        "########/#A ___ #/# ____l#/#_____f#/########",
        "########/#_#___A#/#__# __#/#_ f_l##/########",
        "########/#A____l#/#__#___#/#_ ___f#/########",
        "##########/#__#_____#/#__#__#A_#/#_____l  #/#__f#____#/##########",
        "##########/##_______#/#l#___#_ #/#____f __#/#___A#___#/##########",
    )


class Rinks(Grid):
    pictures = (
        "########/#  Alf #/# # #  #/##     #/########",
        "########/#  # # #/# f  l #/#   A# #/########",
        "########/#  l# f#/##     #/#  A # #/########",
        "##########/# #  #   #/# A  l  ##/#        #/#   # f  #/##########",
        "##########/#   #    #/#     l A#/##       #/# f ##   #/##########",
    )

    def slips(self):
        return True
