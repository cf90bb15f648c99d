"""A GDL game with every name changed and its rules shuffled, to show that a learner leans on neither."""

from random import Random
from string import ascii_lowercase

from rulescout.agents.strategies.given.terms import KEYWORDS
from rulescout.core.rulesheet import GOAL, Literal, Rule, Rulesheet, Term, is_variable, relation


def scrambled(sheet: Rulesheet, seed: int) -> Rulesheet:
    """Numerals are renamed too, unless the game leaves its arithmetic to the engine. Scores never are."""
    random = Random(seed)
    names = {name: name for name in KEYWORDS}

    def renamed(term: Term) -> Term:
        if isinstance(term, tuple):
            return tuple(map(renamed, term))
        if is_variable(term) or (sheet.built_in and term.lstrip("-").isdigit()):
            return term
        return names.setdefault(term, "".join(random.choices(ascii_lowercase, k=8)))

    def recast(rule: Rule) -> Rule:
        head = (
            ("goal", renamed(rule.head[1]), rule.head[2])
            if relation(rule.head) == GOAL
            else renamed(rule.head)
        )
        body = [Literal(renamed(atom), positive) for atom, positive in rule.body]
        return Rule(head, tuple(random.sample(body, len(body))), rule.line)

    return Rulesheet(tuple(map(recast, random.sample(sheet.rules, len(sheet.rules)))), sheet.source)
