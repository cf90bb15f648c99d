"""The three players whose win rates measure a level's difficulty, and where they die."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import count

from rulescout.agents.chance import random_moves
from rulescout.agents.experiments import Goal
from rulescout.agents.scout import Scout
from rulescout.agents.view import OutOfMovesError
from rulescout.core.observation import ID, H, Observation
from rulescout.core.trace import Episode
from rulescout.core.vocabulary import Vocabulary
from rulescout.core.world import World
from rulescout.rules.language import Phrase, Rule
from rulescout.rules.model import Model
from rulescout.rules.rulebook import Rulebook
from rulescout.rules.tracks import track
from rulescout.studies.lessons import play_by_rules
from rulescout.studies.playtesting.results import Finding
from rulescout.studies.replays import rerun
from rulescout.studies.wording import at, place_of

_STRONG_STEPS, _WEAK_STEPS = 1500, 200
_SLIP = 0.25
_MOST_ERRANDS, _ERRAND_MOVES = 6, 50


class _Clumsy(Scout):
    """Now and then it presses any button."""

    def act(self) -> str | None:
        if self._random.random() >= _SLIP:
            return super().act()
        self.intent = self.intent._replace(goal=None, otherwise="A slip of the finger")
        return self.fumble()


def until(most: int) -> Callable[[], None]:
    """A watch that ends an episode after so many moves."""
    moves = count(1)

    def watch() -> None:
        if next(moves) >= most:
            raise OutOfMovesError

    return watch


def attempt(player: str, world: World, rules: Rulebook, level: int, seed: int, most: int) -> Episode:
    """An episode of at most so many moves."""
    if player == "random":
        return rerun(world, level, seed, random_moves(world.actions, seed, most), rules.players)
    steps, sort = (_WEAK_STEPS, _Clumsy) if player == "weak" else (_STRONG_STEPS, Scout)
    return play_by_rules(world, rules, level, seed, steps, until(most), sort)


def errands(world: World, rules: Rulebook, levels: Sequence[int], seed: int) -> Iterator[Episode]:
    """A try at each contact that the rules have never tested. Scout leaves some once it can win."""
    shown = {level: {thing.kind for thing in world.reset(level, seed).objects} for level in levels}
    for mover, kind in rules.untested[:_MOST_ERRANDS]:
        meeting = Rule((mover,), "runs into", (kind,), (Phrase("win"),))
        supposed = replace(Goal(0, (), (meeting,), reckless=True).supposed(rules), untested=())
        for level in [level for level in levels if kind in shown[level]][:1]:
            yield replace(attempt("strong", world, supposed, level, seed, _ERRAND_MOVES), intents=[])


class Coroner:
    """A player that dies is no longer shown, so its last step is taken again under the harmless rules."""

    def __init__(self, rules: Rulebook, actions: Sequence[str]) -> None:
        self._model = Model(Rulebook(rules.motions, tuple(r for r in rules.rules if r.is_exception)), actions)
        self._vocabulary = Vocabulary(rules.kinds)
        self._dies_in_view = any(rule.does("lose") for rule in rules.rules)

    def place(self, episode: Episode) -> tuple[int, int] | None:
        """Where the player died, if it did."""
        end = episode.observations[-1]
        if end.outcome != "lose" or not episode.actions:
            return None
        if end.avatar is not None:
            return place_of(end) if self._dies_in_view else None
        return place_of(self._after(episode.observations[-2], episode.actions[-1]))

    def _after(self, seen: Observation, action: str) -> Observation:
        model, seen = self._model, self._vocabulary.translate(seen)
        if not model.rulebook.players:
            return seen
        state = model.load(seen, *track(seen))
        model.simulator.step(model.simulator.tables, state, model.actions.index(action))
        return replace(seen, table=model.tracks(state)[:, ID : H + 1])

    def inquest(self, episodes: Sequence[Episode]) -> tuple[Counter[tuple[int, int]], list[Finding]]:
        """Deaths by place, and the quickest one at the worst place."""
        placed = [(place, episode) for episode in episodes if (place := self.place(episode))]
        deaths = Counter(place for place, _ in placed)
        if not deaths:
            return deaths, []
        worst, times = deaths.most_common(1)[0]
        quickest = min((episode for place, episode in placed if place == worst), key=lambda e: len(e.actions))
        words = f"Deadliest place: {at(worst)}, with {times} of {deaths.total()} deaths"
        return deaths, [Finding("death", words, quickest)]
