"""Formula-1 points, by which the GVGAI competition ranks agents."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from statistics import mean

from rulescout.studies.evaluating.results import Result

POINTS = (25, 18, 15, 12, 10, 8, 6, 4, 2, 1)


def award(scores: Mapping[str, float]) -> dict[str, int]:
    """Each agent's points for one game. Agents that tie all get the points of the best place among them."""
    places = {agent: sum(other > score for other in scores.values()) for agent, score in scores.items()}
    return {agent: POINTS[place] if place < len(POINTS) else 0 for agent, place in places.items()}


def formula_one(results: Iterable[Result]) -> dict[str, dict[str, int]]:
    """For each game, each agent's points by its mean score."""
    scores: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for result in results:
        scores[result.game][result.agent].append(result.score)
    return {game: award({agent: mean(own) for agent, own in of.items()}) for game, of in scores.items()}
