"""Valid rulebooks and rulesheets drawn at random from the whole of each language."""

import random
import re

from rulescout.rules.kinetics.wording import AXES, GLIDING, KINETIC, MARGINS, SIDES, STEERED
from rulescout.rules.language import (
    ABOUT_IT,
    CHANGES,
    CONDITIONS,
    DETOURS,
    DIRECTIONS,
    EVENTS,
    FORMATION,
    SHOVES,
    STEERINGS,
)

KINDS = ["hero", "wall", "door", "key", "bat", "ghost"]
BUTTONS = ["up", "down", "left", "right", "nil"]
# The last of each are at the limits.
_NUMBERS = {
    "whole": ["0", "1", "2", "5", "999999999"],
    "count": ["1", "2", "3", "7", "999999999"],
    "change": ["+1", "-1", "+3", "-999999999", "+999999999"],
    "signed": ["+1", "-0.5", "+10", "-999999999.5"],
    "number": ["0", "1", "-1", "2.5", "-8", "1000", "-1000"],
    "length": ["0.25", "0.5", "2", "3", "0.0001", "1000"],
    "percent": ["50", "12.5", "90", "0", "100"],
}
_BLANKS = _NUMBERS | {
    "kind": KINDS,
    "kinds": [*KINDS, "wall or door", "bat, key or ghost", "hero or bat"],
    "others": [*KINDS, "the edge", "wall or the edge", "bat or hero"],
    "resource": ["key", "ore", "health points"],
    "button": BUTTONS,
    "direction": DIRECTIONS,
    "axis": AXES,
    "side": list(SIDES.values()),
}
_CONTACTS = ["touches", "touches", "runs into", "faces", "steps on"]


class _Writer:
    def __init__(self, seed):
        self.chance = random.Random(seed)
        self.kinetic = self.chance.random() < 0.3

    def maybe(self, *texts):
        return "".join(text for text in texts if self.chance.random() < 0.3)

    def some(self, templates, least, without=()):
        words = [word for word in templates if word not in without and (self.kinetic or word not in KINETIC)]
        return [templates[word] for word in self.chance.choices(words, k=self.chance.randint(least, 2))]

    def conditions(self, opening):
        found = self.some(CONDITIONS, 0) if self.chance.random() < 0.6 else []
        return f"{opening} {' and '.join(found)}" if found else ""

    def motion(self, kind):
        if self.kinetic and self.chance.random() < 0.5:
            return f"{kind} {GLIDING}{STEERED * (kind == 'hero')}{self.maybe(MARGINS)}"
        step = f"{kind} moves {self.chance.choice(['one cell', '{length} cells'])} "
        pace = self.maybe(" every {count} ticks", ", first at age {count}")
        if kind == "hero":
            ways = self.chance.sample([*DIRECTIONS, *STEERINGS], 4)
            buttons = ", ".join(f"{button}: {way}" for button, way in zip(BUTTONS, ways, strict=False))
            slides = self.chance.choice([", sliding on", ", sliding on over {kinds}"])
            sticks = ", repeating the last button {percent}% of the time"
            habits = self.maybe(", turning first", ", never stopping", slides, sticks)
            return f"{step}in the direction pressed ({buttons}){pace}{habits}"
        ways = ["{direction}", FORMATION, "diagonally", "straight on", "toward {kinds}", "away from {kinds}"]
        way = self.chance.choice([*ways, "at random", "", "", ""])
        habits = self.maybe(", or at its own pace")
        if way == "at random":
            habits += self.maybe(", choosing its way every {count} ticks")
            habits += self.maybe(", keeping its way {percent}% of the time")
        return f"{step}{way}{pace}{habits}" if way else f"{kind} stays still"

    def exception(self):
        if self.chance.random() < 0.25:
            return f"  except with {{kinds}}: it {DETOURS[self.chance.choice(sorted(SHOVES))]}"
        effects = [f"it {text}" for text in self.some(DETOURS, 1, SHOVES)] + self.some(CHANGES, 0)[1:]
        return f"  except into {{others}}{self.conditions(' when')}: {self.ending(effects)}"

    def rule(self):
        if self.chance.random() < 0.3:
            head, parties = f"each {{kinds}}{self.conditions(', when')}", ["it"]
        else:
            others = self.chance.choice(_BLANKS["others"])
            head = f"when {{kinds}} {self.chance.choice(_CONTACTS)} {others}{self.conditions(' and')}"
            parties = ["it"] if "edge" in others else ["it", "the other"]
        effects = [f"{self.chance.choice(parties)} {text}" for text in self.some(EVENTS, 1)]
        return f"{head}: {self.ending(effects + self.some(CHANGES, 0, ('win', 'lose'))[1:])}"

    def ending(self, effects):
        return ", ".join(effects) + self.maybe(", {percent}% of the time")


