import json
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rulescout
from rulescout import Episode, Object, Observation, Trace

SCREEN = {"width": 30, "height": 10, "cell": 10}
TRACE = Trace(
    ("left", "=1+1"),
    [
        Episode(
            2,
            2**40,
            [
                Observation.of(
                    [Object(1, "hérisson", 0, 0, 10, 10), Object(7, "key", -5, 0, 10, 10)], avatar=1, **SCREEN
                ),
                Observation.of(
                    [Object(1, "hérisson", 10, 0, 10, 10)],
                    avatar=1,
                    facing=(-1, 0),
                    resources={"key": 1},
                    health=3,
                    score=0.5,
                    tick=1,
                    **SCREEN,
                ),
                Observation.of([], tick=2, outcome="lose", **SCREEN),
            ],
            ["left", "=1+1"],
        ),
        Episode(0, -1, [Observation.of([Object(0, "key", 0, 0)], **SCREEN)]),
    ],
)


@pytest.mark.parametrize("trace", [TRACE, Trace(("left",))])
def test_a_trace_comes_back_whole(trace, tmp_path):
    rulescout.save_trace(trace, tmp_path / "trace.parquet")
    assert rulescout.load_trace(tmp_path / "trace.parquet") == trace


def test_the_stored_trace_opens():
    assert rulescout.load_trace(Path(__file__).parents[1] / "stored" / "format1.parquet") == TRACE


def test_there_is_a_row_for_each_object_in_each_tick(tmp_path):
    rulescout.save_trace(TRACE, tmp_path / "trace.parquet")
    table = pq.read_table(tmp_path / "trace.parquet").to_pydict()
    assert table["kind"] == ["hérisson", "key", "hérisson", None, "key"]
    assert table["action"] == ["left", "left", "=1+1", None, None]


def test_other_files_are_refused_with_the_cause(tmp_path):
    (tmp_path / "text.parquet").write_text("not Parquet")
    pq.write_table(pa.table({"a": [1]}), tmp_path / "other.parquet")
    for name, cause in (("absent", "No such file"), ("text", "as Parquet"), ("other", "not a trace")):
        with pytest.raises(rulescout.InputError, match=f"{name}.parquet: .*{cause}"):
            rulescout.load_trace(tmp_path / f"{name}.parquet")


NAMES, WHOLE, SIZE = st.text(max_size=4), st.integers(-(2**31), 2**31 - 1), st.integers(1, 2000)
MOMENTS = st.builds(
    Observation.of,
    st.lists(st.builds(Object, WHOLE, NAMES, WHOLE, WHOLE, SIZE, SIZE), max_size=3),
    **dict.fromkeys(("width", "height", "cell"), SIZE),
    health=WHOLE,
    tick=st.integers(0, 10**9),
    avatar=st.none() | WHOLE,
    facing=st.sampled_from([(0, 0), (1, 0), (0, -1)]),
    resources=st.dictionaries(NAMES, WHOLE, max_size=2),
    score=st.floats(allow_nan=False, allow_infinity=False),
    outcome=st.sampled_from(["running", "win", "lose"]),
)
EPISODES = st.builds(
    lambda level, seed, moves: Episode(level, seed, [seen for _, seen in moves], [a for a, _ in moves[1:]]),
    WHOLE,
    st.integers(0, 2**63 - 1),
    st.lists(st.tuples(NAMES, MOMENTS), min_size=1, max_size=3),
)


@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(st.builds(Trace, st.lists(NAMES, max_size=3).map(tuple), st.lists(EPISODES, max_size=3)))
def test_any_trace_comes_back_whole(tmp_path_factory, trace):
    rulescout.save_trace(trace, path := tmp_path_factory.getbasetemp() / "any.parquet")
    assert rulescout.load_trace(path) == trace


def test_a_moment_may_lie_across_the_batches_that_are_read(tmp_path, monkeypatch):
    rulescout.save_trace(TRACE, tmp_path / "trace.parquet")
    monkeypatch.setattr("rulescout.core.parquet._ROWS_A_BATCH", 1)
    assert rulescout.load_trace(tmp_path / "trace.parquet") == TRACE


def with_column(name, value):
    return lambda rows: rows.set_column(rows.column_names.index(name), name, pa.array([value] * len(rows)))


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (with_column("cell", 0), "its column 'cell' holds 0"),
        (with_column("x", "left"), "cannot be read as Parquet"),
        (with_column("tick", None), "its column 'tick' has empty cells"),
        (with_column("x", None), "an object lacks its id, kind, place or size"),
        (with_column("outcome", "draw"), "the outcome 'draw' is not"),
        (with_column("resources", "[1]"), "are not a JSON object of amounts"),
        (lambda rows: rows.take([0, 1, 3, 4]), "missing or out of order before episode 0, move 2"),
        (lambda rows: rows.slice(0, 3), "rows are missing at its end"),
        (
            lambda rows: rows.select([0]).replace_schema_metadata({"rulescout": json.dumps({"format": 2})}),
            "is in trace format 2, which needs a newer rulescout",
        ),
    ],
)
@pytest.mark.parametrize("read", ["load_trace", "mine"])
def test_a_trace_that_another_program_has_spoiled_is_refused(tmp_path, edit, cause, read):
    rulescout.save_trace(TRACE, path := tmp_path / "trace.parquet")
    pq.write_table(edit(pq.read_table(path)), path)
    with pytest.raises(rulescout.InputError, match=f"trace.parquet: .*{cause}"):
        getattr(rulescout, read)(path)


def test_a_trace_with_a_damaged_byte_is_refused_or_unchanged(tmp_path):
    rulescout.save_trace(TRACE, path := tmp_path / "trace.parquet")
    data, refused = path.read_bytes(), 0
    for at in range(0, len(data) - pq.read_metadata(path).serialized_size, 37):
        path.write_bytes(data[:at] + bytes([data[at] ^ 0x10]) + data[at + 1 :])
        try:
            assert rulescout.load_trace(path) == TRACE, at
        except rulescout.InputError:
            refused += 1
    assert refused > 20
