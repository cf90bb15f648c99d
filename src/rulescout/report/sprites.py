"""A picture of each kind, for a page."""

import re
from base64 import b64encode
from collections.abc import Iterable, Mapping
from io import BytesIO

from PIL import Image

from rulescout.core.observation import Object, Observation
from rulescout.rules.printer import name
from rulescout.worlds.looks import Look, Looks
from rulescout.worlds.painter import stamp

_SIDE = 64
FACINGS = (0, 0), (0, -1), (-1, 0), (0, 1), (1, 0)


def data_url(image: Image.Image) -> str:
    file = BytesIO()
    image.save(file, "PNG", optimize=True)
    return f"data:image/png;base64,{b64encode(file.getvalue()).decode()}"


class Sprites:
    """Kinds are numbered as they are first asked for."""

    def __init__(
        self,
        samples: Iterable[Observation] = (),
        players: Iterable[str] = (),
        pictures: Mapping[str, Image.Image] | None = None,
    ) -> None:
        """`samples` show what is scenery. `pictures` are for the kinds whose real look is known."""
        self.players, self._pictures = set(players), pictures or {}
        portraits = [
            Observation.of([Object(0, kind, 0, 0)], width=9, height=9, avatar=0) for kind in self.players
        ]
        self._looks = Looks([*samples, *portraits])
        self.numbers: dict[str, int] = {}
        self.movers: set[str] = set()
        """These are never drawn as the ground, however much of it they cover."""

    def number(self, kind: str) -> int:
        return self.numbers.setdefault(kind, len(self.numbers))

    def url(self, kind: str, facing: tuple[int, int] = (0, 0), side: int = _SIDE) -> str:
        look = Look(self._looks[kind].colour, "face") if kind in self.players else self._looks[kind]
        return data_url(self._pictures[kind] if kind in self._pictures else stamp(look, side, side, facing))

    def records(self) -> list[dict[str, object]]:
        """What a replay needs to draw each kind. A player has a picture for each facing."""
        return [
            {
                "ground": self._looks[kind].is_ground and kind not in self.movers,
                "real": kind in self._pictures,
                "urls": [self.url(kind, way) for way in FACINGS[: 5 if kind in self.players else 1]],
            }
            for kind in self.numbers
        ]

    def spelled(self, text: str, kinds: Iterable[str]) -> list[tuple[str, int | None]]:
        """A sentence in pieces. Those that name one of the kinds come with its number."""
        named = {name(kind): kind for kind in kinds}
        if not named:
            return [(text, None)]
        choices = "|".join(map(re.escape, sorted(named, key=len, reverse=True)))
        pieces = re.split(rf'(?<![\w"])({choices})(?![\w"])', text)
        return [
            (piece, self.number(named[piece]) if odd % 2 else None)
            for odd, piece in enumerate(pieces)
            if piece
        ]
