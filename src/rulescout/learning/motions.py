"""How each kind moves by itself, and what pushes or carries it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulescout.learning.evidence import Evidence
from rulescout.learning.steps import BITS, FITS, LONGEST_GAP, MISSES, PLAYER
from rulescout.learning.tally import Records
from rulescout.rules.language import DIRECTIONS, Motion, Phrase, Rule, Support, pixels
from rulescout.rules.layout import NO_WAY
from rulescout.rules.rulebook import Rulebook

# A chase must explain this much more than chance before it is believed.
_PURSUIT_BITS = 9


def in_cells(lengths: dict[int, int]) -> float:
    """The roundest number of cells that gives these lengths in pixels, by cell size."""
    cell, length = max(lengths.items())
    for parts in (1, 10, 20, 100, 1000, 10_000):
        guess = float(np.sign(length)) * -(-abs(length) * parts // cell) / parts
        if all(pixels(guess, size) == pixel for size, pixel in lengths.items()):
            return guess
    return in_cells({cell: length}) if len(lengths) > 1 else round(length / cell, 8)


def _total(steps: Records) -> int:
    return int(steps["count"].sum())


def _votes(values: NDArray[Any], steps: Records) -> Counter[int]:
    votes = Counter[int]()
    for value, count in zip(values.tolist(), steps["count"].tolist(), strict=True):
        votes[value] += count
    return votes


def _strides(steps: Records) -> NDArray[np.int64]:
    strides: NDArray[np.int64] = abs(steps["dx"]) + abs(steps["dy"])
    return strides


def _regular(steps: Records, speed: float) -> Records:
    """The steps that are of this length and along one axis."""
    length = np.maximum(1, (speed * steps["cell"] * (1 + 1e-9)).astype(int))
    return steps[(steps["way"] != NO_WAY) & (_strides(steps) == length)]


def _speed(steps: Records) -> float:
    steps = steps[steps["way"] != NO_WAY]
    by_cell = {cell: steps[steps["cell"] == cell] for cell in set(steps["cell"].tolist())}
    lengths = {cell: _votes(_strides(own), own).most_common(1)[0][0] for cell, own in by_cell.items()}
    return in_cells(lengths) if lengths else 1.0


def _period(steps: Records) -> int:
    """The longest gap that nearly all gaps are multiples of. A blocked step leaves a multiple."""
    gaps = _votes(steps["gap"], steps)
    del gaps[0], gaps[LONGEST_GAP]
    fitting = (p for p in gaps if sum(n for gap, n in gaps.items() if gap % p == 0) >= 0.9 * gaps.total())
    return max(fitting, default=1)


def _delay(steps: Records, period: int) -> int:
    ages = _votes(steps["age"], steps)
    del ages[0], ages[LONGEST_GAP]
    if not ages:
        return 0
    age, count = max(ages.items(), key=lambda vote: (vote[1], -vote[0]))
    # A late start that few objects share came of being blocked, and shows only their rhythm.
    if age != min(ages) or 2 * count < ages.total() or age > period + 15:
        age = (age - 1) % period + 1
    return 0 if age == period else age


def _pursuit(evidence: Evidence, kind: int) -> dict[str, Any]:
    tally = evidence.pursuits[kind]
    bits = np.where(
        tally[..., MISSES] <= 0.03 * tally[..., FITS], tally[..., BITS] / 16 - 6 * tally[..., MISSES], 0
    )
    target, away = np.unravel_index(bits.argmax(), bits.shape)
    if bits[target, away] < _PURSUIT_BITS:
        return {}
    targets = tuple(evidence.forms) if target == PLAYER else (evidence.kinds[target],)
    return {"style": "away" if away else "toward", "targets": targets}


def _own_motion(evidence: Evidence, kind: str, steps: Records) -> Motion:
    speed = _speed(steps)
    regular = _regular(steps, speed)
    if not len(regular):
        return Motion((kind,))
    period = _period(regular)
    support = Support(round(_total(regular) / _total(steps), 2), _total(steps))
    motion = Motion((kind,), "straight", speed, period, _delay(regular, period), support=support)
    headed = regular[regular["heading"] != NO_WAY]
    turns = _votes((headed["way"] - headed["heading"]) % 4, headed)
    if turns[1] + turns[3] <= 0.02 * turns.total():
        first = regular[regular["heading"] == NO_WAY]
        ways = _votes(first["way"], first).most_common(1)
        return (
            replace(motion, heading=DIRECTIONS[ways[0][0]])
            if ways and ways[0][1] >= 0.9 * _total(first)
            else motion
        )
    if pursuit := _pursuit(evidence, evidence.kinds.index(kind)):
        return replace(motion, **pursuit)
    keeps = round((turns[0] / turns.total() - 0.25) / 0.75 * 20) / 20
    return replace(motion, style="random", keeps=min(keeps, 0.95) if keeps >= 0.2 else 0)


def _steering(evidence: Evidence, steps: Records) -> Motion:
    """What the buttons do, to all forms of the avatar alike."""
    free = steps[steps["riders"] == 0]
    speed = _speed(free)
    moved = _regular(free, speed)
    turned = steps[
        (steps["facing"] != steps["heading"]) & (steps["facing"] != NO_WAY) & (steps["heading"] != NO_WAY)
    ]
    coasting = moved[moved["way"] == moved["heading"]]
    keeps_going = any(
        len(set(own["way"].tolist())) > 1 and _total(own) >= 6
        for own in (coasting[coasting["button"] == button] for button in range(len(evidence.actions)))
    )
    telling = moved[moved["way"] != moved["heading"]] if keeps_going else moved
    ways = {}
    for button, action in enumerate(evidence.actions):
        went, faced = telling[telling["button"] == button], turned[turned["button"] == button]
        votes = _votes(went["way"], went) + _votes(faced["facing"], faced)
        presses = _total(steps[steps["button"] == button])
        for way, count in votes.most_common(1):
            if count >= 0.7 * votes.total() and count >= 0.05 * presses:
                ways[action] = way
    pressed = np.array([ways.get(action, NO_WAY) for action in evidence.actions])
    turned = turned[pressed[turned["button"]] == turned["facing"]]
    obeyed = moved[(pressed[moved["button"]] == moved["way"]) | keeps_going]
    gaps = obeyed["gap"][obeyed["gap"] > 0]
    return Motion(
        (),
        "button",
        speed,
        period=int(gaps.min()) if len(gaps) and _total(obeyed) >= 20 else 1,
        buttons=tuple(
            (action, DIRECTIONS[way]) for action, way in sorted(ways.items(), key=lambda pair: pair[1])
        ),
        turns_first=_total(turned[turned["way"] == turned["facing"]]) < 0.1 * _total(turned),
        keeps_going=keeps_going,
        support=Support(round(_total(obeyed) / max(1, _total(moved)), 2), _total(obeyed)),
    )


def _shoves(evidence: Evidence, subjects: tuple[str, ...], steps: Records) -> Iterator[Rule]:
    """The fewest kinds whose moves explain these steps."""
    while True:
        shoved = [steps[steps["shovers"] >> kind & 1 == 1] for kind in range(len(evidence.kinds))]
        kind = max(range(len(shoved)), key=lambda kind: _total(shoved[kind]))
        if not (count := _total(shoved[kind])):
            return
        riding = _total(shoved[kind][shoved[kind]["riders"] >> kind & 1 == 1])
        name = evidence.kinds[kind]
        others = tuple(evidence.forms) if name in evidence.forms else (name,)
        effect = Phrase("carried" if 2 * riding > count else "pushed")
        steps, before = steps[steps["shovers"] & evidence.mask(others) == 0], _total(steps)
        yield Rule(subjects, "runs into", others, (effect,), support=Support(1, before - _total(steps)))


def _is_passive(kind: int, steps: Records) -> bool:
    """Whether it moves only when shoved. Things in convoy seem to shove each other, so others must too."""
    shoved, by_others = steps[steps["shovers"] != 0], steps[steps["shovers"] & ~(1 << kind) != 0]
    return _total(shoved) >= 0.9 * _total(steps) and _total(by_others) >= 0.3 * _total(steps)


def _still_fits(known: Motion, fitted: Motion, steps: Records) -> bool:
    """Whether a motion learned earlier survives what one more episode has shown."""
    if fitted.style == "still" or (_total(steps) < 4 and known.style != "still"):
        return True
    if known.style == "still" or _total(_regular(steps, known.speed)) < 0.5 * _total(steps):
        return False
    if known.style == "button":
        return set(fitted.buttons) <= set(known.buttons)
    return known.style != "straight" or fitted.style == "straight"


def fit_motions(evidence: Evidence, known: Rulebook) -> tuple[list[Motion], list[Rule]]:
    """One motion for each kind, and the shoves that `known` lacks."""
    steps = evidence.steps.records
    steered = steps[steps["button"] >= 0]
    steering = _steering(evidence, steered)
    pressed = np.array(
        [
            DIRECTIONS.index(dict(steering.buttons)[a]) if a in dict(steering.buttons) else NO_WAY
            for a in evidence.actions
        ]
    )
    unbidden = steered[(steered["riders"] != 0) & (pressed[steered["button"]] != steered["way"])]
    motions, shoves = [], list(_shoves(evidence, tuple(evidence.forms), unbidden))
    for number, kind in enumerate(evidence.kinds):
        own = steps[(steps["kind"] == number) & (_strides(steps) > 0)]
        if kind in evidence.forms:
            own = own[own["riders"] == 0]
            motion = replace(
                steering, kinds=(kind,), speed=_speed(own) if _total(own) >= 3 else steering.speed
            )
            if kind not in known.motion_of and known.players:
                motion = replace(known.motion_of[known.players[0]], kinds=(kind,), speed=motion.speed)
        elif _is_passive(number, own):
            motion = Motion((kind,))
            shoves += _shoves(evidence, (kind,), own)
        else:
            motion = _own_motion(evidence, kind, own)
        if (earlier := known.motion_of.get(kind)) and _still_fits(earlier, motion, own):
            motion = replace(earlier, kinds=(kind,))
        elif earlier and earlier.style == motion.style == "button":
            motion = replace(motion, buttons=tuple((dict(earlier.buttons) | dict(motion.buttons)).items()))
        motions.append(motion)
    return motions, [rule for rule in shoves if not set(rule.subjects) <= set(known.shoved_by(*rule.others))]
