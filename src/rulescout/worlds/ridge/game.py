"""Ridge, played by buttons and shown as pixels."""

import numpy as np

from rulescout.core.errors import InputError, unknown
from rulescout.core.kernel import Words, record
from rulescout.core.observation import OUTCOMES, Outcome
from rulescout.core.simulator import Simulator, header_of
from rulescout.vision.reading import Frame
from rulescout.worlds.ridge import art, engine
from rulescout.worlds.ridge.engine import FINE, WIDTH
from rulescout.worlds.ridge.levels import CELL, GEM, LEVELS, ROWS, SKY

NAME = "ridge"
RATE = 60.0
_HEIGHT = (ROWS + 1) * CELL


class Ridge:
    actions = engine.ACTIONS
    levels = LEVELS

    def __init__(self) -> None:
        self.reset(0)

    def reset(self, level: int = 0) -> None:
        self._level, (self._tables, self._state) = level, engine.start(level)
        self._game: engine.Game = record(self._state, engine.GAME)
        self._cells = self._tables.reshape(-1, ROWS)
        self._scenery: Frame | None = None

    def step(self, action: str) -> None:
        if action not in self.actions:
            raise InputError(unknown("action", action, self.actions))
        engine.step(self._tables, self._state, self.actions.index(action))

    @property
    def outcome(self) -> Outcome:
        return OUTCOMES[header_of(self._state).outcome]

    def state(self) -> Words:
        return self._state.copy()

    def simulator(self) -> Simulator:
        """The true model of the current level."""
        return Simulator(
            self._tables,
            self.actions,
            ("hero", "beetle"),
            len(self._cells) * CELL,
            ROWS * CELL,
            CELL,
            most=8,
            step=engine.step,
            legal=engine.legal,
            key=engine.key,
            atoms=engine.atoms,
            objects=engine.objects,
        )

    def blank(self) -> Frame:
        """What is shown between two attempts."""
        frame = np.full((_HEIGHT, WIDTH, 3), art.BAR_COLOUR, np.uint8)
        art.status_bar(self._level, int(self._game.score), WIDTH).paint(frame, 0, 0)
        return frame

    def frame(self) -> Frame:
        game = self._game
        if self._scenery is None:
            self._scenery = np.full((_HEIGHT, len(self._cells) * CELL, 3), art.SKY_COLOUR, np.uint8)
            for column, row in np.argwhere((self._cells != SKY) & (self._cells != GEM)):
                art.tile(self._cells[column, row]).paint(self._scenery, column * CELL, (row + 1) * CELL)
        camera, first, stride = int(game.camera), game.camera // CELL, game.tick // 8 % 2
        frame = self._scenery[:, camera : camera + WIDTH].copy()
        for column, row in np.argwhere(self._cells[first : first + WIDTH // CELL + 1] == GEM).tolist():
            if not game.taken[first + column]:
                art.tile(GEM).paint(frame, (first + column) * CELL - camera, (row + 1) * CELL)
        for number, (x, y, vx, _, alive, grounded) in reversed(
            list(enumerate(np.array(game.walkers).tolist()))
        ):
            pose = art.LEAPING if not grounded else art.STRIDING + stride if vx else art.STANDING
            look = art.walker(False, stride, vx > 0) if number else art.walker(True, pose, game.facing < 0)
            if alive:
                look.paint(frame, x // FINE - camera, y // FINE + CELL)
        art.status_bar(self._level, int(game.score), WIDTH).paint(frame, 0, 0)
        return frame
