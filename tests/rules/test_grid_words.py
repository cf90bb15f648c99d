from drawn import HERO, Imagined

WALLS = "  except into wall: it is blocked\nwall, ice or key stays still\n"


def test_an_avatar_that_turns_goes_the_way_it_faces():
    rules = "hero moves one cell in the direction pressed (up: forward, left: turn left)\n"
    assert Imagined(rules, "... .H. ...", facing=(0, -1)).press("left up left up").picture == "... ... H.."


def test_a_button_works_on_what_is_faced_and_on_nothing_else():
    rules = HERO + WALLS + "when hero faces key and use is pressed: key vanishes"
    assert Imagined(rules, "kHk", facing=(1, 0)).press("nil use").picture == "kH."


def test_nothing_is_put_down_where_something_lies():
    rules = HERO + WALLS + "each hero, when use is pressed and it faces nothing: hero makes key ahead"
    assert Imagined(rules, ".Hw", facing=(1, 0)).press("use").places("key") == []
    assert Imagined(rules, ".Hw", facing=(-1, 0)).press("use").picture == "kHw"


def test_a_slide_ends_at_a_wall_or_on_firm_ground_and_takes_what_it_passes():
    taking = "when hero touches key: key vanishes"
    assert Imagined(HERO[:-1] + ", sliding on\n" + WALLS + taking, "H.k.w").press("right").picture == "...Hw"
    assert (
        Imagined(HERO[:-1] + ", sliding on over ice\n" + WALLS, "Hii..w").press("right").picture == ".iiH.w"
    )


def test_a_crate_is_pushed_across_the_edge():
    wraps = "  except into the edge: it comes back at the far side\n"
    rules = HERO + wraps + "crate stays still\n  except with hero: it is pushed along\n" + wraps
    assert Imagined(rules, "c...H").press("right").picture == "Hc..."


def test_a_pusher_that_is_blocked_pushes_nothing():
    rules = HERO + WALLS + "crate stays still\n  except with hero: it is pushed along\n"
    world = Imagined(rules + "each crate: crate leaves wall behind", "Hc..").press("nil right")
    assert (world.places("hero"), world.places("crate")) == ([(0, 0)], [(10, 0)])


def test_what_is_set_off_goes_the_way_of_the_push():
    rules = (
        HERO + "key stays still\nbolt moves one cell straight on\nwhen hero runs into key: key becomes bolt"
    )
    assert Imagined(rules, "..kH").press("left nil nil").places("bolt") == [(0, 0)]


def test_a_formation_steps_down_together_when_one_meets_the_edge():
    world = Imagined("drone moves one cell sideways in formation (and down at the edge)", "d..d ....")
    assert world.press("nil").picture == ".... d..d"


def test_stepping_on_a_mover_counts_though_it_steps_away():
    rules = HERO + "car moves one cell right\nwhen hero {} car: lose"
    assert Imagined(rules.format("steps on"), "Hc..").press("right").outcome == "lose"
    assert Imagined(rules.format("touches"), "Hc..").press("right").outcome == "running"


def test_the_far_rim_sends_the_avatar_home():
    rules = HERO + "each hero, when it is all the way right: hero goes back to its start, score +1"
    world = Imagined(rules, "H..").press("right right")
    assert (world.picture, world.score) == ("H..", 1)
