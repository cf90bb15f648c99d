import pytest

CRATES = "crate > Passive", "crate avatar > bounceForward; crate wall crate > undoAll"


def test_a_crate_is_pushed(sketch):
    assert sketch(*CRATES, "Ac.").press("right").picture == ".Ac"


@pytest.mark.parametrize("picture", ["Acw", "Acc."])
def test_a_crate_against_something_does_not_move(sketch, picture):
    assert sketch(*CRATES, picture).press("right").picture == picture


def test_two_overlaps_pay_twice(sketch):
    game = sketch("coin > Immovable", "coin avatar > killSprite scoreChange=3", "A2", mapping="2 > coin coin")
    assert game.press("right").seen.score == 6


def test_a_sprite_killed_this_tick_still_acts_as_second(sketch):
    game = sketch("door > Immovable", "door avatar > killSprite; avatar door > stepBack", "Ad")
    assert game.press("right").picture == "A."


def test_two_sprites_that_never_move_still_collide(sketch):
    game = sketch("ice > Immovable; fire > Immovable", "ice fire > killSprite", "Ai2", mapping="2 > ice fire")
    assert game.wait(1).places("ice") == [(10, 0)]


def test_a_resource_is_left_where_there_is_no_room_for_it(sketch):
    game = sketch("gem > Resource limit=1", "gem avatar > collectResource", "Agg.").press("right right right")
    assert (game.picture, game.seen.resources) == ("..gA", {"gem": 1})


def test_a_resource_can_need_another_to_be_held(sketch):
    rules = "net avatar > collectResource; fish avatar > collectResourceIfHeld heldResource=net scoreChange=2"
    game = sketch("net > Resource; fish > Resource", rules, "Afnf.").press("right right right right")
    assert (game.picture, game.seen.resources, game.seen.score) == (".f..A", {"net": 1, "fish": 1}, 2)


def test_spawn_behind_fills_the_cell_that_the_second_sprite_left(sketch):
    game = sketch("food > Immovable; tail > Immovable", "food avatar > spawnBehind stype=tail", ".Af")
    assert game.press("right").picture == ".tA"
    assert game.wait(2).places("tail") == [(10, 0)]


def test_transform_to_singleton_turns_the_previous_one_back(sketch):
    rule = "dark avatar > transformToSingleton stype=lit stype_other=dark"
    game = sketch("dark > Immovable; lit > Immovable", rule, "Add.")
    assert game.press("right right right").picture == ".dlA"


def test_transform_to_singleton_can_face_back_at_what_struck_it(sketch):
    rule = "dark shot > transformToSingleton stype=lit stype_other=dark takeOrientation=True"
    game = sketch("dark > Immovable; lit > Passive speed=1; shot > Missile orientation=RIGHT", rule, "A.sd..")
    assert game.wait(5).picture == "Al...."


def test_transform_if_count_pays_only_when_the_count_holds(sketch):
    rule = "egg avatar > transformIfCount stype=hen stypeCount=egg geq=2 scoreChange=1"
    game = sketch("egg > Immovable; hen > Immovable", rule, "Aee.").press("right right right")
    assert (game.picture, game.seen.score) == (".heA", 1)


def test_a_transformed_avatar_has_a_new_id_and_keeps_what_it_holds(sketch):
    sprites = "avatar > MovingAvatar healthPoints=4; knight > MovingAvatar; gem > Resource"
    game = sketch(sprites, "gem avatar > collectResource; avatar gem > transformTo stype=knight", "Ag")
    before, after = game.seen, game.press("right").seen
    assert after.avatar not in {thing.id for thing in before.objects}
    assert ([thing.kind for thing in after.objects], after.resources, after.health) == (
        ["knight"],
        {"gem": 1},
        4,
    )


@pytest.mark.parametrize(("parameter", "x"), [("", 14), ("pixelPerfect=True", 4)])
def test_a_rider_is_pulled_along_or_snapped_onto_its_carrier(sketch, parameter, x):
    game = sketch(
        "raft > Missile orientation=RIGHT speed=0.2", f"avatar raft > pullWithIt {parameter}", "rA."
    )
    assert game.wait(3).places("avatar") == [(x, 0)]


def test_a_shield_stops_one_effect_for_one_tick(sketch):
    rules = "avatar boat > shieldFrom stype=sea ftype=killSprite; avatar sea > killSprite"
    game = sketch("sea > Immovable; boat > Immovable", rules, "A2s", mapping="2 > sea boat")
    assert game.press("right").picture == ".As"
    assert game.press("right").seen.avatar is None


def test_a_portal_leads_to_its_exit(sketch):
    game = sketch(
        "portal > Portal stype=exit; exit > Immovable", "avatar portal > teleportToExit scoreChange=1", "Ap.e"
    )
    assert (game.press("right").picture, game.seen.score) == (".p.A", 1)


def test_a_missile_wraps_around(sketch):
    game = sketch("missile > Missile orientation=RIGHT", "missile EOS > wrapAround", ".Am")
    assert game.wait(2).picture == "mA."


def test_a_timer_pays_when_set_and_when_it_fires(sketch):
    rules = (
        "avatar button > addTimer timer=2 ftype=killAll stype=gate scoreChange=1; button avatar > killSprite"
    )
    game = sketch("button > Immovable; gate > Immovable", rules, "Abg")
    assert (game.press("right nil").picture, game.seen.score) == (".Ag", 1)
    assert (game.wait(1).picture, game.seen.score) == (".A.", 2)


def test_a_repeating_timer_starts_at_once(sketch):
    game = sketch(
        "avatar > MovingAvatar healthPoints=9",
        "avatar TIME > subtractHealthPoints timer=2 repeating=True",
        "A",
    )
    assert [game.wait(1).seen.health for _ in range(5)] == [8, 8, 7, 7, 6]


def test_the_first_ending_that_holds_decides(sketch):
    endings = "SpriteCounter stype=bomb win=True; SpriteCounter stype=avatar win=False"
    assert (
        sketch("bomb > Immovable", "bomb avatar > killBoth", "Ab", endings).press("right").seen.outcome
        == "win"
    )


@pytest.mark.parametrize(("picture", "outcome"), [("Apl", "win"), ("App", "running"), ("Appl", "running")])
def test_an_ending_can_count_the_different_subtypes(sketch, picture, outcome):
    ending = "MultiSpriteCounterSubTypes stype1=fruit limit=2 subTypesNum=2 win=True"
    game = sketch("fruit > Immovable;  pear >;  lime >", "", picture, ending)
    assert game.wait(1).seen.outcome == outcome


def test_a_game_is_lost_after_2001_moves_and_then_stands_still(sketch):
    game = sketch("avatar > MovingAvatar", "", "A.")
    assert game.wait(2000).seen.outcome == "running"
    last = game.wait(1).seen
    assert (last.outcome, last.tick) == ("lose", 2001)
    assert game.press("right").seen == last
