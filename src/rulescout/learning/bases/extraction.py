"""The five steps from a table to a hierarchical knowledge base."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import combinations, islice

from rulescout.core.errors import InputError, unknown
from rulescout.learning.bases.hierarchy import KnowledgeBase, Premise, WeightedRule, parts

State = tuple[Hashable, ...]
Weights = Mapping[State, Mapping[Hashable, float]]
"""For each complete state, the weight of each conclusion. One that is left out weighs nothing."""
_Rules = dict[Premise, list[WeightedRule]]

# Each state has a rule for every subset of the sensors.
_MOST_SENSORS = 16


def knowledge_base(
    rows: Iterable[Mapping[str, Hashable]], outcome: str, action: str | None = None
) -> KnowledgeBase:
    """The base that predicts the column `outcome` of a table from its other columns.

    If `action` names a column, the exceptions that do not speak of it are filtered out.
    """
    counts: dict[State, Counter[Hashable]] = defaultdict(Counter)
    sensors: list[str] = []
    for number, row in enumerate(rows):
        if outcome not in row:
            raise InputError(unknown("column", outcome, row))
        if not number:
            sensors = [column for column in row if column != outcome]
        if row.keys() != {*sensors, outcome}:
            raise InputError(f"row {number} does not have the columns of row 0")
        counts[tuple(row[sensor] for sensor in sensors)][row[outcome]] += 1
    return extract(sensors, frequencies(counts), action) if counts else KnowledgeBase(())


def frequencies(counts: Mapping[State, Counter[Hashable]]) -> Weights:
    return {state: {what: n / seen.total() for what, n in seen.items()} for state, seen in counts.items()}


def extract(sensors: Sequence[str], weights: Weights, action: str | None = None) -> KnowledgeBase:
    """The base for any weights, such as relative frequencies or a Q-table."""
    if action is not None and action not in sensors:
        raise InputError(unknown("column", action, sensors))
    if len(sensors) > _MOST_SENSORS:
        raise InputError(f"a base takes at most {_MOST_SENSORS} sensors; extract smaller ones and merge them")
    rules = _without_too_specific(_without_worse_specific(_without_worse(_created(sensors, weights))))
    kept = (rule for rivals in rules.values() for rule in rivals)
    return KnowledgeBase(
        sensors, (rule for rule in kept if action is None or not rule.premise or action in dict(rule.premise))
    )


def _created(sensors: Sequence[str], weights: Weights) -> _Rules:
    """Step 1: a rule for each partial state, weighed by the mean over the known states that complete it."""
    sums: dict[Premise, dict[Hashable, float]] = defaultdict(lambda: defaultdict(float))
    states = Counter[Premise]()
    for state, conclusions in weights.items():
        for premise in parts(tuple(zip(sensors, state, strict=True))):
            states[premise] += 1
            for conclusion, weight in conclusions.items():
                sums[premise][conclusion] += weight
    # Rounding lets equal means compare as equal.
    return {
        premise: [WeightedRule(premise, c, round(w / states[premise], 12)) for c, w in sums[premise].items()]
        for premise in sorted(sums, key=len)
    }


def _without_worse(rules: _Rules) -> _Rules:
    """Step 2: each premise keeps its heaviest conclusions."""
    heaviest = {premise: max(rule.weight for rule in rivals) for premise, rivals in rules.items()}
    return {
        premise: [r for r in rivals if r.weight == heaviest[premise]] for premise, rivals in rules.items()
    }


def _more_general(rules: _Rules, premise: Premise) -> list[WeightedRule]:
    return [rule for part in islice(parts(premise), 1, None) for rule in rules.get(part, ())]


def _without_worse_specific(rules: _Rules) -> _Rules:
    """Step 3: a rule goes if a more general one is heavier, whatever the two conclude."""
    return {
        premise: rivals
        for premise, rivals in rules.items()
        if all(general.weight <= rivals[0].weight for general in _more_general(rules, premise))
    }


def _without_too_specific(rules: _Rules) -> _Rules:
    """Step 4: a rule goes if a more general one concludes the same, unless it is a needed exception."""
    kept: _Rules = {}
    for premise, rivals in rules.items():
        said = {general.conclusion for general in _more_general(kept, premise)}
        kept[premise] = [rule for rule in rivals if rule.conclusion not in said or _is_needed(kept, rule)]
    return kept


def _is_needed(rules: _Rules, rule: WeightedRule) -> bool:
    """Whether a rule one level up concludes otherwise, and none there that agrees outweighs it."""
    above = [r for part in combinations(rule.premise, len(rule.premise) - 1) for r in rules.get(part, ())]
    agreeing = [other.weight for other in above if other.conclusion == rule.conclusion]
    return any(
        all(weight <= other.weight for weight in agreeing)
        for other in above
        if other.conclusion != rule.conclusion
    )
