from drawn import HERO, Imagined

from rulescout.core.simulator import header_of

CRATES = f"""{HERO}  except into wall or crate: it is blocked
crate stays still
  except with hero: it is pushed along
  except into wall or crate: it is blocked
wall stays still
"""

DOOR = f"""{HERO}  except into door when the player has less than 1 key: it is blocked
key or door stays still
when hero touches key: key vanishes, key +1 up to 1
when door touches hero: door vanishes, score +5
win when no door is left
"""

RIVER = f"""{HERO}  except with raft: it is carried along
raft moves 0.5 cells right
water stays still
when hero touches water and it is not on raft: hero vanishes
lose when no hero is left
"""

GUN = """hero moves one cell in the direction pressed (up, left, down, right), turning first
shot moves one cell straight on
orc stays still
each hero, when use is pressed and no shot is left: it makes shot ahead
when orc touches shot: orc vanishes, shot vanishes, score +2
when shot touches the edge: it vanishes
"""


def test_a_crate_is_pushed():
    assert Imagined(CRATES, "Hc.w").press("right").picture == ".Hcw"


def test_a_crate_against_a_wall_stops_its_pusher():
    assert Imagined(CRATES, "Hcw").press("right").picture == "Hcw"


def test_two_crates_in_a_row_do_not_move():
    assert Imagined(CRATES, "Hcc.").press("right").picture == "Hcc."


def test_crates_that_push_crates_move_as_a_row_until_it_jams():
    rules = CRATES.replace("except with hero", "except with hero or crate")
    assert Imagined(rules, "Hcc.w").press("right").picture == ".Hccw"
    assert Imagined(rules, "Hcc.w").press("right right").picture == ".Hccw"


def test_a_door_blocks_until_the_key_is_taken():
    world = Imagined(DOOR, "kHd").press("right")
    assert (world.picture, world.outcome) == ("kHd", "running")
    world.press("left right right")
    assert (world.picture, world.outcome, world.score) == ("..H", "win", 5)


def test_a_thing_is_paid_for_once_whichever_side_its_rule_is_told_from():
    for contact in ("coin touches jay", "jay touches coin"):
        rules = f"coin stays still\njay moves one cell toward coin\nwhen {contact}: coin vanishes, score +1"
        assert Imagined(rules, "jcj").press("nil").score == 1


def test_a_raft_carries_its_rider_over_water():
    world = Imagined(RIVER, ".r.ww ..H..").press("up nil nil nil nil")
    assert (world.picture, world.outcome) == ("...wH .....", "running")
    assert world.press("left").outcome == "lose"


def test_a_new_direction_only_turns_a_hero_that_turns_first():
    assert Imagined(GUN, ".H.", facing=(1, 0)).press("left").picture == ".H."
    assert Imagined(GUN, ".H.", facing=(1, 0)).press("left left").picture == "H.."


def test_a_shot_flies_the_way_its_maker_faced_and_only_one_flies_at_a_time():
    world = Imagined(GUN, "o...H", facing=(-1, 0)).press("use use")
    assert world.picture == "o.s.H"
    assert (world.press("nil nil").picture, world.score) == ("....H", 2)


def test_a_shot_strikes_in_the_tick_of_its_making():
    assert Imagined(GUN, "Ho", facing=(1, 0)).press("use").picture == "H."


def test_a_slow_mover_keeps_its_rhythm():
    world = Imagined("cart moves 0.5 cells right every 3 ticks, first at age 2", "c...")
    assert [world.press("nil").places("cart")[0][0] for _ in range(6)] == [0, 5, 5, 5, 10, 10]


def test_movers_turn_back_and_wrap():
    bounce = "ball moves one cell right\n except into wall: it is blocked, it turns back\nwall stays still"
    assert Imagined(bounce, ".bw").press("nil nil").picture == "b.w"
    wrap = "ball moves one cell right\n except into the edge: it comes back at the far side"
    assert Imagined(wrap, "..b").press("nil").picture == "b.."


def test_a_portal_leads_to_its_exit():
    rules = f"{HERO} except into portal: it jumps to exit\nportal or exit stays still"
    assert Imagined(rules, "Hp..e").press("right").picture == ".p..H"


def test_chasers_near_and_fleers_leave():
    rules = f"{HERO}wolf moves one cell toward hero\nsheep moves one cell away from hero"
    assert Imagined(rules, "H...w").press("nil nil").picture == "H.w.."
    for seed in range(10):
        ((x, y),) = Imagined(rules, "H..s", seed).press("nil nil nil").places("sheep")
        assert abs(x) + abs(y) == 60


def test_a_random_mover_goes_every_way():
    places = {
        Imagined("bat moves one cell at random", "b", seed).press("nil").places("bat")[0]
        for seed in range(40)
    }
    assert places == {(0, -10), (-10, 0), (0, 10), (10, 0)}


def test_a_random_mover_may_choose_only_on_a_beat():
    for seed in range(10):
        world = Imagined("bat moves one cell at random, choosing its way every 3 ticks", "b", seed)
        assert world.press("nil nil nil").places("bat")[0] in {(0, -30), (-30, 0), (0, 30), (30, 0)}


def test_a_spawner_keeps_its_beat_and_its_odds():
    rules = "nest or egg stays still\n"
    rules += "each nest, when the tick is 1 plus a multiple of 4: it makes egg, 25% of the time"
    assert 80 < len(Imagined(rules, "n").press("nil " * 1600).places("egg")) < 120


def test_a_thing_expires_with_age():
    world = Imagined("fire stays still\neach fire, when it is 3 ticks old: it vanishes", "f").press("nil nil")
    assert (world.picture, world.press("nil").picture) == ("f", ".")


def test_a_switch_changes_every_object_of_a_kind():
    rules = f"{HERO}switch, gate or path stays still\nwhen hero touches switch: every gate becomes path"
    assert Imagined(rules, "Hsgg").press("right").picture == ".Hpp"


def test_the_player_stays_the_player_in_a_new_form():
    rules = HERO.replace("hero", "hero or giant") + "pill stays still\n"
    rules += "when hero touches pill: hero becomes giant, pill vanishes"
    assert Imagined(rules, "Hp.").press("right right").picture == "..G"


def test_endless_spawning_marks_the_state_as_full():
    world = Imagined("germ stays still\neach germ: it makes germ", "g").press("nil " * 20)
    assert header_of(world.state).full
