"""Credit assignment: what each real move adds to the lore, and what it takes back."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from rulescout.agents.strategies.given.domain import Domain
from rulescout.agents.strategies.given.lore import IT, Amount, Lore, Method, amount_of
from rulescout.agents.strategies.given.options import Options
from rulescout.agents.strategies.given.precedents import Casebook
from rulescout.agents.strategies.given.proofs import Proof
from rulescout.agents.strategies.given.pursuit import GaitFitter, habit_of, mode, pursue
from rulescout.agents.strategies.given.ranging import Rangefinder, aimless, is_weapon
from rulescout.agents.strategies.given.scene import UNHURT, Move
from rulescout.agents.strategies.given.terms import renamed, symbols
from rulescout.agents.strategies.given.terms import term_of as term
from rulescout.agents.strategies.given.wording import effects, listed
from rulescout.core.rulesheet import Term


@dataclass
class Account:
    """What one move did, and what that rested on."""

    move: Move
    methods: list[Method] = field(default_factory=list)
    """The tasks that it carried out, as they fell this time."""
    target: str = ""
    """The thing that it acted on."""
    used: set[str] = field(default_factory=set)
    """The flags that made a difference to a blow, or to the avatar's safety."""
    findings: list[str] = field(default_factory=list)
    ambiguous: bool = False


