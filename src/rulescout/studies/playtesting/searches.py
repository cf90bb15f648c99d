"""Searching a level: in its true model where that allows a proof, or else in learned rules."""

from collections.abc import Sequence
from functools import cached_property
from typing import cast

import numpy as np
from scipy.ndimage import binary_dilation

from rulescout.core.kernel import Words, entry
from rulescout.core.maze import Maze
from rulescout.core.observation import Observation
from rulescout.core.trace import Episode
from rulescout.core.world import World
from rulescout.plan.exhaustive import Graph, explore, moves_to_win
from rulescout.rules.contract import key
from rulescout.rules.model import simulate
from rulescout.rules.printer import name
from rulescout.rules.rulebook import Rulebook
from rulescout.studies.replays import rerun
from rulescout.studies.wording import counted, listing
from rulescout.worlds.vgdl.proofs import maze_of
from rulescout.worlds.vgdl.world import VgdlWorld

STEPS = 400_000


def is_provable(world: World) -> bool:
    """A subclass may play by other rules than its engine's, so it is a black box."""
    return type(world) is VgdlWorld


class TrueLevel:
    """It resets the world whenever it needs a state."""

    def __init__(self, world: World, level: int, steps: int = STEPS) -> None:
        self._world, self._level, self._steps = cast(VgdlWorld, world), level, steps
        self._lean = maze_of(self._world, level, whole=False)

    @cached_property
    def _whole(self) -> Maze:
        return maze_of(self._world, self._level) if self._lean.ignored else self._lean

    def _state(self, seed: int = 0, actions: Sequence[str] = ()) -> Words:
        self._world.restart(self._level, seed)
        for action in actions:
            self._world.press(action)
        return self._world.state()

    def chart(self, thorough: bool = False) -> Graph:
        """Every state, under every draw, as far as the budget goes. Bystanders are left out."""
        return explore(self._lean, self._state(), self._steps, thorough=thorough)

    def disproof(self, times: int) -> Graph | None:
        """A graph that shows that there is no win, if so many times the usual budget gives one."""
        for maze in (self._lean, self._whole) if self._lean.ignored else (self._lean,):
            graph = explore(maze, self._state(), times * self._steps)
            if graph.hopeless:
                return graph
        return None

    def win(self, seed: int, times: int = 1) -> Episode | None:
        """A short win under this seed's luck, played in the real game."""
        actions = explore(self._whole, self._state(seed), times * self._steps, rigged=False).win
        episode = rerun(self._world, self._level, seed, actions or ())
        return episode if episode.won else None

    def shortened(self, win: Episode) -> Episode:
        """The same win with stretches of its moves left out, for as long as it still wins."""
        model, moves, steps = self._whole.simulator, win.actions, self._steps // 4
        plan, root = np.array([model.actions.index(move) for move in moves], np.int32), self._state(win.seed)
        for length in (64, 16, 8, 4, 3, 2, 1):
            start = len(plan) - length
            while start >= 0 and steps > 0:
                shorter = np.delete(plan, slice(start, start + length))
                if made := moves_to_win(model.step, model.tables, root, shorter):
                    plan = shorter[:made]
                start, steps = min(start - max(1, length // 4), len(plan) - length), steps - len(shorter)
        return rerun(self._world, self._level, win.seed, [model.actions[move] for move in plan])

    def is_lost(self, seed: int, actions: Sequence[str]) -> bool:
        """Whether it can be proved that no win can follow these moves, after which the game still runs."""
        return explore(self._lean, self._state(seed, actions), self._steps // 2).hopeless


def proof_in_words(graph: Graph) -> str:
    words = f"all {counted(len(graph.nodes), 'state')} were searched" if len(graph.nodes) > 1 else ""
    words = (words or "its one state was searched") + " under every draw of chance" * (graph.widest > 1)
    ignored = list(map(name, graph.maze.ignored))
    return words + (f", leaving out {listing(ignored)}, which cannot help" if ignored else "")


def cause_in_words(graph: Graph, start: Observation) -> str | None:
    """Why a hopeless graph holds no win, as far as that can be told."""
    maze = graph.maze
    if not maze.has_win:
        return "the game has no ending that wins"
    if maze.last_tick is not None and graph.nodes["depth"][-1] >= maze.last_tick:
        return f"time runs out after {counted(maze.last_tick + 1, 'move')}"
    depths = graph.nodes["depth"]
    doomed = (depths[graph.edges["target"]] > depths[graph.edges["source"]]).all()
    # With time to walk the whole level, a loss that comes in the end is not the cause.
    if doomed and depths[-1] < start.width * start.height / start.cell**2:
        return f"whatever the player does, the game is lost within {counted(int(depths[-1]) + 1, 'move')}"
    reached, fewest = graph.census((*maze.goals, *maze.means))
    near, cut_off = binary_dilation(reached), []
    for kind in fewest:
        cells = [(o.y // start.cell, o.x // start.cell) for o in start.objects if o.kind == kind]
        # What is far from the player but can still be got rid of, as by a shot, is not cut off.
        far = min(fewest[kind], sum(not near[cell] for cell in cells))
        if far:
            cut_off.append(name(kind) if far == len(cells) else f"{far} of {len(cells)} {name(kind)}")
    if cut_off:
        return f"{listing(cut_off)} cannot be reached"
    staying = [f"{fewest[kind]} {name(kind)}" for kind in maze.goals if fewest[kind]]
    return f"at least {listing(staying)} will always remain" if staying else None


@entry
def _portray(tables: Words, state: Words, out: Words) -> int:
    code = key(tables, state)
    out[0], out[1], out[2] = 1, np.int32(code), np.int32(code >> 32)
    return 3


@entry
def _leave_to_luck(tables: Words, state: Words, way: int) -> None:
    pass


def imagine(rules: Rulebook, actions: Sequence[str], start: Observation, steps: int = STEPS) -> Graph:
    """A level's states as some rules have them, under one draw of chance. It proves nothing."""
    simulator, state = simulate(rules, actions, start)
    return explore(Maze(simulator, _portray, _leave_to_luck), state, steps, rigged=False, thorough=True)
