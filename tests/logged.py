"""Logs of the bundled games."""

import json
import re
from functools import cache

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq

import rulescout
from rulescout import Trace
from rulescout.studies.mining import random_episodes


@cache
def played(game, moves=600):
    world = rulescout.make(game)
    episodes = list(random_episodes(world, [0, 1, 2], moves, None, 0))
    return Trace(tuple(sorted(world.actions)), episodes)


def rows_of(trace, ids):
    """What a game's own logger might write: no screen, no sizes and no mark on the avatar."""
    for number, episode in enumerate(trace.episodes):
        for seen, action in zip(episode.observations, [*episode.actions, None], strict=True):
            for thing in seen.objects:
                row = {"episode": number, "level": episode.level, "tick": seen.tick, "kind": thing.kind}
                row |= {
                    "x": thing.x,
                    "y": thing.y,
                    "action": action,
                    "score": seen.score,
                    "outcome": seen.outcome,
                }
                row |= {
                    "facing_x": seen.facing[0],
                    "facing_y": seen.facing[1],
                    "resources": json.dumps(dict(seen.resources)),
                }
                yield row | ({"id": f"object-{thing.id}"} if ids else {})


def write(rows, path):
    if path.suffix == ".jsonl":
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    else:
        (pq.write_table if path.suffix == ".parquet" else pyarrow.csv.write_csv)(
            pa.Table.from_pylist(rows), path
        )
    return path


def rules_in(recording):
    """The rules learned from it, without the counts beside them."""
    return [re.sub(r" +\[.*", "", line) for line in rulescout.learn(recording).lines()]
