from drawn import BUTTONS, observe

from rulescout.rules.belief import Belief, Surprise
from rulescout.rules.layout import NO_WAY
from rulescout.rules.model import Model
from rulescout.rules.parser import parse
from rulescout.rules.tracks import HEADING

LEFT = 1


def follow(rules, *pictures):
    """The belief after seeing the pictures in turn, and the surprise at each. The mover is drawn first."""
    rulebook = parse(f"{rules}\nwall stays still")
    model, belief = Model(rulebook, BUTTONS), Belief(observe(rulebook, pictures[0]))
    later = (observe(rulebook, picture, tick=tick) for tick, picture in enumerate(pictures[1:], 1))
    return belief, [belief.update(model, "nil", seen) for seen in later]


def test_a_turn_at_a_wall_is_believed_before_it_shows():
    belief, surprises = follow(
        "ball moves one cell right\n except into wall: it is blocked, it turns back", "b.w", ".bw", ".bw"
    )
    assert (belief.tracks[0, HEADING], surprises) == (LEFT, [Surprise.NONE] * 2)


def test_a_missing_rule_is_a_surprise():
    assert follow("ball moves one cell right", ".bw", ".bw")[1] == [Surprise.SLIGHT]


def test_a_blocked_random_mover_may_be_heading_any_way():
    rules = "bat moves one cell at random, choosing its way every 5 ticks\n except into wall: it is blocked"
    belief, surprises = follow(rules, "b.w", ".bw", ".bw")
    assert (belief.tracks[0, HEADING], surprises) == (NO_WAY, [Surprise.NONE] * 2)
