"""How each kind moves by itself."""

from dataclasses import replace
from math import log2
from typing import Any

import numpy as np

from rulescout.learning.evidence import Evidence
from rulescout.learning.shoves import followers_in, is_passive, shoves_of
from rulescout.learning.steering import fit_steering
from rulescout.learning.steps import BITS, FITS, LONGEST_GAP, MISSES, PLAYER
from rulescout.learning.strides import regular_steps, speed_of, strides_of, tally_of, total
from rulescout.learning.tally import Records
from rulescout.rules.language import DIRECTIONS, Motion, Rule, Support
from rulescout.rules.layout import DIAGONAL, NO_WAY
from rulescout.rules.rulebook import Rulebook

# A chase or a beat must explain this much more than chance before it is believed.
_PROOF_BITS = 9
_LONGEST_HOLD = 30


def _period(steps: Records) -> int:
    """The longest gap that nearly all gaps are multiples of. A blocked step leaves a multiple."""
    gaps = tally_of(steps["gap"], steps)
    del gaps[0], gaps[LONGEST_GAP]
    fitting = (p for p in gaps if sum(n for gap, n in gaps.items() if gap % p == 0) >= 0.9 * gaps.total())
    return max(fitting, default=1)


def _delay(steps: Records, period: int) -> int:
    ages = tally_of(steps["age"], steps)
    del ages[0], ages[LONGEST_GAP]
    if not ages:
        return 0
    # One that is made during a tick may step a tick sooner than one that the level began with.
    age = max((min(ages), min(ages) + 1), key=lambda age: ages[age])
    # A late start that few objects share came of being blocked, and shows only their rhythm.
    if ages[age] < max(2, ages.total() / 5) or age > period + 15:
        age = (age - 1) % period + 1
    return 0 if age == period else age


def _holds(steps: Records, motion: Motion) -> int:
    """The longest beat that all turns fall on, if chance could hardly have put them there."""
    turns = steps[(steps["turned_at"] > 0) & (steps["gap"] == motion.period)]
    since = turns["turned_at"] - (motion.delay or motion.period)
    # Objects that move in step give one piece of evidence, not many.
    moments = len(set(since.tolist()))
    for holds in range(_LONGEST_HOLD, motion.period, -1):
        if (since % holds < motion.period).all() and moments * log2(holds / motion.period) >= _PROOF_BITS + 3:
            return holds
    return 0


def _pursuit(evidence: Evidence, kind: int) -> dict[str, Any]:
    tally = evidence.pursuits[kind]
    bits = np.where(
        tally[..., MISSES] <= 0.03 * tally[..., FITS], tally[..., BITS] / 16 - 6 * tally[..., MISSES], 0
    )
    bits[kind] = 0  # Those that march in rows seem to chase each other.
    target, away = np.unravel_index(bits.argmax(), bits.shape)
    if bits[target, away] < _PROOF_BITS:
        return {}
    targets = tuple(evidence.forms) if target == PLAYER else (evidence.kinds[target],)
    return {"style": "away" if away else "toward", "targets": targets}


def _paced(motion: Motion, steps: Records) -> Motion:
    """Objects have paces of their own if each one's last gap foretells its next better than one period."""
    ages = tally_of(steps["age"], steps)
    del ages[0]
    # So do those that keep a common beat, whenever they were made.
    scattered = ages.total() >= 10 and max(ages[age] + ages[age + 1] for age in ages) < 0.6 * ages.total()
    if scattered and motion.style == "straight" and motion.period > 2:
        return replace(motion, own_pace=True, delay=0)
    steps = steps[(steps["gap"] > 0) & (steps["pace"] > 0)]
    kept, usual = total(steps[steps["gap"] == steps["pace"]]), tally_of(steps["gap"], steps).most_common(1)
    periodic = total(steps[steps["gap"] == motion.period])
    if total(steps) < 30 or kept < max(0.7 * total(steps), periodic + 0.1 * total(steps)):
        return motion
    return replace(motion, own_pace=True, period=usual[0][0], delay=0)


def _drop(steps: Records) -> str | None:
    """The way in which a formation steps at the edge, if these are the steps of one."""
    ways = tally_of(steps["way"], steps)
    drop = max((0, 2), key=ways.__getitem__)
    twice = total(steps[(steps["way"] == drop) & (steps["heading"] == drop)])
    back = total(steps[steps["way"] == steps["heading"] ^ 2])
    strays = ways[drop ^ 2] + twice + back
    return (
        DIRECTIONS[drop]
        if min(ways[1], ways[3], ways[drop]) >= 10 and strays <= 0.03 * total(steps)
        else None
    )


