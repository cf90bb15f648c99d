"""Rulesheets as people write them, and faulty ones."""

import re
from contextlib import suppress
from random import Random

import pytest
from rulesheets import AUCTION, CORRIDOR, STICKS, game_of

from rulescout import GdlGame, InputError
from rulescout.core import limits
from rulescout.core.kif import parse_rulesheet
from rulescout.core.rulesheet import Literal, Rule

LEAST = "(role r) (legal r wait) (<= terminal (true done))\n"


def test_case_comments_and_empty_brackets_make_no_difference():
    sheet = parse_rulesheet("; (not a rule\n(<= (Heals) (TRUE (Hp ?X-1)) (not (dead))) ; nor this)")
    assert sheet.rules == (Rule("heals", (Literal(("true", ("hp", "?x-1"))), Literal("dead", False)), 2),)


def test_or_becomes_rules_and_not_goes_inside_it():
    bodies = [rule.body for rule in parse_rulesheet("(<= p (or a (not (or b c))))").rules]
    assert bodies == [(Literal("a"),), (Literal("b", False), Literal("c", False))]


@pytest.mark.parametrize("ending", ["\r\n", "\r", " \t\n"])
def test_a_file_reads_alike_however_it_was_saved(tmp_path, ending):
    text = f"; Stäbchen\n{STICKS}"
    (file := tmp_path / "stäbchen.KIF").write_text(text.replace("\n", ending), "utf-8-sig", newline="")
    assert GdlGame(file).rulesheet.rules == parse_rulesheet(text).rules


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(<= p\n  (q 1)\n(<= s t)\n(u)", ":2: unbalanced brackets: a '(' on this line is never closed"),
        ("(<= p (q 1)))", ":2: unbalanced brackets: this ')' closes nothing"),
        ("(<= p (q 1)\n(<= s t u))", ":2: unbalanced brackets: this rule is not closed before the next"),
        ("(<= p (q 1\n(<= s t)))", ":2: unbalanced brackets: this rule is not closed before the next"),
        ("(<= p (q 1)\n(<= s t))", ":2: unbalanced brackets: this rule is not closed before the next"),
        ("(<= (p ?x) q)", ":2: unsafe rule: no positive literal of its body gives a value to ?x in (p ?x)"),
        (
            "\n(<= p (not (q ?y)))",
            ":3: unsafe rule: no positive literal of its body gives a value to ?y in (not",
        ),
        ("(<= p (q ?x) (distinct ?x ?y))", "gives a value to ?y in (distinct ?x ?y)"),
        ("(<= (p ?x) (or (q ?x) s))", "gives a value to ?x in (p ?x)"),
        ("(<= (p ?z) (q ?x) (+ ?x ?y ?z))", "gives a value to ?y in (+ ?x ?y ?z)"),
        ("(<= p q)\n(<= q (not p))", ":3: negation through recursion: 'q' depends on itself through (not p)"),
        ("(<= (legal r go) (does r wait))", ":2: 'legal' may not depend on 'does'"),
        ("(<= (init p) q) (<= q (true p))", ":2: 'init' may not depend on 'true', as it does through q"),
        ("(true p)", ":2: 'true' cannot be stated as a fact"),
        ("(goal 100)", ":2: 'goal' takes 2 argument(s), but (goal 100) has 1"),
        ("(<= p ?x)", ":2: the variable ?x stands where a relation is needed"),
        ("(<= p (not a b))", ":2: 'not' takes one literal"),
        ("(p ())", ":2: a name must follow '('"),
        ("(p \x1b[31m)", ":2: the symbol '\\x1b[31m' holds a control character"),
        ("(p " * 51 + ")" * 51, ":2: brackets are nested more than 50 deep"),
        ("(<= p " + "(or a b) " * 13 + ")", ":2: this rule's 'or' makes more than 4,096 alternatives"),
        ("(sees r p)", ":2: 'sees' belongs to GDL-II"),
        (
            "(n z) (<= (n (s ?x)) (n ?x)) (<= (init ?x) (n ?x))",
            ":2: this rule builds a term of more than 300",
        ),
    ],
)
def test_a_fault_is_named_with_its_line(text, message):
    with pytest.raises(InputError, match=f"^game.kif.*{re.escape(message.removeprefix('game.kif'))}"):
        game_of(LEAST + text)


@pytest.mark.parametrize(
    ("text", "message"),
    [("", "has no .role"), ("(role r)", "nobody can move"), ("(role r) (legal r a)", "never ends")],
)
def test_a_missing_part_is_named(text, message):
    with pytest.raises(InputError, match=message):
        game_of(text)


def test_a_huge_file_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "KIF_BYTES", 100)
    (file := tmp_path / "big.kif").write_text(STICKS)
    with pytest.raises(InputError, match="limit of 100 bytes"):
        GdlGame(file)


def test_alternatives_are_limited_over_the_whole_file(monkeypatch):
    monkeypatch.setattr(limits, "KIF_LITERALS", 100)
    with pytest.raises(InputError, match=":5: the rules hold more than 100 literals"):
        parse_rulesheet("(<= p (or a b) (or c d) (or e f))\n" * 9)


def test_a_damaged_rulesheet_is_refused_or_played_but_never_crashes():
    chance, played = Random(0), 0
    for _ in range(1500):
        words = re.findall(r"[()]|[^\s()]+", chance.choice([CORRIDOR, STICKS, AUCTION]))
        for _ in range(chance.randint(1, 3)):
            at, extra = (
                chance.randrange(len(words)),
                ["not", "or", "<=", "distinct", "?q", "-1", "0.5", "(f ?x)"],
            )
            words[at : at + chance.randint(0, 1)] = chance.sample(words + extra * 9, chance.randint(0, 1))
        with suppress(InputError):
            game = game_of(" ".join(words))
            state = game.initial
            for _ in range(4):
                if game.goals(state) and not game.terminal(state) and all(legal := game.legal(state)):
                    state = game.next(state, [chance.choice(own) for own in legal])
            played += 1
    assert 200 < played < 1300
