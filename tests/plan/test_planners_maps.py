"""What simulation shows of a game, and the maps made from it."""

import numpy as np
import pytest
from worlds.conftest import Sketch

from rulescout.plan.budget import Budget
from rulescout.plan.deadlines import Deadlines
from rulescout.plan.goodness import Impressions
from rulescout.plan.hauls import DEAD_END, hauls_of
from rulescout.plan.hunches import hunch
from rulescout.plan.influence import normalised, spread
from rulescout.plan.influence_mcts import InfluenceMcts
from rulescout.plan.rollouts import dice_of
from rulescout.plan.terrain import BARRIER, terrain
from rulescout.rules.rulebook import Rulebook
from rulescout.studies.planning import Planning

SPRITES = "coin > Immovable; lava > Immovable; key > Immovable; flag > Immovable; avatar > MovingAvatar"
EFFECTS = (
    "avatar wall EOS > stepBack; coin avatar > killSprite scoreChange=1; avatar lava > killSprite; "
    "key avatar > killSprite; flag avatar > killSprite"
)
ENDINGS = "SpriteCounter stype=flag win=True; SpriteCounter stype=avatar win=False"
# Health falls every 10 ticks, and rises in the sky. It is too far to be seen within a search's horizon.
DIVER = (
    "sky > Immovable; pearl > Immovable; avatar > MovingAvatar healthPoints=8 limitHealthPoints=8",
    "avatar TIME > subtractHealthPoints timer=10 repeating=True; avatar EOS > stepBack; "
    "avatar sky > addHealthPoints; avatar pearl > stepBack scoreChange=1",
    "s.....A......p",
    "SpriteCounter stype=avatar win=False; Timeout limit=200 win=True",
)


def probed(world, steps=2000):
    seen = Impressions(dice_of(0))
    seen.look(world.simulator(), world.state())
    seen.probe(steps, camps=64)
    return seen


def named(world, values):
    return dict(zip(world.kinds, values.tolist(), strict=True))


def test_goodness_is_learned_from_collisions(tmp_path):
    world = Sketch(tmp_path, SPRITES, EFFECTS, ".c.wf lAkww", ENDINGS).world
    good = named(world, probed(world).goodness)
    assert (good["lava"], good["wall"], good["key"], good["coin"]) == (-1, 0, 1, 1.5)
    assert good["flag"] == 1  # It is walled in, and so unknown.


def test_the_table_starts_afresh_when_the_avatar_changes_form(tmp_path):
    sprites = "key > Immovable; avatar > MovingAvatar; giant > MovingAvatar"
    sketch = Sketch(tmp_path, sprites, "avatar key > transformTo stype=giant killSecond=True", "Ak")
    world, planner = sketch.world, InfluenceMcts(0, Budget(1000))
    planner.choose(world.simulator(), world.state())
    old = world.kinds.index("avatar")
    assert planner._seen.notes.contacts[old].any()
    sketch.press("right")
    planner.choose(world.simulator(), world.state())
    assert not planner._seen.notes.contacts[old].any()


def test_goodness_fades_with_distance_and_harm_fades_faster():
    ground, left = terrain(np.ones((1, 3), np.int32), 1), np.array([[0, 0]], np.int32)
    assert spread(ground, [(2, left)], along_paths=False) == pytest.approx([2, 1.8, 1.62])
    chill = spread(ground, [(-1, left)], along_paths=False)
    assert chill == pytest.approx([-1, -0.4, -0.16])
    assert normalised(ground, chill, left, along_paths=False) == pytest.approx([0, 0.6 / 0.84, 1])


def test_a_wall_stops_only_what_spreads_along_paths():
    ground, left = terrain(np.array([[1, BARRIER, 1]], np.int32), 1), np.array([[0, 0]], np.int32)
    assert spread(ground, [(1, left)], along_paths=False)[2] == pytest.approx(0.81)
    assert spread(ground, [(1, left)], along_paths=True)[2] == 0


def test_a_crate_against_the_wrong_wall_is_at_a_dead_end(tmp_path):
    effects = (
        "avatar wall > stepBack; crate avatar > bounceForward; crate wall > undoAll; "
        "crate pit > killSprite scoreChange=1"
    )
    sprites, room = "pit > Immovable; crate > Passive; avatar > MovingAvatar", "w....w wp.cAw w....w"
    world = Sketch(tmp_path, sprites, effects, f"wwwwww {room} wwwwww").world
    seen = probed(world)
    hauls = hauls_of(seen, seen.ground())[1][world.kinds.index("crate")].reshape(5, 6)[1:-1, 1:-1]
    assert ["".join("x" if n == DEAD_END else str(n) for n in row) for row in hauls] == [
        "xxxx",
        "012x",
        "xxxx",
    ]


def test_the_remedy_for_a_deadline_is_found(tmp_path):
    world, deadlines = Sketch(tmp_path, *DIVER).world, Deadlines(dice_of(0))
    for _ in range(40):
        deadlines.walk(world.simulator(), world.state(), 100)
        needed = deadlines.needed()
    assert [world.kinds[kind] for kind in needed] == ["sky"]


def test_only_the_mended_planner_leaves_the_pearls_for_air(tmp_path):
    world = Sketch(tmp_path, *DIVER).world
    assert Planning("influence-paths", True, 1000).play(world, Rulebook(), 0, 0).won
    assert not Planning("influence", True, 1000).play(world, Rulebook(), 0, 0).won


def test_the_guide_seeks_what_wins_and_knows_what_blocks(tmp_path):
    world = Sketch(tmp_path, SPRITES, EFFECTS, "cAw. ...f", ENDINGS).world
    guide = hunch(probed(world), world.simulator(), world.state())
    assert [kind for kind, role in named(world, guide.roles).items() if role] == ["flag"]
    assert named(world, guide.worth)["coin"] < 0
    assert (guide.ground.costs[2], guide.idle) == (BARRIER, -1)


def test_the_guide_knows_when_the_task_is_to_survive(tmp_path):
    world = Sketch(tmp_path, *DIVER).world
    assert world.actions[hunch(probed(world), world.simulator(), world.state()).idle] == "nil"