class Bookkeeper:
    def __init__(self, domain: Domain, lore: Lore, options: Options) -> None:
        self._domain, self._lore, self._options = domain, lore, options
        self.gaits, self.ranges = GaitFitter(domain, lore), Rangefinder(domain, lore)
        self._casebook = Casebook(domain)
        self.visited: set[str] = set()
        """The kinds of thing that the avatar has stood on."""
        self.suspects: set[str] = set()
        """The creatures that shared the blame for some harm."""

    def watch(self, move: Move) -> Account:
        account, domain = Account(move), self._domain
        if move.action in domain.steps:
            self._arrival(account)
        else:
            self._action(account)
        self._blows(account)
        self.gaits.watch(move, self._harm(account))
        return account

    def _changes(self, move: Move, about: str) -> tuple[list[Term], set[str]]:
        """The new facts and the lost flags, less those that come and go of themselves."""
        domain, before, after = self._domain, move.before, move.after
        others = before.places.keys() & after.places.keys() - {domain.avatar, about}
        others |= {piece for piece in before.places if piece != about and piece not in domain.pickups}
        others.discard(domain.avatar)
        fresh = {
            f
            for f in after.flags
            if f not in before.flags or after.timers.get(f, 0) > before.timers.get(f, 0)
        }
        new = [f for f in after.facts if (flag := domain.flag(f)) in fresh and not domain.place(f) and flag]
        lost = before.flags - after.flags - before.timers.keys()
        return (
            [fact for fact in new if others.isdisjoint(symbols(domain.flag(fact) or ""))],
            {flag for flag in lost if others.isdisjoint(symbols(flag))},
        )

    def _arrival(self, account: Account) -> None:
        domain, move = self._domain, account.move
        if move.after.cell == move.before.cell:
            return
        for piece in (piece for piece in domain.things if move.before.places.get(piece) == move.before.cell):
            if any(not domain.lasts(mark) for mark in domain.marks(piece, move.before.flags)):
                self._lore.trails[domain.kinds[piece]] = domain.marks(piece, move.after.flags)
        met = [piece for piece in domain.things if move.before.places.get(piece) == move.after.cell]
        for piece in met:
            self.visited.add(domain.kinds[piece])
            new, lost = self._changes(move, piece)
            # The rule that made a fact names the thing to thank, whatever the move was meant for.
            adds = domain.flags(f for f in new if piece in move.involved(move.explain(("next", f))))
            taken = domain.present(piece) in lost
            lost -= set(map(domain.present, met))
            if len(met) > 1 and lost:
                account.ambiguous, lost = True, set()
            if taken or (piece in domain.pickups and not self._find(Method("", target=piece))):
                deletes = (domain.present(piece), *sorted(lost)) if taken else ()
                self._record(account, Method("", (), tuple(sorted(adds)), deletes, piece))

    def _action(self, account: Account) -> None:
        domain, move, before = self._domain, account.move, account.move.before
        legality = move.explain(("legal", domain.role, term(move.action)))
        option = self._options.option(move.action, Proof(legality))
        if option.target:
            account.target = next(piece for piece in move.involved(legality) if piece in domain.things)
            if domain.marks(account.target, before.flags):
                account.ambiguous = True  # It has been worked on before, which may hide the effect.
                return
        new, lost = self._changes(move, account.target)
        grounds = [move.explain(("next", fact)) for fact in new]
        needs = {*option.needs, *(domain.flags(f for facts in grounds for f in facts if not domain.place(f)))}
        if option.target and not new:
            # Another thing of this name may be made otherwise, and work.
            needs |= {flag for flag in before.flags if set(symbols(flag)) & set(symbols(move.action))}
        adds = [renamed(flag, {account.target: IT}) for flag in domain.flags(new)]
        gain = (move.after.health - before.health) * (move.after.health != UNHURT)
        if gain >= 0 and domain.on_avatar.include(option.action) and move.bystanders:
            # A blow taken in the same move hides some of the healing.
            harms = (
                amount_of(self._lore.harms, domain.kinds[p], tuple(before.flags), 1) for p in move.strikers
            )
            gain += max(harms, default=0)
        method = replace(
            option,
            needs=tuple(sorted(needs - before.timers.keys())),
            adds=tuple(sorted(adds)),
            deletes=tuple(sorted(lost)),
            heals=gain if gain > self._lore.recovery and domain.on_avatar.include(option.action) else 0,
            lasts=max((move.after.timers.get(flag, 0) for flag in adds), default=0),
        )
        self._record(account, method)
        if not method.lasts:
            found = (p for fact in new for p in self._casebook.explain(move, fact, lost, account.target))
            self._lore.precedents[:] = dict.fromkeys((*self._lore.precedents, *found))

    def _find(self, like: Method) -> Method | None:
        key = like.action, like.needs, like.target
        return next((m for m in self._lore.methods if (m.action, m.needs, m.target) == key), None)

    def _record(self, account: Account, seen: Method) -> None:
        """Keep a method, withdrawing whatever was credited to it before and did not happen now."""
        account.methods.append(seen)
        after, old, method = account.move.after.flags, self._find(seen), seen
        self._refute(account, seen)
        if old:
            self._lore.methods.remove(old)
            adds = tuple(sorted({*seen.adds, *after.intersection(old.adds)}))
            deletes = dict.fromkeys(flag for flag in (*seen.deletes, *old.deletes) if flag not in after)
            method = replace(seen, adds=adds, deletes=tuple(deletes), heals=max(old.heals, seen.heals))
            if withdrawn := set(old.adds + old.deletes) - set(method.adds + method.deletes):
                account.findings.append(f"credit for {listed(sorted(withdrawn))} is withdrawn")
        self._lore.methods.append(method)
        only_hits = seen.action and not (seen.adds or seen.deletes) and is_weapon(self._domain, seen.action)
        if not old and not only_hits:
            chance = not seen.action and seen.target not in account.move.sought
            account.findings.append(f"{'by chance, ' * chance}{effects(method)}")

    def _refute(self, account: Account, seen: Method) -> None:
        """Drop the other methods, perhaps from another game, that promised more of this very move."""
        before = account.move.before.flags
        for method in list(self._lore.methods) if seen.action else ():
            rival = (method.action, method.target) == (
                seen.action,
                seen.target,
            ) and method.needs != seen.needs
            if (
                rival
                and before.issuperset(method.needs)
                and (method.adds, method.deletes) != (seen.adds, seen.deletes)
            ):
                self._lore.methods.remove(method)

    def _blows(self, account: Account) -> None:
        domain, move = self._domain, account.move
        action = aimless(domain, move.action)
        if move.action not in domain.steps and is_weapon(domain, move.action):
            self.ranges.watch(move)
            account.findings.append(f"{move.action} hit {listed(move.hurt) or 'nothing'}")
        for creature in move.hurt:
            if not move.before.points[creature]:
                self._lore.revives = True
                account.findings.append(f"{creature} rose again when it was hit")
                continue
            calm, roused = (domain.marks(creature, scene.flags) for scene in (move.before, move.after))
            if calm != roused and move.after.points[creature] and action not in self._lore.rousing:
                self._lore.rousing.append(action)
            melee, left = move.action in domain.steps, move.after.points[creature]
            gear = domain.among(domain.on_points[creature], move.before.flags) if melee else ()
            account.used.update(gear)
            blow = Amount(action, gear, move.before.points[creature] - left)
            # A weapon that has only ever killed is taken to kill anything.
            if (melee or left) and _update(self._lore.blows, blow, not left):
                aided = f" with {listed(gear)}" * bool(gear)
                account.findings.append(f"{action}{aided} takes {blow.points} from {creature}")

    def _harm(self, account: Account) -> list[str] | None:
        """Find the source of a change in the avatar's health, and name the creatures that struck."""
        domain, move, lore = self._domain, account.move, self._lore
        loss = move.before.health - move.after.health
        if move.after.health == UNHURT or any(m.heals for m in lore.methods if m.action == move.action):
            return None
        gear = domain.among(domain.on_avatar, move.before.flags)
        strikers = move.strikers if loss > 0 or (gear and domain.vital) else []
        if loss < 0 and move.action in domain.steps and -loss > lore.recovery:
            lore.recovery = -loss
            account.findings.append(f"{domain.avatar} regains {-loss} in a move without harm")
        idle = not loss and move.action in domain.steps and not move.bystanders
        if idle and lore.recovery and move.after.health < domain.full_health:
            lore.recovery = 0
            account.findings.append(f"{domain.avatar} regains nothing after all")
        account.used.update(gear if strikers else ())
        for piece in (p for p in domain.things if move.before.places.get(p) == move.after.cell):
            marks = domain.marks(piece, move.before.flags)
            account.used.update(renamed(mark, {IT: piece}) for mark in marks)
            feared = [
                harm for harm in lore.harms if (harm.source, harm.given) == (domain.kinds[piece], marks)
            ]
            if feared and loss <= 0 and _update(lore.harms, replace(feared[0], points=0), at_least=False):
                account.findings.append(f"{piece} does no harm after all")
        self._weigh_crowd(move, loss)
        suspects = strikers
        if len(strikers) > 1:
            # What the others are known to do is no part of the puzzle.
            known = {harm.source: harm.points for harm in lore.harms if harm.given == gear}
            suspects = [piece for piece in strikers if domain.kinds[piece] not in known]
            loss -= sum(known.get(domain.kinds[piece], 0) for piece in strikers)
        if len(suspects) > 1:
            account.ambiguous = True
            self.suspects.update(piece for piece in suspects if piece in domain.creatures)
        elif suspects:
            piece = suspects[0]
            given = gear if piece in domain.creatures else domain.marks(piece, move.before.flags)
            harm = Amount(domain.kinds[piece], given, max(int(not move.after.health), loss))
            if _update(lore.harms, harm, not move.after.health or len(move.bystanders) > 1):
                account.findings.append(f"{piece} takes {harm.points} from {domain.avatar}")
            if piece in domain.things and (others := suspect_others(domain, lore, harm.points)):
                account.findings.append(f"the rule that did it speaks of {listed(others)} too")
        return None if len(strikers) > 1 else strikers

    def _weigh_crowd(self, move: Move, loss: int) -> None:
        """See whether creatures that were all due to strike did more than the worst of them would alone."""
        domain, lore, before, harms = self._domain, self._lore, move.before, []
        for piece in move.bystanders & before.places.keys():
            kind = domain.kinds[piece]
            gait = habit_of(domain, lore, kind, mode(domain, piece, before.flags, before.timers)).gait
            if pursue(
                domain, gait, before.phase, before.places[piece], move.after.cell, before.points[piece] > 0
            )[1]:
                harms.append(amount_of(lore.harms, kind, tuple(before.flags), 0))
        if len(harms) > 1 and all(harms) and loss > 0 and (move.after.health or loss > max(harms)):
            lore.adds_up = bool(lore.adds_up) or loss > max(harms)


def _update(amounts: list[Amount], seen: Amount, at_least: bool) -> bool:
    """Keep an amount, and say whether it is news. Where a victim fell, or in a crowd, it may be too low."""
    old = next(
        (amount for amount in amounts if (amount.source, amount.given) == (seen.source, seen.given)), None
    )
    if old and (old.points == seen.points or (at_least and old.points > seen.points)):
        return False
    amounts[:] = [*(amount for amount in amounts if amount is not old), seen]
    return True


def suspect_others(domain: Domain, lore: Lore, points: int) -> list[str]:
    """Once one thing has done harm, suppose the same of every kind that the same rules can speak of."""
    suspects = {domain.kinds[piece] for piece in domain.things if domain.on_avatar.involve(domain.at(piece))}
    fresh = sorted(suspects - {harm.source for harm in lore.harms})
    lore.harms += [Amount(kind, (), points) for kind in fresh]
    return fresh
