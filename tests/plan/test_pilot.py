"""Scout's search on small solved positions."""

from drawn import BUTTONS, HERO, Imagined

from rulescout.plan.pilot import Pilot
from rulescout.plan.survey import Survey

WALLS = f"{HERO}  except into wall or the edge: it is blocked\n"
CRATES = f"""{WALLS}  except into crate: it is blocked
crate stays still
  except with hero: it is pushed along
  except into wall, crate or the edge: it is blocked
wall or pit stays still
when crate touches pit: crate vanishes
win when no crate is left
"""
DEADLY = "when hero touches bat: hero vanishes\nlose when no hero is left\n"


def fly(rules, picture, moves=60, seed=0):
    world, pilot, made = Imagined(rules, picture, seed), Pilot(seed), []
    survey = Survey(world.rulebook, world.belief)
    guide = survey.guide(survey.aim(world.rulebook), BUTTONS)
    while world.outcome == "running" and len(made) < moves:
        made.append(BUTTONS[pilot.choose(world.simulator, world.state, guide, survey.calm)])
        world.press(made[-1])
    return world, pilot, made


def test_it_goes_round_a_crate_in_place_of_pushing_it_into_a_corner():
    world, _, made = fly(CRATES, "pHc. ....")
    assert world.outcome == "win"
    assert made == ["down", "right", "right", "up", "left", "left"]


def test_it_knows_when_no_win_remains():
    assert fly(CRATES, "pH.c", moves=1)[1].hopeless


def test_it_waits_for_a_gap():
    rules = f"{WALLS}bat moves one cell right\n except into the edge: it comes back at the far side\n"
    rules += f"wall or flag stays still\n{DEADLY}when hero touches flag: win"
    world, _, made = fly(rules, "wwwfw bbb.b wwwHw")
    assert (world.outcome, made[-2:]) == ("win", ["up", "up"])
    assert len(made) > 2


def test_it_keeps_out_of_a_random_walkers_reach():
    rules = f"{WALLS}bat moves one cell at random\n except into the edge: it is blocked\n"
    rules += f"wall or flag stays still\n{DEADLY}when hero touches flag: win"
    outcomes = [
        fly(rules, "....... ....... H..b..f ....... .......", seed=seed)[0].outcome for seed in range(20)
    ]
    assert outcomes == ["win"] * 20


def test_to_survive_it_finds_where_a_chaser_gets_stuck():
    rules = f"{WALLS}bat moves one cell toward hero every 3 ticks\n except into wall: it is blocked\n"
    rules += f"wall stays still\n{DEADLY}win when the tick is at least 200"
    assert fly(rules, "....... ..Hw... b..w... ...w...", moves=200)[0].outcome == "win"


def test_a_locked_door_in_the_way_makes_its_key_the_next_goal():
    rules = f"""{WALLS}  except into door when the player has less than 1 key: it is blocked
wall, door, key or flag stays still
when hero touches key: key vanishes, key +1
when hero touches flag: win"""
    world = Imagined(rules, "k.Hd.f")
    assert Survey(world.rulebook, world.belief).aim(world.rulebook).steps == ["take key", "reach flag"]
