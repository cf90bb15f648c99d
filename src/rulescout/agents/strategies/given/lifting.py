"""After a win: from the trace to a task network, with places lifted to pieces and unused steps removed."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from rulescout.agents.strategies.form import Step, Verb
from rulescout.agents.strategies.given.credit import Account
from rulescout.agents.strategies.given.domain import Domain
from rulescout.agents.strategies.given.legs import Leg
from rulescout.agents.strategies.given.lore import IT, Lore, Method
from rulescout.agents.strategies.given.ranging import aimless
from rulescout.agents.strategies.given.terms import renamed
from rulescout.agents.strategies.given.wording import listed, reach_of


@dataclass
class Deed:
    """A task that was carried out, or that a route would carry out."""

    verb: Verb
    targets: tuple[str, ...]
    means: str
    needs: set[str]
    gives: set[str]
    ends: set[str]


def deed(domain: Domain, method: Method, victims: Iterable[str], slain: bool, target: str = "") -> Deed:
    needs, gives, ends = (
        set(method.needs),
        {renamed(f, {IT: target}) for f in method.adds},
        set(method.deletes),
    )
    if not method.action:
        return Deed("reach", (method.target,), "", needs, gives, ends)
    means, targets = aimless(domain, method.action), tuple(victims)
    if targets:
        return Deed("defeat" if slain else "hit", targets, means, needs, gives, ends)
    return Deed("open" if target else "do", (method.target,) if target else (), means, needs, gives, ends)


def deeds_done(domain: Domain, trace: list[Account]) -> Iterator[Deed]:
    for account in trace:
        move, methods = account.move, account.methods
        slain = not any(move.after.points[piece] for piece in move.hurt)
        if move.action in domain.steps and move.hurt and slain:
            methods = [*methods, Method(domain.lifted(move.action))]
        for method in methods:
            done = deed(domain, method, move.hurt, slain, account.target)
            done.needs |= account.used if done.verb in ("hit", "defeat") else set()
            yield done


def deeds_planned(domain: Domain, legs: list[Leg], lying: dict[str, Method]) -> Iterator[Deed]:
    """The same for a route from the start, on which `lying` are there to be taken."""
    left = dict(lying)
    for leg in legs:
        for piece in [piece for piece in left if domain.starts[piece] == leg.end.cell]:
            yield deed(domain, left.pop(piece), (), False)
        slain = not any(leg.end.creatures[number][1] for number in leg.victims)
        if leg.task.action not in domain.steps or (leg.victims and slain):
            victims = (domain.creatures[number] for number in leg.victims)
            yield deed(domain, leg.task.method, victims, slain, leg.target)


def lift(
    domain: Domain, lore: Lore, deeds: Iterable[Deed], works: Callable[[tuple[Step, ...]], bool]
) -> tuple[Step, ...]:
    """The fewest of the deeds that still `work`, as steps. Waiting and walking are left to the route."""
    kept = [deed for deed in deeds if deed.verb != "do" or deed.needs]
    final = _final(domain)
    # The route takes what lies in its way in any case, so only a need keeps a step that takes something.
    kept = [
        deed for number, deed in enumerate(kept) if deed.verb != "reach" or _user(domain, lore, kept, number)
    ]
    if works(_steps(domain, lore, kept + final)):
        for number in reversed(range(len(kept))):
            fewer = kept[:number] + kept[number + 1 :]
            needed = (_user(domain, lore, kept, number) or (None, ""))[1].startswith("gives")
            if (
                not needed
                and not _hunted(domain, kept[number])
                and works(_steps(domain, lore, fewer + final))
            ):
                kept = fewer
    return _steps(domain, lore, kept + final)


def _final(domain: Domain) -> list[Deed]:
    """Going to the piece on which every win has the avatar stand."""
    stands = []
    for win in domain.wins:
        places = dict(filter(None, map(domain.place, win.facts)))
        stands.append(
            {p for p, cell in places.items() if p != domain.avatar and cell == places.get(domain.avatar)}
        )
    return [
        Deed("reach", (piece,), "", set(), set(), set()) for piece in sorted(set.intersection(*stands))[:1]
    ]


def _user(domain: Domain, lore: Lore, deeds: list[Deed], number: int) -> tuple[int | None, str] | None:
    """The later deed that uses a deed's outcome, or None for the win itself, and the reason in words."""
    deed = deeds[number]
    gives = set(deed.gives)
    for later in range(number + 1, len(deeds)):
        if used := gives & deeds[later].needs:
            return later + 1, f"gives {listed(sorted(used))}, which step {later + 1} needs"
        gives -= deeds[later].gives  # What is got again need not have been got before.
    wanted = {flag for win in domain.wins for flag in domain.flags(win.facts)}
    unwanted = {f for win in domain.wins for other in win.unless for f in domain.flags(other.mentions())}
    if used := gives & wanted:
        return None, f"gives {listed(sorted(used))}, which the goal needs"
    if used := deed.ends & unwanted:
        return None, f"ends {listed(sorted(used))}, which the goal forbids"
    if used := gives.intersection(lore.aids):
        return None, f"{listed(sorted(used))} helps against the creatures"
    return None


def _hunted(domain: Domain, deed: Deed) -> bool:
    """Whether the goal counts the points of a deed's victim."""
    counted = {amount[0] for win in domain.wins for fact in win.facts if (amount := domain.amount(fact))}
    return any(domain.points(piece) in counted for piece in deed.targets)


def _steps(domain: Domain, lore: Lore, deeds: list[Deed]) -> tuple[Step, ...]:
    steps = []
    for number, deed in enumerate(deeds):
        reasons = {
            "reach": "the goal is met there",
            "open": "it is in the way, and harms whoever treads on it",
            "do": "no safe route was found without it",
        }
        why = reasons.get(
            deed.verb, "the goal asks for it" if _hunted(domain, deed) else "no route was found past it"
        )
        step = Step(deed.verb, deed.targets, deed.means, _words(domain, lore, deed), why)
        user = _user(domain, lore, deeds, number)
        steps.append(replace(step, serves=user[0], why=user[1]) if user else step)
    return tuple(steps)


def _words(domain: Domain, lore: Lore, deed: Deed) -> str:
    targets = listed(deed.targets)
    if deed.verb == "reach":
        return f"{'take' if deed.ends else 'reach'} {targets}"
    if deed.verb == "open":
        return f"stand next to {targets}, {deed.means} toward it, and cross"
    if deed.verb == "do":
        return deed.means
    if shape := lore.shapes.get(deed.means):
        together = ", waiting for them to gather" * (len(deed.targets) > 1)
        return f"{deed.verb} {targets} by {deed.means} {reach_of(shape)}{together}"
    return f"{deed.verb} {targets} by walking into it"
