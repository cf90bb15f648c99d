"""What is still unknown, as experiments. Each is a guess at a way to win, so one planner serves for all."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, replace

from rulescout.agents.knowledge import Knowledge
from rulescout.core.observation import RUNNING
from rulescout.plan.subgoals import Reasoner, harms
from rulescout.plan.survey import Survey
from rulescout.plan.terrain import BARRIER
from rulescout.rules.language import HEALTH, REMOVALS, Ending, Phrase, Rule, Trigger
from rulescout.rules.rulebook import Rulebook

# The order in which goals are tried, before failures set them back.
FIRST_CONTACT, SECOND_CONTACT, WINNING, RETEST = range(4)
CLEARING, PREPARING, LAST_RETEST, SURVIVING, CLEARING_AGAIN = 4, 5, 5.5, 9, 8


@dataclass(frozen=True)
class Goal:
    tier: float
    keys: tuple[Hashable, ...]
    """What it would settle. A failure counts against each."""
    contacts: tuple[Rule, ...] = ()
    endings: tuple[Ending, ...] = ()
    patience: int = 40
    """For how many moves it may come no nearer."""
    reckless: bool = False
    """It is worth dying for."""

    def supposed(self, rulebook: Rulebook) -> Rulebook:
        """The rules, as they would be if reaching this goal were the only way to win."""
        if not self.contacts and not self.endings:
            return rulebook
        rules = tuple(rule for rule in rulebook.rules if not rule.does("win"))
        losses = tuple(end for end in rulebook.endings if end.outcome == "lose" and not self.reckless)
        return replace(rulebook, rules=rules + self.contacts, endings=losses + self.endings)


WIN = Goal(WINNING, ("win",), patience=150)
SURVIVE = Goal(SURVIVING, ("survive",), endings=(Ending("win", (Phrase("late", (), (10**8,)),)),), patience=2500)


def experiments(knowledge: Knowledge, survey: Survey, failures: Mapping[Hashable, int]) -> Iterator[Goal]:
    """The experiments that can be tried from here. Contacts of one tier are one goal: the nearest will do."""
    tiers: dict[tuple[float, int, bool], list[Rule]] = {}
    for tier, reckless, rule in _contacts(knowledge, survey):
        tiers.setdefault((tier, failures[rule], reckless), []).append(rule)
    for (tier, _, reckless), rules in tiers.items():
        yield Goal(tier, tuple(rules), tuple(rules), reckless=reckless)
    yield from _clearings(knowledge, survey)
    yield from _preparations(knowledge, survey)
    endings = survey.rulebook.endings
    if not any(condition.word == "late" for ending in endings for condition in ending.conditions):
        # Outlasting a game is no feat unless it can be lost.
        yield SURVIVE if endings else replace(SURVIVE, tier=SURVIVING + 5)


def _meeting(mover: str, trigger: Trigger, kind: str, *conditions: Phrase) -> Rule:
    return Rule((mover,), trigger, (kind,), (Phrase("win"),), conditions)


def _contacts(knowledge: Knowledge, survey: Survey) -> Iterator[tuple[float, bool, Rule]]:
    """Contacts worth making, each with its tier and whether it is worth dying for."""
    rulebook, facts, log, form = survey.rulebook, survey.facts, knowledge.contacts, survey.facts.form
    if form is None:
        return
    tools, pushed = rulebook.made_by(form), rulebook.shoved_by(form)
    loads = [kind for kind in rulebook.shoved_by(form, *tools) if kind in facts.present]
    killers = [(kind, rule) for kind, rule in harms(rulebook, form, "vanishes", "lose") if kind in facts.present]
    deadly = {kind for kind, rule in killers if all(map(facts.meet, rule.conditions))}
    # Only an agent that began with no rules knows all that has been tried.
    thorough = not knowledge.known.motions
    for kind in rulebook.kinds:
        if kind not in facts.present or kind in rulebook.players or kind in tools:
            continue
        still = rulebook.motion_of[kind].style == "still"
        yield from ((SECOND_CONTACT, False, _meeting(t, "touches", kind)) for t in tools if log.untested(t, kind))
        if not survey.reachable(kind):
            # What moves over deadly ground may be the way across.
            if thorough and not still and survey.distances[kind] < 3 * BARRIER and log.untested(form, kind):
                yield RETEST, True, _meeting(form, "runs into", kind)
            continue
        for load in loads if still else ():
            if log.untested(load, kind) if load != kind else thorough and survey.count(kind) > 1 and (load, kind) not in log.met:
                yield SECOND_CONTACT, False, _meeting(load, "runs into", kind)
        if kind in deadly or kind in pushed:
            continue
        if log.untested(form, kind):
            yield FIRST_CONTACT, False, _meeting(form, "runs into", kind)
        elif thorough and not still and ("", kind) not in log.stood:
            # It stops the avatar, but what if it is the one that moves?
            yield SECOND_CONTACT, False, _meeting(form, "touches", kind)
        elif still and (richest := log.richest.get((form, kind))) and not _removable(rulebook, kind, form):
            gains = [amount / max(richest.get(name, 0), 0.1) for name, amount in facts.held.items()]
            if max(gains) > 1:
                yield RETEST if max(gains) > 2 else LAST_RETEST, False, _meeting(form, "runs into", kind)
    # Where the avatar lives only by being on something, a bump may knock it off.
    for ground in (kind for kind, rule in killers if thorough and any(c.word == "off" for c in rule.conditions)):
        for wall, _ in harms(rulebook, form, "blocked"):
            if wall in facts.present and (wall, ground) not in log.stood:
                yield SECOND_CONTACT, False, _meeting(form, "runs into", wall, Phrase("on", (ground,)))


def _removable(rulebook: Rulebook, kind: str, form: str) -> bool:
    rules = (rule for rule in rulebook.rules if form in rule.subjects + rule.others)
    return any(effect.word in REMOVALS and kind in rule.party(effect) for rule in rules for effect in rule.effects)


def _preparations(knowledge: Knowledge, survey: Survey) -> Iterator[Goal]:
    """Other forms, and more of each resource than ever. Contacts and buttons are worth trying again there."""
    evidence = knowledge.evidence
    wishes = [Phrase("some", (form,)) for form in survey.rulebook.players]
    most = evidence.moments["held"].max(axis=0, initial=0).tolist()
    caps = {e.names[0]: e.numbers[1] for rule in survey.rulebook.rules for e in rule.effects if e.word == "fills"}
    wishes += [
        Phrase("has", (name,), (caps.get(name, 2 * amount),))
        for name, amount in zip(evidence.resources, most, strict=False)
        if amount and name != HEALTH
    ]
    for wish in wishes:
        if not survey.facts.meet(wish):
            yield Goal(PREPARING, (wish._replace(numbers=()),), endings=(Ending("win", (wish,)),), patience=60)


def _clearings(knowledge: Knowledge, survey: Survey) -> Iterator[Goal]:
    """Guesses that the game is won once a kind is gone."""
    rulebook, moments = survey.rulebook, knowledge.evidence.moments
    running = moments["present"][moments["outcome"] == RUNNING]
    for number, kind in enumerate(knowledge.evidence.kinds):
        gone = Phrase("none", (kind,))
        fatal = Ending("lose", (gone,)) in rulebook.endings
        if kind in survey.facts.present and kind not in rulebook.players and not fatal:
            reasoner = Reasoner(rulebook, survey.facts)
            if reasoner.want(gone) and reasoner.aim.sought:
                refuted = (running >> number & 1 == 0).any()
                tier = (CLEARING_AGAIN if refuted else CLEARING) + min(survey.count(kind) / 40, 5)
                yield Goal(tier, (gone,), endings=(Ending("win", (gone,)),), patience=100)
