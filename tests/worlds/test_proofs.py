"""An exhaustive search may miss no win."""

import random
import warnings

import numpy as np
import pytest
from invented import invent

import rulescout
from rulescout.core.simulator import header_of
from rulescout.plan.exhaustive import explore
from rulescout.worlds.vgdl.bystanders import bystanders
from rulescout.worlds.vgdl.proofs import maze_of

GAME = """BasicGame square_size=10
  SpriteSet
    flag > Immovable
    rock > Immovable
    {sprites}
  LevelMapping
    f > flag
    r > rock
    b > bat
  InteractionSet
    avatar wall rock > stepBack
    flag avatar > killSprite
    {rules}
  TerminationSet
    {endings}
"""
USUAL = "SpriteCounter stype=flag win=True; SpriteCounter stype=avatar win=False"


@pytest.fixture
def game(tmp_path):
    def build(picture, sprites="bat > RandomNPC", rules="", endings=USUAL):
        parts = {"sprites": sprites, "rules": rules, "endings": endings}
        text = GAME.format(**{name: part.replace("; ", "\n    ") for name, part in parts.items()})
        (tmp_path / "game.txt").write_text(text)
        (tmp_path / "game_lvl0.txt").write_text("\n".join(picture.split("|")))
        return rulescout.make(tmp_path / "game.txt")

    return build


def searched(world, whole=False):
    return explore(maze_of(world, 0, whole), world.state(), 100_000)


def walled(row):
    return f"{'w' * (len(row) + 2)}|w{row}w|{'w' * (len(row) + 2)}"


def test_the_shortest_win_is_found_and_a_sealed_flag_is_hopeless(game):
    assert searched(game(walled("A  f"))).win == ["right"] * 3
    assert searched(game(walled("A rf"))).hopeless


def test_a_way_that_opens_once_in_a_million_draws_is_found(game):
    sprites = "fire > Flicker; bat > SpawnPoint stype=fire prob=0.000001"
    rules = "bat fire > transformTo stype=flag; fire flag > killAll stype=rock"
    assert not searched(game(walled("A rfwb"), sprites, "fire bat > killAll stype=rock")).hopeless
    never = sprites.replace("0.000001", "0")
    assert searched(game(walled("A rfwb"), never, rules)).hopeless


def test_a_win_by_waiting_is_not_taken_for_a_repeat(game):
    assert len(searched(game(walled("Arf"), endings="Timeout limit=40 win=True")).win) == 41
    timer = "rock TIME > killSprite timer=30 nextExecution=30"
    assert len(searched(game(walled("Arf"), rules=timer)).win) == 33


def test_a_win_by_score_is_not_taken_for_a_repeat(game):
    rules, endings = "avatar bat > stepBack scoreChange=1", "SpriteCounter stype=flag count_score=True"
    assert searched(game(walled("bAf"), "bat > Immovable", rules, endings)).win == ["left", "right"]


def test_a_time_limit_counts(game):
    assert searched(game(walled("A    f"), endings=f"{USUAL}; Timeout limit=3")).hopeless
    assert searched(game(walled("A    f"), endings=f"{USUAL}; Timeout limit=4")).win


@pytest.mark.parametrize(
    ("rules", "endings", "left_out"),
    [
        ("avatar bat > killSprite", USUAL, {"bat"}),
        ("bat avatar wall > stepBack", USUAL, {"bat"}),
        ("rock bat > killSprite", USUAL, set()),
        ("avatar bat > bounceForward", USUAL, set()),
        ("avatar bat > killSprite", "SpriteCounter stype=avatar win=True", set()),
        ("avatar bat > killSprite", "SpriteCounter stype=flag win=True", set()),
    ],
)
def test_only_what_cannot_help_is_left_out(game, rules, endings, left_out):
    assert bystanders(game(walled("Ab rf"), rules=rules, endings=endings).layouts[0]) == left_out


def portrait(maze, state):
    out = np.empty(2 * len(state) + 64, np.int32)
    return out[1 : maze.portray(maze.simulator.tables, state, out)].tobytes()


def following(maze, state, action):
    state = state.copy()
    maze.rig(maze.simulator.tables, state, 0)
    maze.simulator.step(maze.simulator.tables, state, action)
    return header_of(state).outcome, header_of(state).full or portrait(maze, state)


def check_invented(folder, seed):
    """Returns how many repeated states were compared."""
    with warnings.catch_warnings(action="ignore"):
        world = rulescout.make(invent(folder, seed))
    maze, chance, met, repeats = maze_of(world, 0), random.Random(seed), {}, 0
    lean = explore(maze_of(world, 0, whole=False), world.state(), 3000)
    for episode in range(6):
        world.restart(0, episode)
        for _ in range(40):
            state = world.state()
            if header_of(state).outcome or header_of(state).used > 5000:
                break
            twin, action = met.setdefault(portrait(maze, state), state), chance.randrange(len(world.actions))
            if twin is not state and maze.last_tick is None:
                repeats += 1
                assert following(maze, twin, action) == following(maze, state, action), seed
            world.press(world.actions[action])
        seen = world.observe()
        if seen.outcome == "win" and (lean.closed or lean.win):
            assert lean.win and len(lean.win) <= seen.tick, seed
    return repeats


def test_in_invented_games_equal_portraits_have_equal_futures_and_no_win_is_missed(tmp_path):
    repeats = 0
    for seed in range(40):
        try:
            repeats += check_invented(tmp_path, seed)
        except rulescout.InputError:
            continue
    assert repeats > 50


def check_bystanders(folder, seed):
    """In a random game with the usual endings, no real win is shorter than the least that a search allows.

    Returns whether there were bystanders and a win to compare.
    """
    chance, kinds = random.Random(seed), ["bat", "owl", "rock", "flag", "avatar"]
    classes = "RandomNPC", "Chaser stype=avatar", "Missile orientation=LEFT", "SpawnPoint stype=bat prob=0.3"
    effects = ["killSprite"] * 4 + ["stepBack", "killBoth", "bounceForward", "transformTo stype=rock"]
    rules = [f"{' '.join(chance.sample(kinds, 2))} > {chance.choice(effects)}" for _ in range(3)]
    rules += ["avatar bat > killSprite", "bat wall > stepBack", "owl wall > stepBack"]
    chance.shuffle(rules)
    sprites = f"bat > {chance.choice(classes[:3])}\n    owl > {chance.choice(classes)}"
    text = GAME.format(sprites=sprites, rules="\n    ".join(rules), endings=USUAL.replace("; ", "\n    "))
    (folder / "game.txt").write_text(text.replace("    b > bat", "    b > bat\n    o > owl"))
    cells = "".join(chance.sample("Afborrr   ", 10))
    (folder / "game_lvl0.txt").write_text(f"wwwwwww\nw{cells[:5]}w\nw{cells[5:]}w\nwwwwwww")
    world = rulescout.make(folder / "game.txt")
    maze, whole = maze_of(world, 0, whole=False), maze_of(world, 0)
    lean, wins = explore(maze, world.state(), 5000), []
    for luck in range(5):
        world.restart(0, luck * 10**9)
        wins += filter(None, [explore(whole, world.state(), 2000, rigged=False).win])
    assert not wins or (not lean.hopeless and lean.least <= min(map(len, wins))), seed
    return bool(maze.ignored and wins)


def test_leaving_out_bystanders_loses_no_win(tmp_path):
    assert sum(check_bystanders(tmp_path, seed) for seed in range(40)) > 5
