import pytest
from builds import BlackBox, bundled, yard

import rulescout
from rulescout.rules.parser import parse
from rulescout.studies.comparing import builds

LEVEL = "wwwwwwww wA....fw w.x.g..w wb..c..w w......w wwwwwwww"


@pytest.fixture(autouse=True)
def small_budgets(monkeypatch):
    for budget, moves in {"_LESSON": 500, "_SECOND_LESSON": 300, "_WANDERING": 1500, "_HABITS": 4000}.items():
        monkeypatch.setattr(builds, budget, moves)


def told(old, new, **options):
    return [change.words for change in rulescout.diff(old, new, **options).changes]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("hero spike > killSprite", "", "spike no longer kills hero"),
        ("scoreChange=2", "scoreChange=5", "when hero touches gem: now score +5; was score +2"),
        ("hero wall  > stepBack", "hero wall > stepBack scoreChange=-1", "hero into wall: now also score -1"),
        ("win=False", "win=False\n    Timeout limit=30", "now: lose when the tick is at least 31"),
    ],
)
def test_an_edit_is_named_once(tmp_path, old, new, words):
    (change,) = told(yard(tmp_path / "a", LEVEL), yard(tmp_path / "b", LEVEL, edits=[(old, new)]))
    assert change.startswith(words)


def test_two_edits_are_both_named(tmp_path):
    edits = ("hero spike > killSprite", ""), ("scoreChange=2", "scoreChange=5")
    changes = told(yard(tmp_path / "a", LEVEL), yard(tmp_path / "b", LEVEL, edits=edits))
    assert sorted(change[:22] for change in changes) == ["spike no longer kills ", "when hero touches gem:"]


def test_a_shortcut_is_told_with_its_moves(tmp_path):
    old, new = "wwwww wAwfw w...w wwwww", "wwwww wA.fw w...w wwwww"
    assert told(yard(tmp_path / "a", old), yard(tmp_path / "b", new, new)) == [
        "level 1 is new",
        "level 0: wall at column 2, row 1 is removed",
        "level 0 is now won in 2 moves, was 4",
    ]


def test_a_black_box_has_its_shortcut_told_too(tmp_path):
    old, new = (
        yard(tmp_path / "a", "wwwww wAwfw w...w wwwww"),
        yard(tmp_path / "b", "wwwww wA.fw w...w wwwww"),
    )
    assert told(BlackBox(old), BlackBox(new))[-1] == "level 0 is now won in 2 moves, was 4"


def test_a_level_that_is_sealed_is_told_with_the_cause(tmp_path):
    changes = told(yard(tmp_path / "a", "wwwww wA.fw wwwww"), yard(tmp_path / "b", "wwwww wAwfw wwwww"))
    assert changes[-1] == "level 0 can no longer be won: flag cannot be reached"


def test_a_changed_chance_is_found(tmp_path):
    (change,) = told(bundled(tmp_path / "a", "bumble"), bundled(tmp_path / "b", "bumble", ("0.5", "0.2")))
    assert "raindrop" in change and ("% of the time" in change or "appears less often" in change)


@pytest.mark.parametrize("offset", [0, 1, 5000])
def test_other_luck_is_no_change(tmp_path, offset):
    world = bundled(tmp_path, "crypt")
    assert told(world, BlackBox(world, offset), seed=offset) == []


def test_a_change_is_found_in_spite_of_other_luck(tmp_path):
    new = bundled(tmp_path / "b", "crypt", ("collectResource", "collectResource scoreChange=3"))
    assert told(bundled(tmp_path / "a", "crypt"), BlackBox(new, 5000)) == [
        "when hero touches key: now also score +3"
    ]


HERO = "hero moves one cell in the direction pressed (left, right)\nspike, pit or coin stays still\n"


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (
            "when hero touches coin: coin vanishes, score +1",
            "when coin touches hero: score +1, coin vanishes",
            [],
        ),
        ("when hero touches spike or pit: hero vanishes", "", ["spike or pit no longer kills hero"]),
        ("when hero touches pit: hero vanishes", "Never tested: hero touches pit", []),
        (
            "win when no coin is left",
            "win when no pit is left",
            ["now: win when no pit is left; was: win when no coin"],
        ),
        (
            "each pit: it makes coin, 50% of the time",
            "each pit: it makes coin, 52% of the time",
            ["each pit: now 52%"],
        ),
        (
            "each pit: it makes coin, 50% of the time  [0.50, seen 200]",
            "each pit: it makes coin, 52% of the time  [0.52, seen 190]",
            [],
        ),
    ],
)
def test_rulebooks_differ_in_meaning_not_in_wording(old, new, words):
    changes = told(parse(HERO + old), parse(HERO + new))
    assert [change[: len(start)] for change, start in zip(changes, words, strict=True)] == words


def test_a_build_and_a_rulebook_cannot_be_compared():
    with pytest.raises(rulescout.InputError, match="two builds or two rulebooks"):
        rulescout.diff("crypt", parse(HERO))
