"""The paper's facts, as conditions of the rule language. The rule engine itself says which of them hold."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rulescout.core.kernel import Words, entry, record
from rulescout.learning.watching.samples import Flags, Samples
from rulescout.rules.compiler import Compiled
from rulescout.rules.kinetics.body import UNIT
from rulescout.rules.kinetics.glide import shrink
from rulescout.rules.kinetics.stage import Stage
from rulescout.rules.kinetics.wording import AXES
from rulescout.rules.language import DIRECTIONS, Phrase
from rulescout.rules.layout import PIECE, PIECE_WORDS, breed_of, scene_of, thing_at
from rulescout.rules.phrases import holds
from rulescout.rules.rulebook import Rulebook

_SPEEDS = (0.1, 0.5, 1, 1.5, 2, 3, 4, 6, 8, 12)
_SPELLS = (2, 3, 4, 5, 6, 7, 8, 10, 12, 16, 24, 32)
_MOST_LOOKS = 24


class Fact(NamedTuple):
    phrase: Phrase
    topic: str
    """One of: velocity, contact, relationship, spatial, animation, camera."""
    price: float
    """In bits. Facts of which there are many to choose from cost more."""


def _offsets(kind: str, axis: int, lengths: list[int], topic: str, price: float) -> Iterator[Fact]:
    for length in lengths:
        for word in ("far", "close"):
            yield Fact(Phrase(word, (kind, ("right", "down")[axis]), (length,)), topic, price)


def vocabulary(samples: Samples, players: tuple[int, ...]) -> Iterator[Fact]:
    setting = samples.setting
    for axis, name in enumerate(AXES):
        fastest = np.percentile(abs(samples.before[:, axis]), 99.5)
        for speed in (0, *(sign * s for s in _SPEEDS if s <= fastest for sign in (1, -1))):
            for word in ("faster", "slower"):
                yield Fact(Phrase(word, (name,), (speed,)), "velocity", 10 if speed else 6)
        for place in range(setting.cell * 2, setting.screen[axis], setting.cell * 2):
            for word in ("beyond", "before"):
                yield Fact(Phrase(word, (name,), (place,)), "spatial", 24)
    for way in DIRECTIONS:
        for word in ("walled", "open"):
            yield Fact(Phrase(word, (way,)), "contact", 6)
        for mover in setting.kinds[1 : setting.movers]:
            yield Fact(Phrase("near", (mover, way), (4,)), "contact", 16)
    counts = np.bincount(samples.kind, minlength=setting.movers)
    for kind in range(1, setting.movers):
        ticks = len(np.unique(samples.tick[samples.kind == kind]))
        if len(samples.moments) / 3 < counts[kind] < 1.05 * ticks:  # It is mostly there, and alone.
            for axis in range(2):
                yield from _offsets(
                    setting.kinds[kind], axis, [-16, -8, -4, 0, 4, 8, 12, 16], "relationship", 30
                )
    for kind in players:
        for axis in range(2):
            # A camera holds the player at some places on the screen for much longer than at others.
            places = np.bincount(samples.on_screen[samples.kind == kind, axis].clip(0)).argsort()[::-1][:4]
            lengths = sorted({*range(16, setting.screen[axis], 16), *places.tolist(), *(places + 1).tolist()})
            yield from _offsets(setting.kinds[kind], axis, lengths, "camera", 10)
        for way in DIRECTIONS:
            for length in (1, 2, 3):
                yield Fact(Phrase("moved", (setting.kinds[kind], way), (length,)), "camera", 8)
    for look in range(min(_MOST_LOOKS, samples.look.max() + 1)):
        yield Fact(Phrase("look", (), (look,)), "animation", 6)
    for spell in _SPELLS:
        yield Fact(Phrase("kept", (), (spell,)), "animation", 8)


@entry
def _probe(tables: Words, state: Words, pieces: Words, steps: Words, out: Flags) -> None:
    """Try each condition on each thing in its turn. Each then takes its true step, for those after to see."""
    scene = scene_of(tables, state)
    scene.board.tick += 1
    for turn in range(-1, len(out)):
        index = scene.board.avatar if turn < 0 else turn
        if index >= 0 and turn != scene.board.avatar:
            thing = thing_at(scene, index)
            shrink(thing, breed_of(scene, thing.kind), 1)
            for fact in range(out.shape[1]):
                out[index, fact] = holds(scene, record(pieces, PIECE, fact * PIECE_WORDS), index)
            shrink(thing, breed_of(scene, thing.kind), -1)
            thing.x, thing.y = thing.x + steps[index, 0], thing.y + steps[index, 1]


def truths(samples: Samples, rulebook: Rulebook, facts: list[Fact]) -> Flags:
    """By sample and fact, whether it holds."""
    setting, stage = samples.setting, Stage(rulebook, samples.setting, ("nil",))
    compiled = Compiled(rulebook, setting.kinds, ("nil",), setting.cell)
    pieces = np.array([compiled.piece(fact.phrase) for fact in facts], PIECE).view(np.int32)
    columns = samples.before * UNIT, np.zeros_like(samples.before), samples.look, samples.since
    bodies, steps = np.column_stack(columns).round().astype(np.int32), samples.step.astype(np.int32)
    table = np.empty((len(samples), len(facts)), np.bool_)
    for tick, (moment, rows) in enumerate(zip(samples.moments, samples.rows_at, strict=True)):
        state, out = stage.load(moment, tick, samples.born[rows].astype(np.int32), bodies[rows]), table[rows]
        _probe(stage.model.simulator.tables, state, pieces, steps[rows], out)
        table[rows] = out
    return table
