"""Path planning: the shortest safe route through a task network, past hazards and pursuers."""

from collections import deque
from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count, pairwise
from typing import NamedTuple

from rulescout.agents.strategies.form import Step
from rulescout.agents.strategies.given.board import FAR, Cell
from rulescout.agents.strategies.given.legs import Leg, Legs, Point
from rulescout.agents.strategies.given.network import Condition, Network
from rulescout.agents.strategies.given.options import Options
from rulescout.agents.strategies.given.ranging import aimless
from rulescout.agents.strategies.given.scene import Scene

# How many points of a route are looked at: in a quick look, and where all depends on finding one.
QUICK, THOROUGH = 15_000, 100_000
# A route need not be the very shortest, and one that heads for its end is found much sooner.
_HASTE = 1.5


class _Node(NamedTuple):
    point: Point
    done: int
    """How many of the aim's steps are behind."""
    moves: int
    cost: float
    leg: Leg | None
    parent: "_Node | None"


class Route:
    def __init__(self, legs: Legs, nodes: list[_Node], start: _Node, sought: set[str]) -> None:
        self.sought = sought
        """The things that it has a reason to reach."""
        self._legs, self._nodes = legs, deque(nodes)
        self.legs = [node.leg for node in nodes if node.leg]
        self.done = start.done
        """How many steps are surely behind."""

    def __bool__(self) -> bool:
        return bool(self._nodes)

    @property
    def next(self) -> Leg:
        leg = self._nodes[0].leg
        assert leg
        return leg

    def follow(self, scene: Scene) -> bool:
        """Take the next leg as made, and say whether it led where it was meant to."""
        leg, node = self.next, self._nodes.popleft()
        as_meant = self._legs.point(scene) == node.point
        acted = bool(leg.task.method.needs) and node.done > self.done
        self.done = node.done if as_meant else self.done + acted
        return as_meant


def holds(condition: Condition, point: Point) -> bool:
    bits, cell, health, points, unless = condition
    return (
        (cell is None or cell == point.cell)
        and point.bits & bits == bits
        and (health is None or health == point.health)
        and all(point.creatures[number][1] == left for number, left in points)
        and not any(holds(other, point) for other in unless)
    )


