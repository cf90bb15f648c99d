"""What the buttons do to the avatar."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from rulescout.learning.evidence import Evidence
from rulescout.learning.strides import regular_steps, speed_of, strides_of, tally_of, total
from rulescout.learning.tally import Records
from rulescout.rules.language import DIRECTIONS, STEERINGS, Motion, Support
from rulescout.rules.layout import NO_WAY


def _by_facing(evidence: Evidence, steps: Records, moved: Records, turned: Records) -> Motion | None:
    """The motion of an avatar that some button turns on the spot, always to the same hand."""
    ways, proven = {}, False
    for button, action in enumerate(evidence.actions):
        went, spun = moved[moved["button"] == button], turned[turned["button"] == button]
        turns = tally_of((spun["facing"] - spun["heading"]) % 4, spun)
        for turn, word in ((1, "turn left"), (3, "turn right")):
            if turns[turn] > 0.8 * (turns.total() + total(went)):
                ways[action], proven = word, proven or len(set(spun["facing"].tolist())) > 1
        if total(went[went["way"] == went["heading"]]) > 0.8 * (turns.total() + total(went)):
            ways[action] = "forward"
    buttons = tuple(sorted(ways.items(), key=lambda pair: STEERINGS.index(pair[1])))
    support = Support(1, total(moved) + total(turned))
    return Motion((), "button", speed_of(steps), buttons=buttons, support=support) if proven else None


def _coasts(coasting: Records, steps: Records, button: int) -> bool:
    """Whether a button often lets the avatar go on as it went, whichever way that was."""
    own = coasting[coasting["button"] == button]
    ways = tally_of(own["way"], own)
    elsewhere = ways.total() - max(ways.values(), default=0)
    return ways.total() >= 6 and elsewhere >= 0.15 * total(steps[steps["button"] == button])


def _stickiness(steps: Records, pressed: NDArray[np.int64]) -> float:
    """How often the avatar went the way of the button before, instead of the one pressed."""
    before = pressed[steps["earlier"]]
    changed = (steps["earlier"] >= 0) & (before != NO_WAY) & (before != pressed[steps["button"]])
    # A leap across the edge looks like a step the other way.
    slips = total(steps[changed & (steps["way"] == before) & (strides_of(steps) <= steps["cell"])])
    share = slips / max(1, total(steps[changed]))
    return max(0.05, round(share * 20) / 20) if slips >= 5 and 0.02 < share < 0.5 else 0


def _sliding(evidence: Evidence, steps: Records) -> Motion | None:
    """The motion of an avatar whose presses often take it several cells at once, the way of the button."""
    whole = (steps["way"] != NO_WAY) & (strides_of(steps) % steps["cell"] == 0)
    long = steps[whole & (strides_of(steps) > steps["cell"])]
    lengths = set((strides_of(steps[whole]) // steps["cell"][whole]).tolist())
    if len(lengths) < 2 or total(long) < max(3, total(steps[whole]) / 10):
        return None
    short = steps.copy()
    for axis in ("dx", "dy"):
        short[axis] = np.sign(steps[axis]) * steps["cell"]
    motion = _stepping(evidence, short)
    bidden = sum(
        total(
            long[(long["button"] == evidence.actions.index(button)) & (long["way"] == DIRECTIONS.index(way))]
        )
        for button, way in motion.buttons
        if way in DIRECTIONS
    )
    over = [
        k
        for at, k in enumerate(evidence.kinds)
        if total(long[long["path"] >> at & 1 == 1]) >= 0.7 * total(long)
    ]
    return replace(motion, slides=True, targets=tuple(over[:1])) if bidden >= 0.9 * total(long) else None


def _steering(evidence: Evidence, steps: Records) -> Motion:
    return _sliding(evidence, steps) or _stepping(evidence, steps)


def _stepping(evidence: Evidence, steps: Records) -> Motion:
    free = steps[steps["riders"] == 0]
    speed = speed_of(free)
    moved = regular_steps(free, speed)
    turned = steps[
        (steps["facing"] != steps["heading"]) & (steps["facing"] != NO_WAY) & (steps["heading"] != NO_WAY)
    ]
    if motion := _by_facing(evidence, free, moved, turned):
        return motion
    coasting = moved[moved["way"] == moved["heading"]]
    keeps_going = any(_coasts(coasting, free, button) for button in range(len(evidence.actions)))
    telling = moved[moved["way"] != moved["heading"]] if keeps_going else moved
    found = {}
    for button, action in enumerate(evidence.actions):
        went, faced = telling[telling["button"] == button], turned[turned["button"] == button]
        votes = tally_of(went["way"], went) + tally_of(faced["facing"], faced)
        for way, count in votes.most_common(1):
            if count >= 0.7 * votes.total():
                found[action] = way, count, count / total(steps[steps["button"] == button])
    # A button that seldom goes another's way only seems to, as when a press comes late.
    ways = {
        action: way
        for action, (way, count, rate) in found.items()
        if not any(its == way and more > count and often > 4 * rate for its, more, often in found.values())
    }
    pressed = np.array([ways.get(action, NO_WAY) for action in evidence.actions])
    turned = turned[pressed[turned["button"]] == turned["facing"]]
    obeyed = moved[(pressed[moved["button"]] == moved["way"]) | keeps_going]
    paced = obeyed[obeyed["gap"] > 0]
    # A rare shorter gap followed a leap, which was no step.
    gaps = [gap for gap, count in tally_of(paced["gap"], paced).items() if count >= 0.1 * total(paced)]
    return Motion(
        (),
        "button",
        speed,
        period=min(gaps) if gaps and total(obeyed) >= 20 else 1,
        buttons=tuple(
            (action, DIRECTIONS[way]) for action, way in sorted(ways.items(), key=lambda pair: pair[1])
        ),
        turns_first=total(turned[turned["way"] == turned["facing"]]) < 0.1 * total(turned),
        keeps_going=keeps_going,
        sticks=0 if keeps_going else _stickiness(free, pressed),
        support=Support(round(total(obeyed) / max(1, total(moved)), 2), total(obeyed)),
    )


def fit_steering(evidence: Evidence, steps: Records) -> dict[str, Motion]:
    """A motion for each form of the avatar. Forms that steer like the first share their evidence."""
    own = {form: steps[steps["kind"] == evidence.kinds.index(form)] for form in evidence.forms}
    alone = {form: _steering(evidence, its_steps) for form, its_steps in own.items()}
    alike = [form for form, motion in alone.items() if _agree(motion, next(iter(alone.values())))]
    shared = _steering(evidence, steps[evidence.mask(alike) >> steps["kind"] & 1 == 1])
    for form in alike:
        moved = total(own[form][(strides_of(own[form]) > 0) & (own[form]["riders"] == 0)])
        alone[form] = replace(shared, speed=alone[form].speed) if moved >= 3 and not shared.slides else shared
    return {form: replace(motion, kinds=(form,)) for form, motion in alone.items()}


def _agree(one: Motion, other: Motion) -> bool:
    ways = dict(other.buttons)
    fits = all(ways.get(button, way) == way for button, way in one.buttons)
    # A form that goes one way whatever is pressed makes every button seem to go that way.
    distinct = len({way for _, way in one.buttons}) == len(one.buttons)
    return one == other or (fits and distinct and one.keeps_going <= other.keeps_going)
