"""The standard test: learn on three levels, then play each of the others five times on fresh seeds."""

from math import sqrt

from rulescout.core.world import World

MOVES = 10_000
EPISODES = 5
# Java's generator makes the same first draws from neighbouring seeds, and a learner takes those for a rule.
SEED_STRIDE = 2_654_435_761
_LEARNING_LEVELS = 3
_SEEDS_A_RUN = 1_000_000


def split_levels(world: World) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The levels to learn on, and those to be tested on. A game with none to spare is tested on the same."""
    levels = tuple(world.levels)
    return levels[:_LEARNING_LEVELS], levels[_LEARNING_LEVELS:] or levels


def learning_seed(run: int) -> int:
    """The seed of a run's first learning episode. Later ones count up from it."""
    return run * _SEEDS_A_RUN + 1000


def trial_seed(run: int, episode: int) -> int:
    """The seed of a test episode. They count down, so none was used in learning."""
    return learning_seed(run) - 1 - episode


def spread_seed(run: int, episode: int) -> int:
    """A seed that is far from its neighbours', for when many episodes must have luck of their own."""
    return (trial_seed(run, 0) + episode * (SEED_STRIDE + 2)) % 2**32


def interval(wins: int, episodes: int) -> tuple[float, float]:
    """The 95% Wilson interval of a win rate."""
    z = 1.96
    middle = (wins + z * z / 2) / (episodes + z * z)
    spread = z / (episodes + z * z) * sqrt(wins * (episodes - wins) / episodes + z * z / 4)
    return max(0.0, middle - spread), min(1.0, middle + spread)
