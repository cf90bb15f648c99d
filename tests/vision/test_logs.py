"""Logs as game makers write them."""

import csv
import json
import re
from dataclasses import replace
from random import Random

import pyarrow.csv
import pyarrow.parquet as pq
import pytest
from logged import played, rows_of, rules_in, write

import rulescout
from rulescout import InputError, Object

# The hero steps right, waits, and steps onto the coin.
COIN = """tick,id,kind,x,y,action,score,outcome,avatar
0,1,hero,0,0,right,0,running,1
0,2,coin,2,0,right,0,running,0
1,1,hero,1,0,,0,running,1
1,2,coin,2,0,,0,running,0
2,1,hero,1,0,right,0,running,1
2,2,coin,2,0,right,0,running,0
3,1,hero,2,0,,1.5,win,1
"""


@pytest.fixture
def read(tmp_path):
    def log(text, name="log.csv", encoding="utf-8"):
        (tmp_path / name).write_text(text, encoding, newline="")
        return rulescout.read_log(tmp_path / name)

    return log


def places(trace, kind="hero"):
    return [
        [(o.x, o.y) for seen in e.observations for o in seen.objects if o.kind == kind]
        for e in trace.episodes
    ]


def test_a_small_log_is_read_as_it_says(read):
    (episode,) = (trace := read(COIN)).episodes
    assert (trace.actions, episode.actions) == (("nil", "right"), ["right", "nil", "right"])
    assert episode.observations[0].objects == (Object(0, "hero", 0, 0), Object(1, "coin", 2, 0))
    last = episode.observations[-1]
    assert (last.avatar, last.score, last.tick, last.outcome, last.width, last.height) == (
        0,
        1.5,
        3,
        "win",
        3,
        1,
    )


@pytest.mark.parametrize(
    "resaved",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace(",", "\t"),
        lambda text: text.replace(",", "|").rstrip(),
        lambda text: text.replace(",", ";").replace("1.5", "1,5"),
        lambda text: text.replace(",", " , ").replace("\n", "  \n") + "\n  \n",
        lambda text: text.replace("tick,id,kind,x,y", "Frame,ID,Type,Pos X,posY"),
        lambda text: "Session 4, x and y in cells\n\n" + text.replace("\n1,1", "\n,,,,,,,,\n\n1,1"),
        lambda text: re.sub(r"[^,\n]+", lambda word: f'"{word[0]}"', text),
        lambda text: re.sub(r"^(\d)", lambda tick: str(100 + 5 * int(tick[0])), text, flags=re.M),
        lambda text: text.replace("2,0,right,0,running,0", "2,0,,,,").replace("running,1", ",TRUE"),
        lambda text: text.replace(",0\n", ",hero\n").replace(",1\n", ",hero\n"),
        lambda text: "\n".join([text.split()[0], *sorted(text.split()[1:], key=lambda row: row[2])]),
        lambda text: text + "4,1,hero,2,0,,1.5,win,1\n",
    ],
    ids=[
        "windows", "tabs", "bars", "semicolons", "spaces", "other names", "title and empty rows", "quotes",
        "every fifth frame", "only the avatar's row", "avatar by kind", "sorted by object", "past the end",
    ],
)  # fmt: skip
def test_it_reads_alike_however_it_was_saved(read, resaved):
    assert read(resaved(COIN), "prüfung.CSV") == read(COIN)


@pytest.mark.parametrize(
    ("game", "ids", "suffix"),
    [("crypt", True, ".csv"), ("crypt", False, ".parquet"), ("beaver", False, ".jsonl")],
)
def test_a_log_of_a_game_gives_the_rules_of_its_trace(tmp_path, game, ids, suffix):
    log = write(list(rows_of(played(game), ids)), tmp_path / f"log{suffix}")
    assert rules_in(log) == rules_in(played(game))
    assert rulescout.mine(log).listed == rulescout.mine(played(game)).listed