def rulebook_text(seed):
    """A rulebook about the kinds and buttons of crypt."""
    writer, lines = _Writer(seed), []
    chance = writer.chance
    for kind in KINDS:
        lines += [writer.motion(kind), *(writer.exception() for _ in range(chance.randint(0, 2)))]
    lines += [writer.rule() for _ in range(chance.randint(1, 8))]
    lines.append(
        f"{chance.choice(['win', 'lose'])} when {' and '.join(writer.some(CONDITIONS, 2, ABOUT_IT))}"
    )
    return re.sub(r"\{(\w+)\}", lambda blank: chance.choice(_BLANKS[blank[1]]), "\n".join(lines))


def rulesheet_text(seed):
    """A safe and stratified game of one to three roles that ends within eight moves."""
    chance = random.Random(seed)
    values = ["0", "1", "2", "-1", "a", "(f a)", "(f 1)"]
    roles = ["red", "blue", "green"][: chance.randint(1, 3)]
    lines = [f"(role {role}) (legal {role} wait) (goal {role} 0)" for role in roles]
    lines += [f"(value {value})" for value in values]
    lines += [f"(link {' '.join(chance.choices(values, k=2))})" for _ in range(5)]
    lines += [f"(init (p {chance.choice(values)})) (init (q {' '.join(chance.choices(values, k=2))}))"]
    lines += ["(init (clock 0)) (<= (next (clock ?u)) (true (clock ?t)) (+ ?t 1 ?u))"]
    lines += ["(<= terminal (true (clock 8)))"]

    def rule(head, usable, recursive=()):
        known = []

        def atom(template, fresh):
            def term(_):
                if fresh and chance.random() < 0.7:
                    known.append(chance.choice(["?x", "?y", "?z"]))
                    return known[-1]
                return chance.choice(known * 4 + values)

            return re.sub("_", term, template.replace("ROLE", chance.choice(roles)))

        body = [atom(each, True) for each in chance.choices([*usable, *recursive], k=chance.randint(1, 3))]
        tests = [*usable, "(distinct _ _)", "(> _ _)", "(+ _ _ _)"]
        for _ in range(chance.randint(0, 2)):
            form = chance.choice(["{}", "(not {})", "(or {} (not {}))", "(not (or {} {}))"])
            body.append(form.format(*(atom(each, False) for each in chance.choices(tests, k=2))))
        chance.shuffle(body)
        return f"(<= {atom(head, False)} {' '.join(body)})"

    usable = ["(true (p _))", "(true (q _ _))", "(true lit)", "(value _)", "(link _ _)"]
    for view in ("(near _ _)", "(odd _)", "ready"):
        lines += [rule(view, usable, [view] * number) for number in range(chance.randint(1, 3))]
        usable.append(view)
    lines += [
        rule(chance.choice(["(legal ROLE (put _))", "(legal ROLE (swap _ _))"]), usable) for _ in range(4)
    ]
    lines += [rule("(goal ROLE 100)", usable), rule("terminal", ["(true (q _ _))"]) * (chance.random() < 0.3)]
    usable += ["(does ROLE (put _))", "(does ROLE (swap _ _))"] * 2
    lines += [rule(head, usable) for head in ("(next (p _))", "(next (q _ _))", "(next lit)") * 2]
    return "\n".join(lines)