class Router:
    def __init__(self, network: Network, options: Options, visited: set[str]) -> None:
        self._network, self._domain, self._aim = network, network.domain, network.aim
        self._legs, self._steps = Legs(network, options, visited), network.aim.steps or ()
        places, domain = network.scene.places, network.domain
        self._sites = [(network.known(m.adds), places[piece]) for piece, m in network.pickups.items()]
        self._visits = {places[piece] for piece in self._aim.visits if piece in domain.things}
        self._provoked = {(domain.creatures.index(p),) for p in self._aim.visits if p in domain.creatures}
        possible = network.known(network.attainable)
        self._wins = [win for win in network.wins if possible & win.bits == win.bits]
        self._passes: dict[tuple[object, ...], list[tuple[int, float]]] = {}
        self._estimates: dict[tuple[Cell, int], float] = {}

    def route(self, done: int = 0, most: int = QUICK) -> Route | None:
        """`done` steps of the aim are behind already."""
        aim, scene = self._aim, self._network.scene
        if not (self._wins if aim.win else aim.tries or aim.visits):
            return None
        point = self._legs.point(scene)
        start = _Node(point, self._skip(point, done), 0, 0, None, None)
        order, biding = count(), None
        self._is_news(start)
        queue: list[tuple[float, int, _Node, bool]] = [(0, next(order), start, False)]
        while queue and (most := most - 1):
            _, _, node, arrived = heappop(queue)
            if arrived:
                return self._route_to(node)
            for child in self._children(node):
                over = not child.point.health or any(holds(end, child.point) for end in self._network.endings)
                arrived = self._arrives(child)
                if arrived and aim.win and not over and child.moves < scene.moves_left:
                    arrived, biding = False, biding or child  # The score counts only once the game ends.
                if not arrived and (over or not self._is_news(child)):
                    continue
                ahead = 0 if arrived else self._estimate(child.point)
                if child.moves + (0 if arrived else max(1, ahead)) <= scene.moves_left:
                    rank = child.cost + _HASTE * (ahead + self._chores(child))
                    heappush(queue, (rank, -next(order), child, arrived))
        return self._route_to(biding) if biding else None

    def _is_news(self, node: _Node) -> bool:
        """Whether no route has come to the same pass as cheaply and in as good health."""
        cell, health, *rest = node.point
        earlier = self._passes.setdefault((cell, node.done, *rest), [])
        if any(other >= health and cost <= node.cost for other, cost in earlier):
            return False
        earlier.append((health, node.cost))
        return True

    def _route_to(self, node: _Node) -> Route:
        nodes = []
        while node.parent:
            nodes.append(node)
            node = node.parent
        return Route(self._legs, nodes[::-1], node, {*self._network.pickups, *self._aim.visits})

    def _children(self, node: _Node) -> Iterator[_Node]:
        point, nogoods = node.point, self._network.lore.nogoods
        if node.leg and node.leg.target and node.leg.task.direction:
            # What has been opened is opened to be entered.
            dx, dy = node.leg.task.direction
            legs = [
                self._legs.step(point, self._domain.exits[point.cell][point.cell[0] + dx, point.cell[1] + dy])
            ]
        else:
            legs = list(self._legs.onward(point))
        situation = point.situation if nogoods else ""
        step = self._steps[node.done] if node.done < len(self._steps) else None
        for leg in legs:
            carried_out = bool(step and self._carries_out(leg, step))
            if self._aim.steps is not None and leg.task.method.needs and not carried_out:
                continue
            done = node.done + bool(carried_out and step and step.verb != "defeat")
            cost = node.cost + leg.cost + (nogoods.get(f"{situation} {leg.task.action}", 0) if nogoods else 0)
            yield _Node(leg.end, self._skip(leg.end, done), node.moves + 1, cost, leg, node)

    def _carries_out(self, leg: Leg, step: Step) -> bool:
        if step.means != aimless(self._domain, leg.task.method.action):
            return False
        if step.verb in ("hit", "defeat"):
            return {self._domain.creatures[number] for number in leg.victims} >= set(step.targets)
        return step.verb == "do" or step.targets == (leg.task.method.target,)

    def _skip(self, point: Point, done: int) -> int:
        """Pass over the steps whose outcome holds."""
        while done < len(self._steps) and self._achieved(self._steps[done], point):
            done += 1
        return done

    def _achieved(self, step: Step, point: Point) -> bool:
        domain, network = self._domain, self._network
        if step.verb == "defeat":
            return not any(point.creatures[domain.creatures.index(piece)][1] for piece in step.targets)
        if step.verb != "reach":
            return False
        piece, places = step.targets[0], network.scene.places
        gone = piece in network.pickups and not point.bits & network.bits[domain.present(piece)]
        return gone or places.get(piece, point.cell) == point.cell

    def _arrives(self, node: _Node) -> bool:
        assert node.leg
        if self._aim.win:
            return node.done == len(self._steps) and any(holds(win, node.point) for win in self._wins)
        tried = node.leg.task.hope in self._aim.tries
        # Harm on arrival would confuse the experiment.
        visited = node.point.cell in self._visits and not node.leg.strikers
        return tried or visited or node.leg.strikers in self._provoked

    def _chores(self, node: _Node) -> int:
        """The steps and the blows that are still to come."""
        if not self._aim.win:
            return 0
        creatures = node.point.creatures
        blows = min(sum([abs(creatures[n][1] - left) for n, left in win.points]) for win in self._wins)
        return len(self._steps) - node.done + blows

    def _estimate(self, point: Point) -> float:
        """The fewest moves to a win, by way of the farthest thing that it still needs."""
        key = point.cell, point.bits
        if self._aim.win and key not in self._estimates:
            self._estimates[key] = min(self._walk(point, win) for win in self._wins)
        return self._estimates.get(key, 0)

    def _walk(self, point: Point, win: Condition) -> float:
        def length(*cells: Cell | None) -> int:
            stops = [cell for cell in cells if cell]
            return sum(self._domain.distances(a).get(b, FAR) for a, b in pairwise(stops))

        sites = (site for adds, site in self._sites if adds & win.bits & ~point.bits)
        return max(length(point.cell, site, win.cell) for site in (None, *sites))
