"""What a replay says of each move: the goal and its rules, the prediction, and the influence map."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np

from rulescout.agents.intent import Intent
from rulescout.core.observation import KIND, X, Y
from rulescout.core.trace import Episode
from rulescout.core.vocabulary import Vocabulary
from rulescout.plan.influence import spread
from rulescout.plan.subgoals import FATAL, harms
from rulescout.plan.survey import Survey
from rulescout.plan.terrain import BARRIER
from rulescout.report.film import MOST_MOVES, Film
from rulescout.rules.belief import Belief
from rulescout.rules.model import Model
from rulescout.rules.printer import name
from rulescout.rules.rulebook import Rulebook
from rulescout.studies.foresight import Fact, Moment, changes_in, in_words, moments_of, outcomes, spot

_DRAWS = 4
# A page's first moves each have a map. Later, one is drawn when the goal changes, and this often besides.
_MAPPED, _MAP_MOVES = 1000, 8
_SHADES = 26
_ENDS = {"win": "a win", "lose": "a loss"}


def _lucky(rules: Rulebook) -> tuple[set[str], set[str]]:
    """The kinds whose steps are left to chance, and those whose births are."""
    made = {kind for rule in rules.rules if rule.chance < 1 for e in rule.effects for kind in e.names}
    return set(rules.kinds) - set(rules.predictable), made


def _event(fact: Fact) -> str:
    assert not isinstance(fact, int)
    sort, about, amount = fact
    if sort == "count":
        return f"{abs(amount):g} {name(about)} {'more' if amount > 0 else 'fewer'}"
    return _ENDS[about] if sort == "outcome" else f"{name(about) if about else sort} {amount:+g}"


class Commentator:
    """Follows episodes in the light of a rulebook, or of the one that the player had at the time."""

    def __init__(self, film: Film, rules: Rulebook, actions: Sequence[str]) -> None:
        self._film, self._vocabulary = film, Vocabulary(rules.kinds)
        self.model = self._latest = Model(rules, actions)
        self._luck = _lucky(rules)
        self.moments: list[Moment] = []
        self.foreseen: dict[int, list[bool]] = {}
        """By an episode's identity, whether each move went as predicted, but for chance."""

    def notes(self, episode: Episode) -> dict[str, list[Any]]:
        film, moves = self._film, len(episode.actions)
        intents: list[Intent | None] = [*[None] * (moves - len(episode.intents)), *episode.intents]
        notes: dict[str, list[Any]] = {"plans": [], "guesses": [], "maps": []}
        plan, heat, age, earlier = 0, None, 0, None
        moments = islice(moments_of(episode, self.model, self._vocabulary), MOST_MOVES)
        for moment, intent in zip(moments, intents, strict=False):
            self.moments.append(moment)
            rules = intent.rulebook if intent else self.model.rulebook
            if rules is not self._latest.rulebook:
                self._latest, self._luck = Model(rules, self.model.actions), _lucky(rules)
            mind = intent and (intent.goal, id(intent.aim), id(rules), intent.otherwise)
            if mind != earlier or not moment.move:
                former, plan = plan, film.share(self._plan(intent))
                age *= plan == former
            if len(self.moments) <= _MAPPED or not age % _MAP_MOVES:
                heat = self._map(moment, intent)
            earlier, age = mind, age + 1
            notes["plans"].append(plan)
            notes["maps"].append(heat)
            notes["guesses"].append(self._guess(moment))
        self.foreseen[id(episode)] = [not guess for guess in notes["guesses"]]
        return notes

    def _plan(self, intent: Intent | None) -> dict[str, object]:
        rules, sprites = self._latest.rulebook, self._film.sprites
        lines: list[Any] = []
        if intent and intent.goal and intent.aim:
            # An experiment's own supposed rule is its goal, not a reason for it.
            lines = [rule for rule in dict.fromkeys(intent.aim.rules) if rule in rules.rules]
            if not intent.goal.contacts and not intent.goal.endings:
                lines += [ending for ending in rules.endings if ending.outcome == "win"]
            lines += dict.fromkeys(rule for form in rules.players for _, rule in harms(rules, form, *FATAL))
        return {
            "goal": sprites.spelled(intent.words, rules.kinds) if intent else None,
            "rules": [sprites.spelled(in_words(line), rules.kinds) for line in dict.fromkeys(lines)],
            "roaming": sorted(map(sprites.number, self._luck[0])),
        }

    def _map(self, moment: Moment, intent: Intent | None) -> int | None:
        """What is sought and what kills, spread along the paths that the rules allow. A letter is a cell."""
        rules, belief = self._latest.rulebook, Belief(moment.before)
        if belief.form not in rules.players:
            return None
        survey = Survey(rules, belief)
        aim = intent.aim if intent else survey.aim(rules)
        deadly = {kind for kind, _ in harms(rules, belief.form, *FATAL)}
        worths = dict.fromkeys(deadly, -1.0) | dict.fromkeys(aim.sought if aim else (), 1.0)
        table, kinds = moment.before.table, moment.before.kinds
        sources = [
            (worth, table[table[:, KIND] == kinds.index(kind), X : Y + 1]) for kind, worth in worths.items()
        ]
        heat = spread(survey.ground, [source for source in sources if len(source[1])], along_paths=True)
        open_ = survey.ground.costs < BARRIER
        with suppress(ValueError):  # No cell is open.
            # Ranks, since the pull of a distant goal is faint but still decides the way.
            values, ranks = np.unique(heat[open_].round(9), return_inverse=True)
            letters = np.full(len(heat), ord(" "), np.uint8)
            letters[open_] = ord("a") + ranks * (_SHADES - 1) // max(len(values) - 1, 1)
            return self._film.share(letters.tobytes().decode()) if len(values) > 1 else None
        return None

    def _is_firm(self, fact: Fact, moment: Moment) -> bool:
        roaming, made = self._luck
        if isinstance(fact, int):
            kind = moment.after.kinds[spot(fact)[0]]
            return kind not in roaming and (kind not in made or fact in moment.spots)
        return not (fact[0] == "count" and fact[1] in made and fact[2] > 0)

    def _guess(self, moment: Moment) -> list[Any] | int:
        """0 if some draw went as the move did. Else how the nearest differs: objects wrongly foreseen,
        objects not foreseen, and the two again for events, in words."""
        real, nearest = moment.facts, None
        for state in outcomes(self._latest, moment, _DRAWS):
            said = changes_in(self._latest, moment, state)
            wrong = {fact for fact in said ^ real if self._is_firm(fact, moment)}
            if not wrong:
                return 0
            nearest = wrong if nearest is None or len(wrong) < len(nearest) else nearest
        places: tuple[list[int], list[int]] = [], []
        events: tuple[list[str], list[str]] = [], []
        for fact in sorted(nearest or (), key=repr):
            if isinstance(fact, int):
                kind, x, y = spot(fact)
                is_there = (fact in real) != (fact in moment.spots)
                places[is_there].extend([self._film.sprites.number(moment.after.kinds[kind]), x, y])
            else:
                events[fact in real].append(_event(fact))
        return [*places, *(", ".join(some) for some in events)]
