"""Games, traces and logs of any size, drawn from a seed, so that nothing can have been tuned on them."""

from math import isqrt
from pathlib import Path
from random import Random

import pyarrow.csv
import pyarrow.parquet

import rulescout
from rulescout.studies.lessons import play_at_random

ORCHARD = """BasicGame
    SpriteSet
        grass  > Immovable hidden=True
        hedge  > Immovable
        pear   > Immovable
        barrow > Passive
        goose  > RandomNPC cooldown=3
        cart   > Missile orientation=LEFT speed=0.5
        picker > MovingAvatar
    LevelMapping
        . > grass
        w > hedge
        p > grass pear
        b > grass barrow
        g > grass goose
        c > grass cart
        A > grass picker
    InteractionSet
        picker hedge        > stepBack
        pear   picker       > killSprite scoreChange={points}
        barrow picker       > bounceForward
        barrow hedge barrow > undoAll
        goose  hedge        > stepBack
        cart   hedge        > reverseDirection
        picker goose        > killSprite scoreChange=-1
    TerminationSet
        SpriteCounter stype=pear win=True
        SpriteCounter stype=picker win=False
"""
# A usual level, as in the GVGAI games: its size, and what is in it.
COLUMNS, ROWS = 20, 12
OBJECTS = {"w": 16, "p": 6, "b": 3, "g": 3, "c": 2}


def level(area: int, crowd: int, random: Random) -> str:
    columns, rows = isqrt(COLUMNS**2 * area), isqrt(ROWS**2 * area)
    cells = [["w"] * columns, *(["w", *"." * (columns - 2), "w"] for _ in range(rows - 2)), ["w"] * columns]
    letters = "A" + "".join(letter * count * crowd for letter, count in OBJECTS.items())
    # Hedges stand apart, so that they wall nothing in.
    free = [(x, y) for x in range(1, columns - 1) for y in range(1, rows - 1)]
    apart = [(x, y) for x, y in free if x % 2 == y % 2 == 0]
    hedges = random.sample(apart, letters.count("w"))
    others = letters.replace("w", "")
    places = random.sample(sorted(set(free) - set(hedges)), len(others))
    for letter, (x, y) in zip("w" * len(hedges) + others, hedges + places, strict=True):
        cells[y][x] = letter
    return "".join("".join(row) + "\n" for row in cells)


def write_game(path: Path, seed: int, area: int = 1, crowd: int = 1, points: int = 1) -> None:
    """Five levels with `area` times the usual area, and `crowd` times the usual objects."""
    path.write_text(ORCHARD.format(points=points))
    random = Random(seed)
    for number in range(5):
        path.with_stem(f"{path.stem}_lvl{number}").write_text(level(area, crowd, random))


def write_trace(path: Path, game: Path, moves: int, seed: int) -> None:
    """Random play, as a trace, and beside it as a CSV log with no ids."""
    world = rulescout.make(game)
    trace = rulescout.Trace(tuple(world.actions))
    while trace.moves < moves:
        episode = play_at_random(world, len(trace.episodes) % 3, seed + 7919 * len(trace.episodes))
        left = moves - trace.moves
        del episode.actions[left:], episode.observations[left + 1 :]
        trace.episodes.append(episode)
    rulescout.save_trace(trace, path)
    pyarrow.csv.write_csv(pyarrow.parquet.read_table(path).drop_columns("id"), path.with_suffix(".csv"))


def write_rulesheet(path: Path, seed: int, area: int = 1) -> None:
    """A GDL game: fetch a lamp and bring it to the gate, on a board with `area` times 64 cells."""
    side, random = isqrt(64 * area), Random(seed)
    cells = [(x, y) for x in range(1, side + 1) for y in range(1, side + 1) if x % 2 or y % 2]
    start, lamp, gate = (f"{x} {y}" for x, y in random.sample(cells, 3))
    moves = 5 * side
    facts = [f"(succ {n} {n + 1})" for n in range(1, side)] + [f"(later {n} {n + 1})" for n in range(moves)]
    facts += [f"(pillar {x} {y})" for x in range(2, side + 1, 2) for y in range(2, side + 1, 2)]
    path.write_text(
        f"""(role walker) (init (at walker {start})) (init (at lamp {lamp}))
(init (at gate {gate})) (init (clock 0))
{" ".join(facts)}
(<= (beyond east ?x ?y ?u ?y) (true (at walker ?x ?y)) (succ ?x ?u))
(<= (beyond west ?x ?y ?u ?y) (true (at walker ?x ?y)) (succ ?u ?x))
(<= (beyond north ?x ?y ?x ?v) (true (at walker ?x ?y)) (succ ?y ?v))
(<= (beyond south ?x ?y ?x ?v) (true (at walker ?x ?y)) (succ ?v ?y))
(<= (legal walker (go ?way)) (beyond ?way ?x ?y ?u ?v) (not (pillar ?u ?v)))
(<= (next (at walker ?u ?v)) (does walker (go ?way)) (beyond ?way ?x ?y ?u ?v))
(<= (next (at lamp ?x ?y)) (true (at lamp ?x ?y)) (not (true (at walker ?x ?y))))
(<= (next (at gate ?x ?y)) (true (at gate ?x ?y)))
(<= (next (has lamp)) (true (at lamp ?x ?y)) (true (at walker ?x ?y)))
(<= (next (has lamp)) (true (has lamp)))
(<= (next (clock ?n)) (true (clock ?m)) (later ?m ?n))
(<= home (true (has lamp)) (true (at walker ?x ?y)) (true (at gate ?x ?y)))
(<= terminal home)
(<= terminal (true (clock {moves})))
(<= (goal walker 100) home)
(<= (goal walker 0) (not home))
"""
    )