def test_a_saved_trace_turned_into_csv_reads_back(tmp_path):
    rulescout.save_trace(played("crypt"), tmp_path / "trace.parquet")
    pyarrow.csv.write_csv(pq.read_table(tmp_path / "trace.parquet"), tmp_path / "trace.csv")

    def without_ids(trace):
        for episode in trace.episodes:
            yield episode.level, episode.seed, episode.actions
            for seen in episode.observations:
                yield [(thing.id == seen.avatar, *thing[1:]) for thing in seen.objects]
                yield replace(seen, table=seen.table[:0], avatar=None)

    assert [*without_ids(rulescout.read_log(tmp_path / "trace.csv"))] == [*without_ids(played("crypt"))]


def test_resources_are_mined_from_a_saved_trace_as_from_a_log(tmp_path):
    rows = [
        {"episode": e, "tick": t, "kind": "hero", "x": t, "y": 0, "avatar": "hero", "resource:key": t % 2}
        for e in range(5)
        for t in range(6)
    ]
    log = write(rows, tmp_path / "log.csv")
    rulescout.save_trace(rulescout.read_log(log), tmp_path / "trace.parquet")
    ticks = [[*map(str, rulescout.mine(file).transactions)] for file in (log, tmp_path / "trace.parquet")]
    assert ticks[0] == ticks[1] and "key" in ticks[0][0]


def test_a_name_is_one_kind_however_its_accent_was_typed(read):
    (episode,) = read("tick,kind,x,y\n0,h\u00e9ros,0,0\n1,he\u0301ros,1,0\n").episodes
    assert [seen.objects[0][:2] for seen in episode.observations] == [(0, "h\u00e9ros")] * 2


def test_centres_in_fractions_about_the_origin_become_pixels(read):
    trace = read(
        "tick,kind,x,y,width,height\n0,hero,-1.5,-0.5,1,1\n1,hero,-1.25,-0.5,1,1\n2,hero,0.5,0.5,1,1"
    )
    last = trace.episodes[0].observations[-1]
    assert (places(trace), last.cell, last.width, last.height) == ([[(0, 0), (1, 0), (8, 4)]], 4, 12, 8)


def test_any_fraction_is_kept_to_a_hundredth_of_a_cell(read):
    rows = "".join(f"{tick},hero,{(tick / 7.3) ** 2},0,2,2\n" for tick in range(9))
    assert places(read("tick,kind,x,y,w,h\n" + rows))[0][-1] == (60, 0)


def test_episodes_part_where_the_clock_restarts_or_a_game_ends(read):
    rows = ["5,0,", "6,1,", "7,2,", "5,3,", "6,4,lost", "7,5,", "8,6,"]
    trace = read("tick,x,outcome,kind,y\n" + "".join(f"{row},hero,0\n" for row in rows))
    assert [[x for x, _ in episode] for episode in places(trace)] == [[0, 1, 2], [3, 4], [5, 6]]


def test_no_move_is_read_across_missing_ticks(read):
    with pytest.warns(match="log.csv:7: ticks are missing"):
        trace = read("tick,x,kind,y\n" + "".join(f"{t},{t},hero,0\n" for t in range(12) if t not in (5, 6)))
    assert [(e.observations[0].tick, len(e.actions)) for e in trace.episodes] == [(0, 4), (7, 4)]


def test_an_irregular_clock_counts_each_logged_tick_as_a_move(read):
    assert read("tick,x,kind,y\n" + "".join(f"{t * t},{t},hero,0\n" for t in range(9))).moves == 8


def test_an_action_logged_with_its_result_is_recognised(read):
    chance, x, rows = Random(0), 50, ""
    for tick in range(60):
        x += (way := chance.choice([-1, 1]))
        rows += f"{tick},hero,{x},0,{'left' if way < 0 else 'right'}\n"
    with pytest.warns(match="the one that led to its tick"):
        trace = read("tick,kind,x,y,action\n" + rows)
    assert "hero moves one cell in the direction pressed" in str(rulescout.learn(trace))


