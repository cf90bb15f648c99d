"""The analysis and the lore in words."""

from collections.abc import Iterator, Sequence

from rulescout.agents.strategies.given.domain import Domain
from rulescout.agents.strategies.given.lore import Gait, Lore, Method, Shape
from rulescout.agents.strategies.given.proofs import Proof, Table
from rulescout.agents.strategies.given.relations import is_functional
from rulescout.agents.strategies.given.terms import term_of
from rulescout.core.rulesheet import Term, kif, relation

_AXES = "across", "up or down"


def listed(words: Sequence[str], joint: str = "and") -> str:
    return f"{', '.join(words[:-1])} {joint} {words[-1]}" if len(words) > 1 else "".join(words)


def effects(method: Method) -> str:
    doing = method.action + f" at {method.target}" * bool(method.target) if method.action else ""
    deletes = method.deletes if method.action else method.deletes[1:]
    parts = [
        f"gives {listed(method.adds)}" * bool(method.adds)
        + f" for {method.lasts} moves" * bool(method.lasts),
        f"ends {listed(deletes)}" * bool(deletes),
        f"heals {method.heals}" * bool(method.heals),
    ]
    return f"{doing or f'reaching {method.target}'} {', and '.join(filter(None, parts)) or 'changes nothing'}"


def reach_of(shape: Shape) -> str:
    """Where an action's victims must be."""
    centre = f"the cell {shape.distance} ahead" if shape.distance else "the player"
    places = {
        "line": "in line",
        "clear line": "in line with no wall between",
        "burst": f"within {shape.radius} of {centre}" if shape.radius else f"on {centre}",
        "named": "in range",
        "row or column": "in the same row or column",
        "anywhere": "anywhere",
    }
    early = shape.early or shape.form in ("named", "anywhere")
    return f"when the target {'is' if early else 'is about to be'} {places[shape.form]}"


def manner(gait: Gait) -> str:
    if gait.awake == "never":
        return "sleeps"
    strikes = "strikes from the next cell" if gait.solid else "strikes where it lands"
    if not any(gait.pace):
        return f"stands and {strikes}"
    most = max(gait.pace)
    pace = f"{most} cell{'s' * (most > 1)} {'a move' if min(gait.pace) else 'every other move'}"
    axis = f"{_AXES[gait.axis[0]]} first" if len(set(gait.axis)) == 1 else "across and up or down by turns"
    return f"chases {pace}{' in its room' * (gait.awake != 'always')}, {axis}, and {strikes}"


def warnings(domain: Domain, lore: Lore) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The kinds that are threats, and what a player of the strategy must know of them."""
    threats = {harm.source for harm in lore.harms if harm.points} | {habit.kind for habit in lore.habits}
    threats &= set(domain.kinds.values())
    notes = [(habit.kind, manner(habit.gait), habit.given) for habit in lore.habits]
    notes += [(harm.source, f"costs {harm.points or 'no'} health", harm.given) for harm in lore.harms]
    return tuple(sorted(threats)), tuple(
        f"{kind} {note}" + f" while {listed(given)}" * bool(given)
        for kind, note, given in notes
        if kind in threats
    )


def carried(games: Sequence[str], lore: Lore) -> str:
    """What a course starts with."""
    actions = {method.action for method in lore.methods} | lore.shapes.keys()
    parts = [
        f"what to expect of {', '.join(sorted({relation(term_of(a))[0] for a in actions}))}" * bool(actions),
        "how creatures move" * bool(lore.habits),
        "what does harm" * bool(lore.harms),
    ]
    return f"Carried over from {listed(games)}: {'; '.join(filter(None, parts)) or 'nothing'}"


def condition(domain: Domain, proof: Proof) -> str:
    """A way to win, with places told by the pieces on them."""
    places = dict(filter(None, map(domain.place, proof.facts)))
    here = places.pop(domain.avatar, None)
    parts = [f"be at {p}" if cell == here else f"{p} lies where it was" for p, cell in sorted(places.items())]
    parts += [f"be at {here}"] if here and here not in places.values() else []
    parts += sorted(kif(fact) for fact in proof.facts if not domain.place(fact))
    barred = sorted(condition(domain, other) for other in proof.unless)
    return listed(parts) + f", but not {listed(barred, 'or')}" * bool(barred)


def analysis(domain: Domain) -> Iterator[str]:
    """What the rules alone show."""
    grid = listed([name for name, _ in domain.coordinates])
    yield f"Board: {len(domain.exits)} cells; {grid} gives each piece one place"
    steps = ", ".join(f"{action} {dx:+},{dy:+}" for action, (dx, dy) in domain.steps.items())
    yield f"Player: {domain.avatar}, moved by {steps}"
    classes: dict[str, list[str]] = {}
    for piece in (*domain.creatures, *domain.things):
        classes.setdefault(domain.kinds[piece], []).append(piece)
    kinds = (f"{kind} ({len(pieces)})" if len(pieces) > 1 else pieces[0] for kind, pieces in classes.items())
    relations: dict[str, Sequence[str]] = {
        "Pieces": list(kinds),
        "Creatures": domain.creatures,
        "Fixed": sorted(name for name, _ in domain.fixed),
        "Functional": sorted(
            name
            for (name, arity), facts in Table([*domain.initial, *domain.standing]).atoms.items()
            if arity > 1 and len(rows := list(set(facts))) > 1
            if is_functional(rows, domain.coordinates.get((name, arity), [arity]))
        ),
        "Ordinal": sorted(domain.order.successors),
        "Cyclic": [" / ".join(sorted(map(kif, cycle))) for cycle in domain.cycles],
        "Quantities": list(map(kif, domain.quantities)),
    }
    yield from (f"{title}: {', '.join(names)}" for title, names in relations.items() if names)
    if domain.clock:
        yield f"Deadline: {_reaches(domain, *domain.clock)}"
    if domain.vital:
        causes = sorted({name for name, _ in domain.on_avatar.facts | domain.on_avatar.moves})
        yield f"Threshold: {_reaches(domain, *domain.vital)}; it depends on {listed(causes)}"
    yield from (f"Goal: {words}" for words in sorted({condition(domain, win) for win in domain.wins})[:5])


def _reaches(domain: Domain, quantity: Term, value: int) -> str:
    return f"the game ends once {kif(quantity)} has moved by {abs(value - domain.quantities[quantity])}"
