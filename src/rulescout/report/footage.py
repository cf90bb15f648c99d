"""What `watch` leaves for the eye: the overlay, true and foreseen frames side by side, and the page."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, groupby, islice, repeat
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from rulescout.core.files import replacing
from rulescout.core.kernel import Words
from rulescout.core.observation import ID, KIND, H, Observation, X, Y
from rulescout.core.trace import Episode
from rulescout.report.movies import write_mp4
from rulescout.report.page import Page
from rulescout.report.parts import add_contacts
from rulescout.report.reckoned import Reckoning
from rulescout.studies.video.watching import Watched
from rulescout.vision.moments import CAMERA, Moment
from rulescout.vision.reading import Frame
from rulescout.vision.sheet import Look

# Frames are enlarged twice, so that labels fit, but not beyond this many pixels.
_LONGEST_SIDE = 2048
_PLAYER, _MOVER, _SOLID, _OTHER = (255, 255, 0), (255, 60, 255), (0, 255, 255), (150, 150, 150)
_MOST_SHOWN = 4000
_SETTLED = 40  # Footage may open on a fade or a title.


def _zoomed(frame: Frame) -> Frame:
    half = min(1, _LONGEST_SIDE / 2 / max(frame.shape))
    width, height = (2 * max(1, round(half * side)) for side in frame.shape[1::-1])  # Codecs need even sides.
    return np.asarray(cv2.resize(frame, (width, height), interpolation=cv2.INTER_NEAREST), np.uint8)


def _label(frame: Frame, text: str, x: int, y: int, colour: tuple[int, int, int]) -> None:
    plain = text.encode("ascii", "replace").decode()
    (width, height), _ = cv2.getTextSize(plain, cv2.FONT_HERSHEY_PLAIN, 0.9, 1)
    cv2.rectangle(frame, (x, y - height - 2), (x + width + 2, y + 3), (0, 0, 0), cv2.FILLED)
    cv2.putText(frame, plain, (x + 1, y), cv2.FONT_HERSHEY_PLAIN, 0.9, colour)


def save_frames(frames: Iterable[Frame], path: Path, rate: float) -> None:
    with replacing(path) as draft:
        write_mp4(iter(frames), draft, max(1, round(rate)), "ultrafast")  # They may last ten minutes.


def _on_screen(moment: Moment) -> Words:
    """An observation's table: the scenery, then the things that move."""
    table = np.vstack([moment.scenery, moment.things[1:, : H + 1]])
    table[:, X : Y + 1] -= moment.camera
    return table


def overlay(watched: Watched) -> Iterator[Frame]:
    """The footage with a box on each object: the player, other movers, solid scenery, other scenery."""
    rulebook, kinds = watched.rulebook, watched.cast.kinds
    solid = {kind for rule in rulebook.rules if rule.is_exception for kind in rule.others}
    (width, height), players = watched.cast.screen, rulebook.players
    frames: Iterable[Frame] = map(_zoomed, chain(*watched.footage))
    if not watched.footage:
        frames = map(np.copy, repeat(_zoomed(np.full((height, width, 3), 40, np.uint8))))
    for frame, moment in zip(frames, watched.moments, strict=False):
        table = _on_screen(moment)
        table[:, X:] = table[:, X:] * (frame.shape[1] / width)
        for key, kind, left, top, w, h in table.tolist():
            name = kinds[kind]
            if key < 0:
                colour = _SOLID if name in solid else _OTHER
            else:
                colour = _PLAYER if name in players else _MOVER
            cv2.rectangle(frame, (left, top, w, h), colour)
            if key > 0:
                _label(frame, f"{name} #{key}", left, top - 6, colour)
        _label(frame, "camera {}, {}".format(*moment.camera), 4, len(frame) - 6, (255, 255, 255))
        yield frame


def side_by_side(pairs: Iterable[tuple[Frame, Frame]]) -> Iterator[Frame]:
    for pair in pairs:
        frame = _zoomed(np.hstack(pair))
        for title, x in (("true", 4), ("foreseen", frame.shape[1] // 2 + 4)):
            _label(frame, title, x, len(frame) - 6, (255, 255, 255))
        yield frame


def named_looks(watched: Watched) -> Iterator[tuple[str, int, Look]]:
    """Each picture, with its kind and its number as the rules have it."""
    cast, sheet = watched.cast, watched.sheet
    for first, casting, looks in ((1, cast.sprites, sheet.sprites), (cast.movers, cast.tiles, sheet.tiles)):
        for kind in range(casting.kinds.max(initial=-1) + 1):
            for number, look in enumerate(casting.members(kind)):
                yield cast.kinds[first + kind], number, looks[look]


def _observation(watched: Watched, moment: Moment, ids: dict[tuple[int, ...], int]) -> Observation:
    cast, table = watched.cast, _on_screen(moment)
    places = map(tuple, moment.scenery[:, KIND : Y + 1].tolist())
    table[: len(moment.scenery), ID] = [ids.setdefault(place, -1 - len(ids)) for place in places]
    own = (key for key, kind in moment.things[:, :2].tolist() if cast.kinds[kind] in watched.rulebook.players)
    return Observation(table, cast.kinds, *cast.screen, cast.cell, next(own, None))


def page_of(watched: Watched, figures: Mapping[str, str]) -> Page:
    scenes, episodes = np.cumsum([moment.fresh for moment in watched.moments]), list[Episode]()
    stretches = []
    for _, pairs in groupby(
        islice(zip(scenes, watched.moments, strict=True), _MOST_SHOWN), lambda pair: pair[0]
    ):
        ids: dict[tuple[int, ...], int] = {}
        moments = [moment for _, moment in pairs]
        seen = [replace(_observation(watched, moment, ids), tick=tick) for tick, moment in enumerate(moments)]
        if any(now.avatar is not None for now in seen) or not watched.rulebook.players:
            episodes.append(Episode(len(episodes), 0, seen, [""] * (len(seen) - 1)))
            stretches.append(moments)
    pictures = {
        kind: look.image() for kind, number, look in named_looks(watched) if not number and watched.footage
    }
    page = Page(watched.name, "watch", watched.rulebook, episodes, pictures)
    page.figures, reckoning = dict(figures), Reckoning(page.film, watched.rulebook, watched.cast)
    if watched.footage:
        page.film.rate, settled = watched.rate, list(islice(watched.footage[0], _SETTLED))[-1]
        page.ground = max(Image.fromarray(settled).getcolors(settled.size) or ())[1]
    for episode, moments in zip(episodes, stretches, strict=True):
        notes = reckoning.notes(episode, moments)
        page.film.add_reel(episode, f"Stretch {episode.level + 1}: {len(moments):,} frames", notes)
    if page.film.reels:
        page.add("Replay", "replay", predicts=True, plans=False)
    page.add("Rules", "kinds", names=[kind for kind in watched.rulebook.kinds if kind != CAMERA])
    page.add("Rules", "rules", rows=reckoning.rows(), weight="right", seen="seen")
    add_contacts(page, episodes, watched.cast.kinds[: watched.cast.movers])  # Scenery only scrolls.
    return page
