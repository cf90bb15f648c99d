"""Carrying what a strategy knew over to another game."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rulescout.agents.strategies.form import Strategy
from rulescout.agents.strategies.given.counterparts import Counterparts, counterparts
from rulescout.agents.strategies.given.credit import suspect_others
from rulescout.agents.strategies.given.domain import Domain
from rulescout.agents.strategies.given.lore import Amount, Facts, Habit, Lore, Method, Precedent
from rulescout.agents.strategies.given.options import Options
from rulescout.agents.strategies.given.precedents import foretold
from rulescout.agents.strategies.given.pursuit import habit_of
from rulescout.agents.strategies.given.ranging import aimless, is_weapon, shapes_of
from rulescout.agents.strategies.given.terms import renamed, term_of
from rulescout.core.rulesheet import relation, symbols


def adapt(sources: Sequence[Strategy], domain: Domain, options: Options) -> Lore:
    """What some strategies knew, in this game's terms. Whatever proves untrue here is withdrawn in play."""
    lore, origins = Lore(), [(source.lore or Lore(), counterparts(source, domain)) for source in sources]
    for origin, pairs in origins:
        old = _translated(origin, pairs, domain)
        lore = replace(
            old if old.habits else lore,
            methods=list(dict.fromkeys(lore.methods + old.methods)),
            precedents=list(dict.fromkeys(lore.precedents + old.precedents)),
            habits=list({(h.kind, h.given): h for h in lore.habits + old.habits}.values()),
            harms=_latest(lore.harms + old.harms),
            blows=_latest(lore.blows + old.blows),
            shapes=lore.shapes | old.shapes,
            trails=lore.trails | old.trails,
        )
    lore.methods += foretold(domain, lore, options)
    legal = options.known(lore)
    lore.methods = [method for method in lore.methods if any(method.action == o.action for o in legal)]
    lore.shapes = {a: s for a, s in lore.shapes.items() if any(a == aimless(domain, o.action) for o in legal)}
    for origin, pairs in origins:
        _liken_actions(origin, lore, domain, legal)
        if _fight_alike(origin, domain):
            _liken_gear(origin, lore, domain, pairs)
    _liken_hazards(lore, domain)
    return lore


def _latest(amounts: list[Amount]) -> list[Amount]:
    return list({(amount.source, amount.given): amount for amount in amounts}.values())


def _fight_alike(old: Lore, domain: Domain) -> bool:
    return all(habit.gait.solid == domain.crowded for habit in old.habits)


def _said(facts: Facts, names: dict[str, str]) -> Facts:
    return tuple(sorted(renamed(fact, names) for fact in facts))


def _translated(old: Lore, pairs: Counterparts, domain: Domain) -> Lore:
    """All that has a counterpart. What reaching a thing does is read afresh, and nogoods are of one board."""
    methods, precedents = list(_methods(old, pairs)), list(_precedents(old, pairs.names))
    shapes = {renamed(a, way): shape for a, shape in old.shapes.items() for way in pairs.renamings(a)}
    if not _fight_alike(old, domain):
        # Of creatures that fight in another manner, only the way that they chase carries over.
        usual = habit_of(domain, Lore(), "", ()).gait
        chasers = (habit for habit in old.habits if not habit.given and habit.gait.awake != "never")
        gaits = {h.kind: replace(h.gait, solid=usual.solid, awake=usual.awake) for h in chasers}
        return Lore(methods, precedents, [Habit(_former(k), (), g) for k, g in gaits.items()], shapes=shapes)

    def like(kind: str) -> list[str]:
        return pairs.like(kind) or [_former(kind)]

    return replace(
        old,
        methods=methods,
        precedents=precedents,
        habits=[
            replace(habit, kind=kind, given=_said(habit.given, pairs.names))
            for habit in old.habits
            for kind in like(habit.kind)
        ],
        harms=[
            Amount(kind, _said(harm.given, way), harm.points)
            for harm in old.harms
            for kind in like(harm.source)
            for way in pairs.renamings(*harm.given)
        ],
        blows=[
            Amount(renamed(blow.source, way), _said(blow.given, way), blow.points)
            for blow in old.blows
            for way in pairs.renamings(blow.source, *blow.given)
        ],
        shapes=shapes,
        trails={new: _said(marks, pairs.names) for kind, marks in old.trails.items() for new in like(kind)},
        rousing=[renamed(action, way) for action in old.rousing for way in pairs.renamings(action)],
        nogoods={},
    )


