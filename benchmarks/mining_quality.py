"""What mining finds in the classic ten GVGAI games: true endings, and rules despite faulty observations.

python benchmarks/mining_quality.py GVGAI_GAMES_FOLDER
"""

import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

import rulescout
from rulescout.agents import miner
from rulescout.agents.view import Referee
from rulescout.core.observation import KIND
from rulescout.studies.mining import random_episodes

SEEDS = range(3)
MOVES = 10_000
FAULTS = 0.05
DEAD = ("lose", "player is gone")
# The framework ends every game that lasts this long.
TIMEOUT = ("lose", "tick is at least 2001")


def cleared(outcome: str, *kinds: str) -> tuple[str, ...]:
    return outcome, *(f"no {kind} is left" for kind in kinds)


# Each game's termination set, in the kinds that can be seen.
ENDINGS = {
    "aliens": [DEAD, cleared("win", "alienBlue", "alienGreen")],
    "boulderdash": [DEAD, cleared("win", "exitdoor")],
    "butterflies": [cleared("win", "butterfly"), cleared("lose", "cocoon")],
    "chase": [cleared("win", "scared"), DEAD],
    "frogs": [cleared("win", "goal"), DEAD],
    "missilecommand": [cleared("lose", "city"), cleared("win", "incoming_fast", "incoming_slow")],
    "portals": [cleared("win", "goal"), DEAD],
    "sokoban": [cleared("win", "box")],
    "survivezombies": [("win", "tick is at least 1000"), DEAD],
    "zelda": [cleared("win", "goal"), DEAD],
}


def holds(ending: tuple[str, ...], seen: rulescout.Observation) -> bool:
    def true(words: list[str]) -> bool:
        if words[0] == "no":
            return all(thing.kind != words[1] for thing in seen.objects)
        return seen.tick >= int(words[-1]) if words[0] == "tick" else seen.avatar is None

    return seen.outcome == ending[0] and all(true(item.split()) for item in ending[1:])


def shown(game: str, trace: rulescout.Trace) -> set[tuple[str, ...]]:
    lasts = (episode.observations[-1] for episode in trace.episodes)
    return {next((e for e in (*ENDINGS[game], TIMEOUT) if holds(e, last)), ()) for last in lasts} - {()}


def spoiled(trace: rulescout.Trace, spoil: Callable[[rulescout.Observation], object]) -> rulescout.Trace:
    """`spoil` gives what is seen in place of an observation, or None if it is lost with the move after it."""
    episodes = []
    for episode in trace.episodes:
        pairs = zip(map(spoil, episode.observations), [*episode.actions, None], strict=True)
        if kept := [(seen, action) for seen, action in pairs if seen is not None]:
            observations, actions = zip(*kept, strict=True)
            episodes.append(replace(episode, observations=list(observations), actions=list(actions[:-1])))
    return rulescout.Trace(trace.actions, episodes)


def faults(trace: rulescout.Trace, seed: int) -> Iterator[tuple[str, rulescout.Trace]]:
    random = np.random.default_rng(seed)
    kinds = np.unique(np.concatenate([e.observations[-1].table[:, KIND] for e in trace.episodes]))

    def dropped(seen: rulescout.Observation) -> rulescout.Observation:
        return replace(seen, table=seen.table[random.random(len(seen.table)) >= FAULTS])

    def mislabelled(seen: rulescout.Observation) -> rulescout.Observation:
        table = seen.table.copy()
        wrong = np.flatnonzero(random.random(len(table)) < FAULTS)
        shift = random.integers(1, len(kinds), len(wrong))
        table[wrong, KIND] = kinds[(np.searchsorted(kinds, table[wrong, KIND]) + shift) % len(kinds)]
        return replace(seen, table=table)

    yield "ticks lost", spoiled(trace, lambda seen: seen if random.random() >= FAULTS else None)
    yield "objects lost", spoiled(trace, dropped)
    yield "wrong kinds", spoiled(trace, mislabelled)
    episodes = [
        replace(e, actions=[a if random.random() >= FAULTS else wrong(a, trace, random) for a in e.actions])
        for e in trace.episodes
    ]
    yield "wrong buttons", rulescout.Trace(trace.actions, episodes)


def wrong(action: str, trace: rulescout.Trace, random: np.random.Generator) -> str:
    return str(random.choice([other for other in trace.actions if other != action]))


def claims(trace: rulescout.Trace) -> set[tuple[object, ...]]:
    """Each mined pair of condition and single effect, endings included."""
    return {(rule.when, effect) for rule in rulescout.mine(trace).listed for effect in rule.then}


def recovered(game: str, trace: rulescout.Trace) -> np.ndarray:
    """How many of the true endings that a trace shows are mined word for word, and how many it shows."""
    mined = {(str(e.then[0]), *map(str, e.when)) for e in rulescout.mine(trace).endings}
    true = shown(game, trace)
    if true != mined:
        print(f"{game}: missed {true - mined or 'none'}; found instead {mined - true or 'none'}")
    return np.array([len(true & mined), len(true)])


def main(folder: Path) -> None:
    by_chance, by_plan, kept = 0, 0, {}
    for game in ENDINGS:
        world = rulescout.make(folder / f"{game}.txt")
        played = (list(random_episodes(world, (0, 1, 2), MOVES, None, seed)) for seed in SEEDS)
        traces = [rulescout.Trace(world.actions, episodes) for episodes in played]
        by_chance += sum(recovered(game, trace) for trace in traces)
        # Random play seldom wins, so planned play shows endings that it does not.
        referee = Referee(world, (0, 1, 2), MOVES, 0)
        miner.learn(referee.view, MOVES, 0)
        by_plan += recovered(game, referee.trace)
        clean = claims(traces[0])
        for fault, found in ((fault, claims(faulty)) for fault, faulty in faults(traces[0], 0)):
            kept[fault] = kept.get(fault, 0) + np.array([len(clean & found), len(clean), len(found - clean)])
    print(
        "true endings recovered: {} of {} in random play, {} of {} in the miner's".format(
            *by_chance, *by_plan
        )
    )
    for fault, (found, total, more) in kept.items():
        print(f"{fault:14}{found} of {total} rules still found ({found / total:.0%}), and {more} others")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
