"""Variants of the bundled GDL games, and what is learned of the games as they stand."""

from functools import cache

import rulescout
from rulescout.core.kif import parse_rulesheet
from rulescout.worlds.make import BUNDLED


def variant(name, *changes):
    """A bundled game with each old text in `changes` replaced by the one that follows it."""
    text = (BUNDLED / f"{name}.kif").read_text()
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return rulescout.GdlGame(parse_rulesheet(text, name))


@cache
def course(name):
    return rulescout.find_strategy(name)