def _is_diagonal(steps: Records) -> bool:
    return total(steps[abs(steps["dx"]) == abs(steps["dy"])]) > max(2, total(steps) / 2)


def _flattened(steps: Records) -> Records:
    """Diagonal steps as steps along one axis, with no heading."""
    flat = steps[abs(steps["dx"]) == abs(steps["dy"])]
    flat["dy"], flat["way"], flat["heading"] = 0, 0, NO_WAY
    return flat


def _own_motion(evidence: Evidence, kind: str, steps: Records) -> Motion:
    if _is_diagonal(steps):
        return replace(_own_motion(evidence, kind, _flattened(steps)), diagonal=True, heading=None)
    speed = speed_of(steps)
    regular = regular_steps(steps, speed)
    if not len(regular):
        return Motion((kind,))
    period = _period(regular)
    support = Support(round(total(regular) / total(steps), 2), total(steps))
    motion = Motion((kind,), "straight", speed, period, _delay(regular, period), support=support)
    headed = regular[(regular["heading"] != NO_WAY) & (regular["heading"] < DIAGONAL)]
    turns = tally_of((headed["way"] - headed["heading"]) % 4, headed)
    if turns[1] + turns[3] <= 0.02 * turns.total():
        motion = _paced(motion, regular)
        first = regular[regular["heading"] == NO_WAY]
        ways = tally_of(first["way"], first).most_common(1)
        # What always comes from one rim has a heading of its own all the same.
        aimed = total(first) < 10 and bool((first["way"] == first["launch"]).all())
        fixed = ways and ways[0][1] >= 0.9 * total(first) and not aimed
        return replace(motion, heading=DIRECTIONS[ways[0][0]]) if fixed else motion
    if drop := _drop(regular):
        return _paced(replace(motion, drop=drop), regular)
    if pursuit := _pursuit(evidence, evidence.kinds.index(kind)):
        return replace(motion, **pursuit)
    if holds := _holds(regular, motion):
        return replace(motion, style="random", holds=holds)
    keeps = round((turns[0] / turns.total() - 0.25) / 0.75 * 20) / 20
    motion = replace(motion, style="random", keeps=min(keeps, 0.95) if keeps >= 0.2 else 0)
    return _paced(motion, regular)


def _still_fits(known: Motion, fitted: Motion, steps: Records) -> bool:
    """Whether a motion learned earlier survives what one more episode has shown."""
    if fitted.style == "still" or (total(steps) < 4 and known.style != "still"):
        return True
    if known.slides:
        return True
    if known.diagonal:
        return fitted.diagonal or total(steps) < 10
    if known.style == "still" or total(regular_steps(steps, known.speed)) < 0.5 * total(steps):
        return False
    if known.style == "button":
        return set(fitted.buttons) <= set(known.buttons)
    return known.style != "straight" or fitted.style == "straight" or bool(known.drop)


def fit_motions(evidence: Evidence, known: Rulebook) -> tuple[list[Motion], list[Rule]]:
    """One motion for each kind, and the shoves that `known` lacks."""
    steps = evidence.steps.records
    steered = steps[steps["button"] >= 0]
    steering = fit_steering(evidence, steered)
    ridden = steered[steered["riders"] != 0]
    bidden = [
        dict(steering[evidence.kinds[kind]].buttons).get(evidence.actions[button])
        in (DIRECTIONS[way], "forward")
        for kind, button, way in ridden[["kind", "button", "way"]].tolist()
    ]
    unbidden = ridden[~np.array(bidden, np.bool_)]
    motions, shoves = [], list(shoves_of(evidence, tuple(evidence.forms), unbidden))
    followers = followers_in(evidence, steps)
    for number, kind in enumerate(evidence.kinds):
        own = steps[(steps["kind"] == number) & (strides_of(steps) > 0)]
        if kind in evidence.forms:
            own = own[own["riders"] == 0]
            motion = steering[kind]
            if kind not in known.motion_of and known.players and motion.support.seen < 10:
                motion = replace(known.motion_of[known.players[0]], kinds=(kind,), speed=motion.speed)
        elif is_passive(~(1 << number | followers), own) and (own["shovers"].any() or not len(own)):
            motion = Motion((kind,))
            shoves += shoves_of(evidence, (kind,), own)
        else:
            motion = _own_motion(evidence, kind, own)
        if (earlier := known.motion_of.get(kind)) and _still_fits(earlier, motion, own):
            motion = replace(earlier, kinds=(kind,))
        elif earlier and earlier.style == motion.style == "button":
            motion = replace(motion, buttons=tuple((dict(earlier.buttons) | dict(motion.buttons)).items()))
        motions.append(motion)
    return motions, [rule for rule in shoves if not set(rule.subjects) <= set(known.shoved_by(*rule.others))]
