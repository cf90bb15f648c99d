import re
from pathlib import Path

import pytest
from drawn import HERO
from hypothesis import given, settings
from hypothesis import strategies as st
from lessons import learned, sentences

import rulescout
from rulescout.rules.kinetics.wording import KINETIC
from rulescout.rules.language import CONDITIONS, EDGE, EFFECTS, Ending, Motion, Phrase, Rule
from rulescout.rules.model import simulate
from rulescout.rules.parser import parse

STORED = Path(__file__).parents[1] / "stored" / "format1.rules"
TEXT = STORED.read_text()


def test_the_stored_rulebooks_use_the_whole_vocabulary_and_read_as_written():
    words = set()
    for path in (STORED, STORED.with_name("format1-grids.rules")):
        rules = rulescout.load(path)
        words |= {phrase.word for rule in rules.rules for phrase in rule.conditions + rule.effects}
        words |= {condition.word for ending in rules.endings for condition in ending.conditions}
        assert [line.split() for line in str(rules).splitlines()] == [
            line.split() for line in path.read_text().splitlines()
        ]
    assert words == {*CONDITIONS, *EFFECTS} - set(KINETIC)


@pytest.mark.parametrize("game", ["crypt", "bumble", "snowball"])
def test_saved_loaded_and_saved_again_it_is_identical_and_predicts_the_same(game, tmp_path):
    rules, world = learned(game), rulescout.make(game)
    rules.save(tmp_path / "first.rules")
    loaded = rulescout.load(tmp_path / "first.rules")
    loaded.save(tmp_path / "second.rules")
    assert (tmp_path / "first.rules").read_bytes() == (tmp_path / "second.rules").read_bytes()
    assert loaded == rules
    seen = world.reset(3, 0)
    (one, state), (other, twin) = (simulate(book, world.actions, seen) for book in (rules, loaded))
    for move in range(100):
        one.step(one.tables, state, move // 3 % len(world.actions))
        other.step(other.tables, twin, move // 3 % len(world.actions))
        assert state.tolist() == twin.tolist()


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + TEXT,
        TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", " \t\n\n"),
        TEXT.replace("  ", "\t"),
        TEXT.replace("\n", "  # a remark\n"),
        TEXT.removeprefix("rulebook format 1\n"),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(saved, tmp_path):
    (tmp_path / "saved.rules").write_bytes(saved.encode())
    assert str(rulescout.load(tmp_path / "saved.rules")) == str(parse(TEXT))


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("when hero touches lvaa: hero vanishes", "unknown kind 'lvaa'; the nearest valid word is 'lava'"),
        (
            "when hero tuoches lava: hero vanishes",
            "unknown word 'tuoches'; the nearest valid word is 'touches'",
        ),
        ("when hero touches lava: hero vanishs", "'vanishs'; the nearest valid word is 'vanishes'"),
        ("wehn hero touches lava: hero vanishes", "'wehn'; the nearest valid word is 'when'"),
        ("bat movse one cell at random", "'movse'; the nearest valid word is 'moves'"),
        ("bat moves one cell at radnom", "'radnom'; the nearest valid word is 'random'"),
        ("bat moves one cell toward hreo", "'hreo'; the nearest valid word is 'hero'"),
        ("bat moves one cell at random every 0 ticks", "expected a whole number above 0, but found '0'"),
        ("when hero touches lava: hero vanishes, 150% of the time", "a number from 0 to 100"),
        ("when hero touches lava", "but the line ends"),
        ("lava stays still", "already says how 'lava' moves"),
        ("each hero: lava vanishes", "must befall one side"),
        ("rulebook format 2", "needs a newer rulescout"),
    ],
)
def test_a_broken_line_is_named_with_its_cause(line, complaint):
    with pytest.raises(rulescout.InputError, match=f"^my.rules:3: .*{re.escape(complaint)}"):
        parse(f"{HERO}lava stays still\n{line}\n", "my.rules")


def test_an_empty_file_is_no_rulebook():
    with pytest.raises(rulescout.InputError, match="holds no rules"):
        parse("\n# nothing\n")


def test_a_button_that_the_game_lacks_is_named():
    rules = parse(HERO.replace("up,", "upp: up,"))
    with pytest.raises(rulescout.InputError, match="unknown button 'upp'; the nearest valid word is 'up'"):
        rulescout.play(rulescout.make("crypt"), rules)


NAMES = st.text(min_size=1, max_size=6) | st.sampled_from(
    sorted({*re.findall(r"[A-Za-z]+", TEXT), EDGE, "1", "a b"})
)


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(NAMES.filter(lambda name: name != EDGE), min_size=4, max_size=4, unique=True))
def test_any_names_survive_the_round_trip(names):
    hero, wall, coin, button = names
    effects = Phrase("becomes", (wall,)), Phrase("vanishes", other=True), Phrase("gains", (coin,), (1,))
    rules = rulescout.Rulebook(
        (Motion((hero,), "button", buttons=((button, "up"),)), Motion((wall, coin))),
        (
            Rule((hero,), "runs into", (wall, coin), (Phrase("blocked"),), (Phrase("pressed", (button,)),)),
            Rule((hero,), "touches", (coin,), effects, (Phrase("off", (wall,)), Phrase("none", (coin,)))),
        ),
        (Ending("win", (Phrase("none", (wall, coin)),)),),
        ((hero, wall),),
    )
    assert parse(str(rules)) == rules


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.integers(0, len(TEXT)), st.integers(0, 12), NAMES)
def test_a_damaged_rulebook_is_refused_or_means_something(at, length, insert):
    try:
        rules = parse(TEXT[:at] + insert + TEXT[at + length :])
    except rulescout.InputError as error:
        assert re.match(r"rulebook:\d+: ", str(error))
    else:
        assert sentences(parse(str(rules))) == sentences(rules)
