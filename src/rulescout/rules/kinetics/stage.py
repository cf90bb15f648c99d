"""Putting a moment of footage into the rule engine, with the speeds that no single frame shows."""

from collections.abc import Sequence

import numpy as np

from rulescout.core.kernel import Words, record
from rulescout.core.observation import KIND, H, Observation, W, X, Y
from rulescout.rules.kinetics.body import BODY_WORDS
from rulescout.rules.layout import BOARD, BOOK, NO_WAY, THING, THING_WORDS
from rulescout.rules.model import Model
from rulescout.rules.rulebook import Rulebook
from rulescout.rules.tracks import BORN, COLUMNS, HEADING, MOVED, NEVER
from rulescout.vision.moments import Moment, Setting

# The columns of a thing's row in a state. Those of its body come last.
THING_ID, THING_KIND, THING_X, THING_Y = (THING.fields[name][1] // 4 for name in ("id", "kind", "x", "y"))  # type: ignore[index]
VX, VY, REST_X, REST_Y, SHOWN, SINCE = range(BODY_WORDS)
BODY = slice(THING_WORDS, None)
_CONTROLS = ("left", "right"), ("up", "down")


def controls(rulebook: Rulebook) -> tuple[str, ...]:
    """The actions that a rulebook from video knows: nothing, or at most one button of each axis."""
    used = {button for form in rulebook.players for button in rulebook.buttons_of(form)}
    across, along = ([[], *([b] for b in axis if b in used)] for axis in _CONTROLS)
    others = sorted(used.difference(*_CONTROLS))
    return (*("+".join(x + y) or "nil" for y in along for x in across), *others)


class Stage:
    """A rulebook's model for footage in which all that moves is a glider. The screen's corner is 0, 0."""

    def __init__(self, rulebook: Rulebook, setting: Setting, actions: Sequence[str]) -> None:
        self.model, self.setting = Model(rulebook, actions), setting
        self._players = np.isin(setting.kinds, rulebook.players)

    def avatar(self, moment: Moment) -> int:
        """The player's row among a moment's things, or -1."""
        mine = self._players[moment.things[:, KIND]]
        return int(mine.argmax()) if mine.any() else -1

    def load(self, moment: Moment, tick: int, born: Words, bodies: Words) -> Words:
        """The state in which each of a moment's things has its row of `born` and of `bodies`."""
        table, setting = np.vstack([moment.things[:, : H + 1], moment.scenery]), self.setting
        table[:, X : Y + 1] -= moment.camera
        # Past the last whole cell on either side, the scenery most likely goes on as it was.
        scenery, cell = table[len(moment.things) :], setting.cell
        left, right = (
            scenery[scenery[:, X] < cell],
            scenery[scenery[:, X] + scenery[:, W] > setting.screen[0] - cell],
        )
        beyond = [
            rows + np.eye(H + 1, dtype=int)[X] * n * cell for rows, n in ((left, -1), (right, 1), (right, 2))
        ]
        table = np.vstack([table, *beyond]).astype(np.int32)
        tracks = np.zeros((len(table), COLUMNS), np.int32)
        tracks[:, : H + 1], tracks[:, MOVED], tracks[:, HEADING], tracks[:, BORN] = table, NEVER, NO_WAY, tick
        tracks[: len(born), BORN] = born
        seen = Observation(table, setting.kinds, *setting.screen, setting.cell, tick=tick)
        state = self.model.load(seen, tracks, self.avatar(moment))
        self._at, self._stride = (
            int(record(self.model.simulator.tables, BOOK)[n]) for n in ("things_at", "stride")
        )
        self.things(state)[: len(bodies), BODY] = bodies
        return state

    def things(self, state: Words) -> Words:
        """A view of a state with a row for each thing. As loaded, the moment's come first and in order."""
        return state[self._at : state[BOARD.fields["used"][1] // 4]].reshape(-1, self._stride)  # type: ignore[index]
