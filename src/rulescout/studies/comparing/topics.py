"""Rulebooks taken apart, so that they can be compared one motion, contact or ending at a time."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from math import sqrt

from rulescout.rules.language import ABOUT_IT, EDGE, Ending, Motion, Rule
from rulescout.rules.printer import either
from rulescout.rules.rulebook import Rulebook
from rulescout.studies.foresight import Line, in_words

Topic = tuple[str, ...]
Topics = dict[Topic, tuple[Line, ...]]

# Two learned chances are the same unless they are this many standard errors apart.
_ERRORS = 4


def contact_topic(*kinds: str) -> Topic:
    return "contact", *sorted(kinds)


def _parts(rulebook: Rulebook) -> Iterator[tuple[Topic, Line]]:
    for kind, motion in rulebook.motion_of.items():
        yield ("motion", kind), replace(motion, kinds=(kind,))
    for rule in rulebook.rules:
        for subject in rule.subjects:
            for other in rule.others:
                yield contact_topic(subject, other), replace(rule, subjects=(subject,), others=(other,))
            if not rule.others:
                yield ("each", subject), replace(rule, subjects=(subject,))
    for ending in rulebook.endings:
        yield ("ending", *sorted(map(repr, ending.conditions))), ending


def topics_of(rulebook: Rulebook) -> Topics:
    topics: Topics = {}
    for topic, line in _parts(rulebook):
        topics[topic] = (*topics.get(topic, ()), line)
    return topics


def assembled(topics: Topics) -> Rulebook:
    lines = [line for own in topics.values() for line in own]
    return Rulebook(
        tuple(line for line in lines if isinstance(line, Motion)),
        tuple(sorted((line for line in lines if isinstance(line, Rule)), key=lambda r: not r.is_exception)),
        tuple(line for line in lines if isinstance(line, Ending)),
    )


def _is_one_sided(rule: Rule) -> bool:
    return rule.is_exception or not rule.others or any(c.word in ABOUT_IT for c in rule.conditions)


def _meaning(line: Line) -> object:
    """A line, whichever side it is told from, in whatever order, and leaving out its odds."""
    if isinstance(line, Motion):
        return replace(
            line, keeps=0, buttons=tuple(sorted(line.buttons)), targets=tuple(sorted(line.targets))
        )
    if isinstance(line, Ending):
        return line.outcome
    told = line if _is_one_sided(line) or line.subjects <= line.others else line.mirrored()
    return replace(
        told, effects=tuple(sorted(told.effects)), conditions=tuple(sorted(told.conditions)), chance=1
    )


def _odds(line: Line) -> float:
    return line.chance if isinstance(line, Rule) else line.keeps if isinstance(line, Motion) else 1


def _same(one: Line, other: Line, roughly: bool) -> bool:
    if _meaning(one) != _meaning(other):
        return False
    share, counts = (_odds(one) + _odds(other)) / 2, (one.support.seen, other.support.seen)
    error = sqrt(share * (1 - share) * sum(1 / count for count in counts)) if roughly and all(counts) else 0
    # Equal supports come from one run of learning, so then somebody has edited the figure.
    return abs(_odds(one) - _odds(other)) <= _ERRORS * error * (one.support != other.support)


def _parties(line: Line) -> tuple[str, ...]:
    if isinstance(line, Ending):
        return tuple(name for condition in line.conditions for name in condition.names)
    return line.kinds if isinstance(line, Motion) else (*line.subjects, *line.others)


def powers(lines: Iterable[Line], players: Sequence[str]) -> Iterator[tuple[str, str, str]]:
    """Who does what to whom, whatever the circumstances."""
    for rule in lines:
        if isinstance(rule, Rule) and rule.others and not rule.conditions and rule.chance == 1:
            if rule.does("blocked"):
                yield either(rule.others), "blocks", either(rule.subjects)
            for effect in rule.effects:
                for victims, killers in ((rule.subjects, rule.others), (rule.others, rule.subjects)):
                    dies = effect.word == "lose" or (
                        effect.word == "vanishes" and rule.party(effect) == victims
                    )
                    if dies and set(victims) <= set(players):
                        yield either(killers), "kills", either(victims)


@dataclass(frozen=True)
class Suspect:
    """The lines on one topic that only the old rulebook has, and those that only the new one has."""

    topic: Topic
    old: tuple[Line, ...]
    new: tuple[Line, ...]

    @property
    def kinds(self) -> frozenset[str]:
        lines = (*self.old, *self.new)
        made = (name for rule in lines if isinstance(rule, Rule) for e in rule.effects for name in e.names)
        return frozenset([*(kind for line in lines for kind in _parties(line)), *made]) - {EDGE}

    def words(self, players: Sequence[str]) -> str:
        had, has = (list(powers(lines, players)) for lines in (self.old, self.new))
        # A power that now has a condition is not gone.
        gone = [] if any(getattr(line, "conditions", ()) for line in self.new) else had
        news = [f"{who} no longer {does} {whom}" for who, does, whom in gone if (who, does, whom) not in has]
        news += [f"{who} now {does} {whom}" for who, does, whom in has if (who, does, whom) not in had]
        parts, come = [], list(self.new)
        for line in self.old:
            twins = ((other, _edit_in_words(line, other)) for other in come)
            twin, edit = next(((other, edit) for other, edit in twins if edit), (None, ""))
            come = [other for other in come if other is not twin]
            parts.append((line, edit))
        was, now = (
            " / ".join(in_words(line) for line, edit in parts if not edit),
            " / ".join(map(in_words, come)),
        )
        rest = was and f"no longer: {was}"
        if now:
            rest = f"now: {now}; was: {was}" if was else f"now: {now}"
        told = "; ".join(filter(None, [*(edit for _, edit in parts), rest]))
        return (
            f"{', and '.join(dict.fromkeys(news))} ({told.replace('no longer: ', 'was: ')})" if news else told
        )


def _edit_in_words(old: Line, new: Line) -> str:
    """If two rules apply in the same cases, how their effects differ. Otherwise nothing."""
    if not isinstance(old, Rule) or not isinstance(new, Rule):
        return ""
    new = new.mirrored() if new.subjects != old.subjects and not _is_one_sided(new) else new
    (start, _, was), (other_start, _, now) = (in_words(rule).rpartition(": ") for rule in (old, new))
    if start != other_start:
        return ""
    gone, come = (
        ", ".join(p for p in a.split(", ") if p not in b.split(", ")) for a, b in ((was, now), (now, was))
    )
    edit = f"now {come}; was {gone}" if gone and come else f"now also {come}" if come else f"no longer {gone}"
    return f"{start}: {edit}"


def suspects(old: Topics, new: Topics, roughly: bool = False) -> list[Suspect]:
    """Where two rulebooks differ. If `roughly`, chances may differ by what luck in learning would explain."""
    found = []
    for topic in old | new:
        was, now = old.get(topic, ()), new.get(topic, ())
        gone = tuple(line for line in was if not any(_same(line, other, roughly) for other in now))
        come = tuple(line for line in now if not any(_same(line, other, roughly) for other in was))
        if gone or come:
            found.append(Suspect(topic, gone, come))
    return found


def _joined(one: Suspect, other: Suspect) -> Suspect | None:
    """The two as one, if they say the same of different kinds, or if one ending has given way to another."""
    if one.topic[0] != other.topic[0]:
        return None
    if one.topic[0] == "ending":
        swapped = bool(one.old) == bool(other.new) != bool(one.new) == bool(other.old)
        alike = (
            len({getattr(line, "outcome", "") for line in (*one.old, *one.new, *other.old, *other.new)}) == 1
        )
        return Suspect(one.topic, one.old + other.old, one.new + other.new) if swapped and alike else None
    mine, theirs = (*one.old, *one.new), (*other.old, *other.new)
    for side in ("kinds",) if one.topic[0] == "motion" else ("others", "subjects"):
        blanked = [[replace(line, **{side: ()}) for line in lines] for lines in (mine, theirs)]  # type: ignore[arg-type]
        if blanked[0] == blanked[1] and len(one.old) == len(other.old):
            both = [
                replace(a, **{side: tuple(dict.fromkeys(getattr(a, side) + getattr(b, side)))})  # type: ignore[arg-type]
                for a, b in zip(mine, theirs, strict=True)
            ]
            return Suspect(one.topic, tuple(both[: len(one.old)]), tuple(both[len(one.old) :]))
    return None


def merged(found: Iterable[Suspect]) -> list[Suspect]:
    """Fewer suspects that say the same. Each keeps the topic of its first part."""
    kept: list[Suspect] = []
    for suspect in found:
        joins = ((at, _joined(earlier, suspect)) for at, earlier in enumerate(kept))
        at, joined = next(((at, joined) for at, joined in joins if joined), (len(kept), suspect))
        kept[at : at + 1] = [joined]
    return kept
