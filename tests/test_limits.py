"""Past a limit, a file is refused with the limit's figure."""

import gzip

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import rulescout
from rulescout import InputError
from rulescout.core import limits
from rulescout.core.kif import parse_rulesheet
from rulescout.rules.parser import parse
from rulescout.worlds.make import BUNDLED

GAME = (BUNDLED / "crypt.txt").read_text()
LEVEL = (BUNDLED / "crypt_lvl0.txt").read_text()
ROWS = [{"tick": tick, "kind": "bat", "x": x, "y": 0} for tick in range(10) for x in range(10)]
CSV = "tick,kind,x,y\n" + "".join("{tick},{kind},{x},{y}\n".format(**row) for row in ROWS)


def made(folder, game=GAME, level=LEVEL):
    (folder / "tomb.txt").write_bytes(game.encode())
    (folder / "tomb_lvl0.txt").write_bytes(level.encode())
    return rulescout.make(folder / "tomb.txt")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("# Crypt", "#" * 1_000_000, "limit of 1,000,000 bytes"),
        ("hero bat ", "hero " + "bat " * 1000, ":24: this line has more than the limit of 1,000 words"),
        ("hero bat ", "hero bat > killSprite\n        " * 5000 + "hero bat", "limit of 4,096 rules"),
        ("bat  ", "".join(f"s{n} >\n{' ' * (9 + n)}" for n in range(40)) + "bat", "nested more than 32 deep"),
        ("cooldown=2", "cooldown=" + "9" * 5000, ":8: cooldown is beyond the limit of 1,000,000,000"),
        ("RandomNPC", "R" * 500_000, r":8: unknown sprite class 'R{80}\.\.\.'"),
        ("bat", "b\x1b[2Jat", r":8: the word 'b\\x1b\[2Jat' holds a control character"),
    ],
    ids=["bytes", "words", "rules", "depth", "number", "long word", "control"],
)
def test_a_game_past_a_limit_is_refused(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        made(tmp_path, GAME.replace(old, new, 2 if old == "bat" else 1))


def test_an_accent_is_part_of_its_cell_however_it_is_stored(tmp_path):
    world = made(tmp_path, GAME.replace("b >", "\xe9 >"), LEVEL.replace("b", "e\u0301"))
    assert world.reset() == rulescout.make("crypt").reset()


def test_what_a_level_would_lose_is_named(tmp_path):
    with pytest.warns(match="what line 2 has past the end of line 1 in tomb_lvl0.txt"):
        made(tmp_path, level="wAw\nw.kd")
    (tmp_path / "tomb_lvl00.txt").write_text(LEVEL)
    with pytest.raises(InputError, match="are both level 0"):
        made(tmp_path)


@pytest.mark.parametrize(
    ("body", "message"),
    [("(and " + "a " * 1001 + ")", "1,000 literals"), ("(or " + "a " * 5000 + ")", "4,096 alternatives")],
    ids=["and", "or"],
)
def test_brackets_do_not_hide_a_rule_that_is_too_large(body, message):
    with pytest.raises(InputError, match=message):
        parse_rulesheet(f"(<= p {body})")


def test_only_the_relations_of_a_recursion_are_in_its_cycle():
    sheet = parse_rulesheet("(<= top a) (<= a b) (<= b a between) (<= between c) (<= c c leaf) leaf")
    cycles = {name: {other for other, _ in sheet.cycle_of((name, 0))} for name, _ in sheet.definitions}
    assert {name: cycle for name, cycle in cycles.items() if cycle} == {
        "a": {*"ab"},
        "b": {*"ab"},
        "c": {"c"},
    }


def test_a_rulebook_of_too_many_kinds_is_refused():
    with pytest.raises(InputError, match="limit of 62 kinds"):
        parse("".join(f"kind{number} stays still\n" for number in range(63)))


@pytest.mark.parametrize("form", ["csv.gz", "parquet", "trace"])
@pytest.mark.parametrize(
    ("limit", "what"),
    [
        ("LOG_ROWS", "rows"),
        ("LOG_BYTES", "bytes"),
        ("LOG_TICKS", "ticks"),
        ("TICK_OBJECTS", "objects"),
        ("SCREEN_CELLS", "cells"),
    ],
)
def test_a_log_or_trace_that_unpacks_to_too_much_is_refused(tmp_path, monkeypatch, form, limit, what):
    (path := tmp_path / "log.csv.gz").write_bytes(gzip.compress(CSV.encode()))
    if form == "trace":
        rulescout.save_trace(rulescout.read_log(path), path := tmp_path / "trace.parquet")
    elif form == "parquet":
        pq.write_table(pa.Table.from_pylist(ROWS), path := tmp_path / "log.parquet")
    assert rulescout.read_log(path).moves == 9
    monkeypatch.setattr(limits, limit, 9)
    with pytest.raises(InputError, match=f"limit of 9 {what}"):
        rulescout.read_log(path)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (gzip.compress(CSV.encode())[:-30], "cannot be read as CSV"),
        (CSV.encode(), "Not a gzipped file"),
        (gzip.compress(CSV.encode("utf-16")), "save it as UTF-8"),
    ],
    ids=["cut short", "not packed", "UTF-16"],
)
def test_a_damaged_packed_log_is_refused(tmp_path, data, message):
    (tmp_path / "log.csv.gz").write_bytes(data)
    with pytest.raises(InputError, match=message):
        rulescout.read_log(tmp_path / "log.csv.gz")
