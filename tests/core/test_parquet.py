from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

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
