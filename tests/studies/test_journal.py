"""The results file."""

from contextlib import closing
from pathlib import Path

import pytest

import rulescout
from rulescout import InputError, Result
from rulescout.studies.evaluating.journal import Journal
from rulescout.studies.evaluating.results import End, Episode
from rulescout.studies.workers.errands import Limits

STORED = Path(__file__).parents[1] / "stored" / "format1.study.jsonl"
WON = Episode(Result("café", "scout", 0, level=3, won=True, score=float("inf")))
HUNG = Episode(Result("café", "scout", 0, level=4, error="timed out"))


def journal(moves=10, timeout=5, retry=False):
    return closing(Journal({"moves": moves, "games": {"café": "a1"}}, Limits(timeout), retry))


@pytest.fixture
def file(tmp_path):
    with journal() as first:
        first.open(tmp_path / "study.jsonl")
        first.add(WON)
        first.add(HUNG)
    return tmp_path / "study.jsonl"


def held(file, **options):
    with journal(**options) as again:
        again.open(file)
        return again.earlier


def test_the_first_format_opens_whole():
    results = rulescout.load_results(STORED)
    assert [(r.agent, r.level, r.won, r.learn_moves) for r in results] == [
        ("scout", 3, False, 30),
        ("random", 3, False, 0),
    ]
    assert [r.cause for r in results] == ["planner", None]


def test_a_line_torn_anywhere_is_dropped_and_the_file_is_mended(file):
    whole = file.read_bytes()
    for cut in (2, 3, 40, 200):
        file.write_bytes(whole[:-cut])
        with journal() as again:
            again.open(file)
            assert again.earlier == [WON]
            again.add(HUNG)
        assert file.read_bytes() == whole


def test_a_file_saved_by_an_editor_reads_like_a_clean_one(file):
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b" \r\n\r\n"))
    assert held(file) == [WON, HUNG]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"moves": 10', '"moves": 20', r"other settings \(moves: 20, now 10\)"),
        ('"a1"', '"b2"', r"other settings \(games: café\)"),
        ('"study_format": 1', '"study_format": 2', "needs a newer rulescout"),
        ('"study_format"', '"game"', "is not a study's results file"),
        ('"won": true', '"won": tr', "study.jsonl:2: is damaged"),
    ],
)
def test_any_other_file_is_refused_and_left_alone(file, old, new, cause):
    file.write_text(text := file.read_text().replace(old, new))
    with pytest.raises(InputError, match=cause):
        held(file)
    assert file.read_text() == text
    with journal() as again:
        again.open(file, overwrite=True)
    assert rulescout.load_results(file) == []


def test_overwriting_keeps_the_results_of_the_same_study(file):
    with journal() as again:
        again.open(file, overwrite=True)
        assert again.earlier == [WON, HUNG]


@pytest.mark.parametrize("change", [{"retry": True}, {"timeout": 6}])
def test_failures_stand_until_a_retry_or_a_new_limit(file, change):
    assert (held(file), held(file, **change), held(file)) == ([WON, HUNG], [WON], [WON])


def test_two_studies_cannot_share_a_file(file):
    with journal() as first, journal() as second:
        first.open(file)
        with pytest.raises(InputError, match="still running"):
            second.open(file, overwrite=True)


def test_by_default_only_an_unfinished_study_of_the_same_settings_is_resumed(tmp_path):
    def visit(*entries, **options):
        with journal(**options) as own:
            own.open_in(tmp_path)
            for entry in entries:
                own.add(entry)
            return own.earlier

    assert (visit(WON), visit(moves=11)) == ([], [])
    with journal() as running:
        running.open_in(tmp_path)
        assert (running.earlier, visit(End())) == ([WON], [])
    assert (visit(HUNG, End()), visit(retry=True), visit(End()), visit()) == ([WON], [WON], [WON], [])


def test_a_study_goes_on_where_the_default_file_cannot_be_written(file):
    with journal() as own, pytest.warns(UserWarning, match="cannot be resumed"):
        own.open_in(file / "studies")
        own.add(WON)