def test_only_the_avatars_health_counts_and_nested_json_is_read(read):
    rows = [
        {"tick": 0, "kind": "bat", "position": {"x": 3, "y": 0}, "hp": 9},
        {
            "tick": 0,
            "kind": "hero",
            "position": {"x": 0, "y": 0},
            "hp": 2,
            "player": True,
            "resources": {"gem": 4},
        },
        {"tick": 1, "kind": "bat", "position": {"x": 2, "y": 0}, "hp": 9},
    ]
    first = read("\n\n".join(map(json.dumps, rows)), "log.jsonl").episodes[0].observations[0]
    assert (first.health, first.resources, first.objects[1].id) == (2, {"gem": 4}, first.avatar)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "kind,x",
            "what,x",
            "has no column for kind. A log needs tick, kind, x, y; its columns are 'tick', 'id'",
        ),
        ("id,kind", "name,type", "the columns 'name' and 'type' could each be the kind"),
        ("1,1,hero,1", "1,1,hero,one", ":4: 'one' in the column 'x' is not a number"),
        ("1,1,hero,1", '1,1,hero,"1,000"', ":4: '1,000' in the column 'x' is ambiguous"),
        ("1,1,hero,1", "\n \n1,1,hero,", ":6: an object has no x or no y"),
        ("1,1,hero,1", "1,1,hero,1e12", ":4: this position or size is too far out"),
        ("1,1,hero,1", "1,1,hero,1,1", ":4: has 10 values where the header has 9 columns"),
        ("1,1,hero", "1,1,", ":4: an object has no kind"),
        ("1,1,hero", ",1,hero", ":4: the column 'tick' is empty"),
        ("1,2,coin", "1,1,hero", ":5: this id is given twice in one tick"),
        ("0,2,coin,2,0,right", "0,2,coin,2,0,left", ":2: the rows of this tick differ in 'action'"),
        ("running,0\n1", "running,1\n1", ":2: 'avatar' marks several objects"),
        ("win", "wim", ":8: 'wim' in the column 'outcome' is not running, win or lose"),
        ("coin", "co\x1bin", ":3: 'co\\x1bin' in the column 'kind' holds a control character"),
        (COIN[COIN.index("0") :], "", "has no rows"),
        (COIN, " \n", "is empty"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*on no grid")
def test_a_fault_is_named_with_its_line(read, old, new, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read(COIN.replace(old, new, 1))


def test_a_faulty_json_line_is_named(read):
    with pytest.raises(InputError, match=r"log\.jsonl:3: each line must hold one JSON object"):
        read('{"tick": 0, "kind": "hero", "x": 0, "y": 0}\n\n{"tick": 1,}', "log.jsonl")


@pytest.mark.parametrize("suffix", [".jsonl", ".parquet"])
def test_a_resource_that_is_no_longer_listed_is_gone(tmp_path, suffix):
    rows = [
        {"tick": t, "kind": "hero", "x": t, "y": 0, "resources": r} for t, r in enumerate([{"key": 1}, {}])
    ]
    (episode,) = rulescout.read_log(write(rows, tmp_path / f"log{suffix}")).episodes
    assert [seen.resources for seen in episode.observations] == [{"key": 1}, {}]


def test_a_damaged_log_is_refused_or_read_but_never_crashes(read, recwarn):
    chance, accepted = Random(0), 0
    for _ in range(200):
        rows = list(csv.reader(COIN.splitlines()))
        for _ in range(chance.randint(1, 4)):
            row, odd = (
                chance.choice(rows),
                ["", "-1", "0.37", "1e300", "nan", "w", "cell", "level", "lose", '"'],
            )
            row[chance.randrange(len(row))] = chance.choice([*odd, *row, "episode", "width", "health"])
        try:
            accepted += read("\n".join(map(",".join, rows))).moves > 0
        except InputError as error:
            assert "log.csv" in str(error)
    assert 20 < accepted < 180


def test_learn_and_mine_take_a_log(command, tmp_path):
    write(list(rows_of(played("crypt"), ids=False)), tmp_path / "log.csv")
    status, out, _ = command("learn", "log.csv")
    assert status == 0 and "hero moves one cell in the direction pressed" in out
    assert json.loads(command("mine", "log.csv", "--json")[1])["rules"]
    assert "learn and mine read it" in command("play", "log.csv", "--true-model")[2]
