import pytest


def test_a_missile_skips_its_first_move(sketch):
    game = sketch("missile > Missile orientation=RIGHT", "", "m..A")
    assert [game.wait(1).picture for _ in range(3)] == ["m..A", ".m.A", "..mA"]


def test_a_step_is_truncated_to_whole_pixels(sketch):
    assert sketch("missile > Missile orientation=RIGHT speed=0.39", "", "m..A").wait(3).places("missile") == [
        (6, 0)
    ]


def test_a_parents_class_beats_the_childs_own(sketch):
    game = sketch("rock > Immovable;  pebble > Missile orientation=RIGHT", "", "p..A")
    assert game.wait(3).picture == "p..A"


def test_a_flicker_dies_in_its_turn_number_limit_plus_two(sketch):
    game = sketch("flash > Flicker limit=1", "", "fA")
    assert [game.wait(1).picture for _ in range(3)] == ["fA", "fA", ".A"]


def test_a_spreader_seeds_its_four_neighbours(sketch):
    game = sketch("moss > Immovable; spore > Spreader stype=moss", "", "... .s. ..A")
    assert game.wait(3).picture == ".m. m.m .mA"


def test_a_spawn_point_vanishes_after_its_total(sketch):
    game = sketch(
        "nest > SpawnPoint stype=bee total=2 cooldown=2; bee > Missile orientation=RIGHT", "", "n....A"
    )
    assert game.wait(5).picture == ".b.b.A"


def test_a_chaser_closes_in(sketch):
    assert sketch("cat > Chaser stype=avatar", "", "c....A").wait(3).picture == "...c.A"


def test_a_chaser_ignores_what_is_beyond_its_max_distance(sketch):
    cat = "cat > Chaser stype=avatar maxDistance=30 cons=9"  # With nothing to chase, it stands at first.
    assert sketch(cat, "", "c...A").wait(2).picture == "c...A"
    assert sketch(cat, "", "c..A.").wait(2).picture == "..cA."


def test_a_fleeing_sprite_only_ever_gains_distance(sketch):
    ((x, y),) = sketch("mouse > Fleeing stype=avatar", "", "Am").wait(6).places("mouse")
    assert abs(x) + abs(y) == 70


def test_a_path_chaser_goes_round_obstacles(sketch):
    game = sketch("cat > PathChaser stype=avatar", "", "cwA .w. ...", game="obs=wall")
    assert game.wait(3).picture == ".wA .w. .c."


def test_an_oriented_avatar_turns_before_it_moves(sketch):
    game = sketch("avatar > OrientedAvatar", "", "..A")
    assert (game.press("left").picture, game.seen.facing) == ("..A", (-1, 0))
    assert game.press("left").picture == ".A."


def test_an_avatars_cooldown_slows_it(sketch):
    game = sketch("avatar > ShootAvatar stype=wall cooldown=2", "", "A....")
    assert game.press("right right right right").picture == "..A.."


def test_a_shot_needs_ammunition(sketch):
    sprites = "avatar > ShootAvatar stype=dart ammo=quiver; dart > Missile; quiver > Resource"
    game = sketch(sprites, "quiver avatar > collectResource", "Aq....")
    assert game.press("use").places("dart") == []
    assert game.press("right use use").picture == ".A.d.."


def test_an_ongoing_avatar_keeps_its_heading_and_its_health(sketch):
    game = sketch("avatar > OngoingAvatar healthPoints=3 limitHealthPoints=5", "", "A.. ... ...")
    assert (game.press("nil nil down nil").picture, game.seen.health) == ("... ... .A.", 3)


def test_an_ongoing_turning_avatar_leaves_a_trail_and_cannot_reverse(sketch):
    game = sketch("avatar > OngoingTurningAvatar spawnBehind=tail; tail > Immovable", "", "A... ....")
    assert game.press("nil nil left down").picture == "ttt. ..A."


def test_a_singleton_is_placed_once(sketch):
    assert sketch("crown > Passive singleton=True", "", "ccA").picture == "c.A"


def test_surplus_avatars_are_dropped(sketch):
    assert sketch("avatar > MovingAvatar", "", "A.A").places("avatar") == [(0, 0)]


def test_gravity_speeds_a_fall(sketch):
    game = sketch("rock > Missile physicstype=CONT gravity=1 orientation=DOWN", "", "rA")
    assert [game.wait(1).places("rock")[0][1] for _ in range(5)] == [0, 1, 3, 6, 10]


@pytest.mark.parametrize(
    ("avatar", "actions"),
    [
        ("MovingAvatar", "up down left right nil"),
        ("HorizontalAvatar", "left right nil"),
        ("FlakAvatar stype=wall", "left right use nil"),
        ("NullAvatar", "nil"),
    ],
)
def test_a_world_offers_its_avatars_actions(sketch, avatar, actions):
    assert " ".join(sketch(f"avatar > {avatar}", "", "A").world.actions) == actions


def test_the_actions_of_a_later_form_count_as_nil_until_then(sketch):
    sprites = "avatar > HorizontalAvatar; lift > VerticalAvatar; pad > Immovable"
    game = sketch(sprites, "avatar pad > transformTo stype=lift", "Ap ..")
    assert game.world.actions == ("up", "down", "left", "right", "nil")
    assert game.press("down use").picture == "Ap .."
    assert game.press("right down").picture == ".p .A"
