"""Predictions and evidence for rules from footage, which shows neither the buttons nor the speeds."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from rulescout.core.kernel import Words
from rulescout.core.observation import ID, KIND, RUNNING, H, W, X, Y
from rulescout.core.simulator import header_of
from rulescout.core.trace import Episode
from rulescout.report.exhibits import Exhibit, Row, row_of
from rulescout.report.film import Film
from rulescout.rules.kinetics.reckoning import Reckoner
from rulescout.rules.kinetics.stage import BODY, SHOWN, THING_ID, THING_X, THING_Y, Stage
from rulescout.rules.language import EDGE, Ending, Motion, Rule
from rulescout.rules.rulebook import Rulebook
from rulescout.studies.foresight import Line, lines_of, without
from rulescout.vision.moments import LOOK, Moment, Setting

# A small acceleration takes some frames to show.
_AHEAD = 8
# Footage lingers on an ending for a while before it cuts.
_LINGERS = 90
# A wrong pose is one mistake, and anything else is this many.
_GRAVE = 2
_NEAR, _TRIES, _DOUBTED, _SHOWN = 3, 400, 40, 2
_PLACE = slice(X, Y + 1)


class Reckoning:
    """Follows stretches of footage, and collects what each line of the rulebook has to do with them."""

    def __init__(self, film: Film, rulebook: Rulebook, setting: Setting) -> None:
        self._film, self._rulebook, self._setting = film, rulebook, setting
        self._reckoner = Reckoner(rulebook, setting)
        self._lines = lines_of(rulebook)
        rules = (line for line in self._lines if isinstance(line, Rule))
        self._without = {r: Stage(without(rulebook, r), setting, self._reckoner.actions) for r in rules}
        self._found: dict[Line, list[tuple[bool, Episode, int, int, list[int]]]] = {
            line: [] for line in self._lines
        }
        self._tries = dict.fromkeys(self._lines, _TRIES)
        self._doubts = _DOUBTED
        self._takeable = {setting.kinds.index(kind) for kind, _ in rulebook.removals if kind in setting.kinds}

    def notes(self, episode: Episode, moments: Sequence[Moment]) -> dict[str, list[Any]]:
        """It also fills in the episode's actions, with the buttons that best explain each frame."""
        reckoner, guesses = self._reckoner, []
        for frame, (moment, after) in enumerate(pairwise(moments)):
            reckoner.see(moment)
            action, old, new = reckoner.best(after)
            episode.actions[frame] = reckoner.actions[action]
            off = (abs(reckoner.places[action, old] - after.things[new, _PLACE]).max(axis=1) > 1) & (old > 0)
            kinds = [
                self._film.sprites.number(self._setting.kinds[kind]) for kind in after.things[new[off], KIND]
            ]
            places = reckoner.places[action, old[off]], after.things[new[off], _PLACE]
            rows = [np.column_stack([kinds, own - after.camera]).ravel().tolist() for own in places]
            guesses.append([*rows, "", ""] if kinds else 0)
            doubted = bool(kinds) and self._doubts > 0
            self._doubts -= doubted
            self._question(episode, moments, frame, action, doubted)
        plan = self._film.share({"goal": None, "rules": [], "roaming": []})
        return {"plans": [plan] * len(guesses), "guesses": guesses}

    def _box(self, line: Line, moment: Moment, action: str) -> list[int] | None:
        """An object that the line may apply to, on the screen."""
        if isinstance(line, Ending):
            return None
        kinds = np.array(self._setting.kinds)
        table = np.vstack([moment.things[:, : H + 1], moment.scenery])
        table[:, _PLACE] -= moment.camera
        own = table[np.isin(kinds, line.kinds if isinstance(line, Motion) else line.subjects)[table[:, KIND]]]
        if isinstance(line, Rule):
            if any(c.word == "pressed" and c.names[0] not in action.split("+") for c in line.conditions):
                return None
            if line.others:
                others = table[np.isin(kinds, line.others)[table[:, KIND]]]
                gaps = own[:, None, _PLACE] - others[None, :, _PLACE]
                gaps = np.maximum(gaps - others[None, :, W:], -gaps - own[:, None, W:]).max(axis=2)
                beyond = (own[:, _PLACE] < 0) | (own[:, _PLACE] + own[:, W:] > self._setting.screen)
                own = own[(gaps < _NEAR).any(axis=1) | (beyond.any(axis=1) & (EDGE in line.others))]
        return own[0, X:].tolist() if len(own) else None

    def _question(
        self, episode: Episode, moments: Sequence[Moment], frame: int, action: int, doubted: bool
    ) -> None:
        plain = None
        for line, found in self._found.items():
            supported = any(one[0] for one in found)
            wanted = (not supported and self._tries[line] > 0) or (
                doubted and len(found) < supported + _SHOWN
            )
            if not wanted or not (box := self._box(line, moments[frame], self._reckoner.actions[action])):
                continue
            self._tries[line] -= 1
            if not isinstance(line, Rule):  # A motion says only that the kind glides, or lies still.
                found += [(True, episode, frame, 1, box)] * (not supported)
                continue
            plain = plain or self._mistakes(self._reckoner.stage, moments[frame:], action)
            pairs = list(
                zip(plain, self._mistakes(self._without[line], moments[frame:], action), strict=True)
            )
            ahead = next((n for n, (own, other) in enumerate(pairs, 1) if own < other), None)
            if pairs[0][0] > pairs[0][1] and doubted:
                found.append((False, episode, frame, 1, box))
            elif ahead and not supported and max(plain[:ahead]) < _GRAVE:
                found.insert(0, (True, episode, frame, ahead, box))

    def _mistakes(self, stage: Stage, moments: Sequence[Moment], action: int) -> list[int]:
        """For each of the next few frames, a stage's mistakes with one action held, less its rare hits."""
        state, first = self._reckoner.state(action, stage), moments[0]
        model, mistakes = stage.model.simulator, []
        # What is taken stays hidden behind the player for a while, so it is looked for later.
        was, stays = (_places(one.scenery, (0, 0)) for one in (first, moments[: 3 * _AHEAD][-1]))
        for after in moments[1 : 1 + _AHEAD]:
            model.step(model.tables, state, action)
            if header_of(state).outcome != RUNNING:
                # A true ending counts for more than any run that goes on.
                mistakes.append(
                    _GRAVE if len(moments) > _LINGERS and stage.avatar(moments[_LINGERS]) >= 0 else -_GRAVE
                )
                continue
            things = stage.things(state)
            _, own, real = np.intersect1d(things[:, THING_ID], after.things[:, ID], return_indices=True)
            things, truth = things[own], after.things[real]
            off = abs(things[:, [THING_X, THING_Y]] + first.camera - truth[:, _PLACE]).max(axis=1) > 1
            looks = (things[1:, BODY][:, SHOWN] != truth[1:, LOOK]).any()
            kept = _places(stage.model.tracks(state), first.camera)
            gone = {place for place in was - stays if place[0] in self._takeable}
            mistakes.append(
                _GRAVE * (int(off.sum()) + len(was & stays - kept) - len(gone - kept)) + int(looks)
            )
        return mistakes

    def rows(self) -> list[Row]:
        rows = []
        for line, found in self._found.items():
            exhibits = []
            for supports, episode, frame, ahead, box in found:
                clip = self._film.add_close_up([episode.observations[frame + n] for n in (0, ahead)], [box])
                frames = f"frames {frame:,} and {frame + ahead:,}"
                caption = f"stretch {episode.level + 1}, {frames}: {episode.actions[frame]}"
                exhibits.append(
                    Exhibit(supports, clip, caption, self._film.reel_of(episode, frame + 1), frame + 1)
                )
            rows.append(row_of(self._film, self._rulebook, line, exhibits))
        return rows


def _places(table: Words, camera: Words | tuple[int, int]) -> set[tuple[int, int, int]]:
    return set(zip(table[:, KIND].tolist(), *(table[:, _PLACE] + camera).T.tolist(), strict=True))
