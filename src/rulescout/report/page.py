"""One HTML file that works offline, and the parts that every command makes its own from."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from PIL import Image

from rulescout.core.files import replacing
from rulescout.core.trace import Episode
from rulescout.report.film import Film
from rulescout.report.sprites import Sprites
from rulescout.rules.rulebook import Rulebook
from rulescout.studies.wording import counted

_ENDS = {"win": "won", "lose": "lost", "running": "left"}


@cache
def templates() -> Environment:
    return Environment(
        loader=PackageLoader("rulescout.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


class Part(NamedTuple):
    macro: str
    """Its name in parts.html."""
    arguments: Mapping[str, Any]


class Page:
    def __init__(
        self,
        title: str,
        command: str,
        rulebook: Rulebook | None = None,
        episodes: Sequence[Episode] = (),
        pictures: Mapping[str, Image.Image] | None = None,
    ) -> None:
        """`episodes` are only looked at for what is scenery and who is the player."""
        self.title, self.command, self.rulebook = title, command, rulebook or Rulebook()
        starts = [episode.observations[0] for episode in {e.level: e for e in episodes}.values()]
        players = {thing.kind for seen in starts for thing in seen.objects if thing.id == seen.avatar}
        self.film = Film(Sprites(starts, sorted({*players, *self.rulebook.players}), pictures))
        self.film.sprites.movers = {
            k for k, motion in self.rulebook.motion_of.items() if motion.style != "still"
        }
        self.lead = ""
        self.ground: object = None
        """The red, green and blue behind the game's pictures, if it has a colour of its own."""
        self.figures: dict[str, str] = {}
        self.sections: dict[str, list[Part]] = {}

    def add(self, section: str, macro: str, **arguments: Any) -> None:
        self.sections.setdefault(section, []).append(Part(macro, arguments))

    def add_table(
        self, section: str, header: Sequence[str], rows: Iterable[Sequence[str]], note: str = ""
    ) -> None:
        self.add(section, "table", header=header, rows=list(rows), note=note)

    def spelled(self, text: str) -> list[tuple[str, int | None]]:
        return self.film.sprites.spelled(text, self.rulebook.kinds or self.film.sprites.numbers)

    def arrange(self, *order: str) -> None:
        """Put these sections first."""
        self.sections = {name: self.sections[name] for name in order if name in self.sections} | self.sections

    def html(self, bare: bool = False) -> str:
        """A `bare` page has no heading, for a notebook."""
        page = templates().get_template("page.html")
        parts = templates().get_template("parts.html").make_module({"page": self})
        # The parts come first, since they number the kinds that they show.
        sections = {
            name: [getattr(parts, part.macro)(**part.arguments) for part in own]
            for name, own in self.sections.items()
        }
        lead = parts.words(self.lead)  # type: ignore[attr-defined]
        return page.render(page=self, sections=sections, lead=lead, bare=bare)

    def save(self, path: Path) -> None:
        with replacing(path) as draft:
            draft.write_text(self.html(), encoding="utf-8", errors="replace")


def title_of(episode: Episode, what: str = "") -> str:
    end = _ENDS[episode.observations[-1].outcome]
    return f"{what and f'{what}, '}level {episode.level}: {end} after {counted(len(episode.actions), 'move')}"
