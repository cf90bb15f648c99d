"""The rulebook: all that is known of a game."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from rulescout.core.display import Displayed
from rulescout.core.files import write_text
from rulescout.rules.kinetics.wording import KINETIC
from rulescout.rules.language import BIRTHS, EDGE, REMOVALS, SHOVES, Ending, Motion, Rule
from rulescout.rules.printer import FORMAT, aligned, sentences


@dataclass(frozen=True, repr=False)
class Rulebook(Displayed):
    """A model of a game. Its text is the whole of it: `str` gives the text, and `load` reads it back."""

    motions: tuple[Motion, ...] = ()
    rules: tuple[Rule, ...] = ()
    """Exceptions to the motions come first. The subjects of each are the kinds of its motion."""
    endings: tuple[Ending, ...] = ()
    untested: tuple[tuple[str, str], ...] = ()
    """Pairs of kinds that the player might bring together, but that were never seen to meet."""

    @cached_property
    def motion_of(self) -> dict[str, Motion]:
        return {kind: motion for motion in self.motions for kind in motion.kinds}

    @property
    def kinds(self) -> tuple[str, ...]:
        return tuple(self.motion_of)

    @cached_property
    def players(self) -> tuple[str, ...]:
        """The forms that the player's object takes."""
        return tuple(
            kind for kind, motion in self.motion_of.items() if motion.style == "button" or motion.steered
        )

    @cached_property
    def kinetic(self) -> bool:
        """Whether it speaks of speeds, sides or looks."""
        phrases = (phrase for rule in self.rules for phrase in rule.conditions + rule.effects)
        return any(m.style == "glides" for m in self.motions) or any(p.word in KINETIC for p in phrases)

    @cached_property
    def predictable(self) -> tuple[str, ...]:
        """The kinds whose own moves leave nothing to chance."""
        styles = ("still", "button", "straight")
        return tuple(
            kind for kind, motion in self.motion_of.items() if motion.style in styles and not motion.own_pace
        )

    @cached_property
    def removals(self) -> frozenset[tuple[str, str]]:
        """The pairs of kinds, both ways round, whose contact removes something other than the avatar."""
        rules = (
            rule
            for rule in self.rules
            if any(e.word in REMOVALS and set(self.players).isdisjoint(rule.party(e)) for e in rule.effects)
        )
        pairs = [(subject, other) for rule in rules for subject in rule.subjects for other in rule.others]
        return frozenset([*pairs, *((other, subject) for subject, other in pairs)])

    @cached_property
    def scenery(self) -> tuple[str, ...]:
        """The kinds that never move, and that no rule takes away."""
        changed = {
            kind for rule in self.rules for e in rule.effects if e.word in REMOVALS for kind in rule.party(e)
        }
        changed |= {
            e.names[0] for rule in self.rules for e in rule.effects if e.word in ("clears", "converts")
        }
        changed.update(self.shoved_by(*self.kinds))
        return tuple(
            k for k, motion in self.motion_of.items() if motion.style == "still" and k not in changed
        )

    @cached_property
    def wrapping(self) -> frozenset[str]:
        """The kinds that always come back at the far side, and to which the edge does nothing else."""
        edges = [rule for rule in self.rules if EDGE in rule.others]
        plain = [r for r in edges if r.is_exception and not r.conditions and r.chance == 1]
        others = {kind for rule in edges if not rule.is_exception for kind in rule.subjects}
        return frozenset(kind for rule in plain if rule.does("wraps") for kind in rule.subjects) - others

    @property
    def winnable(self) -> bool:
        return any(end.outcome == "win" for end in self.endings) or any(r.does("win") for r in self.rules)

    def buttons_of(self, form: str) -> set[str]:
        """The buttons that do something to the avatar in this form."""
        steering = self.motion_of.get(form, Motion(())).buttons
        conditions = (c for rule in self.rules if form in rule.subjects for c in rule.conditions)
        return {button for button, _ in steering} | {c.names[0] for c in conditions if c.word == "pressed"}

    def made_by(self, *makers: str) -> tuple[str, ...]:
        """The kinds that `makers` make with no contact: shots, tools and spawn."""
        own = (rule for rule in self.rules if rule.trigger == "always" and set(makers) & set(rule.subjects))
        return tuple(dict.fromkeys(e.names[0] for rule in own for e in rule.effects if e.word in BIRTHS))

    def tools_of(self, *forms: str) -> tuple[str, ...]:
        """What the avatar makes in these forms, but for what it only puts down and may take up again."""
        met = (rule for rule in self.rules if set(self.players) & {*rule.subjects, *rule.others})
        paid = (r for r in met if any(e.word in ("gains", "fills") and e.numbers[0] > 0 for e in r.effects))
        taken = {kind for r in paid for e in r.effects if e.word == "vanishes" for kind in r.party(e)}
        return tuple(kind for kind in self.made_by(*forms) if kind not in taken)

    @cached_property
    def launched(self) -> dict[str, str]:
        """The movers that the avatar sets off by a contact, each with the kind that it was before."""
        return {
            effect.names[0]: rule.party(effect)[0]
            for rule in self.rules
            for effect in rule.effects
            if effect.word == "becomes"
            and self.motion_of[effect.names[0]].style == "straight"
            and set(self.players) & set(rule.subjects if effect.other else rule.others)
        }

    def shoved_by(self, *movers: str) -> tuple[str, ...]:
        """The kinds that `movers` push or carry."""
        shoves = (rule for rule in self.rules if rule.does(*SHOVES) and set(movers) & set(rule.others))
        return tuple(dict.fromkeys(kind for rule in shoves for kind in rule.subjects))

    def lines(self) -> list[str]:
        """The text without its first line, which names the format."""
        return aligned(sentences(self.motions, self.rules, self.endings, self.untested))

    def __str__(self) -> str:
        return "\n".join([f"rulebook format {FORMAT}", *self.lines()])

    __repr__ = __str__

    def save(self, path: Path | str) -> None:
        write_text(Path(path), f"{self}\n")
