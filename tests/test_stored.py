"""The stored files that no other test opens."""

import csv
import json
from pathlib import Path

import rulescout
from rulescout.rules.kinetics.wording import KINETIC

STORED = Path(__file__).parent / "stored"


def test_the_stored_rulebook_of_speeds_uses_all_their_words_and_reads_as_written():
    rules = rulescout.load(path := STORED / "format1-speeds.rules")
    assert {phrase.word for rule in rules.rules for phrase in rule.conditions + rule.effects} == set(KINETIC)
    assert str(rules).split() == path.read_text().split()


def test_mined_rules_are_exported_in_the_stored_form(tmp_path):
    def shape(folder):
        facts = json.loads((folder / "format1.mined.json").read_text())
        with (folder / "format1.mined.csv").open(newline="") as file:
            row = next(csv.DictReader(file))
        types = [{key: type(value) for key, value in part.items()} for part in (facts, facts["rules"][0])]
        return types, list(row), facts["mined_format"], row["mined_format"]

    mined = rulescout.mine("flag", levels=[0], moves=300, then="win")
    for name in ("format1.mined.json", "format1.mined.csv"):
        rulescout.save_mined(mined, tmp_path / name)
    assert shape(tmp_path) == shape(STORED)
