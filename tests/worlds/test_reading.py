"""Game and level files as people save them, and the messages for those that are wrong."""

import random
import re
import warnings
from contextlib import suppress

import pytest

from rulescout.core.errors import InputError
from rulescout.worlds.make import BUNDLED, make

GAME = (BUNDLED / "crypt.txt").read_text()
LEVEL = (BUNDLED / "crypt_lvl0.txt").read_text()


@pytest.fixture
def saved(tmp_path):
    def save(game=GAME, level=LEVEL):
        (tmp_path / "tomb.txt").write_bytes(game.encode())
        (tmp_path / "tomb_lvl0.txt").write_bytes(level.encode())
        return tmp_path / "tomb.txt"

    return save


def episode(world):
    return [world.reset(0, 5), *map(world.step, ["down", "down", "right", "right", "right"])]


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "  \n"),
        lambda text: text + "\n \n\n",
        lambda text: text.rstrip("\n"),
        lambda text: text.replace("    ", "\t"),
    ],
    ids=[
        "byte-order mark",
        "Windows line ends",
        "trailing spaces",
        "blank lines",
        "no last line end",
        "tabs",
    ],
)
def test_how_a_file_was_saved_changes_nothing(saved, resave):
    assert episode(make(saved(resave(GAME), resave(LEVEL)))) == episode(make("crypt"))


def test_names_need_not_be_ascii(saved):
    world = make(saved(GAME.replace("bat", "蝙蝠").replace("b >", "é >"), LEVEL.replace("b", "é")))
    assert [thing.kind for thing in world.reset().objects].count("蝙蝠") == 2


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "RandomNPC",
            "RandomNCP",
            ":8: unknown sprite class 'RandomNCP'; the nearest valid word is 'RandomNPC'",
        ),
        ("collectResource", "colectResource", ":20: unknown effect 'colectResource'; .* 'collectResource'"),
        ("hero bat ", "hero bta ", ":24: unknown sprite 'bta'; .* 'bat'"),
        ("resource=key", "resource=kye", ":21: unknown sprite 'kye'; .* 'key'"),
        ("floor door", "floor dor", ":14: unknown sprite 'dor'; .* 'door'"),
        ("SpriteCounter stype=door", "SpriteCount stype=door", ":27: unknown termination .* 'SpriteCounter'"),
        ("stype=door", "", ":27: SpriteCounter needs stype"),
        ("RandomNPC", "Chaser stype=heor", ":8: unknown sprite 'heor'; .* 'hero'"),
        ("RandomNPC", "", ":8: sprite 'bat' has no class"),
        ("LevelMapping", "LevelMaping", ":11: unknown section .* 'LevelMapping'"),
        ("door  > Door", "door Door", ":6: expected 'name > Class"),
        ("cooldown=2", "cooldown= 2", ":8: expected 'name=value'"),
        ("cooldown=2", "speed=1e99", ":8: speed is beyond the limit"),
        ("        hero bat", "         hero bat", ":24: this line is indented more than line 23"),
        ("square_size=40", "no_players=2", ":2: this game is for two players"),
        ("square_size=40", "square_size=0", ":2: square_size must be"),
        (
            "hero bat       > killSprite",
            "hero TIME > killSprite repeating=True",
            ":24: a repeating timer needs",
        ),
        ("BasicGame", "import os", ":2: a VGDL game starts with 'BasicGame'"),
        (GAME, "", ": is empty"),
    ],
    ids=lambda text: text[:24],
)
def test_a_wrong_game_is_refused_with_its_line_and_cause(saved, old, new, message):
    with pytest.raises(InputError, match=r"tomb\.txt" + message):
        make(saved(GAME.replace(old, new)))


@pytest.mark.parametrize(
    ("level", "message"),
    [("", "must not be empty"), ("w.k", "has no avatar"), ("A" + "." * 50_000, "limit of 32,000 cells")],
    ids=["empty", "no avatar", "huge"],
)
def test_a_wrong_level_is_refused(saved, level, message):
    with pytest.raises(InputError, match=r"tomb_lvl0\.txt.*" + message):
        make(saved(level=level))


def test_what_is_missing_is_named(saved):
    path = saved()
    with pytest.raises(InputError, match=r"unknown game 'crpyt'; .* 'crypt'"):
        make("crpyt")
    with pytest.raises(InputError, match=r"tmob\.txt: no such file.* 'tomb\.txt'"):
        make(path.with_name("tmob.txt"))
    with pytest.raises(InputError, match="has no level 3; its levels are 0"):
        make(path).reset(3)
    with pytest.raises(InputError, match=r"unknown action 'rigth'; .* 'right'"):
        make(path).step("rigth")
    path.with_name("tomb_lvl0.txt").unlink()
    with pytest.raises(InputError, match=r"has no levels.*tomb_lvl0\.txt"):
        make(path)


def test_parameters_without_effect_are_named_once(saved):
    game = GAME.replace("cooldown=2", "cooldown=2.5 sped=__import__('os') img=bat.png color=RED")
    with pytest.warns(UserWarning, match="no effect") as caught:
        world = make(saved(game))
        episode(world)
    (warning,) = caught
    assert str(warning.message).endswith("no effect: cooldown=2.5 (line 8), sped=__import__('os') (line 8)")


def test_a_damaged_game_plays_or_is_refused(saved):
    chance, played = random.Random(0), 0
    words = re.split(r"(\s+|=)", GAME)
    spare = [
        *words,
        "",
        "\n",
        "-1",
        "0",
        "999999999",
        "1e9",
        "EOS",
        "TIME",
        ",",
        "\0",
        "Chaser",
        "Missile",
        "addTimer",
    ]
    for _ in range(600):
        damaged = words.copy()
        for _ in range(chance.randint(1, 3)):
            damaged[chance.randrange(len(words))] = chance.choice(spare)
        with suppress(InputError), warnings.catch_warnings(action="ignore"):
            episode(make(saved("".join(damaged))))
            played += 1
    assert 50 < played < 550
