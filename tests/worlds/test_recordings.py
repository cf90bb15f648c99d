"""Every tick of every episode recorded in GVGAI's Java framework."""

import gzip
import json
from collections import Counter

import pytest

from rulescout.core.errors import InputError
from rulescout.worlds.make import make

pytestmark = pytest.mark.filterwarnings("ignore:.*these have no effect")


def first_mismatch(world, episode):
    seen = world.reset(episode["level"], episode["seed"])
    sprites = Counter(map(tuple, episode["initial"]["sprites"]))
    for move, tick in enumerate([episode["initial"], *episode["ticks"]]):
        if move:
            seen = world.step(tick["action"].lower())
            sprites.update(map(tuple, tick["added"]))
            for sprite in map(tuple, tick["removed"]):
                sprites[sprite] -= 1
                if not sprites[sprite]:
                    del sprites[sprite]
        ours = (
            seen.cell,
            seen.score,
            seen.outcome,
            seen.resources,
            seen.health,
            dict(Counter(world.sprites())),
        )
        java = (
            episode["block_size"],
            tick["score"],
            tick["result"],
            tick["resources"],
            tick["health"],
            dict(sprites),
        )
        if ours != java:
            return f"level {episode['level']}, {episode['policy']}, move {move}"
    return None


@pytest.mark.parametrize(("folder", "count"), [("games", 90), ("games-continuous", 12)])
def test_every_recorded_tick_matches(gvgai, folder, count):
    games = [
        file for file in (gvgai / folder).glob("*.txt") if "_lvl" not in file.stem and file.stem != "invest"
    ]
    mismatches = {}
    for game in games:
        world = make(game)
        with gzip.open(gvgai / "traces" / f"{game.stem}.jsonl.gz") as lines:
            for episode in map(json.loads, lines):
                if episode["reproducible"] and (mismatch := first_mismatch(world, episode)):
                    mismatches[game.stem] = mismatch
    assert (len(games), mismatches) == (count, {})


def test_a_game_that_java_reads_only_in_part_is_refused(gvgai):
    with pytest.raises(InputError, match=r"invest.txt:37: unknown effect 'killIfScoreNegative'"):
        make(gvgai / "games" / "invest.txt")