def _former(kind: str) -> str:
    """A kind with no counterpart is kept under another name, as a guide to those that are strange."""
    return f"former-{kind}"


def _precedents(old: Lore, names: dict[str, str]) -> Iterator[Precedent]:
    for p in old.precedents:
        if all(s in names for text in (p.action, p.gives, *p.given, *p.ends) for s in symbols(term_of(text))):
            action, gives = renamed(p.action, names), renamed(p.gives, names)
            yield Precedent(action, _said(p.given, names), gives, _said(p.ends, names))


def _methods(old: Lore, pairs: Counterparts) -> Iterator[Method]:
    """But for those that precedents will foretell, and the openers that failed, which may work here."""
    explained = {relation(term_of(precedent.action)) for precedent in old.precedents}
    for m in old.methods:
        if not m.action or (m.target and not m.adds):
            continue
        if m.adds and not m.lasts and relation(term_of(m.action)) in explained:
            continue
        for way in pairs.renamings(m.action, *m.needs, *m.adds, *m.deletes):
            needs, adds, deletes = (_said(facts, way) for facts in (m.needs, m.adds, m.deletes))
            for target in pairs.like(m.target):
                yield Method(renamed(m.action, way), needs, adds, deletes, target, m.heals, m.lasts)


def _liken_actions(old: Lore, lore: Lore, domain: Domain, legal: list[Method]) -> None:
    """An action with no counterpart is taken to work like an old one that bore on the same thing."""
    reaches = {(shape.form, shape.radius) for shape in old.shapes.values()}
    heals = min((method.heals for method in old.methods if method.heals), default=0)
    for option in [o for o in legal if all(method.action != o.action for method in lore.methods)]:
        if is_weapon(domain, option.action):
            shapes = shapes_of(action := aimless(domain, option.action))
            alike = (s for s in shapes if s.form == shapes[0].form and (s.form, s.radius) in reaches)
            if reaches:
                lore.shapes.setdefault(action, next(alike, shapes[0]))
        elif heals and option.needs and not option.target and domain.on_avatar.include(option.action):
            lore.methods.append(replace(option, deletes=option.needs, heals=heals))


def _liken_gear(old: Lore, lore: Lore, domain: Domain, pairs: Counterparts) -> None:
    """Strange gear that is worn or wielded as some old gear was is taken to be a point worse than it."""
    flags = [flag for method in domain.pickups.values() for flag in method.adds]

    def like(amount: Amount) -> list[Facts]:
        uses = [relation(term_of(flag)) for flag in _said(amount.given, pairs.names)]
        return [(flag,) for flag in flags if [relation(term_of(flag))] == uses]

    harms = [Amount(k, g, a.points + 1) for a in old.harms for g in like(a) for k in pairs.like(a.source)]
    blows = [
        Amount(renamed(a.source, pairs.names), g, max(1, a.points - 1)) for a in old.blows for g in like(a)
    ]
    lore.harms, lore.blows = _latest(harms + lore.harms), _latest(blows + lore.blows)


def _liken_hazards(lore: Lore, domain: Domain) -> None:
    """Whatever the rules of harm speak of is taken to be as bad as the worst old hazard."""
    creatures = {habit.kind for habit in lore.habits}
    if hazards := [harm.points for harm in lore.harms if harm.points and harm.source not in creatures]:
        suspect_others(domain, lore, max(hazards))
        trail = next(iter(lore.trails.values()), ())
        lore.trails = {harm.source: trail for harm in lore.harms if trail} | lore.trails
