"""Item sets and rules over any transactions, against counting by brute force."""

from collections import Counter
from itertools import combinations
from math import ceil
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rulescout
from rulescout.learning.mining import itemsets
from rulescout.learning.mining.associations import Association, weigh

TRANSACTIONS = st.lists(st.lists(st.sampled_from("abcdefg"), max_size=8), max_size=20)
examples = settings(max_examples=60, deadline=None, derandomize=True)


def subsets(items, longest=None):
    items = sorted(set(items))
    return (
        frozenset(part) for size in range(longest or len(items)) for part in combinations(items, size + 1)
    )


@examples
@given(TRANSACTIONS, st.integers(1, 15), st.sampled_from([0, 0.125, 0.5, 1]), st.none() | st.integers(1, 3))
def test_item_sets_are_those_that_counting_finds(few, copies, support, longest):
    rows = few * copies
    Random(copies).shuffle(rows)
    counts = Counter(part for row in rows for part in subsets(row, longest))
    expected = {part: count for part, count in counts.items() if count >= support * len(rows)}
    assert rulescout.frequent_sets(rows, support, longest) == expected


@examples
@given(TRANSACTIONS, st.sampled_from([0.25, 0.5]), st.integers(1, 2))
def test_fault_tolerant_sets_are_those_that_counting_finds(few, support, faults):
    rows, least = [set(row) for row in few], max(1, ceil(support * len(few)))
    items = [item for item in "abcdefg" if sum(item in row for row in rows) >= least]
    counts = {
        part: sum(len(part - row) <= faults and 2 * len(part & row) > len(part) for row in rows)
        for part in subsets(items)
    }
    assert rulescout.frequent_sets(few, support, faults=faults) == {
        p: n for p, n in counts.items() if n >= least
    }


def test_a_support_that_is_met_exactly_is_met():
    assert rulescout.frequent_sets([["a"]] * 7 + [[]] * 93, 0.07) == {frozenset("a"): 7}


def test_too_many_sets_are_refused_and_do_not_fill_the_memory(monkeypatch):
    monkeypatch.setattr(itemsets, "MOST_SETS", 1000)
    with pytest.raises(rulescout.InputError, match="raise the support"):
        rulescout.frequent_sets([range(40)], 1)


def test_a_rule_has_its_support_and_confidence():
    rows = [["rain", "wet"]] * 3 + [["rain"], ["wet"], ["wet"], [], []]
    rules = rulescout.association_rules(rulescout.frequent_sets(rows, 0.25), len(rows), 0.7)
    assert [(str(r), r.support, r.confidence, r.frequency) for r in rules] == [
        ("rain -> wet", 3 / 8, 0.75, "usually")
    ]


@pytest.mark.parametrize(("hits", "word"), [(100, "always"), (90, "usually"), (40, "sometimes")])
def test_a_summary_says_how_often(hits, word):
    assert Association(("a", "b"), ("c",), hits, 100, 500).summary == f"{word}, when a and b: c"


def test_where_no_rule_applies_in_full_the_nearest_counts_in_part():
    rules = [Association(("a", "b"), ("c",), 10, 10, 99), Association(("a", "x", "y"), ("d",), 10, 10, 99)]
    assert weigh(rules, {"a"}) == {"c": 0.5}
    assert weigh(rules, {"z"}) == {}
