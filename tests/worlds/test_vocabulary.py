import csv

from rulescout.worlds.vgdl.vocabulary import COSMETIC, EFFECTS, GAME_PARAMETERS, SPRITE_CLASSES, TERMINATIONS

# Java reads these and does nothing with them.
IDLE = {
    ("collectResource", "changeScore"),
    ("Missile", "limit"),
    ("PathAltChaser", "stype2"),
    ("RandomPathAltChaser", "stype2"),
    ("RandomPathAltChaser", "cons"),
    ("VerticalAvatar", "alternate_keys"),
}


def test_every_word_of_the_public_games_is_known(gvgai):
    any_rule = {"scoreChange", "repeat", "timer", "repeating", "nextExecution"}
    effects = {name: {*word.defaults, *any_rule} for name, word in EFFECTS.items()}
    known = {
        "effect": effects | {"addTimer": effects["addTimer"] | effects["transformToAll"]},
        "sprite": {name: sort.defaults for name, sort in SPRITE_CLASSES.items()},
        "termination": TERMINATIONS,
        "game": {"BasicGame": GAME_PARAMETERS},
        "trigger": {"EOS": (), "TIME": ()},
    }
    with (gvgai / "inventory.csv").open() as lines:
        rows = [row for row in csv.DictReader(lines) if row["name"] != "killIfScoreNegative"]
    missing = {
        (row["name"], row["parameter"])
        for row in rows
        if row["parameter"] not in {"", *COSMETIC, *known[row["kind"]][row["name"]]}
    }
    assert missing == IDLE
