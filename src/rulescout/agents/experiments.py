"""What is still unknown, as experiments. Each is a guess at a way to win, so one planner serves for all."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from rulescout.agents.knowledge import Knowledge
from rulescout.core.observation import RUNNING
from rulescout.plan.subgoals import FATAL, Reasoner, harms
from rulescout.plan.survey import Survey
from rulescout.plan.terrain import BARRIER
from rulescout.rules.language import DIRECTIONS, HEALTH, REMOVALS, Ending, Phrase, Rule, Trigger
from rulescout.rules.rulebook import Rulebook

# The order in which goals are tried, before failures set them back.
FIRST_CONTACT, SECOND_CONTACT, WINNING, RETEST = range(4)
DISTANT_CONTACT, CLEARING, DARING_RETEST, PREPARING, LAST_RETEST = 3.5, 4, 4.8, 5, 5.5
GROPING, EXCURSION, CLEARING_AGAIN, SURVIVING = 3.8, 5.2, 8, 9

# What happens at a rim is told from chance only by a few visits.
_VISITS = 4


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
    blind: bool = False
    """No reasoning leads to it, so search alone must."""

    def supposed(self, rulebook: Rulebook) -> Rulebook:
        """The rules, as they would be if reaching this goal were the only way to win."""
        if not self.contacts and not self.endings:
            return rulebook
        rules = tuple(rule for rule in rulebook.rules if not rule.does("win"))
        losses = tuple(end for end in rulebook.endings if end.outcome == "lose" and not self.reckless)
        return replace(rulebook, rules=rules + self.contacts, endings=losses + self.endings)


WIN = Goal(WINNING, ("win",), patience=150)
# The rules hold a win, but reasoning finds no way to it. Search alone still may.
GROPE = Goal(GROPING, ("grope",), patience=60, blind=True)
SURVIVE = Goal(
    SURVIVING, ("survive",), endings=(Ending("win", (Phrase("late", (), (10**8,)),)),), patience=2500
)

# A player who knows no win can at least play for points.
EARN = Goal(RETEST, ("earn",), endings=SURVIVE.endings, patience=10**8)


def experiments(knowledge: Knowledge, survey: Survey, failures: Mapping[Hashable, int]) -> Iterator[Goal]:
    """The experiments that can be tried from here. Contacts of one tier are one goal: the nearest will do."""
    tiers: dict[tuple[float, int, bool], list[Rule]] = {}
    for tier, rule, reckless in _contacts(knowledge, survey):
        tiers.setdefault((tier, failures[rule], reckless), []).append(rule)
    for (tier, _, reckless), rules in tiers.items():
        yield Goal(tier, tuple(rules), tuple(rules), reckless=reckless)
    yield from _excursions(knowledge, survey)
    yield from _clearings(knowledge, survey)
    yield from _preparations(knowledge, survey)
    endings = survey.rulebook.endings
    winnable = survey.rulebook.winnable
    if winnable and survey.aim(survey.rulebook) is None:
        yield GROPE
    timed = any(condition.word == "late" for ending in endings for condition in ending.conditions)
    paid = any(e.word == "score" and e.numbers[0] > 0 for rule in survey.rulebook.rules for e in rule.effects)
    if paid and not (winnable or knowledge.from_scratch):
        yield EARN
    elif not timed:
        # Outlasting a game is no feat unless it can be lost.
        yield SURVIVE if endings else replace(SURVIVE, tier=SURVIVING + 5)


class _Trial(NamedTuple):
    tier: float
    contact: Rule
    reckless: bool = False


def _meeting(mover: str, trigger: Trigger, kind: str) -> Rule:
    return Rule((mover,), trigger, (kind,), (Phrase("win"),))


def _contacts(knowledge: Knowledge, survey: Survey) -> Iterator[_Trial]:
    rulebook, form = survey.rulebook, survey.facts.form
    if form is None:
        return
    tools = rulebook.tools_of(form)
    for kind in rulebook.kinds:
        if kind in survey.facts.present and kind not in (*rulebook.players, *tools, *rulebook.launched):
            yield from _by_proxy(knowledge, survey, form, kind)
            yield from _in_person(knowledge, survey, form, kind)


def _by_proxy(knowledge: Knowledge, survey: Survey, form: str, kind: str) -> Iterator[_Trial]:
    """Hitting a kind with a shot, and pushing things into it."""
    rulebook, log, tools = survey.rulebook, knowledge.contacts, survey.rulebook.tools_of(form)
    yield from (
        _Trial(SECOND_CONTACT, _meeting(tool, "touches", kind)) for tool in tools if log.untested(tool, kind)
    )
    if rulebook.motion_of[kind].style != "still":
        return
    near = SECOND_CONTACT if survey.reachable(kind) else DISTANT_CONTACT
    for mover, source in rulebook.launched.items():
        if source in survey.facts.present and source != kind and log.untested(mover, kind):
            yield _Trial(near, _meeting(mover, "touches", kind))
    for load in rulebook.shoved_by(form, *tools):
        twins = knowledge.from_scratch and (load, kind) not in log.met and survey.count(kind) > 1
        if load in survey.facts.present and (twins if load == kind else log.untested(load, kind)):
            yield _Trial(near, _meeting(load, "runs into", kind))


def _in_person(knowledge: Knowledge, survey: Survey, form: str, kind: str) -> Iterator[_Trial]:
    rulebook, facts, log = survey.rulebook, survey.facts, knowledge.contacts
    still, meeting = rulebook.motion_of[kind].style == "still", _meeting(form, "runs into", kind)
    deadly = any(k == kind and all(map(facts.meet, r.conditions)) for k, r in harms(rulebook, form, *FATAL))
    richest = log.richest.get((form, kind), facts.held)
    growth = max(amount / max(richest.get(name, 0), 0.1) for name, amount in facts.held.items())
    if kind in rulebook.shoved_by(form):
        return
    if not survey.reachable(kind):
        # What moves over deadly ground may be the way across.
        near = survey.distances[kind] < 3 * BARRIER
        if knowledge.from_scratch and not still and near and log.untested(form, kind):
            yield _Trial(RETEST, meeting, reckless=True)
        elif still and all(log.untested(player, kind) for player in rulebook.players):
            yield _Trial(DISTANT_CONTACT, meeting)
    elif deadly:
        # A new form, or something in hand, may protect.
        if knowledge.from_scratch and (log.untested(form, kind) or growth >= 10):
            yield _Trial(DARING_RETEST, meeting, reckless=True)
    elif log.untested(form, kind):
        yield _Trial(FIRST_CONTACT, meeting)
    elif not still:
        # It stops the avatar, but what if it is the one that moves?
        if knowledge.from_scratch and kind not in log.overlapped:
            yield _Trial(SECOND_CONTACT, _meeting(form, "touches", kind))
    elif _handles_things(rulebook) and (form, kind) not in log.empty_handed:
        empty = tuple(Phrase("lacks", (name,), (1,)) for name, amount in facts.held.items() if amount)
        yield _Trial(RETEST, replace(meeting, conditions=empty))
    elif growth > 1 and not _removable(rulebook, kind, form):
        yield _Trial(RETEST if growth > 2 else LAST_RETEST, meeting)


def _handles_things(rulebook: Rulebook) -> bool:
    """Whether the avatar works on what it faces. Then empty hands are as worth trying as full ones."""
    return any(rule.trigger == "faces" for rule in rulebook.rules)


def _removable(rulebook: Rulebook, kind: str, form: str) -> bool:
    rules = (rule for rule in rulebook.rules if form in rule.subjects + rule.others)
    return any(
        effect.word in REMOVALS and kind in rule.party(effect) for rule in rules for effect in rule.effects
    )


def _preparations(knowledge: Knowledge, survey: Survey) -> Iterator[Goal]:
    """Other forms, and more of each resource than ever. Contacts and buttons are worth trying again there."""
    evidence = knowledge.evidence
    wishes = [Phrase("some", (form,)) for form in survey.rulebook.players]
    most = evidence.moments["held"].max(axis=0, initial=0).tolist()
    caps = {
        e.names[0]: e.numbers[1] for rule in survey.rulebook.rules for e in rule.effects if e.word == "fills"
    }
    wishes += [
        Phrase("has", (name,), (caps.get(name, 2 * amount),))
        for name, amount in zip(evidence.resources, most, strict=False)
        if amount and name != HEALTH
    ]
    for wish in wishes:
        if not survey.facts.meet(wish):
            yield Goal(
                PREPARING, (wish._replace(numbers=()),), endings=(Ending("win", (wish,)),), patience=60
            )


def _excursions(knowledge: Knowledge, survey: Survey) -> Iterator[Goal]:
    """Going as far as the screen does, where no object marks the goal."""
    form = survey.facts.form
    for way in DIRECTIONS if form and knowledge.from_scratch and not survey.rulebook.winnable else ():
        if knowledge.contacts.rims[way] < _VISITS and survey.reaches_rim(way):
            arrival = Rule((str(form),), "always", (), (Phrase("win"),), (Phrase("rim", (way,)),))
            yield Goal(EXCURSION, (arrival,), (arrival,), patience=80, blind=True)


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
                if refuted and not knowledge.from_scratch:
                    continue
                tier = (CLEARING_AGAIN if refuted else CLEARING) + min(survey.count(kind) / 40, 5)
                yield Goal(tier, (gone,), endings=(Ending("win", (gone,)),), patience=100)
